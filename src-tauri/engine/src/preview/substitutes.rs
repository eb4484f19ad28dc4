//! Knob values that the preview serves in place of a file's own, for pages that read theirs only as they load.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::knobs;
use crate::model::{ProjectPath, SlotValue};

#[derive(Default)]
pub struct Substitutes(Mutex<Vec<SlotValue>>);

impl Substitutes {
    pub fn replace(&self, values: Vec<SlotValue>) {
        *self.values() = values;
    }

    /// What to serve for `path`, which is at `file`. `None` where that is the file as it is.
    pub fn content(&self, path: &ProjectPath, file: &Path) -> Option<Vec<u8>> {
        let own: Vec<_> = self.values().iter().filter(|value| value.path == *path).cloned().collect();
        if own.is_empty() {
            return None;
        }
        let values = own.iter().map(|value| (value.slot.clone(), value.text.as_bytes())).collect();
        Some(knobs::with_values(
            path,
            &knobs::with_members(path, &std::fs::read(file).ok()?, &values),
            &values,
        ))
    }

    fn values(&self) -> MutexGuard<'_, Vec<SlotValue>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
