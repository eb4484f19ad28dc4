//! A page that froze the window, and which the preview therefore does not load until the person asks.

use super::Window;
use crate::model::Result;
use crate::store::projects;

impl Window {
    /// `loading` is the URL of a document that had only just come in. One that loops as it loads never gets to say
    /// that it has arrived.
    pub async fn mark_stuck(&self, loading: Option<&str>) -> Result<()> {
        let Some(shown) = self.current() else { return Ok(()) };
        let loading =
            loading.and_then(|url| url.strip_prefix(&shown.origin)).filter(|it| it.starts_with('/'));
        projects::set_stuck(&self.0.engine.store, &shown.root, loading.or(shown.address.as_deref())).await
    }

    pub async fn stuck_address(&self) -> Result<Option<String>> {
        projects::stuck(&self.0.engine.store, self.project()?.root()).await
    }

    pub async fn forget_stuck(&self) -> Result<()> {
        projects::set_stuck(&self.0.engine.store, self.project()?.root(), None).await
    }
}
