//! A tweak adds knobs to a page: the ones that a person describes, or Ideas of the runner's own.

mod prompt;
#[cfg(test)]
mod tests;
mod validate;
mod variant;

pub use prompt::prompt;
pub use validate::validate;

use crate::knobs;
use crate::model::{Error, ErrorCode, Knob, ProjectPath, Result, RunSpec, Runner, one_line};
use crate::page::{Page, has_word};

pub fn title(spec: &RunSpec) -> String {
    match (request(spec), &spec.page) {
        (Some(request), _) => one_line(request, 100),
        (None, Some(page)) if spec.runner == Some(Runner::Builtin) => format!("Instant ideas for {page}"),
        (None, Some(page)) => match &spec.element {
            Some(element) => format!("Ideas for {}", element.facts.name),
            None => format!("Ideas for {page}"),
        },
        (None, None) => "Ideas".to_owned(),
    }
}

/// `None` for Ideas.
pub fn request(spec: &RunSpec) -> Option<&str> {
    spec.request.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

/// Such a request may be to change the token itself, which takes no knob.
fn names_a_token(request: &str, page: &Page) -> bool {
    let is_named = |knob: &Knob| {
        knob.token.is_some() && knob.css.as_ref().is_some_and(|css| has_word(request, &css.property))
    };
    request.contains("--")
        && knobs::read_with_tokens(page, None).knobs.iter().any(|found| is_named(&found.knob))
}

pub fn page_path(spec: &RunSpec) -> Result<&ProjectPath> {
    spec.page.as_ref().ok_or_else(|| {
        Error::new(ErrorCode::BadInput, "This job needs a page to work on.")
            .with_fix("Choose a page and ask again.")
    })
}
