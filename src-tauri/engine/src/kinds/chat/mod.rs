//! A chat turn answers a message, and may change anything that a job may.

#[cfg(test)]
mod tests;

use super::element::element_section;
use super::faults::{State, fallbacks, missing_files, new_faults, rejection};
use super::sections::{files_section, guidance_section, knobs_section};
use super::{Accepted, Candidate, app};
use crate::knobs;
use crate::model::{Files, ProjectPath, Prompt, Result, RunSpec, one_line};
use crate::page::{self, Language, Page};

pub fn title(spec: &RunSpec) -> String {
    spec.request.as_ref().map_or_else(|| "A picture".to_owned(), |message| one_line(message, 100))
}

pub fn prompt(spec: &RunSpec, files: &dyn Files) -> Prompt {
    let page = spec.page.as_ref().and_then(|path| Page::read(files, path).ok());
    let mut sections = Vec::from_iter(guidance_section(spec));
    sections.extend(app::route_section(spec, page.as_ref()));
    sections.extend(super::almanac::section(files));
    sections.extend(
        page.iter()
            .flat_map(|page| [files_section(spec, page, files), knobs_section(&knobs::read(page, None))]),
    );
    sections.extend(element_section(spec));
    let message = spec.request.as_deref().unwrap_or("(The designer sent only a picture.)");
    sections.push(format!("## The designer's message\n\n{message}"));
    let system = [include_str!("rules.md"), include_str!("../knobs.md")].join("\n");
    Prompt { system: system + &app::wiring(page.as_ref()), user: sections.join("\n\n") + "\n" }
}

/// A person asked for the change in their own words, so only what breaks the page counts against it. A knob that
/// it leaves idle is a note.
pub fn validate(spec: &RunSpec, result: &Candidate) -> Result<Accepted> {
    let (mut findings, mut accepted) = (Vec::new(), Accepted::default());
    let is_kept = |path: &&ProjectPath| result.after.read(path).is_ok_and(|bytes| bytes.is_some());
    let changed_pages = result.changed.iter().filter(|path| Language::of(path) == Some(Language::Html));
    let pages = std::collections::BTreeSet::from_iter(spec.page.iter().chain(changed_pages).filter(is_kept));
    for path in pages.into_iter().filter(|_| !result.changed.is_empty()) {
        let (before, after) =
            (State::read_or_blank(result.before, path)?, State::read(result.after, path, &[])?);
        findings.extend(missing_files(path, &page::loads(result.after, path)?, result)?);
        findings.extend(new_faults(before.knob_faults(), after.knob_faults()));
        accepted.notes.extend(new_faults(before.wiring_faults(), after.wiring_faults()));
        accepted.added_knobs.extend(after.beyond(&before).map(|found| found.knob.name.clone()));
    }
    findings.extend(result.new_script_faults()?);
    if !findings.is_empty() {
        return Err(rejection(findings).with_fix("Ask the chat to try again; it is told what was wrong."));
    }
    for list in [&mut accepted.notes, &mut accepted.added_knobs] {
        let mut seen = std::collections::HashSet::new();
        list.retain(|item| seen.insert(item.clone()));
    }
    fallbacks(result, &mut accepted)?;
    Ok(accepted)
}
