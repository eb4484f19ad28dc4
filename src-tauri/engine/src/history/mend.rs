//! Ends a write, whether it is ours and just failed or succeeded, or a killed process left it.

use super::staging::Staging;
use super::write::Record;
use super::{Outcome, Writer};
use crate::model::{Change, EntryKind, ErrorCode, Result, name_paths};
use crate::os::fail_point;
use crate::store::changes::{self, Owner};
use crate::store::entries::{self, NewEntry};
use crate::store::journals::{self, Journal, Phase};

impl Writer {
    pub(super) async fn mend(&self, journal: &Journal) -> Result<()> {
        let changes = changes::get(&self.store, Owner::Journal(&journal.id)).await?;
        self.finish(journal, &Staging::new(&self.project, journal, changes)).await
    }

    /// A write that was not recorded is always rolled back, so the project and its history agree.
    pub(super) async fn finish(&self, journal: &Journal, staging: &Staging) -> Result<()> {
        if journal.phase == Phase::Swapping {
            let edited = staging.run(Staging::roll_back).await?;
            self.take_back_from(edited).await?;
            let mut write = self.store.write_durably().await?;
            journals::set_phase(&mut write, &journal.id, Phase::Settled).await?;
            write.commit().await?;
            fail_point();
        }
        if journal.phase != Phase::Staging {
            self.keep(staging.run(Staging::rescue).await?).await?;
        }
        staging.run(Staging::clear).await?;
        fail_point();
        journals::end(&self.store, &journal.id).await
    }

    /// Takes the write's lines out of files that the person has edited since. Where both touched a line theirs
    /// stays, and what the file held before the write is kept, since that may exist nowhere else.
    async fn take_back_from(&self, edited: Vec<Change>) -> Result<()> {
        let carried = self.carry(edited).await?;
        let changes: Vec<_> = carried.iter().map(|file| file.merged.clone()).collect();
        let mut is_written = true;
        if changes.iter().any(|change| change.before != change.after) {
            let entry =
                NewEntry::new(EntryKind::Recovery, "Took an interrupted change out of your edits".into());
            match Box::pin(self.write(changes, &[], Record::New(NewEntry { pinned: true, ..entry }))).await {
                // They have saved yet again, and that stands.
                Err(error) if error.code == ErrorCode::Conflict => is_written = false,
                other => other?,
            }
        }
        let unrestored = carried.into_iter().filter(|file| file.outcome == Outcome::Clash || !is_written);
        let earlier = unrestored.map(|file| Change { before: file.bare.after, ..file.merged });
        self.keep(earlier.collect()).await
    }

    /// Records versions that the person's own later saves replaced while they were swapped out. Undoing the
    /// entry brings them back.
    async fn keep(&self, stranded: Vec<Change>) -> Result<()> {
        if stranded.is_empty() {
            return Ok(());
        }
        let paths: Vec<_> = stranded.iter().map(|change| change.path.clone()).collect();
        let title = format!("Your edit to {} crossed with an interrupted change", name_paths(&paths));
        let entry = NewEntry::new(EntryKind::Recovery, title);
        let entry = NewEntry { pinned: true, ..entry };
        let summary: Vec<_> = stranded.iter().map(Change::summary).collect();
        let mut write = self.store.write_durably().await?;
        entries::add(&mut write, self.project.root(), &entry, &summary, &[]).await?;
        changes::put(&mut write, Owner::Entry(&entry.id), &stranded).await?;
        write.commit().await
    }
}
