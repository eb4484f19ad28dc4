use super::{edits, split, without_ending};
use crate::model::{Change, DiffLine, FileDiff, Hunk, LineKind, Shape, Version};

const CONTEXT: usize = 3;
const MOST_LINES: usize = 5000;
const LONGEST_LINE: usize = 2000;

/// A change as people read it.
pub fn show(change: &Change) -> FileDiff {
    let (before, after) = (change.before.as_ref(), change.after.as_ref());
    let mut note = shape_note(before, after);
    let [old, new] = [before, after].map(|version| version.map_or(Some(&[][..]), Version::text));
    let mut hunks = Vec::new();
    if let Some((old, new)) = old.zip(new) {
        hunks = hunks_between(&split(old), &split(new));
        if cut(&mut hunks) {
            note = Some(format!("Only the first {MOST_LINES} lines are shown"));
        }
    } else {
        note = note.or(Some("Binary or very large file".into()));
    }
    FileDiff { path: change.path.clone(), kind: change.summary().kind, note, hunks }
}

fn shape_note(before: Option<&Version>, after: Option<&Version>) -> Option<String> {
    let target =
        |link: &Version| String::from_utf8_lossy(link.bytes.as_deref().unwrap_or_default()).into_owned();
    match (before.map(|version| version.shape), after.map(|version| version.shape)) {
        (_, Some(Shape::Link)) => Some(format!("A link to {}", target(after?))),
        (Some(Shape::Link), _) => Some(format!("Was a link to {}", target(before?))),
        (Some(Shape::File { mode: old }), Some(Shape::File { mode: new })) if old != new => {
            Some(format!("Mode {old:o} became {new:o}"))
        }
        _ => None,
    }
}

fn hunks_between(old: &[&[u8]], new: &[&[u8]]) -> Vec<Hunk> {
    let edits = edits(old, new);
    let groups = edits.chunk_by(|a, b| b.before.start - a.before.end <= 2 * CONTEXT);
    groups
        .map(|group| {
            let lead = group[0].before.start.min(CONTEXT);
            let (old_start, new_start) = (group[0].before.start - lead, group[0].after.start - lead);
            let (mut lines, mut done) = (Vec::new(), old_start);
            let mut add = |kind, texts: &[&[u8]]| lines.extend(texts.iter().map(|text| line(kind, text)));
            for edit in group {
                add(LineKind::Same, &old[done..edit.before.start]);
                add(LineKind::Removed, &old[edit.before.clone()]);
                add(LineKind::Added, &new[edit.after.clone()]);
                done = edit.before.end;
            }
            add(LineKind::Same, &old[done..old.len().min(done + CONTEXT)]);
            Hunk { old_start: old_start as u32 + 1, new_start: new_start as u32 + 1, lines }
        })
        .collect()
}

fn line(kind: LineKind, bytes: &[u8]) -> DiffLine {
    let mut text = String::from_utf8_lossy(without_ending(bytes)).into_owned();
    if text.len() > LONGEST_LINE {
        text.truncate(text.floor_char_boundary(LONGEST_LINE));
        text.push('…');
    }
    DiffLine { kind, text }
}

/// Returns whether anything had to go.
fn cut(hunks: &mut Vec<Hunk>) -> bool {
    let (mut room, mut was_cut) = (MOST_LINES, false);
    hunks.retain_mut(|hunk| {
        was_cut |= hunk.lines.len() > room;
        hunk.lines.truncate(room);
        room -= hunk.lines.len();
        !hunk.lines.is_empty()
    });
    was_cut
}
