//! Whether a bake's result may be applied: no trace of a knob is left, and nothing was broken on the way.

use std::collections::{BTreeMap, BTreeSet};

use crate::instant::{self, Styles};
use crate::kinds::faults::{missing_files, rejection};
use crate::kinds::tweak::page_path;
use crate::kinds::{Accepted, Candidate};
use crate::knobs::{self, Problem};
use crate::model::{Error, Overlay, Result, RunSpec};
use crate::page::{self, Page, script};

pub fn validate(spec: &RunSpec, result: &Candidate) -> Result<Accepted> {
    let path = page_path(spec)?;
    if result.after.read(path)?.is_none() {
        return Err(refusal(vec![format!("It deletes {path}, the page that it was to bake.")]));
    }
    // Fettle added the fallback, so Fettle takes it away where the agent did not.
    let amendments = instant::remove_fallbacks(&Page::read(result.after, path)?);
    let above: BTreeMap<_, _> =
        amendments.iter().map(|(path, bytes)| (path.clone(), Some(bytes.clone()))).collect();
    let (before, after) =
        (Page::read(result.before, path)?, Page::read(&Overlay { below: result.after, above }, path)?);

    let mut findings = instant::leftovers(&after);
    findings.extend(missing_files(path, &page::loads(result.after, path)?, result)?);
    findings.extend(missing_properties(&before, &after));
    findings.extend(lost_knobs(&before, &after));
    let broken_before = syntax_errors(&before, result);
    let is_new = |problem: &Problem| broken_before.iter().all(|old| old.text != problem.text);
    findings.extend(syntax_errors(&after, result).into_iter().filter(is_new).map(|it| it.to_error().message));
    if findings.is_empty() {
        Ok(Accepted { amendments, ..Accepted::default() })
    } else {
        Err(refusal(findings))
    }
}

/// Custom properties that a stylesheet or a script gave a value, and that are now read but never set.
fn missing_properties(before: &Page, after: &Page) -> Vec<String> {
    let (styles_before, styles) = (Styles::read(before), Styles::read(after));
    let is_set = |property: &str, styles: &Styles, page: &Page| {
        styles.definitions(property).next().is_some()
            || page.blocks.iter().any(|block| !block.is_style() && block.mentions(property))
    };
    let mut seen = BTreeSet::new();
    let reads = styles.all.iter().flat_map(|style| style.reads().map(move |property| (style, property)));
    (reads.filter(|(_, property)| seen.insert(*property)))
        .filter(|(_, property)| !is_set(property, &styles, after) && is_set(property, &styles_before, before))
        .map(|(style, property)| {
            format!("{}: It reads {property}, which is no longer set.", style.source.place(style.value.start))
        })
        .collect()
}

/// Knobs from another tool are the page's own, and stay.
fn lost_knobs(before: &Page, after: &Page) -> Vec<String> {
    let keys = |page| knobs::read(page, None).knobs.into_iter().filter_map(|it| Some(it.knob.foreign?.key));
    let kept: BTreeSet<_> = keys(after).collect();
    let lost = keys(before).filter(|key| !kept.contains(key));
    lost.map(|key| format!("It removes “{key}”, a knob that the page was made with.")).collect()
}

fn syntax_errors(page: &Page, result: &Candidate) -> Vec<Problem> {
    let scripts = page.blocks.iter().filter(|it| !it.is_style() && result.changed.contains(&it.source.path));
    scripts.filter_map(|block| Some(Problem::unreadable(block, script::syntax_error(block)?))).collect()
}

fn refusal(findings: Vec<String>) -> Error {
    rejection(findings).with_fix("Retry. Your knobs are still in place.")
}
