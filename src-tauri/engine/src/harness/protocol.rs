//! What a runner's protocol must offer, and the pieces that both translations use.

use serde_json::Value;

use crate::model::{DiffLine, Event, Hunk, LineKind};

/// One turn of a conversation in JSON lines. It touches neither process nor disk.
pub trait Protocol: Send {
    fn opening(&mut self) -> Vec<Value>;

    /// Messages of unknown kinds yield nothing. [`Event::Done`] ends the turn.
    fn hear(&mut self, message: &Value, replies: &mut Vec<Value>) -> Vec<Event>;
}

/// Lenient reading: the runners add and drop fields from one release to the next.
pub trait Lenient {
    fn text(&self) -> &str;
    fn string(&self) -> Option<String>;
    fn items(&self) -> &[Value];
}

impl Lenient for Value {
    fn text(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    fn string(&self) -> Option<String> {
        self.as_str().filter(|text| !text.is_empty()).map(str::to_owned)
    }

    fn items(&self) -> &[Value] {
        self.as_array().map_or(&[], Vec::as_slice)
    }
}

/// A hunk from lines that begin with a space, a plus or a minus.
pub fn marked_hunk<'a>(old_start: u32, new_start: u32, lines: impl Iterator<Item = &'a str>) -> Hunk {
    let lines = lines.filter_map(|line| {
        let (kind, text) = match line.split_at_checked(1)? {
            (" ", text) => (LineKind::Same, text),
            ("-", text) => (LineKind::Removed, text),
            ("+", text) => (LineKind::Added, text),
            _ => return None,
        };
        Some(DiffLine { kind, text: text.trim_end_matches('\r').to_owned() })
    });
    Hunk { old_start, new_start, lines: lines.collect() }
}

/// The diff of a file that was made or deleted.
pub fn whole_file(kind: LineKind, content: &str) -> Vec<Hunk> {
    let lines = content.lines().map(|text| DiffLine { kind, text: text.to_owned() }).collect();
    vec![Hunk { old_start: 1, new_start: 1, lines }]
}
