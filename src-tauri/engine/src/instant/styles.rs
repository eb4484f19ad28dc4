//! Every declaration of a page, from its stylesheets and its attributes, and how tokens connect them.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use super::terms::{self, Term};
use crate::page::css::{Declaration, Sheet};
use crate::page::outline::{Element, Outline};
use crate::page::{Block, Language, Page, Source};

/// The attributes of inline SVG that hold a colour. Browsers read them as CSS.
const PAINTS: [&str; 3] = ["fill", "stroke", "stop-color"];

pub struct Styles<'a> {
    pub all: Vec<Style<'a>>,
    definitions: HashMap<String, Vec<usize>>,
    readers: HashMap<String, Vec<usize>>,
}

pub struct Style<'a> {
    pub source: &'a Arc<Source>,
    /// `None` for an attribute.
    pub block: Option<&'a Block>,
    /// Its place in [`Styles::all`].
    pub index: usize,
    /// The same for the declarations of one rule.
    pub rule: usize,
    pub property: String,
    pub value: Range<usize>,
    pub terms: Vec<Term>,
    /// For an attribute, its element's name.
    pub selectors: Vec<String>,
    pub conditions: Vec<String>,
}

impl<'a> Styles<'a> {
    pub fn read(page: &'a Page) -> Self {
        let mut styles = Self { all: Vec::new(), definitions: HashMap::new(), readers: HashMap::new() };
        for block in page.blocks.iter().filter(|block| block.is_style()) {
            for declaration in Sheet::read_whole(block).declarations {
                styles.add(&block.source, Some(block), 0, declaration);
            }
        }
        let is_markup = |source: &&Arc<Source>| Language::of(&source.path) == Some(Language::Html);
        for source in page.sources.iter().filter(is_markup) {
            for element in Outline::read(&source.text).elements {
                for declaration in declarations_on(&element, &source.text) {
                    styles.add(
                        source,
                        None,
                        element.range.start,
                        Declaration { selectors: vec![element.name.clone()], ..declaration },
                    );
                }
            }
        }
        styles
    }

    /// A declaration that ends before `start` is of another element, and so of another rule.
    fn add(
        &mut self,
        source: &'a Arc<Source>,
        block: Option<&'a Block>,
        start: usize,
        declaration: Declaration,
    ) {
        let Declaration { property, value, selectors, conditions, .. } = declaration;
        let conditions = [block.map_or(&[][..], |block| &block.conditions), &conditions].concat();
        let index = self.all.len();
        let sibling = self.all.last().filter(|last| {
            last.selectors == selectors
                && last.conditions == conditions
                && Arc::ptr_eq(last.source, source)
                && last.value.end > start
                && last.block.is_some() == block.is_some()
        });
        let rule = sibling.map_or(index, |last| last.rule);
        let terms = terms::read(&source.text, value.clone());
        let style = Style { source, block, index, rule, property, value, terms, selectors, conditions };
        for token in style.reads() {
            self.readers.entry(token.to_owned()).or_default().push(index);
        }
        if style.is_token() {
            self.definitions.entry(style.property.clone()).or_default().push(index);
        }
        self.all.push(style);
    }

    pub fn definitions(&self, token: &str) -> impl Iterator<Item = &Style<'a>> {
        self.definitions.get(token).into_iter().flatten().map(|index| &self.all[*index])
    }

    pub fn readers(&self, token: &str) -> impl Iterator<Item = &Style<'a>> {
        self.readers.get(token).into_iter().flatten().map(|index| &self.all[*index])
    }

    /// The declarations of the rule that `style` is in.
    pub fn rule_of(&self, style: &Style) -> impl Iterator<Item = &Style<'a>> {
        let rule = style.rule;
        self.all[rule..].iter().take_while(move |other| other.rule == rule)
    }

    /// The ordinary declarations in which a value takes effect: its own, or those that its token reaches.
    pub fn effects<'s>(&'s self, style: &'s Style<'a>) -> Vec<&'s Style<'a>> {
        let (mut effects, mut pending, mut seen) = (Vec::new(), vec![style], HashSet::new());
        while let Some(style) = pending.pop() {
            if !style.is_token() {
                effects.push(style);
            } else if seen.insert(&style.property) {
                pending.extend(self.readers(&style.property));
            }
        }
        effects
    }

    /// The definitions that some terms take their value from, through any number of tokens.
    pub fn origins(&self, terms: &[Term]) -> Vec<&Style<'a>> {
        let (mut origins, mut seen) = (Vec::new(), HashSet::new());
        let mut pending: Vec<&str> = terms::descend(terms).filter_map(Term::variable).collect();
        while let Some(token) = pending.pop() {
            for definition in seen.insert(token).then(|| self.definitions(token)).into_iter().flatten() {
                pending.extend(definition.reads());
                origins.push(definition);
            }
        }
        origins
    }
}

impl Style<'_> {
    pub fn is_token(&self) -> bool {
        self.property.starts_with("--")
    }

    pub fn text(&self) -> &str {
        self.slice(self.value.clone())
    }

    pub fn slice(&self, range: Range<usize>) -> &str {
        &self.source.text[range]
    }

    pub fn reads(&self) -> impl Iterator<Item = &str> {
        terms::descend(&self.terms).filter_map(Term::variable)
    }

    /// Whether its rule names one of these outright.
    pub fn selects(&self, names: &[&str]) -> bool {
        let [list] = &self.selectors[..] else { return false };
        list.split(',').any(|selector| names.iter().any(|name| selector.trim().eq_ignore_ascii_case(name)))
    }
}

fn declarations_on(element: &Element, text: &str) -> Vec<Declaration> {
    let mut declarations = Vec::new();
    for attribute in &element.attributes {
        let Some(range) = attribute.range.clone() else { continue };
        if attribute.name == "style" {
            declarations.extend(Sheet::read_attribute(text, range).declarations);
        } else if PAINTS.contains(&attribute.name.as_str()) {
            declarations.push(Declaration {
                property: attribute.name.clone(),
                value: range,
                ..Default::default()
            });
        }
    }
    declarations
}
