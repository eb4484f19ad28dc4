//! A page's declarations, with how much each one matters and whether it may be rewritten.

use std::collections::{HashMap, HashSet};

use super::declared;
use super::usage::{AT_TIMES, Use, Vocabulary};
use crate::instant::styles::{Style, Styles};
use crate::instant::terms::{self, Form, Term};
use crate::instant::{PREFIX, Site};
use crate::knobs::{self, Reading};
use crate::model::ProjectPath;
use crate::page::Page;
use crate::page::outline::Outline;

/// A stylesheet with at least this share in use was written for this site, and all of it follows the knobs.
/// One with less is a framework, of which only what the site uses is touched.
const OWN_SHARE: f32 = 0.5;

pub struct Survey<'a> {
    pub styles: Styles<'a>,
    /// One for each style.
    uses: Vec<Use>,
    /// The properties that the page's knobs drive already.
    driven: HashSet<&'a str>,
    /// The stylesheets that a browser would refuse once they changed.
    sealed: Vec<ProjectPath>,
}

impl<'a> Survey<'a> {
    pub fn new(site: Site, page: &'a Page, outline: &'a Outline, reading: &'a Reading) -> Self {
        let (styles, vocabulary) = (Styles::read(page), Vocabulary::new(site, page, outline));
        let mut uses: Vec<Use> = Vec::new();
        let mut tallies = HashMap::new();
        for style in &styles.all {
            let found = uses.get(style.rule).copied().unwrap_or_else(|| vocabulary.use_of(style));
            let (live, all) = tallies.entry(&style.source.path).or_insert((0.0, 0.0));
            *live += f32::from(found.is_live);
            *all += 1.0;
            uses.push(found);
        }
        tallies.retain(|_, (live, all)| *live >= *all * OWN_SHARE);
        for (style, found) in styles.all.iter().zip(&mut uses) {
            found.is_live |= tallies.contains_key(&style.source.path);
        }
        discount_overridden(&styles, &mut uses);
        let driven =
            declared(reading).filter_map(|knob| Some(knob.css.as_ref()?.property.as_str())).collect();
        let with_digest = outline.elements.iter().filter(|it| it.attribute("integrity").is_some());
        let sealed = with_digest.filter_map(|it| page.sources.first()?.resolve(it.attribute("href")?));
        Self { styles, uses, driven, sealed: sealed.collect() }
    }

    /// The declarations that can take a `var()` and mean the same.
    pub fn open(&self) -> impl Iterator<Item = &Style<'a>> {
        self.styles.all.iter().filter(|style| self.is_open(style))
    }

    pub fn is_open(&self, style: &Style) -> bool {
        let is_descriptor = |rule: &String| {
            ["@font", "@page", "@property", "@counter"].iter().any(|name| rule.starts_with(name))
        };
        style.source.is_utf8
            && !self.sealed.contains(&style.source.path)
            && !self.is_driven(&style.property)
            && !style.conditions.iter().any(is_descriptor)
            && is_sound(style)
    }

    pub fn is_driven(&self, property: &str) -> bool {
        property.starts_with(PREFIX) || self.driven.contains(property)
    }

    /// How much the value of `style` matters where it takes effect in `effect`.
    pub fn use_of(&self, style: &Style, effect: &Style) -> Use {
        let (own, there) = (self.uses[style.index], self.uses[effect.index]);
        let share = if style.is_token() { own.weight.min(1.0) } else { 1.0 };
        // The hundredth link says less about a design than the first.
        Use { weight: there.weight.min(there.weight.sqrt()) * share, is_live: own.is_live && there.is_live }
    }
}

/// A declaration shows only at times where `.bar.plain` sets the same property as `.bar`, and every `.bar` is
/// `.plain`.
fn discount_overridden(styles: &Styles, uses: &mut [Use]) {
    let mut narrower = HashMap::new();
    for style in styles.all.iter().filter(|it| it.conditions.iter().all(|it| knobs::always_holds(it))) {
        if let [selector] = &style.selectors[..]
            && let Some((wider, class)) = selector.rsplit_once('.')
            && !class.contains([' ', ',', ':', '>', '+', '~'])
        {
            narrower.insert((wider, style.property.as_str()), uses[style.index].weight);
        }
    }
    for (style, found) in styles.all.iter().zip(uses).filter(|(style, _)| style.block.is_some()) {
        if let [selector] = &style.selectors[..]
            && narrower.get(&(selector, &style.property)).is_some_and(|weight| *weight >= found.weight)
        {
            found.weight = found.weight.min(AT_TIMES);
        }
    }
}

/// A browser drops a declaration that it cannot read, and an earlier one holds. With a `var()` in it, it would
/// be kept and then undo the earlier one. So fallbacks for other browsers, hacks and slips stay as they are.
fn is_sound(style: &Style) -> bool {
    let is_foreign = |term: &Term| match term.function() {
        Some((name, arguments)) if name.ends_with("gradient") => {
            let first = arguments.first().and_then(Term::word);
            name.starts_with('-') || matches!(first, Some("top" | "right" | "bottom" | "left" | "center"))
        }
        Some((name, _)) => name.starts_with('-') || matches!(name, "expression" | "constant"),
        None => false,
    };
    let lacks_unit =
        |term: &Term| matches!(&term.form, Form::Number(n, unit) if *n != 0.0 && unit.is_empty());
    let takes_numbers = style.is_token() || style.property == "font";
    let takes_one = matches!(style.property.as_str(), "color" | "background-color" | "font-size");
    !style.text().contains('\\')
        && !style.text().contains("progid:")
        && !terms::descend(&style.terms).any(is_foreign)
        && (takes_numbers || !style.terms.iter().any(lacks_unit))
        && (!takes_one || style.terms.len() == 1)
}
