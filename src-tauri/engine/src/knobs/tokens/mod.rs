//! The page's own design tokens as knobs: custom properties that are declared for the whole page or for a theme.

mod meaning;
mod scope;

use std::collections::{HashMap, HashSet};

use self::meaning::Meaning;
use self::scope::Scope;
use super::cascade::{self, Cascade, Declared};
use super::{Found, Place, Reading};
use crate::model::{Control, CssBinding, Error, ErrorCode, Knob, KnobSource, KnobValue, Result, Token};
use crate::page::Page;
use crate::page::color::Color;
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
    let sources = entries.iter().zip(declarations).filter(|(entry, _)| entry.source.is_none());
    let mut tokens: Vec<Found> = sources
        .filter_map(|(entry, declared)| {
            knob(entry, declared, &cascade, aliases.remove(&entry.name()).unwrap_or_default())
        })
        .collect();
    tokens.retain(|found| reading.find(&found.knob.name).is_none());
    tokens.sort_by_key(|found| found.knob.token.as_ref().is_some_and(|token| !token.is_used));
    reading.knobs.append(&mut tokens);
    reading.tokens = entries;
}

impl Reading {
    /// The knob that a person means by a name and perhaps a theme or breakpoint. An alias leads to its source.
    pub fn meant(&self, name: &str, wanted: Option<&str>) -> Result<Option<&Found>> {
        if !name.starts_with("--") && self.find(name).is_none() {
            return self.meant(&format!("--{name}"), wanted);
        }
        let driver =
            |property: &str| self.knobs.iter().find(|found| found.property.as_deref() == Some(property));
        let entries: Vec<&Entry> = self.tokens.iter().filter(|entry| entry.property == name).collect();
        let entry = match wanted {
            None => usual(entries.iter().copied()),
            Some(wanted) if entries.is_empty() && self.find(name).is_some() => {
                let message = format!("“{name}” is not a token, so it has no value for “{wanted}”.");
                return Err(Error::new(ErrorCode::BadInput, message).with_fix("Set it without --where."));
            }
            Some(_) if entries.is_empty() => return Ok(None),
            Some(wanted) => Some(chosen(&self.tokens, &entries, wanted)?),
        };
        let Some(entry) = entry.map(|entry| source_of(&self.tokens, entry)) else {
            return Ok(self.find(name).or_else(|| driver(name)));
        };
        Ok(entry.source.as_deref().map_or_else(|| self.find(&entry.name()), driver))
    }
}

/// The text that replaces a token's value, in the syntax and the unit that it has.
pub(super) fn spell(knob: &Knob, token: &Token, value: &KnobValue) -> Option<String> {
    match (&knob.control, value) {
        (Control::Color, KnobValue::Text(text)) => Some(match &token.channels_of {
            Some(function) => color_of(token, text)?.written_inside(function, &token.text),
            None if token.text.starts_with('#')
                && text.starts_with('#')
                && !token.text.contains(char::is_uppercase) =>
            {
                text.to_ascii_lowercase()
            }
            None => color_of(token, text)?.written_like(&token.text),
        }),
        (_, KnobValue::Number(_)) => {
            let text = super::value::to_css(value, &knob.css.as_ref()?.unit);
            let drops_zero = token.text.trim_start_matches('-').starts_with('.')
                && text.trim_start_matches('-').starts_with("0.");
            Some(if drops_zero { text.replacen("0.", ".", 1) } else { text })
        }
        _ => None,
    }
}

/// Where a token cannot be saved because its stylesheet is generated, adds how to have an agent do it.
pub(super) fn with_offer(error: Error, knob: &Knob, value: &KnobValue) -> Error {
    let Some((token, css)) = knob.token.as_ref().filter(|token| token.is_generated).zip(knob.css.as_ref())
    else {
        return error;
    };
    let text = spell(knob, token, value).unwrap_or_else(|| super::value::plain(value));
    let scope = token.scope.as_ref().map(|scope| format!(" ({scope})")).unwrap_or_default();
    let request = format!("Set {}{scope} to {text} at its source", css.property).replace('\'', "'\\''");
    error.with_fix(format!("Have an agent do that: `fettle tweak '{request}'`."))
}

/// Which colours a token takes, where `value` is not one of them.
pub(super) fn wanted_color(token: &Token, value: &KnobValue) -> Option<String> {
    let color = if let KnobValue::Text(text) = value { color_of(token, text) } else { None };
    // The function around bare channels may add an alpha of its own, and two would void the declaration.
    let takes_alpha =
        token.channels_of.is_none() || token.text.contains('/') || token.text.matches(',').count() == 3;
    match color {
        Some(color) if takes_alpha || color.is_opaque() => None,
        Some(_) => Some("an opaque colour".to_owned()),
        None => Some("a colour such as #d9480f, rgb(217 72 15) or oklch(0.6 0.19 38)".to_owned()),
    }
}

fn color_of(token: &Token, text: &str) -> Option<Color> {
    Color::read(text).or_else(|| Color::read_inside(token.channels_of.as_ref()?, text))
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

/// Follows aliases, staying in the first one's scope wherever a property is declared there. It ends on an alias
/// only where they go round in a circle or lead to something that is no token.
fn source_of<'a>(entries: &'a [Entry], start: &'a Entry) -> &'a Entry {
    source_in(entries, start, &start.scope)
}

fn source_in<'a>(entries: &'a [Entry], start: &'a Entry, scope: &Scope) -> &'a Entry {
    const LONGEST_CHAIN: usize = 16;
    let next = |alias: &&'a Entry| {
        let source = alias.source.as_ref()?;
        let named = entries.iter().filter(|entry| entry.property == *source);
        named.clone().find(|entry| entry.scope.rule == scope.rule).or_else(|| usual(named))
    };
    std::iter::successors(Some(start), next).take(LONGEST_CHAIN).last().unwrap_or(start)
}

/// The base value, or where there is none, the first.
fn usual<'a>(entries: impl Iterator<Item = &'a Entry>) -> Option<&'a Entry> {
    entries.min_by_key(|entry| entry.scope.label.is_some())
}

/// Among a property's own entries and, for an alias, those of its source.
fn chosen<'a>(all: &'a [Entry], own: &[&'a Entry], wanted: &str) -> Result<&'a Entry> {
    let mut entries = own.to_vec();
    if let Some(source) = usual(own.iter().copied()).map(|entry| source_of(all, entry)) {
        let is_new = |entry: &&Entry| own.iter().all(|known| known.scope.rule != entry.scope.rule);
        entries.extend(all.iter().filter(|entry| entry.property == source.property).filter(is_new));
    }
    let best = entries.iter().filter_map(|entry| entry.scope.likeness(wanted)).max();
    let matching: Vec<_> =
        entries.iter().filter(|entry| best.is_some() && entry.scope.likeness(wanted) == best).collect();
    if let [entry] = matching[..] {
        return Ok(entry);
    }
    let name = own.first().map_or("", |entry| &entry.property);
    let fault = if best.is_some() { "has several values that fit" } else { "has no value of its own for" };
    let labels: Vec<&str> = entries.iter().map(|entry| entry.scope.name()).collect();
    Err(Error::new(ErrorCode::BadInput, format!("{name} {fault} “{wanted}”."))
        .with_fix(format!("Choose one of “{}”.", labels.join("”, “"))))
}

fn knob(entry: &Entry, declared: Declared, cascade: &Cascade, mut aliases: Vec<String>) -> Option<Found> {
    let (block, declaration) = declared;
    let place = Place::new(block, declaration.value.clone());
    let text = on_one_line(place.text());
    let reads = cascade.reads(&entry.property);
    let Meaning { control, value, unit, channels_of, group } = Meaning::of(&entry.property, &text, &reads)?;
    let mut seen = HashSet::new();
    aliases.retain(|alias| seen.insert(alias.clone()));
    let is_tailwinds = declaration.conditions.iter().any(|condition| condition.starts_with("@theme"));
    let is_themed_alias = |(_, it): Declared| aliases.contains(&it.property) && it.selectors.is_empty();
    let token = Token {
        scope: entry.scope.label.clone(),
        text,
        channels_of,
        // Tailwind reads its theme through class names.
        is_used: is_tailwinds
            || cascade.is_used(&entry.property)
            || (!aliases.is_empty() && cascade.declarations().any(is_themed_alias)),
        is_generated: false,
        shorthands: shorthands(&entry.property, &reads),
        aliases,
    };
    let knob = Knob {
        name: entry.name(),
        label: label(&entry.property),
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

/// `--card-bg` and `--cardBg` both give "Card bg".
fn label(property: &str) -> String {
    let words = meaning::words(property).join(" ");
    let mut letters = words.chars();
    letters.next().map_or_else(|| property.to_owned(), |first| first.to_uppercase().chain(letters).collect())
}

fn on_one_line(text: &str) -> String {
    text.split(['\r', '\n', '\t'])
        .map(str::trim)
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}
