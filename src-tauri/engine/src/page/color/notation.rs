//! Writes a colour by changing only the numbers of another, so that its author's habits stay.

use std::ops::Range;

use color::ColorSpaceTag;
use cssparser::{Parser, Token};

use super::Color;

/// More decimals than this say nothing that a screen can show.
const MOST_DECIMALS: usize = 5;

/// One channel as it is written.
struct Number {
    range: Range<usize>,
    /// Empty for a plain number and for `none`.
    unit: String,
}

pub(super) fn write(color: Color, model: &str) -> String {
    let Some(known) = Color::read(model) else { return color.hex() };
    if known.rgba() == color.rgba() && !model.contains('(') {
        return model.to_owned();
    }
    let Some((function, inside)) = model.split_once('(') else {
        let is_upper = model.starts_with('#') && model.contains(|digit: char| digit.is_ascii_uppercase());
        return if is_upper { color.hex().to_ascii_uppercase() } else { color.hex() };
    };
    let inside = inside.strip_suffix(')').unwrap_or(inside);
    let with = |decimals| format!("{function}({})", fill(color, known.0.cs, function, inside, decimals));
    // The fewest decimals that still give this very colour.
    let is_exact = |text: &String| {
        Color::read(text).is_some_and(|read| read.rgba() == color.rgba() && is_near(read, color, known.0.cs))
    };
    (0..MOST_DECIMALS).map(with).find(is_exact).unwrap_or_else(|| with(MOST_DECIMALS))
}

/// The function that bare channels are most likely meant for. `None` for anything but three or four numbers.
pub(super) fn likely_function(text: &str) -> Option<&'static str> {
    if !text.chars().all(|sign| sign.is_ascii_alphanumeric() || " \t\r\n.,/%-+".contains(sign)) {
        return None;
    }
    let numbers = numbers(text);
    let ([first, second, third] | [first, second, third, _]) = &numbers[..] else { return None };
    let size = |number: &Number| text[number.range.clone()].parse::<f32>().unwrap_or_default();
    let is_chroma = size(second) < 0.5 && (size(second).fract() != 0.0 || size(first).fract() != 0.0);
    match [first, second, third].map(|number| number.unit.as_str()) {
        ["" | "deg" | "turn", "%", "%"] => Some("hsl"),
        ["%", "", "" | "deg"] => Some("oklch"),
        ["", "", "" | "deg"] if size(first) <= 1.0 && is_chroma => Some("oklch"),
        ["", "", ""] if [first, second, third].iter().all(|it| (0.0..=255.0).contains(&size(it))) => {
            Some("rgb")
        }
        _ => None,
    }
}

/// Beyond sRGB, the same bytes do not yet mean the same colour.
fn is_near(a: Color, b: Color, space: ColorSpaceTag) -> bool {
    let is_wide = !matches!(space, ColorSpaceTag::Srgb | ColorSpaceTag::Hsl | ColorSpaceTag::Hwb);
    let [a, b] = [a, b].map(|color| color.channels(ColorSpaceTag::Oklab));
    !is_wide || a.iter().zip(b).all(|(a, b)| (a - b).abs() < 0.001)
}

/// `inside` with the colour's channels in place of its own.
fn fill(color: Color, space: ColorSpaceTag, function: &str, inside: &str, decimals: usize) -> String {
    let numbers = numbers(inside);
    let alpha = short_alpha(color);
    let values = color.channels(space).into_iter().chain([alpha]);
    let drops_zero = numbers.iter().any(|number| inside[number.range.clone()].starts_with('.'));
    let spell = |value: f32, is_fraction: bool| {
        let text = rounded(value, decimals + if is_fraction { 2 } else { 0 });
        text.strip_prefix('0').filter(|rest| drops_zero && !rest.is_empty()).unwrap_or(&text).to_owned()
    };
    let mut filled = String::new();
    let mut copied = 0;
    for (index, (number, value)) in numbers.iter().zip(values).enumerate() {
        let (plain, full) = scale(function, space, index);
        let (value, is_fraction) = match number.unit.as_str() {
            "%" => (value / full * 100.0, false),
            "turn" => (value / 360.0, true),
            "rad" => (value.to_radians(), true),
            "grad" => (value / 0.9, false),
            _ => (value * plain, full * plain <= 1.0),
        };
        filled += &inside[copied..number.range.start];
        // A minifier leaves out the space before `.5`, which a whole number needs.
        if filled.ends_with(|last: char| last.is_ascii_alphanumeric()) {
            filled.push(' ');
        }
        filled += &spell(value, is_fraction);
        copied = number.range.end;
    }
    let rest = &inside[copied..];
    filled += rest.trim_end();
    if numbers.len() == 3 && !color.is_opaque() {
        filled += [", ", ","].into_iter().find(|comma| inside.contains(comma)).unwrap_or(" / ");
        filled += &spell(alpha, true);
    }
    filled + &rest[rest.trim_end().len()..]
}

/// In whole percent where that looks the same, so that `#00000080` is half opaque.
fn short_alpha(color: Color) -> f32 {
    let exact = color.0.components[3];
    let short = (exact * 100.0).round() / 100.0;
    if (short * 255.0).round() == (exact * 255.0).round() { short } else { exact }
}

/// For one channel: what it is multiplied by as a plain number, and its value at 100%.
fn scale(function: &str, space: ColorSpaceTag, index: usize) -> (f32, f32) {
    use ColorSpaceTag::{Hsl, Hwb, Lab, Lch, Oklab, Oklch, Srgb};
    match (space, index) {
        (_, 3) => (1.0, 1.0),
        (Srgb, _) if !function.eq_ignore_ascii_case("color") => (255.0, 1.0),
        (Hsl | Hwb, 0) | (Lch | Oklch, 2) => (1.0, 360.0),
        (Hsl | Hwb, _) | (Lab | Lch, 0) => (1.0, 100.0),
        (Lab, _) => (1.0, 125.0),
        (Lch, _) => (1.0, 150.0),
        (Oklab | Oklch, 1..) => (1.0, 0.4),
        _ => (1.0, 1.0),
    }
}

fn rounded(value: f32, decimals: usize) -> String {
    // Adding zero turns −0 into 0.
    (format!("{value:.decimals$}").parse::<f64>().unwrap_or_default() + 0.0).to_string()
}

fn numbers(text: &str) -> Vec<Number> {
    let mut parser = Parser::new(text);
    let mut numbers = Vec::new();
    loop {
        parser.skip_whitespace();
        let start = parser.position().byte_index();
        let unit = match parser.next() {
            Ok(Token::Number { .. }) => String::new(),
            Ok(Token::Ident(word)) if word.eq_ignore_ascii_case("none") => String::new(),
            Ok(Token::Percentage { .. }) => "%".to_owned(),
            Ok(Token::Dimension { unit, .. }) => unit.to_ascii_lowercase(),
            Ok(_) => continue,
            Err(_) => return numbers,
        };
        let written = &text[start..parser.position().byte_index()];
        let digits = written.len().checked_sub(unit.len()).and_then(|length| written.get(..length));
        numbers.push(Number { range: start..start + digits.unwrap_or(written).len(), unit });
    }
}
