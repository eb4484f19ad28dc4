//! Follows the files that the preview asked for, there or not, and nothing else.
//!
//! It watches their folders rather than the files, since editors save by putting a new file in the old one's
//! place, and every folder above those, since builds do the same with folders.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use tokio::sync::mpsc::UnboundedSender;

use super::content::{Content, Effect};
use crate::model::{Error, ProjectPath, Result};
use crate::page::Language;
use crate::project::Project;

/// A burst of writes is one change once it has paused for `QUIET`, or has gone on for `LONGEST_BURST`.
const QUIET: Duration = Duration::from_millis(40);
const LONGEST_BURST: Duration = Duration::from_millis(400);
/// How often every file is looked at once the system has run out of file watchers.
const BLIND_INTERVAL: Duration = Duration::from_secs(1);
const MOST_FILES: usize = 20_000;

#[derive(Debug, Default, PartialEq)]
pub struct Changes {
    /// The followed files whose content differs.
    pub files: Vec<ProjectPath>,
    /// Those of them that can be swapped in place.
    pub stylesheets: Vec<ProjectPath>,
    /// More than stylesheets and knob values changed.
    pub reload: bool,
    /// HTML files, followed or not, that may have appeared or vanished.
    pub pages: Vec<ProjectPath>,
}

pub struct Watcher {
    project: Project,
    state: Mutex<State>,
    /// Takes the paths at which something happened.
    touches: mpsc::Sender<PathBuf>,
}

struct State {
    system: Option<RecommendedWatcher>,
    is_blind: bool,
    folders: HashSet<PathBuf>,
    files: BTreeMap<ProjectPath, Followed>,
    requests: u64,
}

struct Followed {
    content: Content,
    /// Where it is by name, and where it really is if that is elsewhere.
    places: Vec<PathBuf>,
    /// The number of the last request for it, and of the last that asked for it as a page.
    requested: u64,
    visited: u64,
}

impl Watcher {
    pub fn start(project: Project, changes: UnboundedSender<Changes>) -> Result<Arc<Self>> {
        let (touches, touched) = mpsc::channel();
        let (sender, root) = (touches.clone(), project.root().to_owned());
        let on_event = move |event: notify::Result<notify::Event>| {
            // Where events were lost, anything may have changed.
            let paths =
                event.ok().filter(|event| !event.need_rescan()).map_or(vec![root.clone()], |it| it.paths);
            for path in paths.into_iter().filter(|path| path.starts_with(&root)) {
                let _ = sender.send(path);
            }
        };
        let system = RecommendedWatcher::new(
            on_event,
            notify::Config::default().with_event_kinds(EventKindMask::CORE),
        )
        .ok();
        let state =
            State { system, is_blind: false, folders: HashSet::new(), files: BTreeMap::new(), requests: 0 };
        let watcher = Arc::new(Self { project, state: Mutex::new(state), touches });
        watcher.watch(&mut watcher.state(), watcher.project.root());

        let weak = Arc::downgrade(&watcher);
        std::thread::Builder::new()
            .spawn(move || report(&weak, &touched, &changes))
            .map_err(Error::internal)?;
        Ok(watcher)
    }

    pub fn follow(&self, path: &ProjectPath, is_visit: bool) {
        let mut state = self.state();
        if !state.files.contains_key(path) && state.files.len() < MOST_FILES {
            let (places, content) = self.look(&mut state, path);
            state.files.insert(path.clone(), Followed { content, places, requested: 0, visited: 0 });
        }
        state.requests += 1;
        let number = state.requests;
        if let Some(file) = state.files.get_mut(path) {
            file.requested = number;
            file.visited = if is_visit { number } else { file.visited };
        }
    }

    /// Nothing is cached, so all that a page loads was asked for after the page itself.
    pub fn forget_before(&self, page: &ProjectPath) {
        let mut state = self.state();
        let visited = state.files.get(page).map_or(0, |page| page.visited);
        state.files.retain(|_, file| file.requested >= visited);
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Watches the way to a file, then reads it.
    fn look(&self, state: &mut State, path: &ProjectPath) -> (Vec<PathBuf>, Content) {
        let mut places = vec![path.under(self.project.root())];
        // Where the file is missing, a linked folder on the way still says where it would be.
        let mut steps = std::iter::once(path.clone()).chain(path.ancestors().rev());
        let real = steps.find_map(|step| {
            let rest = Path::new(path.as_str()).strip_prefix(step.as_str()).ok()?;
            Some(self.project.locate(&step)?.join(rest))
        });
        places.extend(real.filter(|real| *real != places[0]));
        for folder in places.iter().filter_map(|place| place.parent()) {
            self.watch(state, folder);
        }
        (places, Content::of(&self.project, path))
    }

    /// Watches from the folder that holds the project down to `folder`, as far as real folders lead.
    fn watch(&self, state: &mut State, folder: &Path) {
        let root = self.project.root();
        let way: Vec<&Path> =
            folder.ancestors().take_while(|it| it.starts_with(root)).chain(root.parent()).collect();
        for folder in way.into_iter().rev() {
            if state.folders.contains(folder) {
                continue;
            }
            if !folder.symlink_metadata().is_ok_and(|metadata| metadata.is_dir()) {
                return;
            }
            match state.system.as_mut().map(|system| system.watch(folder, RecursiveMode::NonRecursive)) {
                Some(Ok(())) => drop(state.folders.insert(folder.to_owned())),
                None | Some(Err(notify::Error { kind: notify::ErrorKind::MaxFilesWatch, .. }))
                    if !state.is_blind =>
                {
                    state.is_blind = true;
                    let _ = self.touches.send(root.to_owned());
                }
                _ => {}
            }
        }
    }

    fn matters(&self, touched: &Path) -> bool {
        let state = self.state();
        self.page_at(touched).is_some()
            || touched == self.project.root()
            || state.folders.contains(touched)
            || state.files.values().any(|file| file.is_under(touched))
    }

    fn page_at(&self, touched: &Path) -> Option<ProjectPath> {
        self.project.relative(touched).filter(|path| Language::of(path) == Some(Language::Html))
    }

    fn compare(&self, touched: &HashSet<PathBuf>) -> Changes {
        let mut guard = self.state();
        let state = &mut *guard;
        // A folder that was touched may be a new one under the old name.
        for folder in state.folders.extract_if(|folder| folder.ancestors().any(|it| touched.contains(it))) {
            let _ = state.system.as_mut().map(|system| system.unwatch(&folder));
        }
        self.watch(state, self.project.root());

        let mut changes = Changes {
            pages: touched.iter().filter_map(|it| self.page_at(it)).collect(),
            ..Changes::default()
        };
        let suspects = state.files.iter().filter(|(_, file)| touched.iter().any(|it| file.is_under(it)));
        for path in suspects.map(|(path, _)| path.clone()).collect::<Vec<_>>() {
            let (places, content) = self.look(state, &path);
            let Some(file) = state.files.get_mut(&path) else { continue };
            file.places = places;
            if content != file.content {
                match content.effect(&file.content, &self.project, &path) {
                    Effect::Values => {}
                    Effect::Stylesheet => changes.stylesheets.push(path.clone()),
                    Effect::Reload => changes.reload = true,
                }
                file.content = content;
                changes.files.push(path);
            }
        }
        changes
    }
}

impl Followed {
    fn is_under(&self, touched: &Path) -> bool {
        self.places.iter().any(|place| place.starts_with(touched))
    }
}

/// Runs until the watcher is dropped, which closes `touches`.
fn report(
    watcher: &Weak<Watcher>,
    touches: &Receiver<PathBuf>,
    changes: &UnboundedSender<Changes>,
) -> Option<()> {
    loop {
        let patience = if watcher.upgrade()?.state().is_blind { BLIND_INTERVAL } else { Duration::MAX };
        let first = match touches.recv_timeout(patience) {
            Ok(path) => path,
            Err(RecvTimeoutError::Timeout) => watcher.upgrade()?.project.root().to_owned(),
            Err(RecvTimeoutError::Disconnected) => return None,
        };
        let watcher = watcher.upgrade()?;
        if !watcher.matters(&first) {
            continue;
        }
        let deadline = Instant::now() + LONGEST_BURST;
        let rest =
            std::iter::from_fn(|| (Instant::now() < deadline).then(|| touches.recv_timeout(QUIET).ok())?);
        let found = watcher.compare(&std::iter::once(first).chain(rest).collect());
        if found != Changes::default() {
            changes.send(found).ok()?;
        }
    }
}
