//! From an address in the preview to its source, and back.

mod app;
mod built;
mod files;
mod routers;
#[cfg(test)]
mod tests;

use crate::model::{ProjectPath, Result, Route, Setup, Way};
use crate::page::App;
use crate::project::Project;

/// The front page comes first.
pub fn list(project: &Project, setup: &Setup) -> Result<Vec<Route>> {
    match &setup.way {
        Way::Serve { .. } | Way::Attach { .. } => app::list(project, setup),
        Way::Build { output: Some(output), .. } => built::list(project, output),
        _ => files::list(project),
    }
}

pub fn page_at(project: &Project, setup: &Setup, address: &str) -> Option<ProjectPath> {
    let url_path = address.split(['?', '#']).next()?;
    match &setup.way {
        Way::Build { output: Some(output), .. } => built::page_at(project, output, url_path),
        Way::Serve { .. } | Way::Attach { .. } => app::page_at(project, setup, url_path),
        _ => files::page_at(project, url_path),
    }
}

/// `None` for a page that has no one address, such as a route with a dynamic segment.
pub fn address_of(project: &Project, setup: &Setup, page: &ProjectPath) -> Result<Option<String>> {
    if matches!(setup.way, Way::Files | Way::Build { output: None, .. }) {
        return Ok(Some(format!("/{}", files::encode(page.as_str()))));
    }
    let route = list(project, setup)?.into_iter().find(|route| route.page.as_ref() == Some(page));
    Ok(route.map(|route| route.address))
}

/// The source of an app's front route, whether or not its server has ever been started.
pub fn front_page(project: &Project, setup: &Setup) -> Option<ProjectPath> {
    let is_app = match setup.way {
        Way::Files => App::at(project, setup.app.clone()).is_some(),
        Way::Serve { .. } | Way::Attach { .. } => true,
        Way::Build { .. } => false,
    };
    is_app.then(|| app::page_at(project, setup, "/"))?
}
