//! Lets the CSS parser read SCSS and Less, by masking what only those have.

use std::sync::LazyLock;

use regex::{Captures, Regex};

/// Strings, block comments and bare addresses are matched only so that nothing is seen inside them.
static MARKS: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let interpolation = r"[#@]\{(?:[^{}]|\{[^{}]*\})*\}";
    let kept = r#""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|/\*(?s:.*?)\*/|(?i:url)\([^"'()]*\)"#;
    Regex::new(&format!("(?<comment>//[^\r\n]*)|(?<interpolation>{interpolation})|{kept}")).ok()
});

/// Every byte keeps its place. A line comment becomes space, and an interpolation a word.
pub fn as_css(text: &str) -> String {
    let mask = |found: &Captures| match (found.name("comment"), found.name("interpolation")) {
        (Some(comment), _) => " ".repeat(comment.len()),
        (_, Some(interpolation)) => "_".repeat(interpolation.len()),
        _ => found[0].to_owned(),
    };
    MARKS.as_ref().map_or(text.into(), |marks| marks.replace_all(text, mask)).into_owned()
}

/// Whether the compiler would work this value out, and not pass it on as it is.
pub fn is_computed(value: &str) -> bool {
    value.contains(['$', '@', '~', '`']) || value.contains("#{") || as_css(value) != value
}
