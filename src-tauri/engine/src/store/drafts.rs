//! Knob values that are turned but not yet saved.

use std::collections::HashMap;
use std::path::Path;

use sqlx::types::Json;

use super::{Store, text};
use crate::model::{KnobValue, ProjectPath, Result, RunId};

#[derive(Debug, Clone, PartialEq, sqlx::FromRow)]
pub struct Draft {
    pub file: ProjectPath,
    pub name: String,
    #[sqlx(json, rename = "value_json")]
    pub value: KnobValue,
    /// False for a knob that only the running page declares.
    pub in_source: bool,
}

pub async fn list(store: &Store, root: &Path) -> Result<Vec<Draft>> {
    let select = sqlx::query_as("SELECT file, name, value_json, in_source FROM drafts WHERE project = ?");
    Ok(select.bind(text(root)).fetch_all(store.pool()).await?)
}

pub async fn put(store: &Store, root: &Path, draft: Draft) -> Result<()> {
    let insert = sqlx::query(
        "INSERT OR REPLACE INTO drafts (project, file, name, value_json, in_source) VALUES (?, ?, ?, ?, ?)",
    );
    let insert = insert.bind(text(root)).bind(draft.file).bind(draft.name);
    store.execute(insert.bind(Json(draft.value)).bind(draft.in_source)).await
}

/// A draft that was turned again since it was listed stays.
pub async fn remove(store: &Store, root: &Path, drafts: &[Draft]) -> Result<()> {
    if drafts.is_empty() {
        return Ok(());
    }
    let mut write = store.write().await?;
    for draft in drafts {
        sqlx::query("DELETE FROM drafts WHERE project = ? AND file = ? AND name = ? AND value_json = ?")
            .bind(text(root))
            .bind(&draft.file)
            .bind(&draft.name)
            .bind(Json(&draft.value))
            .execute(write.db())
            .await?;
    }
    write.commit().await
}

/// Those of a result that is not applied yet, by knob.
pub async fn of_run(store: &Store, run: &RunId) -> Result<HashMap<String, KnobValue>> {
    let select = sqlx::query_as("SELECT name, value_json FROM run_drafts WHERE run = ?").bind(run);
    let rows: Vec<(String, Json<KnobValue>)> = select.fetch_all(store.pool()).await?;
    Ok(rows.into_iter().map(|(name, Json(value))| (name, value)).collect())
}

pub async fn put_for_run(store: &Store, run: &RunId, name: &str, value: KnobValue) -> Result<()> {
    let insert = sqlx::query("INSERT OR REPLACE INTO run_drafts (run, name, value_json) VALUES (?, ?, ?)");
    store.execute(insert.bind(run).bind(name).bind(Json(value))).await
}
