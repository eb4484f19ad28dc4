//! Reads a runner's JSON lines in bounded memory, however much output a tool gave.

use serde_json::Value;
use tokio::io::{AsyncBufRead, AsyncBufReadExt};

/// Far more than the transcript keeps of any text.
const LONGEST_STRING: usize = 2 << 20;

/// `None` once the output has ended. A line that is not JSON is passed over.
pub async fn next_message(output: &mut (impl AsyncBufRead + Unpin)) -> Option<Value> {
    let mut line = Line::default();
    loop {
        let chunk = output.fill_buf().await.ok()?;
        let (has_ended, end) = (chunk.is_empty(), chunk.iter().position(|&byte| byte == b'\n'));
        let taken = end.map_or(chunk.len(), |end| end + 1);
        chunk[..taken].iter().for_each(|&byte| line.push(byte));
        output.consume(taken);
        if has_ended || end.is_some() {
            let message = parse(std::mem::take(&mut line).kept);
            if has_ended || message.is_some() {
                return message;
            }
        }
    }
}

/// JavaScript writes half a surrogate pair when it cuts a text inside an emoji. That must not cost the line.
fn parse(mut line: Vec<u8>) -> Option<Value> {
    let unit = |line: &[u8], at: usize| {
        let digits = line.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut at = 0;
    while let Some(found) = line.get(at..).and_then(|rest| rest.iter().position(|&byte| byte == b'\\')) {
        at += found;
        match (unit(&line, at), unit(&line, at + 6)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => at += 6,
            (Some(0xd800..0xe000), _) => line[at + 2..at + 6].copy_from_slice(b"fffd"),
            _ => {}
        }
        at += 2;
    }
    serde_json::from_slice(&line).ok()
}

/// A line, without the far end of its longest strings.
#[derive(Default)]
struct Line {
    kept: Vec<u8>,
    /// The length so far of the string that is open.
    string: Option<usize>,
    is_escaped: bool,
    /// How many of the four digits of a `\u` are still to come.
    digits: u8,
    is_cut: bool,
}

impl Line {
    fn push(&mut self, byte: u8) {
        match &mut self.string {
            None => self.string = (byte == b'"').then_some(0),
            Some(_) if byte == b'"' && !self.is_escaped => (self.string, self.is_cut) = (None, false),
            Some(length) => {
                *length += 1;
                // Never inside a letter or an escape, nor before one, which could be half of a surrogate pair.
                let is_boundary =
                    !self.is_escaped && self.digits == 0 && byte != b'\\' && byte & 0xc0 != 0x80;
                self.is_cut |= *length > LONGEST_STRING && is_boundary;
                self.digits = if self.is_escaped && byte == b'u' { 4 } else { self.digits.saturating_sub(1) };
                self.is_escaped = byte == b'\\' && !self.is_escaped;
            }
        }
        if !self.is_cut {
            self.kept.push(byte);
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn half_an_emoji_does_not_cost_its_line() {
        let line = br#"["\ud83c", "\udfa8\ud83c\udfa8", "\\ud83c"]"#;
        assert_eq!(parse(line.into()), Some(json!(["\u{fffd}", "\u{fffd}🎨", "\\ud83c"])));
    }

    #[tokio::test]
    async fn a_long_string_is_cut_between_letters_and_the_rest_of_its_line_stands() {
        let (spelled, meant) = (r#"é\"\ud83c\udfa8\\x"#, "é\"🎨\\x");
        for short_by in 0..spelled.len() {
            let start = "a".repeat(LONGEST_STRING - short_by);
            let lines = format!("not json\n{{\"text\":\"{start}{}\",\"id\":\"7\"}}\n[1]", spelled.repeat(50));
            let mut output = lines.as_bytes();
            let message = next_message(&mut output).await.unwrap();
            let rest = message["text"].as_str().unwrap().strip_prefix(&start).unwrap();
            assert!(meant.repeat(2).starts_with(rest) && message["id"] == "7", "{rest}");
            assert_eq!(
                (next_message(&mut output).await, next_message(&mut output).await),
                (Some(json!([1])), None)
            );
        }
    }
}
