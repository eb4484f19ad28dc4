//! Ties a knob to the one declaration that gives its custom property's base value.

use std::collections::HashMap;

use super::cascade::{Cascade, Declared};
use super::{Found, Place, Reading, value};
use crate::model::{Control, CssBinding, KnobValue};
use crate::page::css::{self, Declaration};
use crate::page::{Block, Language, Page};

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
    let held =
        value::from_css(&found.knob.control, place.text()).filter(|_| !place.is_compiled(place.text()));
    let unit = held.as_ref().map_or("", |(_, unit)| unit);
    found.knob.css = Some(CssBinding::of((block, declaration), unit.to_owned()));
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

impl CssBinding {
    pub(super) fn of((block, declaration): Declared, unit: String) -> Self {
        // Nothing but its `media` tells one of a page's `<style>` elements from another.
        let is_inline = Language::of(&block.source.path) != Some(Language::Css);
        let outer = block.conditions.iter().filter(|_| is_inline);
        Self {
            property: declaration.property.clone(),
            file: block.source.path.clone(),
            selector: declaration.selectors.last().cloned().unwrap_or_default(),
            conditions: outer.chain(&declaration.conditions).cloned().collect(),
            unit,
        }
    }
}
