//! Following one run's transcript to its end.

use super::{Engine, StepReader};
use crate::model::{Result, RunId, RunRecord, Status, StepBody, StepQuery, now};

/// How long after an apply its status row may still come, in milliseconds.
const LAST_ROW_GRACE: i64 = 5_000;

impl Engine {
    pub fn read_steps(&self, run: &RunId) -> StepReader {
        StepReader::new(&self.store, run)
    }

    /// Whether the transcript is whole until a person acts. A run is applied a moment before its last row says
    /// so, and never gets that row if its process is killed in between.
    pub async fn has_last_step(&self, run: &RunRecord) -> Result<bool> {
        let is_recent = run.finished_at.is_some_and(|at| (now() - at).abs() < LAST_ROW_GRACE);
        if run.status != Status::Applied || !is_recent {
            return Ok(!run.status.is_active());
        }
        let page = |from| self.steps(run.id.as_str(), StepQuery { from, limit: 1, changed_after: 0 });
        let last = page(page(0).await?.total.saturating_sub(1)).await?.steps.pop().map(|step| step.body);
        Ok(!matches!(last, Some(StepBody::StatusRow { status: Some(Status::Applying), .. })))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{ProjectPath, RunSpec};
    use crate::{Home, runs, store};

    #[tokio::test]
    async fn the_last_row_of_an_applied_run_is_awaited_but_not_for_ever() {
        let folder = tempfile::tempdir().unwrap();
        let engine = Engine::open(Home::at(folder.path()).unwrap()).await.unwrap();
        let spec = RunSpec::tweak(ProjectPath::new("index.html").unwrap(), None);
        let run = store::runs::add(&engine.store, folder.path(), "Ideas", &spec, &Default::default())
            .await
            .unwrap();
        let note = |status| runs::note(&engine.store, &run.id, Some(status), vec![String::new()]);
        let applied_at = |at| RunRecord { status: Status::Applied, finished_at: Some(at), ..run.clone() };

        note(Status::Applying).await.unwrap();
        assert!(!engine.has_last_step(&applied_at(now())).await.unwrap());
        assert!(engine.has_last_step(&applied_at(now() - LAST_ROW_GRACE)).await.unwrap());
        note(Status::Applied).await.unwrap();
        assert!(engine.has_last_step(&applied_at(now())).await.unwrap());
    }
}
