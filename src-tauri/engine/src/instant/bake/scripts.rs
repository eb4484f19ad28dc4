//! Takes knobs out of the calls that declare them, and the fallback out of a page that no longer needs it.

use std::ops::Range;
use std::sync::Arc;

use crate::instant::edits::Edits;
use crate::knobs::{self, FUNCTION};
use crate::model::ProjectPath;
use crate::page::outline::Outline;
use crate::page::script::{self, Call, Literal, Node};
use crate::page::{Block, Language, Page, Source, has_word};

/// The ways in which a script hears of a knob's value, other than from what the call returns.
const LISTENERS: [&str; 4] = ["dc:propschange", "dc_on_props_changed", "window.props", "globalThis.props"];

/// A page's scripts without the knobs' entries and the fallback.
pub struct Logic<'a>(Vec<(&'a Block, String)>);

impl<'a> Logic<'a> {
    pub fn of(page: &'a Page) -> Self {
        let scripts = page.blocks.iter().filter(|block| !block.is_style()).map(|block| {
            let calls = script::uses(block, FUNCTION).unwrap_or_default().calls.into_iter();
            let entries = calls.filter_map(|call| call.statement.or(Some(call.argument?.range)));
            (block, text_without(block, &entries.chain(knobs::fallback_in(block)).collect::<Vec<_>>()))
        });
        Self(scripts.collect())
    }

    pub fn reads_knob(&self, name: &str) -> bool {
        self.0.iter().any(|(block, code)| {
            // Libraries have `props` of their own, so the bare word counts only beside a call.
            let has_values = LISTENERS.iter().chain(&[FUNCTION]).any(|word| has_word(code, word))
                || (block.mentions(FUNCTION) && has_word(code, "props"));
            has_values && has_word(code, name)
        })
    }

    pub fn mentions(&self, property: &str) -> bool {
        self.0.iter().any(|(_, code)| has_word(code, property))
    }
}

/// A sentence for each trace of knobs in the page's scripts.
pub fn leftovers(page: &Page) -> Vec<String> {
    let mut sentences = Vec::new();
    for block in page.blocks.iter().filter(|block| !block.is_style()) {
        let place = |at| block.source.place(at);
        let Ok(uses) = script::uses(block, FUNCTION) else {
            sentences.push(format!(
                "{}: A script that names {FUNCTION} cannot be read.",
                place(block.range.start)
            ));
            continue;
        };
        sentences.extend(
            uses.calls.iter().map(|call| format!("{}: {FUNCTION} is still called.", place(call.start))),
        );
        let definition = uses.assigned_at.or(uses.declared_at);
        sentences.extend(definition.map(|at| format!("{}: {FUNCTION} is still defined.", place(at))));
        for word in LISTENERS.iter().filter(|word| block.mentions(word)) {
            let at = block.range.start + block.text().find(word).unwrap_or_default();
            sentences.push(format!("{}: A script still uses {word}.", place(at)));
        }
    }
    sentences
}

/// A call that loses all its entries goes too, unless something uses what it returns.
pub fn remove_entries(edits: &mut Edits, page: &Page, names: &[&str]) {
    for block in &page.blocks {
        let mut removals = Vec::new();
        for Call { argument, statement, .. } in script::uses(block, FUNCTION).unwrap_or_default().calls {
            let Some(Node { literal: Literal::Object(entries), range, .. }) = argument else { continue };
            let is_baked = |name: &Option<String>| name.as_deref().is_some_and(|name| names.contains(&name));
            if let Some(statement) = statement.filter(|_| entries.iter().all(|(name, _)| is_baked(name))) {
                removals.push(statement);
                continue;
            }
            let mut start = range.start + 1;
            for (name, entry) in &entries {
                let rest = &block.source.text[entry.range.end..range.end];
                let end = range.end - rest.trim_start().strip_prefix(',').unwrap_or(rest).len();
                if is_baked(name) {
                    edits.replace(&block.source, start..end, "");
                }
                start = end;
            }
        }
        remove(edits, block, removals);
    }
}

/// The page's files that hold a fallback, without it. Nothing, while the page still makes a call.
pub fn remove_fallbacks(page: &Page) -> Vec<(ProjectPath, Vec<u8>)> {
    let mut edits = Edits::default();
    if page.blocks.iter().all(|block| script::uses(block, FUNCTION).is_ok_and(|uses| uses.calls.is_empty())) {
        for block in page.blocks.iter().filter(|block| block.source.is_utf8) {
            remove(&mut edits, block, knobs::fallback_in(block));
        }
    }
    edits.into_files()
}

/// A `<script>` that this would leave empty goes whole.
fn remove(edits: &mut Edits, block: &Block, ranges: Vec<Range<usize>>) {
    let is_emptied = !ranges.is_empty() && text_without(block, &ranges).trim().is_empty();
    match is_emptied.then(|| element_around(&block.source, &block.range)).flatten() {
        Some(element) => edits.remove(&block.source, element),
        None => ranges.into_iter().for_each(|range| edits.remove(&block.source, range)),
    }
}

fn text_without(block: &Block, ranges: &[Range<usize>]) -> String {
    let is_kept =
        |(at, _): &(usize, char)| !ranges.iter().any(|range| range.contains(&(block.range.start + at)));
    if ranges.is_empty() {
        return block.text().to_owned();
    }
    block.text().char_indices().filter(is_kept).map(|(_, letter)| letter).collect()
}

/// The element whose whole content is `inside`.
pub fn element_around(source: &Arc<Source>, inside: &Range<usize>) -> Option<Range<usize>> {
    Language::of(&source.path).filter(|language| *language == Language::Html)?;
    let elements = Outline::read(&source.text).elements;
    let element = elements.into_iter().find(|element| element.range.end == inside.start)?;
    Some(element.range.start..inside.end + source.text[inside.end..].find('>')? + 1)
}
