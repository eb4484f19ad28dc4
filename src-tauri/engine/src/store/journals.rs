//! The record of a write to a project that is under way, by which the next process can put it right.

use std::path::{Path, PathBuf};

use sqlx::types::Json;

use super::changes::{self, Owner};
use super::{Store, Transaction, text};
use crate::model::{Change, ProjectPath, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, sqlx::Type)]
#[sqlx(rename_all = "snake_case")]
pub enum Phase {
    /// New content is being written to the staging folder. No project file has been touched.
    Staging,
    /// Any of the files may have been swapped.
    Swapping,
    /// The write was recorded or rolled back. Only the staging folder is left to clear.
    Settled,
}

#[derive(Debug, Clone)]
pub struct Journal {
    pub id: String,
    pub project: PathBuf,
    pub phase: Phase,
    /// The folders that the write has to make, outermost first.
    pub folders: Vec<ProjectPath>,
}

/// Keeps what the write replaces too. It reaches the disk with the first durable write after it.
pub async fn begin(
    store: &Store,
    root: &Path,
    folders: Vec<ProjectPath>,
    changes: &[Change],
) -> Result<Journal> {
    let id = uuid::Uuid::new_v4().simple().to_string();
    let mut write = store.write().await?;
    sqlx::query("INSERT INTO journals (id, project, phase, folders_json) VALUES (?, ?, ?, ?)")
        .bind(&id)
        .bind(text(root))
        .bind(Phase::Staging)
        .bind(Json(&folders))
        .execute(write.db())
        .await?;
    changes::put(&mut write, Owner::Journal(&id), changes).await?;
    write.commit().await?;
    Ok(Journal { id, project: root.to_owned(), phase: Phase::Staging, folders })
}

pub async fn set_phase(write: &mut Transaction, id: &str, phase: Phase) -> Result<()> {
    sqlx::query("UPDATE journals SET phase = ? WHERE id = ?")
        .bind(phase)
        .bind(id)
        .execute(write.db())
        .await?;
    Ok(())
}

pub async fn end(store: &Store, id: &str) -> Result<()> {
    store.execute(sqlx::query("DELETE FROM journals WHERE id = ?").bind(id)).await
}

/// Of all projects, newest first.
pub async fn all(store: &Store) -> Result<Vec<Journal>> {
    let rows: Vec<(String, String, Phase, Json<Vec<ProjectPath>>)> =
        sqlx::query_as("SELECT id, project, phase, folders_json FROM journals ORDER BY seq DESC")
            .fetch_all(store.pool())
            .await?;
    let journals = rows.into_iter().map(|(id, project, phase, Json(folders))| Journal {
        id,
        project: project.into(),
        phase,
        folders,
    });
    Ok(journals.collect())
}
