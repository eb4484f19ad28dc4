//! Instant ideas: finds a design's palette and scales in its styles, and wires them to knobs that start at
//! today's look.

mod channels;
mod declare;
mod gradients;
mod palette;
mod scales;
mod subject;
mod survey;
mod swatches;
mod tint;
mod unreached;
mod usage;

use std::ops::Range;

use super::edits::Edits;
use super::styles::Style;
use super::{Outcome, Site, count};
use crate::knobs::{self, Reading};
use crate::model::{Error, ErrorCode, Knob, KnobSource, KnobValue, Result};
use crate::page::color::Color;
use crate::page::outline::Outline;
use crate::page::{Block, Language, Page, Source, origin};
use subject::Subject;
use survey::Survey;

/// A knob must reach about this much of the page, or turning it would show nothing.
const LEAST_WEIGHT: f32 = 0.5;
const FEW_ELEMENTS: usize = 25;

pub fn ideas(site: Site) -> Result<Outcome> {
    let page = Page::read(site.files, site.page)?;
    // An app's shell, such as SvelteKit's, serves as well as a page.
    let mut shells = page.sources.iter().take(if page.app.is_some() { usize::MAX } else { 1 });
    let source = shells.find(|source| Language::of(&source.path) == Some(Language::Html));
    let source = source.ok_or_else(|| no_html(site, &page))?;
    let (outline, reading) = (Outline::read(&source.text), knobs::read(&page, None));
    let survey = Survey::new(site, &page, &outline, &reading);

    let mut ideas = palette::find(&survey);
    ideas.extend(scales::find(&survey));
    // A page that a script draws has no elements to count, and only its scripts' words to go by.
    let is_drawn = outline.elements.len() < FEW_ELEMENTS && page.blocks.iter().any(|it| !it.is_style());
    let least = if is_drawn { 0.0 } else { LEAST_WEIGHT };
    ideas.retain(|idea| idea.weight > least && !idea.is_repeat(&survey, &reading));
    let shared = shared_knobs(&survey, &reading);
    if ideas.is_empty() && shared.is_empty() {
        return Err(nothing_found(site, &reading));
    }

    let home = home(&ideas);
    let mut edits = wire(&survey, &ideas, home);
    let declarations: Vec<_> =
        ideas.iter().map(|it| format!("{}: {};", it.subject.property(), it.value)).collect();
    let all = || shared.iter().chain(&ideas);
    let entries: Vec<_> = all().map(|idea| idea.subject.entry(&idea.value)).collect();
    declare::declare(&mut edits, (source, &outline), home, &declarations, &entries);
    let (files, mut report) = (edits.into_files(), report(all()));
    if let Some(accent) = all().find(|it| it.subject == Subject::Accent).and_then(|it| Color::read(&it.value))
        && let places @ [_, ..] = &unreached::places(site, &page, accent)?[..]
    {
        report +=
            &format!("\n\nThese keep the old accent, since no knob can reach them:\n\n{}", places.join("\n"));
    }
    let edited = page.sources.iter().filter(|source| files.iter().any(|(path, _)| *path == source.path));
    for Source { path, .. } in edited.map(AsRef::as_ref).filter(|it| origin::is_compiled(it, site.files)) {
        report +=
            &format!("\n\n`{path}` is compiled. Compiling it again would drop these knobs and their values.");
    }
    Ok(Outcome { files, report })
}

/// One knob, and the values that are to follow it.
struct Idea<'a> {
    subject: Subject,
    value: String,
    weight: f32,
    rewrites: Vec<Rewrite<'a>>,
}

#[derive(Clone)]
struct Rewrite<'a> {
    style: &'a Style<'a>,
    range: Range<usize>,
    text: String,
}

impl Idea<'_> {
    fn new(subject: Subject, value: String) -> Self {
        Self { subject, value, weight: 0.0, rewrites: Vec::new() }
    }

    fn is_repeat(&self, survey: &Survey, reading: &Reading) -> bool {
        let is_same_color =
            |value: &KnobValue| matches!(value, KnobValue::Text(it) if it.eq_ignore_ascii_case(&self.value));
        survey.styles.definitions(&self.subject.property()).next().is_some()
            || declared(reading).any(|knob| self.subject.is_served_by(knob) || is_same_color(&knob.value))
    }
}

fn declared(reading: &Reading) -> impl Iterator<Item = &Knob> {
    reading.knobs.iter().map(|found| &found.knob).filter(|knob| knob.source == KnobSource::Declared)
}

/// The knobs that another page has wired into a stylesheet of this one. They only need declaring.
fn shared_knobs<'a>(survey: &Survey, reading: &Reading) -> Vec<Idea<'a>> {
    let lacking = Subject::ALL.into_iter().filter(|it| !declared(reading).any(|knob| it.is_served_by(knob)));
    let wired = lacking.filter_map(|subject| {
        let property = subject.property();
        let definition = survey.styles.definitions(&property).last()?;
        survey.styles.readers(&property).next().map(|_| Idea::new(subject, definition.text().to_owned()))
    });
    wired.collect()
}

/// The stylesheet that is to declare the properties: a file, since other pages may load it too, and of those
/// the one with most to change.
fn home<'a>(ideas: &[Idea<'a>]) -> Option<&'a Block> {
    let mut tallies: Vec<(&Block, usize)> = Vec::new();
    let blocks = ideas.iter().flat_map(|idea| &idea.rewrites).filter_map(|rewrite| rewrite.style.block);
    for block in blocks.filter(|block| block.conditions.iter().all(|it| knobs::always_holds(it))) {
        match tallies.iter_mut().find(|(known, _)| std::ptr::eq(*known, block)) {
            Some((_, tally)) => *tally += 1,
            None => tallies.push((block, 1)),
        }
    }
    tallies.into_iter().max_by_key(|(block, tally)| (is_file(block), *tally)).map(|(block, _)| block)
}

fn is_file(block: &Block) -> bool {
    Language::of(&block.source.path) == Some(Language::Css)
}

fn wire(survey: &Survey, ideas: &[Idea], home: Option<&Block>) -> Edits {
    let mut rewrites = Vec::new();
    for idea in ideas {
        let with_default = format!("var({}, {})", idea.subject.property(), idea.value);
        for mut rewrite in idea.rewrites.iter().cloned() {
            // Another page may load this file without the one that declares the property.
            let is_away = |block| is_file(block) && !home.is_some_and(|home| std::ptr::eq(home, block));
            if rewrite.style.block.is_some_and(is_away) {
                rewrite.text = rewrite.text.replace(&idea.subject.variable(), &with_default);
            }
            rewrites.push(rewrite);
        }
    }
    rewrites.extend(channels::complete(survey, &rewrites));
    rewrites.extend(gradients::keep_blending(survey, &rewrites));

    let mut edits = Edits::default();
    for Rewrite { style, range, text } in rewrites {
        // A minifier leaves no space in `1px#fff` or `1em.5em`, and a function's name would run into it.
        let runs_on = !range.is_empty() && style.source.text[..range.start].ends_with(char::is_alphanumeric);
        edits.replace(style.source, range, if runs_on { format!(" {text}") } else { text });
    }
    edits
}

fn report<'a>(ideas: impl Iterator<Item = &'a Idea<'a>>) -> String {
    let mut lines = vec!["These knobs start at today's look:\n".to_owned()];
    for Idea { subject, value, rewrites, .. } in ideas {
        let (about, places) =
            (subject.about(), rewrites.chunk_by(|a, b| a.style.index == b.style.index).count());
        lines.push(match about.range {
            _ if places == 0 => format!("- **{}** is shared with another page.", about.label),
            None => {
                format!("- **{}** moves `{value}` and its tints in {}.", about.label, count(places, "place"))
            }
            Some(_) => format!("- **{}** scales {}.", about.label, count(places, "value")),
        });
    }
    lines.join("\n")
}

fn no_html(site: Site, page: &Page) -> Error {
    let (reason, fix) = match page.app.as_ref().and_then(|app| app.framework.name()) {
        Some(name) => (
            format!("an app made with {name} has none"),
            "Turn the app's design tokens, which are knobs already, or ask an agent for Ideas.",
        ),
        None => (format!("{} is not one", site.page), "Choose the page that loads it."),
    };
    Error::new(ErrorCode::BadInput, format!("Instant ideas needs an HTML page, and {reason}.")).with_fix(fix)
}

fn nothing_found(site: Site, reading: &Reading) -> Error {
    let message = match declared(reading).next() {
        Some(_) => format!("{} already has every knob that Instant ideas can find.", site.page),
        None => {
            format!("Instant ideas found no colours or sizes in the project's own styles for {}.", site.page)
        }
    };
    Error::new(ErrorCode::NothingChanged, message)
        .with_fix("An agent can add other knobs: describe the one that you want.")
}
