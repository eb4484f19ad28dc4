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
