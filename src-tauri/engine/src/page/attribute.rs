//! An attribute's value as a script sees it, with the way back to where each part is written.

use std::ops::Range;

use html5gum::{Token, Tokenizer};

pub struct Decoded {
    pub text: String,
    /// Where each character reference ends, in `text` and as written.
    references: Vec<(usize, usize)>,
}

pub fn decode(written: &str) -> Decoded {
    let mut decoded = Decoded { text: String::new(), references: Vec::new() };
    let mut copied = 0;
    for (start, _) in written.match_indices('&') {
        let rest =
            written[start + 1..].trim_start_matches(|it: char| it.is_ascii_alphanumeric() || it == '#');
        // Whether a reference without its semicolon counts depends on an equals sign after it.
        let end = written.len() - rest.len() + usize::from(rest.starts_with([';', '=']));
        decoded.text.push_str(&written[copied..start]);
        decoded.text.push_str(&meaning(&written[start..end]));
        decoded.references.push((decoded.text.len(), end));
        copied = end;
    }
    decoded.text.push_str(&written[copied..]);
    decoded
}

impl Decoded {
    /// Where a range of `text` is written.
    pub fn written(&self, range: Range<usize>) -> Range<usize> {
        let place = |offset: usize| {
            let passed = &self.references[..self.references.partition_point(|(end, _)| *end <= offset)];
            passed.last().map_or(offset, |(end, written_end)| written_end + offset - end)
        };
        place(range.start)..place(range.end)
    }
}

fn meaning(reference: &str) -> String {
    let value = Tokenizer::new(&format!("<a b='{reference}'>")).flatten().find_map(|token| match token {
        Token::StartTag(tag) => tag.attributes.into_values().next(),
        _ => None,
    });
    value.map(|value| String::from_utf8_lossy(&value.value).into_owned()).unwrap_or_default()
}
