//! The places in a file that a Save may write, named so that they can be found again after other edits.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::DIALECTS;
use crate::model::ProjectPath;
use crate::page::css::Sheet;
use crate::page::{Language, Source};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Slot {
    /// Unique in the file, and the same when other text moves. History keeps these, so their form is fixed.
    pub key: String,
    pub range: Range<usize>,
}

/// Each declared knob's literal value and each custom property's value, in order and without overlap.
pub fn slots(path: &ProjectPath, bytes: &[u8]) -> Vec<Slot> {
    if Language::of(path).is_some() { slots_in(&Source::new(path, bytes)) } else { Vec::new() }
}

pub(super) fn slots_in(source: &Arc<Source>) -> Vec<Slot> {
    if !source.is_utf8 {
        return Vec::new();
    }
    let mut slots: Vec<Slot> = DIALECTS.iter().flat_map(|dialect| (dialect.slots)(source)).collect();
    for block in source.blocks() {
        if block.is_style() && block.text().contains("--") {
            for declaration in Sheet::read(&block).declarations {
                // A formatter may respace a selector or change its quotes.
                let rule = [&block.conditions[..], &declaration.conditions, &declaration.selectors].concat();
                let rule = rule.join("{").replace([' ', '"', '\''], "");
                slots.push(Slot {
                    key: format!("css {rule} {}", declaration.property),
                    range: declaration.value,
                });
            }
        }
    }
    slots.sort_by_key(|slot| slot.range.start);
    let mut counts = HashMap::new();
    for slot in &mut slots {
        let count = counts.entry(slot.key.clone()).and_modify(|count| *count += 1).or_insert(1_usize);
        slot.key = format!("{} #{count}", slot.key);
    }
    slots
}

/// A value whose slot is not there is passed over.
pub fn with_values(path: &ProjectPath, text: &[u8], values: &HashMap<String, &[u8]>) -> Vec<u8> {
    if values.is_empty() {
        return text.to_vec();
    }
    let slots = slots(path, text).into_iter();
    splice(text, slots.filter_map(|slot| Some((slot.range, *values.get(&slot.key)?))).collect())
}

/// `bytes` with each range replaced. The ranges may come in any order, and must not overlap.
pub fn splice(bytes: &[u8], mut edits: Vec<(Range<usize>, &[u8])>) -> Vec<u8> {
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let mut spliced = Vec::with_capacity(bytes.len());
    let mut copied = 0;
    for (range, text) in edits {
        spliced.extend_from_slice(&bytes[copied..range.start]);
        spliced.extend_from_slice(text);
        copied = range.end;
    }
    spliced.extend_from_slice(&bytes[copied..]);
    spliced
}
