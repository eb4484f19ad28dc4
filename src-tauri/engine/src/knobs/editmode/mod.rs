//! Knobs that a page keeps in an EDITMODE block: an object of values between two marker comments.

mod controls;
mod members;

use std::sync::Arc;

use controls::Controls;
pub use members::{can_add, with_members};
use serde_json::Value;

use super::foreign::{self, Spec};
use super::{Dialect, FUNCTION, Found, Place, Problem, Reading, Slot};
use crate::model::KnobSource;
use crate::page::marked::{self, Marked};
use crate::page::script::{self, Node, Unreadable};
use crate::page::{Block, Page, Source, has_word};

pub(super) const DIALECT: Dialect = Dialect { read, slots };

const MARKER: &str = "EDITMODE";
const SLOT: &str = "editmode ";

/// One block.
struct Values<'a> {
    block: &'a Block,
    object: Node,
    variable: Option<String>,
}

fn read(page: &Page, _live: Option<&Value>, reading: &mut Reading) {
    let all = find_blocks(page, reading);
    if all.is_empty() {
        return;
    }
    let controls = Controls::of(page);
    let first = reading.knobs.len();
    for values in &all {
        for (key, node) in values.object.members() {
            values.read_member(page, key, node, &controls.spec(key), reading);
        }
    }
    // A key that only a control names joins the block that most of the other controls' keys are in.
    let shared =
        |values: &&Values| values.object.members().filter(|(key, _)| controls.place(key).is_some()).count();
    if let Some(home) = all.iter().rev().max_by_key(shared) {
        for (key, fallback) in controls.stored_keys() {
            if !all.iter().any(|values| values.object.members().any(|(held, _)| held == key))
                && let Some(found) = home.add(page, key, fallback, &controls.spec(key), reading)
            {
                found.new_slot = Some(format!("{SLOT}{key} #1"));
                if objects_in(&home.block.source).first().is_some_and(|it| it.range != home.object.range) {
                    found.forbid_saving(format!("Add “{key}” to its EDITMODE block to save it."));
                }
                found.knob.foreign.iter_mut().for_each(|foreign| foreign.is_unset = true);
            }
        }
    }
    let order = |found: &Found| controls.place(&found.knob.foreign.as_ref()?.key);
    reading.knobs[first..].sort_by_cached_key(|found| order(found).unwrap_or(usize::MAX));
}

fn slots(source: &Arc<Source>) -> Vec<Slot> {
    let objects = objects_in(source);
    let members = objects.iter().flat_map(Node::members).filter(|(_, node)| node.to_json().is_some());
    members.map(|(key, node)| Slot { key: format!("{SLOT}{key}"), range: node.range.clone() }).collect()
}

fn objects_in(source: &Arc<Source>) -> Vec<Node> {
    let marked = source.blocks().flat_map(|block| marked_in(&block).unwrap_or_default());
    marked.filter_map(|marked| marked.object).collect()
}

/// Markers inside a `dc_set_props` call are passed over: those entries are knobs already, and slots must not overlap.
fn marked_in(block: &Block) -> Result<Vec<Marked>, Unreadable> {
    let mut marked = marked::objects(block, MARKER)?;
    if !marked.is_empty() {
        let calls = script::uses(block, FUNCTION)?.calls;
        let arguments: Vec<_> = calls.into_iter().filter_map(|call| call.argument).collect();
        let is_declared = |object: &Node| arguments.iter().any(|it| it.range.contains(&object.range.start));
        marked.retain(|it| !it.object.as_ref().is_some_and(is_declared));
    }
    Ok(marked)
}

fn find_blocks<'a>(page: &'a Page, reading: &mut Reading) -> Vec<Values<'a>> {
    let mut all = Vec::new();
    for block in &page.blocks {
        let found = marked_in(block).unwrap_or_else(|cause| {
            reading.problems.push(Problem::unreadable(block, cause));
            Vec::new()
        });
        for Marked { start, object, variable } in found {
            match object {
                Some(object) => all.push(Values { block, object, variable }),
                None => reading.problems.push(Problem {
                    knob: None,
                    text: "An EDITMODE block holds no object.".to_owned(),
                    fix: "Put one object of values between its markers.",
                    place: Some(Place::at(block, start)),
                }),
            }
        }
    }
    all
}

impl Values<'_> {
    fn read_member(&self, page: &Page, key: &str, node: &Node, spec: &Spec, reading: &mut Reading) {
        let place = Place::new(self.block, node.range.clone());
        let Some(held) = node.to_json() else {
            return reading.problems.push(Problem {
                knob: Some(key.to_owned()),
                text: format!("“{key}” in the EDITMODE block is not a plain value."),
                fix: "Write it as a number, a string, true, false or a list of those.",
                place: Some(place),
            });
        };
        // A saved page may hold its compiled code beside its source. Both copies are saved, to stay in step.
        let is_same = |found: &&mut Found| {
            found.knob.source == KnobSource::Editmode
                && found.knob.file.as_ref() == Some(&place.source.path)
                && found.knob.foreign.as_ref().is_some_and(|foreign| foreign.key == key)
        };
        if let Some(found) = reading.knobs.iter_mut().find(is_same) {
            found.copies.push(place);
        } else if let Some(found) = self.add(page, key, Some(&held), spec, reading) {
            found.literal = Some(place);
        }
    }

    fn add<'a>(
        &self,
        page: &Page,
        key: &str,
        held: Option<&Value>,
        spec: &Spec,
        reading: &'a mut Reading,
    ) -> Option<&'a mut Found> {
        let place = Place::at(self.block, self.object.range.start);
        let found = foreign::add(reading, KnobSource::Editmode, &place, key, held, spec)?;
        let is_mentioned = |word: &str| page.sources.iter().any(|source| has_word(&source.text, word));
        let foreign = found.knob.foreign.as_mut()?;
        foreign.is_read_once = self.variable.iter().any(|variable| {
            [format!("{variable}.{key}"), format!("}} = {variable}")].iter().any(|it| is_mentioned(it))
        });
        let property = format!("--ocd-tweak-{}", foreign::words(key).join("-"));
        foreign.property = is_mentioned(&property).then_some(property);
        Some(found)
    }
}
