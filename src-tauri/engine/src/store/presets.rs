//! Looks that are kept under a name.

use std::path::Path;

use sqlx::types::Json;

use super::{Store, text};
use crate::model::{Preset, ProjectPath, Result};

/// In the order in which they were first saved.
pub async fn list(store: &Store, root: &Path, page: &ProjectPath) -> Result<Vec<Preset>> {
    let select =
        sqlx::query_as("SELECT name, values_json FROM presets WHERE project = ? AND page = ? ORDER BY rowid");
    Ok(select.bind(text(root)).bind(page).fetch_all(store.pool()).await?)
}

pub async fn put(store: &Store, root: &Path, page: &ProjectPath, preset: Preset) -> Result<()> {
    let insert = sqlx::query(
        "INSERT INTO presets (project, page, name, values_json) VALUES (?, ?, ?, ?)
         ON CONFLICT DO UPDATE SET values_json = excluded.values_json",
    );
    store.execute(insert.bind(text(root)).bind(page).bind(preset.name).bind(Json(preset.values))).await
}

pub async fn rename(store: &Store, root: &Path, page: &ProjectPath, old: &str, new: &str) -> Result<()> {
    let update = sqlx::query("UPDATE presets SET name = ? WHERE project = ? AND page = ? AND name = ?");
    store.execute(update.bind(new).bind(text(root)).bind(page).bind(old)).await
}

pub async fn remove(store: &Store, root: &Path, page: &ProjectPath, name: &str) -> Result<()> {
    let delete = sqlx::query("DELETE FROM presets WHERE project = ? AND page = ? AND name = ?");
    store.execute(delete.bind(text(root)).bind(page).bind(name)).await
}
