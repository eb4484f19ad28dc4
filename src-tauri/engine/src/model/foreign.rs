use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What there is to know, beyond its control, about a knob of a page that was made in another tool.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Foreign {
    /// What the page calls it. That is the knob's name too, unless another knob has it.
    pub key: String,
    /// One for each option of a select.
    pub option_labels: Vec<String>,
    /// The knob's text stands for other JSON than a string, such as a list of colours.
    pub is_json: bool,
    /// The saved colour as the page writes it, where that is not in hex. The knob's own value always is.
    pub color: Option<String>,
    /// It takes no fractions.
    pub is_whole: bool,
    /// The page gives no such end for the slider, so a value may lie beyond it.
    pub is_min_guessed: bool,
    pub is_max_guessed: bool,
    /// The page has a control for it but no value. The knob's own is a stand-in.
    pub is_unset: bool,
    /// The page reads it straight from its block, so a change shows only when it loads again.
    pub is_read_once: bool,
    /// A custom property that the page expects its host to set to the value.
    pub property: Option<String>,
}
