//! What a token is for, going by its value, its name and what reads it, and so which control it gets.

use super::names::words;
use crate::model::{Control, KnobValue};
use crate::page::color::Color;
use crate::page::css::{self, Read};

/// A longer value is a picture or the like, which nobody edits in a field.
const LONGEST_TEXT: usize = 600;
const PILL: f64 = 500.0;

pub(super) struct Meaning {
    pub control: Control,
    pub value: KnobValue,
    pub unit: String,
    pub channels_of: Option<String>,
    pub group: &'static str,
}

/// A kind of token. Ranges go by the kind and not by the value, so that they hold still when a value is saved.
struct Role {
    /// Any of these, as whole words of the token's name or of a property that reads it.
    signs: &'static [&'static str],
    group: &'static str,
    /// The range of a length, in pixels.
    pixels: (f64, f64),
    /// The range and the step of a plain number. `None` where a plain zero stands for a length.
    plain: Option<(f64, f64, f64)>,
}

const fn role(signs: &'static [&'static str], group: &'static str, most_pixels: f64) -> Role {
    Role { signs, group, pixels: (0.0, most_pixels), plain: None }
}

const FACTOR: Option<(f64, f64, f64)> = Some((0.0, 4.0, 0.01));
const OTHER: Role = Role { plain: FACTOR, ..role(&[], "Other", 256.0) };
const HUE: Role = Role { plain: Some((0.0, 360.0, 1.0)), ..role(&["hue"], "Colour", 256.0) };
/// Tailwind's `--spacing`, a quarter of a rem that each of its gaps and sizes is a multiple of.
const SPACING_UNIT: Role = role(&[], "Spacing", 8.0);

/// The first that fits is taken.
const ROLES: [Role; 15] = [
    HUE,
    Role {
        plain: Some((0.0, 1.0, 0.01)),
        ..role(&["opacity", "alpha", "saturation", "lightness", "chroma"], "Colour", 256.0)
    },
    role(&["radius", "radii", "rounded", "corner", "round", "roundness"], "Radius", 64.0),
    role(&["shadow", "elevation", "blur"], "Shadow", 64.0),
    Role { plain: Some((100.0, 900.0, 100.0)), ..role(&["weight", "fw", "bold", "semibold"], "Type", 64.0) },
    Role { plain: Some((0.0, 3.0, 0.05)), ..role(&["line height", "leading", "lh"], "Type", 96.0) },
    Role { pixels: (-4.0, 8.0), ..role(&["letter spacing", "tracking"], "Type", 0.0) },
    Role { plain: FACTOR, ..role(&["scale", "ratio"], "Size", 256.0) },
    role(&["gap", "gutter", "margin", "padding", "space", "spacing", "spacer", "pad"], "Spacing", 160.0),
    role(&["border", "outline", "stroke", "thickness"], "Size", 16.0),
    role(&["font", "fs", "ff", "typeface"], "Type", 128.0),
    role(&["container", "max width", "measure", "breakpoint"], "Size", 2000.0),
    role(&["width", "height"], "Size", 800.0),
    Role { plain: Some((0.0, 2000.0, 1.0)), ..role(&["z", "zindex"], "Other", 256.0) },
    Role { plain: Some((1.0, 12.0, 1.0)), ..role(&["columns", "cols", "count"], "Size", 800.0) },
];

impl Meaning {
    /// `None` for a value that there is nothing to turn in, such as `initial`. `is_in_theme` is for Tailwind's theme.
    pub fn of(property: &str, text: &str, reads: &[&Read], is_in_theme: bool) -> Option<Self> {
        let is_keyword =
            ["", "initial", "inherit", "unset", "revert"].iter().any(|it| text.eq_ignore_ascii_case(it));
        if is_keyword || text.len() > LONGEST_TEXT || text.contains("data:") {
            return None;
        }
        let plain =
            |control, value, group| Self { control, value, unit: String::new(), channels_of: None, group };
        if let Some((color, channels_of)) = color(property, text, reads) {
            let hex = if text.starts_with('#') { text.to_owned() } else { color.hex() };
            return Some(Self { channels_of, ..plain(Control::Color, KnobValue::Text(hex), "Colour") });
        }
        let role =
            if is_in_theme && property == "--spacing" { &SPACING_UNIT } else { role_of(property, reads) };
        // A slider that reached a pill's radius would have no use for any of its length.
        let is_pill = |&(number, _): &(f64, &str)| role.group == "Radius" && number >= PILL;
        if let Some((number, unit)) = css::dimension(text).filter(|length| !is_pill(length)) {
            let unit = if unit.is_empty() && number == 0.0 && role.plain.is_none() { "px" } else { unit };
            let control = slider(role, number, &unit.to_ascii_lowercase());
            return Some(Self {
                unit: unit.to_owned(),
                ..plain(control, KnobValue::Number(number), role.group)
            });
        }
        let group = match role.group {
            _ if text.contains("gradient(") => "Gradients",
            "Shadow" => "Shadow",
            "Type" if !text.replace("var(", "").contains('(') => "Type",
            _ if text.contains("var(") => "Formulas",
            group => group,
        };
        Some(plain(Control::Text, KnobValue::Text(text.to_owned()), group))
    }
}

/// The colour, and for bare channels the function that they go into.
fn color(property: &str, text: &str, reads: &[&Read]) -> Option<(Color, Option<String>)> {
    if let Some(color) = Color::read(text) {
        return Some((color, None));
    }
    let is_colourful = |word: &String| ["rgb", "hsl", "color", "colour"].contains(&word.as_str());
    let is_announced = text.matches('%').count() >= 2 || words(property).iter().any(is_colourful);
    let known = reads.iter().filter_map(|read| read.inside.as_deref());
    let guessed =
        Color::likely_function(text).filter(|_| is_announced && !reads.iter().any(|it| it.is_plain_use()));
    known
        .chain(guessed)
        .find_map(|function| Some((Color::read_inside(function, text)?, Some(function.to_owned()))))
}

fn role_of(property: &str, reads: &[&Read]) -> &'static Role {
    let named = |name: &str| {
        let name = format!(" {} ", words(name).join(" "));
        ROLES.iter().find(|role| role.signs.iter().any(|sign| name.contains(&format!(" {sign} "))))
    };
    let is_in_colour = |read: &&Read| {
        read.property == property && read.inside.as_deref().is_some_and(|it| it.starts_with("hsl"))
    };
    let by_name = named(property);
    // `--font-medium: 500` is a weight, whatever its name says.
    let by_use = reads.iter().filter(|read| !read.by.starts_with("--")).find_map(|read| named(&read.by));
    match (by_name, by_use) {
        (Some(name), Some(used)) if name.group == used.group && name.plain.is_none() => used,
        (None, _) if reads.iter().any(is_in_colour) => &HUE,
        (None, None) if property.starts_with("--text-") => named("font").unwrap_or(&OTHER),
        _ => by_name.or(by_use).unwrap_or(&OTHER),
    }
}

fn slider(role: &Role, value: f64, unit: &str) -> Control {
    let (least, most) = role.pixels;
    let (mut min, mut max, mut step) = match unit {
        "" => role.plain.or(FACTOR).unwrap_or_default(),
        "px" | "pt" => (least, most, if most <= 8.0 { 0.1 } else { 1.0 }),
        "rem" | "em" => (
            least / 16.0,
            most / 16.0,
            if most <= 16.0 {
                0.005
            } else if most <= 160.0 {
                0.05
            } else {
                0.25
            },
        ),
        "%" if role.group == "Type" => (0.0, 200.0, 1.0),
        "ch" => (0.0, 120.0, 1.0),
        "deg" => (0.0, 360.0, 1.0),
        "turn" => (0.0, 1.0, 0.01),
        "s" => (0.0, 3.0, 0.05),
        "ms" => (0.0, 3000.0, 10.0),
        _ => (0.0, 100.0, 1.0),
    };
    // A value that its kind does not expect widens the range tenfold at a time.
    while value.abs() > max && max < f64::MAX / 10.0 {
        (min, max, step) = (min.min(0.0), max * 10.0, step * 10.0);
    }
    if value < min {
        min = if value < 0.0 { -max } else { 0.0 };
    }
    Control::Slider { min: min.min(value), max: max.max(value), step }
}
