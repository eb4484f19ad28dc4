//! Makes a knob of a JSON value and of whatever a page from another tool says about its control.

use serde_json::{Map, Value};

use super::{Found, Place, Reading, declared, value};
use crate::model::{Control, Foreign, Knob, KnobSource, KnobValue};
use crate::page::color::Color;
use crate::page::script::DEEPEST_LITERAL;

/// The block around a value is a level too.
const DEEPEST_JSON: usize = DEEPEST_LITERAL - 1;

/// What a page says about one control. Any of it may be missing or wrong, so the value's own type comes first.
#[derive(Clone, Default)]
pub struct Spec {
    pub kind: Option<Kind>,
    /// Any of `label`, `section`, `unit`, `min`, `max`, `step` and `options`.
    pub fields: Map<String, Value>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Number,
    Whole,
    Choice,
    Color,
    Flag,
    Text,
}

/// Adds the knob for a key that is declared at `place`. With no `held` value, it starts at a stand-in.
pub fn add<'a>(
    reading: &'a mut Reading,
    source: KnobSource,
    place: &Place,
    key: &str,
    held: Option<&Value>,
    spec: &Spec,
) -> Option<&'a mut Found> {
    let mut foreign = Foreign { key: key.to_owned(), is_unset: held.is_none(), ..Foreign::default() };
    let (control, value) = control(&held.cloned().or_else(|| spec.stand_in())?, spec, &mut foreign)?;
    let file = &place.source.path;
    let name = [key.to_owned(), format!("{key}@{file}")].into_iter().find(|it| reading.find(it).is_none())?;
    if matches!(key, "" | "__proto__") || key.contains(char::is_control) {
        return None;
    }
    let spell = if foreign.is_json { spell_json } else { declared::literal_for };
    let knob = Knob {
        name,
        label: spec.caption("label").unwrap_or_else(|| label_for(key)),
        control,
        value,
        draft: None,
        unit: spec.caption("unit"),
        group: spec.caption("section"),
        file: Some(file.clone()),
        source,
        css: None,
        unsavable: place.obstacle(),
        token: None,
        foreign: Some(foreign),
    };
    reading.knobs.push(Found { spell, ..Found::new(knob) });
    reading.knobs.last_mut()
}

/// What a knob takes, where `value` is not that. `None` where it is.
pub fn wanted(knob: &Knob, foreign: &Foreign, value: &KnobValue) -> Option<String> {
    let (fits, allowed) = match (&knob.control, value) {
        (&Control::Slider { min, max, .. }, _) => {
            let (min, max) =
                ((!foreign.is_min_guessed).then_some(min), (!foreign.is_max_guessed).then_some(max));
            let fits = matches!(*value, KnobValue::Number(number) if number.is_finite()
                && min.is_none_or(|min| number >= min)
                && max.is_none_or(|max| number <= max)
                && (!foreign.is_whole || number.fract() == 0.0));
            let range = match (min, max) {
                (Some(min), Some(max)) => format!(" from {min} to {max}"),
                (Some(min), None) => format!(" of at least {min}"),
                (None, Some(max)) => format!(" of at most {max}"),
                (None, None) => String::new(),
            };
            (fits, format!("a {}number{range}", if foreign.is_whole { "whole " } else { "" }))
        }
        (Control::Text, _) if foreign.is_json => {
            let json =
                |value: &KnobValue| serde_json::from_str::<Value>(&value::plain(value)).unwrap_or_default();
            let (new, old) = (json(value), json(&knob.value));
            // Anything deeper could be written, but neither read again nor undone.
            if depth(&new) > depth(&old).max(DEEPEST_JSON) {
                return Some(format!("JSON that nests at most {DEEPEST_JSON} deep"));
            }
            let fits = std::mem::discriminant(&new) == std::mem::discriminant(&old);
            (fits, format!("JSON such as {}", value::quoted(&knob.value)))
        }
        (Control::Color, _) => {
            let fits = matches!(value, KnobValue::Text(text) if Color::read(text).is_some());
            (fits, "a colour such as #d9480f".to_owned())
        }
        (control, _) => (value::fits(control, value), value::allowed(control)),
    };
    (!fits).then_some(allowed)
}

fn depth(json: &Value) -> usize {
    let deepest = match json {
        Value::Array(items) => items.iter().map(depth).max(),
        Value::Object(members) => members.values().map(depth).max(),
        _ => None,
    };
    deepest.map_or(0, |deepest| deepest + 1)
}

/// A colour in the syntax that the page has for it, and any other value as it is.
pub fn in_own_syntax(knob: &Knob, value: KnobValue) -> KnobValue {
    let typed = value::plain(&value);
    let foreign = knob.foreign.as_ref().filter(|_| knob.control == Control::Color);
    let Some((foreign, color)) = foreign.zip(Color::read(&typed)) else { return value };
    KnobValue::Text(match &foreign.color {
        Some(model) => color.written_like(model),
        None if typed.starts_with('#') => typed.trim_end().to_owned(),
        // Pages take their hex colours apart, and append digits to them.
        None => color.hex(),
    })
}

/// As [`declared::literal_for`], for text that stands for other JSON than a string.
pub fn spell_json(value: &KnobValue, _replaced: &str) -> String {
    fn spell(json: &Value) -> String {
        let string = |text: &str| declared::literal_for(&KnobValue::Text(text.to_owned()), "");
        match json {
            Value::String(text) => string(text),
            Value::Array(items) => format!("[{}]", items.iter().map(spell).collect::<Vec<_>>().join(", ")),
            Value::Object(members) => {
                let members = members.iter().map(|(key, item)| format!("{}: {}", string(key), spell(item)));
                format!("{{{}}}", members.collect::<Vec<_>>().join(", "))
            }
            _ => json.to_string(),
        }
    }
    spell(&serde_json::from_str(&value::plain(value)).unwrap_or_default())
}

/// `accentHue` and `accent_hue` give `accent` and `hue`.
pub fn words(key: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (letter, before) in key.chars().zip(" ".chars().chain(key.chars())) {
        if letter.is_uppercase() && (before.is_lowercase() || before.is_numeric()) {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
    }
    spaced
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(String::from)
        .collect()
}

fn label_for(key: &str) -> String {
    let label = words(key).join(" ");
    let mut letters = label.chars();
    letters.next().map_or(key.to_owned(), |first| first.to_uppercase().chain(letters).collect())
}

fn control(held: &Value, spec: &Spec, foreign: &mut Foreign) -> Option<(Control, KnobValue)> {
    if let Some(select) = select(held, spec, foreign) {
        return Some(select);
    }
    Some(match held {
        Value::Null => return None,
        Value::Bool(flag) => (Control::Toggle, KnobValue::Flag(*flag)),
        Value::Number(number) => {
            let number = number.as_f64()?;
            (slider(number, spec, foreign), KnobValue::Number(number))
        }
        Value::String(text) => {
            // A word such as "silver" is more often the name of a theme than a colour.
            let looks_like_color = text.starts_with('#') || text.ends_with(')');
            let is_color = spec.kind.map_or(looks_like_color, |kind| kind == Kind::Color);
            match Color::read(text).filter(|_| is_color) {
                None => (Control::Text, KnobValue::Text(text.clone())),
                Some(_) if text.starts_with('#') => (Control::Color, KnobValue::Text(text.clone())),
                Some(color) => {
                    foreign.color = Some(text.clone());
                    (Control::Color, KnobValue::Text(color.hex()))
                }
            }
        }
        Value::Array(_) | Value::Object(_) => {
            foreign.is_json = true;
            (Control::Text, KnobValue::Text(held.to_string()))
        }
    })
}

fn select(held: &Value, spec: &Spec, foreign: &mut Foreign) -> Option<(Control, KnobValue)> {
    let mut choices: Vec<_> = spec.choices().collect();
    // Options of another type than the value are converted by the page, in a way that cannot be known.
    if !choices.iter().any(|(value, _)| std::mem::discriminant(*value) == std::mem::discriminant(held)) {
        return None;
    }
    if choices.iter().all(|(value, _)| *value != held) {
        choices.insert(0, (held, None));
    }
    let is_json = !choices.iter().all(|(value, _)| value.is_string());
    let shown = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let option = |value: &Value| if is_json { value.to_string() } else { shown(value) };
    let mut seen = std::collections::HashSet::new();
    choices.retain(|(value, _)| seen.insert(option(value)));
    foreign.is_json = is_json;
    foreign.option_labels = choices.iter().map(|(value, label)| shown(label.unwrap_or(value))).collect();
    let options = choices.iter().map(|(value, _)| option(value)).collect();
    Some((Control::Select { options }, KnobValue::Text(option(held))))
}

/// The range is widened to hold the value, since a page may have been saved with one outside it.
fn slider(value: f64, spec: &Spec, foreign: &mut Foreign) -> Control {
    let (min, max) = match (spec.number("min"), spec.number("max")) {
        (Some(min), Some(max)) if min >= max => (None, None),
        ends => ends,
    };
    (foreign.is_min_guessed, foreign.is_max_guessed) = (min.is_none(), max.is_none());
    foreign.is_whole = spec.kind == Some(Kind::Whole) && value.fract() == 0.0;

    let is_hue = words(&foreign.key).iter().any(|word| word == "hue");
    let reach = if is_hue { value.abs().max(360.0) } else { round_above(value.abs() * 2.0) };
    let min = min.unwrap_or(if value < 0.0 || max.is_some_and(|max| max <= 0.0) { -reach } else { 0.0 });
    let (min, max) = (min.min(value), max.unwrap_or(reach).max(value));
    let is_counted = foreign.is_whole || (value.fract() == 0.0 && max - min > 2.0);
    let guessed_step = if is_counted { 1.0 } else { round_above(max - min).min(100.0) / 100.0 };
    Control::Slider { min, max, step: spec.number("step").filter(|step| *step > 0.0).unwrap_or(guessed_step) }
}

/// The first of 1, 2, 5, 10, 20, 50 and so on that is at least `number`.
fn round_above(number: f64) -> f64 {
    let rounds = (0..308).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)));
    rounds.into_iter().find(|round| *round >= number).unwrap_or(f64::MAX)
}

impl Spec {
    fn caption(&self, field: &str) -> Option<String> {
        self.fields.get(field)?.as_str().filter(|text| !text.trim().is_empty()).map(String::from)
    }

    /// An HTML attribute gives its number as text.
    fn number(&self, field: &str) -> Option<f64> {
        let field = self.fields.get(field)?;
        field.as_f64().or_else(|| field.as_str()?.parse().ok()).filter(|number| number.is_finite())
    }

    /// Each option's value and label.
    fn choices(&self) -> impl Iterator<Item = (&Value, Option<&Value>)> {
        let options = self.fields.get("options").filter(|_| self.kind == Some(Kind::Choice));
        let options = options.and_then(Value::as_array).into_iter().flatten();
        options.map(|option| (option.get("value").unwrap_or(option), option.get("label")))
    }

    fn stand_in(&self) -> Option<Value> {
        Some(match self.kind? {
            Kind::Number | Kind::Whole => self.number("min").unwrap_or(0.0).into(),
            Kind::Choice => self.choices().next()?.0.clone(),
            Kind::Color => "#000000".into(),
            Kind::Flag => false.into(),
            Kind::Text => "".into(),
        })
    }
}
