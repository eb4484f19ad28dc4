//! What events say about the run as a whole.

use crate::model::{Event, Progress, ToolKind, Usage};

/// A tool's activity outlasts its result: most tools finish in a moment, and nobody could read it otherwise.
pub fn advance(progress: &mut Progress, event: &Event) {
    let activity = match event {
        Event::ProviderSession { .. } => Some("Thinking".to_owned()),
        Event::TextDelta { .. } | Event::Text { .. } => Some("Writing".to_owned()),
        Event::ToolUse { kind, name, target, .. } => Some(tool_activity(*kind, name, target.as_deref())),
        Event::AgentSpawned { .. } => Some("Briefing a helper".to_owned()),
        Event::AgentWaitStarted { .. } => Some("Waiting for a helper".to_owned()),
        Event::AgentCompleted { .. } => Some("Thinking".to_owned()),
        Event::Error { retrying: true, .. } => Some("Trying again".to_owned()),
        Event::Error { retrying: false, .. } | Event::Done { .. } | Event::Status { status: Some(_), .. } => {
            None
        }
        Event::ContextUsage { usage } => return update_usage(&mut progress.usage, usage),
        Event::Finding { .. }
        | Event::ToolResult { .. }
        | Event::ToolSummary { .. }
        | Event::Status { status: None, .. } => return,
    };
    progress.activity = activity;
}

fn tool_activity(kind: ToolKind, name: &str, target: Option<&str>) -> String {
    let file = target.unwrap_or("a file");
    match kind {
        ToolKind::Read => format!("Reading {file}"),
        ToolKind::Edit => format!("Editing {file}"),
        ToolKind::Write => format!("Writing {file}"),
        ToolKind::Search => "Searching the project".to_owned(),
        ToolKind::Command => "Running a command".to_owned(),
        ToolKind::Other => format!("Using {name}"),
    }
}

/// Each figure is a running total, and an event need not carry them all.
fn update_usage(usage: &mut Usage, news: &Usage) {
    *usage = Usage {
        input_tokens: news.input_tokens.or(usage.input_tokens),
        output_tokens: news.output_tokens.or(usage.output_tokens),
        context_tokens: news.context_tokens.or(usage.context_tokens),
        context_window: news.context_window.or(usage.context_window),
        cost_usd: news.cost_usd.or(usage.cost_usd),
    };
}
