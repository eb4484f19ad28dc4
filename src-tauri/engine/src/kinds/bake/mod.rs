//! A bake removes a page's knobs and their wiring, and keeps its saved look.

#[cfg(test)]
mod tests;
mod validate;

pub use validate::validate;

use super::sections::{files_section, guidance_section, knobs_section};
use super::tweak::page_path;
use crate::model::{Error, ErrorCode, Files, Prompt, Result, RunSpec};
use crate::page::Page;
use crate::{instant, knobs};

pub fn title(spec: &RunSpec) -> String {
    spec.page.as_ref().map_or_else(|| "Bake".to_owned(), |page| format!("Bake {page}"))
}

/// A page that cannot be read needs none either: the run fails, and says why.
pub fn needs_no_model(spec: &RunSpec, files: &dyn Files) -> bool {
    let rest = page_path(spec).and_then(|path| instant::after_bake(files, path));
    rest.ok().is_none_or(|page| instant::leftovers(&page).is_empty())
}

/// It speaks of the page as the agent will find it, with the CSS-bound knobs baked already.
pub fn prompt(spec: &RunSpec, files: &dyn Files) -> Result<Prompt> {
    let path = page_path(spec)?;
    if instant::leftovers(&Page::read(files, path)?).is_empty() {
        return Err(Error::new(ErrorCode::NothingChanged, format!("{path} has no knobs to bake.")).with_fix(
            "Bake removes the knobs that a job added. The page's own tokens, and knobs from another tool, are part of its design.",
        ));
    }
    let page = instant::after_bake(files, path)?;
    let traces: String = instant::leftovers(&page).iter().map(|trace| format!("\n- {trace}")).collect();
    let mut sections = vec![include_str!("task.md").trim_end().to_owned()];
    sections.extend(guidance_section(spec));
    sections.extend([
        files_section(spec, &page, files),
        knobs_section(&knobs::read_declared(&page)),
        format!("## Where to start\n{traces}"),
    ]);
    Ok(Prompt { system: include_str!("rules.md").to_owned(), user: sections.join("\n\n") + "\n" })
}
