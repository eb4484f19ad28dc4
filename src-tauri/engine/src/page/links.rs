//! From an address in a page to a file in the project.

use percent_encoding::percent_decode_str;
use url::Url;

use crate::model::ProjectPath;

/// Stands for the project's root while an address is worked out. Nothing is ever fetched from it.
const ROOT: &str = "http://project.invalid/";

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
