//! The parts that the kinds' prompts share.

use serde_json::{Value, json};

use crate::knobs::{self, Found, Reading};
use crate::model::{Files, RunSpec};
use crate::page::{Page, Source, origin};

const MOST_FILES_LISTED: usize = 40;
const ALL_FILES: &str =
    "The first file is the page. The rest are the local scripts and stylesheets that it loads, in order.";
const SOME_FILES: &str = "The first file is the page. Its entry, its stylesheets and its knobs' files follow, then what \
                          else it loads, nearest to the route first.";

pub fn guidance_section(spec: &RunSpec) -> Option<String> {
    let guidance = fenced(spec.guidance.as_deref()?.trim());
    Some(format!("## The designer's guidance\n\nFollow it within the rules.\n\n{guidance}"))
}

pub fn files_section(spec: &RunSpec, page: &Page, files: &dyn Files) -> String {
    let knobs = knobs::read(page, None).knobs;
    let line = |source: &Source| {
        let is_bound_here =
            |found: &Found| found.knob.css.as_ref().is_some_and(|css| css.file == source.path);
        file_line(source, files, knobs.iter().any(is_bound_here))
    };
    let (lead, listed) = if page.sources.len() <= MOST_FILES_LISTED {
        (ALL_FILES, page.sources.iter().map(AsRef::as_ref).collect())
    } else {
        // The page, its entry, the stylesheets and the knobs' own files must not be among those that are cut.
        let is_needed = |source: &&Source| {
            page.sources.iter().take(2).any(|it| it.path == source.path)
                || source.path.extension().ends_with("css")
                || knobs.iter().any(|it| it.knob.file.as_ref() == Some(&source.path))
        };
        let needed = page.sources.iter().map(AsRef::as_ref).filter(is_needed).take(MOST_FILES_LISTED);
        let nearest = page.nearest_to(spec.address.as_deref().unwrap_or("/")).into_iter();
        let others = nearest.filter(|source| !is_needed(source)).take(MOST_FILES_LISTED);
        (SOME_FILES, needed.chain(others).collect::<Vec<_>>())
    };
    let mut lines: Vec<String> = listed.into_iter().map(line).collect();
    if let Some(more @ 1..) = page.sources.len().checked_sub(lines.len()) {
        lines.push(format!("and {more} more"));
    }
    format!("## The page\n\n{lead}\n\n{}", fenced(&lines.join("\n")))
}

fn file_line(source: &Source, files: &dyn Files, holds_knobs: bool) -> String {
    if origin::is_stand_in(source) {
        return format!("{} (compiled: do not edit)", source.path);
    }
    let (size, lines) = (source.text.len(), source.text.lines().count().max(1));
    let caution = if origin::is_library(source) || source.path.name().contains(".min.") {
        "; a library or minified: do not edit"
    } else if !source.is_utf8 {
        "; not UTF-8: do not edit"
    } else if origin::is_compiled(source, files) && holds_knobs {
        "; compiled, but the knobs are wired here: edit it in place"
    } else if origin::is_compiled(source, files) {
        "; compiled: do not edit"
    } else if size > 60_000 || (size > 10_000 && size / lines > 500) {
        "; large: search it, do not read it whole"
    } else {
        ""
    };
    format!("{} ({} KB{caution})", source.path, size.div_ceil(1000))
}

pub fn knobs_section(reading: &Reading) -> String {
    let broken = reading.problems.iter().filter_map(|problem| problem.knob.as_ref());
    let entries = reading.knobs.iter().map(summary).chain(broken.map(|name| json!({ "name": name })));
    let lines: Vec<String> = entries.map(|entry| entry.to_string()).collect();
    let list = if lines.is_empty() { "None.".to_owned() } else { fenced(&lines.join("\n")) };
    format!("## Knobs that the page already has\n\n{list}")
}

fn summary(Found { knob, property, .. }: &Found) -> Value {
    let mut summary = json!({ "name": knob.name, "label": knob.label });
    let rest = json!({ "value": knob.value, "css": property, "group": knob.group, "file": knob.file });
    for part in [json!(knob.control), rest] {
        for (key, value) in part.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
            summary[key] = value.clone();
        }
    }
    summary
}

/// The fence is longer than any in the text, so that nothing in the text can close it.
pub fn fenced(text: &str) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}text\n{text}\n{fence}")
}
