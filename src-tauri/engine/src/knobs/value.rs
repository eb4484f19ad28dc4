//! Which values a knob takes, and how they are written for people and for CSS.

use crate::model::{Control, Error, ErrorCode, Knob, KnobValue, Result, one_line};
use crate::page::color::Color;
use crate::page::css;

const LONGEST_TEXT: usize = 10_000;

/// The value as it would be saved, or a refusal that says what is allowed.
pub fn check(knob: &Knob, value: &KnobValue) -> Result<KnobValue> {
    let refusal = |reason: String| Error::new(ErrorCode::BadInput, format!("“{}” {reason}.", knob.name));
    let wanted = match (&knob.token, &knob.control) {
        _ if let Some(foreign) = &knob.foreign => super::foreign::wanted(knob, foreign, value),
        (Some(token), Control::Color) => super::tokens::wanted_color(token, value),
        (Some(_), Control::Slider { .. }) if !fits(&knob.control, value) => {
            Some(allowed(&knob.control) + knob.unit.as_deref().unwrap_or_default())
        }
        _ => (!fits(&knob.control, value)).then(|| allowed(&knob.control)),
    };
    if let Some(wanted) = wanted {
        let reason = format!("takes {wanted}, not {}", quoted(value));
        return Err(refusal(reason).with_fix("Choose a value that it takes."));
    }
    match value {
        KnobValue::Text(text) if knob.css.is_some() && !css::is_whole_value(text.trim()) => Err(refusal(
            format!("is written into a stylesheet, where {} is not one whole value", quoted(value)),
        )
        .with_fix("Close its quotes and brackets, and leave out ; ! </ and comments.")),
        // A token that is left empty would no longer be a knob.
        KnobValue::Text(text) if knob.token.is_some() && text.trim().is_empty() => {
            Err(refusal("cannot be empty".to_owned()).with_fix("Give it a value, such as none."))
        }
        // CSS does not keep the space around a value.
        KnobValue::Text(text) if knob.css.is_some() && knob.control == Control::Text => {
            Ok(KnobValue::Text(text.trim().to_owned()))
        }
        _ => Ok(value.clone()),
    }
}

/// Reads a value as a person types it, and checks it.
pub fn parse(knob: &Knob, text: &str) -> Result<KnobValue> {
    let typed = match knob.control {
        Control::Slider { .. } => {
            let units = [knob.unit.as_deref(), knob.css.as_ref().map(|css| css.unit.as_str())];
            let numbers = units.into_iter().flatten().filter_map(|unit| text.strip_suffix(unit));
            numbers.chain([text]).find_map(|number| number.trim().parse().ok()).map(KnobValue::Number)
        }
        Control::Toggle => match text.to_ascii_lowercase().as_str() {
            "true" | "on" | "yes" | "1" => Some(KnobValue::Flag(true)),
            "false" | "off" | "no" | "0" => Some(KnobValue::Flag(false)),
            _ => None,
        },
        Control::Select { .. } | Control::Color | Control::Text => None,
    };
    check(knob, &typed.unwrap_or_else(|| KnobValue::Text(text.to_owned())))
}

/// Whether two values give the same look, as `#FFF` and `#ffffff` do.
pub fn is_same(control: &Control, a: &KnobValue, b: &KnobValue) -> bool {
    match (control, a, b) {
        (Control::Color, KnobValue::Text(a), KnobValue::Text(b)) => {
            a == b || Color::read(a).zip(Color::read(b)).is_some_and(|(a, b)| a.rgba() == b.rgba())
        }
        _ => a == b,
    }
}

/// A value for a title: `1.2×`, `on`, `“ink”`.
pub fn describe(knob: &Knob, value: &KnobValue) -> String {
    match value {
        KnobValue::Flag(flag) => if *flag { "on" } else { "off" }.to_owned(),
        KnobValue::Number(_) => plain(value) + knob.unit.as_deref().unwrap_or_default(),
        KnobValue::Text(text) if knob.control == Control::Color => text.clone(),
        KnobValue::Text(_) => quoted(value),
    }
}

pub(super) fn fits(control: &Control, value: &KnobValue) -> bool {
    match (control, value) {
        (Control::Slider { min, max, .. }, KnobValue::Number(number)) => (min..=max).contains(&number),
        (Control::Select { options }, KnobValue::Text(text)) => options.contains(text),
        (Control::Color, KnobValue::Text(text)) => color(text).is_some(),
        (Control::Toggle, KnobValue::Flag(_)) => true,
        (Control::Text, KnobValue::Text(text)) => text.chars().count() <= LONGEST_TEXT,
        _ => false,
    }
}

pub(super) fn allowed(control: &Control) -> String {
    match control {
        Control::Slider { min, max, .. } => format!("a number from {min} to {max}"),
        Control::Select { options } => format!("one of “{}”", options.join("”, “")),
        Control::Color => "a hex colour such as #d9480f".to_owned(),
        Control::Toggle => "true or false".to_owned(),
        Control::Text => format!("text of up to {LONGEST_TEXT} characters"),
    }
}

pub(super) fn plain(value: &KnobValue) -> String {
    match value {
        KnobValue::Flag(flag) => flag.to_string(),
        // Adding zero turns −0 into 0.
        KnobValue::Number(number) => (number + 0.0).to_string(),
        KnobValue::Text(text) => text.clone(),
    }
}

pub(super) fn quoted(value: &KnobValue) -> String {
    match value {
        KnobValue::Text(text) => format!("“{}”", one_line(text, 40)),
        _ => plain(value),
    }
}

pub(super) fn to_css(value: &KnobValue, unit: &str) -> String {
    match value {
        KnobValue::Flag(flag) => u8::from(*flag).to_string(),
        KnobValue::Number(_) => plain(value) + unit,
        KnobValue::Text(text) => text.trim().to_owned(),
    }
}

/// The value that a declaration holds, and its unit. `None` where the control cannot show it.
pub(super) fn from_css<'a>(control: &Control, text: &'a str) -> Option<(KnobValue, &'a str)> {
    let value = match control {
        Control::Slider { .. } => {
            return css::dimension(text).map(|(number, unit)| (KnobValue::Number(number), unit));
        }
        Control::Toggle => KnobValue::Flag(["0", "1"].iter().position(|digit| *digit == text)? == 1),
        Control::Color => color(text).map(|_| KnobValue::Text(text.to_owned()))?,
        Control::Select { options } => {
            // A minifier may have respaced it or changed its quotes.
            let bare = |text: &str| text.replace(|c: char| c.is_whitespace() || c == '"' || c == '\'', "");
            let exact = options.iter().find(|option| *option == text);
            let option = exact.or_else(|| options.iter().find(|option| bare(option) == bare(text)));
            KnobValue::Text(option.map_or(text, String::as_str).to_owned())
        }
        Control::Text => KnobValue::Text(text.to_owned()),
    };
    Some((value, ""))
}

fn color(text: &str) -> Option<(u8, u8, u8, f32)> {
    cssparser::color::parse_hash_color(text.strip_prefix('#')?.as_bytes()).ok()
}
