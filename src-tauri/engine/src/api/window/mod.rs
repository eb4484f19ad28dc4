//! The window's state: which project is open, its preview, and the news that the window is sent.

mod build;
mod element;
mod install;
mod server;
mod serving;
mod stages;
mod stuck;

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use install::Installer;
use serving::Supply;
use stages::Stages;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::task::JoinSet;

use super::{Engine, Listener, Project};
use crate::model::{
    Error, ErrorCode, KnobValue, Notice, OpenProject, ProjectPath, Result, Route, RunRecord, Serving, Setup,
    Way,
};
use crate::page::Language;
use crate::preview::{Changes, Preview};
use crate::store::entries;
use crate::store::projects::{self, Remembered};
use crate::tuning::Tuning;
use crate::{os, routes, tools};

/// What happens within this long after a notice goes into the next one.
const BATCH: Duration = Duration::from_millis(30);
/// How long to wait before asking again where the database could not be read.
const RETRY: Duration = Duration::from_secs(1);

type Notify = Arc<dyn Fn(Notice) + Send + Sync>;

/// It serves and sends notices until its last clone is dropped.
#[derive(Clone)]
pub struct Window(Arc<Shared>);

struct Shared {
    engine: Engine,
    notify: Notify,
    open: Mutex<Option<Open>>,
    /// Held while a project is opened or closed, or its server is restarted.
    turn: tokio::sync::Mutex<()>,
    _runs: JoinSet<()>,
}

struct Open {
    project: Project,
    shown: OpenProject,
    preview: Preview,
    installer: Installer,
    supply: Option<Supply>,
    stages: Stages,
    /// What the supply has printed.
    log: String,
    _followers: JoinSet<()>,
}

impl Window {
    /// Must be called on the async runtime.
    pub fn new(engine: Engine, on_notice: impl Fn(Notice) + Send + Sync + 'static) -> Self {
        let notify: Notify = Arc::new(on_notice);
        let mut runs = JoinSet::new();
        runs.spawn(follow_runs(engine.clone(), notify.clone()));
        Self(Arc::new(Shared {
            engine,
            notify,
            open: Mutex::default(),
            turn: Default::default(),
            _runs: runs,
        }))
    }

    /// Where the folder cannot be opened, the project that was open stays open.
    pub async fn open(&self, folder: &Path) -> Result<OpenProject> {
        let _turn = self.0.turn.lock().await;
        let project = self.0.engine.project(folder).await?;
        let routes = self.list_routes(&project).await?;
        let remembered = projects::opened(&self.0.engine.store, project.root()).await?;

        if let Some(open) = self.state().as_mut().filter(|open| open.project == project) {
            open.set_routes(routes);
            self.announce(open);
            return Ok(open.shown.clone());
        }
        let mut open = self.start(project, remembered).await?;
        open.set_routes(routes);
        // The last project's server goes first, since this one's may want the same port.
        self.stop_supply().await;
        let (shown, previous) = {
            let mut state = self.state();
            let previous = state.take();
            let open = state.insert(open);
            self.begin_serving(open);
            (open.shown.clone(), previous)
        };
        if let Some(previous) = previous {
            previous.stop().await;
        }
        Ok(shown)
    }

    pub async fn close(&self) -> Result<()> {
        let _turn = self.0.turn.lock().await;
        let previous = self.state().take();
        (self.0.notify)(Notice::Project { project: None });
        if let Some(previous) = previous {
            previous.stop().await;
        }
        Ok(())
    }

    pub fn current(&self) -> Option<OpenProject> {
        self.state().as_ref().map(|open| open.shown.clone())
    }

    pub fn project(&self) -> Result<Project> {
        self.state().as_ref().map(|open| open.project.clone()).ok_or_else(|| {
            Error::new(ErrorCode::NotFound, "No project is open.").with_fix("Open a project first.")
        })
    }

    /// Says where the preview has arrived, which is shown first the next time, and finds the source of that.
    pub async fn arrive(&self, address: String) -> Result<Route> {
        let project = self.project()?;
        let (setup, files, asked) = (self.setup(&project).await?, project.clone(), address.clone());
        let page = os::blocking(move || Ok(routes::page_at(&files, &setup, &asked))).await?;
        if let Some(open) = self.state().as_mut().filter(|open| open.project == project) {
            page.iter().for_each(|page| open.preview.show(page));
            open.shown.address = Some(address.clone());
        }
        let remembered = Remembered { address: page.is_some().then(|| address.clone()), port: None };
        projects::remember(&self.0.engine.store, project.root(), remembered).await?;
        Ok(Route { address, page })
    }

    /// Lists the pages again, since a new one may be in a folder that nothing watches.
    pub async fn refresh_routes(&self) -> Result<()> {
        let project = self.project()?;
        let routes = self.list_routes(&project).await?;
        let is_news = |open: &&mut Open| open.project == project && open.shown.routes != routes;
        if let Some(open) = self.state().as_mut().filter(is_news) {
            open.set_routes(routes);
            self.announce(open);
        }
        Ok(())
    }

    /// Opens the run's project, and turns the window to the run.
    pub async fn show_run(&self, run: RunRecord) -> Result<()> {
        self.open(&run.project).await?;
        (self.0.notify)(Notice::ShowRun { id: run.id });
        Ok(())
    }

    /// Has the preview serve the page's files with these knob values in them. The project is not written.
    pub async fn serve_values(&self, page: &ProjectPath, values: &[(String, KnobValue)]) -> Result<()> {
        let project = self.project()?;
        let values = Tuning::open(&self.0.engine.store, &project, page, None).await?.slot_values(values);
        if let Some(open) = self.state().as_ref().filter(|open| open.project == project) {
            open.preview.substitute(values);
        }
        Ok(())
    }

    /// For a task that must not keep the window alive.
    fn downgrade(&self) -> impl Fn() -> Option<Self> + Clone + Send + Sync + use<> {
        let shared = Arc::downgrade(&self.0);
        move || shared.upgrade().map(Self)
    }

    fn state(&self) -> MutexGuard<'_, Option<Open>> {
        self.0.open.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn start(&self, project: Project, Remembered { address, port }: Remembered) -> Result<Open> {
        let (chosen, files) = (projects::setup(&self.0.engine.store, project.root()).await?, project.clone());
        let should_ask = chosen.is_none() && os::blocking(move || tools::offers(&files)).await?.1;
        let serving = if should_ask { Serving::Undecided } else { Serving::Ready { url: None } };
        let setup = chosen.unwrap_or_default();
        let address = address.filter(|address| routes::page_at(&project, &setup, address).is_some());
        let engine = &self.0.engine;
        let (preview, changes) =
            Preview::start(&build::served(engine.home(), &project, &setup)?, port).await?;
        projects::remember(
            &engine.store,
            project.root(),
            Remembered { address: None, port: Some(preview.port()) },
        )
        .await?;

        let listener = engine.listen();
        let revision = entries::revision(&engine.store, project.root()).await?;
        let touch = entries::last_touch(&engine.store, project.root()).await?;
        let follower = Follower { window: Arc::downgrade(&self.0), project: project.clone() };
        let mut followers = JoinSet::new();
        followers.spawn(follower.clone().follow_files(changes));
        followers.spawn(follower.follow_history(listener, revision, touch));

        let root = project.root().to_owned();
        let shown = OpenProject {
            root,
            name: project.name(),
            origin: preview.origin(),
            setup,
            serving,
            rebuild: None,
            routes: Vec::new(),
            address,
        };
        Ok(Open {
            project,
            shown,
            preview,
            installer: Installer::default(),
            supply: None,
            stages: Stages::default(),
            log: String::new(),
            _followers: followers,
        })
    }

    async fn setup(&self, project: &Project) -> Result<Setup> {
        Ok(projects::setup(&self.0.engine.store, project.root()).await?.unwrap_or_default())
    }

    async fn list_routes(&self, project: &Project) -> Result<Vec<Route>> {
        let (setup, project) = (self.setup(project).await?, project.clone());
        os::blocking(move || routes::list(&project, &setup)).await
    }
}

impl Open {
    fn set_routes(&mut self, routes: Vec<Route>) {
        // A server has a front page whether or not its source is known.
        // So has the last good build, while another empties its folder.
        let has_server = matches!(
            self.shown.setup.way,
            Way::Serve { .. } | Way::Attach { .. } | Way::Build { output: Some(_), .. }
        );
        let front = routes.first().map(|route| route.address.clone()).or(has_server.then(|| "/".into()));
        self.shown.address = front.map(|front| self.shown.address.take().unwrap_or(front));
        self.shown.routes = routes;
    }

    async fn stop(self) {
        self.stages.stop().await;
        if let Some(supply) = self.supply {
            supply.stop().await;
        }
        self.preview.stop().await;
    }
}

async fn follow_runs(engine: Engine, notify: Notify) {
    let mut feed = loop {
        match engine.follow_runs().await {
            Ok(feed) => break feed,
            Err(_) => tokio::time::sleep(RETRY).await,
        }
    };
    loop {
        match feed.next().await {
            Ok(runs) => notify(Notice::Runs { runs }),
            // What a failed read missed comes with the next one.
            Err(_) => tokio::time::sleep(RETRY).await,
        }
        tokio::time::sleep(BATCH).await;
    }
}

/// Sends the news of one project for as long as it is open.
#[derive(Clone)]
struct Follower {
    window: Weak<Shared>,
    project: Project,
}

impl Follower {
    async fn follow_files(self, mut changes: UnboundedReceiver<Changes>) {
        while let Some(Changes { files, stylesheets, reload, pages }) = changes.recv().await
            && let Some(window) = self.window.upgrade().map(Window)
        {
            if !files.is_empty() {
                // A dev server's hot reload sees to the page, and only the knobs are left to read again.
                let is_hot = window.state().as_ref().is_some_and(|open| open.preview.upstream().is_some());
                let (reload, stylesheets) = if is_hot { Default::default() } else { (reload, stylesheets) };
                (window.0.notify)(Notice::Files { reload, stylesheets });
            }
            self.check_pages(&window, &pages).await;
        }
    }

    async fn follow_history(self, mut listener: Listener, mut known: i64, mut touch: i64) {
        loop {
            listener.next().await;
            let Some(window) = self.window.upgrade().map(Window) else { return };
            let (store, root) = (&window.0.engine.store, self.project.root());
            if let Ok(revision) = entries::revision(store, root).await
                && revision != std::mem::replace(&mut known, revision)
            {
                (window.0.notify)(Notice::History);
                // An apply or an undo may add or remove a page in a folder that is not watched.
                let since = touch;
                touch = entries::last_touch(store, root).await.unwrap_or(touch);
                let paths = entries::paths_touched_after(store, root, since).await.unwrap_or_default();
                self.check_pages(&window, &paths).await;
                window.offer_installation(&self.project, &paths);
                let upstream = window.state().as_ref().and_then(|open| open.preview.upstream());
                if !paths.is_empty() && upstream.is_some_and(|upstream| !upstream.has_hot_reload()) {
                    (window.0.notify)(Notice::Outdated);
                }
            }
            drop(window);
            tokio::time::sleep(BATCH).await;
        }
    }

    /// Lists the pages again only if one of `suspects` came or went, since that walks the whole project.
    async fn check_pages(&self, window: &Window, suspects: &[ProjectPath]) {
        let Some(known) = window.current().map(|shown| shown.routes) else { return };
        let came_or_went = |path: &ProjectPath| {
            Language::of(path) == Some(Language::Html)
                && known.iter().any(|route| route.page.as_ref() == Some(path))
                    != self.project.resolve(path).is_some()
        };
        if suspects.iter().any(came_or_went) {
            // Where the project cannot be walked, the pages that are known are better than none.
            let _ = window.refresh_routes().await;
        }
    }
}
