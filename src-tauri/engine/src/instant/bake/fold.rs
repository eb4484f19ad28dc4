//! Puts the knobs' values into a declaration, and works out the arithmetic that this leaves.

use std::collections::HashMap;

use super::sum::Sum;
use crate::instant::PREFIX;
use crate::instant::styles::Style;
use crate::instant::terms::{self, Term};
use crate::page::color::Color;

/// Each baked property's value.
pub type Values<'a> = HashMap<&'a str, &'a str>;

pub fn fold(style: &Style, values: &Values) -> String {
    Folder { style, values }.inside(style.value.clone(), &style.terms)
}

struct Folder<'a> {
    style: &'a Style<'a>,
    values: &'a Values<'a>,
}

impl Folder<'_> {
    /// The text of `range`, with those of its `terms` folded that read a knob.
    fn inside(&self, range: std::ops::Range<usize>, terms: &[Term]) -> String {
        let (mut text, mut copied) = (String::new(), range.start);
        for term in terms.iter().filter(|term| self.knobs_in(term).next().is_some()) {
            text += self.style.slice(copied..term.range.start);
            text += &self.term(term);
            copied = term.range.end;
        }
        text + self.style.slice(copied..range.end)
    }

    fn term(&self, term: &Term) -> String {
        if let Some(value) = term.variable().and_then(|property| self.values.get(property)) {
            return (*value).to_owned();
        }
        let (name, arguments) = term.function().unwrap_or_default();
        let text = self.inside(term.range.clone(), arguments);
        let is_instant = self.knobs_in(term).all(|property| property.starts_with(PREFIX));
        let simpler = match name {
            "calc" | "min" | "max" => self.calculation(&text, is_instant),
            // A plain colour blends differently in a gradient, and only Instant ideas has provided for that.
            "rgb" | "hsl" | "oklch" if is_instant => plain_color(&text),
            _ if is_instant && name.ends_with("-gradient") => without_blending(&text),
            _ => None,
        };
        simpler.unwrap_or(text)
    }

    fn knobs_in<'t>(&self, term: &'t Term) -> impl Iterator<Item = &'t str> {
        let properties = terms::descend(std::slice::from_ref(term)).filter_map(Term::variable);
        properties.filter(|property| self.values.contains_key(property))
    }

    fn calculation(&self, text: &str, is_instant: bool) -> Option<String> {
        let whole = terms::read(text, 0..text.len());
        let Some(sum) = Sum::of(&whole, &[]) else {
            // What cannot be worked out, such as a `clamp()`, at least loses a factor of one.
            let ("calc", [only, times, one]) = whole.first()?.function()? else { return None };
            let name = if only.function()?.0.is_empty() { "calc" } else { "" };
            let is_idle = times.is_sign('*') && &text[one.range.clone()] == "1";
            return is_idle.then(|| format!("{name}{}", &text[only.range.clone()]));
        };
        // In `calc()`, a value that the property does not take is rounded or raised. Bare, it would be dropped.
        let property = self.style.property.as_str();
        // Instant ideas only scales, so a negative value was written as one.
        let takes_negatives =
            is_instant || ["margin", "-spacing", "shadow"].iter().any(|it| property.contains(it));
        let takes_fractions = !matches!(property, "z-index" | "order" | "column-count");
        Some(match sum.single() {
            Some(number) if number < 0.0 && property.ends_with("radius") => "0".to_owned(),
            Some(number) if (number >= 0.0 || takes_negatives) && takes_fractions => sum.to_string(),
            _ => format!("calc({sum})"),
        })
    }
}

/// Works out `hsl(from #d9480f h s calc(l * 0.9) / 0.5)`.
fn plain_color(text: &str) -> Option<String> {
    let whole = terms::read(text, 0..text.len());
    let (name, [from, origin, first, second, third, rest @ ..]) = whole.first()?.function()? else {
        return None;
    };
    let origin = Color::read(&text[origin.range.clone()])
        .filter(|it| it.is_opaque() && from.word() == Some("from"))?;
    let known: Vec<_> = match name {
        "rgb" => ["r", "g", "b"].into_iter().zip(origin.rgb()).collect(),
        "hsl" => ["h", "s", "l"].into_iter().zip(origin.hsl()).collect(),
        _ => ["l", "c", "h"].into_iter().zip(origin.oklch()).collect(),
    };
    let mut channels = Vec::new();
    for term in [first, second, third] {
        channels.push(terms::decimal(Sum::of(std::slice::from_ref(term), &known)?.number()?, 5));
    }
    let alpha = rest.get(1..).and_then(terms::span).map(|alpha| &text[alpha]);
    if name == "oklch" {
        channels.extend(alpha.map(|alpha| format!("/ {alpha}")));
        return Some(format!("oklch({})", channels.join(" ")));
    }
    // Going by way of `rgb()` brings it within what a screen shows.
    let shown = Color::read_inside(name, &channels.join(" "))?.rgb();
    let color = Color::read_inside("rgb", &shown.map(|channel| terms::decimal(channel.into(), 4)).join(" "))?;
    Some(write_color(color, alpha))
}

/// As hex or `rgba()` where it falls on whole bytes. Rounding any other would shift a gradient a little.
fn write_color(color: Color, alpha: Option<&str>) -> String {
    let is_whole = color.rgb().iter().all(|channel| (channel - channel.round()).abs() < 0.05);
    let [red, green, blue, _] = color.rgba();
    let [hue, saturation, lightness] = color.hsl().map(|channel| terms::decimal(channel.into(), 2));
    match (is_whole, alpha) {
        (true, None) => color.hex(),
        (true, Some(alpha)) => format!("rgba({red}, {green}, {blue}, {alpha})"),
        (false, None) => format!("hsl({hue}, {saturation}%, {lightness}%)"),
        (false, Some(alpha)) => format!("hsla({hue}, {saturation}%, {lightness}%, {alpha})"),
    }
}

/// A gradient of plain colours blends in sRGB without being told.
fn without_blending(text: &str) -> Option<String> {
    let is_plain = !["var(", "from ", "ok", "lab(", "lch(", "color"].iter().any(|word| text.contains(word));
    is_plain.then(|| text.replacen("in srgb, ", "", 1).replacen("in srgb ", "", 1))
}
