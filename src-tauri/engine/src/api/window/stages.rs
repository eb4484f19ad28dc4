//! The stages that the window shows. They end with the project, and when the interface is loaded again.

use std::collections::HashMap;

use futures_util::future::join_all;
use tokio_util::sync::CancellationToken;

use super::{Project, Window};
use crate::history;
use crate::landing;
use crate::model::{Error, ErrorCode, ProjectPath, Result, Side, StageId, Version};
use crate::stage::Stage;

/// The interface names each one, so that it can close one that is still starting.
#[derive(Default)]
pub(super) struct Stages {
    shown: HashMap<StageId, Stage>,
    /// One that is cancelled stays, since the word to close a stage can overtake the word to open it.
    wanted: HashMap<StageId, CancellationToken>,
}

impl Window {
    /// Shows today's project without a history entry, or with it. Returns the stage's origin.
    pub async fn stage_entry(&self, id: StageId, entry: &str, side: Side) -> Result<String> {
        let (project, store) = (self.project()?, &self.0.engine.store);
        let files = history::files_for(store, &project, entry, side).await?;
        self.open_stage(id, &project, None, files).await
    }

    /// Shows today's project as a held result would leave it. Returns the stage's origin.
    pub async fn stage_result(&self, id: StageId, run: &str) -> Result<String> {
        let (project, store, run) = (self.project()?, &self.0.engine.store, self.0.engine.run(run).await?);
        let changes = landing::outlook(store, &project, &run).await?;
        let files = changes.into_iter().map(|change| (change.path, change.after)).collect();
        self.open_stage(id, &project, run.spec.static_page(), files).await
    }

    /// Returns once all that it started is gone.
    pub async fn close_stage(&self, id: StageId) {
        let stage = self.state().as_mut().and_then(|open| {
            open.stages.wanted.entry(id.clone()).or_default().cancel();
            open.stages.shown.remove(&id)
        });
        if let Some(stage) = stage {
            stage.stop().await;
        }
    }

    pub async fn close_stages(&self) {
        let stages = self.state().as_mut().map(|open| std::mem::take(&mut open.stages));
        stages.unwrap_or_default().stop().await;
    }

    /// Returns the stage's origin.
    pub(super) async fn open_stage(
        &self,
        id: StageId,
        project: &Project,
        page: Option<&ProjectPath>,
        files: Vec<(ProjectPath, Option<Version>)>,
    ) -> Result<String> {
        let closed = || Error::new(ErrorCode::Interrupted, "The page was closed before it could be shown.");
        let wanted = (self.state().as_mut().filter(|open| open.project == *project))
            .map(|open| open.stages.wanted.entry(id.clone()).or_default().clone())
            .ok_or_else(closed)?;
        let start = Stage::start(&self.0.engine.store, project, page, files);
        let stage = wanted.run_until_cancelled(start).await.ok_or_else(closed)??;
        let (origin, mut state) = (stage.origin(), self.state());
        let open = state.as_mut().filter(|_| !wanted.is_cancelled()).ok_or_else(closed)?;
        open.stages.shown.insert(id, stage);
        Ok(origin)
    }
}

impl Stages {
    pub async fn stop(mut self) {
        let shown = std::mem::take(&mut self.shown);
        drop(self);
        join_all(shown.into_values().map(Stage::stop)).await;
    }
}

impl Drop for Stages {
    fn drop(&mut self) {
        self.wanted.values().for_each(CancellationToken::cancel);
    }
}
