//! Which of a page's errors are a result's doing.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::visit::{Report, Sight};
use super::{Pictures, Trial};
use crate::model::one_line;

const MOST_REPORTED: usize = 3;
const UNLOADED: &str = "Could not load ";

#[derive(Debug, Clone, Deserialize)]
pub struct PageError {
    pub message: String,
    /// A file and a line, or empty.
    pub place: String,
}

#[derive(Default)]
pub struct NewErrors<'a> {
    pub faults: Vec<&'a PageError>,
    /// These may come of another site's being out of reach.
    pub excused: Vec<&'a PageError>,
}

impl Trial<'_> {
    pub(super) fn find_errors(&mut self, before: &[Sight], after: &[Sight]) {
        let mut reported = BTreeSet::new();
        for (before, after) in before.iter().zip(after) {
            let NewErrors { faults, excused } = beyond(&before.report.errors, &after.report);
            for error in faults {
                if self.verdict.findings.len() < MOST_REPORTED && reported.insert(error.identity()) {
                    let text = format!("{}, the page has a new error: {error}", after.scene);
                    self.verdict.find(text, Pictures::of(&before.picture, &after.picture, &[]));
                }
            }
            for error in excused.into_iter().filter(|error| reported.insert(error.identity())) {
                self.verdict
                    .notes
                    .push(format!("This may be only because another site is out of reach: {error}"));
            }
        }
    }
}

pub fn beyond<'a>(known: &[PageError], report: &'a Report) -> NewErrors<'a> {
    let known: BTreeSet<_> = known.iter().map(PageError::identity).collect();
    let is_new = |error: &&PageError| !known.contains(&error.identity()) && !error.is_harmless();
    let (excused, faults) = report.errors.iter().filter(is_new).partition(|error| error.is_excused(report));
    NewErrors { faults, excused }
}

impl Report {
    /// Other sites' scripts and stylesheets that did not arrive. A page works without its fonts.
    pub fn absent_libraries(&self) -> impl Iterator<Item = &String> {
        let is_library = |it: &&String| it.contains("://") && !it.contains("font");
        self.unloaded_code.iter().chain(&self.loading).filter(is_library)
    }

    /// All that did not arrive from other sites.
    pub fn absent(&self) -> BTreeSet<&str> {
        let failed = self.errors.iter().filter_map(|error| error.message.strip_prefix(UNLOADED));
        failed.chain(self.loading.iter().map(String::as_str)).filter(|it| !it.starts_with('/')).collect()
    }
}

impl PageError {
    /// Lines move and ports differ.
    fn identity(&self) -> String {
        self.message.replace(|letter: char| letter.is_ascii_digit(), "")
    }

    /// The first comes and goes with the timing of frames, and the check itself refuses to play media.
    fn is_harmless(&self) -> bool {
        ["ResizeObserver loop", "NotAllowedError"].iter().any(|words| self.message.contains(words))
    }

    pub fn is_excused(&self, report: &Report) -> bool {
        if let Some(address) = self.message.strip_prefix(UNLOADED) {
            return !address.starts_with('/');
        }
        if let Some((_, name)) = self.message.split_once("Can't find variable: ") {
            // A library is usually named in its address, unless it goes by `$`, `_` or `L`.
            let name = name.to_lowercase();
            return report.absent_libraries().any(|it| name.len() <= 2 || it.to_lowercase().contains(&name));
        }
        self.message.ends_with("TypeError: Load failed")
    }
}

impl std::fmt::Display for PageError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "“{}”", one_line(&self.message, 400))?;
        if self.place.is_empty() {
            f.write_str(".")
        } else {
            write!(f, " at {}.", one_line(&self.place, 200))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_new_and_the_projects_own_is_a_fault() {
        let error = |message: &str| PageError { message: message.to_owned(), place: String::new() };
        let absent = "Could not load https://cdn.test/gsap.min.js";
        let messages = [
            "Port 4002 is shut",
            absent,
            "ReferenceError: Can't find variable: gsap",
            "ReferenceError: Can't find variable: aply",
            "Could not load /grain.png",
        ];
        let report = Report {
            errors: messages.map(error).into(),
            unloaded_code: vec![absent.into()],
            ..Report::default()
        };
        let new = beyond(&[error("Port 4001 is shut")], &report);
        let said = |errors: Vec<&PageError>| Vec::from_iter(errors.iter().map(|it| it.message.clone()));
        assert_eq!(said(new.excused), messages[1..3]);
        assert_eq!(said(new.faults), messages[3..]);
    }
}
