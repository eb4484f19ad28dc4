//! The engine's values as lines for people. Nothing here prints or asks the engine.

pub mod diff;
pub mod history;
pub mod jobs;
pub mod knobs;
pub mod setup;
pub mod steps;

use std::path::Path;

use anstyle::Style;
use fettle_engine::model::{ChangeKind, ChangedFile, Error, Timestamp, now};

use crate::terminal::{Line, style, table};

pub fn error(error: &Error) -> Vec<Line> {
    let marked =
        |index| Line::default().with(style::BAD, if index == 0 { "✗ " } else { "  " }).wrapping_here();
    let cause = error.message.lines().enumerate().map(|(index, text)| marked(index).plain(text));
    let fix = error.fix.iter().flat_map(|fix| fix.lines()).map(|text| indented().then(&with_commands(text)));
    cause.chain(fix).collect()
}

/// A sentence whose commands stand between backticks.
pub fn with_commands(text: &str) -> Line {
    text.split('`').enumerate().fold(Line::prose(), |line, (index, part)| match index % 2 {
        0 => line.plain(part),
        _ => line.with(style::ACCENT, format_args!("`{part}`")),
    })
}

pub fn done(text: impl std::fmt::Display) -> Line {
    cell(style::GOOD, "✓ ").wrapping_here().plain(text)
}

/// The start of a command that acts on `project` from the current folder.
pub fn fettle_in(project: &Path) -> String {
    if std::env::current_dir().is_ok_and(|folder| folder == project) {
        return "fettle".into();
    }
    format!("fettle -C {}", shlex::try_quote(&project.to_string_lossy()).unwrap_or_default())
}

fn cell(style: Style, text: impl std::fmt::Display) -> Line {
    Line::default().with(style, text)
}

/// Names and their values, leaving out what is not known.
fn facts(facts: impl IntoIterator<Item = (&'static str, Option<String>)>) -> Vec<Line> {
    let row = |(name, value): (_, Option<String>)| {
        Some([indented().with(style::QUIET, name), cell(style::PLAIN, value?)])
    };
    table(facts.into_iter().filter_map(row))
}

fn paragraphs(paragraphs: impl IntoIterator<Item = Vec<Line>>) -> Vec<Line> {
    paragraphs.into_iter().filter(|lines| !lines.is_empty()).collect::<Vec<_>>().join(&Line::default())
}

fn indented() -> Line {
    Line::default().plain("  ").wrapping_here()
}

/// A command to copy. Its purpose is a shell comment, so that copying the whole line does no harm.
fn suggestion(command: impl std::fmt::Display, purpose: &str) -> Line {
    cell(style::ACCENT, format_args!("  {command}")).with(style::QUIET, format_args!("  # {purpose}"))
}

fn changed_file(change: &ChangedFile) -> Line {
    indented().with(style::QUIET, format_args!("{:<10}", change_word(change.kind))).plain(&change.path)
}

fn change_word(kind: ChangeKind) -> &'static str {
    match kind {
        ChangeKind::Modified => "modified",
        ChangeKind::Created => "created",
        ChangeKind::Deleted => "deleted",
    }
}

fn ago(then: Timestamp) -> String {
    match (now() - then) / 60_000 {
        ..1 => "just now".into(),
        minutes @ 1..60 => format!("{minutes} min ago"),
        minutes @ 60..2880 => format!("{} h ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}

fn minutes_and_seconds(from: Timestamp, to: Timestamp) -> String {
    let seconds = (to - from).max(0) / 1000;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}
