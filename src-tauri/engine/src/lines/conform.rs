use std::borrow::Cow;

use super::{edits, split, without_ending};

const BOM: &[u8] = "\u{feff}".as_bytes();

/// Gives an edited text the conventions of its original, which agents' tools tend to drop: its byte-order mark,
/// its line endings, and the exact bytes of every line that was not meant to change.
///
/// `None` where the original is not UTF-8 and a changed line has UTF-8 letters in it, which would garble it.
pub fn conform(original: &[u8], edited: &[u8]) -> Option<Vec<u8>> {
    let (mark, body) = original.strip_prefix(BOM).map_or((&[][..], original), |body| (BOM, body));
    let (old, new) = (split(body), split(edited.strip_prefix(BOM).unwrap_or(edited)));
    let is_utf8 = str::from_utf8(body).is_ok();
    let count = |ending: &[u8]| old.iter().filter(|line| line.ends_with(ending)).count();
    let ending: &[u8] = if count(b"\r\n") * 2 > count(b"\n") { b"\r\n" } else { b"\n" };

    let mut lines: Vec<Cow<[u8]>> = Vec::with_capacity(new.len());
    let mut done = 0;
    let is_lossy = str::from_utf8(edited).is_ok();
    let [old_read, new_read] =
        [&old, &new].map(|lines| Vec::from_iter(lines.iter().map(|line| as_read(line, is_lossy))));
    let [old_keys, new_keys] =
        [&old_read, &new_read].map(|read| Vec::from_iter(read.iter().map(Vec::as_slice)));
    for edit in edits(&old_keys, &new_keys) {
        lines.extend(old[done..edit.before.start].iter().map(|&line| Cow::Borrowed(line)));
        for &line in &new[edit.after] {
            if !is_utf8 && !line.is_ascii() && str::from_utf8(line).is_ok() {
                return None;
            }
            lines.push(if line.ends_with(b"\n") {
                [without_ending(line), ending].concat().into()
            } else {
                line.into()
            });
        }
        done = edit.before.end;
    }
    lines.extend(old[done..].iter().map(|&line| Cow::Borrowed(line)));
    Some([mark, &lines.concat()].concat())
}

/// A line as the agent's tool read it: ending in LF, and if `is_lossy`, with what is not UTF-8 replaced.
fn as_read(line: &[u8], is_lossy: bool) -> Vec<u8> {
    let text = without_ending(line);
    let lossy = String::from_utf8_lossy(text);
    [if is_lossy { lossy.as_bytes() } else { text }, if line.ends_with(b"\n") { b"\n" } else { b"" }].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(original: &[u8], edited: &[u8], expected: Option<&[u8]>) {
        assert_eq!(conform(original, edited).as_deref(), expected);
    }

    #[test]
    fn a_file_keeps_its_conventions() {
        check(b"a\r\nb\r\n", b"a\nX\nb\n", Some(b"a\r\nX\r\nb\r\n"));
        check(b"a\nb", b"a\r\nb\r\nX", Some(b"a\nb\nX"));
        check(b"a\r\nb\nc\r\n", b"a\nb\nc\nX\n", Some(b"a\r\nb\nc\r\nX\r\n"));
        check(b"\xef\xbb\xbfa\n", b"X\na\n", Some(b"\xef\xbb\xbfX\na\n"));
        check(b"a\n", b"\xef\xbb\xbfa\n", Some(b"a\n"));
        check(b"", b"X\n", Some(b"X\n"));
    }

    #[test]
    fn text_that_is_not_utf8_is_kept_or_refused() {
        check(b"caf\xe9\n", "caf\u{fffd}\nX\n".as_bytes(), Some(b"caf\xe9\nX\n"));
        check(b"caf\xe9\n", b"caf\xe8\n", Some(b"caf\xe8\n"));
        check(b"caf\xe9\n", b"caf\xe9 X\n", Some(b"caf\xe9 X\n"));
        check(b"caf\xe9\n", "caf\u{fffd} X\n".as_bytes(), None);
    }
}
