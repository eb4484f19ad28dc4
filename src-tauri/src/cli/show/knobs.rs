use std::path::Path;

use fettle_engine::model::{Control, Knob, KnobValue, ProjectPath, one_line};

use super::{cell, fettle_in, with_commands};
use crate::terminal::{Line, style, table};

pub fn list(knobs: &[Knob], page: &ProjectPath, project: &Path) -> Vec<Line> {
    if knobs.is_empty() {
        let fettle = fettle_in(project);
        return vec![with_commands(&format!("{page} has no knobs yet. Ask for some with `{fettle} tweak`."))];
    }
    table(knobs.iter().map(|knob| {
        let unsaved = knob.draft.iter().map(|draft| format!("turned to {}, not saved", value(knob, draft)));
        let notes: Vec<_> = [allowed(knob)].into_iter().chain(unsaved).chain(remarks(knob)).collect();
        let saved =
            knob.token.as_ref().map_or_else(|| value(knob, &knob.value), |token| one_line(&token.text, 32));
        let scope = knob.token.as_ref().and_then(|token| token.scope.as_ref());
        [
            cell(style::ACCENT, name(knob)),
            cell(style::STRONG, saved),
            cell(
                style::PLAIN,
                scope.map_or_else(|| knob.label.clone(), |scope| format!("{} ({scope})", knob.label)),
            ),
            cell(style::QUIET, notes.join(" · ")),
        ]
    }))
}

/// A token goes by its property, whatever its theme or breakpoint.
pub fn name(knob: &Knob) -> &str {
    knob.css.as_ref().filter(|_| knob.token.is_some()).map_or(&knob.name, |css| &css.property)
}

fn remarks(knob: &Knob) -> Vec<String> {
    let Some(token) = &knob.token else { return knob.unsavable.iter().cloned().collect() };
    let aliases =
        (!token.aliases.is_empty()).then(|| format!("also {}", one_line(&token.aliases.join(", "), 60)));
    let unused = (!token.is_used).then(|| "unused".to_owned());
    let unsavable = if token.is_generated { Some("generated".to_owned()) } else { knob.unsavable.clone() };
    [aliases, unused, unsavable].into_iter().flatten().collect()
}

fn value(knob: &Knob, value: &KnobValue) -> String {
    match value {
        KnobValue::Flag(flag) => flag.to_string(),
        KnobValue::Number(number) => format!("{number}{}", knob.unit.as_deref().unwrap_or_default()),
        KnobValue::Text(text) => text.clone(),
    }
}

fn allowed(knob: &Knob) -> String {
    match &knob.control {
        Control::Color if knob.token.is_some() || knob.foreign.is_some() => "a colour".into(),
        Control::Text if knob.token.is_some() => "a CSS value".into(),
        Control::Slider { min, max, .. } => {
            match knob.foreign.as_ref().map(|it| (it.is_min_guessed, it.is_max_guessed)).unwrap_or_default() {
                (false, false) => format!("{min} to {max}"),
                (false, true) => format!("{min} or more"),
                (true, false) => format!("up to {max}"),
                (true, true) => "any number".into(),
            }
        }
        Control::Select { options } => options.join(", "),
        Control::Color => "a hex colour".into(),
        Control::Toggle => "true or false".into(),
        Control::Text => "any text".into(),
    }
}
