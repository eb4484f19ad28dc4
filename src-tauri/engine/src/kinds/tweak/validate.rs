//! Whether a tweak's result may be applied. Only what the result makes worse counts against it.

use super::{names_a_token, page_path, request};
use crate::kinds::faults::{State, fallbacks, missing_files, new_faults, rejection};
use crate::kinds::{Accepted, Candidate};
use crate::knobs::{self, FUNCTION, Found, Reading};
use crate::model::{Error, ErrorCode, ProjectPath, Result, RunSpec, name_paths};
use crate::page;

pub fn validate(spec: &RunSpec, result: &Candidate) -> Result<Accepted> {
    let path = page_path(spec)?;
    if result.changed.is_empty() {
        return Err(nothing_changed(result.outside));
    }
    if result.after.read(path)?.is_none() {
        return Err(rejection(vec![format!("It deletes {path}, the page that it was to add knobs to.")]));
    }
    let (before, after) = read_both(path, result)?;

    let loaded = page::loads(result.after, path)?;
    let mut findings = missing_files(path, &loaded, result)?;
    findings.extend(new_faults(before.knob_faults(), after.knob_faults()));
    findings.extend(new_faults(before.wiring_faults(), after.wiring_faults()));
    findings.extend(result.new_script_faults()?);
    if request(spec).is_none() {
        findings.extend(lost_or_repeated(&before.reading, &after.reading));
    }
    let added: Vec<&Found> = after.beyond(&before).collect();
    let is_about_a_token = request(spec).is_some_and(|request| names_a_token(request, &before.page));
    if findings.is_empty() && after.reading.knobs.is_empty() && !is_about_a_token {
        findings.push(format!(
            "It declares no knobs: neither {path} nor a changed file calls {FUNCTION} with any."
        ));
    } else if findings.is_empty() && added.is_empty() && request(spec).is_none() {
        findings.push("It adds no new knob.".to_owned());
    }
    if !findings.is_empty() {
        return Err(rejection(findings));
    }

    let mut notes = notes(&before, &after);
    let mut homes = added.iter().filter_map(|found| found.knob.file.as_ref());
    if let Some(file) = homes.find(|file| *file != path && !loaded.contains(file)) {
        notes.push(format!("The new knobs are in {file}, and show only on a page that loads it."));
    }
    let added_knobs = added.iter().map(|found| found.knob.name.clone()).collect();
    let mut accepted = Accepted { amendments: Vec::new(), added_knobs, notes };
    fallbacks(result, &mut accepted)?;
    Ok(accepted)
}

/// Where the page itself gains no knob, the changed files count as its components.
fn read_both(path: &ProjectPath, result: &Candidate) -> Result<(State, State)> {
    let read = |components| -> Result<_> {
        Ok((State::read(result.before, path, components)?, State::read(result.after, path, components)?))
    };
    let (before, after) = read(&[])?;
    if after.beyond(&before).next().is_some() {
        return Ok((before, after));
    }
    let wider = read(result.changed)?;
    // A tweak of an existing knob may touch other pages, whose knobs are not this page's.
    let is_enough = !after.reading.knobs.is_empty() && wider.1.beyond(&wider.0).next().is_none();
    Ok(if is_enough { (before, after) } else { wider })
}

/// What Ideas may not do to the knobs that were there.
fn lost_or_repeated(before: &Reading, after: &Reading) -> Vec<String> {
    let mut findings = Vec::new();
    for old in &before.knobs {
        let name = &old.knob.name;
        match after.find(name) {
            None => findings.push(format!("The knob “{name}” is gone. Ideas must keep every existing knob.")),
            Some(kept) if kept.knob.control != old.knob.control || kept.property != old.property => {
                findings.push(format!(
                    "The knob “{name}” was altered. Ideas must leave existing knobs as they are."
                ));
            }
            Some(_) => {}
        }
        let is_twin = |new: &&Found| {
            before.find(&new.knob.name).is_none() && new.knob.label.eq_ignore_ascii_case(&old.knob.label)
        };
        let twins = after.knobs.iter().filter(is_twin);
        findings
            .extend(twins.map(|twin| format!("“{}” repeats the existing knob “{name}”.", twin.knob.name)));
    }
    findings
}

/// What the person should know of a result that is accepted all the same.
fn notes(before: &State, after: &State) -> Vec<String> {
    let mut notes = Vec::new();
    for Found { knob: old, .. } in &before.reading.knobs {
        match after.reading.find(&old.name).map(|found| &found.knob) {
            None => notes.push(format!("The knob “{}” was removed.", old.label)),
            Some(new) if !knobs::is_same(&new.control, &new.value, &old.value) => {
                notes.push(format!("“{}” is now set to {}.", new.label, knobs::describe(new, &new.value)));
            }
            Some(_) => {}
        }
    }
    let is_mentioned = |word| after.page.blocks.iter().any(|block| block.mentions(word));
    if !is_mentioned("dc:propschange") && !is_mentioned("dc_on_props_changed") {
        for Found { knob, .. } in after.beyond(before).filter(|found| found.property.is_none()) {
            notes.push(format!("No script listens for changes, so “{}” may do nothing.", knob.label));
        }
    }
    notes
}

fn nothing_changed(outside: &[ProjectPath]) -> Error {
    let message = match outside {
        [] => "The agent finished without changing anything.".to_owned(),
        _ => format!("The agent changed only {}, which a job may not change.", name_paths(outside)),
    };
    Error::new(ErrorCode::NothingChanged, message).with_fix("Retry, or describe the knob that you want.")
}
