use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Error, Hunk, ImageId, Status, Timestamp, ToolKind};

/// One row of a run's transcript. It keeps its `index` while its body changes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Step {
    #[serde(flatten)]
    pub body: StepBody,
    /// Counts from 0 without gaps.
    pub index: u32,
    pub at: Timestamp,
    /// The task of the helper agent that it belongs to; `None` for the main agent and for Fettle.
    pub agent: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum StepBody {
    /// Markdown.
    AssistantMessage {
        text: String,
        streaming: bool,
    },
    ToolCard {
        kind: ToolKind,
        /// Such as "Edit" or "List the stylesheets".
        title: String,
        /// The project path, pattern or command.
        target: Option<String>,
        preview: Option<String>,
        diff: Vec<Hunk>,
        status: StepStatus,
    },
    StatusRow {
        status: Option<Status>,
        text: String,
    },
    ErrorRow {
        error: Error,
        retrying: bool,
    },
    /// A fault that the page check found.
    Finding {
        text: String,
        /// Before and after.
        pictures: Option<[ImageId; 2]>,
    },
    AgentRow {
        task: String,
        summary: Option<String>,
        waited_for: bool,
        status: StepStatus,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum StepStatus {
    Running,
    Done,
    Failed,
    /// The run ended first.
    Stopped,
}

/// Which steps to read. Page by `from`; follow a live run by passing the last page's `revision` back.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct StepQuery {
    pub from: u32,
    pub limit: u32,
    /// Only steps that were made or changed after this revision; 0 for all.
    pub changed_after: i64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct StepPage {
    /// In order of index.
    pub steps: Vec<Step>,
    /// How many steps the run has in all.
    pub total: u32,
    pub revision: i64,
}
