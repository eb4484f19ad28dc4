//! One all-or-nothing write: journal, stage, swap, record, clear.

use super::staging::Staging;
use super::{Writer, check};
use crate::model::{Change, EntryId, EntryKind, ProjectPath, Result};
use crate::os::{self, fail_point};
use crate::store::changes::{self, Owner};
use crate::store::entries::{self, NewEntry};
use crate::store::journals::{self, Journal, Phase};

/// What a write means to the history.
pub enum Record {
    New(NewEntry),
    Reversed { id: EntryId, undone: bool },
}

impl Writer {
    /// `prune` names folders to take away afterwards if they are empty.
    pub(super) async fn write(
        &self,
        mut changes: Vec<Change>,
        prune: &[ProjectPath],
        record: Record,
    ) -> Result<()> {
        changes.retain(|change| change.before != change.after);
        let project = self.project.clone();
        let is_result = matches!(record, Record::New(NewEntry { kind: EntryKind::Apply, .. }));
        let (changes, folders) = os::blocking(move || {
            check::check(&project, &changes, is_result).map(|folders| (changes, folders))
        })
        .await?;
        let mut journal = journals::begin(&self.store, self.project.root(), folders, &changes).await?;
        fail_point();
        let staging = Staging::new(&self.project, &journal, changes);

        let written = self.swap_and_record(&mut journal, &staging, &record).await;
        if written.is_ok() {
            for folder in prune.iter().rev() {
                staging.remove_if_empty(folder);
            }
        }
        // If this fails too, the journal stays and the next writer tries again.
        let _ = self.finish(&journal, &staging).await;
        written
    }

    async fn swap_and_record(&self, journal: &mut Journal, staging: &Staging, record: &Record) -> Result<()> {
        staging.run(Staging::stage).await?;

        let mut write = self.store.write_durably().await?;
        journals::set_phase(&mut write, &journal.id, Phase::Swapping).await?;
        write.commit().await?;
        journal.phase = Phase::Swapping;
        fail_point();

        staging.run(Staging::swap).await?;

        let mut write = self.store.write_durably().await?;
        match record {
            Record::New(entry) => {
                let mut summary: Vec<_> = staging.changes().iter().map(Change::summary).collect();
                summary.sort_by(|a, b| a.path.cmp(&b.path));
                entries::add(&mut write, self.project.root(), entry, &summary, &journal.folders).await?;
                changes::copy(&mut write, Owner::Journal(&journal.id), Owner::Entry(&entry.id)).await?;
            }
            Record::Reversed { id, undone } => {
                entries::set_undone(&mut write, id, *undone, &journal.folders).await?
            }
        }
        journals::set_phase(&mut write, &journal.id, Phase::Settled).await?;
        fail_point();
        write.commit().await?;
        journal.phase = Phase::Settled;
        fail_point();
        Ok(())
    }
}
