//! The only module that writes to a project. Every write is all-or-nothing and becomes an entry that can be
//! undone alone; `docs/safety.md` states the guarantees.

mod carry;
mod check;
mod mend;
mod reverse;
mod save;
mod staging;
mod write;

pub use carry::{Carried, Outcome};
pub use reverse::{Direction, files_for, reverse};
pub use save::save;

use crate::model::{Change, EntryId, EntryKind, Result, RunId};
use crate::os::{self, FileLock};
use crate::project::Project;
use crate::store::entries::{self, NewEntry};
use crate::store::{Store, journals};
use write::Record;

/// The right to write to a project. While it is held no other write runs, and none is left half done.
pub struct Writer {
    store: Store,
    project: Project,
    _lock: FileLock,
}

impl Writer {
    /// Waits for the project's lock, then puts right whatever an interrupted write left.
    pub async fn lock(store: &Store, project: &Project) -> Result<Self> {
        let file = store.home().lock(&format!("project-{}", project.key()));
        let lock = os::blocking(move || FileLock::wait(&file)).await?;
        // It is opened again because it may have been moved or deleted by now.
        let writer = Self { store: store.clone(), project: Project::open(project.root())?, _lock: lock };
        for journal in journals::all(store).await? {
            let moved_here = || !journal.project.exists() && staging::folder(project, &journal).exists();
            if journal.project == project.root() || moved_here() {
                writer.mend(&journal).await?;
            }
        }
        Ok(writer)
    }

    /// What each of these changes comes to against today's files.
    pub async fn carry(&self, changes: Vec<Change>) -> Result<Vec<Carried>> {
        self.carry_reviving(changes, i64::MAX).await
    }

    /// A knob that the changes bring back gets the value of its latest save after entry number `since`.
    async fn carry_reviving(&self, changes: Vec<Change>, since: i64) -> Result<Vec<Carried>> {
        let paths = changes.iter().map(|change| &change.path).collect();
        let saves = entries::saved_slots(&self.store, self.project.root(), paths).await?;
        let project = self.project.clone();
        os::blocking(move || {
            let carry =
                |change: &Change| Ok(carry::carry(project.version(&change.path)?, change, &saves, since));
            changes.iter().map(carry).collect()
        })
        .await
    }

    /// Writes files of Fettle's own making.
    pub async fn create(&self, title: &str, changes: Vec<Change>) -> Result<()> {
        self.write(changes, &[], Record::New(NewEntry::new(EntryKind::Apply, title.to_owned()))).await
    }

    /// Writes a run's result, and marks the run applied in the same step. Each change's `before` is what must be
    /// there now; otherwise nothing is written and the error is a conflict.
    pub async fn apply(
        &self,
        run: &RunId,
        title: String,
        changes: Vec<Change>,
        displaces_edits: bool,
    ) -> Result<()> {
        let entry = NewEntry::new(EntryKind::Apply, title);
        let entry = NewEntry { id: EntryId::from(run), pinned: displaces_edits, ..entry };
        self.write(changes, &[], Record::New(entry)).await
    }
}
