//! A project shown as it would be with some of its files replaced. The project itself is never written.

mod build;
mod secrets;
mod server;
#[cfg(test)]
mod tests;
mod workshop;

use std::time::Duration;

use tokio::task::JoinSet;
use workshop::Workshop;

use crate::model::{Error, ErrorCode, ProjectPath, Result, RunSpec, Setup, Version, Way};
use crate::preview::Preview;
use crate::project::Project;
use crate::store::{Store, projects};
use crate::tools::Task;
use crate::{os, routes, tools};

/// How long a server has to answer, and a build to end.
const PATIENCE: Duration = Duration::from_secs(120);

type Replacements = Vec<(ProjectPath, Option<Version>)>;

/// Serves until it is stopped or dropped.
pub struct Stage {
    preview: Preview,
    server: Option<JoinSet<()>>,
    workshop: Option<Workshop>,
}

impl Stage {
    /// Shows the project as it is now with `files` laid over it; `None` takes a file away. `page` and what it loads
    /// are there even where git ignores them.
    ///
    /// The code is [`ErrorCode::CannotStage`] where Fettle will not try. A server or a build that fails gives its log.
    pub async fn start(
        store: &Store,
        project: &Project,
        page: Option<&ProjectPath>,
        files: Replacements,
    ) -> Result<Self> {
        let setup = chosen_setup(store, project).await?;
        let script = match &setup.way {
            Way::Files => return Self::of_files(project, files).await,
            Way::Serve { script } | Way::Build { script, .. } => script,
            Way::Attach { .. } => {
                return Err(cannot_stage(
                    "Fettle did not start this project’s server, so it cannot start a second one.",
                )
                .with_fix("Let Fettle run the project’s dev script."));
            }
        };
        let workshop = Workshop::open(store.home(), project, &setup, page, files.clone()).await?;
        let started = match setup.way {
            Way::Serve { .. } => Self::of_server(&workshop, project, script).await,
            _ => Self::of_build(&workshop, project, script, setup.output(), files).await,
        };
        match started {
            Ok(stage) => Ok(Self { workshop: Some(workshop), ..stage }),
            Err(error) => {
                workshop.close().await;
                Err(error)
            }
        }
    }

    /// Where a run's page is, on a stage as in the preview.
    pub async fn address(store: &Store, project: &Project, spec: &RunSpec) -> Result<Option<String>> {
        let (None, Some(page)) = (&spec.address, spec.page.clone()) else { return Ok(spec.address.clone()) };
        let setup = projects::setup(store, project.root()).await?.unwrap_or_default();
        let project = project.clone();
        os::blocking(move || routes::address_of(&project, &setup, &page)).await
    }

    pub fn origin(&self) -> String {
        self.preview.origin()
    }

    /// Takes the values of the env files that its server was given out of a text.
    pub fn masked(&self, text: &str) -> String {
        self.workshop.as_ref().map(Workshop::secrets).unwrap_or_default().mask(text)
    }

    /// Returns once all that it started is gone.
    pub async fn stop(self) {
        self.preview.stop().await;
        drop(self.server);
        if let Some(workshop) = self.workshop {
            workshop.close().await;
        }
    }

    async fn of_files(project: &Project, files: Replacements) -> Result<Self> {
        Ok(Self { preview: Preview::with_files(project, files).await?, server: None, workshop: None })
    }

    async fn of_server(workshop: &Workshop, project: &Project, script: &str) -> Result<Self> {
        let (upstream, server) = server::start(workshop, script).await?;
        let stage = Self::of_files(project, Vec::new()).await?;
        stage.preview.forward_to(Some(upstream));
        Ok(Self { server: Some(server), ..stage })
    }

    async fn of_build(
        workshop: &Workshop,
        project: &Project,
        script: &str,
        output: Option<&ProjectPath>,
        mut files: Replacements,
    ) -> Result<Self> {
        build::run(workshop, script).await?;
        let (built, original) = (Project::open(&workshop.tree)?, project.clone());
        if let Some(output) = output {
            return Self::of_files(&build::site(&built, output)?, Vec::new()).await;
        }
        // Such a page may load files from among the packages, which only the project itself has.
        files.extend(os::blocking(move || build::written(&built, &original)).await?);
        Self::of_files(project, files).await
    }
}

/// None of a project's code runs before the person has said that it may.
async fn chosen_setup(store: &Store, project: &Project) -> Result<Setup> {
    let (chosen, project) = (projects::setup(store, project.root()).await?, project.clone());
    if chosen.is_none() && os::blocking(move || tools::offers(&project)).await?.1 {
        return Err(cannot_stage("Fettle has not been allowed to run this project.")
            .with_fix("Open it in the window, and choose how it is shown."));
    }
    Ok(chosen.unwrap_or_default())
}

fn cannot_stage(message: impl Into<String>) -> Error {
    Error::new(ErrorCode::CannotStage, message)
}

fn too_slow(task: &Task) -> Error {
    let message = format!("`{}` gave no page within {} seconds.", task.command, PATIENCE.as_secs());
    Error::new(ErrorCode::TimedOut, message).with_fix("Its log may say why.")
}
