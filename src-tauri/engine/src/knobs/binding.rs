//! Ties a knob to the one declaration that gives its custom property's base value.

use std::collections::{HashMap, HashSet};

use super::{Found, Place, Reading, value};
use crate::model::{Control, CssBinding, KnobValue};
use crate::page::css::{self, Declaration, Sheet};
use crate::page::{Block, Page, has_word};

pub(super) fn bind(page: &Page, reading: &mut Reading) {
    let properties: Vec<&str> = reading.knobs.iter().filter_map(|found| found.property.as_deref()).collect();
    let cascade = Cascade::of(page, |block| properties.iter().any(|property| block.mentions(property)));
    let mut drivers = HashMap::new();
    for found in &mut reading.knobs {
        let Some(property) = found.property.clone() else { continue };
        let driver = drivers.entry(property.clone()).or_insert_with(|| found.knob.name.clone());
        if *driver != found.knob.name {
            found.forbid_saving(format!(
                "“{driver}” already drives {property}. Give each knob its own property."
            ));
        } else if let Some((block, declaration)) = cascade.base(&property) {
            bind_one(found, block, declaration);
        } else {
            found.forbid_saving(format!(
                "No stylesheet of this page declares {property}. Declare it in :root."
            ));
        }
    }
}

fn bind_one(found: &mut Found, block: &Block, declaration: &Declaration) {
    let place = Place::new(block, declaration.value.clone());
    let property = &declaration.property;
    let held = value::from_css(&found.knob.control, place.text());
    found.knob.css = Some(CssBinding {
        property: property.clone(),
        file: block.source.path.clone(),
        selector: declaration.selectors.last().cloned().unwrap_or_default(),
        conditions: declaration.conditions.clone(),
        unit: held.as_ref().map_or("", |(_, unit)| unit).to_owned(),
    });
    match held {
        Some((value, _)) => found.knob.value = value,
        // Saving would overwrite a formula or an alias that someone wrote on purpose.
        None => {
            let held = value::quoted(&KnobValue::Text(place.text().to_owned()));
            let wanted = value::to_css(&found.default, "");
            let file = &block.source.path;
            found.forbid_saving(format!(
                "{property} is {held} in {file}. Make it a plain value such as {wanted}."
            ));
        }
    }
    if let Control::Select { options } = &found.knob.control
        && let Some(option) = options.iter().find(|option| !css::is_whole_value(option.trim()))
    {
        found.forbid_saving(format!("Its option “{option}” is not one whole CSS value."));
    }
    place.obstacle().into_iter().for_each(|reason| found.forbid_saving(reason));
    found.declaration = Some(place);
}

/// The custom properties of a page's stylesheets.
pub struct Cascade<'a> {
    page: &'a Page,
    sheets: Vec<(&'a Block, Sheet)>,
}

impl<'a> Cascade<'a> {
    pub fn new(page: &'a Page) -> Self {
        Self::of(page, |block| block.text().contains("--"))
    }

    fn of(page: &'a Page, matters: impl Fn(&Block) -> bool) -> Self {
        let blocks = page.blocks.iter().filter(|block| block.is_style() && matters(block));
        Self { page, sheets: blocks.map(|block| (block, Sheet::read(block))).collect() }
    }

    /// Whether the property has any effect: a rule, an attribute or a script reads it, itself or through other
    /// custom properties.
    pub fn is_used(&self, property: &str) -> bool {
        let mut seen = HashSet::from([property]);
        let mut pending = vec![property];
        while let Some(property) = pending.pop() {
            if self.is_read(property) {
                return true;
            }
            let readers = self.declarations().filter(|(_, it)| it.reads.iter().any(|read| read == property));
            pending.extend(readers.map(|(_, it)| it.property.as_str()).filter(|reader| seen.insert(reader)));
        }
        false
    }

    fn is_read(&self, property: &str) -> bool {
        let mut attributes = self.page.sources.iter().flat_map(|source| &source.styled_attributes);
        // In a script, the knob's own entry names the property too, but never just inside a bracket.
        let is_read_by = |script: &Block| {
            ["(", "(\"", "('", "(`"]
                .iter()
                .any(|opening| script.text().contains(&format!("{opening}{property}")))
        };
        self.sheets.iter().any(|(_, sheet)| sheet.reads.iter().any(|read| read == property))
            || attributes.any(|attribute| has_word(attribute, property))
            || self.page.blocks.iter().any(|block| !block.is_style() && is_read_by(block))
    }

    /// The declaration that wins on the root with no theme or breakpoint in force. Where the property is only
    /// ever set on something else or under a condition, the first one is the base and the rest are overrides.
    fn base(&self, property: &str) -> Option<(&'a Block, &Declaration)> {
        let candidates = self.declarations().filter(|(_, declaration)| declaration.property == property);
        let ranked = candidates.enumerate().max_by_key(|(order, (block, declaration))| {
            let mut conditions = block.conditions.iter().chain(&declaration.conditions);
            let is_unlayered = !conditions.clone().any(|condition| is_layer(condition));
            let is_unconditional =
                conditions.all(|condition| is_layer(condition) || is_every_screen(condition));
            let weight = root_weight(declaration).filter(|_| is_unconditional).map(|(depth, specificity)| {
                (depth, declaration.is_important, is_unlayered, specificity, *order)
            });
            (is_unconditional, weight, std::cmp::Reverse(*order))
        });
        ranked.map(|(_, base)| base)
    }

    fn declarations(&self) -> impl Iterator<Item = (&'a Block, &Declaration)> {
        self.sheets.iter().flat_map(|(block, sheet)| sheet.declarations.iter().map(|it| (*block, it)))
    }
}

/// For a rule that reaches the whole page: how near to the content it sets the property, and its specificity.
fn root_weight(declaration: &Declaration) -> Option<(u8, u8)> {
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

fn is_every_screen(condition: &str) -> bool {
    let is_screen = |query: &str| matches!(query.trim(), "all" | "screen" | "only screen");
    condition.strip_prefix("@media").is_some_and(|list| list.to_ascii_lowercase().split(',').any(is_screen))
}
