//! Events in, steps out: the one projection that every surface reads.

mod caps;
mod message;
mod progress;
mod projection;
mod reader;
#[cfg(test)]
mod tests;

use crate::model::{Event, Result, RunId, Status, StepBody, StepPage, StepQuery, now};
use crate::store::{Store, Transaction, events};
use projection::Projection;
pub use reader::{ReadStep, Reading, StepReader};

pub async fn steps(store: &Store, run: &RunId, query: StepQuery) -> Result<StepPage> {
    events::page(store, run, query).await
}

/// All that the main agent said in a run, and what Fettle noted of its result.
pub async fn outcome(store: &Store, run: &RunId) -> Result<(String, Vec<String>)> {
    let (mut answer, mut notes, mut has_result) = (Vec::new(), Vec::new(), false);
    for step in events::words(store, run).await? {
        match step.body {
            StepBody::AssistantMessage { text, .. } if step.agent.is_none() => answer.push(text),
            StepBody::StatusRow { status: None, text } if has_result => notes.push(text),
            StepBody::StatusRow { status: Some(Status::Validating), .. } => {
                (notes, has_result) = (Vec::new(), true)
            }
            _ => {}
        }
    }
    Ok((answer.join("\n\n"), notes))
}

/// Appends to a run's transcript. Several may be open on one run, in any processes.
pub struct Recorder {
    store: Store,
    run: RunId,
    projection: Projection,
    /// The revision of the steps that `projection` agrees with.
    revision: Option<i64>,
}

impl Recorder {
    pub fn new(store: &Store, run: &RunId) -> Self {
        Self { store: store.clone(), run: run.clone(), projection: Projection::default(), revision: None }
    }

    /// Stores the events, and the steps and progress that they change, all or nothing.
    pub async fn record(&mut self, batch: Vec<Event>) -> Result<()> {
        let mut write = self.store.write().await?;
        let revision = self.record_in(&mut write, batch).await?;
        write.commit().await?;
        self.revision = Some(revision);
        Ok(())
    }

    /// The same as part of a larger write. Returns the revision of the steps.
    pub async fn record_in(&mut self, write: &mut Transaction, mut batch: Vec<Event>) -> Result<i64> {
        let (run, at) = (&self.run, now());
        let extent = events::extent(write.db(), run).await?;
        // It stays `None` if this write fails, so that the next one starts from what is really stored.
        if self.revision.take() != Some(extent.revision) {
            self.projection.resume(extent.total, events::loose_ends(write.db(), run).await?);
        }
        let mut progress = events::progress(write.db(), run).await?;
        for event in &mut batch {
            caps::cap_event(event);
            progress::advance(&mut progress, event);
            if let Event::ProviderSession { session, model } = event {
                events::set_session(write, run, session, model.as_deref()).await?;
            }
            self.projection.apply(event, at);
        }
        let steps = self.projection.take_changes();
        let revision = extent.revision + i64::from(!steps.is_empty());
        events::append(write, run, at, &batch).await?;
        events::put_steps(write, run, revision, &steps).await?;
        events::set_progress(write, run, &progress).await?;
        Ok(revision)
    }
}
