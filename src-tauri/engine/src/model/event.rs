use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Error, Hunk, ImageId, Status, Usage};

/// One thing that happened in a run, the same whichever runner it came from. Events are storage; people read
/// the steps that `transcript` makes of them. `agent` is a helper agent's id, or `None` for the main one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    /// A piece of a message that is still being written.
    TextDelta {
        agent: Option<String>,
        message: String,
        text: String,
    },
    /// A finished message. It replaces the deltas that led to it.
    Text {
        agent: Option<String>,
        message: String,
        text: String,
    },
    ToolUse {
        agent: Option<String>,
        id: String,
        kind: ToolKind,
        name: String,
        target: Option<String>,
    },
    ToolResult {
        id: String,
        output: String,
        is_error: bool,
        diff: Vec<Hunk>,
    },
    /// A few words on what a tool use is for.
    ToolSummary {
        id: String,
        summary: String,
    },
    ContextUsage {
        usage: Usage,
    },
    /// The runner's own name for the conversation, and the model that it settled on.
    ProviderSession {
        session: String,
        model: Option<String>,
    },
    AgentSpawned {
        agent: String,
        task: String,
    },
    /// The main agent began to wait for its helpers.
    AgentWaitStarted {
        agents: Vec<String>,
    },
    AgentCompleted {
        agent: String,
        summary: Option<String>,
        is_error: bool,
    },
    /// The runner ended its turn, badly if there is an error.
    Done {
        error: Option<Error>,
    },
    /// Something failed. With `retrying`, the runner is trying again.
    Error {
        error: Error,
        retrying: bool,
    },
    /// The page check found a fault. The pictures show the page before and after.
    Finding {
        text: String,
        pictures: Option<[ImageId; 2]>,
    },
    /// From Fettle itself: the run moved on, or there is something to know about it.
    Status {
        status: Option<Status>,
        text: String,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ToolKind {
    Read,
    Search,
    Edit,
    Write,
    Command,
    Other,
}
