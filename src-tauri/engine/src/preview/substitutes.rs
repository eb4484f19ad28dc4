//! What the preview serves in place of the project's own: whole files, and knob values for pages that read theirs
//! only as they load.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::knobs;
use crate::model::{ProjectPath, Shape, SlotValue, Version};
use crate::project::Project;

#[derive(Default)]
pub struct Substitutes {
    /// `None` takes a file away.
    files: BTreeMap<ProjectPath, Option<Version>>,
    values: Mutex<Vec<SlotValue>>,
}

pub enum Found {
    File(PathBuf),
    Content(Vec<u8>),
    Folder,
}

impl Substitutes {
    pub fn of_files(files: Vec<(ProjectPath, Option<Version>)>) -> Self {
        Self { files: files.into_iter().collect(), values: Mutex::default() }
    }

    pub fn replace(&self, values: Vec<SlotValue>) {
        *self.values() = values;
    }

    pub fn find(&self, project: &Project, path: &ProjectPath) -> Option<Found> {
        let found = self.laid_over(project, path)?;
        let own: Vec<_> = self.values().iter().filter(|value| value.path == *path).cloned().collect();
        let content = match found {
            Found::File(file) if !own.is_empty() => std::fs::read(file).ok()?,
            Found::Content(content) if !own.is_empty() => content,
            _ => return Some(found),
        };
        let values = own.iter().map(|value| (value.slot.clone(), value.text.as_bytes())).collect();
        Some(Found::Content(knobs::with_values(path, &knobs::with_members(path, &content, &values), &values)))
    }

    /// A laid link, and a version that is known only by its hash, leave the project's own file showing.
    fn laid_over(&self, project: &Project, path: &ProjectPath) -> Option<Found> {
        let laid = self.files.get(path).or_else(|| self.files.get(&project.resolve(path)?));
        let holds_laid_file = || {
            let mut present = self.files.iter().filter(|(_, version)| version.is_some());
            present.any(|(file, _)| file.ancestors().any(|folder| folder == *path))
        };
        match laid {
            Some(Some(Version { shape: Shape::File { .. }, bytes: Some(bytes), .. })) => {
                Some(Found::Content(bytes.to_vec()))
            }
            _ if holds_laid_file() => Some(Found::Folder),
            Some(None) => None,
            _ => match project.locate(path)? {
                file if file.is_file() => Some(Found::File(file)),
                other => other.is_dir().then_some(Found::Folder),
            },
        }
    }

    fn values(&self) -> MutexGuard<'_, Vec<SlotValue>> {
        self.values.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
