//! Setting a shadow up for the project's own tools to judge a result in.

use super::Shadow;
use crate::model::{IoContext, ProjectPath, Result, Version};
use crate::os;

impl Shadow {
    /// Puts these versions in place; `None` takes a file away. Only text is written, and never through a link.
    pub fn lay(&self, files: &[(ProjectPath, Option<Version>)]) -> Result<()> {
        let is_link = |folder: ProjectPath| folder.under(&self.tree).is_symlink();
        for (path, version) in files.iter().filter(|(path, _)| !path.ancestors().any(is_link)) {
            let file = path.under(&self.tree);
            let lay = || {
                os::remove_all(&file)?;
                let Some(version) = version else { return Ok(()) };
                std::fs::create_dir_all(file.parent().unwrap_or(&self.tree))?;
                std::fs::write(&file, version.text().unwrap_or_default())
            };
            lay().or_cannot("write", file.display())?;
        }
        Ok(())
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
