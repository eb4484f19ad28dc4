//! What the runner is told: the standing rules, the task, and enough about the page to start at once.

use super::{names_a_token, page_path, request};
use crate::kinds::app;
use crate::kinds::element::element_section;
use crate::kinds::sections::{fenced, files_section, guidance_section, knobs_section};
use crate::knobs;
use crate::model::{Error, ErrorCode, Files, Prompt, Result, RunSpec};
use crate::page::{Language, Page};

pub fn prompt(spec: &RunSpec, files: &dyn Files) -> Result<Prompt> {
    let path = page_path(spec)?;
    let page = Page::read(files, path)?;
    let refuse = |reason: &str, fix: &str| {
        Err(Error::new(ErrorCode::BadInput, format!("{path} {reason}."))
            .with_fix(fix)
            .with_paths(vec![path.clone()]))
    };
    if Language::of(path).is_none() && page.app.is_none() {
        return refuse("cannot hold knobs", "Choose an HTML page, a component, a script or a stylesheet.");
    }
    if page.sources.first().is_some_and(|source| !source.is_utf8) {
        return refuse("is not UTF-8 text", "Save it as UTF-8 in your editor, then try again.");
    }

    let mut sections = vec![match request(spec) {
        Some(request) => format!("{}\n{}", include_str!("described.md"), fenced(request)),
        None => include_str!("ideas.md").trim_end().to_owned(),
    }];
    if request(spec).is_some_and(|request| names_a_token(request, &page)) {
        sections.push(include_str!("token.md").trim_end().to_owned());
    }
    sections.extend(element_section(spec));
    sections.extend(super::variant::section(spec));
    sections.extend(guidance_section(spec));
    sections.extend(crate::kinds::almanac::section(files));
    sections.extend(app::route_section(spec, Some(&page)));
    sections.extend([files_section(spec, &page, files), knobs_section(&knobs::read(&page, None))]);
    let system = [include_str!("role.md"), include_str!("../knobs.md"), include_str!("rules.md")].join("\n");
    Ok(Prompt { system: system + &app::wiring(Some(&page)), user: sections.join("\n\n") + "\n" })
}
