use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Error, Foreign, ProjectPath, Token};

/// A control that a page offers.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Knob {
    pub name: String,
    pub label: String,
    #[serde(flatten)]
    pub control: Control,
    /// The value in the source.
    pub value: KnobValue,
    /// The value that it is turned to, where that differs.
    pub draft: Option<KnobValue>,
    pub unit: Option<String>,
    pub group: Option<String>,
    /// `None` for a knob that only the running page is known to declare.
    pub file: Option<ProjectPath>,
    pub source: KnobSource,
    pub css: Option<CssBinding>,
    /// Why Save cannot write it, such as a computed default; `None` where it can.
    pub unsavable: Option<String>,
    /// Only for a design token.
    pub token: Option<Token>,
    /// Only for a knob of an EDITMODE block or a component.
    pub foreign: Option<Foreign>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Control {
    Slider { min: f64, max: f64, step: f64 },
    Select { options: Vec<String> },
    Color,
    Toggle,
    Text,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(untagged)]
pub enum KnobValue {
    Flag(bool),
    Number(f64),
    Text(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum KnobSource {
    /// By a call of `dc_set_props`.
    Declared,
    /// As a custom property of the page's own stylesheets.
    Token,
    /// In an EDITMODE block.
    Editmode,
    /// In the `data-props` of a Design Component.
    Component,
}

/// The one declaration of a custom property that a knob drives.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct CssBinding {
    /// Such as `--air`.
    pub property: String,
    /// The stylesheet, or the page for an inline `<style>`.
    pub file: ProjectPath,
    pub selector: String,
    /// The at-rules around the rule, outermost first, such as `@media (min-width: 40em)`.
    pub conditions: Vec<String>,
    /// What follows a slider's number in the CSS, such as `px`; often empty.
    pub unit: String,
}

/// A page's knobs, and what is wrong with the entries that could not become one.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct PageKnobs {
    pub knobs: Vec<Knob>,
    pub problems: Vec<Error>,
}
