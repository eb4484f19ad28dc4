//! The files that Fettle carries inside its programs: the built interface, the bridge and the sample project.

use std::path::{Path, PathBuf};

use include_dir::{Dir, DirEntry, include_dir};

static INTERFACE: Dir = include_dir!("$OUT_DIR/ui");
static SAMPLE: Dir = include_dir!("$CARGO_MANIFEST_DIR/sample");

/// The script that runs in a previewed page before the page's own.
pub const BRIDGE: &str = include_str!(concat!(env!("OUT_DIR"), "/ui/bridge.js"));

/// The script that runs in a page that is being checked. It expects a variable `setup`.
pub const CHECK: &str = include_str!(concat!(env!("OUT_DIR"), "/ui/check.js"));

/// One file of the interface, by a path such as `index.html`.
pub fn interface_file(path: &Path) -> Option<&'static [u8]> {
    INTERFACE.get_file(path).map(|file| file.contents())
}

pub fn interface_files() -> Vec<(PathBuf, &'static [u8])> {
    files_in(&INTERFACE)
}

pub fn sample_files() -> Vec<(PathBuf, &'static [u8])> {
    files_in(&SAMPLE)
}

fn files_in(folder: &Dir<'static>) -> Vec<(PathBuf, &'static [u8])> {
    let files_of = |entry: &'static DirEntry| match entry {
        DirEntry::Dir(inner) => files_in(inner),
        DirEntry::File(file) => vec![(file.path().to_owned(), file.contents())],
    };
    folder.entries().iter().flat_map(files_of).collect()
}
