//! The folders around a package, and what is installed in them.

use std::path::Path;

use crate::project::{PACKAGES, package_json};

/// The root of the workspace that lies around `folder`.
pub fn workspace_of(folder: &Path) -> Option<&Path> {
    let is_root = |folder: &&Path| {
        folder.join("pnpm-workspace.yaml").is_file() || !package_json(folder)["workspaces"].is_null()
    };
    surroundings(folder).find(is_root).filter(|root| *root != folder && folder.join("package.json").is_file())
}

/// Those that the folder's `package.json` asks for, and that Node would not find.
pub fn missing_packages(folder: &Path) -> Vec<String> {
    // Yarn's Plug'n'Play keeps packages in archives.
    if surroundings(folder).any(|folder| folder.join(".pnp.cjs").is_file()) {
        return Vec::new();
    }
    let package = package_json(folder);
    let lists = ["dependencies", "devDependencies"].into_iter().filter_map(|list| package[list].as_object());
    let is_missing = |name: &&String| !folder.ancestors().any(|it| it.join(PACKAGES).join(name).exists());
    lists.flat_map(|list| list.keys()).filter(is_missing).cloned().collect()
}

/// `folder` and those above it, as far as its repository goes. What lies in the home folder is a stray.
pub(super) fn surroundings(folder: &Path) -> impl Iterator<Item = &Path> {
    let repository = folder.ancestors().position(|folder| folder.join(".git").exists());
    let home = std::env::home_dir();
    let folders = folder.ancestors().take(repository.map_or(usize::MAX, |depth| depth + 1));
    folders.take_while(move |folder| Some(*folder) != home.as_deref())
}
