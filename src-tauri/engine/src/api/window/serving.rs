//! The person's choice of how a project is shown, and doing as they chose. None of the project's code runs
//! before that choice.

use std::path::{Path, PathBuf};

use tokio::task::JoinHandle;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::{Open, Project, Window, build, server};
use crate::model::{
    Error, ErrorCode, LocalUrl, Notice, Offers, PageKnobs, ProjectPath, Result, Serving, Setup, Way,
};
use crate::preview::Upstream;
use crate::project::package_scripts;
use crate::store::projects;
use crate::tools::{self, Manager};
use crate::{os, page};

/// Whatever runs to make the pages. Dropping it stops that.
pub(super) struct Supply {
    task: JoinHandle<()>,
    stop: DropGuard,
}

/// By which a supply tells the window how it is doing.
pub(super) struct Reporter {
    window: Box<dyn Fn() -> Option<Window> + Send + Sync>,
    pub project: Project,
    pub stop: CancellationToken,
}

#[derive(Clone, Copy, PartialEq)]
enum Packages {
    Check,
    /// The person has been told what seems to be missing.
    Trust,
}

impl Window {
    pub async fn offers(&self) -> Result<Offers> {
        let project = self.project()?;
        Ok(os::blocking(move || tools::offers(&project)).await?.0)
    }

    /// Remembers the choice and acts on it. `in_workspace` first makes the workspace around the project the project.
    pub async fn choose_setup(&self, setup: Setup, in_workspace: bool) -> Result<()> {
        let turn = self.0.turn.lock().await;
        let project = self.project()?;
        let setup = self.checked(&project, setup)?;
        if let Some(root) = tools::workspace_of(project.root()).filter(|_| in_workspace) {
            let workspace = self.0.engine.project(root).await?;
            let setup = moved_out(setup, &project, &workspace);
            projects::set_setup(&self.0.engine.store, workspace.root(), &setup).await?;
            drop(turn);
            return self.open(root).await.map(drop);
        }
        projects::set_setup(&self.0.engine.store, project.root(), &setup).await?;
        // The preview of a built site has another root.
        let is_elsewhere = |open: &mut Open| open.shown.setup.output().is_some() != setup.output().is_some();
        let previous = self.state().take_if(is_elsewhere);
        if let Some(previous) = previous {
            previous.stop().await;
            drop(turn);
            return self.open(project.root()).await.map(drop);
        }
        let routes = self.list_routes(&project).await?;
        self.stop_supply().await;
        if let Some(open) = self.state().as_mut() {
            if open.shown.setup != setup {
                (open.shown.setup, open.shown.address) = (setup, None);
            }
            open.set_routes(routes);
            self.start_supply(open, Packages::Check);
        }
        Ok(())
    }

    /// Where packages seemed to be missing, it starts all the same.
    pub async fn restart_server(&self) {
        let _turn = self.0.turn.lock().await;
        self.stop_supply().await;
        if let Some(open) = self.state().as_mut().filter(|open| open.shown.serving != Serving::Undecided) {
            let is_warned = matches!(open.shown.serving, Serving::NeedsPackages { .. });
            self.start_supply(open, if is_warned { Packages::Trust } else { Packages::Check });
        }
    }

    /// The end of what the project's script has printed since it was last started.
    pub fn server_log(&self) -> String {
        self.state().as_ref().map(|open| open.log.clone()).unwrap_or_default()
    }

    /// A page's knobs. Another server reads the page's files unseen, so they are watched from here.
    pub async fn knobs(&self, page: &ProjectPath, live: Option<serde_json::Value>) -> Result<PageKnobs> {
        let project = self.project()?;
        let follow = self.state().as_ref().and_then(|open| open.preview.follower());
        let Some(follow) = follow else { return self.0.engine.knobs(&project, page, live).await };
        let (files, asked, follow_first) = (project.clone(), page.clone(), follow.clone());
        os::blocking(move || {
            follow_first(&asked);
            page::loads(&files, &asked).map(|paths| paths.iter().for_each(follow_first))
        })
        .await?;
        let found = self.0.engine.knobs(&project, page, live).await?;
        found.knobs.iter().filter_map(|knob| knob.file.as_ref()).for_each(follow);
        Ok(found)
    }

    /// For a project that has just been opened.
    pub(super) fn begin_serving(&self, open: &mut Open) {
        match open.shown.serving {
            Serving::Undecided => self.announce(open),
            _ => self.start_supply(open, Packages::Check),
        }
    }

    fn checked(&self, project: &Project, mut setup: Setup) -> Result<Setup> {
        match &mut setup.way {
            Way::Files => {}
            Way::Attach { url } => {
                let local = LocalUrl::new(url)?;
                if self.state().as_ref().is_some_and(|open| open.preview.port() == local.port()) {
                    return Err(Error::new(
                        ErrorCode::BadInput,
                        "That is the address of Fettle’s own preview.",
                    )
                    .with_fix("Give the one that your server prints when it starts."));
                }
                *url = local.to_string();
            }
            Way::Serve { script } | Way::Build { script, .. } => {
                need_script(&project.folder(setup.app.as_ref()), script)?;
            }
        }
        Ok(setup)
    }

    /// Returns once the processes are gone, so that their port is free for the next.
    pub(super) async fn stop_supply(&self) {
        let supply = self.state().as_mut().and_then(|open| open.supply.take());
        if let Some(supply) = supply {
            supply.stop().await;
        }
    }

    fn start_supply(&self, open: &mut Open, packages: Packages) {
        let Setup { app, way } = open.shown.setup.clone();
        let folder = open.project.folder(app.as_ref());
        open.preview.forward_to(None);
        open.log.clear();
        open.shown.rebuild = None;
        open.shown.serving = match &way {
            Way::Files => Serving::Ready { url: None },
            Way::Attach { url } => Serving::Starting { command: url.clone() },
            Way::Serve { script } | Way::Build { script, .. } => before_script(&folder, script, packages),
        };
        if let Serving::Starting { .. } = open.shown.serving {
            if matches!(way, Way::Build { .. })
                && build::has_page(self.0.engine.home(), &open.project, &open.shown.setup)
            {
                open.shown.serving = Serving::Ready { url: None };
            }
            let (window, stop) = (Box::new(self.downgrade()), CancellationToken::new());
            let reporter = Reporter { window, project: open.project.clone(), stop: stop.clone() };
            open.supply =
                Some(Supply { task: tokio::spawn(supply(reporter, folder, way)), stop: stop.drop_guard() });
        }
        self.announce(open);
    }

    pub(super) fn announce(&self, open: &Open) {
        (self.0.notify)(Notice::Project { project: Some(open.shown.clone()) });
    }
}

async fn supply(reporter: Reporter, folder: PathBuf, way: Way) {
    let outcome = match &way {
        Way::Serve { script } => server::serve(&reporter, &folder, script).await,
        Way::Attach { url } => server::attach(&reporter, url).await,
        Way::Build { script, .. } => build::keep_built(&reporter, &folder, script).await,
        Way::Files => return reporter.show(Serving::Ready { url: None }),
    };
    if let Err(error) = outcome {
        reporter.show(Serving::Failed { error });
    }
}

fn before_script(folder: &Path, script: &str, packages: Packages) -> Serving {
    let (manager, missing) = (Manager::of(folder), tools::missing_packages(folder));
    match need_script(folder, script) {
        Err(error) => Serving::Failed { error },
        Ok(()) if packages == Packages::Check && !missing.is_empty() => {
            Serving::NeedsPackages { command: manager.install_command(), missing }
        }
        Ok(()) => Serving::Starting { command: manager.run_command(script) },
    }
}

fn need_script(folder: &Path, script: &str) -> Result<()> {
    if package_scripts(folder).contains_key(script) {
        return Ok(());
    }
    let file = folder.join("package.json");
    Err(Error::new(ErrorCode::NotFound, format!("Fettle finds no script “{script}” in {}.", file.display()))
        .with_fix("Mend that file, or choose another way to show the project."))
}

/// The same choice, with its paths as they are from the workspace around the project.
fn moved_out(Setup { app, mut way }: Setup, project: &Project, workspace: &Project) -> Setup {
    if let Way::Build { output: Some(output), .. } = &mut way
        && let Some(moved) = workspace.relative(&output.under(project.root()))
    {
        *output = moved;
    }
    Setup { app: workspace.relative(&project.folder(app.as_ref())), way }
}

impl Supply {
    pub async fn stop(self) {
        drop(self.stop);
        let _ = self.task.await;
    }
}

impl Reporter {
    pub fn show(&self, serving: Serving) {
        self.change(|window, open| {
            // Whatever has the port next is not this project's.
            open.preview.forward_to(None);
            open.shown.serving = serving;
            window.announce(open);
        });
    }

    pub fn log(&self, log: String) {
        self.change(|_, open| open.log = log);
    }

    /// `is_first` turns the preview to the server's address, unless it is somewhere under that already.
    pub fn forward_to(&self, upstream: &Upstream, is_first: bool) {
        self.change(|window, open| {
            let base = upstream.url.address();
            if is_first && !open.shown.address.as_ref().is_some_and(|address| address.starts_with(base)) {
                open.shown.address = Some(base.to_owned());
            }
            open.preview.forward_to(Some(upstream.clone()));
            open.shown.serving = Serving::Ready { url: Some(upstream.url.origin()) };
            window.announce(open);
        });
    }

    pub fn change(&self, change: impl FnOnce(&Window, &mut Open)) {
        if let Some(window) = (self.window)()
            && let Some(open) = window.state().as_mut()
            && open.project == self.project
            && !self.stop.is_cancelled()
        {
            change(&window, open);
        }
    }
}
