use std::path::Path;

use fettle_engine::model::{Entry, Reversal, Space, name_paths};

use super::{ago, cell, changed_file, done, fettle_in, indented, suggestion};
use crate::terminal::{Line, style, table};

pub fn list(entries: &[Entry]) -> Vec<Line> {
    if entries.is_empty() {
        return vec![Line::prose().plain("Fettle has not written to this project yet.")];
    }
    table(entries.iter().map(|entry| {
        let paths: Vec<_> = entry.changes.iter().map(|change| change.path.clone()).collect();
        [
            cell(style::ACCENT, entry.id.short()),
            if entry.undone { cell(style::QUIET, "undone") } else { cell(style::GOOD, "applied") },
            cell(style::QUIET, ago(entry.at)),
            cell(style::PLAIN, &entry.title).plain("  ").with(style::QUIET, name_paths(&paths)),
        ]
    }))
}

pub fn saved(entry: Option<&Entry>, project: &Path) -> Vec<Line> {
    let Some(entry) = entry else {
        return vec![Line::prose().plain("The knobs already have those values, so nothing was written.")];
    };
    let mut lines = vec![done(&entry.title)];
    lines.extend(entry.changes.iter().map(changed_file));
    lines.extend([Line::default(), undo_suggestion(project, entry.id.short(), "take it back")]);
    lines
}

pub fn reversal(reversal: &Reversal, project: &Path) -> Vec<Line> {
    let verb = if reversal.entry.undone { "Undid" } else { "Redid" };
    let mut lines = vec![done(format_args!("{verb} “{}”", reversal.entry.title))];
    lines.extend(reversal.changes.iter().map(changed_file));
    if reversal.changes.is_empty() {
        lines.push(indented().plain("The files were already that way, so nothing changed."));
    }
    if let Some(forced) = &reversal.forced {
        let purpose = "bring back the edits that this overwrote";
        lines.extend([Line::default(), undo_suggestion(project, forced.short(), purpose)]);
    }
    lines
}

pub fn undo_suggestion(project: &Path, id: &str, purpose: &str) -> Line {
    suggestion(format_args!("{} undo {id}", fettle_in(project)), purpose)
}

pub fn freed(before: Space, after: Space) -> Vec<Line> {
    let size = |bytes: u64| format!("{:.1} MB", bytes as f64 / f64::from(1 << 20));
    let freed = (before.store + before.shadows).saturating_sub(after.store + after.shadows);
    let rows = [
        ("  History", format!("{} of {}", size(after.store), size(after.store_limit))),
        ("  Project copies", size(after.shadows)),
    ];
    let mut lines = vec![done(format_args!("Freed {}", size(freed)))];
    lines.extend(table(rows.map(|(name, size)| [cell(style::QUIET, name), cell(style::PLAIN, size)])));
    lines
}
