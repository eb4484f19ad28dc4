//! The pages of an app that its own server shows.

use percent_encoding::percent_decode_str;

use super::files;
use super::routers::{self, Pattern};
use crate::model::{ProjectPath, Result, Route, Setup, Way};
use crate::page::{App, Framework};
use crate::project::Project;

/// Where a server may find the files that it sends as they are, from the app's folder.
const SERVED_FOLDERS: [&str; 4] = ["", "public/", "static/", "src/"];
/// What is around every address, for those that no file answers by itself.
#[rustfmt::skip]
const ENTRIES: [&str; 17] = [
    "index.html", "public/index.html", "src/index.html", "app/root.tsx", "app/root.jsx", "src/routes/__root.tsx",
    "src/routes/+layout.svelte", "app/app.vue", "app.vue", "app/layout.tsx", "app/layout.js", "src/app/layout.tsx",
    "src/app/layout.js", "pages/_app.tsx", "pages/_app.js", "src/pages/_app.tsx", "src/pages/_app.js",
];

/// A route with a dynamic segment has no one address, so it is not listed.
pub fn list(project: &Project, setup: &Setup) -> Result<Vec<Route>> {
    let mut routes = vec![Route { address: "/".to_owned(), page: page_at(project, setup, "/") }];
    let mut others: Vec<(String, ProjectPath)> = match App::at(project, setup.app.clone()) {
        Some(app) if app.framework != Framework::ClientRouted => {
            let patterns = routers::patterns(project, &app).into_iter();
            patterns.filter_map(|pattern| Some((pattern.address()?, pattern.page))).collect()
        }
        _ => {
            let folder = setup.app.as_ref().map(|folder| format!("{folder}/")).unwrap_or_default();
            let pages = project.pages()?.into_iter().filter(|page| !project.is_generated(page));
            let address = |page: &ProjectPath| {
                let inside = page.as_str().strip_prefix(&folder)?;
                Some(format!("/{}", inside.strip_prefix("public/").unwrap_or(inside)))
            };
            pages.filter_map(|page| Some((address(&page)?, page))).collect()
        }
    };
    others.retain(|(address, page)| address != "/" && Some(page) != routes[0].page.as_ref());
    others.sort();
    others.dedup_by(|a, b| a.0 == b.0);
    routes.extend(
        others.into_iter().map(|(path, page)| Route { address: files::encode(&path), page: Some(page) }),
    );
    Ok(routes)
}

pub fn page_at(project: &Project, setup: &Setup, url_path: &str) -> Option<ProjectPath> {
    let file = || {
        let folder = files::encode(setup.app.as_ref().map_or("", ProjectPath::as_str));
        let paths = SERVED_FOLDERS.iter().map(|served| format!("{folder}/{served}{url_path}"));
        let spellings = paths.flat_map(|path| ["", "/", ".html"].map(|ending| format!("{path}{ending}")));
        let mut found = spellings.filter_map(|path| files::page_at(project, &path));
        found.find(|page| matches!(page.extension().as_str(), "html" | "htm"))
    };
    let Some(app) = App::at(project, setup.app.clone()) else { return file() };
    let patterns = routers::patterns(project, &app);
    // A server that Fettle did not start, showing an address that the app does not have, may be another app's.
    let is_ours = patterns.is_empty() || matches!(setup.way, Way::Serve { .. });
    let entry =
        || ENTRIES.iter().filter_map(|it| app.path(it)).find(|it| is_ours && project.resolve(it).is_some());
    routed(&patterns, url_path).or_else(file).or_else(entry)
}

fn routed(patterns: &[Pattern], url_path: &str) -> Option<ProjectPath> {
    let decoded = percent_decode_str(url_path).decode_utf8_lossy();
    let parts: Vec<&str> = decoded.split('/').filter(|part| !part.is_empty()).collect();
    patterns.iter().find(|pattern| pattern.matches(&parts)).map(|pattern| pattern.page.clone())
}
