//! The queue. It has no idea what a run does or which runner does it.

mod turns;

use std::collections::BTreeMap;

pub use turns::Queue;

use crate::model::{EarlierTurn, Error, ErrorCode, Event, Hold, Result, RunId, RunRecord, Status};
use crate::store::{Store, Transaction, chats, runs};
use crate::transcript::{self, Recorder};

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

pub async fn queue(store: &Store) -> Result<Queue> {
    // In this order, a turn that is held in between is in both lists rather than in neither.
    let active = runs::active(store).await?;
    Ok(Queue { active, undecided: runs::undecided(store).await? })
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
        Status::Queued | Status::Waiting => {
            drop(advance_in(store, &mut write, &run, Next::stage(Status::Cancelled, "Cancelled")).await?)
        }
        Status::Conflict | Status::Review => {
            advance_in(store, &mut write, &run, Next::stage(Status::Cancelled, "Discarded")).await?;
        }
        Status::Cancelled => {}
        Status::Applying | Status::Applied | Status::Done | Status::Undone | Status::Failed => {
            return Err(not_now(&run, "cancelled"));
        }
    }
    write.commit().await
}

/// One variant has been kept.
pub async fn discard_rivals(store: &Store, kept: &RunRecord) -> Result<()> {
    for rival in queue(store).await?.rivals(kept) {
        match cancel(store, &rival.id).await {
            Err(error) if error.code != ErrorCode::WrongStatus => return Err(error),
            _ => {}
        }
    }
    Ok(())
}

/// Discards a held run and queues it again, in one step. A chat turn stays ahead of those typed after it.
pub async fn regenerate(
    store: &Store,
    id: &RunId,
    key_marks: &BTreeMap<String, String>,
) -> Result<RunRecord> {
    let mut write = store.write_durably().await?;
    let old = runs::get(write.db(), id).await?;
    advance_in(store, &mut write, &old, Next::stage(Status::Cancelled, "Discarded, to be made again"))
        .await?;
    let new = runs::add_in(&mut write, &old.project, &old.title, &old.spec, key_marks).await?;
    chats::put_first(&mut write, &new).await?;
    write.commit().await?;
    Ok(new)
}

/// Records a fault that the run will try to get past.
pub async fn setback(store: &Store, id: &RunId, error: Error) -> Result<()> {
    Recorder::new(store, id)
        .record(vec![Event::Error { error: Error { fix: None, ..error }, retrying: true }])
        .await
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

/// The turns of a run's conversation, oldest first. The last is the run itself, as far as it has got.
pub async fn earlier_turns(store: &Store, run: &RunRecord) -> Result<Vec<EarlierTurn>> {
    let Some(chat) = &run.spec.chat else { return Ok(Vec::new()) };
    let mut turns = chats::turns(store, &run.project, chat).await?;
    turns.truncate(turns.iter().position(|(turn, _)| turn.id == run.id).map_or(0, |own| own + 1));
    let mut earlier = Vec::new();
    for (run, session) in turns {
        let (answer, notes) = transcript::outcome(store, &run.id).await?;
        earlier.push(EarlierTurn { run, answer, notes, session });
    }
    Ok(earlier)
}

/// `done` completes "cannot be …".
pub fn not_now(run: &RunRecord, done: &str) -> Error {
    Error::new(
        ErrorCode::WrongStatus,
        format!("Job {} is {}, so it cannot be {done}.", run.id.short(), run.status),
    )
}
