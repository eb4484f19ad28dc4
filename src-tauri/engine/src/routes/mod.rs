//! From an address in the preview to its source, and back.

mod files;

use crate::model::{ProjectPath, Result, Route, Setup};
use crate::project::Project;

/// The front page comes first.
pub fn list(project: &Project, _setup: &Setup) -> Result<Vec<Route>> {
    files::list(project)
}

pub fn page_at(project: &Project, _setup: &Setup, address: &str) -> Option<ProjectPath> {
    files::page_at(project, address.split(['?', '#']).next()?)
}
