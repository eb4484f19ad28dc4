//! A folder, byte for byte.

use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

/// Every entry, by its path inside the folder.
pub type Snapshot = BTreeMap<PathBuf, Content>;

#[derive(Clone, PartialEq, Eq)]
pub enum Content {
    Folder,
    Link(PathBuf),
    File { mode: u32, bytes: Vec<u8> },
}

pub fn snapshot(folder: &Path) -> Snapshot {
    let entries = walkdir::WalkDir::new(folder).min_depth(1).into_iter().map(|entry| {
        let entry = entry.unwrap();
        let (path, metadata) = (entry.path(), entry.path().symlink_metadata().unwrap());
        let content = if metadata.is_dir() {
            Content::Folder
        } else if metadata.is_symlink() {
            Content::Link(path.read_link().unwrap())
        } else {
            Content::File {
                mode: metadata.permissions().mode() & 0o7777,
                bytes: std::fs::read(path).unwrap(),
            }
        };
        (path.strip_prefix(folder).unwrap().to_owned(), content)
    });
    entries.collect()
}

impl std::fmt::Debug for Content {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Content::Folder => write!(f, "folder"),
            Content::Link(target) => write!(f, "link to {}", target.display()),
            Content::File { mode, bytes } => write!(f, "{mode:o} \"{}\"", bytes.escape_ascii()),
        }
    }
}
