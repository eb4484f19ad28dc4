//! The custom properties of a page's stylesheets: which declaration wins, and what reads it.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use crate::page::css::{Declaration, Read, Sheet};
use crate::page::{Block, Page};

#[derive(Default)]
pub struct Cascade<'a> {
    declarations: Vec<(&'a Block, Declaration)>,
    /// By the property that is read.
    reads: HashMap<String, Vec<Read>>,
    read_outside_css: HashSet<&'a str>,
    /// Tailwind reads these through class names.
    themed: HashSet<String>,
}

pub(super) type Declared<'a> = (&'a Block, &'a Declaration);

impl<'a> Cascade<'a> {
    pub fn new(page: &'a Page) -> Self {
        Self::of(page, |block| block.text().contains("--"))
    }

    pub(super) fn of(page: &'a Page, matters: impl Fn(&Block) -> bool) -> Self {
        let mut cascade = Self::default();
        for block in page.blocks.iter().filter(|block| matters(block)) {
            if block.is_style() {
                let sheet = Sheet::read(block);
                let in_theme = |it: &&Declaration| it.conditions.iter().any(|it| it.starts_with("@theme"));
                cascade
                    .themed
                    .extend(sheet.declarations.iter().filter(in_theme).map(|it| it.property.clone()));
                cascade.declarations.extend(sheet.declarations.into_iter().map(|it| (block, it)));
                for read in sheet.reads {
                    cascade.reads.entry(read.property.clone()).or_default().push(read);
                }
            } else {
                // A knob's own entry names its property too, but never just inside a bracket.
                let is_read = |before: &str| before.trim_end_matches(['"', '\'', '`']).ends_with('(');
                cascade.read_outside_css.extend(properties_in(block.text(), is_read));
            }
        }
        for attribute in page.sources.iter().flat_map(|source| &source.styled_attributes) {
            cascade.read_outside_css.extend(properties_in(attribute, |_| true));
        }
        cascade
    }

    /// Whether the property has any effect: a rule, an attribute or a script reads it, itself or through other
    /// custom properties.
    pub fn is_used(&self, property: &str) -> bool {
        let is_read =
            |property: &str| self.read_outside_css.contains(property) || self.themed.contains(property);
        is_read(property) || self.reads(property).iter().any(|it| !it.by.starts_with("--") || is_read(&it.by))
    }

    /// What reads the property, and then what reads those readers.
    pub(super) fn reads(&self, property: &str) -> Vec<&Read> {
        let mut seen = HashSet::from([property]);
        let mut reads: Vec<&Read> = self.reads.get(property).into_iter().flatten().collect();
        let mut next = 0;
        while let Some(&read) = reads.get(next) {
            reads.extend(self.reads.get(&read.by).filter(|_| seen.insert(&read.by)).into_iter().flatten());
            next += 1;
        }
        reads
    }

    pub(super) fn declarations(&self) -> impl Iterator<Item = Declared<'_>> {
        self.declarations.iter().map(|(block, declaration)| (*block, declaration))
    }

    /// The declaration that wins on the root with no theme or breakpoint in force. Where the property is only
    /// ever set on something else or under a condition, the first one is the base and the rest are overrides.
    pub(super) fn base(&self, property: &str) -> Option<Declared<'_>> {
        let candidates = self.declarations().filter(|(_, declaration)| declaration.property == property);
        let ranked = candidates.enumerate().max_by_key(|&(order, declared)| {
            let is_unconditional = conditions(declared).all(|it| always_holds(it));
            let weight =
                root_weight(declared.1).filter(|_| is_unconditional).map(|_| (weight(declared), order));
            (is_unconditional, weight, Reverse(order))
        });
        ranked.map(|(_, base)| base)
    }
}

/// Of two declarations that both hold, the heavier wins, or else the later.
pub(super) fn weight(declared: Declared) -> (u8, bool, bool, u8) {
    let (depth, specificity) = root_weight(declared.1).unwrap_or_default();
    (depth, declared.1.is_important, !conditions(declared).any(|it| is_layer(it)), specificity)
}

pub(super) fn conditions<'a>((block, declaration): Declared<'a>) -> impl Iterator<Item = &'a String> {
    block.conditions.iter().chain(&declaration.conditions)
}

pub fn always_holds(condition: &str) -> bool {
    let is_screen = |query: &str| matches!(query.trim(), "all" | "screen" | "only screen");
    is_layer(condition)
        || condition
            .strip_prefix("@media")
            .is_some_and(|list| list.to_ascii_lowercase().split(',').any(is_screen))
}

/// For a rule that reaches the whole page: how near to the content it sets the property, and its specificity.
pub(super) fn root_weight(declaration: &Declaration) -> Option<(u8, u8)> {
    let weight = |selector: &str| match selector.trim().to_ascii_lowercase().as_str() {
        ":where(:root)" | ":where(html)" => Some((0, 0)),
        "html" => Some((0, 1)),
        ":root" | ":host" => Some((0, 2)),
        "html:root" => Some((0, 3)),
        "body" | "html body" => Some((1, 1)),
        "*" => Some((2, 0)),
        _ => None,
    };
    match declaration.selectors.as_slice() {
        // Tailwind's `@theme` holds declarations with no rule around them.
        [] => weight(":root"),
        [list] => list.split(',').filter_map(weight).max(),
        _ => None,
    }
}

fn is_layer(condition: &str) -> bool {
    condition.starts_with("@layer") || condition.starts_with("@theme")
}

/// The custom properties that a text names, where what comes before them passes `counts`.
fn properties_in(text: &str, counts: impl Fn(&str) -> bool) -> impl Iterator<Item = &str> {
    let is_name = |letter: char| letter.is_alphanumeric() || matches!(letter, '-' | '_');
    let starts = text.match_indices("--").map(|(at, _)| at);
    let starts = starts.filter(move |&at| !text[..at].ends_with(is_name) && counts(&text[..at]));
    starts.filter_map(move |at| text[at..].split(|letter| !is_name(letter)).next())
}
