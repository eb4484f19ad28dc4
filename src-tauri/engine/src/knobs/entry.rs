//! The rules for one entry of `dc_set_props`, whether it was read from the source or sent by the running page.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::Value;

use super::{Found, value};
use crate::model::{Control, Knob, KnobSource, KnobValue};

/// The fields that say what a knob does.
pub const FIELDS: [&str; 7] = ["type", "value", "min", "max", "step", "options", "css"];

/// A fault continues a sentence that begins with the knob's name.
pub fn read(name: &str, fields: &Value) -> Result<Found, String> {
    if matches!(name, "" | "__proto__") || name.contains(char::is_control) {
        return Err("cannot be a knob's name".to_owned());
    }
    if !fields.is_object() {
        return Err("must be an object with a \"type\" and a \"value\"".to_owned());
    }
    let control = control(fields)?;
    let allowed = value::allowed(&control);
    let default =
        KnobValue::deserialize(&fields["value"]).map_err(|_| format!("needs a \"value\": {allowed}"))?;
    if !value::fits(&control, &default) {
        return Err(format!("has the value {}, but takes {allowed}", value::quoted(&default)));
    }
    let property = match &fields["css"] {
        Value::Null => None,
        Value::String(property) if is_custom_property(property) => Some(property.clone()),
        _ => return Err("must name one custom property as its \"css\", such as \"--accent\"".to_owned()),
    };
    let caption = |key: &str| fields[key].as_str().filter(|text| !text.trim().is_empty()).map(String::from);
    let knob = Knob {
        name: name.to_owned(),
        label: caption("label").unwrap_or_else(|| name.to_owned()),
        control,
        value: default,
        draft: None,
        unit: caption("unit"),
        group: caption("group"),
        file: None,
        source: KnobSource::Declared,
        css: None,
        unsavable: None,
        token: None,
        foreign: None,
    };
    // A suggestion that the knob does not take is no reason to lose the knob.
    let suggested =
        KnobValue::deserialize(&fields["suggested"]).ok().and_then(|it| value::check(&knob, &it).ok());
    Ok(Found { property, suggested, ..Found::new(knob) })
}

fn control(fields: &Value) -> Result<Control, String> {
    match fields["type"].as_str() {
        Some("slider") => slider(fields),
        Some("select") => select(fields),
        Some("color") => Ok(Control::Color),
        Some("toggle") => Ok(Control::Toggle),
        Some("text") => Ok(Control::Text),
        _ => Err("needs a \"type\" of slider, select, color, toggle or text".to_owned()),
    }
}

fn slider(fields: &Value) -> Result<Control, String> {
    let (Some(min), Some(max)) = (fields["min"].as_f64(), fields["max"].as_f64()) else {
        return Err("needs a number for each of \"min\" and \"max\"".to_owned());
    };
    let span = max - min;
    if span <= 0.0 || !span.is_normal() {
        return Err(format!("needs a \"min\" below its \"max\", but has {min} and {max}"));
    }
    let step = match &fields["step"] {
        Value::Null => Some(default_step(span)),
        // The margin forgives rounding: 0.3 − 0.1 is a little under 0.2.
        step => step.as_f64().filter(|step| *step > 0.0 && *step <= span * (1.0 + 1e-9)),
    };
    let step = step.ok_or("needs a \"step\" above 0 and no larger than its range")?;
    Ok(Control::Slider { min, max, step })
}

/// Whole numbers where that gives at least ten steps, else the largest power of ten that gives as many.
fn default_step(span: f64) -> f64 {
    1.0 / 10_f64.powi((10.0 / span).log10().ceil().clamp(0.0, 300.0) as i32)
}

fn select(fields: &Value) -> Result<Control, String> {
    let options = Vec::<String>::deserialize(&fields["options"]).unwrap_or_default();
    if options.is_empty() {
        return Err("needs \"options\": a list of strings".to_owned());
    }
    let mut seen = HashSet::new();
    if let Some(repeated) = options.iter().find(|option| !seen.insert(*option)) {
        return Err(format!("has the option “{repeated}” twice"));
    }
    Ok(Control::Select { options })
}

fn is_custom_property(text: &str) -> bool {
    let is_name = |letter: char| letter.is_alphanumeric() || matches!(letter, '-' | '_');
    text.strip_prefix("--").is_some_and(|name| !name.is_empty() && name.chars().all(is_name))
}
