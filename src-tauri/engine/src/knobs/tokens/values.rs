//! Which values a token takes, and how they are written into its declaration.

use crate::knobs::value;
use crate::model::{Control, Error, Knob, KnobValue, Token};
use crate::page::color::Color;

/// The text that replaces a token's value, in the syntax and the unit that it has.
pub fn spell(knob: &Knob, token: &Token, value: &KnobValue) -> Option<String> {
    match (&knob.control, value) {
        (Control::Color, KnobValue::Text(text)) => Some(match &token.channels_of {
            Some(function) => color_of(token, text)?.written_inside(function, &token.text),
            None if token.text.starts_with('#')
                && text.starts_with('#')
                && !token.text.contains(char::is_uppercase) =>
            {
                text.trim().to_ascii_lowercase()
            }
            None => color_of(token, text)?.written_like(&token.text),
        }),
        (_, KnobValue::Number(_)) => {
            let text = value::to_css(value, &knob.css.as_ref()?.unit);
            let drops_zero = token.text.trim_start_matches('-').starts_with('.')
                && text.trim_start_matches('-').starts_with("0.");
            Some(if drops_zero { text.replacen("0.", ".", 1) } else { text })
        }
        _ => None,
    }
}

/// Where a token cannot be saved because its stylesheet is generated, adds how to have an agent do it.
pub fn with_offer(error: Error, knob: &Knob, value: &KnobValue) -> Error {
    let Some((token, css)) = knob.token.as_ref().filter(|token| token.is_generated).zip(knob.css.as_ref())
    else {
        return error;
    };
    let text = spell(knob, token, value).unwrap_or_else(|| value::plain(value));
    let scope = token.scope.as_ref().map(|scope| format!(" ({scope})")).unwrap_or_default();
    let request = format!("Set {}{scope} to {text} at its source", css.property).replace('\'', "'\\''");
    error.with_fix(format!("Have an agent do that: `fettle tweak '{request}'`."))
}

/// Which colours a token takes, where `value` is not one of them.
pub fn wanted_color(token: &Token, value: &KnobValue) -> Option<String> {
    let color = if let KnobValue::Text(text) = value { color_of(token, text) } else { None };
    // The function around bare channels may add an alpha of its own, and two would void the declaration.
    let takes_alpha =
        token.channels_of.is_none() || token.text.contains('/') || token.text.matches(',').count() == 3;
    match color {
        Some(color) if takes_alpha || color.is_opaque() => None,
        Some(_) => Some("an opaque colour".to_owned()),
        None => Some("a colour such as #d9480f, rgb(217 72 15) or oklch(0.6 0.19 38)".to_owned()),
    }
}

fn color_of(token: &Token, text: &str) -> Option<Color> {
    Color::read(text).or_else(|| Color::read_inside(token.channels_of.as_ref()?, text))
}
