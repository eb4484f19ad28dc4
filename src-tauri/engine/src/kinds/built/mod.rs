//! What every kind does otherwise on a built site: it is shown the sources, and judged by them.

use super::faults::rejection;
use super::sections::fenced;
use super::{Accepted, Candidate};
use crate::model::{Built, Files, Kind, ProjectPath, Prompt, Result, RunSpec, name_paths};
use crate::page::sources::Sources;

/// Calls `read` with the files in which the run's knobs are written.
pub fn reading<T>(
    spec: &RunSpec,
    files: &dyn Files,
    read: impl FnOnce(&dyn Files) -> Result<T>,
) -> Result<T> {
    match site(spec) {
        Some((built, page)) => read(&Sources::of(files, built, page)?),
        None => read(files),
    }
}

/// Adds the rules of a built site to a kind's own.
pub fn with_rules(spec: &RunSpec, prompt: Prompt) -> Prompt {
    let Some((built, _)) = site(spec) else { return prompt };
    let (lead, output) = match &built.output {
        Some(output) => (include_str!("pages.md"), format!("\nwrites: {output}/")),
        None => (include_str!("styles.md"), String::new()),
    };
    let build = fenced(&format!("command: {}{output}", built.command));
    let wiring = if spec.kind == Kind::Bake { "" } else { include_str!("wiring.md") };
    Prompt { system: format!("{}\n{lead}\n{build}\n\n{wiring}", prompt.system), ..prompt }
}

/// Nothing is built to judge a result, since that would run code which nobody has reviewed.
pub fn judging(
    spec: &RunSpec,
    result: &Candidate,
    judge: impl FnOnce(&Candidate) -> Result<Accepted>,
) -> Result<Accepted> {
    let Some((built, page)) = site(spec) else { return judge(result) };
    let (before, after) = (Sources::of(result.before, built, page)?, Sources::of(result.after, built, page)?);
    let split = |paths: &[ProjectPath]| -> (Vec<_>, Vec<_>) {
        paths.iter().cloned().partition(|it| before.is_generated(it))
    };
    let ((generated, changed), (ignored, outside)) = (split(result.changed), split(result.outside));
    let erased = [generated, ignored].concat();
    if changed.is_empty() && !erased.is_empty() {
        let (names, command) = (name_paths(&erased), &built.command);
        let finding = format!(
            "It edits only {names}, which `{command}` will overwrite. The change belongs in the source."
        );
        return Err(rejection(vec![finding]).with_fix("Retry, and say which source file to change."));
    }
    judge(&Candidate { before: &before, after: &after, changed: &changed, outside: &outside })
}

fn site(spec: &RunSpec) -> Option<(&Built, &ProjectPath)> {
    spec.built.as_ref().zip(spec.page.as_ref())
}
