//! Keeps gradients as they were. One of plain colours blends in sRGB, but a single relative colour would make
//! it blend in Oklab, so it is told to go on as before.

use std::collections::HashSet;

use super::Rewrite;
use super::survey::Survey;
use super::swatches::is_modern;
use crate::instant::terms::{self, Form, Term};

const GEOMETRY: [&str; 9] = [
    "to",
    "at",
    "from",
    "circle",
    "ellipse",
    "closest-side",
    "closest-corner",
    "farthest-side",
    "farthest-corner",
];

pub fn keep_blending<'a>(survey: &'a Survey, rewrites: &[Rewrite]) -> Vec<Rewrite<'a>> {
    let relative: Vec<&Rewrite> = rewrites.iter().filter(|it| it.text.contains("(from ")).collect();
    let touched: HashSet<usize> = relative.iter().map(|rewrite| rewrite.style.index).collect();
    let mut more = Vec::new();
    for style in survey.open().filter(|style| style.text().contains('(')) {
        for gradient in terms::descend(&style.terms) {
            let Some((_, arguments)) = gradient.function().filter(|(name, _)| name.ends_with("-gradient"))
            else {
                continue;
            };
            let origins = survey.styles.origins(arguments);
            let is_inside =
                |it: &&Rewrite| it.style.index == style.index && gradient.range.contains(&it.range.start);
            let would_change =
                relative.iter().any(is_inside) || origins.iter().any(|it| touched.contains(&it.index));
            let mut all =
                terms::descend(arguments).chain(origins.iter().flat_map(|it| terms::descend(&it.terms)));
            if !would_change || all.any(|term| is_modern(term) || term.word() == Some("in")) {
                continue;
            }
            let Some(first) = arguments.first() else { continue };
            let text = if is_geometry(survey, first) { "in srgb " } else { "in srgb, " };
            more.push(Rewrite { style, range: first.range.start..first.range.start, text: text.to_owned() });
        }
    }
    more
}

fn is_geometry(survey: &Survey, first: &Term) -> bool {
    let origins = survey.styles.origins(std::slice::from_ref(first));
    let fallback = first.function().filter(|_| first.variable().is_some()).and_then(|(_, it)| it.get(2));
    let mut leads =
        [first].into_iter().chain(fallback).chain(origins.iter().filter_map(|it| it.terms.first()));
    leads.find(|term| term.variable().is_none()).is_some_and(|term| match &term.form {
        Form::Number(..) => true,
        Form::Word(word) => GEOMETRY.contains(&word.as_str()),
        Form::Function(name, _) => name == "calc",
        _ => false,
    })
}
