//! From an address in a page to a file in the project.

use percent_encoding::percent_decode_str;
use url::Url;

use super::source::{Language, Link, Role, Source};
use crate::model::{Files, ProjectPath};

/// Stands for the project's root while an address is worked out. Nothing is ever fetched from it.
const ROOT: &str = "http://project.invalid/";

pub fn target(files: &dyn Files, from: &Source, link: &Link) -> Option<ProjectPath> {
    let path = from.resolve(&link.url)?;
    if link.role != Role::Module {
        return Some(path);
    }
    // Anything else is the name of a package.
    if !link.url.starts_with(['.', '/']) {
        return None;
    }
    let exists = |path: &ProjectPath| files.read(path).is_ok_and(|bytes| bytes.is_some());
    if Language::of(&path).is_some() && exists(&path) {
        return Some(path);
    }
    let stem = path.as_str().strip_suffix(".js").unwrap_or(path.as_str());
    let spellings = ["", "/index"].into_iter().flat_map(|index| {
        ["ts", "tsx", "js", "jsx", "mjs"].map(|extension| format!("{stem}{index}.{extension}"))
    });
    let found = spellings.filter_map(|spelling| ProjectPath::new(spelling).ok()).find(exists);
    found.or(Some(path))
}

/// `None` for an address on another site, and for one that names no file.
pub fn resolve(from: &ProjectPath, base: Option<&str>, address: &str) -> Option<ProjectPath> {
    if address.trim().is_empty() || address.starts_with('#') {
        return None;
    }
    let root = Url::parse(ROOT).ok()?;
    let mut url = root.clone();
    url.path_segments_mut().ok()?.extend(from.as_str().split('/'));
    for step in base.into_iter().chain([address]) {
        url = url.join(step).ok()?;
    }
    let path = url.path().strip_prefix('/').filter(|_| url.origin() == root.origin())?;
    ProjectPath::new(percent_decode_str(path).decode_utf8().ok()?).ok()
}
