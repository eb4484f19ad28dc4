//! Sorts a page's colours into an accent, surfaces and text, each with the tints that belong to it.

use std::collections::{BTreeMap, HashSet};

use super::survey::Survey;
use super::swatches::{self, Role, Swatch};
use super::{Idea, Subject, channels, tint};
use crate::page::color::Color;

/// Below this chroma, a colour reads as a grey.
const GREY: f32 = 0.04;
/// Below this lightness, a colour reads as ink. It may be a tint, but makes a poor accent.
const INK: f32 = 0.3;
/// How far a tint's hue may be from its accent's, in degrees.
const HUE_REACH: f32 = 18.0;
/// How far in lightness a surface, or a text colour, may be from the main one.
const SURFACE_REACH: f32 = 0.2;
const TEXT_REACH: f32 = 0.4;

pub fn find<'a>(survey: &'a Survey) -> Vec<Idea<'a>> {
    let swatches = swatches::find(survey);
    let (surface, text) = (ground(&swatches, Role::Fill), ground(&swatches, Role::Text));
    let accent = accent(&swatches, [surface, text]);
    let is_accent = |swatch: &Swatch| accent.is_some_and(|accent| accent.rgba() == swatch.color.rgba());
    // Where a rule that nothing uses yet has the accent, its hover and border tints must not be left behind.
    let components = swatches.iter().filter(|it| is_accent(it) && !it.style.selects(&[":root"]));
    let accented_rules: HashSet<usize> = components.map(|swatch| swatch.style.rule).collect();

    let subject_of = |swatch: &Swatch| {
        let is_by = |base: Option<Color>, reach| base.is_some_and(|base| is_near(swatch.color, base, reach));
        let gap =
            |base: Option<Color>| base.map_or(1.0, |it| (it.oklch()[0] - swatch.color.oklch()[0]).abs());
        let neutral = match swatch.role {
            Role::Fill | Role::Line => is_by(surface, SURFACE_REACH).then_some((Subject::Surface, surface)),
            // Text in about the surface's colour stands on a button or a picture.
            Role::Text => {
                (is_by(text, TEXT_REACH) && gap(text) < gap(surface)).then_some((Subject::Text, text))
            }
            Role::Shadow => None,
        };
        let is_ground = neutral.is_some_and(|(_, base)| gap(base) < 0.02);
        let is_tint = accent.is_some_and(|accent| is_tint(swatch.color, accent)) && !is_ground;
        if is_accent(swatch) || (is_tint && (swatch.is_live || accented_rules.contains(&swatch.style.rule))) {
            return Some(Subject::Accent);
        }
        neutral.map(|(subject, _)| subject).filter(|_| swatch.is_live)
    };

    let bases = [(Subject::Accent, accent), (Subject::Surface, surface), (Subject::Text, text)];
    let ideas = bases.into_iter().filter_map(|(subject, base)| {
        let base = Color::read(&base?.hex())?;
        let mut idea = Idea::new(subject, base.hex());
        for swatch in swatches.iter().filter(|swatch| subject_of(swatch) == Some(subject)) {
            idea.weight += swatch.weight;
            idea.rewrites.push(channels::rewrite(swatch, tint::formula(swatch, subject, base)));
        }
        Some(idea)
    });
    ideas.collect()
}

/// The page's own background or text colour, the last to be set; or else the most used grey.
fn ground(swatches: &[Swatch], role: Role) -> Option<Color> {
    let of_role = || swatches.iter().filter(|swatch| swatch.role == role);
    let own = of_role().rfind(|swatch| swatch.is_ground && (role == Role::Text || swatch.alpha.is_none()));
    own.map(|swatch| swatch.color).or_else(|| {
        let greys = tally(of_role().filter(|swatch| swatch.color.oklch()[1] < GREY));
        greys.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(color, _)| color)
    })
}

/// The most used colour of the most used hue. Vivid colours count for more than muted ones.
fn accent(swatches: &[Swatch], grounds: [Option<Color>; 2]) -> Option<Color> {
    let is_ground = |color: Color| grounds.iter().flatten().any(|ground| is_near(color, *ground, 0.1));
    let vivid = swatches.iter().filter(|it| it.color.oklch()[1] >= GREY && !is_ground(it.color));
    let mut scores = tally(vivid);
    for (color, score) in &mut scores {
        let [lightness, chroma, ..] = color.oklch();
        *score *= chroma.min(0.15) * if lightness < INK { 0.1 } else { 1.0 };
    }
    let with_tints = |(color, own): &(Color, f32)| {
        own + scores.iter().filter(|(other, _)| is_tint(*other, *color)).map(|it| it.1).sum::<f32>()
    };
    scores.iter().max_by(|a, b| with_tints(a).total_cmp(&with_tints(b))).map(|(color, _)| *color)
}

/// Each colour that the page shows, with its whole weight.
fn tally<'a>(swatches: impl Iterator<Item = &'a Swatch<'a>>) -> Vec<(Color, f32)> {
    let mut tally = BTreeMap::new();
    for swatch in swatches.filter(|swatch| swatch.weight > 0.0) {
        let opacity = swatch.alpha.as_ref().and_then(|alpha| alpha.parse().ok()).unwrap_or(1.0_f32);
        tally.entry(swatch.color.rgba()).or_insert((swatch.color, 0.0)).1 += swatch.weight * opacity;
    }
    tally.into_values().collect()
}

pub fn is_vivid_tint(color: Color, accent: Color) -> bool {
    color.oklch()[1] >= GREY && is_tint(color, accent)
}

/// Saturation tells a pale tint from a cool grey, where chroma cannot.
fn is_tint(color: Color, accent: Color) -> bool {
    let ([hue, saturation, _], [own_hue, own_saturation, _]) = (color.hsl(), accent.hsl());
    let (chroma, own_chroma) = (color.oklch()[1], accent.oklch()[1]);
    tint::turn(own_hue, hue).abs() <= HUE_REACH
        && chroma >= 0.008
        && (saturation >= own_saturation * 0.45 || chroma >= own_chroma * 0.5)
}

/// Alike in cast, and within `reach` in lightness.
fn is_near(color: Color, base: Color, reach: f32) -> bool {
    let [(lightness, a, b), (base_lightness, base_a, base_b)] = [color, base].map(|color| {
        let [lightness, chroma, hue, _] = color.oklch();
        (lightness, chroma * hue.to_radians().cos(), chroma * hue.to_radians().sin())
    });
    (lightness - base_lightness).abs() <= reach && (a - base_a).hypot(b - base_b) < GREY
}
