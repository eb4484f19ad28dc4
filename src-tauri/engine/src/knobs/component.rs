//! Knobs of a Design Component (`*.dc.html`): JSON in the `data-props` attribute of its logic script.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::foreign::{self, Kind, Spec};
use super::{Dialect, Place, Problem, Reading, Slot, declared};
use crate::model::{KnobSource, KnobValue};
use crate::page::{Page, Source, attribute};

pub(super) const DIALECT: Dialect = Dialect { read, slots };

struct Prop {
    key: String,
    fields: Map<String, Value>,
    /// Where its `default` is written.
    range: Option<Range<usize>>,
}

fn read(page: &Page, _live: Option<&Value>, reading: &mut Reading) {
    let Some(source) = page.sources.first() else { return };
    read_source(source, reading);
    if let Some(range) = source.bundled_page.clone()
        && let Ok(html) = serde_json::from_str::<String>(&source.text[range])
    {
        let first = reading.knobs.len();
        read_source(&Source::new(&source.path, html.as_bytes()), reading);
        for found in &mut reading.knobs[first..] {
            found.literal = None;
            found.forbid_saving("This is a standalone export. Change the page that it was made from.".into());
        }
    }
}

fn slots(source: &Arc<Source>) -> Vec<Slot> {
    let props = props(source).unwrap_or_default().into_iter();
    props.filter_map(|prop| Some(Slot { key: format!("prop {}", prop.key), range: prop.range? })).collect()
}

fn read_source(source: &Arc<Source>, reading: &mut Reading) {
    let Some(attribute) = &source.component_props else { return };
    let at = |range| Place { source: source.clone(), range };
    let place = at(attribute.clone());
    let props = props(source).unwrap_or_else(|_| {
        reading.problems.push(Problem {
            knob: None,
            text: "The component's data-props is not a JSON object.".to_owned(),
            fix: "Correct it, and write each quote inside it as &quot;.",
            place: Some(place.clone()),
        });
        Vec::new()
    });
    let is_in_apostrophes = source.text[..attribute.start].ends_with('\'');
    for Prop { key, fields, range } in props {
        let kind = match fields.get("editor").and_then(Value::as_str) {
            None => continue,
            Some("boolean") => Some(Kind::Flag),
            Some("enum") => Some(Kind::Choice),
            Some("int") => Some(Kind::Whole),
            Some("range" | "float") => Some(Kind::Number),
            Some("color") => Some(Kind::Color),
            Some("text") => Some(Kind::Text),
            Some(_) => None,
        };
        let spec = Spec { kind, fields };
        let held = spec.fields.get("default").filter(|value| !value.is_null());
        let Some(found) = foreign::add(reading, KnobSource::Component, &place, &key, held, &spec) else {
            continue;
        };
        found.spell = match (found.knob.foreign.as_ref().is_some_and(|it| it.is_json), is_in_apostrophes) {
            (false, false) => |value, _| escape(&json(value), '"'),
            (false, true) => |value, _| escape(&json(value), '\''),
            (true, false) => |value, _| escape(&foreign::spell_json(value, ""), '"'),
            (true, true) => |value, _| escape(&foreign::spell_json(value, ""), '\''),
        };
        found.literal = range.map(at);
        if found.literal.is_none() {
            found.forbid_saving("It has no \"default\" in data-props. Give it one to save it.".to_owned());
        }
    }
}

fn props(source: &Source) -> serde_json::Result<Vec<Prop>> {
    let Some(attribute) = source.component_props.clone() else { return Ok(Vec::new()) };
    let decoded = attribute::decode(&source.text[attribute.clone()]);
    if decoded.text.trim().is_empty() {
        return Ok(Vec::new());
    }
    let entries: Map<String, Value> = serde_json::from_str(&decoded.text)?;
    let written: HashMap<String, &RawValue> = serde_json::from_str(&decoded.text)?;
    let range = |key: &str| {
        let fields: HashMap<String, &RawValue> = serde_json::from_str(written.get(key)?.get()).ok()?;
        // A raw value is a slice of the text that was parsed.
        let default = fields.get("default")?.get();
        let start = default.as_ptr().addr() - decoded.text.as_ptr().addr();
        let range = decoded.written(start..start + default.len());
        Some(attribute.start + range.start..attribute.start + range.end)
    };
    let props = entries.into_iter().filter_map(|(key, entry)| match entry {
        Value::Object(fields) if !key.starts_with('$') => Some(Prop { range: range(&key), key, fields }),
        _ => None,
    });
    Ok(props.collect())
}

fn json(value: &KnobValue) -> String {
    declared::literal_for(value, "")
}

fn escape(json: &str, quote: char) -> String {
    json.replace('&', "&amp;").replace(quote, if quote == '"' { "&quot;" } else { "&#39;" })
}
