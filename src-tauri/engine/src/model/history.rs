use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{ChangedFile, EntryId, ProjectPath, Timestamp};

/// One thing that Fettle wrote to a project. It can be undone alone.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Entry {
    pub id: EntryId,
    pub kind: EntryKind,
    pub title: String,
    pub undone: bool,
    pub at: Timestamp,
    pub changes: Vec<ChangedFile>,
    /// It holds content of the person's own that was displaced, so it is never pruned.
    pub pinned: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
pub enum EntryKind {
    /// A run's result, or the almanac's first files.
    Apply,
    /// Knob values.
    Save,
    /// An undo or redo that overwrote later edits.
    Forced,
    /// What Fettle kept or put right after an interrupted write.
    Recovery,
}

/// A project without one of its entries, or with it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Before,
    After,
}

/// What an undo or a redo did.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Reversal {
    pub entry: Entry,
    /// Empty where the files already were that way.
    pub changes: Vec<ChangedFile>,
    /// The entry that keeps what force overwrote.
    pub forced: Option<EntryId>,
}

/// New source text for a slot: one place in a file where a knob's value is written.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SlotValue {
    pub path: ProjectPath,
    pub slot: String,
    pub text: String,
}

/// The room that Fettle's data folder takes, in bytes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Space {
    /// History, results and transcripts.
    pub store: u64,
    pub store_limit: u64,
    /// Copies of projects, kept so that the next job starts at once.
    pub shadows: u64,
}
