//! Which folder each project is, and what the window remembers of it.

use std::path::{Path, PathBuf};

use sqlx::types::Json;

use super::{Store, text};
use crate::model::{Result, Setup, Timestamp, now};

#[derive(Debug, Clone, PartialEq, Eq, sqlx::FromRow)]
pub struct Remembered {
    pub address: Option<String>,
    pub port: Option<u16>,
}

/// Makes this the most recent project.
pub async fn opened(store: &Store, root: &Path) -> Result<Remembered> {
    let mut write = store.write().await?;
    let remembered = sqlx::query_as(
        "INSERT INTO projects (root, opened_at) VALUES (?, ?)
         ON CONFLICT DO UPDATE SET opened_at = excluded.opened_at RETURNING address, port",
    )
    .bind(text(root))
    .bind(now())
    .fetch_one(write.db())
    .await?;
    write.commit().await?;
    Ok(remembered)
}

/// `None` leaves a field as it is.
pub async fn remember(store: &Store, root: &Path, what: Remembered) -> Result<()> {
    let update = sqlx::query(
        "UPDATE projects SET address = coalesce(?, address), port = coalesce(?, port) WHERE root = ?",
    );
    store.execute(update.bind(what.address).bind(what.port).bind(text(root))).await
}

/// `None` until the person has chosen.
pub async fn setup(store: &Store, root: &Path) -> Result<Option<Setup>> {
    let select = sqlx::query_scalar("SELECT setup_json FROM projects WHERE root = ? AND setup_json NOT NULL");
    Ok(select.bind(text(root)).fetch_optional(store.pool()).await?.map(|Json(setup)| setup))
}

pub async fn set_setup(store: &Store, root: &Path, setup: &Setup) -> Result<()> {
    let upsert = sqlx::query(
        "INSERT INTO projects (root, opened_at, setup_json) VALUES (?, ?, ?)
         ON CONFLICT DO UPDATE SET setup_json = excluded.setup_json",
    );
    store.execute(upsert.bind(text(root)).bind(now()).bind(Json(setup))).await
}

pub async fn forget(store: &Store, root: &Path) -> Result<()> {
    store.execute(sqlx::query("DELETE FROM projects WHERE root = ?").bind(text(root))).await
}

pub async fn stuck(store: &Store, root: &Path) -> Result<Option<String>> {
    let select = sqlx::query_scalar("SELECT stuck_address FROM projects WHERE root = ?");
    Ok(select.bind(text(root)).fetch_optional(store.pool()).await?.flatten())
}

pub async fn set_stuck(store: &Store, root: &Path, address: Option<&str>) -> Result<()> {
    let update = sqlx::query("UPDATE projects SET stuck_address = ? WHERE root = ?");
    store.execute(update.bind(address).bind(text(root))).await
}

pub async fn recent(store: &Store) -> Result<Vec<(PathBuf, Timestamp)>> {
    let rows: Vec<(String, Timestamp)> =
        sqlx::query_as("SELECT root, opened_at FROM projects ORDER BY opened_at DESC LIMIT 12")
            .fetch_all(store.pool())
            .await?;
    Ok(rows.into_iter().map(|(root, opened_at)| (root.into(), opened_at)).collect())
}

/// Where this folder was known under a path that is now gone, everything stored for it moves to `root`.
pub async fn recognise(store: &Store, root: &Path, identity: &str) -> Result<()> {
    let select = sqlx::query_scalar("SELECT project FROM identities WHERE identity = ?");
    let known: Vec<String> = select.bind(identity).fetch_all(store.pool()).await?;
    if known.contains(&text(root)) {
        return Ok(());
    }
    let mut write = store.write().await?;
    if let Some(old) = known.iter().find(|old| !Path::new(old).exists()) {
        let columns: Vec<(String, String)> = sqlx::query_as(
            "SELECT t.name, c.name FROM sqlite_schema AS t, pragma_table_info(t.name) AS c
             WHERE t.type = 'table' AND c.name IN ('project', 'root')",
        )
        .fetch_all(write.db())
        .await?;
        for (table, column) in columns {
            let update =
                sqlx::AssertSqlSafe(format!("UPDATE OR REPLACE {table} SET {column} = ? WHERE {column} = ?"));
            sqlx::query(update).bind(text(root)).bind(old).execute(write.db()).await?;
        }
    }
    sqlx::query("REPLACE INTO identities VALUES (?, ?)")
        .bind(text(root))
        .bind(identity)
        .execute(write.db())
        .await?;
    write.commit().await
}
