//! A copy of what a site's last good build wrote. The preview shows this, so a build that empties its folder, or
//! fails halfway, never takes the page away.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::model::{IoContext, ProjectPath, Result};
use crate::os::{self, Home};
use crate::project::{Project, STAGING_PREFIX};

#[derive(Clone)]
pub struct OutputCopy {
    pub site: Project,
}

impl OutputCopy {
    pub fn open(home: &Home, project: &Project) -> Result<Self> {
        let folder = folder(home, project);
        std::fs::create_dir_all(&folder).or_cannot("create", folder.display())?;
        Ok(Self { site: Project::open(&folder)? })
    }

    pub fn existing(home: &Home, project: &Project) -> Option<Project> {
        Project::open(&folder(home, project)).ok()
    }

    /// Writes only the files that differ, so the preview hears only of those.
    pub fn update(&self, output: &Project) -> Result<()> {
        let mut kept = HashSet::new();
        for path in files_in(output) {
            // As in the preview of a project, secrets and links that lead out are not shown.
            let Some(from) = output.locate(&path).filter(|file| file.is_file()) else { continue };
            self.put(&from, &path).or_cannot("copy", &path)?;
            kept.insert(path);
        }
        for path in files_in(&self.site).into_iter().filter(|path| !kept.contains(path)) {
            os::remove_all(&path.under(self.site.root())).or_cannot("remove", &path)?;
        }
        Ok(())
    }

    fn put(&self, from: &Path, path: &ProjectPath) -> io::Result<()> {
        let (root, content) = (self.site.root(), std::fs::read(from)?);
        let to = path.under(root);
        if std::fs::read(&to).is_ok_and(|old| old == content) {
            return Ok(());
        }
        let files_above = path.ancestors().map(|folder| folder.under(root)).filter(|it| it.is_file());
        for obstacle in files_above.chain(to.is_dir().then(|| to.clone())) {
            os::remove_all(&obstacle)?;
        }
        let staged = root.join(STAGING_PREFIX);
        std::fs::create_dir_all(to.parent().unwrap_or(root))?;
        std::fs::write(&staged, content)?;
        std::fs::rename(staged, to)
    }
}

/// Removes the copies that have not changed for a long time. The next build makes one again.
pub(super) fn sweep(home: &Home) -> Result<()> {
    let copies = home.built_sites().read_dir().into_iter().flatten().flatten();
    copies.filter(|copy| super::age(copy) > super::STALE).try_for_each(|copy| super::discard(&copy.path()))
}

fn folder(home: &Home, project: &Project) -> PathBuf {
    home.built_sites().join(project.key())
}

fn files_in(folder: &Project) -> Vec<ProjectPath> {
    let entries = WalkDir::new(folder.root()).into_iter().flatten();
    entries.filter(|it| !it.file_type().is_dir()).filter_map(|it| folder.relative(it.path())).collect()
}
