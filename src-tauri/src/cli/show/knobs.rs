use std::path::Path;

use fettle_engine::model::{Control, Knob, KnobValue, ProjectPath};

use super::{cell, fettle_in, with_commands};
use crate::terminal::{Line, style, table};

pub fn list(knobs: &[Knob], page: &ProjectPath, project: &Path) -> Vec<Line> {
    if knobs.is_empty() {
        let fettle = fettle_in(project);
        return vec![with_commands(&format!("{page} has no knobs yet. Ask for some with `{fettle} tweak`."))];
    }
    table(knobs.iter().map(|knob| {
        let unsaved = knob.draft.iter().map(|draft| format!("turned to {}, not saved", value(knob, draft)));
        let notes: Vec<_> =
            [allowed(&knob.control)].into_iter().chain(unsaved).chain(knob.unsavable.clone()).collect();
        [
            cell(style::ACCENT, &knob.name),
            cell(style::STRONG, value(knob, &knob.value)),
            cell(style::PLAIN, &knob.label),
            cell(style::QUIET, notes.join(" · ")),
        ]
    }))
}

fn value(knob: &Knob, value: &KnobValue) -> String {
    match value {
        KnobValue::Flag(flag) => flag.to_string(),
        KnobValue::Number(number) => format!("{number}{}", knob.unit.as_deref().unwrap_or_default()),
        KnobValue::Text(text) => text.clone(),
    }
}

fn allowed(control: &Control) -> String {
    match control {
        Control::Slider { min, max, .. } => format!("{min} to {max}"),
        Control::Select { options } => options.join(", "),
        Control::Color => "a hex colour".into(),
        Control::Toggle => "true or false".into(),
        Control::Text => "any text".into(),
    }
}
