//! Bounds on what is stored, so that no runner's output can swamp the database or the window.

use crate::model::{DiffLine, Event, Hunk, LineKind};

/// In bytes, like the other limits on text.
pub const MESSAGE: usize = 64 * 1024;
const OUTPUT: usize = 8 * 1024;
const LABEL: usize = 2 * 1024;
const DIFF_LINE: usize = 500;
const DIFF_LINES: usize = 300;

pub fn cap_event(event: &mut Event) {
    match event {
        Event::TextDelta { text, .. } | Event::Text { text, .. } => cap(text, MESSAGE),
        Event::ToolUse { name, target, .. } => {
            std::iter::once(name).chain(target).for_each(|text| cap(text, LABEL));
        }
        Event::ToolResult { output, diff, .. } => {
            cap(output, OUTPUT);
            cap_diff(diff);
        }
        Event::ToolSummary { summary: text, .. } | Event::AgentSpawned { task: text, .. } => cap(text, LABEL),
        Event::AgentCompleted { summary: Some(text), .. }
        | Event::Status { text, .. }
        | Event::Finding { text, .. } => cap(text, OUTPUT),
        Event::Error { error, .. } | Event::Done { error: Some(error) } => cap(&mut error.message, OUTPUT),
        Event::AgentCompleted { summary: None, .. }
        | Event::Done { error: None }
        | Event::ContextUsage { .. }
        | Event::ProviderSession { .. }
        | Event::AgentWaitStarted { .. } => {}
    }
}

/// Keeps the start of `text`, and says how much is left out.
pub fn cap(text: &mut String, limit: usize) {
    if text.len() > limit {
        let kept = &text[..text.floor_char_boundary(limit)];
        let size = match text.len() - kept.len() {
            bytes @ ..1_000 => format!("{bytes} B"),
            bytes @ ..1_000_000 => format!("{:.0} kB", bytes as f64 / 1e3),
            // The harness has already dropped the far end of such a text.
            _ => "over 1 MB".to_owned(),
        };
        *text = format!("{kept}… ({size} more not shown)");
    }
}

fn cap_diff(diff: &mut Vec<Hunk>) {
    let total: usize = diff.iter().map(|hunk| hunk.lines.len()).sum();
    let mut room = DIFF_LINES;
    diff.retain_mut(|hunk| {
        hunk.lines.truncate(room);
        hunk.lines.iter_mut().for_each(|line| cap(&mut line.text, DIFF_LINE));
        room -= hunk.lines.len();
        !hunk.lines.is_empty()
    });
    if let Some(last) = diff.last_mut().filter(|_| total > DIFF_LINES) {
        let text = format!("… ({} more lines not shown)", total - DIFF_LINES);
        last.lines.push(DiffLine { kind: LineKind::Same, text });
    }
}
