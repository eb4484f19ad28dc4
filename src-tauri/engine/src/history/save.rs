//! Knob saves, which are written and reversed by name, whatever else has happened to their files.

use std::collections::BTreeSet;

use super::Writer;
use super::carry::{Carried, Outcome, Values, values};
use super::check::changed_meanwhile;
use super::write::Record;
use crate::knobs::{can_add, with_members, with_values};
use crate::model::{Change, Entry, EntryKind, ProjectPath, Result, SlotValue, Version};
use crate::project::Project;
use crate::store::Store;
use crate::store::entries::{self, NewEntry, SavedSlot, SlotEdit, Stored};

/// `None` where the source already has these values.
pub async fn save(
    store: &Store,
    project: &Project,
    title: String,
    wanted: Vec<SlotValue>,
) -> Result<Option<Entry>> {
    let writer = Writer::lock(store, project).await?;
    let mut entry = NewEntry::new(EntryKind::Save, title);
    let mut changes = Vec::new();
    for path in wanted.iter().map(|value| &value.path).collect::<BTreeSet<_>>() {
        let current = project.version(path)?;
        let old = current.as_ref().and_then(Version::text).map(|text| values(path, text)).unwrap_or_default();
        let own = wanted.iter().filter(|value| value.path == *path);
        let new: Values = own.map(|value| (value.slot.clone(), value.text.as_bytes())).collect();
        for (slot, &new) in &new {
            let old = old.get(slot).copied().or(can_add(slot).then_some(&[]));
            let old = old.ok_or_else(|| changed_meanwhile(vec![path.clone()]))?;
            if old != new {
                entry.slot_edits.push(SlotEdit {
                    path: path.clone(),
                    slot: slot.clone(),
                    old: old.into(),
                    new: new.into(),
                });
            }
        }
        changes.push(setting(path, &current, &new));
    }
    if entry.slot_edits.is_empty() {
        return Ok(None);
    }
    let id = entry.id.clone();
    writer.write(changes, &[], Record::New(entry)).await?;
    Ok(Some(entries::get(store, &id).await?.entry))
}

impl Writer {
    /// What undoing or redoing a save comes to. Only a value that was since typed in by hand clashes.
    pub(super) async fn carry_save(&self, save: &Stored) -> Result<Vec<Carried>> {
        let paths: Vec<_> = save.entry.changes.iter().map(|change| &change.path).collect();
        let saves = entries::saved_slots(&self.store, self.project.root(), paths.clone()).await?;
        let carry = |path: &ProjectPath| {
            let current = self.project.version(path)?;
            let now =
                current.as_ref().and_then(Version::text).map(|text| values(path, text)).unwrap_or_default();
            let (mut set, mut outcome) = (Values::new(), Outcome::Untouched);
            for this in saves.iter().filter(|other| other.seq == save.seq && other.edit.path == *path) {
                let slot = &this.edit.slot;
                let was_added = this.edit.old.is_empty() && can_add(slot);
                let Some(value) = now.get(slot).copied().or(was_added.then_some(&[])) else { continue };
                let chain: Vec<_> = saves
                    .iter()
                    .filter(|other| other.edit.path == *path && other.edit.slot == *slot)
                    .collect();
                if chain.iter().any(|later| later.seq > this.seq && !later.undone && later.edit.new == value)
                {
                    continue;
                }
                if !chain.iter().any(|other| other.edit.old == value || other.edit.new == value) {
                    outcome = Outcome::Clash;
                }
                set.insert(
                    slot.clone(),
                    if this.undone { &this.edit.new } else { value_without(this, &chain) },
                );
            }
            Ok(Carried::exactly(setting(path, &current, &set), outcome))
        };
        paths.into_iter().map(carry).collect()
    }
}

/// The value that a save replaced, or where that came from saves which are undone, the one before them.
fn value_without<'a>(save: &'a SavedSlot, chain: &[&'a SavedSlot]) -> &'a [u8] {
    let mut value = &save.edit.old;
    for earlier in chain.iter().rev().filter(|earlier| earlier.seq < save.seq) {
        if earlier.edit.new == *value {
            if !earlier.undone {
                break;
            }
            value = &earlier.edit.old;
        }
    }
    value
}

fn setting(path: &ProjectPath, current: &Option<Version>, values: &Values) -> Change {
    let after = current.as_ref().map(|current| match current.text() {
        Some(text) => {
            Version::new(current.shape, with_values(path, &with_members(path, text, values), values))
        }
        None => current.clone(),
    });
    Change { path: path.clone(), before: current.clone(), after }
}
