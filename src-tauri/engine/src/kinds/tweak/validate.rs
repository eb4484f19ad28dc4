//! Whether a tweak's result may be applied. Only what the result makes worse counts against it.

use super::{names_a_token, page_path, request};
use crate::kinds::{Accepted, Candidate};
use crate::knobs::{self, Cascade, FUNCTION, Found, Problem, Reading};
use crate::model::{Error, ErrorCode, Files, ProjectPath, Result, RunSpec, name_paths};
use crate::page::{self, Language, Page, Source, script};

const MOST_FINDINGS_SHOWN: usize = 8;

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
    findings.extend(new_faults(
        before.faults(result.before, result.changed)?,
        after.faults(result.after, result.changed)?,
    ));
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

    let sources = sources(result.after, result.changed)?;
    let amendments: Vec<_> = sources
        .iter()
        .filter_map(|source| Some((source.path.clone(), knobs::with_fallback(source)?)))
        .collect();
    let mut notes = notes(&before, &after);
    let mut homes = added.iter().filter_map(|found| found.knob.file.as_ref());
    if let Some(file) = homes.find(|file| *file != path && !loaded.contains(file)) {
        notes.push(format!("The new knobs are in {file}, and show only on a page that loads it."));
    }
    notes.extend(
        amendments
            .iter()
            .map(|(path, _)| format!("Added a fallback to {path}, so that it works without Fettle.")),
    );
    Ok(Accepted {
        amendments,
        added_knobs: added.iter().map(|found| found.knob.name.clone()).collect(),
        notes,
    })
}

/// A page at one moment, with its knobs.
struct State {
    page: Page,
    reading: Reading,
}

/// Something wrong. Two faults with the same `identity` are the same fault, though its line may have moved.
struct Fault {
    identity: (Option<ProjectPath>, String),
    sentence: String,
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

impl State {
    fn read(files: &dyn Files, path: &ProjectPath, components: &[ProjectPath]) -> Result<Self> {
        let mut page = Page::read(files, path)?;
        components.iter().for_each(|component| page.include(files, component));
        Ok(Self { reading: knobs::read(&page, None), page })
    }

    /// The knobs that `other` does not have.
    fn beyond(&self, other: &Self) -> impl Iterator<Item = &Found> {
        self.reading.knobs.iter().filter(|found| other.reading.find(&found.knob.name).is_none())
    }

    fn faults(&self, files: &dyn Files, changed: &[ProjectPath]) -> Result<Vec<Fault>> {
        let mut faults: Vec<Fault> = self.reading.problems.iter().map(Fault::from).collect();
        let cascade = Cascade::new(&self.page);
        for found in &self.reading.knobs {
            if self.reading.problem(&found.knob.name).is_none() {
                faults
                    .extend(wiring_fault(found, &cascade).map(|text| Fault::new(found.place(), None, text)));
            }
        }
        for source in sources(files, changed)? {
            for block in source.blocks().filter(|block| !block.is_style()) {
                if let Some(cause @ script::Unreadable::Syntax { .. }) = script::syntax_error(&block) {
                    let fault = Fault::from(&Problem::unreadable(&block, cause));
                    if faults.iter().all(|known| known.sentence != fault.sentence) {
                        faults.push(fault);
                    }
                } else if let Some(at) = script::uses(&block, FUNCTION).ok().and_then(|uses| uses.declared_at)
                {
                    let text =
                        format!("A function named {FUNCTION} hides Fettle's own, so no knob would work.");
                    faults.push(Fault::new(Some(source.place(at)), Some(source.path.clone()), text));
                }
            }
        }
        Ok(faults)
    }
}

impl Fault {
    fn new(place: Option<String>, file: Option<ProjectPath>, text: String) -> Self {
        let sentence = place.map_or_else(|| text.clone(), |place| format!("{place}: {text}"));
        Self { identity: (file, text), sentence }
    }
}

impl From<&Problem> for Fault {
    fn from(problem: &Problem) -> Self {
        Self {
            identity: (problem.file().cloned(), problem.text.clone()),
            sentence: problem.to_error().message,
        }
    }
}

fn new_faults(mut before: Vec<Fault>, after: Vec<Fault>) -> impl Iterator<Item = String> {
    after.into_iter().filter_map(move |fault| {
        let old =
            before.iter().position(|old| old.identity == fault.identity).map(|at| before.swap_remove(at));
        old.is_none().then_some(fault.sentence)
    })
}

fn wiring_fault(Found { knob, default, .. }: &Found, cascade: &Cascade) -> Option<String> {
    let name = &knob.name;
    if let Some(reason) = &knob.unsavable {
        return Some(format!("“{name}” could not be saved. {reason}"));
    }
    let css = knob.css.as_ref()?;
    if !cascade.is_used(&css.property) {
        return Some(format!("“{name}” would do nothing: no style on the page uses var({}).", css.property));
    }
    (!knobs::is_same(&knob.control, &knob.value, default)).then(|| {
        let (declared, held) = (knobs::describe(knob, default), knobs::describe(knob, &knob.value));
        format!(
            "“{name}” starts at {declared}, but {} sets {} to {held}. They must agree.",
            css.file, css.property
        )
    })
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

/// What the page would load and not find as the runner left it.
pub fn missing_files(path: &ProjectPath, loaded: &[ProjectPath], result: &Candidate) -> Result<Vec<String>> {
    let loaded_before = page::loads(result.before, path)?;
    let is_there = |files: &dyn Files, path| files.read(path).is_ok_and(|bytes| bytes.is_some());
    let mut findings = Vec::new();
    for file in loaded {
        if result.outside.iter().any(|outside| file == outside || file.is_inside(outside)) {
            findings.push(format!("It needs its edit to {file}, which a job may not change."));
        } else if Language::of(file).is_some()
            && !is_there(result.after, file)
            && (!loaded_before.contains(file) || is_there(result.before, file))
        {
            findings.push(format!("{path} would load {file}, which is not there."));
        }
    }
    Ok(findings)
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

/// Those of `paths` that are there and can hold code.
fn sources(files: &dyn Files, paths: &[ProjectPath]) -> Result<Vec<std::sync::Arc<Source>>> {
    let mut sources = Vec::new();
    for path in paths.iter().filter(|path| Language::of(path).is_some()) {
        sources.extend(files.read(path)?.map(|bytes| Source::new(path, &bytes)));
    }
    Ok(sources)
}

fn nothing_changed(outside: &[ProjectPath]) -> Error {
    let message = match outside {
        [] => "The agent finished without changing anything.".to_owned(),
        _ => format!("The agent changed only {}, which a job may not change.", name_paths(outside)),
    };
    Error::new(ErrorCode::NothingChanged, message).with_fix("Retry, or describe the knob that you want.")
}

pub fn rejection(mut findings: Vec<String>) -> Error {
    if let Some(more @ 1..) = findings.len().checked_sub(MOST_FINDINGS_SHOWN) {
        findings.truncate(MOST_FINDINGS_SHOWN);
        findings.push(format!("There are {more} more."));
    }
    let separator = if findings.len() == 1 { " " } else { "\n- " };
    let message = format!("The agent's result was not applied.{separator}{}", findings.join(separator));
    Error::new(ErrorCode::InvalidResult, message).with_fix("Retry, or describe the knob that you want.")
}
