//! Tokens that hold bare channels and differ by theme, such as `--link-rgb: 13, 110, 253`.
//!
//! CSS cannot take a colour apart into such a list. So each definition stays and gains a twin that holds a whole
//! colour, and what read the channels reads the twin.

use std::collections::BTreeSet;

use super::Rewrite;
use super::survey::Survey;
use super::swatches::{self, Swatch};
use crate::instant::styles::Style;
use crate::instant::terms;

pub fn rewrite<'a>(swatch: &Swatch<'a>, formula: String) -> Rewrite<'a> {
    match swatch.channels_for {
        Some(_) => twin(swatch.style, &formula),
        None => Rewrite { style: swatch.style, range: swatch.range.clone(), text: formula },
    }
}

/// What the twins among `rewrites` need: a twin for each other definition, and readers.
pub fn complete<'a>(survey: &'a Survey, rewrites: &[Rewrite<'a>]) -> Vec<Rewrite<'a>> {
    let twins: Vec<&Style> =
        rewrites.iter().filter(|it| it.range.is_empty() && it.style.is_token()).map(|it| it.style).collect();
    let tokens: BTreeSet<&str> = twins.iter().map(|style| style.property.as_str()).collect();
    let mut more = Vec::new();
    for token in tokens {
        let mut function = "rgb";
        for style in survey.styles.readers(token).filter(|style| survey.is_open(style)) {
            for term in terms::descend(&style.terms).filter(|it| swatches::channel_token(it) == Some(token)) {
                let Some((name, arguments)) = term.function() else { continue };
                function = name;
                let text = match terms::span(swatches::split_alpha(arguments).1) {
                    Some(alpha) => format!("rgb(from var({token}-color) r g b / {})", style.slice(alpha)),
                    None => format!("var({token}-color)"),
                };
                more.push(Rewrite { style, range: term.range.clone(), text });
            }
        }
        for style in
            survey.styles.definitions(token).filter(|it| twins.iter().all(|twin| twin.index != it.index))
        {
            let alias = style.terms.first().and_then(|term| term.variable());
            more.push(match alias.filter(|alias| twins.iter().any(|twin| twin.property == *alias)) {
                Some(alias) => twin(style, &format!("var({alias}-color)")),
                None => twin(style, &format!("{function}({})", style.text())),
            });
        }
    }
    more
}

fn twin<'a>(style: &'a Style, color: &str) -> Rewrite<'a> {
    let end = style.value.end;
    Rewrite { style, range: end..end, text: format!("; {}-color: {color}", style.property) }
}
