//! Every place where a page writes a colour, and what the colour is used for.

use std::collections::HashMap;
use std::ops::Range;

use super::survey::Survey;
use crate::instant::styles::Style;
use crate::instant::terms::{self, Form, Term};
use crate::page::color::Color;

/// Colours in these, in hex and by name are sRGB to the byte, and a gradient blends them in sRGB.
const PLAIN_FUNCTIONS: [&str; 5] = ["rgb", "rgba", "hsl", "hsla", "hwb"];
const WIDE_FUNCTIONS: [&str; 5] = ["oklch", "oklab", "lch", "lab", "color"];
/// Tokens that lead to each other in a ring have no value.
const MOST_ALIASES: usize = 8;

pub struct Swatch<'a> {
    pub style: &'a Style<'a>,
    pub range: Range<usize>,
    /// Opaque.
    pub color: Color,
    /// As it is written, which may be a `var()`.
    pub alpha: Option<String>,
    pub is_wide: bool,
    /// It is a stop of a gradient, itself or through its token.
    pub is_stop: bool,
    /// It is a token that holds bare channels, and this is the function that they go into.
    pub channels_for: Option<&'a str>,
    pub role: Role,
    pub weight: f32,
    pub is_live: bool,
    /// It is the background or the text colour of the whole page.
    pub is_ground: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    Text,
    Fill,
    Line,
    Shadow,
}

pub fn find<'a>(survey: &'a Survey) -> Vec<Swatch<'a>> {
    let (mut swatches, grounds) = (Vec::new(), grounds(survey));
    for style in survey.open().filter(|style| style.is_token() || role_of(style).is_some()) {
        let mut found = Vec::new();
        collect(survey, style, &style.terms, &mut found);
        found.extend(themed_channels(survey, style));
        if found.is_empty() {
            continue;
        }
        let effects = survey.styles.effects(style);
        let uses = effects.iter().filter_map(|it| Some((*it, role_of(it)?, survey.use_of(style, it))));
        // A token that names a font or an animation "tomato" holds no colour.
        if !effects.is_empty() && uses.clone().next().is_none() {
            continue;
        }
        let weight_of = |role| uses.clone().filter(|it| it.1 == role).map(|it| it.2.weight).sum::<f32>();
        let ground = grounds.get(&style.index).copied();
        let roles = uses.clone().map(|(_, role, used)| (role, used.weight));
        let usual = roles.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(Role::Line, |(role, _)| role);
        let role = ground.unwrap_or(usual);
        let (weight, is_live) = (weight_of(role), uses.clone().any(|(_, _, used)| used.is_live));
        let is_ground = ground.is_some();
        let mut used_in = effects.iter().chain([&style]).flat_map(|it| terms::descend(&it.terms));
        let is_stop =
            used_in.any(|term| term.function().is_some_and(|(name, _)| name.ends_with("-gradient")));
        swatches.extend(found.into_iter().map(|it| Swatch {
            role,
            weight,
            is_stop,
            is_live,
            is_ground,
            ..it
        }));
    }
    swatches
}

/// The styles that give the whole page its background or its text colour, themselves or as tokens.
fn grounds(survey: &Survey) -> HashMap<usize, Role> {
    let is_root = |selector: &str| {
        let compound = selector.trim().trim_start_matches(":where(").to_ascii_lowercase();
        [":root", "html", "body"].iter().any(|root| compound.starts_with(root))
            && ![" ", ">", "::", ":before", ":after"].iter().any(|part| compound.contains(part))
    };
    let is_on_root = |style: &&Style| {
        style.selectors.iter().all(|list| list.split(',').any(is_root))
            && survey.use_of(style, style).weight >= 1.0
    };
    let own = survey.styles.all.iter().filter(|style| !style.is_token()).filter(is_on_root);
    let mut pending: Vec<(&Style, Role)> = own.filter_map(|style| Some((style, role_of(style)?))).collect();
    let mut grounds = HashMap::new();
    while let Some((style, role)) = pending.pop() {
        if grounds.insert(style.index, role).is_none() {
            // Only the last definition of a token holds.
            let last = |token| survey.styles.definitions(token).filter(is_on_root).last();
            pending.extend(style.reads().filter_map(last).map(|definition| (definition, role)));
        }
    }
    grounds
}

pub fn is_color_function(name: &str) -> bool {
    PLAIN_FUNCTIONS.contains(&name) || WIDE_FUNCTIONS.contains(&name)
}

/// Whether a gradient with this term in it blends in Oklab.
pub fn is_modern(term: &Term) -> bool {
    term.function().is_some_and(|(name, arguments)| {
        WIDE_FUNCTIONS.contains(&name)
            || name == "color-mix"
            || (is_color_function(name) && is_relative(arguments))
    })
}

/// The arguments of a colour function, as its channels and its alpha.
pub fn split_alpha(arguments: &[Term]) -> (&[Term], &[Term]) {
    let commas: Vec<usize> = (0..arguments.len()).filter(|at| arguments[*at].is_sign(',')).collect();
    // One comma follows a token that holds all three channels.
    let last_comma = commas.last().copied().filter(|_| commas.len() != 2);
    let divider = arguments.iter().position(|term| term.is_sign('/')).or(last_comma);
    divider.map_or((arguments, &[]), |at| (&arguments[..at], &arguments[at + 1..]))
}

fn role_of(style: &Style) -> Option<Role> {
    let begins = |starts: &[&str]| starts.iter().any(|start| style.property.starts_with(start));
    match style.property.as_str() {
        "color" | "fill" | "stroke" | "caret-color" | "-webkit-text-fill-color" => Some(Role::Text),
        "background" | "background-color" | "background-image" | "stop-color" => Some(Role::Fill),
        "box-shadow" | "-webkit-box-shadow" | "text-shadow" | "filter" => Some(Role::Shadow),
        "accent-color" | "scrollbar-color" | "-webkit-tap-highlight-color" => Some(Role::Line),
        _ => begins(&["border", "outline", "column-rule", "text-decoration", "-webkit-text-stroke"])
            .then_some(Role::Line),
    }
}

fn collect<'a>(survey: &Survey, style: &'a Style, terms: &[Term], found: &mut Vec<Swatch<'a>>) {
    for term in terms.iter().filter(|term| !term.variable().is_some_and(|token| survey.is_driven(token))) {
        match &term.form {
            Form::Hash | Form::Word(_) => {
                let color = Color::read(style.slice(term.range.clone())).filter(|it| it.rgba()[3] > 0);
                found.extend(color.map(|color| {
                    let alpha = terms::decimal(f64::from(color.rgba()[3]) / 255.0, 5);
                    let opaque = Color::read(&color.hex()[..7]).unwrap_or(color);
                    Swatch {
                        alpha: (!color.is_opaque()).then_some(alpha),
                        ..Swatch::new(style, term.range.clone(), opaque)
                    }
                }));
            }
            Form::Function(name, arguments) if is_color_function(name) && !is_relative(arguments) => {
                let (channels, alpha) = split_alpha(arguments);
                let color =
                    spell_out(survey, style, channels, 0).and_then(|it| Color::read_inside(name, &it));
                found.extend(color.filter(|color| color.is_opaque()).map(|color| Swatch {
                    alpha: terms::span(alpha).map(|range| style.slice(range).to_owned()),
                    is_wide: WIDE_FUNCTIONS.contains(&name.as_str()),
                    ..Swatch::new(style, term.range.clone(), color)
                }));
            }
            Form::Function(_, arguments) => collect(survey, style, arguments, found),
            _ => {}
        }
    }
}

/// The text of some terms with each token's value in its place. `None` where a token has several values.
fn spell_out(survey: &Survey, style: &Style, terms: &[Term], depth: usize) -> Option<String> {
    let words = terms.iter().map(|term| {
        let Some(token) = term.variable() else { return Some(style.slice(term.range.clone()).to_owned()) };
        let only = sole_definition(survey, token).filter(|_| depth < MOST_ALIASES)?;
        spell_out(survey, only, &only.terms, depth + 1)
    });
    Some(words.collect::<Option<Vec<_>>>()?.join(" ").replace(" ,", ","))
}

pub fn sole_definition<'a>(survey: &'a Survey, token: &str) -> Option<&'a Style<'a>> {
    let first = survey.styles.definitions(token).next().filter(|_| !survey.is_driven(token))?;
    survey.styles.definitions(token).all(|other| other.text() == first.text()).then_some(first)
}

/// Bare channels that differ by theme cannot be worked out where they are used, so each definition counts.
fn themed_channels<'a>(survey: &'a Survey, style: &'a Style) -> Option<Swatch<'a>> {
    if !style.is_token() || sole_definition(survey, &style.property).is_some() {
        return None;
    }
    let mut functions = survey.styles.readers(&style.property).flat_map(|it| terms::descend(&it.terms));
    let (function, _) =
        functions.find(|term| channel_token(term) == Some(&style.property)).and_then(Term::function)?;
    let color = Color::read_inside(function, style.text()).filter(|color| color.is_opaque())?;
    let is_wide = WIDE_FUNCTIONS.contains(&function);
    Some(Swatch { channels_for: Some(function), is_wide, ..Swatch::new(style, style.value.clone(), color) })
}

/// The `--x` of `rgba(var(--x), 0.5)`.
pub fn channel_token(term: &Term) -> Option<&str> {
    let (_, arguments) = term.function().filter(|(name, _)| is_color_function(name))?;
    let [only] = split_alpha(arguments).0 else { return None };
    only.variable()
}

fn is_relative(arguments: &[Term]) -> bool {
    arguments.first().and_then(Term::word) == Some("from")
}

impl<'a> Swatch<'a> {
    fn new(style: &'a Style, range: Range<usize>, color: Color) -> Self {
        let (alpha, channels_for, role) = (None, None, Role::Line);
        let (is_wide, is_stop, is_live, is_ground) = (false, false, false, false);
        Self {
            style,
            range,
            color,
            alpha,
            is_wide,
            is_stop,
            channels_for,
            role,
            weight: 0.0,
            is_live,
            is_ground,
        }
    }
}
