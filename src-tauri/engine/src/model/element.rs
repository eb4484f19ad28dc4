use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Error, ErrorCode, ProjectPath, Result, one_line};

const LONGEST_NAME: usize = 60;
const LONGEST_SELECTOR: usize = 600;
const LONGEST_MARKUP: usize = 4000;
const LONGEST_STYLE: usize = 240;
const MOST_STYLES: usize = 40;
const MOST_COMPONENTS: usize = 5;

/// What a page says of one of its elements. A page may say anything.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct ElementFacts {
    /// Such as `a.button`.
    pub name: String,
    /// The start of the words that it shows.
    pub text: String,
    /// ` >>> ` leads into a shadow root.
    pub selector: String,
    pub markup: String,
    /// Computed, each as `property: value`.
    pub styles: Vec<String>,
    /// The components that render it, nearest first.
    pub components: Vec<String>,
}

/// An element as it comes from the preview, unchecked.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct SeenElement {
    pub facts: ElementFacts,
    /// The paths or URLs that the page's framework gives for it, nearest first.
    pub origins: Vec<String>,
}

/// The element that a run is about.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct PickedElement {
    pub facts: ElementFacts,
    /// The nearest of its origins that is a file of the project.
    pub source: Option<ProjectPath>,
}

impl PickedElement {
    /// Each fact becomes one short line with no control characters.
    pub fn new(said: &ElementFacts, source: Option<ProjectPath>) -> Result<Self> {
        let lines = |texts: &[String], most, longest| {
            texts.iter().take(most).map(|text| one_line(text, longest)).collect()
        };
        let facts = ElementFacts {
            name: one_line(&said.name, LONGEST_NAME),
            text: one_line(&said.text, LONGEST_NAME),
            selector: one_line(&said.selector, LONGEST_SELECTOR),
            markup: one_line(&said.markup, LONGEST_MARKUP),
            styles: lines(&said.styles, MOST_STYLES, LONGEST_STYLE),
            components: lines(&said.components, MOST_COMPONENTS, LONGEST_NAME),
        };
        if facts.name.is_empty() || facts.selector.is_empty() {
            return Err(Error::new(ErrorCode::BadInput, "The page did not say which element is picked.")
                .with_fix("Pick it again, or remove it from the request."));
        }
        Ok(Self { facts, source })
    }
}

impl std::fmt::Display for PickedElement {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.facts.name)?;
        self.source.iter().try_for_each(|source| write!(f, " in {source}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_page_says_of_an_element_is_bounded() {
        let flood = "é\n\u{1b}[2J\0".repeat(10_000);
        let said = ElementFacts {
            name: flood.clone(),
            text: flood.clone(),
            selector: flood.clone(),
            markup: flood.clone(),
            styles: vec![flood.clone(); 50],
            components: vec![flood; 50],
        };
        let stored = serde_json::to_string(&PickedElement::new(&said, None).unwrap()).unwrap();
        assert!(stored.len() < 20_000 && !stored.contains('\\'), "{stored}");

        let nameless = PickedElement::new(&ElementFacts::default(), None);
        assert_eq!(nameless.unwrap_err().code, ErrorCode::BadInput);
    }
}
