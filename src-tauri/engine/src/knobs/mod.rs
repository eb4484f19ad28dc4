//! What knobs a page has, and the text that saves a value. Nothing here touches the disk.

mod binding;
mod built;
mod cascade;
mod component;
mod declared;
mod editmode;
mod entry;
mod fallback;
mod foreign;
mod slots;
#[cfg(test)]
mod tests;
mod tokens;
mod value;

use std::ops::Range;
use std::sync::Arc;

pub use built::read_built;
pub use cascade::{Cascade, always_holds};
pub use editmode::{can_add, with_members};
pub use fallback::{fallback_in, with_fallback};
use slots::Slot;
pub use slots::{slots, splice, with_values};
pub use value::{check, describe, is_same, parse};

use crate::model::{Error, ErrorCode, Knob, KnobValue, ProjectPath, Result, SlotValue};
pub use crate::page::FUNCTION;
use crate::page::script::{MOST_OPEN_BRACKETS, MOST_TOKENS, Unreadable};
use crate::page::{Block, Language, Page, Source, sass, template};

/// Each way in which a page can say what knobs it has. A further one is a file and a line here.
const DIALECTS: [Dialect; 3] = [declared::DIALECT, editmode::DIALECT, component::DIALECT];

struct Dialect {
    /// Adds the page's knobs, and what is wrong with them.
    read: fn(&Page, Option<&serde_json::Value>, &mut Reading),
    /// Where one file holds such knobs' values. Keys may repeat, and begin with a word of the dialect's own.
    slots: fn(&Arc<Source>) -> Vec<Slot>,
}

/// Reads a page's knobs. `live` is what the running page passed to `dc_set_props`, merged by name; it fills in
/// what the source leaves to be computed.
pub fn read(page: &Page, live: Option<&serde_json::Value>) -> Reading {
    read_dialects(&DIALECTS, page, live)
}

/// Only the knobs of `dc_set_props`, which are the ones that jobs add and a bake removes.
pub fn read_declared(page: &Page) -> Reading {
    read_dialects(&[declared::DIALECT], page, None)
}

fn read_dialects(dialects: &[Dialect], page: &Page, live: Option<&serde_json::Value>) -> Reading {
    let mut reading = Reading::default();
    dialects.iter().for_each(|dialect| (dialect.read)(page, live, &mut reading));
    binding::bind(page, &mut reading);
    reading
}

/// As [`read`], followed by the page's design tokens. Those are the page's own, and no job adds or removes them.
pub fn read_with_tokens(page: &Page, live: Option<&serde_json::Value>) -> Reading {
    let mut reading = read(page, live);
    tokens::read(page, &mut reading);
    reading
}

/// Whether `old` differs from the page's own file in nothing but the values of the page's knobs.
pub fn only_values_differ(page: &Page, old: &[u8]) -> bool {
    let Some(source) = page.sources.first() else { return false };
    let reading = read_with_tokens(page, None);
    let places = reading.knobs.iter().flat_map(|found| found.literals().chain(&found.declaration));
    let ranges: Vec<_> = places.filter(|it| it.source.path == source.path).map(|it| &it.range).collect();
    let old_slots = slots(&source.path, old);
    let values = slots::slots_in(source).into_iter().filter(|slot| ranges.contains(&&slot.range));
    let edits = values.filter_map(|new| {
        let old = old_slots.iter().find(|old| old.key == new.key)?;
        Some((old.range.clone(), source.text[new.range].as_bytes()))
    });
    splice(old, edits.collect()) == source.text.as_bytes()
}

#[derive(Default)]
pub struct Reading {
    pub knobs: Vec<Found>,
    pub problems: Vec<Problem>,
    tokens: Vec<tokens::Entry>,
}

/// A knob, with the places where its value is written.
pub struct Found {
    pub knob: Knob,
    /// What its entry says. The knob's own value is the stylesheet's, where it is bound to one.
    pub default: KnobValue,
    /// What its entry proposes that it be turned to.
    pub suggested: Option<KnobValue>,
    /// The custom property that its entry names.
    pub property: Option<String>,
    literal: Option<Place>,
    /// Further literals that are kept in step with it.
    copies: Vec<Place>,
    /// The slot that a Save creates in the knob's file, where its value is not written yet.
    new_slot: Option<String>,
    /// The source text for a value, given the text of the literal that it replaces.
    spell: fn(&KnobValue, &str) -> String,
    declaration: Option<Place>,
}

/// Why an entry, or a whole script, gives no knob.
pub struct Problem {
    pub knob: Option<String>,
    /// A sentence that stays the same when other text moves.
    pub text: String,
    pub fix: &'static str,
    place: Option<Place>,
}

#[derive(Clone)]
struct Place {
    source: Arc<Source>,
    range: Range<usize>,
}

impl Reading {
    pub fn find(&self, name: &str) -> Option<&Found> {
        self.knobs.iter().find(|found| found.knob.name == name)
    }

    pub fn problem(&self, name: &str) -> Option<&Problem> {
        self.problems.iter().find(|problem| problem.knob.as_deref() == Some(name))
    }
}

impl Found {
    /// A knob whose value is written nowhere yet.
    fn new(knob: Knob) -> Self {
        let default = knob.value.clone();
        Self {
            knob,
            default,
            suggested: None,
            property: None,
            literal: None,
            copies: Vec::new(),
            new_slot: None,
            spell: declared::literal_for,
            declaration: None,
        }
    }

    /// Whether the source has this value already. A stand-in for a missing one is written nowhere.
    pub fn holds(&self, value: &KnobValue) -> bool {
        let is_unset = self.knob.foreign.as_ref().is_some_and(|foreign| foreign.is_unset);
        !is_unset && *value == self.knob.value && *value == self.default
    }

    /// What a Save writes to give the knob this value: its literal, and its declaration where it has one.
    pub fn writes(&self, value: &KnobValue) -> Result<Vec<SlotValue>> {
        if let Some(reason) = &self.knob.unsavable {
            let message = format!("“{}” cannot be saved. {reason}", self.knob.label);
            let error =
                Error::new(ErrorCode::BadInput, message).with_paths(self.knob.file.iter().cloned().collect());
            return Err(tokens::with_offer(error, &self.knob, value));
        }
        self.slot_values(value)
    }

    /// The text that gives the knob this value, whether or not it may be saved.
    pub fn slot_values(&self, value: &KnobValue) -> Result<Vec<SlotValue>> {
        let value = foreign::in_own_syntax(&self.knob, check(&self.knob, value)?);
        if let Some((slot, path)) = self.new_slot.clone().zip(self.knob.file.clone()) {
            return Ok(vec![SlotValue { path, slot, text: (self.spell)(&value, "") }]);
        }
        let literal = self.literals().map(|place| place.write((self.spell)(&value, place.text())));
        let declarations = self.declaration.iter().zip(&self.knob.css);
        literal
            .chain(declarations.map(|(place, css)| place.write_css(self.css_text(&value, &css.unit))))
            .collect()
    }

    fn css_text(&self, value: &KnobValue, unit: &str) -> String {
        let in_own_syntax =
            self.knob.token.as_ref().and_then(|token| tokens::spell(&self.knob, token, value));
        in_own_syntax.unwrap_or_else(|| value::to_css(value, unit))
    }

    fn literals(&self) -> impl Iterator<Item = &Place> {
        self.literal.iter().chain(&self.copies)
    }

    /// The file that its value is read from.
    pub fn source(&self) -> Option<Arc<Source>> {
        self.literal.as_ref().or(self.declaration.as_ref()).map(|place| place.source.clone())
    }

    /// Names where the knob is declared, for a sentence.
    pub fn place(&self) -> Option<String> {
        self.literal.as_ref().map(Place::to_string)
    }

    /// The first reason stands.
    pub fn forbid_saving(&mut self, reason: String) {
        self.knob.unsavable.get_or_insert(reason);
    }
}

impl Problem {
    pub fn unreadable(block: &Block, cause: Unreadable) -> Self {
        let (at, text, fix) = match cause {
            Unreadable::Syntax { at, message } => {
                (at, format!("A script has a syntax error: {message}."), "Correct the script.")
            }
            Unreadable::TooLarge => (
                block.range.start,
                format!(
                    "A script is too large to read: it has over {MOST_TOKENS} words and signs, or {MOST_OPEN_BRACKETS} brackets open at once."
                ),
                "Declare the knobs in a script of their own.",
            ),
        };
        Self { knob: None, text, fix, place: Some(Place::at(block, at)) }
    }

    pub fn file(&self) -> Option<&ProjectPath> {
        self.place.as_ref().map(|place| &place.source.path)
    }

    pub fn to_error(&self) -> Error {
        let place = self.place.as_ref().map(|place| format!("{place}: ")).unwrap_or_default();
        Error::new(ErrorCode::BadInput, format!("{place}{}", self.text))
            .with_fix(self.fix)
            .with_paths(self.file().into_iter().cloned().collect())
    }
}

impl Place {
    fn new(block: &Block, range: Range<usize>) -> Self {
        Self { source: block.source.clone(), range }
    }

    fn at(block: &Block, offset: usize) -> Self {
        Self::new(block, offset..offset)
    }

    fn text(&self) -> &str {
        &self.source.text[self.range.clone()]
    }

    fn write(&self, text: String) -> Result<SlotValue> {
        let slot = slots::slots_in(&self.source).into_iter().find(|slot| slot.range == self.range);
        let slot = slot.ok_or_else(|| Error::internal(format_args!("no value stands in {self}")))?;
        Ok(SlotValue { path: self.source.path.clone(), slot: slot.key, text })
    }

    /// A value that a compiler would run is refused, since escaping it would change what it means in CSS.
    fn write_css(&self, text: String) -> Result<SlotValue> {
        if self.is_compiled(&text) {
            let message = format!("A build would take {text} for code in {}.", self.source.path);
            return Err(Error::new(ErrorCode::BadInput, message).with_fix("Choose a plain CSS value."));
        }
        self.write(text)
    }

    /// Whether a build would work out this CSS value here, and not pass it on.
    fn is_compiled(&self, value: &str) -> bool {
        let is_sass =
            |block: Block| block.language == Language::Sass && block.range.contains(&self.range.start);
        (self.source.blocks().any(is_sass) && sass::is_computed(value))
            || (Language::of(&self.source.path) != Some(Language::Css) && template::opens_a_tag(value))
    }

    /// Why this place cannot be written.
    fn obstacle(&self) -> Option<String> {
        let path = &self.source.path;
        (!self.source.is_utf8).then(|| format!("{path} is not UTF-8 text. Save it as UTF-8 in your editor."))
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.source.place(self.range.start))
    }
}
