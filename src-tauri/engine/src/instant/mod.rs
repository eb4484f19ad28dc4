//! What Fettle can do to a page with no model: find knobs in its styles, and bake knobs away. Nothing here
//! touches the disk.

mod bake;
mod edits;
mod ideas;
mod styles;
mod terms;
#[cfg(test)]
mod tests;

pub use bake::{after_bake, bake, leftovers, remove_fallbacks};
pub use ideas::ideas;
pub use styles::Styles;

use crate::model::{Files, ProjectPath};

/// Begins the name of every custom property that Instant ideas declares.
const PREFIX: &str = "--knob-";

/// A page in its project.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub files: &'a dyn Files,
    pub page: &'a ProjectPath,
    /// The project's pages, stylesheets and scripts, any of which may share a file with this page.
    pub code: &'a [ProjectPath],
}

pub struct Outcome {
    /// The whole new content of each file that changes.
    pub files: Vec<(ProjectPath, Vec<u8>)>,
    /// What was done, in Markdown.
    pub report: String,
}

/// "1 place", "2 places".
fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
