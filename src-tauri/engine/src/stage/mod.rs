//! A project shown as it would be with some of its files replaced. The project itself is never written.
#![allow(dead_code)]

use crate::model::{Error, ErrorCode, ProjectPath, Result, RunSpec, SlotValue, Version, Way};
use crate::preview::Preview;
use crate::project::Project;
use crate::store::{Store, projects};
use crate::{os, routes, tools};

/// Serves until it is stopped or dropped.
pub struct Stage {
    preview: Preview,
}

impl Stage {
    /// Shows the project as it is now with `files` laid over it; `None` takes a file away. `page` and what it loads
    /// are there even where git ignores them.
    ///
    /// The code is [`ErrorCode::CannotStage`] where Fettle will not try. A server or a build that fails gives its log.
    pub async fn start(
        store: &Store,
        project: &Project,
        _page: Option<&ProjectPath>,
        files: Vec<(ProjectPath, Option<Version>)>,
    ) -> Result<Self> {
        let (chosen, offering) = (projects::setup(store, project.root()).await?, project.clone());
        let is_undecided = chosen.is_none() && os::blocking(move || tools::offers(&offering)).await?.1;
        if is_undecided || chosen.unwrap_or_default().way != Way::Files {
            return Err(Error::new(ErrorCode::CannotStage, "Only static pages can be shown this way."));
        }
        Ok(Self { preview: Preview::with_files(project, files).await? })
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

    /// From now on the files are served with these knob values, and no others, in place of their own.
    pub fn substitute(&self, values: Vec<SlotValue>) {
        self.preview.substitute(values);
    }

    /// Returns once all that it started is gone.
    pub async fn stop(self) {
        self.preview.stop().await;
    }
}
