//! The queue. It has no idea what a run does or which runner does it.

use crate::model::{Error, ErrorCode, Event, Hold, Result, RunId, RunRecord, Status};
use crate::store::{Store, Transaction, runs};
use crate::transcript::Recorder;

/// Where a run goes next.
pub enum Next {
    /// With the transcript's words for it.
    Stage(Status, String),
    Held(Hold),
    Failed(Error),
}

impl Next {
    pub fn stage(status: Status, text: impl Into<String>) -> Self {
        Self::Stage(status, text.into())
    }
}

/// Moves a run on and says so in its transcript, in one step. A run that is being cancelled can only end.
pub async fn advance(store: &Store, id: &RunId, next: Next) -> Result<RunRecord> {
    let mut write = store.write().await?;
    let run = runs::get(write.db(), id).await?;
    let run = advance_in(store, &mut write, &run, next).await?;
    write.commit().await?;
    Ok(run)
}

async fn advance_in(
    store: &Store,
    write: &mut Transaction,
    run: &RunRecord,
    next: Next,
) -> Result<RunRecord> {
    let (status, text, hold, error) = match next {
        Next::Failed(_) if run.cancelling => (Status::Cancelled, "Cancelled".into(), None, None),
        Next::Failed(error) => (Status::Failed, "Failed".into(), None, Some(error)),
        Next::Stage(status, text) => (status, text, None, None),
        Next::Held(hold) => (hold.status(), hold.to_string(), Some(hold), None),
    };
    if !run.status.may_become(status) || (run.cancelling && status != Status::Cancelled) {
        return Err(not_now(run, "changed"));
    }
    let cause = error.clone().map(|error| Event::Error { error, retrying: false });
    let events = cause.into_iter().chain([Event::Status { status: Some(status), text }]).collect();
    Recorder::new(store, &run.id).record_in(write, events).await?;
    runs::set_status(write, &run.id, status, hold.as_ref(), error.as_ref()).await
}

/// A run that the worker holds is only marked: the worker ends it once its runner is gone.
pub async fn cancel(store: &Store, id: &RunId) -> Result<()> {
    let mut write = store.write().await?;
    let run = runs::get(write.db(), id).await?;
    match run.status {
        Status::Preparing | Status::Running | Status::Validating => {
            runs::set_cancelling(&mut write, id).await?
        }
        Status::Queued => {
            drop(advance_in(store, &mut write, &run, Next::stage(Status::Cancelled, "Cancelled")).await?)
        }
        Status::Conflict | Status::Review => {
            advance_in(store, &mut write, &run, Next::stage(Status::Cancelled, "Discarded")).await?;
        }
        Status::Cancelled => {}
        Status::Applying | Status::Applied | Status::Undone | Status::Failed => {
            return Err(not_now(&run, "cancelled"));
        }
    }
    write.commit().await
}

/// Adds rows to a run's transcript without moving it on.
pub async fn note(store: &Store, id: &RunId, status: Option<Status>, texts: Vec<String>) -> Result<()> {
    if texts.is_empty() {
        return Ok(());
    }
    Recorder::new(store, id)
        .record(texts.into_iter().map(|text| Event::Status { status, text }).collect())
        .await
}

/// Of the `active` runs, in queue order, those that may start: the first in each lane, while there is room.
pub fn startable(active: &[RunRecord], limit: usize) -> Vec<&RunRecord> {
    let lane = |run: &'_ RunRecord| (run.project.clone(), run.kind.lane());
    let (queued, started): (Vec<_>, Vec<_>) = active.iter().partition(|run| run.status == Status::Queued);
    let room = limit.saturating_sub(started.len());
    let mut busy: std::collections::HashSet<_> = started.into_iter().map(lane).collect();
    queued.into_iter().filter(|run| busy.insert(lane(run))).take(room).collect()
}

/// `done` completes "cannot be …".
pub fn not_now(run: &RunRecord, done: &str) -> Error {
    Error::new(
        ErrorCode::WrongStatus,
        format!("Job {} is {}, so it cannot be {done}.", run.id.short(), run.status),
    )
}
