//! What a page says about the controls for its block: in the JSX of its own panel, or in a TWEAK-SCHEMA block.

use serde_json::Value;

use crate::knobs::foreign::{Kind, Spec};
use crate::page::jsx::{self, Element};
use crate::page::{Block, Page, marked};

pub struct Controls(Vec<Described>);

struct Described {
    key: String,
    spec: Spec,
    /// The control both shows and sets this key, so it belongs in the block even if it is not there.
    is_stored: bool,
    /// What the control shows while the key has no value.
    fallback: Option<Value>,
}

impl Controls {
    pub fn of(page: &Page) -> Self {
        let scripts = || page.blocks.iter().filter(|block| !block.is_style());
        let mut described = panel(scripts().filter(|block| may_describe(block)));
        described.extend(scripts().flat_map(schema));
        // An `<input>` may have nothing to do with the panel, so it counts last.
        described.sort_by_key(|it| it.spec.fields.contains_key("type"));
        Self(described)
    }

    pub fn spec(&self, key: &str) -> Spec {
        self.place(key).map(|place| self.0[place].spec.clone()).unwrap_or_default()
    }

    /// Where a key's control stands in the panel.
    pub fn place(&self, key: &str) -> Option<usize> {
        self.0.iter().position(|it| it.key == key)
    }

    pub fn stored_keys(&self) -> impl Iterator<Item = (&str, Option<&Value>)> {
        let firsts = self.0.iter().enumerate().filter(|(place, it)| self.place(&it.key) == Some(*place));
        firsts.filter(|(_, it)| it.is_stored).map(|(_, it)| (it.key.as_str(), it.fallback.as_ref()))
    }
}

/// Rules out vendor files, which are slow to parse.
fn may_describe(block: &Block) -> bool {
    block.is_deferred
        || matches!(block.source.path.extension().as_str(), "jsx" | "tsx")
        || block.text().contains("<Tweak")
}

fn panel<'a>(scripts: impl Iterator<Item = &'a Block>) -> Vec<Described> {
    let mut section = Value::Null;
    let mut described = Vec::new();
    for element in jsx::elements(scripts, |name| name.starts_with("Tweak") || name == "input") {
        match element.name.as_str() {
            "TweaksPanel" => section = Value::Null,
            "TweakSection" => {
                let caption = element.attributes.get("label").or(element.attributes.get("title"));
                section = caption.cloned().unwrap_or_default();
            }
            _ => described.extend(describe(element, &section)),
        }
    }
    described
}

fn describe(element: Element, section: &Value) -> Option<Described> {
    let Element { name, attributes: mut fields, shows, sets, fallback, .. } = element;
    let kind = match name.as_str() {
        "TweakSlider" | "TweakNumber" => Kind::Number,
        "TweakRadio" | "TweakSelect" => Kind::Choice,
        "TweakColor" if fields.get("options").is_some_and(Value::is_array) => Kind::Choice,
        "TweakColor" => Kind::Color,
        "TweakToggle" => Kind::Flag,
        "TweakText" => Kind::Text,
        "input" if matches!(fields.get("type")?.as_str()?, "range" | "number") => Kind::Number,
        _ => return None,
    };
    if name == "TweakSlider" {
        for (field, default) in [("min", 0), ("max", 100), ("step", 1)] {
            fields.entry(field).or_insert(default.into());
        }
    }
    if shows.is_none() {
        // The control shows something worked out from the value, so its range and options are not the value's.
        fields.retain(|field, _| field == "label");
    }
    if name != "input" {
        fields.insert("section".to_owned(), section.clone());
    }
    let is_stored = name != "input" && sets.is_some() && sets == shows;
    Some(Described { key: sets.or(shows)?, spec: Spec { kind: Some(kind), fields }, is_stored, fallback })
}

fn schema(block: &Block) -> Vec<Described> {
    let marked = marked::objects(block, "TWEAK-SCHEMA").unwrap_or_default();
    let entries = marked.iter().flat_map(|it| &it.object).flat_map(|object| object.members());
    let described = entries.filter_map(|(key, entry)| {
        let Value::Object(fields) = entry.to_json()? else { return None };
        let kind = match fields.get("kind")?.as_str()? {
            "number" => Kind::Number,
            "enum" => Kind::Choice,
            "color" => Kind::Color,
            "boolean" => Kind::Flag,
            "string" => Kind::Text,
            _ => return None,
        };
        let spec = Spec { kind: Some(kind), fields };
        Some(Described { key: key.to_owned(), spec, is_stored: false, fallback: None })
    });
    described.collect()
}
