//! The offer to install packages after a `package.json` has changed, and the installing.

use std::collections::BTreeSet;
use std::path::PathBuf;

use tokio::task::JoinSet;

use super::{Project, Window};
use crate::model::{Error, Installation, Notice, ProjectPath};
use crate::tools::{Manager, Task};

#[derive(Default)]
pub(super) struct Installer {
    /// Those whose `package.json` changed, outermost first.
    folders: BTreeSet<PathBuf>,
    shown: Option<Installation>,
    running: JoinSet<()>,
}

impl Window {
    pub fn installation(&self) -> Option<Installation> {
        self.state().as_ref()?.installer.shown.clone()
    }

    /// Takes up the offer, or tries again. It returns at once, and notices tell the rest.
    pub fn install(&self) {
        let mut state = self.state();
        let Some(open) = state.as_mut() else { return };
        let (window, project) = (self.downgrade(), open.project.clone());
        let show = move |shown| window().map_or((), |window| window.show_installation(&project, shown));
        let folders = open.installer.folders.clone();
        open.installer.running = JoinSet::new();
        open.installer.running.spawn(async move {
            match install(folders, &show).await {
                Ok(()) => show(Installation::Done),
                Err((error, log)) => show(Installation::Failed { error, log }),
            }
        });
    }

    /// Turns the offer down, or stops the installing.
    pub fn dismiss_installation(&self) {
        if let Some(open) = self.state().as_mut() {
            open.installer = Installer::default();
        }
        (self.0.notify)(Notice::Installation { installation: None });
    }

    /// `written` is what an apply, an undo or a redo has just changed.
    pub(super) fn offer_installation(&self, project: &Project, written: &[ProjectPath]) {
        let packages = written.iter().filter(|path| path.name() == "package.json");
        let files = packages.map(|path| path.under(project.root())).filter(|file| file.is_file());
        let folders: Vec<_> = files.filter_map(|file| Some(file.parent()?.to_owned())).collect();
        let Some(first) = folders.first() else { return };
        let command = Manager::of(first).install_command();
        if let Some(open) = self.state().as_mut().filter(|open| open.project == *project) {
            // An install that is under way has read the old file.
            open.installer.running = JoinSet::new();
            open.installer.folders.extend(folders);
        }
        self.show_installation(project, Installation::Offered { command });
    }

    fn show_installation(&self, project: &Project, shown: Installation) {
        let mut state = self.state();
        let Some(open) = state.as_mut().filter(|open| open.project == *project) else { return };
        if shown == Installation::Done {
            open.installer.folders.clear();
        }
        open.installer.shown = Some(shown.clone()).filter(|shown| *shown != Installation::Done);
        (self.0.notify)(Notice::Installation { installation: Some(shown) });
    }
}

/// An error comes with the log.
async fn install(folders: BTreeSet<PathBuf>, show: &impl Fn(Installation)) -> Result<(), (Error, String)> {
    for folder in folders {
        show(Installation::Running { line: Manager::of(&folder).install_command() });
        let mut task = Task::start(&folder, &["install"]).await.map_err(|error| (error, String::new()))?;
        while let Some(line) = task.next_line().await {
            show(Installation::Running { line: line.to_owned() });
        }
        let log = task.log();
        task.end().await.map_err(|error| (error, log))?;
    }
    Ok(())
}
