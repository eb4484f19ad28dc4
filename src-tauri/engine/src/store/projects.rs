//! What the window remembers of each project that it has opened.

use std::path::{Path, PathBuf};

use super::{Store, text};
use crate::model::{ProjectPath, Result, Timestamp, now};

#[derive(Debug, Clone, PartialEq, Eq, sqlx::FromRow)]
pub struct Remembered {
    pub page: Option<ProjectPath>,
    pub port: Option<u16>,
}

/// Makes this the most recent project.
pub async fn opened(store: &Store, root: &Path) -> Result<Remembered> {
    let mut write = store.write().await?;
    let remembered = sqlx::query_as(
        "INSERT INTO projects (root, opened_at) VALUES (?, ?)
         ON CONFLICT DO UPDATE SET opened_at = excluded.opened_at RETURNING page, port",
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
    let update =
        sqlx::query("UPDATE projects SET page = coalesce(?, page), port = coalesce(?, port) WHERE root = ?");
    store.execute(update.bind(what.page).bind(what.port).bind(text(root))).await
}

pub async fn forget(store: &Store, root: &Path) -> Result<()> {
    store.execute(sqlx::query("DELETE FROM projects WHERE root = ?").bind(text(root))).await
}

pub async fn recent(store: &Store) -> Result<Vec<(PathBuf, Timestamp)>> {
    let rows: Vec<(String, Timestamp)> =
        sqlx::query_as("SELECT root, opened_at FROM projects ORDER BY opened_at DESC LIMIT 12")
            .fetch_all(store.pool())
            .await?;
    Ok(rows.into_iter().map(|(root, opened_at)| (root.into(), opened_at)).collect())
}
