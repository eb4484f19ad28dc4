//! Makes a change to a file that may have moved on since the change was worked out. Applying a result, undo
//! and redo are all this one step.

use std::collections::HashMap;

use crate::knobs::{can_add, with_members, with_values};
use crate::model::{Change, ProjectPath, Version, same_content};
use crate::page::{Source, script};
use crate::store::entries::{SavedSlot, SlotEdit};
use crate::{knobs, lines};

/// Each change starts from today's file.
pub struct Carried {
    /// Keeps later edits. Where they clash with the change, it has the later lines.
    pub merged: Change,
    /// Overwrites later edits, apart from saved knob values.
    pub forced: Change,
    /// Overwrites saved knob values too.
    pub bare: Change,
    pub outcome: Outcome,
    /// A value was saved in a slot that the change takes away.
    pub drops_saved: bool,
    /// The change's own values for slots that keep a saved one instead. Undoing that save must lead to them.
    pub underlying: Vec<SlotEdit>,
}

impl Carried {
    /// For a change that was worked out against today's file.
    pub fn exactly(change: Change, outcome: Outcome) -> Self {
        let (merged, forced) = (change.clone(), change.clone());
        Self { merged, forced, bare: change, outcome, drops_saved: false, underlying: Vec::new() }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// Nobody has edited the file since.
    Untouched,
    /// Knob values were saved in it, and nothing else.
    KnobsSaved,
    /// It was edited in other lines.
    Merged,
    /// It was edited in the same lines, or cannot be merged by lines.
    Clash,
}

/// Source text by slot.
pub type Values<'a> = HashMap<String, &'a [u8]>;

pub fn carry(current: Option<Version>, change: &Change, saves: &[SavedSlot], revive_since: i64) -> Carried {
    let Change { path, before: from, after: to } = change;
    let saves: Vec<_> = saves.iter().filter(|save| save.edit.path == *path).collect();
    let mut whole = to.clone();
    if let (Some(whole), Some(current), Some(from)) = (&mut whole, &current, from) {
        whole.shape = current.shape.carrying(from.shape, whole.shape);
    }
    let is_untouched =
        same_content(current.as_ref(), from.as_ref()) || same_content(current.as_ref(), to.as_ref());
    let [now, old, new] = [&current, from, to].map(|version| version.as_ref().and_then(Version::text));

    // Saved values are taken out before the merge and set again after it, so they never clash.
    let values = |text| if saves.is_empty() { Values::new() } else { values(path, text) };
    let [values_now, values_old, values_new] =
        [now, old, new].map(|text| text.map(values).unwrap_or_default());
    let (mut originals, mut saved) = (Values::new(), Values::new());
    let was_added =
        |slot: &str| can_add(slot) && saves.iter().any(|it| it.edit.slot == slot && it.edit.old.is_empty());
    // The keys that a save added to a block, which are taken out and put back whole.
    let mut added = Values::new();
    for SavedSlot { edit, seq, undone } in saves.iter().copied() {
        match (values_now.get(&edit.slot), values_old.get(&edit.slot)) {
            (Some(&value), Some(&original))
                if value != original && (value == edit.new || value == edit.old) =>
            {
                originals.insert(edit.slot.clone(), original);
                saved.insert(edit.slot.clone(), value);
            }
            (Some(&value), None) if value == edit.new && was_added(&edit.slot) => {
                originals.insert(edit.slot.clone(), &[]);
                saved.insert(edit.slot.clone(), value);
                added.insert(edit.slot.clone(), value);
            }
            (None, None) if *seq > revive_since && !undone => {
                saved.insert(edit.slot.clone(), &edit.new);
            }
            _ => {}
        }
    }
    let with_saved = |text: &[u8]| {
        let text = with_values(path, &with_members(path, text, &added), &saved);
        whole.as_ref().map(|whole| Version::new(whole.shape, text))
    };
    let plain = now.map(|now| with_values(path, &with_members(path, now, &originals), &originals));

    let forced = match new {
        Some(new) if !saved.is_empty() && !same_content(current.as_ref(), to.as_ref()) => with_saved(new),
        _ => whole.clone(),
    };
    let (merged, outcome) = match (plain, old, new) {
        _ if is_untouched => (forced.clone(), Outcome::Untouched),
        (Some(plain), Some(old), _) if plain == old => (forced.clone(), Outcome::KnobsSaved),
        (Some(plain), Some(old), Some(new)) => match merge(path, old, &plain, new) {
            Some((text, outcome)) => (with_saved(&text), outcome),
            None => (current.clone(), Outcome::Clash),
        },
        _ => (current.clone(), Outcome::Clash),
    };
    let [merged, forced, bare] =
        [merged, forced, whole].map(|after| Change { path: path.clone(), before: current.clone(), after });
    // An added key goes with its block.
    let has_block = values_new.keys().any(|slot| can_add(slot));
    let is_kept = |slot: &String| values_new.contains_key(slot) || (has_block && added.contains_key(slot));
    let drops_saved = !originals.keys().all(is_kept);
    let underlying = originals.into_iter().filter_map(|(slot, old)| {
        let &new = values_new.get(&slot).filter(|&&new| new != old)?;
        Some(SlotEdit { path: path.clone(), slot, old: old.into(), new: new.into() })
    });
    Carried { merged, forced, bare, outcome, drops_saved, underlying: underlying.collect() }
}

/// Edits to different lines can still break a page together. `None` where they would leave a script that does
/// not parse; a fallback that one side's knobs had borrowed from the other's is put back.
fn merge(path: &ProjectPath, base: &[u8], ours: &[u8], theirs: &[u8]) -> Option<(Vec<u8>, Outcome)> {
    let merged = lines::merge(base, ours, theirs);
    let source = |text| Source::new(path, text);
    let broken = |text| {
        source(text)
            .blocks()
            .filter(|block| !block.is_style() && script::syntax_error(block).is_some())
            .count()
    };
    if broken(&merged.text) > broken(ours).max(broken(theirs)) {
        return None;
    }
    let mend = |text| knobs::with_fallback(&source(text));
    let mended = mend(&merged.text).filter(|_| mend(ours).is_none() && mend(theirs).is_none());
    Some((mended.unwrap_or(merged.text), if merged.is_clean { Outcome::Merged } else { Outcome::Clash }))
}

pub fn values<'a>(path: &ProjectPath, text: &'a [u8]) -> Values<'a> {
    knobs::slots(path, text).into_iter().map(|slot| (slot.key, &text[slot.range])).collect()
}
