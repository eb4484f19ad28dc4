use std::collections::HashSet;
use std::ops::Range;

use super::{Edit, edits, split};

#[derive(Debug, PartialEq, Eq)]
pub struct Merged {
    /// Where both sides changed the same lines, this has ours.
    pub text: Vec<u8>,
    pub is_clean: bool,
}

/// A three-way merge. Unlike git's, it lets edits to neighbouring lines both stand: two jobs' knobs are
/// usually neighbours, and each must be undoable alone.
pub fn merge(base: &[u8], ours: &[u8], theirs: &[u8]) -> Merged {
    let base = split(base);
    let sides = [split(ours), split(theirs)];
    let mut all: Vec<(usize, Edit)> = (0..2)
        .flat_map(|side| edits(&base, &sides[side]).into_iter().map(move |edit| (side, edit)))
        .collect();
    all.sort_by_key(|(_, edit)| (edit.before.start, edit.before.end));

    let (mut lines, mut is_clean, mut done) = (Vec::new(), true, 0);
    let mut rest = all.as_slice();
    while let Some((_, first)) = rest.first() {
        let mut span = first.before.clone();
        let mut count = 1;
        while let Some((_, next)) = rest.get(count).filter(|(_, next)| collide(&span, &next.before)) {
            span.end = span.end.max(next.before.end);
            count += 1;
        }
        let (group, later) = rest.split_at(count);
        // What one side made of the span, if it touched it at all.
        let [ours, theirs] = [0, 1].map(|side| {
            let mut own = group.iter().filter(|(owner, _)| *owner == side).map(|(_, edit)| edit);
            let first = own.next()?;
            let last = own.next_back().unwrap_or(first);
            let start = first.after.start - (first.before.start - span.start);
            Some(&sides[side][start..last.after.end + (span.end - last.before.end)])
        });
        lines.extend(&base[done..span.start]);
        match ours.zip(theirs) {
            Some((ours, theirs)) if span.is_empty() && are_unrelated(ours, theirs) => lines.extend(theirs),
            Some((ours, theirs)) => is_clean &= ours == theirs,
            None => {}
        }
        lines.extend(ours.or(theirs).unwrap_or_default());
        (done, rest) = (span.end, later);
    }
    lines.extend(&base[done..]);

    // One side dropped the last line ending while the other added lines after it.
    if lines.iter().rev().skip(1).any(|line: &&[u8]| !line.ends_with(b"\n")) {
        return Merged { text: ours.to_vec(), is_clean: false };
    }
    Merged { text: lines.concat(), is_clean }
}

/// Two insertions at one place both stand, theirs first, unless they look like two versions of one thing.
fn are_unrelated(ours: &[&[u8]], theirs: &[&[u8]]) -> bool {
    let worded: HashSet<_> =
        theirs.iter().filter(|line| line.iter().any(u8::is_ascii_alphanumeric)).collect();
    ours != theirs && !ours.iter().any(|line| worded.contains(line))
}

/// They share a line, or both insert at one place.
fn collide(a: &Range<usize>, b: &Range<usize>) -> bool {
    (a.start < b.end && b.start < a.end) || a == b
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// A letter stands for a line.
    fn check(base: &str, ours: &str, theirs: &str, text: &str, is_clean: bool) {
        let lines = |letters: &str| letters.bytes().flat_map(|letter| [letter, b'\n']).collect::<Vec<_>>();
        assert_eq!(merge(&lines(base), &lines(ours), &lines(theirs)), Merged { text: lines(text), is_clean });
    }

    #[test]
    fn separate_and_neighbouring_edits_both_stand() {
        check("abcde", "Xbcde", "abcdY", "XbcdY", true);
        check("abcde", "aXcde", "abYde", "aXYde", true);
        check("abc", "abXc", "ac", "aXc", true);
        check("abc", "aXc", "aXc", "aXc", true);
        check("ab", "aX}b", "aY}b", "aY}X}b", true);
    }

    #[test]
    fn the_same_lines_keep_ours_and_say_so() {
        check("abcde", "aXcde", "aYcdZ", "aXcdZ", false);
        check("ab", "aXZb", "aYZb", "aXZb", false);
        check("abcd", "abXcd", "ad", "abXcd", false);
    }

    #[test]
    fn lines_are_never_joined() {
        assert!(!merge(b"a\n", b"a\nb\n", b"a").is_clean);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn one_sided_changes_win_and_our_lines_survive(base in "[abc\n]{0,30}", ours in "[abcX\n]{0,30}", theirs in "[abcY\n]{0,30}") {
            let [base, ours, theirs] = [&base, &ours, &theirs].map(|text| text.as_bytes());
            prop_assert_eq!(merge(base, base, theirs), Merged { text: theirs.to_vec(), is_clean: true });
            prop_assert_eq!(merge(base, ours, base), Merged { text: ours.to_vec(), is_clean: true });
            let marks = |text: &[u8]| text.iter().filter(|&&byte| byte == b'X').count();
            prop_assert_eq!(marks(&merge(base, ours, theirs).text), marks(ours));
        }
    }
}
