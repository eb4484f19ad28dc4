//! The three runs that keep the almanac, and what other kinds are told of it.

use super::faults::rejection;
use super::sections::{fenced, guidance_section};
use super::{Accepted, Candidate};
use crate::almanac::{self, FOLDER, FRONT_PAGE};
use crate::model::{Error, ErrorCode, Files, Kind, Prompt, Result, RunSpec, Topic, one_line};
use crate::project::folder_name;

/// Where an ingest finds its material in the shadow.
pub const MATERIAL: &str = "almanac-material";
const MOST_TOPICS_LISTED: usize = 30;

pub fn title(spec: &RunSpec) -> String {
    let inputs: Vec<_> = spec.inputs.iter().map(|input| folder_name(input)).collect();
    match spec.kind {
        Kind::Build => "Write the almanac".to_owned(),
        Kind::Garden => "Garden the almanac".to_owned(),
        _ if inputs.is_empty() => "Sync the almanac".to_owned(),
        _ => one_line(&format!("Ingest {}", inputs.join(", ")), 100),
    }
}

pub fn prompt(spec: &RunSpec, files: &dyn Files) -> Result<Prompt> {
    let almanac = almanac::read(files)?.ok_or_else(none_yet)?;
    let task = match spec.kind {
        Kind::Build => include_str!("build.md"),
        Kind::Garden => include_str!("garden.md"),
        _ => include_str!("ingest.md"),
    };
    let mut sections = vec![task.trim_end().to_owned()];
    sections.extend(guidance_section(spec));
    let pages: Vec<_> = almanac.pages.iter().map(|page| format!("{}: {}", page.path, page.title)).collect();
    sections.push(format!("## The pages now\n\n{}", fenced(&pages.join("\n"))));
    if !almanac.faults.is_empty() {
        sections.push(format!("## Faults that Fettle has found\n\n{}", fenced(&almanac.faults.join("\n"))));
    }
    Ok(Prompt { system: include_str!("rules.md").to_owned(), user: sections.join("\n\n") + "\n" })
}

/// Changing nothing is valid, and so is leaving a fault that was there.
pub fn validate(result: &Candidate) -> Result<Accepted> {
    if result.changed.is_empty() {
        return Ok(Accepted::default());
    }
    let old = almanac::read(result.before)?.unwrap_or_default().faults;
    let mut faults =
        almanac::read(result.after)?.map_or(vec!["It deletes the whole almanac.".to_owned()], |it| it.faults);
    faults.retain(|fault| !old.contains(fault));
    if faults.is_empty() {
        Ok(Accepted::default())
    } else {
        Err(rejection(faults).with_fix("Retry the job."))
    }
}

/// For a tweak or a chat turn, so that its result stays on brand.
pub fn section(files: &dyn Files) -> Option<String> {
    let topics = almanac::topics(files).ok().filter(|topics| !topics.is_empty());
    if topics.is_none() && files.real_path(&crate::model::ProjectPath::new(FRONT_PAGE).ok()?).is_none() {
        return None;
    }
    let line = |Topic { name, about, pages }: &Topic| {
        let pages: Vec<_> = pages.iter().map(|page| page.as_str()).collect();
        one_line(&format!("{name} ({}): {about}", pages.join(", ")), 400)
    };
    let lines = topics.iter().flatten().take(MOST_TOPICS_LISTED).map(line);
    let lines: Vec<_> = std::iter::once(format!("Front page ({FRONT_PAGE})")).chain(lines).collect();
    Some(format!(
        "## The almanac\n\nThis project keeps its design memory in `{FOLDER}/`. Along with the page's files, read its front \
         page and the one or two pages that bear on this request, and keep to what they say unless the designer asks \
         otherwise. Leave the almanac itself alone unless asked.\n\n{}",
        fenced(&lines.join("\n"))
    ))
}

pub fn none_yet() -> Error {
    Error::new(ErrorCode::NotFound, "This project has no almanac, or its `.gitignore` hides it from jobs.")
        .with_fix("Start one with `fettle init`, or take it out of `.gitignore`.")
}
