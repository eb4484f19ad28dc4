//! The page's own design tokens as knobs: custom properties that are declared for the whole page or for a theme.

mod lookup;
mod meaning;
mod names;
mod scope;
mod values;

use std::collections::{HashMap, HashSet};

use self::lookup::source_of;
use self::meaning::Meaning;
use self::scope::Scope;
pub(super) use self::values::{spell, wanted_color, with_offer};
use super::cascade::{self, Cascade, Declared};
use super::{Found, Place, Reading};
use crate::model::{CssBinding, Knob, KnobSource, Token};
use crate::page::Page;
use crate::page::css::{self, Read};

/// A page may be anyone's, so its tokens are taken only up to here.
const MOST_TOKENS: usize = 3000;
const MOST_SHORTHANDS: usize = 12;
const SHORTHANDS: [&str; 8] =
    ["background", "border", "border-color", "border-radius", "font", "margin", "outline", "padding"];

/// One property in one theme or breakpoint.
pub(super) struct Entry {
    property: String,
    scope: Scope,
    /// The property that it only passes on. An alias has no knob of its own.
    source: Option<String>,
}

/// Adds a knob for each token that no other knob drives, those that nothing reads last.
pub(super) fn read(page: &Page, reading: &mut Reading) {
    let cascade = Cascade::new(page);
    let driven: HashSet<String> = reading.knobs.iter().filter_map(|found| found.property.clone()).collect();
    let (entries, declarations): (Vec<Entry>, Vec<Declared>) = entries(&cascade, &driven).into_iter().unzip();
    let mut aliases: HashMap<String, Vec<String>> = HashMap::new();
    for alias in entries.iter().filter(|entry| entry.source.is_some()) {
        aliases.entry(source_of(&entries, alias).name()).or_default().push(alias.property.clone());
    }
    let namespace = names::namespace(entries.iter().map(|entry| entry.property.as_str()));
    let sources = entries.iter().zip(declarations).filter(|(entry, _)| entry.source.is_none());
    let mut tokens: Vec<Found> = sources
        .filter_map(|(entry, declared)| {
            knob(
                entry,
                declared,
                &cascade,
                namespace.as_deref(),
                aliases.remove(&entry.name()).unwrap_or_default(),
            )
        })
        .collect();
    tokens.retain(|found| reading.find(&found.knob.name).is_none());
    tokens.sort_by_key(|found| found.knob.token.as_ref().is_some_and(|token| !token.is_used));
    reading.knobs.append(&mut tokens);
    reading.tokens = entries;
}

impl Entry {
    /// The knob's name: the property's, with its theme or breakpoint where it has one.
    fn name(&self) -> String {
        match &self.scope.label {
            Some(label) => format!("{}@{label}", self.property),
            None => self.property.clone(),
        }
    }
}

/// For each property and each of its scopes, the declaration that wins there.
fn entries<'a>(cascade: &'a Cascade, driven: &HashSet<String>) -> Vec<(Entry, Declared<'a>)> {
    let mut entries: Vec<(Entry, Declared)> = Vec::new();
    let mut places: HashMap<&str, Vec<usize>> = HashMap::new();
    let candidates = cascade.declarations().filter(|(_, it)| !driven.contains(&it.property));
    let scoped = candidates.filter_map(|declared| Some((Scope::of(declared)?, declared)));
    for (scope, declared) in scoped.take(MOST_TOKENS) {
        let (block, declaration) = declared;
        let source = css::alias(&block.source.text[declaration.value.clone()]);
        if source.is_none() && is_compiled_away(declared) {
            continue;
        }
        let mut entry = Entry { property: declaration.property.clone(), scope, source };
        let siblings = places.entry(&declaration.property).or_default();
        if let Some(&twin) = siblings.iter().find(|&&at| entries[at].0.scope.rule == entry.scope.rule) {
            if cascade::weight(declared) >= cascade::weight(entries[twin].1) {
                entries[twin].0.source = entry.source;
                entries[twin].1 = declared;
            }
            continue;
        }
        if siblings.iter().any(|&at| entries[at].0.scope.label == entry.scope.label) {
            entry.scope.label = Some(entry.scope.rule.clone());
        }
        siblings.push(entries.len());
        entries.push((entry, declared));
    }
    entries
}

/// Tailwind keeps `--tw-` for its own plumbing, and writes some of a theme's values straight into its rules.
fn is_compiled_away((_, declaration): Declared) -> bool {
    let is_inlined = |theme: &String| {
        theme.contains("inline")
            || theme.contains("reference")
            || ["--breakpoint-", "--shadow-", "--inset-shadow-", "--text-shadow-"]
                .iter()
                .any(|it| declaration.property.starts_with(it))
    };
    declaration.property.starts_with("--tw-")
        || declaration.conditions.iter().filter(|it| it.starts_with("@theme")).any(is_inlined)
}

fn knob(
    entry: &Entry,
    declared: Declared,
    cascade: &Cascade,
    namespace: Option<&str>,
    mut aliases: Vec<String>,
) -> Option<Found> {
    let (block, declaration) = declared;
    let place = Place::new(block, declaration.value.clone());
    if place.is_compiled(place.text()) {
        return None;
    }
    let text = on_one_line(place.text());
    let reads = cascade.reads(&entry.property);
    let is_in_theme =
        declaration.conditions.iter().any(|it| it.starts_with("@theme") || it == "@layer theme");
    let Meaning { control, value, unit, channels_of, group } =
        Meaning::of(&entry.property, &text, &reads, is_in_theme)?;
    let mut seen = HashSet::new();
    aliases.retain(|alias| seen.insert(alias.clone()));
    let token = Token {
        scope: entry.scope.label.clone(),
        text,
        channels_of,
        is_used: cascade.is_used(&entry.property),
        is_generated: false,
        shorthands: shorthands(&entry.property, &reads),
        aliases,
    };
    let knob = Knob {
        name: entry.name(),
        label: names::label(&entry.property, namespace),
        control,
        value,
        draft: None,
        unit: Some(unit.clone()).filter(|unit| !unit.is_empty()),
        group: Some(group.to_owned()),
        file: Some(block.source.path.clone()),
        source: KnobSource::Token,
        css: Some(CssBinding::of(declared, unit)),
        unsavable: place.obstacle(),
        token: Some(token),
        foreign: None,
    };
    Some(Found { declaration: Some(place), ..Found::new(knob) })
}

fn shorthands(property: &str, reads: &[&Read]) -> Vec<(String, String)> {
    let direct =
        reads.iter().filter(|read| read.property == property && SHORTHANDS.contains(&read.by.as_str()));
    direct.take(MOST_SHORTHANDS).map(|read| (read.selector.clone(), read.by.clone())).collect()
}

fn on_one_line(text: &str) -> String {
    text.split(['\r', '\n', '\t'])
        .map(str::trim)
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}
