//! Undo and redo of one entry, against today's files.

use super::write::Record;
use super::{Outcome, Writer};
use crate::model::{
    Change, EntryKind, Error, ErrorCode, ProjectPath, Result, Reversal, Side, Version, name_paths,
};
use crate::project::Project;
use crate::store::Store;
use crate::store::changes::{self, Owner};
use crate::store::entries::{self, NewEntry, Stored};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Undo,
    Redo,
}

/// Without an id, takes the entry that was last made or redone (for a redo, last undone).
pub async fn reverse(
    store: &Store,
    project: &Project,
    direction: Direction,
    id: Option<&str>,
    force: bool,
) -> Result<Reversal> {
    let writer = Writer::lock(store, project).await?;
    let is_redo = direction == Direction::Redo;
    let verb = if is_redo { "redo" } else { "undo" };
    let asked = match id {
        Some(part) => entries::find(store, Some(project.root()), part).await?,
        None => (entries::last_touched(store, project.root(), is_redo).await?).ok_or_else(|| {
            Error::new(ErrorCode::NotFound, format!("There is nothing to {verb} in {}.", project.name()))
        })?,
    };
    if asked.entry.undone != is_redo {
        let state = if is_redo { "is not undone" } else { "is already undone" };
        return Err(Error::new(ErrorCode::WrongStatus, format!("“{}” {state}.", asked.entry.title)));
    }

    // Going back on a forced step must also bring back what it overwrote, so that step is the one to undo.
    let id = asked.entry.id.clone();
    let stored = entries::forcing(store, &id).await?.unwrap_or(asked);
    let carried = writer.carry_reversal(&stored).await?;
    let clashes = carried.iter().filter(|carried| carried.outcome == Outcome::Clash);
    let clashes: Vec<_> = clashes.map(|carried| carried.merged.path.clone()).collect();
    let (mut record, mut forced) =
        (Record::Reversed { id: stored.entry.id.clone(), undone: !stored.entry.undone }, None);
    if !clashes.is_empty() {
        if !force {
            let message =
                format!("{} changed again in the same lines, so nothing was written.", name_paths(&clashes));
            let fix = format!(
                "`fettle {verb} {} --force` overwrites those edits, and can itself be undone.",
                id.short()
            );
            return Err(Error::new(ErrorCode::Conflict, message).with_fix(fix).with_paths(clashes));
        }
        let entry = NewEntry::new(EntryKind::Forced, format!("Forced {verb} of “{}”", stored.entry.title));
        forced = Some(entry.id.clone());
        record = Record::New(NewEntry {
            pinned: true,
            target: Some((stored.entry.id, !stored.entry.undone)),
            ..entry
        });
    }

    let underlying: Vec<_> = carried.iter().flat_map(|carried| carried.underlying.clone()).collect();
    let changes: Vec<Change> = (carried.into_iter())
        .map(|carried| if carried.outcome == Outcome::Clash { carried.forced } else { carried.merged })
        .filter(|change| change.before != change.after)
        .collect();
    let summary = changes.iter().map(Change::summary).collect();
    writer.write(changes, &stored.folders, record).await?;
    entries::rebase_saves(store, project.root(), &underlying).await?;
    Ok(Reversal { entry: entries::get(store, &id).await?.entry, changes: summary, forced })
}

/// The files to lay over today's project to see it without an entry, or with it. Nothing is written.
///
/// Where later edits are in the way of that, both sides have the entry's files as they were at the time.
pub async fn files_for(
    store: &Store,
    project: &Project,
    id: &str,
    side: Side,
) -> Result<Vec<(ProjectPath, Option<Version>)>> {
    let writer = Writer::lock(store, project).await?;
    let stored = entries::find(store, Some(project.root()), id).await?;
    let carried = writer.carry_reversal(&stored).await?;
    if carried.iter().any(|carried| carried.outcome == Outcome::Clash) {
        let changes = changes::get(store, Owner::Entry(&stored.entry.id)).await?.into_iter();
        return Ok(changes
            .map(|it| (it.path, if side == Side::Before { it.before } else { it.after }))
            .collect());
    }
    let is_today = stored.entry.undone == (side == Side::Before);
    Ok(carried.into_iter().filter(|_| !is_today).map(|it| (it.merged.path, it.merged.after)).collect())
}

impl Writer {
    async fn carry_reversal(&self, stored: &Stored) -> Result<Vec<super::Carried>> {
        if stored.entry.kind == EntryKind::Save {
            return self.carry_save(stored).await;
        }
        let changes = changes::get(&self.store, Owner::Entry(&stored.entry.id)).await?;
        if stored.entry.undone {
            self.carry_reviving(changes, stored.seq).await
        } else {
            self.carry(changes.iter().map(Change::reversed).collect()).await
        }
    }
}
