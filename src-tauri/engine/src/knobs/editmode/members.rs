//! Adds a key to a block when it is first saved, and takes it out again when that is undone.

use std::collections::HashMap;
use std::ops::Range;

use super::{SLOT, objects_in};
use crate::knobs::{declared, splice};
use crate::model::{KnobValue, ProjectPath};
use crate::page::Source;
use crate::page::script::Node;

/// Whether a Save may create this slot. While it is not there, its text counts as empty.
pub fn can_add(slot: &str) -> bool {
    key_of(slot).is_some()
}

/// `bytes` with a member for each such slot that has a text, and with none for each whose text is empty.
pub fn with_members(path: &ProjectPath, bytes: &[u8], values: &HashMap<String, &[u8]>) -> Vec<u8> {
    let mut members: Vec<_> = values.iter().filter_map(|(slot, text)| Some((key_of(slot)?, *text))).collect();
    members.sort();
    members.into_iter().fold(bytes.to_vec(), |bytes, (key, text)| {
        let source = Source::new(path, &bytes);
        let objects = if source.is_utf8 { objects_in(&source) } else { Vec::new() };
        let holder = objects.iter().find(|object| object.members().any(|(held, _)| held == key));
        match (holder, objects.first()) {
            (Some(object), _) if text.is_empty() => {
                splice(&bytes, extent(&source.text, object, key).map(|it| (it, text)).into_iter().collect())
            }
            (None, Some(object)) if !text.is_empty() => {
                let (at, lead) = opening(&source.text, object, key);
                splice(&bytes, vec![(at..at, &[lead.as_bytes(), text].concat())])
            }
            _ => bytes,
        }
    })
}

fn key_of(slot: &str) -> Option<&str> {
    slot.strip_prefix(SLOT)?.strip_suffix(" #1")
}

/// Where a new last member goes, and what comes before its value. It is spaced as the first member is.
fn opening(text: &str, object: &Node, key: &str) -> (usize, String) {
    let key = declared::literal_for(&KnobValue::Text(key.to_owned()), "");
    let inside = &text[object.range.start + 1..];
    let space = &inside[..inside.len() - inside.trim_start().len()];
    match object.members().last() {
        Some((_, last)) => (last.outer.end, format!(",{space}{key}: ")),
        None => (object.range.start + 1, format!("{key}: ")),
    }
}

/// A member, with the comma that parts it from a neighbour. Comments that were since written beside it stay.
fn extent(text: &str, object: &Node, key: &str) -> Option<Range<usize>> {
    let Range { start, end } = object.members().find(|(held, _)| *held == key)?.1.outer;
    let lead = text[..start].trim_end();
    let before = object.members().take_while(|(held, _)| *held != key).last();
    Some(match before.map(|(_, before)| before.outer.end) {
        Some(before) if text[before..start].trim() == "," => before..end,
        _ => {
            let start = if lead.len() == object.range.start + 1 { lead.len() } else { start };
            let comma = text[end..].trim_start().strip_prefix(',');
            start..comma.map_or(end, |rest| text.len() - rest.len())
        }
    })
}
