use std::collections::{BTreeMap, BTreeSet};

use super::{Change, ProjectPath, Result, Shape, Version};

/// Something that project files can be read from: the project, a shadow, or either with changes laid over it.
pub trait Files: Sync {
    /// `None` where there is no such file.
    fn read(&self, path: &ProjectPath) -> Result<Option<Vec<u8>>>;

    /// Where the file is once links are followed; `None` where there is no such file.
    fn real_path(&self, path: &ProjectPath) -> Option<ProjectPath> {
        self.read(path).ok()?.map(|_| path.clone())
    }

    /// The code in scope that holds `word`. Only a whole folder can be searched.
    fn code_with(&self, _word: &str) -> Vec<ProjectPath> {
        Vec::new()
    }

    /// The files that are in scope.
    fn paths(&self) -> Result<Vec<ProjectPath>>;
}

impl Files for BTreeMap<ProjectPath, Vec<u8>> {
    fn read(&self, path: &ProjectPath) -> Result<Option<Vec<u8>>> {
        Ok(self.get(path).cloned())
    }

    fn paths(&self) -> Result<Vec<ProjectPath>> {
        Ok(self.keys().cloned().collect())
    }
}

/// The first, and the second for the files that the first does not have.
pub struct Either<'a>(pub &'a dyn Files, pub &'a dyn Files);

impl Files for Either<'_> {
    fn read(&self, path: &ProjectPath) -> Result<Option<Vec<u8>>> {
        self.0.read(path)?.map_or_else(|| self.1.read(path), |bytes| Ok(Some(bytes)))
    }

    fn real_path(&self, path: &ProjectPath) -> Option<ProjectPath> {
        self.0.real_path(path).or_else(|| self.1.real_path(path))
    }

    /// The second only fills gaps, so it is not listed.
    fn paths(&self) -> Result<Vec<ProjectPath>> {
        self.0.paths()
    }
}

/// `below`, with some files replaced, added or (as `None`) taken away.
pub struct Overlay<'a> {
    pub below: &'a dyn Files,
    pub above: BTreeMap<ProjectPath, Option<Vec<u8>>>,
}

impl<'a> Overlay<'a> {
    pub fn before(below: &'a dyn Files, changes: &[Change]) -> Self {
        Self::of(below, changes.iter().map(|change| (&change.path, &change.before)))
    }

    pub fn after(below: &'a dyn Files, changes: &[Change]) -> Self {
        Self::of(below, changes.iter().map(|change| (&change.path, &change.after)))
    }

    fn of<'c>(
        below: &'a dyn Files,
        versions: impl Iterator<Item = (&'c ProjectPath, &'c Option<Version>)>,
    ) -> Self {
        let content = |version: &Version| {
            version.bytes.as_deref().filter(|_| version.shape != Shape::Link).map(Vec::from)
        };
        let above = versions.map(|(path, version)| (path.clone(), version.as_ref().and_then(content)));
        Self { below, above: above.collect() }
    }
}

impl Files for Overlay<'_> {
    fn read(&self, path: &ProjectPath) -> Result<Option<Vec<u8>>> {
        self.above.get(path).map_or_else(|| self.below.read(path), |bytes| Ok(bytes.clone()))
    }

    fn real_path(&self, path: &ProjectPath) -> Option<ProjectPath> {
        self.above
            .get(path)
            .map_or_else(|| self.below.real_path(path), |it| it.as_ref().map(|_| path.clone()))
    }

    fn paths(&self) -> Result<Vec<ProjectPath>> {
        let all = BTreeSet::from_iter(self.below.paths()?.into_iter().chain(self.above.keys().cloned()));
        Ok(all.into_iter().filter(|path| self.above.get(path).is_none_or(Option::is_some)).collect())
    }
}
