//! What a run is for. A kind is a prompt plus a validator.

mod almanac;
mod app;
mod bake;
mod built;
mod chat;
mod element;
mod faults;
mod sections;
mod tweak;

pub use almanac::{MATERIAL, none_yet as no_almanac};
pub use faults::rejection;

use crate::model::{Error, Files, Kind, Knob, KnobSource, ProjectPath, Prompt, Result, RunRecord, RunSpec};

pub fn prompt(spec: &RunSpec, files: &dyn Files) -> Result<Prompt> {
    let prompt = built::reading(spec, files, |files| match spec.kind {
        Kind::Tweak => tweak::prompt(spec, files),
        Kind::Bake => bake::prompt(spec, files),
        Kind::Chat => Ok(chat::prompt(spec, files)),
        Kind::Build | Kind::Ingest | Kind::Garden => almanac::prompt(spec, files),
    })?;
    Ok(built::with_rules(spec, prompt))
}

/// Whether the run is one that no agent should be paid for.
pub fn needs_no_model(spec: &RunSpec, files: &dyn Files) -> bool {
    match spec.kind {
        Kind::Tweak | Kind::Chat | Kind::Build | Kind::Ingest | Kind::Garden => false,
        Kind::Bake => {
            built::reading(spec, files, |files| Ok(bake::needs_no_model(spec, files))).unwrap_or(true)
        }
    }
}

/// Whether the run is a tweak that leaves the choice of knobs to its runner.
pub fn is_ideas(spec: &RunSpec) -> bool {
    spec.kind == Kind::Tweak && tweak::request(spec).is_none()
}

/// The knobs of `dc_set_props` in the sources of the run's page, and in further `components`.
pub fn declared_knobs(spec: &RunSpec, files: &dyn Files, components: &[ProjectPath]) -> Result<Vec<Knob>> {
    let state =
        built::reading(spec, files, |files| faults::State::read(files, tweak::page_path(spec)?, components))?;
    let knobs = state.reading.knobs.into_iter().map(|found| found.knob);
    Ok(knobs.filter(|knob| knob.source == KnobSource::Declared).collect())
}

pub fn title(spec: &RunSpec) -> String {
    let title = spec.title.clone().unwrap_or_else(|| match spec.kind {
        Kind::Tweak => tweak::title(spec),
        Kind::Bake => bake::title(spec),
        Kind::Chat => chat::title(spec),
        Kind::Build | Kind::Ingest | Kind::Garden => almanac::title(spec),
    });
    spec.variant.iter().fold(title, |title, variant| format!("{title} · {}", variant.direction))
}

/// The prompt for one more turn, after a result was refused.
pub fn repair(first: &Prompt, refusal: &Error) -> Prompt {
    let user =
        format!("{}\n{}\n{}\n", first.user, include_str!("repair.md"), sections::fenced(&refusal.message));
    Prompt { system: first.system.clone(), user }
}

/// What to call a run's history entry. Every run of Ideas on a page has the same title, and only its knobs tell it
/// from the others.
pub fn entry_title(run: &RunRecord) -> String {
    let is_generic = run.spec.title.is_none() && run.spec.request.is_none() && !run.added_knobs.is_empty();
    if is_generic { format!("{}: {}", run.title, run.added_knobs.join(", ")) } else { run.title.clone() }
}

/// Whether a run of this kind may change the file. An edit to any other is left out of its result.
pub fn may_change(kind: Kind, path: &ProjectPath) -> bool {
    !kind.keeps_the_almanac() || crate::almanac::holds(path)
}

/// Judges a result by its files alone. Judging an amended result again asks for no more amendments.
pub fn validate(spec: &RunSpec, result: &Candidate) -> Result<Accepted> {
    built::judging(spec, result, |result| match spec.kind {
        Kind::Tweak => tweak::validate(spec, result),
        Kind::Bake => bake::validate(spec, result),
        Kind::Chat => chat::validate(spec, result),
        Kind::Build | Kind::Ingest | Kind::Garden => almanac::validate(result),
    })
}

pub struct Candidate<'a> {
    pub before: &'a dyn Files,
    pub after: &'a dyn Files,
    pub changed: &'a [ProjectPath],
    /// Files or folders that the runner edited outside the run's scope. Those edits are not in `after`.
    pub outside: &'a [ProjectPath],
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Accepted {
    /// Whole files to apply in place of the runner's, such as a page with the fallback added.
    pub amendments: Vec<(ProjectPath, Vec<u8>)>,
    pub added_knobs: Vec<String>,
    /// Sentences for the transcript.
    pub notes: Vec<String>,
}
