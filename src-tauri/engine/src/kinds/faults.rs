//! What a result may have broken, for the kinds' validators. Only what it makes worse counts against it.

use super::{Accepted, Candidate};
use crate::knobs::{self, Cascade, FUNCTION, Found, Problem, Reading};
use crate::model::{Error, ErrorCode, Files, ProjectPath, Result};
use crate::page::{self, Language, Page, Source, script};

const MOST_FINDINGS_SHOWN: usize = 8;

/// A page at one moment, with its knobs.
pub struct State {
    pub page: Page,
    pub reading: Reading,
}

/// Something wrong. Two faults with the same `identity` are the same fault, though its line may have moved.
pub struct Fault {
    identity: (Option<ProjectPath>, String),
    sentence: String,
}

impl State {
    pub fn read(files: &dyn Files, path: &ProjectPath, components: &[ProjectPath]) -> Result<Self> {
        let mut page = Page::read(files, path)?;
        components.iter().for_each(|component| page.include(files, component));
        Ok(Self { reading: knobs::read(&page, None), page })
    }

    /// A page that is not there yet has neither knobs nor faults.
    pub fn read_or_blank(files: &dyn Files, path: &ProjectPath) -> Result<Self> {
        if files.read(path)?.is_some() {
            return Self::read(files, path, &[]);
        }
        Self::read(&std::collections::BTreeMap::from([(path.clone(), Vec::new())]), path, &[])
    }

    /// The knobs that `other` does not have.
    pub fn beyond(&self, other: &Self) -> impl Iterator<Item = &Found> {
        self.reading.knobs.iter().filter(|found| other.reading.find(&found.knob.name).is_none())
    }

    /// The declarations that cannot be read.
    pub fn knob_faults(&self) -> Vec<Fault> {
        self.reading.problems.iter().map(Fault::from).collect()
    }

    /// The knobs that can be read, but would not work.
    pub fn wiring_faults(&self) -> Vec<Fault> {
        let cascade = Cascade::new(&self.page);
        let sound =
            self.reading.knobs.iter().filter(|found| self.reading.problem(&found.knob.name).is_none());
        sound
            .filter_map(|found| Some(Fault::new(found.place(), None, wiring_fault(found, &cascade)?)))
            .collect()
    }
}

impl Candidate<'_> {
    pub fn new_script_faults(&self) -> Result<impl Iterator<Item = String>> {
        Ok(new_faults(script_faults(self.before, self.changed)?, script_faults(self.after, self.changed)?))
    }
}

fn script_faults(files: &dyn Files, changed: &[ProjectPath]) -> Result<Vec<Fault>> {
    let mut faults = Vec::new();
    for source in sources(files, changed)? {
        for block in source.blocks().filter(|block| !block.is_style()) {
            if let Some(cause @ script::Unreadable::Syntax { .. }) = script::syntax_error(&block) {
                faults.push(Fault::from(&Problem::unreadable(&block, cause)));
            } else if let Some(at) = script::uses(&block, FUNCTION).ok().and_then(|uses| uses.declared_at) {
                let text = format!("A function named {FUNCTION} hides Fettle's own, so no knob would work.");
                faults.push(Fault::new(Some(source.place(at)), Some(source.path.clone()), text));
            }
        }
    }
    Ok(faults)
}

/// Amends each changed file that declares knobs, so that it works without Fettle.
pub fn fallbacks(result: &Candidate, accepted: &mut Accepted) -> Result<()> {
    for source in sources(result.after, result.changed)? {
        if let Some(amended) = knobs::with_fallback(&source) {
            accepted
                .notes
                .push(format!("Added a fallback to {}, so that it works without Fettle.", source.path));
            accepted.amendments.push((source.path.clone(), amended));
        }
    }
    Ok(())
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

pub fn new_faults(mut before: Vec<Fault>, after: Vec<Fault>) -> impl Iterator<Item = String> {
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

/// What the page would load and not find as the runner left it.
pub fn missing_files(path: &ProjectPath, loaded: &[ProjectPath], result: &Candidate) -> Result<Vec<String>> {
    let loaded_before = page::loads(result.before, path).unwrap_or_default();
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

/// Those of `paths` that are there and can hold code.
fn sources(files: &dyn Files, paths: &[ProjectPath]) -> Result<Vec<std::sync::Arc<Source>>> {
    let mut sources = Vec::new();
    for path in paths.iter().filter(|path| Language::of(path).is_some()) {
        sources.extend(files.read(path)?.map(|bytes| Source::new(path, &bytes)));
    }
    Ok(sources)
}

pub fn rejection(mut findings: Vec<String>) -> Error {
    // Two checks, or two pages, may come upon the same fault.
    let mut seen = std::collections::HashSet::new();
    findings.retain(|finding| seen.insert(finding.clone()));
    if let Some(more @ 1..) = findings.len().checked_sub(MOST_FINDINGS_SHOWN) {
        findings.truncate(MOST_FINDINGS_SHOWN);
        findings.push(format!("There are {more} more."));
    }
    let separator = if findings.len() == 1 { " " } else { "\n- " };
    let message = format!("The agent's result was not applied.{separator}{}", findings.join(separator));
    Error::new(ErrorCode::InvalidResult, message).with_fix("Retry, or describe the knob that you want.")
}
