//! From what a person names to the declaration that they mean.

use super::Entry;
use crate::knobs::{Found, Reading};
use crate::model::{Error, ErrorCode, Result};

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

/// Follows aliases, staying in the first one's scope wherever a property is declared there. It ends on an alias
/// only where they go round in a circle or lead to something that is no token.
pub(super) fn source_of<'a>(entries: &'a [Entry], start: &'a Entry) -> &'a Entry {
    const LONGEST_CHAIN: usize = 16;
    let next = |alias: &&'a Entry| {
        let source = alias.source.as_ref()?;
        let named = entries.iter().filter(|entry| entry.property == *source);
        named.clone().find(|entry| entry.scope.rule == start.scope.rule).or_else(|| usual(named))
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
