use fettle_engine::model::{FileDiff, Hunk, LineKind};

use super::{cell, change_word};
use crate::terminal::{Line, style};

pub fn files(diffs: &[FileDiff]) -> Vec<Line> {
    if diffs.is_empty() {
        return vec![Line::prose().plain("There are no changes.")];
    }
    diffs.iter().map(file).collect::<Vec<_>>().join(&Line::default())
}

fn file(diff: &FileDiff) -> Vec<Line> {
    let heading = cell(style::STRONG, &diff.path).plain("  ").with(style::QUIET, change_word(diff.kind));
    let note = diff.note.iter().map(|note| Line::prose().with(style::QUIET, note));
    std::iter::once(heading).chain(note).chain(diff.hunks.iter().flat_map(hunk)).collect()
}

fn hunk(hunk: &Hunk) -> impl Iterator<Item = Line> {
    let count_without = |kind| hunk.lines.iter().filter(|line| line.kind != kind).count();
    let (old, new) = (count_without(LineKind::Added), count_without(LineKind::Removed));
    let heading = format!("@@ -{},{old} +{},{new} @@", hunk.old_start, hunk.new_start);
    let lines = hunk.lines.iter().map(|each| line(each.kind, &each.text));
    std::iter::once(cell(style::ACCENT, heading)).chain(lines)
}

pub fn line(kind: LineKind, text: &str) -> Line {
    let (style, sign) = match kind {
        LineKind::Same => (style::PLAIN, ' '),
        LineKind::Removed => (style::BAD, '-'),
        LineKind::Added => (style::GOOD, '+'),
    };
    cell(style, format_args!("{sign}{text}"))
}
