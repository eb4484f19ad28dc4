//! Setting a shadow up for the project's own tools to judge a result in.

use std::io::Write;
use std::path::PathBuf;

use walkdir::WalkDir;

use super::Shadow;
use crate::model::{IoContext, ProjectPath, Result, Shape, Version};
use crate::os;
use crate::project::is_never_in_scope;

/// An ignored folder with more than this is taken for output or data that no server needs.
const MOST_IGNORED_FILES: usize = 2_000;
const MOST_IGNORED_BYTES: u64 = 64 << 20;

impl Shadow {
    /// Puts these versions in place; `None` takes a file away. No link is made or followed.
    pub fn lay(&self, files: &[(ProjectPath, Option<Version>)]) -> Result<()> {
        let is_link = |folder: ProjectPath| folder.under(&self.tree).is_symlink();
        for (path, version) in files.iter().filter(|(path, _)| !path.ancestors().any(is_link)) {
            let file = path.under(&self.tree);
            let lay = || {
                let (mode, bytes) = match version {
                    Some(Version { shape: Shape::File { mode }, bytes: Some(bytes), .. }) => (mode, bytes),
                    // It is known only by its hash, as the project's own file was.
                    Some(Version { bytes: None, .. }) => return Ok(()),
                    _ => return os::remove_all(&file),
                };
                os::remove_all(&file)?;
                std::fs::create_dir_all(file.parent().unwrap_or(&self.tree))?;
                os::create_file(&file, mode | 0o600)?.write_all(bytes)
            };
            lay().or_cannot("write", file.display())?;
        }
        Ok(())
    }

    /// Copies what git ignores but a server may need, such as generated code. `output` is what a build makes anew.
    pub fn add_ignored(&self, left_out: &[ProjectPath], output: Option<&ProjectPath>) -> Result<()> {
        for ignored in left_out.iter().filter(|path| Some(*path) != output) {
            let entries =
                WalkDir::new(ignored.under(self.project.root())).follow_root_links(false).into_iter();
            let entries =
                entries.filter_entry(|entry| !is_never_in_scope(&entry.file_name().to_string_lossy()));
            let files: Vec<_> = entries
                .flatten()
                .filter(|entry| entry.file_type().is_file())
                .take(MOST_IGNORED_FILES)
                .collect();
            let bytes: u64 = files.iter().flat_map(|file| file.metadata()).map(|file| file.len()).sum();
            if files.len() < MOST_IGNORED_FILES && bytes < MOST_IGNORED_BYTES {
                let paths = files.iter().filter_map(|file| self.project.relative(file.path()));
                let versions =
                    paths.filter_map(|path| Some((path.clone(), self.project.version(&path).ok()?)));
                self.lay(&versions.collect::<Vec<_>>())?;
            }
        }
        Ok(())
    }

    /// Makes a new folder outside the tree with this one file in it, and returns the folder.
    pub fn put_beside(&self, name: &str, text: &str) -> Result<PathBuf> {
        let folder = self.folder.join("beside");
        (os::remove_all(&folder).and_then(|()| std::fs::create_dir(&folder)))
            .and_then(|()| std::fs::write(folder.join(name), text))
            .or_cannot("write to", folder.display())?;
        Ok(folder)
    }

    /// Frameworks write files such as `next-env.d.ts`, which git ignores and so a shadow lacks.
    pub fn add_generated_types(&self, app: Option<&ProjectPath>) -> Result<()> {
        let own = app.map_or(self.project.root().to_owned(), |app| app.under(self.project.root()));
        let entries = [own.join("src"), own].into_iter().flat_map(std::fs::read_dir).flatten().flatten();
        let paths = entries.filter_map(|entry| self.project.relative(&entry.path()));
        let missing =
            paths.filter(|path| path.name().ends_with(".d.ts") && self.manifest.get(path).is_none());
        let versions = missing.map(|path| Ok((path.clone(), self.project.version(&path)?)));
        self.lay(&versions.collect::<Result<Vec<_>>>()?)
    }
}
