//! The knobs of a built page: written in its sources, and driven in what the build made of them.

use super::cascade::{self, Cascade, Declared};
use super::{Found, Reading, is_same, read_with_tokens, tokens};
use crate::model::{CssBinding, ProjectPath};
use crate::page::Page;

/// `is_unbuilt` says of a source that it has changed since `output` was built. A token that cannot be traced to
/// a source keeps the generated file as its own.
pub fn read_built(
    sources: &Page,
    output: &Page,
    live: Option<&serde_json::Value>,
    is_unbuilt: impl Fn(&ProjectPath) -> bool,
) -> Reading {
    let mut reading = read_with_tokens(sources, live);
    let mut written: Vec<Found> = reading.knobs.extract_if(.., |found| found.knob.token.is_some()).collect();
    let (source_cascade, output_cascade) = (Cascade::new(sources), Cascade::new(output));
    for found in &mut reading.knobs {
        let is_ambiguous = found.declaration.is_some() && !is_declared_once(found, &source_cascade);
        let Some(css) = &mut found.knob.css else { continue };
        if is_ambiguous {
            found.knob.value = found.default.clone();
            found.knob.unsavable.get_or_insert(format!("The sources declare {} more than once, and only the build knows which counts. Keep one declaration.", css.property));
        }
        if let Some(declared) = output_cascade.base(&css.property) {
            *css = CssBinding::of(declared, css.unit.clone());
        }
    }

    tokens::read(output, &mut reading);
    for shown in reading.knobs.iter_mut().filter(|found| found.knob.token.is_some()) {
        let is_its_source = |source: &Found| {
            // Another value means that the page gets the token from somewhere else, such as a library.
            let agrees = is_same(&shown.knob.control, &source.knob.value, &shown.knob.value);
            source.knob.name == shown.knob.name
                && (agrees || source.knob.file.as_ref().is_some_and(&is_unbuilt))
                && is_declared_once(source, &source_cascade)
        };
        if let Some(at) = written.iter().position(is_its_source) {
            let mut source = written.swap_remove(at);
            let bindings = shown.knob.css.take().zip(source.knob.css);
            source.knob.css = bindings.map(|(shown, own)| CssBinding { unit: own.unit, ..shown });
            if let (Some(own), Some(shown)) = (&mut source.knob.token, &shown.knob.token) {
                (own.is_used, own.shorthands) = (shown.is_used, shown.shorthands.clone());
            }
            *shown = source;
        }
    }
    reading
}

/// The order in which a build joins its sources is not known, so of two declarations either may win.
fn is_declared_once(token: &Found, sources: &Cascade) -> bool {
    let Some((css, place)) = token.knob.css.as_ref().zip(token.declaration.as_ref()) else { return false };
    let rule = |(_, it): Declared| {
        let conditions = it.conditions.iter().filter(|it| !cascade::always_holds(it)).cloned();
        (Vec::from_iter(conditions), cascade::root_weight(it).is_none().then(|| it.selectors.clone()))
    };
    let rivals: Vec<Declared> =
        sources.declarations().filter(|(_, it)| it.property == css.property).collect();
    let own =
        rivals.iter().find(|(block, it)| place.source.path == block.source.path && place.range == it.value);
    own.is_some_and(|own| rivals.iter().filter(|rival| rule(**rival) == rule(*own)).count() == 1)
}
