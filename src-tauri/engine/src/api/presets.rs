//! A page's presets.

use super::{Engine, Project};
use crate::model::{Preset, ProjectPath, Result};
use crate::store;
use crate::tuning::{Tuning, presets};

impl Engine {
    pub async fn presets(&self, project: &Project, page: &ProjectPath) -> Result<Vec<Preset>> {
        store::presets::list(&self.store, project.root(), page).await
    }

    /// One of the same name is overwritten.
    pub async fn save_preset(&self, project: &Project, page: &ProjectPath, preset: Preset) -> Result<()> {
        presets::save(&self.store, project, page, preset).await
    }

    /// Makes drafts of its values, and returns the knobs that had to be skipped. `live` is as for
    /// [`Engine::knobs`].
    pub async fn apply_preset(
        &self,
        project: &Project,
        page: &ProjectPath,
        name: &str,
        live: Option<serde_json::Value>,
    ) -> Result<Vec<String>> {
        Tuning::open(&self.store, project, page, live).await?.apply_preset(name).await
    }

    pub async fn rename_preset(
        &self,
        project: &Project,
        page: &ProjectPath,
        old: &str,
        new: &str,
    ) -> Result<()> {
        presets::rename(&self.store, project, page, old, new).await
    }

    pub async fn delete_preset(&self, project: &Project, page: &ProjectPath, name: &str) -> Result<()> {
        store::presets::remove(&self.store, project.root(), page, name).await
    }
}
