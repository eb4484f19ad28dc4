//! The empty files and folders that the runners' sandboxes leave in their working folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

/// A sandbox protects these names by mounting over them, and makes a placeholder for each that is missing.
const PROTECTED_NAMES: [&str; 16] = [
    ".agents",
    ".aws",
    ".bash_profile",
    ".bashrc",
    ".claude",
    ".codex",
    ".git",
    ".gitconfig",
    ".gitmodules",
    ".idea",
    ".mcp.json",
    ".profile",
    ".ripgreprc",
    ".vscode",
    ".zprofile",
    ".zshrc",
];

/// What a folder held under those names before a runner came.
pub struct Litter {
    folder: PathBuf,
    the_projects_own: HashSet<PathBuf>,
}

impl Litter {
    pub fn expect_in(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            the_projects_own: suspects(folder).map(DirEntry::into_path).collect(),
        }
    }

    /// Removes only what is both new and empty, so the project's files and the agent's work stay.
    pub fn sweep(self) {
        for entry in suspects(&self.folder).filter(|entry| !self.the_projects_own.contains(entry.path())) {
            // What cannot be removed, such as a folder with something in it, is left for the diff to judge.
            if entry.file_type().is_dir() {
                let _ = std::fs::remove_dir(entry.path());
            } else if entry.metadata().is_ok_and(|metadata| metadata.len() == 0) {
                let _ = std::fs::remove_file(entry.path());
            }
        }
    }
}

fn suspects(folder: &Path) -> impl Iterator<Item = DirEntry> {
    PROTECTED_NAMES
        .iter()
        .flat_map(|name| {
            WalkDir::new(folder.join(name)).follow_root_links(false).max_depth(2).contents_first(true)
        })
        .flatten()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn sweeps_only_new_and_empty_placeholders_and_follows_no_link() {
        let (folder, outside) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let at = |name| folder.path().join(name);
        fs::write(at(".gitmodules"), "").unwrap();
        let litter = Litter::expect_in(folder.path());
        fs::create_dir_all(at(".claude/.cc-writes")).unwrap();
        fs::write(at(".bashrc"), "").unwrap();
        fs::write(at(".nojekyll"), "").unwrap();
        fs::write(at(".mcp.json"), "{}").unwrap();
        fs::write(outside.path().join("canary"), "").unwrap();
        std::os::unix::fs::symlink(outside.path(), at(".vscode")).unwrap();

        litter.sweep();

        let mut left: Vec<_> =
            fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name()).collect();
        left.sort();
        assert_eq!(left, [".gitmodules", ".mcp.json", ".nojekyll", ".vscode"]);
        assert!(outside.path().join("canary").exists());
    }
}
