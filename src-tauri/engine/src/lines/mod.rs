//! Text as lines: showing a difference, merging two, and keeping a file's own conventions.

mod conform;
mod merge;
mod show;

use std::ops::Range;

pub use conform::conform;
pub use merge::merge;
pub use show::show;

/// Lines `before` of the old text became lines `after` of the new.
struct Edit {
    before: Range<usize>,
    after: Range<usize>,
}

/// Each line keeps its ending.
fn split(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').collect()
}

fn without_ending(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\r\n").or_else(|| line.strip_suffix(b"\n")).unwrap_or(line)
}

fn edits(before: &[&[u8]], after: &[&[u8]]) -> Vec<Edit> {
    let mut input = imara_diff::InternedInput::default();
    input.update_before(before.iter().copied());
    input.update_after(after.iter().copied());
    let mut diff = imara_diff::Diff::compute(imara_diff::Algorithm::Histogram, &input);
    diff.postprocess_lines(&input);
    let widen = |range: Range<u32>| range.start as usize..range.end as usize;
    diff.hunks().map(|hunk| Edit { before: widen(hunk.before), after: widen(hunk.after) }).collect()
}
