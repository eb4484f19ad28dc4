//! A transcript read from start to end, for a surface that cannot take back what it has shown.

use crate::model::{Result, RunId, Step, StepBody, StepStatus};
use crate::store::{Store, events};

const PAGE: u32 = 256;

/// It holds one page at a time, however long the transcript is.
pub struct StepReader {
    store: Store,
    run: RunId,
    next: u32,
    /// The steps before `next` that may still change.
    open: Vec<u32>,
}

pub struct Reading {
    /// In order of index: the steps that were not final at the last reading, then new ones.
    pub steps: Vec<ReadStep>,
    pub has_more: bool,
}

pub struct ReadStep {
    pub step: Step,
    /// It will not change, and no later reading has it.
    pub is_final: bool,
}

impl StepReader {
    pub fn new(store: &Store, run: &RunId) -> Self {
        Self { store: store.clone(), run: run.clone(), next: 0, open: Vec::new() }
    }

    /// With `as_they_stand`, unfinished steps count as final too.
    pub async fn read(&mut self, as_they_stand: bool) -> Result<Reading> {
        let end = self.next + PAGE;
        let wanted: Vec<u32> = self.open.iter().copied().chain(self.next..end).collect();
        let steps = events::steps_at(&self.store, &self.run, &wanted).await?;
        self.next = self.next.max(steps.last().map_or(0, |last| last.index + 1));
        self.open = (0..steps.len())
            .filter(|&at| !as_they_stand && may_change(&steps[at], &steps[..at], &steps[at + 1..]))
            .map(|at| steps[at].index)
            .collect();
        let steps =
            steps.into_iter().map(|step| ReadStep { is_final: !self.open.contains(&step.index), step });
        Ok(Reading { steps: steps.collect(), has_more: self.next == end })
    }
}

/// Whether the projection may still have `step` open, going by the other steps of its reading.
fn may_change(step: &Step, earlier: &[Step], later: &[Step]) -> bool {
    match &step.body {
        StepBody::AssistantMessage { streaming, .. } => {
            let ends_it =
                |next: &Step| next.agent == step.agent && !matches!(next.body, StepBody::ErrorRow { .. });
            *streaming || !(later.iter().any(ends_it) || has_helper_ended(step, earlier))
        }
        StepBody::ToolCard { status, .. } | StepBody::AgentRow { status, .. } => {
            *status == StepStatus::Running
        }
        StepBody::ErrorRow { retrying, .. } => *retrying && later.is_empty(),
        StepBody::StatusRow { .. } | StepBody::Finding { .. } => false,
    }
}

fn has_helper_ended(step: &Step, earlier: &[Step]) -> bool {
    let status = |row: &Step| match &row.body {
        StepBody::AgentRow { task, status, .. } if Some(task) == step.agent.as_ref() => Some(*status),
        _ => None,
    };
    // Several helpers may have been given the same task.
    let statuses: Vec<StepStatus> = earlier.iter().filter_map(status).collect();
    !statuses.is_empty() && !statuses.contains(&StepStatus::Running)
}
