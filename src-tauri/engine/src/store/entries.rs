//! The history of each project.

use std::path::Path;

use sqlx::Row;
use sqlx::sqlite::SqliteRow;
use sqlx::types::Json;

use super::{Store, Transaction, only_match, text};
use crate::model::{ChangedFile, Entry, EntryId, EntryKind, ProjectPath, Result, Status, now};

pub struct NewEntry {
    pub id: EntryId,
    pub kind: EntryKind,
    pub title: String,
    pub pinned: bool,
    /// For a forced entry: the entry that it reverses, and whether that one ends up undone.
    pub target: Option<(EntryId, bool)>,
    pub slot_edits: Vec<SlotEdit>,
}

impl NewEntry {
    pub fn new(kind: EntryKind, title: String) -> Self {
        Self { id: EntryId::random(), kind, title, pinned: false, target: None, slot_edits: Vec::new() }
    }
}

#[derive(Debug, Clone, sqlx::FromRow)]
pub struct SlotEdit {
    pub path: ProjectPath,
    pub slot: String,
    pub old: Vec<u8>,
    pub new: Vec<u8>,
}

/// A slot edit, with what has become of its save.
#[derive(Debug, Clone, sqlx::FromRow)]
pub struct SavedSlot {
    #[sqlx(flatten)]
    pub edit: SlotEdit,
    pub seq: i64,
    pub undone: bool,
}

pub struct Stored {
    pub entry: Entry,
    pub seq: i64,
    pub folders: Vec<ProjectPath>,
}

impl sqlx::FromRow<'_, SqliteRow> for Stored {
    fn from_row(row: &SqliteRow) -> sqlx::Result<Self> {
        let entry = Entry {
            id: row.try_get("id")?,
            kind: row.try_get("kind")?,
            title: row.try_get("title")?,
            undone: row.try_get("undone")?,
            at: row.try_get("at")?,
            changes: row.try_get::<Json<_>, _>("changes_json")?.0,
            pinned: row.try_get("pinned")?,
        };
        Ok(Self { entry, seq: row.try_get("seq")?, folders: row.try_get::<Json<_>, _>("folders_json")?.0 })
    }
}

pub async fn add(
    write: &mut Transaction,
    root: &Path,
    new: &NewEntry,
    changes: &[ChangedFile],
    folders: &[ProjectPath],
) -> Result<()> {
    sqlx::query(
        "INSERT INTO entries (id, project, kind, title, at, pinned, touched, changes_json, folders_json, target, target_undone)
         VALUES (?, ?, ?, ?, ?, ?, 0, ?, '[]', ?, ?)",
    )
    .bind(&new.id)
    .bind(text(root))
    .bind(new.kind)
    .bind(&new.title)
    .bind(now())
    .bind(new.pinned)
    .bind(Json(changes))
    .bind(new.target.as_ref().map(|(target, _)| target))
    .bind(new.target.as_ref().map(|(_, undone)| undone))
    .execute(write.db())
    .await?;
    for edit in &new.slot_edits {
        let insert =
            sqlx::query("INSERT INTO slot_edits VALUES (?, ?, ?, ?, ?)").bind(&new.id).bind(&edit.path);
        insert.bind(&edit.slot).bind(&edit.old).bind(&edit.new).execute(write.db()).await?;
    }
    set_undone(write, &new.id, false, folders).await
}

/// The run that made the entry follows it, and so does the entry that a forced one reversed.
pub async fn set_undone(
    write: &mut Transaction,
    id: &EntryId,
    undone: bool,
    folders: &[ProjectPath],
) -> Result<()> {
    let mut chain = vec![(id.clone(), undone)];
    while let Some((id, undone)) = chain.last()
        && let Some(target) =
            sqlx::query_as("SELECT target, target_undone != ? FROM entries WHERE id = ? AND target NOT NULL")
                .bind(undone)
                .bind(id)
                .fetch_optional(write.db())
                .await?
    {
        chain.push(target);
    }
    for (id, undone) in chain.iter().rev() {
        sqlx::query(
            "UPDATE entries AS this SET undone = ?, folders_json = ?,
               touched = (SELECT max(touched) + 1 FROM entries WHERE project = this.project) WHERE id = ?",
        )
        .bind(undone)
        .bind(Json(folders))
        .bind(id)
        .execute(write.db())
        .await?;
        sqlx::query("UPDATE runs SET status = ?, finished_at = coalesce(finished_at, ?) WHERE id = ?")
            .bind(if *undone { Status::Undone } else { Status::Applied })
            .bind(now())
            .bind(id)
            .execute(write.db())
            .await?;
    }
    Ok(())
}

/// Newest first.
pub async fn list(store: &Store, root: &Path, limit: u32) -> Result<Vec<Entry>> {
    let select = sqlx::query_as("SELECT * FROM entries WHERE project = ? ORDER BY seq DESC LIMIT ?");
    let rows: Vec<Stored> = select.bind(text(root)).bind(limit).fetch_all(store.pool()).await?;
    Ok(rows.into_iter().map(|stored| stored.entry).collect())
}

/// By any unique part of its id, in one project or in all.
pub async fn find(store: &Store, root: Option<&Path>, part: &str) -> Result<Stored> {
    let select = sqlx::query_as(
        "SELECT * FROM entries WHERE (?1 IS NULL OR project = ?1) AND instr(id, lower(?2)) LIMIT 2",
    );
    let rows = select.bind(root.map(text)).bind(part).fetch_all(store.pool()).await?;
    only_match(rows, "history entry", part, "fettle history")
}

pub async fn get(store: &Store, id: &EntryId) -> Result<Stored> {
    Ok(sqlx::query_as("SELECT * FROM entries WHERE id = ?").bind(id).fetch_one(store.pool()).await?)
}

/// The entry that a bare undo (`undone` is false) or redo takes. Recoveries are only reversed by name.
pub async fn last_touched(store: &Store, root: &Path, undone: bool) -> Result<Option<Stored>> {
    let select = "SELECT * FROM entries WHERE project = ? AND undone = ? AND kind != 'recovery' ORDER BY touched DESC LIMIT 1";
    Ok(sqlx::query_as(select).bind(text(root)).bind(undone).fetch_optional(store.pool()).await?)
}

/// The project with the newest entry that a bare undo could take.
pub async fn last_written_project(store: &Store) -> Result<Option<std::path::PathBuf>> {
    let select =
        "SELECT project FROM entries WHERE NOT undone AND kind != 'recovery' ORDER BY seq DESC LIMIT 1";
    Ok(sqlx::query_scalar::<_, String>(select).fetch_optional(store.pool()).await?.map(Into::into))
}

/// The forced entry that put this one in its present state, if one did.
pub async fn forcing(store: &Store, id: &EntryId) -> Result<Option<Stored>> {
    let select = "SELECT forced.* FROM entries AS this JOIN entries AS forced USING (project)
                  WHERE this.id = ? AND forced.touched = this.touched + 1 AND forced.target = this.id AND NOT forced.undone";
    Ok(sqlx::query_as(select).bind(id).fetch_optional(store.pool()).await?)
}

/// Every knob save in these files, oldest first.
pub async fn saved_slots(store: &Store, root: &Path, paths: Vec<&ProjectPath>) -> Result<Vec<SavedSlot>> {
    let select = "SELECT path, slot, old, new, seq, undone FROM slot_edits JOIN entries ON entries.id = entry
                  WHERE project = ? AND path IN (SELECT value FROM json_each(?)) ORDER BY seq";
    Ok(sqlx::query_as(select).bind(text(root)).bind(Json(paths)).fetch_all(store.pool()).await?)
}

/// Makes the saves that replaced each edit's old value count as having replaced its new one.
pub async fn rebase_saves(store: &Store, root: &Path, edits: &[SlotEdit]) -> Result<()> {
    for edit in edits {
        let update = sqlx::query(
            "UPDATE slot_edits SET old = ? WHERE path = ? AND slot = ? AND old = ?
             AND entry IN (SELECT id FROM entries WHERE project = ?)",
        );
        store
            .execute(
                update.bind(&edit.new).bind(&edit.path).bind(&edit.slot).bind(&edit.old).bind(text(root)),
            )
            .await?;
    }
    Ok(())
}

/// Changes whenever the project's history does.
pub async fn revision(store: &Store, root: &Path) -> Result<i64> {
    let select =
        sqlx::query_scalar("SELECT coalesce(max(touched), 0) + count(*) FROM entries WHERE project = ?");
    Ok(select.bind(text(root)).fetch_one(store.pool()).await?)
}

/// Rises each time that an entry is made, undone or redone.
pub async fn last_touch(store: &Store, root: &Path) -> Result<i64> {
    let select = sqlx::query_scalar("SELECT coalesce(max(touched), 0) FROM entries WHERE project = ?");
    Ok(select.bind(text(root)).fetch_one(store.pool()).await?)
}

/// The files of the entries that were touched after that.
pub async fn paths_touched_after(store: &Store, root: &Path, touch: i64) -> Result<Vec<ProjectPath>> {
    let select = sqlx::query_scalar(
        "SELECT DISTINCT value ->> 'path' FROM entries, json_each(changes_json) WHERE project = ? AND touched > ?",
    );
    Ok(select.bind(text(root)).bind(touch).fetch_all(store.pool()).await?)
}
