use std::collections::BTreeMap;

use super::{ProjectPath, Result};

/// Something that project files can be read from: the project, a shadow, or either with changes laid over it.
pub trait Files: Sync {
    /// `None` where there is no such file.
    fn read(&self, path: &ProjectPath) -> Result<Option<Vec<u8>>>;
}

impl Files for BTreeMap<ProjectPath, Vec<u8>> {
    fn read(&self, path: &ProjectPath) -> Result<Option<Vec<u8>>> {
        Ok(self.get(path).cloned())
    }
}

/// `below`, with some files replaced, added or (as `None`) taken away.
pub struct Overlay<'a> {
    pub below: &'a dyn Files,
    pub above: BTreeMap<ProjectPath, Option<Vec<u8>>>,
}

impl Files for Overlay<'_> {
    fn read(&self, path: &ProjectPath) -> Result<Option<Vec<u8>>> {
        self.above.get(path).map_or_else(|| self.below.read(path), |bytes| Ok(bytes.clone()))
    }
}
