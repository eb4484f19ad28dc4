//! Knobs that a page declares by calling `dc_set_props`.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::{Dialect, Found, Place, Problem, Reading, Slot, entry, value};
use crate::model::KnobValue;
use crate::page::script::{self, Literal, Node};
use crate::page::{Block, FUNCTION, Page, Source, template};

/// A page may be anyone's, so what it reports is taken only up to here.
const MOST_LIVE_ENTRIES: usize = 500;

/// Fields that only say how a knob is shown. A knob can be saved whether or not they are computed.
const CAPTIONS: [&str; 3] = ["label", "unit", "group"];

const COMPUTED: &str =
    "A script works out its default or its range. Write them out as plain values to save it.";

pub(super) const DIALECT: Dialect = Dialect { read, slots };

fn read(page: &Page, live: Option<&Value>, reading: &mut Reading) {
    let mut reader = Reader { live: live.and_then(Value::as_object), places: HashMap::new(), reading };
    for block in &page.blocks {
        match script::uses(block, FUNCTION) {
            Ok(uses) => uses.calls.iter().for_each(|call| reader.read_call(block, call)),
            Err(cause) => reader.reading.problems.push(Problem::unreadable(block, cause)),
        }
    }
    for (name, fields) in reader.live.into_iter().flatten().take(MOST_LIVE_ENTRIES) {
        if !reader.places.contains_key(name)
            && let Some(found) = reader.add(name, fields, None)
        {
            found.forbid_saving(format!("It is not written out in a {FUNCTION} call in this page's files."));
        }
    }
}

fn slots(source: &Arc<Source>) -> Vec<Slot> {
    let literals = source.blocks().filter(|block| !block.is_style()).flat_map(|block| literals(&block));
    literals.map(|(name, range)| Slot { key: format!("knob {name}"), range }).collect()
}

/// Each entry's name and the range of its `value`, where that is written out, sound or not.
fn literals(block: &Block) -> Vec<(String, Range<usize>)> {
    let calls = script::uses(block, FUNCTION).unwrap_or_default().calls;
    let entries = calls.iter().filter_map(|call| call.argument.as_ref()).flat_map(members);
    entries.filter_map(|(name, entry)| Some((name.clone()?, literal(entry)?))).collect()
}

/// The source text for a value, in the quotes of the text that it replaces. It can end neither its string,
/// nor a comment that is later put around it, nor its `<script>`, and opens no tag of a template.
pub(super) fn literal_for(value: &KnobValue, replaced: &str) -> String {
    let KnobValue::Text(text) = value else { return value::plain(value) };
    let quote = replaced.chars().next().filter(|first| matches!(first, '\'' | '`')).unwrap_or('"');
    let mut literal = String::from(quote);
    for letter in text.chars() {
        match letter {
            '\n' => literal.push_str("\\n"),
            '/' if literal.ends_with('*') => literal.push_str("\\/"),
            _ if letter == quote || letter == '\\' || (letter, quote) == ('$', '`') => {
                literal.extend(['\\', letter])
            }
            _ if letter.is_control()
                || matches!(letter, '<' | '\u{2028}' | '\u{2029}')
                || opens_a_tag(&literal, letter) =>
            {
                literal.push_str(&format!("\\u{:04x}", u32::from(letter)));
            }
            _ => literal.push(letter),
        }
    }
    literal.push(quote);
    literal
}

fn opens_a_tag(before: &str, letter: char) -> bool {
    template::opens_a_tag(&String::from_iter(before.chars().next_back().into_iter().chain([letter])))
}

struct Reader<'a> {
    live: Option<&'a Map<String, Value>>,
    /// Where each name was first declared.
    places: HashMap<String, Place>,
    reading: &'a mut Reading,
}

impl Reader<'_> {
    fn read_call(&mut self, block: &Block, call: &script::Call) {
        let entries = match &call.argument {
            Some(Node { literal: Literal::Object(entries), .. }) => Some(entries),
            _ => None,
        };
        for (name, entry) in entries.into_iter().flatten() {
            if let Some(name) = name {
                self.read_entry(block, name, entry);
            }
        }
        if self.live.is_none() && entries.is_none_or(|entries| entries.iter().any(|(name, _)| name.is_none()))
        {
            self.reading.problems.push(Problem {
                knob: None,
                text: format!("{FUNCTION} is given knobs that are not written out in the call."),
                fix: "Write them as one object between its brackets, so that they can be listed and saved.",
                place: Some(Place::at(block, call.start)),
            });
        }
    }

    fn read_entry(&mut self, block: &Block, name: &str, entry: &Node) {
        let place = Place::at(block, entry.range.start);
        if let Some(first) = self.places.get(name) {
            let text = format!("“{name}” is declared twice; the first time is in {}.", first.source.path);
            for found in self.reading.knobs.iter_mut().filter(|found| found.knob.name == name) {
                found.forbid_saving("It is declared twice. Remove or rename one of the two.".to_owned());
            }
            return self.refuse(name, text, "Remove or rename one of the two.", Some(place));
        }
        self.places.insert(name.to_owned(), place.clone());

        let live = self.live.and_then(|live| live.get(name));
        match (written_fields(entry, live), live) {
            (Some(fields), _) => {
                if let Some(found) = self.add(name, &fields, Some(place)) {
                    found.literal = literal(entry).map(|range| Place::new(block, range));
                    found.knob.unsavable = found.literal.as_ref().and_then(Place::obstacle);
                }
            }
            (None, Some(fields)) => {
                if let Some(found) = self.add(name, fields, Some(place)) {
                    found.forbid_saving(COMPUTED.to_owned());
                }
            }
            (None, None) => {
                let text = format!(
                    "“{name}” is computed by a script, so it works only in the preview and cannot be saved."
                );
                self.refuse(name, text, "Write its default and its range out as plain values.", Some(place));
            }
        }
    }

    fn add(&mut self, name: &str, fields: &Value, place: Option<Place>) -> Option<&mut Found> {
        match entry::read(name, fields) {
            Ok(mut found) => {
                found.knob.file = place.map(|place| place.source.path.clone());
                self.reading.knobs.push(found);
                self.reading.knobs.last_mut()
            }
            Err(fault) => {
                self.refuse(name, format!("“{name}” {fault}."), "Correct its entry.", place);
                None
            }
        }
    }

    fn refuse(&mut self, name: &str, text: String, fix: &'static str, place: Option<Place>) {
        self.reading.problems.push(Problem { knob: Some(name.to_owned()), text, fix, place });
    }
}

/// An entry as JSON. `None` where more than its captions are computed.
fn written_fields(entry: &Node, live: Option<&Value>) -> Option<Value> {
    let Literal::Object(members) = &entry.literal else { return entry.to_json() };
    let mut fields = Map::new();
    for (key, node) in members {
        let key = key.as_deref()?;
        let field = match node.to_json() {
            Some(field) => field,
            None if CAPTIONS.contains(&key) => live.map(|live| live[key].clone()).unwrap_or_default(),
            None if entry::FIELDS.contains(&key) => return None,
            None => continue,
        };
        fields.insert(key.to_owned(), field);
    }
    Some(fields.into())
}

fn members(node: &Node) -> &[(Option<String>, Node)] {
    match &node.literal {
        Literal::Object(members) => members,
        _ => &[],
    }
}

fn literal(entry: &Node) -> Option<Range<usize>> {
    let (_, value) = members(entry).iter().rfind(|(key, _)| key.as_deref() == Some("value"))?;
    matches!(value.literal, Literal::Flag(_) | Literal::Number(_) | Literal::Text(_))
        .then(|| value.range.clone())
}
