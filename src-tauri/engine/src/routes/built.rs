//! Pages that a build writes into a folder, which is the root of their addresses.

use super::files;
use crate::model::{ProjectPath, Result, Route};
use crate::project::Project;

/// There are none before the first build.
pub fn list(project: &Project, output: &ProjectPath) -> Result<Vec<Route>> {
    let Some(site) = project.inner(output) else { return Ok(Vec::new()) };
    let routes = files::list(&site)?.into_iter();
    Ok(routes.map(|route| Route { page: route.page.map(|page| output.with_inner(&page)), ..route }).collect())
}

/// The page need not be there, since a build begins by emptying its folder.
pub fn page_at(project: &Project, output: &ProjectPath, url_path: &str) -> Option<ProjectPath> {
    let built = project.inner(output).and_then(|site| files::page_at(&site, url_path));
    let is_page = |path: &ProjectPath| path.extension() == "html";
    Some(output.with_inner(&built.or_else(|| files::spellings(url_path).into_iter().find(is_page))?))
}
