//! Pages that are served as the files that they are.

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use crate::model::{ProjectPath, Result, Route};
use crate::project::{self, Project};

const RESERVED: &AsciiSet = &CONTROLS.add(b' ').add(b'#').add(b'%').add(b'?').add(b'\\');

pub fn list(project: &Project) -> Result<Vec<Route>> {
    let mut pages = project.pages()?;
    let front = project::default_page(&pages);
    pages.sort_by_key(|page| Some(page) != front.as_ref());
    let route =
        |page: ProjectPath| Route { address: format!("/{}", encode(page.as_str())), page: Some(page) };
    Ok(pages.into_iter().map(route).collect())
}

pub fn encode(path: &str) -> String {
    utf8_percent_encode(path, RESERVED).to_string()
}

pub fn page_at(project: &Project, url_path: &str) -> Option<ProjectPath> {
    spellings(url_path).into_iter().find(|path| project.resolve(path).is_some())
}

/// The files that an address may mean. A folder means its `index.html`.
pub fn spellings(url_path: &str) -> Vec<ProjectPath> {
    let decoded = percent_decode_str(url_path).decode_utf8_lossy();
    let names: &[&str] = if decoded.ends_with('/') { &["index.html", "index.htm"] } else { &[""] };
    let paths = names.iter().filter_map(|name| {
        let parts: Vec<&str> = decoded.split('/').chain([*name]).filter(|part| !part.is_empty()).collect();
        ProjectPath::new(parts.join("/")).ok()
    });
    paths.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_page_is_found_at_its_address() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["a?.html", "index.html", "#1/50% off.html", "my site/café.html", "old/index.htm"] {
            let file = folder.path().join(name);
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(file, "").unwrap();
        }
        let project = Project::open(folder.path()).unwrap();
        let routes = list(&project).unwrap();
        assert_eq!((routes.len(), routes[0].address.as_str()), (5, "/index.html"));
        let page_at = |address: &str| crate::routes::page_at(&project, &Default::default(), address);
        routes.iter().for_each(|route| assert_eq!(page_at(&route.address), route.page));
        for (address, page) in
            [("/?a#b", Some("index.html")), ("//old//", Some("old/index.htm")), ("/new/", None)]
        {
            assert_eq!(page_at(address).as_ref().map(ProjectPath::as_str), page);
        }
    }
}
