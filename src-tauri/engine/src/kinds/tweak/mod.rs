//! A tweak adds knobs to a page: the ones that a person describes, or Ideas of the runner's own.

mod prompt;
#[cfg(test)]
mod tests;
mod validate;

pub use prompt::prompt;
pub use validate::validate;

use crate::model::{Error, ErrorCode, ProjectPath, Result, RunSpec, one_line};

pub fn title(spec: &RunSpec) -> String {
    match (request(spec), &spec.page) {
        (Some(request), _) => one_line(request, 100),
        (None, Some(page)) => format!("Ideas for {page}"),
        (None, None) => "Ideas".to_owned(),
    }
}

/// `None` for Ideas.
fn request(spec: &RunSpec) -> Option<&str> {
    filled(&spec.request)
}

fn filled(text: &Option<String>) -> Option<&str> {
    text.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

fn page_path(spec: &RunSpec) -> Result<&ProjectPath> {
    spec.page.as_ref().ok_or_else(|| {
        Error::new(ErrorCode::BadInput, "A tweak needs a page to work on.")
            .with_fix("Choose a page and ask again.")
    })
}
