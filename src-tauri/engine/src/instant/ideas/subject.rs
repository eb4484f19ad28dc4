//! The knobs that Instant ideas can offer.

use crate::instant::PREFIX;
use crate::model::Knob;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Accent,
    Surface,
    Text,
    TextSize,
    Headings,
    Spacing,
    Radius,
    Shadow,
}

pub struct About {
    pub name: &'static str,
    pub label: &'static str,
    pub group: &'static str,
    /// The least, the most and the step of a slider; `None` for a colour.
    pub range: Option<[f64; 3]>,
}

impl Subject {
    pub const ALL: [Self; 8] = {
        use Subject::*;
        [Accent, Surface, Text, TextSize, Headings, Spacing, Radius, Shadow]
    };

    pub fn about(self) -> About {
        let (name, label, group, range) = match self {
            Self::Accent => ("accent", "Accent", "Colour", None),
            Self::Surface => ("surface", "Surface", "Colour", None),
            Self::Text => ("text", "Text", "Colour", None),
            Self::TextSize => ("text-size", "Text size", "Type", Some([0.8, 1.3, 0.01])),
            Self::Headings => ("headings", "Headings", "Type", Some([0.6, 1.6, 0.02])),
            Self::Spacing => ("spacing", "Spacing", "Shape", Some([0.5, 1.75, 0.05])),
            Self::Radius => ("radius", "Corner radius", "Shape", Some([0.0, 3.0, 0.05])),
            Self::Shadow => ("shadow", "Shadow depth", "Shape", Some([0.0, 3.0, 0.05])),
        };
        About { name, label, group, range }
    }

    pub fn property(self) -> String {
        format!("{PREFIX}{}", self.about().name)
    }

    pub fn variable(self) -> String {
        format!("var({})", self.property())
    }

    /// Whether a knob that the page has would be repeated by this one.
    pub fn is_served_by(self, knob: &Knob) -> bool {
        let About { name, label, .. } = self.about();
        knob.name == name
            || knob.label.eq_ignore_ascii_case(label)
            || knob.css.as_ref().is_some_and(|css| css.property == self.property())
    }

    /// Its line in a call of `dc_set_props`.
    pub fn entry(self, value: &str) -> String {
        let (About { name, label, group, range }, css) = (self.about(), self.property());
        let control = match range {
            None => format!(r#""type": "color", "value": "{value}""#),
            Some([min, max, step]) => format!(
                r#""type": "slider", "min": {min}, "max": {max}, "step": {step}, "value": {value}, "unit": "×""#
            ),
        };
        format!(r#""{name}": {{ "label": "{label}", {control}, "group": "{group}", "css": "{css}" }},"#)
    }
}
