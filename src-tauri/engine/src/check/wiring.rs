//! Whether a knob that showed nothing is wired to something that the check could not bring about.

use serde::Deserialize;

use crate::model::{Files, Knob};
use crate::page::{Language, has_word};

/// What the page says of a knob's wiring, at one value in one scene.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Clues {
    uses: Vec<Use>,
    /// A script changed a class, an attribute or a custom property.
    pub moves_levers: bool,
    /// A script has read the knob's value.
    pub was_read: bool,
    hears_knobs: bool,
    /// The page listens for clicks, keys, the pointer or scrolling.
    hears_people: bool,
}

/// A rule that depends on the knob, or an element that a script looked for in vain.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Use {
    rule: String,
    is_applied: bool,
    /// The classes, ids and tags of its selector that no element has.
    absent: Vec<String>,
}

/// `was_read` says whether a script reads the knob when it is left alone.
pub fn may_act_elsewhere(knob: &Knob, clues: &[Clues], was_read: bool, files: &dyn Files) -> bool {
    let sources = sources(files);
    let uses = || clues.iter().flat_map(|it| &it.uses);
    let was_tried = |rule: &str| uses().any(|it| it.is_applied && it.rule == rule);
    if uses().any(|it| !was_tried(&it.rule) && it.absent.iter().all(|name| may_appear(name, &sources))) {
        return true;
    }
    if let Some(css) = &knob.css {
        // The stylesheet that reads it may come with another route.
        return uses().next().is_none()
            && sources.iter().any(|text| text.contains(&format!("var({}", css.property)));
    }
    // A value that was read once, by a page that hears of no change, is never read again.
    let is_kept = |it: &Clues| it.hears_people && !it.moves_levers && (it.hears_knobs || !was_read);
    clues.iter().any(is_kept) && sources.iter().any(|text| reads(text, &knob.name))
}

fn sources(files: &dyn Files) -> Vec<String> {
    let paths = files.paths().unwrap_or_default();
    let code = paths.iter().filter(|path| Language::of(path).is_some() || path.extension().starts_with("md"));
    code.filter_map(|path| Some(String::from_utf8_lossy(&files.read(path).ok()??).into_owned())).collect()
}

/// A class or an id that the sources name only in selectors is on no page. One that they never name is compiled.
fn may_appear(name: &str, sources: &[String]) -> bool {
    let Some(word) = name.strip_prefix(['.', '#']) else {
        let forms = [format!("<{name}"), format!("\"{name}\""), format!("'{name}'")];
        return sources.iter().any(|text| forms.iter().any(|form| text.contains(form)));
    };
    !sources.iter().any(|text| has_word(text, word))
        || sources.iter().any(|text| has_word(&text.replace(name, "_"), word))
}

/// Whether the name is used anywhere but as the key of its own entry.
fn reads(text: &str, name: &str) -> bool {
    let keys = [format!("\"{name}\":"), format!("'{name}':"), format!("{name}: {{")];
    has_word(&keys.iter().fold(text.to_owned(), |text, key| text.replace(key, "")), name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_only_selectors_have_is_on_no_page() {
        let sources = [".titel, .modal, #gone { top: 0 }", "<table class='modal'>"].map(String::from);
        let names = [".titel", "#gone", "aside", ".modal", "table", "._card_x1y2"];
        assert_eq!(names.map(|name| may_appear(name, &sources)), [false, false, false, true, true, true]);
    }
}
