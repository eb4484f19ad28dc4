//! The tray's words. They are plain text on one line, which the app escapes for whatever draws them.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::model::{Entry, EntryId, Reversal, RunId, RunRecord, Status, name_paths, one_line};
use crate::project::folder_name;

/// How many runs of each sort are listed, so that Quit stays on the screen.
const LISTED: usize = 6;
/// How many characters a title, a name or an activity may take.
const WIDTH: usize = 40;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct View {
    pub badge: Badge,
    /// Holds nobody's text but Fettle's own.
    pub tooltip: String,
    /// A line stands between sections.
    pub menu: Vec<Vec<Row>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Badge {
    Idle,
    /// Queued runs count too.
    Running(usize),
    NeedsYou,
    Failed,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Row {
    pub label: String,
    /// `None` greys it out.
    pub action: Option<Action>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    Show(RunId),
    Cancel(RunId),
    Undo(PathBuf, EntryId),
    Open,
    Quit,
}

/// A desktop notification.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Alert {
    pub title: String,
    pub body: String,
    /// What a click on it does.
    pub action: Action,
}

impl View {
    pub(super) fn new(
        active: &[RunRecord],
        undecided: &[RunRecord],
        failures: &[RunRecord],
        last: Option<(PathBuf, Entry)>,
    ) -> Self {
        let states = [
            (undecided.len(), Badge::NeedsYou, "waiting for you"),
            (active.len(), Badge::Running(active.len()), "running"),
            (failures.len(), Badge::Failed, "failed"),
        ];
        let present = states.iter().filter(|(count, ..)| *count > 0);
        let badge = present.clone().next().map_or(Badge::Idle, |(_, badge, _)| *badge);
        let counts: Vec<_> = present.map(|(count, _, state)| format!("{} {state}", jobs(*count))).collect();
        let tooltip = if counts.is_empty() { "No jobs running".to_owned() } else { counts.join(", ") };

        // A long queue in one project must not hide what is under way in another.
        let mut active: Vec<_> = active.iter().collect();
        active.sort_by_key(|run| run.status == Status::Queued);
        let mut menu = vec![
            list(active.into_iter()),
            list(undecided.iter()),
            list(failures.iter().rev()),
            vec![undo_row(last)],
            vec![row("Open Fettle", Some(Action::Open)), row("Quit", Some(Action::Quit))],
        ];
        menu.retain(|section| !section.is_empty());
        Self { badge, tooltip, menu }
    }
}

impl Alert {
    pub(super) fn ended(run: &RunRecord) -> Self {
        let paths: Vec<_> = run.changes.iter().map(|change| change.path.clone()).collect();
        let outcome = match (&run.hold, &run.error) {
            (Some(_), _) if run.spec.variant.is_some() => "Compare them, and keep one".to_owned(),
            (Some(hold), _) => hold.to_string(),
            (_, Some(error)) => format!("{error} {}", error.fix.as_deref().unwrap_or_default()),
            _ if run.status == Status::Applied => format!("Changed {}", name_paths(&paths)),
            _ if run.status == Status::Done && run.spec.chat.is_some() => "The chat has answered".to_owned(),
            _ => "Nothing was changed".to_owned(),
        };
        let title = format!("{}: {}", state(run), one_line(&run.title, WIDTH));
        Self::new(title, &run.project, &outcome, Action::Show(run.id.clone()))
    }

    pub(super) fn undone(root: &Path, Reversal { entry, changes, .. }: &Reversal) -> Self {
        let paths: Vec<_> = changes.iter().map(|change| change.path.clone()).collect();
        let outcome = match paths.as_slice() {
            [] => "The files were already that way, so nothing changed".to_owned(),
            _ => format!("Put back {}", name_paths(&paths)),
        };
        Self::new(format!("Undid “{}”", one_line(&entry.title, WIDTH)), root, &outcome, Action::Open)
    }

    fn new(title: String, root: &Path, outcome: &str, action: Action) -> Self {
        Self { title, body: format!("{} · {}", project_name(root), one_line(outcome, 300)), action }
    }
}

pub(super) fn quit_question(active: &[RunRecord]) -> Option<String> {
    let subject = match active {
        [] => return None,
        [only] => format!("“{}” has", one_line(&only.title, WIDTH)),
        _ => format!("{} have", jobs(active.len())),
    };
    Some(format!(
        "{subject} not finished. A job that is stopped changes nothing, and you can retry it later."
    ))
}

fn list<'a>(runs: impl ExactSizeIterator<Item = &'a RunRecord>) -> Vec<Row> {
    let unlisted = runs.len().saturating_sub(LISTED);
    let mut rows = Vec::new();
    for run in runs.take(LISTED) {
        let title = one_line(&run.title, WIDTH);
        let label = format!("{title} · {} · {}", project_name(&run.project), state(run));
        rows.push(row(label, Some(Action::Show(run.id.clone()))));
        if run.status.is_active() {
            let may_cancel = !run.cancelling && run.status != Status::Applying;
            rows.push(row("    Cancel", may_cancel.then(|| Action::Cancel(run.id.clone()))));
        }
    }
    rows.extend((unlisted > 0).then(|| row(format!("and {unlisted} more"), Some(Action::Open))));
    rows
}

fn undo_row(last: Option<(PathBuf, Entry)>) -> Row {
    let Some((root, entry)) = last else { return row("Undo last", None) };
    let label = format!("Undo last: “{}” in {}", one_line(&entry.title, WIDTH), project_name(&root));
    row(label, Some(Action::Undo(root, entry.id)))
}

fn state(run: &RunRecord) -> String {
    let word = match run.status {
        _ if run.cancelling => "Cancelling",
        Status::Queued => "Queued",
        Status::Preparing => "Preparing",
        Status::Running => run.progress.activity.as_deref().unwrap_or("Working"),
        Status::Validating => "Checking",
        Status::Conflict | Status::Review => "Needs you",
        Status::Applying => "Applying",
        Status::Waiting => "Waiting for chat…",
        Status::Applied | Status::Done => "Finished",
        Status::Undone => "Undone",
        Status::Failed => "Failed",
        Status::Cancelled => "Cancelled",
    };
    one_line(word, WIDTH)
}

fn row(label: impl Into<String>, action: Option<Action>) -> Row {
    Row { label: label.into(), action }
}

fn project_name(root: &Path) -> String {
    one_line(&folder_name(root), WIDTH)
}

fn jobs(count: usize) -> String {
    if count == 1 { "1 job".to_owned() } else { format!("{count} jobs") }
}
