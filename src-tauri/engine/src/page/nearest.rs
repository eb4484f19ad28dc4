//! Which of a large app's files are likeliest to be on screen at an address.

use std::collections::{HashMap, VecDeque};

use super::{Page, Source};
use crate::model::ProjectPath;

const ROUTE_FOLDERS: [&str; 3] = ["routes", "pages", "views"];
/// Names that add nothing to an address.
const SILENT_NAMES: [&str; 5] = ["index", "route", "page", "lazy", "home"];

impl Page {
    /// All sources, by how few imports lead to them from the files that are named after the address, or from the
    /// page where there are none. What those do not import comes last.
    pub fn nearest_to(&self, address: &str) -> Vec<&Source> {
        let paths = || self.sources.iter().map(|source| &source.path);
        let mut pending: VecDeque<_> = paths().filter(|path| is_named_after(path, address)).collect();
        if pending.is_empty() {
            pending.extend(paths().next());
        }
        let mut places = HashMap::new();
        while let Some(path) = pending.pop_front() {
            if !places.contains_key(path) {
                places.insert(path, places.len());
                pending.extend(self.links.get(path).into_iter().flatten());
            }
        }
        let mut sources: Vec<&Source> = self.sources.iter().map(AsRef::as_ref).collect();
        sources.sort_by_key(|source| places.get(&source.path).copied().unwrap_or(usize::MAX));
        sources
    }
}

/// A guess from the habits of routers, such as `routes/_signed-in/users/index.tsx` and `pages/Users.vue` for `/users`.
fn is_named_after(path: &ProjectPath, address: &str) -> bool {
    let (file, address) = (path.as_str().to_lowercase(), address.to_lowercase());
    let stem = file.rsplit_once('.').map_or("", |(stem, _)| stem);
    let mut names = stem.split(['/', '.']).skip_while(|name| !ROUTE_FOLDERS.contains(name));
    let is_spoken =
        |name: &&str| !name.is_empty() && !name.starts_with(['_', '(']) && !SILENT_NAMES.contains(name);
    // A router may keep its address behind `#/`.
    let route = address.split_once("#/").map_or(address.as_str(), |(_, route)| route);
    let segments = route.split(['?', '#']).next().unwrap_or_default().split('/');
    names.next().is_some() && names.filter(is_spoken).eq(segments.filter(is_spoken))
}
