//! A project's history, and the room that it takes.

use super::{Engine, Project};
use crate::history::{self, Direction};
use crate::model::{Entry, FileDiff, Result, Reversal, Space};
use crate::store::changes::{self, Owner};
use crate::store::{entries, prune};
use crate::{lines, os, shadow};

impl Engine {
    /// Newest first.
    pub async fn history(&self, project: &Project, limit: u32) -> Result<Vec<Entry>> {
        entries::list(&self.store, project.root(), limit).await
    }

    pub async fn entry_diff(&self, id: &str) -> Result<Vec<FileDiff>> {
        self.diff(Owner::Entry(&entries::find(&self.store, None, id).await?.entry.id)).await
    }

    /// Where later edits are in the way the error is a conflict that names their files, unless `force` is set.
    pub async fn undo(&self, project: &Project, id: Option<&str>, force: bool) -> Result<Reversal> {
        history::reverse(&self.store, project, Direction::Undo, id, force).await
    }

    pub async fn redo(&self, project: &Project, id: Option<&str>, force: bool) -> Result<Reversal> {
        history::reverse(&self.store, project, Direction::Redo, id, force).await
    }

    pub async fn space(&self) -> Result<Space> {
        let home = self.home().clone();
        let shadows = os::blocking(move || Ok(shadow::size(&home))).await?;
        Ok(Space {
            store: prune::size(&self.store).await?,
            store_limit: self.settings()?.store_limit(),
            shadows,
        })
    }

    /// Removes idle shadows and brings the store under its cap. Returns what is left.
    pub async fn gc(&self) -> Result<Space> {
        let home = self.home().clone();
        os::blocking(move || shadow::sweep(&home, 0)).await?;
        prune::prune(&self.store, self.settings()?.store_limit()).await?;
        self.space().await
    }

    pub(super) async fn diff(&self, owner: Owner<'_>) -> Result<Vec<FileDiff>> {
        let mut changes = changes::get(&self.store, owner).await?;
        changes.sort_by(|a, b| a.path.cmp(&b.path));
        os::blocking(move || Ok(changes.iter().map(lines::show).collect())).await
    }
}
