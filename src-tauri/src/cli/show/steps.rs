//! A transcript as lines, whether it is whole or still being written.

use std::collections::HashMap;

use fettle_engine::api::ReadStep;
use fettle_engine::model::{Error, Hunk, LineKind, Status, Step, StepBody, StepStatus, ToolKind};

use super::{cell, diff, indented, jobs};
use crate::terminal::{Line, style};

const PREVIEW_LINES: usize = 4;
const DIFF_LINES: usize = 12;

/// Remembers what has been printed of the steps that may still change, so that each line is printed once.
#[derive(Default)]
pub struct Transcript {
    printed: HashMap<u32, Vec<Line>>,
    last: Option<Place>,
}

#[derive(Default)]
pub struct Lines {
    /// These will not change.
    pub settled: Vec<Line>,
    /// A line that is still being written, or a tool that is still at work.
    pub passing: Vec<Line>,
}

/// Whose lines were printed last, which decides what stands between them and the next.
#[derive(Clone)]
struct Place {
    index: u32,
    helper: Option<String>,
    is_status: bool,
}

impl Transcript {
    /// The lines that `steps` add to what has been printed.
    pub fn add(&mut self, steps: &[ReadStep]) -> Lines {
        let (mut settled, mut unfinished) = (Vec::new(), Vec::new());
        for ReadStep { step, is_final } in steps {
            let lines = lines_of(&step.body, *is_final);
            let mut printed = self.printed.remove(&step.index).unwrap_or_default();
            // Text that is sent again after a dropped stream is printed from where it differs.
            let known = printed.iter().zip(&lines.settled).take_while(|(old, new)| old == new).count();
            if known < lines.settled.len() {
                settled.extend(placed(step, &lines.settled[known..], &mut self.last));
                printed = lines.settled;
            }
            if !is_final {
                self.printed.insert(step.index, printed);
                unfinished.push((step, lines.passing));
            }
        }
        let mut last = self.last.clone();
        let unfinished = unfinished.iter().filter(|(_, lines)| !lines.is_empty());
        Lines {
            settled,
            passing: unfinished.flat_map(|(step, lines)| placed(step, lines, &mut last)).collect(),
        }
    }
}

/// Sets a step's lines apart from the last step's. A helper's stand further in, under its task.
fn placed(step: &Step, lines: &[Line], last: &mut Option<Place>) -> Vec<Line> {
    let helper = match &step.body {
        StepBody::AgentRow { task, .. } => Some(task.clone()),
        _ => step.agent.clone(),
    };
    let here =
        Place { index: step.index, helper, is_status: matches!(step.body, StepBody::StatusRow { .. }) };
    let before = last.replace(here.clone());
    let is_apart = |before: &Place| before.index != here.index && !(before.is_status && here.is_status);
    let mut placed = Vec::from_iter(before.as_ref().is_some_and(is_apart).then(Line::default));
    let Some(task) = &step.agent else { return [&placed, lines].concat() };
    if before.is_none_or(|before| before.helper != here.helper) {
        placed.push(helper_heading(task));
    }
    placed.extend(lines.iter().map(|line| line.moved_in(4)));
    placed
}

fn lines_of(body: &StepBody, is_final: bool) -> Lines {
    let settled = match body {
        StepBody::AssistantMessage { text, streaming: true } if !is_final => {
            let (whole, rest) = text.split_at(text.rfind('\n').map_or(0, |end| end + 1));
            return Lines { settled: prose(whole), passing: prose(rest) };
        }
        StepBody::AssistantMessage { text, .. } => prose(text),
        StepBody::ToolCard { kind, title, target, preview, diff, status } => {
            let mut card = vec![tool_heading(title, target.as_deref(), *status)];
            if !is_final {
                return Lines { settled: Vec::new(), passing: card };
            }
            // What a file holds is no news, but why it could not be read is.
            let preview =
                preview.as_deref().filter(|_| *kind != ToolKind::Read || *status != StepStatus::Done);
            card.extend(if diff.is_empty() { output(preview.unwrap_or_default()) } else { changes(diff) });
            card
        }
        StepBody::StatusRow { status, text } => vec![status_row(*status, text)],
        StepBody::ErrorRow { error, retrying } => error_row(error, *retrying),
        StepBody::Finding { text, pictures } => finding(text, pictures.is_some()),
        StepBody::AgentRow { task, summary, status, .. } => helper(task, summary.as_deref(), *status),
    };
    Lines { settled, passing: Vec::new() }
}

fn prose(text: &str) -> Vec<Line> {
    let line = |text: &str| match text.trim_end() {
        "" => Line::default(),
        text => indented().plain(without_tabs(text)),
    };
    text.lines().map(line).collect()
}

fn tool_heading(title: &str, target: Option<&str>, status: StepStatus) -> Line {
    let mut heading = match status {
        StepStatus::Running => cell(style::ACCENT, "○ "),
        StepStatus::Done => cell(style::ACCENT, "● "),
        StepStatus::Failed => cell(style::BAD, "✗ "),
        StepStatus::Stopped => cell(style::QUIET, "○ "),
    }
    .wrapping_here()
    .with(style::STRONG, title);
    if let Some(target) = target {
        let one_line = target.split_whitespace().collect::<Vec<_>>().join(" ");
        heading = heading.plain("  ").with(style::ACCENT, one_line);
    }
    if status == StepStatus::Stopped { heading.with(style::QUIET, "  stopped") } else { heading }
}

fn output(text: &str) -> Vec<Line> {
    excerpt(text.lines().map(|line| cell(style::QUIET, without_tabs(line))), PREVIEW_LINES)
}

fn changes(hunks: &[Hunk]) -> Vec<Line> {
    let changed = hunks.iter().flat_map(|hunk| &hunk.lines).filter(|line| line.kind != LineKind::Same);
    excerpt(changed.map(|line| diff::line(line.kind, &without_tabs(&line.text))), DIFF_LINES)
}

fn excerpt(mut lines: impl Iterator<Item = Line>, most: usize) -> Vec<Line> {
    let mut shown: Vec<Line> = lines.by_ref().take(most).collect();
    match lines.count() {
        0 => {}
        1 => shown.push(cell(style::QUIET, "… 1 more line")),
        more => shown.push(cell(style::QUIET, format_args!("… {more} more lines"))),
    }
    shown.iter().map(|line| cell(style::RULE, "  │ ").then(line).clipped()).collect()
}

fn status_row(status: Option<Status>, text: &str) -> Line {
    match status.filter(|status| !status.is_active()) {
        Some(ending) => cell(jobs::status_style(ending), "■ ").wrapping_here().plain(text),
        None => cell(style::RULE, "◌ ").wrapping_here().with(style::QUIET, text),
    }
}

fn error_row(error: &Error, retrying: bool) -> Vec<Line> {
    if !retrying {
        return super::error(error);
    }
    let mut lines = error.message.lines();
    let first = cell(style::NOTICE, "↻ ").wrapping_here().plain(lines.next().unwrap_or_default());
    std::iter::once(first.with(style::QUIET, " Tried again."))
        .chain(lines.map(|line| indented().plain(line)))
        .collect()
}

fn finding(text: &str, has_pictures: bool) -> Vec<Line> {
    let heading =
        cell(style::BAD, "✗ ").wrapping_here().with(style::STRONG, "Page check").plain("  ").plain(text);
    let pictures = "Its before and after pictures are in the window, and in `fettle serve`.";
    [heading].into_iter().chain(has_pictures.then(|| indented().with(style::QUIET, pictures))).collect()
}

/// The report names the task again, since the helper's own steps may have come between.
fn helper(task: &str, summary: Option<&str>, status: StepStatus) -> Vec<Line> {
    let (style, ending) = match status {
        StepStatus::Running => return vec![helper_heading(task)],
        StepStatus::Done => (style::QUIET, "Finished"),
        StepStatus::Failed => (style::BAD, "Failed"),
        StepStatus::Stopped => (style::QUIET, "Stopped"),
    };
    let report = indented().with(style, format_args!("{ending} “{task}”"));
    [vec![helper_heading(task), report], output(summary.unwrap_or_default())].concat()
}

fn helper_heading(task: &str) -> Line {
    cell(style::ACCENT, "◆ ")
        .wrapping_here()
        .with(style::STRONG, "Helper")
        .plain("  ")
        .with(style::ACCENT, task)
}

/// A tab has no width that wrapping could count on.
fn without_tabs(text: &str) -> String {
    text.replace('\t', "  ")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Feeds one message's states in turn, and gives the lines that each settles and leaves passing.
    fn check(states: &[(&str, bool)], expected: &[(&str, &str)]) {
        let mut transcript = Transcript::default();
        for (&(text, streaming), (settled, passing)) in states.iter().zip(expected) {
            let body = StepBody::AssistantMessage { text: text.into(), streaming };
            let step = Step { body, index: 0, at: 0, agent: None };
            let lines = transcript.add(&[ReadStep { step, is_final: false }]);
            assert_eq!((lines.settled, lines.passing), (prose(settled), prose(passing)), "{text}");
        }
    }

    #[test]
    fn a_line_settles_once_it_is_whole() {
        check(
            &[("On", true), ("One\nTw", true), ("One\nTwo", false), ("One\nTwo\n\nThree", false)],
            &[("", "On"), ("One", "Tw"), ("Two", ""), ("\nThree", "")],
        );
    }

    #[test]
    fn text_that_is_sent_again_is_printed_from_where_it_differs() {
        check(
            &[("One\nTwo\nTh", true), ("One\nT", true), ("One\nTwo\nFour", false)],
            &[("One\nTwo", "Th"), ("", "T"), ("Four", "")],
        );
    }
}
