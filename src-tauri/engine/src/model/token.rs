use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What sets a token's knob apart. There is one knob for each theme or breakpoint that declares the property.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Token {
    /// The theme or breakpoint, such as `dark` or `from 768px`. `None` for the base value.
    #[serde(rename = "where")]
    pub scope: Option<String>,
    /// The value as the stylesheet has it. A colour knob's own value is hex, whatever this is.
    pub text: String,
    /// For bare channels such as `222 47% 11%`, the colour function that they go into.
    pub channels_of: Option<String>,
    /// The properties that only pass this one on.
    pub aliases: Vec<String>,
    /// Whether anything in the page's files reads it.
    pub is_used: bool,
    /// Its stylesheet is a build's or a package's, so a change belongs in the source.
    pub is_generated: bool,
    /// The selector and the property of shorthands that read it. A browser no longer tells what such a
    /// shorthand reads once its rule overrides a part of it.
    pub shorthands: Vec<(String, String)>,
}
