//! Corner radius, type, spacing and shadow depth: lengths that one factor multiplies.

use super::survey::Survey;
use super::{Idea, Rewrite, Subject, swatches};
use crate::instant::styles::Style;
use crate::instant::terms::{self, Form, Term};

/// Type from this size up, in pixels, counts as a heading.
const SMALLEST_HEADING: f64 = 20.0;
/// A radius from here up means "fully round", whatever its number.
const PILL: f64 = 50.0;
/// Less space than this is an optical correction.
const SMALLEST_SPACE: f64 = 4.0;
/// More space than this at both sides centres a column, and is tied to its width.
const WIDEST_GUTTER: f64 = 100.0;
/// What a corner that was squared on purpose gains for each step above 1.
const ROUNDING: &str = "8px";

#[derive(Clone, Copy, PartialEq)]
enum Family {
    Radius,
    Type,
    Space,
    Shadow,
}

pub fn find<'a>(survey: &'a Survey) -> Vec<Idea<'a>> {
    let subjects = [Subject::TextSize, Subject::Headings, Subject::Spacing, Subject::Radius, Subject::Shadow];
    let mut ideas = subjects.map(|subject| Idea::new(subject, "1".to_owned()));
    let has_fitted_columns = survey.styles.all.iter().any(is_fitted_column);
    let has_length =
        |style: &&Style| terms::descend(&style.terms).any(|term| matches!(term.form, Form::Number(..)));
    for style in survey.open().filter(has_length).filter(|style| !is_icon_set(style)) {
        let Some(family) = sole_family(survey, style) else { continue };
        let effects = survey.styles.effects(style);
        let uses = || effects.iter().map(|effect| survey.use_of(style, effect));
        if !uses().any(|it| it.is_live) || (has_fitted_columns && is_gap_in_wrapping_row(survey, style)) {
            continue;
        }
        let (subject, rewrites) = match family {
            Family::Radius => (Subject::Radius, radii(style)),
            Family::Space => (Subject::Spacing, spaces(survey, style)),
            Family::Shadow => (Subject::Shadow, shadows(style)),
            Family::Type => type_size(survey, style).unwrap_or((Subject::TextSize, Vec::new())),
        };
        if let Some(idea) = ideas.iter_mut().find(|idea| idea.subject == subject && !rewrites.is_empty()) {
            idea.weight += uses().map(|it| it.weight).sum::<f32>();
            idea.rewrites.extend(rewrites);
        }
    }
    if let Some(radius) = ideas.iter_mut().find(|idea| idea.subject == Subject::Radius && idea.weight == 0.0)
        && let Some(rewrite) = first_rounding(survey)
    {
        radius.weight = survey.use_of(rewrite.style, rewrite.style).weight;
        radius.rewrites.push(rewrite);
    }
    ideas.into()
}

/// A token that is also a width, say, has none, since scaling it would pull the layout apart.
fn sole_family(survey: &Survey, style: &Style) -> Option<Family> {
    let mut families = survey.styles.effects(style).into_iter().map(family_of);
    let first = families.next()?;
    first.filter(|_| families.all(|family| family == first))
}

/// Such as `width: calc(50% - 10px)`, which leaves room for a gap of just that size.
fn is_fitted_column(style: &Style) -> bool {
    let has = |wanted: fn(&Term) -> bool| terms::descend(&style.terms).any(wanted);
    (style.property.ends_with("width") || style.property.starts_with("flex"))
        && has(|term| matches!(&term.form, Form::Number(share, unit) if unit == "%" && *share < 100.0))
        && has(|term| term.is_sign('-'))
}

/// With any more of it, the last of some fitted columns would drop to a row of its own.
fn is_gap_in_wrapping_row(survey: &Survey, style: &Style) -> bool {
    let wraps = |other: &Style| {
        other.property.starts_with("flex-") && other.terms.iter().any(|term| term.word() == Some("wrap"))
    };
    matches!(style.property.as_str(), "gap" | "column-gap")
        && survey.styles.all.iter().any(|other| wraps(other) && other.selectors == style.selectors)
}

/// In a design with no rounding to scale, the buttons get a radius that starts at nothing. Its rule has no
/// specificity, so whatever is round already stays so.
fn first_rounding<'a>(survey: &'a Survey) -> Option<Rewrite<'a>> {
    let styles = &survey.styles;
    // A rule in a layer would lose even to that one.
    let is_layered = |style: &Style| style.conditions.iter().any(|it| it.starts_with("@layer"));
    if styles.all.iter().any(|style| family_of(style) == Some(Family::Radius) && is_layered(style)) {
        return None;
    }
    // A native button keeps its own look until it is given a border or a fill, and a radius would end that too.
    let is_look =
        |style: &Style| matches!(style.property.as_str(), "border" | "background" | "background-color");
    let has_reset = styles.all.iter().any(|style| style.selects(&["button"]) && is_look(style));
    let is_button = |style: &&Style| {
        let is_named = |selector: &String| {
            selector.starts_with('.') && ["-btn", "-button"].iter().any(|name| selector.ends_with(name))
        };
        (is_control(style) || style.selectors.iter().any(is_named))
            && survey.use_of(style, style).weight >= 1.0
            && (has_reset || styles.rule_of(style).any(is_look))
            && styles.rule_of(style).all(|other| family_of(other) != Some(Family::Radius))
    };
    survey.open().filter(is_button).find_map(|style| {
        let [selector] = &style.selectors[..] else { return None };
        let text = &style.source.text;
        let rest =
            text[style.value.end..].trim_start_matches([';', ' ', '\t', '\r', '\n']).strip_prefix('}')?;
        let end = text.len() - rest.len();
        let rule = format!(" :where({selector}) {{ border-radius: {}; }}", rounding());
        Some(Rewrite { style, range: end..end, text: rule })
    })
}

fn rounding() -> String {
    format!("calc(({} - 1) * {ROUNDING})", Subject::Radius.variable())
}

/// An icon font's sizes are not the design's type.
fn is_icon_set(style: &Style) -> bool {
    let path = style.source.path.as_str().to_ascii_lowercase();
    ["fontawesome", "font-awesome", "icons", "remixicon"].iter().any(|name| path.contains(name))
        && path.ends_with(".css")
}

fn family_of(style: &Style) -> Option<Family> {
    match style.property.trim_start_matches("-webkit-").trim_start_matches("-moz-") {
        // The root's size is what `rem` means, so scaling it would scale everything else a second time.
        "font" | "font-size" => (!style.selects(&["html", ":root"])).then_some(Family::Type),
        "box-shadow" => Some(Family::Shadow),
        "gap" | "row-gap" | "column-gap" | "grid-gap" | "grid-row-gap" => Some(Family::Space),
        name if name.starts_with("margin") || name.starts_with("padding") => Some(Family::Space),
        name if name.starts_with("border-") && name.ends_with("-radius") => Some(Family::Radius),
        _ => None,
    }
}

fn radii<'a>(style: &'a Style) -> Vec<Rewrite<'a>> {
    if let [only] = &style.terms[..]
        && pixels(only) == Some(0.0)
        && style.property.ends_with("border-radius")
        && is_control(style)
    {
        return vec![Rewrite { style, range: only.range.clone(), text: rounding() }];
    }
    if style.terms.iter().any(is_negative) {
        return Vec::new();
    }
    let is_corner = |term: &&Term| pixels(term).is_some_and(|size| size > 0.0 && size < PILL);
    style.terms.iter().filter(is_corner).map(|term| scaled(style, term, Subject::Radius)).collect()
}

/// A button or a field by itself, as opposed to one whose corners are squared because it is in a group.
fn is_control(style: &Style) -> bool {
    style.selects(&[".btn", ".button", ".card", ".form-control", "input", "textarea"])
}

/// Space to the left or right alone is usually tied to a width or makes room for an icon, so it stays.
fn spaces<'a>(survey: &Survey, style: &'a Style) -> Vec<Rewrite<'a>> {
    let (property, terms) = (style.property.as_str(), &style.terms);
    let is_margin = property.starts_with("margin");
    let is_invalid = |term: &Term| is_negative(term) || term.word().is_some();
    if terms.len() > 4 || (!is_margin && !style.is_token() && terms.iter().any(is_invalid)) {
        return Vec::new();
    }
    let is_sideways = ["left", "right", "inline-"].iter().any(|side| property.contains(side));
    let is_lopsided =
        terms.len() == 4 && style.slice(terms[1].range.clone()) != style.slice(terms[3].range.clone());
    let size = |term: &Term| pixels(term).or_else(|| multiple_of_token(survey, style, term));
    let is_gutter = |index: usize| size(&terms[index]).is_some_and(|size| size > WIDEST_GUTTER);
    let is_free = |index: usize| match property {
        "margin" => index.is_multiple_of(2),
        "padding" => index.is_multiple_of(2) || (!is_lopsided && !is_gutter(index)),
        "padding-inline" => !is_gutter(index),
        _ => !is_sideways && property != "margin-inline",
    };
    let free = terms.iter().enumerate().filter(|(index, _)| is_free(*index)).map(|(_, term)| term);
    let spaces = free.filter(|term| size(term).is_some_and(|size| size.abs() >= SMALLEST_SPACE));
    spaces.map(|term| scaled(style, term, Subject::Spacing)).collect()
}

/// The size of `calc(var(--unit) * 4)`, where the token is not scaled itself because widths are made of it too.
fn multiple_of_token(survey: &Survey, style: &Style, term: &Term) -> Option<f64> {
    let ("calc", [token, times, Term { form: Form::Number(factor, _), .. }]) = term.function()? else {
        return None;
    };
    let unit = swatches::sole_definition(survey, token.variable()?)?;
    let [length] = &unit.terms[..] else { return None };
    let is_free = times.is_sign('*') && !style.is_token() && sole_family(survey, unit).is_none();
    Some(pixels(length).filter(|_| is_free)? * factor)
}

/// A layer with no blur is a border, and an inset one gives no depth.
fn shadows<'a>(style: &'a Style) -> Vec<Rewrite<'a>> {
    let mut rewrites = Vec::new();
    for layer in style.terms.split(|term| term.is_sign(',')) {
        let lengths: Vec<(&Term, f64)> = layer.iter().filter_map(|it| Some((it, pixels(it)?))).collect();
        let is_blurred = lengths.get(2).is_some_and(|(_, blur)| *blur > 0.0) && lengths.len() <= 4;
        if is_blurred && layer.iter().all(|term| term.word() != Some("inset")) {
            let sized = lengths.iter().filter(|(_, size)| *size != 0.0);
            rewrites.extend(sized.map(|(term, _)| scaled(style, term, Subject::Shadow)));
        }
    }
    rewrites
}

fn type_size<'a>(survey: &'a Survey, style: &'a Style) -> Option<(Subject, Vec<Rewrite<'a>>)> {
    let at = style.terms.iter().position(|term| pixels(term).is_some_and(|size| size > 0.0))?;
    let size = &style.terms[at];
    let is_body = survey.styles.effects(style).iter().any(|effect| effect.selects(&["body"]));
    let is_heading = style.selects(&["h1", "h2", "h3", "h4", "h5", "h6"]) || pixels(size)? > SMALLEST_HEADING;
    let subject = if is_heading && !is_body { Subject::Headings } else { Subject::TextSize };
    // A relative size follows its parent already. Only a heading is raised further, and never what is in one.
    if is_relative(size) && !is_body && (subject != Subject::Headings || pixels(size)? < 16.0) {
        return None;
    }
    let in_shorthand = style.terms.get(at + 2).filter(|_| style.terms[at + 1].is_sign('/'));
    let beside = survey.styles.rule_of(style).filter(|it| it.property == "line-height" && !style.is_token());
    let leadings = (beside.filter(|it| survey.is_open(it)).filter_map(|it| Some((it, it.terms.first()?))))
        .chain(in_shorthand.map(|term| (style, term)))
        .filter(|(_, term)| pixels(term).is_some_and(|size| size > 0.0) && !is_relative(term));
    let terms = [(style, size)].into_iter().chain(leadings);
    Some((subject, terms.map(|(style, term)| scaled(style, term, subject)).collect()))
}

fn scaled<'a>(style: &'a Style, term: &Term, subject: Subject) -> Rewrite<'a> {
    let written = style.slice(term.range.clone());
    let length =
        if term.function().is_some_and(|(name, _)| name == "calc") { &written[4..] } else { written };
    Rewrite { style, range: term.range.clone(), text: format!("calc({length} * {})", subject.variable()) }
}

/// About how large a length is on a laptop. `None` for anything else, and for a formula that reads a token.
fn pixels(term: &Term) -> Option<f64> {
    match &term.form {
        Form::Number(number, unit) => match unit.as_str() {
            "px" => Some(*number),
            "pt" => Some(number * 4.0 / 3.0),
            "em" | "rem" => Some(number * 16.0),
            "vw" | "vmax" => Some(number * 12.0),
            "vh" | "vmin" => Some(number * 8.0),
            "" if *number == 0.0 => Some(0.0),
            _ => None,
        },
        Form::Function(name, arguments) if matches!(name.as_str(), "calc" | "clamp" | "min" | "max") => {
            let is_plain = |term: &Term| match &term.form {
                Form::Number(_, unit) => unit != "%",
                Form::Function(name, _) => name != "var" && name != "env",
                Form::Word(_) => false,
                _ => true,
            };
            let largest = terms::descend(arguments).filter_map(pixels).map(f64::abs).reduce(f64::max);
            largest.filter(|_| terms::descend(arguments).all(is_plain))
        }
        _ => None,
    }
}

fn is_relative(term: &Term) -> bool {
    terms::descend(std::slice::from_ref(term))
        .any(|it| matches!(&it.form, Form::Number(_, unit) if unit == "em"))
}

fn is_negative(term: &Term) -> bool {
    matches!(term.form, Form::Number(number, _) if number < 0.0)
}
