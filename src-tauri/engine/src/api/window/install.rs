//! Installing packages, when they are missing or after a `package.json` has changed.

use std::collections::BTreeSet;
use std::path::PathBuf;

use tokio::task::JoinSet;

use super::{Open, Project, Window};
use crate::model::{Error, Installation, Notice, ProjectPath, Serving};
use crate::tools::{Manager, Task, workspace_of};

#[derive(Default)]
pub(super) struct Installer {
    /// Those whose `package.json` changed, outermost first.
    folders: BTreeSet<PathBuf>,
    shown: Option<Installation>,
    running: JoinSet<()>,
    /// A `package.json` has changed since the install that is running began.
    is_outdated: bool,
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
        let restarting = window.clone();
        let show = move |shown| window().map_or((), |window| window.show_installation(&project, shown));
        if matches!(open.installer.shown, Some(Installation::Running { .. })) {
            return;
        }
        if let Serving::NeedsPackages { .. } = open.shown.serving {
            // From one of a workspace's packages, npm would leave out what the others need.
            let app = open.project.folder(open.shown.setup.app.as_ref());
            open.installer.folders.insert(workspace_of(&app).unwrap_or(&app).to_owned());
        }
        let folders = open.installer.folders.clone();
        open.installer.shown = Some(Installation::Running { line: String::new() });
        open.installer.running.spawn(async move {
            match install(folders, &show).await {
                Ok(()) => {
                    show(Installation::Done);
                    if let Some(window) = restarting().filter(Window::lacked_packages) {
                        // Dismissing the pill ends this task, and must not cut the restart short.
                        tokio::spawn(async move { window.restart_server().await });
                    }
                }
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
        let mut state = self.state();
        let is_news = |open: &&mut Open| open.project == *project && !folders.is_empty();
        let Some(Open { installer, .. }) = state.as_mut().filter(is_news) else { return };
        installer.folders.extend(folders);
        // Stopping an install halfway would leave the packages broken, so the offer comes after it.
        installer.is_outdated = matches!(installer.shown, Some(Installation::Running { .. }));
        if !installer.is_outdated {
            installer.shown = installer.offer();
            (self.0.notify)(Notice::Installation { installation: installer.shown.clone() });
        }
    }

    /// A server that has failed may have done so for want of them.
    fn lacked_packages(&self) -> bool {
        let serving = self.current().map(|shown| shown.serving);
        matches!(serving, Some(Serving::NeedsPackages { .. } | Serving::Failed { .. }))
    }

    fn show_installation(&self, project: &Project, news: Installation) {
        let mut state = self.state();
        let Some(Open { installer, .. }) = state.as_mut().filter(|open| open.project == *project) else {
            return;
        };
        let has_ended = !matches!(news, Installation::Running { .. });
        installer.shown = if has_ended && std::mem::take(&mut installer.is_outdated) {
            installer.offer()
        } else {
            Some(news)
        };
        (self.0.notify)(Notice::Installation { installation: installer.shown.clone() });
        if installer.shown.take_if(|shown| *shown == Installation::Done).is_some() {
            installer.folders.clear();
        }
    }
}

impl Installer {
    fn offer(&self) -> Option<Installation> {
        self.folders
            .first()
            .map(|folder| Installation::Offered { command: Manager::of(folder).install_command() })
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
