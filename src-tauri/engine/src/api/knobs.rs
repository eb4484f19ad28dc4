//! A page's knobs: reading, turning and saving them.

use super::{Engine, Project};
use crate::model::{Entry, KnobValue, PageKnobs, ProjectPath, Result};
use crate::tuning::Tuning;

impl Engine {
    /// `live` is what the running page passed to `dc_set_props`, merged by name. It is not trusted.
    pub async fn knobs(
        &self,
        project: &Project,
        page: &ProjectPath,
        live: Option<serde_json::Value>,
    ) -> Result<PageKnobs> {
        Ok(Tuning::open(&self.store, project, page, live).await?.knobs())
    }

    pub async fn set_draft(
        &self,
        project: &Project,
        page: &ProjectPath,
        name: &str,
        value: Option<KnobValue>,
    ) -> Result<()> {
        Tuning::open(&self.store, project, page, None).await?.set_draft(name, value).await
    }

    pub async fn reset_drafts(&self, project: &Project, page: &ProjectPath) -> Result<()> {
        Tuning::open(&self.store, project, page, None).await?.reset().await
    }

    /// `None` where the source already had those values.
    pub async fn save_drafts(&self, project: &Project, page: &ProjectPath) -> Result<Option<Entry>> {
        Tuning::open(&self.store, project, page, None).await?.save().await
    }

    /// Takes names with values as a person types them, such as `("air", "1.2")`, and for tokens, the theme or
    /// breakpoint whose values they are.
    pub async fn set_knobs(
        &self,
        project: &Project,
        page: &ProjectPath,
        values: Vec<(String, String)>,
        scope: Option<&str>,
    ) -> Result<Option<Entry>> {
        Tuning::open(&self.store, project, page, None).await?.set(values, scope).await
    }
}
