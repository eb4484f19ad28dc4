//! Bakes the knobs that only drive CSS: their saved values go into the rules, and their wiring goes.

mod fold;
mod scripts;
mod sum;

use std::collections::BTreeMap;

pub use scripts::{leftovers, remove_fallbacks};

use super::edits::Edits;
use super::styles::{Style, Styles};
use super::terms::{Form, Term};
use super::{Outcome, PREFIX, Site, count};
use crate::knobs::{self, Found};
use crate::model::{Files, KnobSource, Overlay, ProjectPath, Result};
use crate::page::{Page, has_word};
use fold::Values;
use scripts::Logic;

/// Knobs that a script drives are left as they are.
pub fn bake(site: Site) -> Result<Outcome> {
    let page = Page::read(site.files, site.page)?;
    let (reading, styles) = (knobs::read(&page, None), Styles::read(&page));
    let logic = Logic::of(&page);
    let baked: Vec<&Found> =
        reading.knobs.iter().filter(|found| drives_only_css(found, &page, &logic)).collect();
    let properties: Vec<&str> = baked.iter().filter_map(|found| found.property.as_deref()).collect();

    let elsewhere = read_elsewhere(site, &page, &properties);
    let (mut values, mut kept) = (Values::new(), Vec::new());
    for property in properties.iter().copied() {
        let definitions: Vec<&Style> = styles.definitions(property).collect();
        let is_shared = elsewhere.contains(&property) || logic.mentions(property);
        match definitions[..] {
            [only]
                if !is_shared
                    && !is_design_token(only, &styles, &properties)
                    && can_inline(only, &styles, &page) =>
            {
                values.insert(property, only.text());
            }
            _ => kept.push(format!("`{property}`")),
        }
    }

    let mut edits = Edits::default();
    for style in &styles.all {
        if values.contains_key(style.property.as_str()) {
            remove_definition(&mut edits, style, &styles, &values);
        } else if style.reads().any(|property| values.contains_key(property)) {
            edits.replace(style.source, style.value.clone(), fold::fold(style, &values));
        }
    }
    let names: Vec<&str> = baked.iter().map(|found| found.knob.name.as_str()).collect();
    scripts::remove_entries(&mut edits, &page, &names);

    let mut files: BTreeMap<_, _> = edits.into_files().into_iter().collect();
    files.extend(remove_fallbacks(&page_with(site, files.clone())?));
    Ok(Outcome { files: files.into_iter().collect(), report: report(&baked, &kept) })
}

/// The page as [`bake`] would leave it for an agent.
pub fn after_bake(files: &dyn Files, page: &ProjectPath) -> Result<Page> {
    let site = Site { files, page, code: &[] };
    page_with(site, bake(site)?.files)
}

fn page_with(site: Site, files: impl IntoIterator<Item = (ProjectPath, Vec<u8>)>) -> Result<Page> {
    let above = files.into_iter().map(|(path, bytes)| (path, Some(bytes))).collect();
    Page::read(&Overlay { below: site.files, above }, site.page)
}

fn drives_only_css(Found { knob, .. }: &Found, page: &Page, logic: &Logic) -> bool {
    knob.source == KnobSource::Declared
        && knob.css.is_some()
        && page.sources.iter().all(|source| source.is_utf8 || Some(&source.path) != knob.file.as_ref())
        && !logic.reads_knob(&knob.name)
}

/// Those of `properties` that a file which this page does not load has a use for.
fn read_elsewhere<'a>(site: Site, page: &Page, properties: &[&'a str]) -> Vec<&'a str> {
    let others = site.code.iter().filter(|path| page.sources.iter().all(|source| source.path != **path));
    let texts = others.filter_map(|path| site.files.read(path).ok()?);
    let mentioned = texts.flat_map(|bytes| {
        let text = String::from_utf8_lossy(&bytes);
        properties.iter().copied().filter(|property| has_word(&text, property)).collect::<Vec<_>>()
    });
    mentioned.collect()
}

/// A colour or a length that stands among a design's own tokens is one of them, and outlives its knob.
fn is_design_token(definition: &Style, styles: &Styles, driven: &[&str]) -> bool {
    let is_factor =
        matches!(&definition.terms[..], [Term { form: Form::Number(_, unit), .. }] if unit.is_empty());
    let is_own = |other: &Style| other.is_token() && !driven.contains(&other.property.as_str());
    !is_factor && !definition.property.starts_with(PREFIX) && styles.rule_of(definition).any(is_own)
}

/// Whether the property has this value everywhere, and each use of it can be given the value instead.
fn can_inline(definition: &Style, styles: &Styles, page: &Page) -> bool {
    let property = definition.property.as_str();
    let attributes = page.sources.iter().flat_map(|source| &source.styled_attributes);
    let in_attributes = attributes.filter(|attribute| has_word(attribute, property)).count();
    let mut conditions = styles.all.iter().flat_map(|style| &style.conditions);
    in_attributes <= styles.readers(property).filter(|style| style.block.is_none()).count()
        && !conditions.any(|condition| has_word(condition, property))
        && definition.block.is_some()
        && definition.selects(&[":root", "html", "body"])
        && definition.conditions.iter().all(|condition| knobs::always_holds(condition))
        && definition.reads().next().is_none()
        && styles.readers(property).chain([definition]).all(|style| style.source.is_utf8)
        // Quotes would end the attribute that it is read in.
        && (!definition.text().contains(['"', '\'']) || styles.readers(property).all(|it| it.block.is_some()))
}

/// A rule that holds nothing else goes with it.
fn remove_definition(edits: &mut Edits, style: &Style, styles: &Styles, values: &Values) {
    let text = &style.source.text;
    let start_of =
        |style: &Style| text[..style.value.start].rfind(&style.property).unwrap_or(style.value.start);
    let end_of = |style: &Style| {
        let end = style.value.end + text[style.value.end..].find([';', '}']).unwrap_or_default();
        end + usize::from(text[end..].starts_with(';'))
    };
    let rule: Vec<&Style> = styles.rule_of(style).collect();
    let run = rule.chunk_by(|a, b| !text[a.value.end..b.value.start].contains('}'));
    let whole = run.filter(|run| run.iter().any(|it| it.index == style.index)).find_map(|run| {
        let opening = text[..start_of(run.first()?)].trim_end().strip_suffix('{')?.trim_end();
        let before = opening.strip_suffix(style.selectors.last()?.as_str())?;
        let after = text[end_of(run.last()?)..].trim_start().strip_prefix('}')?;
        run.iter().all(|it| values.contains_key(it.property.as_str())).then_some((before, after))
    });
    let Some((before, after)) = whole else {
        return edits.remove(style.source, start_of(style)..end_of(style));
    };
    let (inside, end) =
        (style.block.map(|block| block.range.clone()).unwrap_or_default(), text.len() - after.len());
    let is_first = text[inside.start..before.len()].trim().is_empty();
    let is_last = text[end..inside.end].trim().is_empty();
    match (is_first && is_last).then(|| scripts::element_around(style.source, &inside)).flatten() {
        Some(element) => edits.remove(style.source, element),
        None if is_first => {
            edits.replace(style.source, before.len()..text.len() - after.trim_start().len(), "")
        }
        None => edits.replace(style.source, before.trim_end().len()..end, ""),
    }
}

fn report(baked: &[&Found], kept: &[String]) -> String {
    let settings = baked.iter().map(|Found { knob, .. }| {
        format!("\n- **{}** at {}", knob.label, knobs::describe(knob, &knob.value))
    });
    let mut report =
        format!("Baked {} into the styles:\n{}", count(baked.len(), "knob"), settings.collect::<String>());
    if !kept.is_empty() {
        let kept = kept.join(", ");
        report +=
            &format!("\n\nKept as plain tokens, since the design or another page relies on them: {kept}.");
    }
    report
}
