//! Finds the scripts and styles that are written out in a template. What it links to is an address of the built
//! site, which names no source, so links are left out.

use super::html::{self, Markup};
use super::source::{Code, Language, Part};

/// What opens a tag or an expression in Nunjucks, Liquid, Handlebars, Pug or EJS.
const OPENINGS: [&str; 7] = ["{{", "{%", "{#", "#{", "!{", "#[", "<%"];

/// Whether a template engine would take part of this text for its own.
pub fn opens_a_tag(text: &str) -> bool {
    OPENINGS.iter().any(|opening| text.contains(opening))
}

/// For templates that are HTML with tags of their own in it.
pub(super) fn read(text: &str) -> Markup {
    let mut parts = html::read(text, Language::Html, false).parts;
    parts.retain(|part| matches!(part, Part::Code(_)));
    Markup { parts, ..Markup::default() }
}

/// Pug holds code in the indented lines under `script.` and `style.`.
pub(super) fn read_pug(text: &str) -> Markup {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut end = 0;
    let lines = text.split_inclusive('\n').map(|line| {
        end += line.len();
        (end - line.len(), line.trim_end())
    });
    let mut lines = lines.filter(|(_, line)| !line.is_empty()).peekable();
    let mut parts = Vec::new();
    while let Some((_, line)) = lines.next() {
        let tag = line.trim_start_matches('\u{feff}').trim_start();
        if !tag.ends_with('.') && !tag.starts_with("//") {
            continue;
        }
        let body: Vec<_> =
            std::iter::from_fn(|| lines.next_if(|(_, it)| indent(it) > indent(line))).collect();
        if let (Some(language), Some((start, _)), Some((at, last))) =
            (language(tag), body.first(), body.last())
        {
            let (range, is_deferred) = (*start..at + last.len(), tag.contains("module"));
            parts.push(Part::Code(Code { range, language, conditions: Vec::new(), is_deferred }));
        }
    }
    Markup { parts, ..Markup::default() }
}

fn language(tag: &str) -> Option<Language> {
    let is_data = tag.contains("type") && !tag.contains("javascript") && !tag.contains("module");
    match tag.split(['.', '(', '#']).next()? {
        "script" if !is_data => Some(Language::JavaScript),
        "style" => Some(Language::Css),
        _ => None,
    }
}
