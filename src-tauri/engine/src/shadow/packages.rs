//! Makes a project's installed packages readable from its shadow without copying them.
//!
//! The shadow gets a `node_modules` of its own with a link for each package, so caches that tools make there
//! stay private, and a workspace's own packages lead to their copies in the shadow.

use std::collections::HashSet;
use std::io;
use std::path::Path;

use crate::model::ProjectPath;
use crate::os;
use crate::project::{PACKAGES, Project, Scan};

pub(super) fn folders(scan: &Scan) -> Vec<&ProjectPath> {
    scan.left_out.iter().filter(|path| path.name() == PACKAGES).collect()
}

pub(super) fn link(project: &Project, tree: &Path, folder: &ProjectPath) -> io::Result<()> {
    mirror(project, tree, &folder.under(project.root()), &folder.under(tree))
}

fn mirror(project: &Project, tree: &Path, from: &Path, to: &Path) -> io::Result<()> {
    if !to.symlink_metadata().is_ok_and(|metadata| metadata.is_dir()) {
        os::remove_all(to)?;
        std::fs::create_dir(to)?;
    }
    let mut names = HashSet::new();
    for entry in from.read_dir().into_iter().flatten().flatten() {
        let (name, source) = (entry.file_name(), entry.path());
        let link = to.join(&name);
        match name.as_encoded_bytes() {
            // pnpm's launchers name their programs as `.bin/../.pnpm/…`, which Node shortens before it follows links.
            [b'.', rest @ ..] if !matches!(rest, b"bin" | b"pnpm") => continue,
            [b'@', ..] => mirror(project, tree, &source, &link)?,
            _ => {
                let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
                let own = is_link.then(|| workspace_package(project, &source)).flatten();
                let target = own.map_or(source, |package| package.under(tree));
                if link.read_link().ok().as_ref() != Some(&target) {
                    os::remove_all(&link)?;
                    os::create_link(&link, target.as_os_str().as_encoded_bytes())?;
                }
            }
        }
        names.insert(name);
    }
    let mut strays = to.read_dir()?.flatten().filter(|entry| !names.contains(&entry.file_name()));
    strays.try_for_each(|entry| os::remove_all(&entry.path()))
}

fn workspace_package(project: &Project, link: &Path) -> Option<ProjectPath> {
    let package = project.relative(&link.canonicalize().ok()?)?;
    package.as_str().split('/').all(|name| name != PACKAGES).then_some(package)
}
