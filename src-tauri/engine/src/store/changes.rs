//! Sets of changes, and the content behind them. A set and its blobs are written in one transaction, so
//! pruning can never take a blob from under one.

use super::{Store, Transaction};
use crate::model::{Change, EntryId, Hash, ProjectPath, Result, RunId, Shape, Version};

#[derive(Clone, Copy)]
pub enum Owner<'a> {
    Result(&'a RunId),
    Entry(&'a EntryId),
    Journal(&'a str),
}

impl Owner<'_> {
    /// The migration's triggers spell these too.
    fn key(self) -> String {
        match self {
            Owner::Result(id) => format!("result {id}"),
            Owner::Entry(id) => format!("entry {id}"),
            Owner::Journal(id) => format!("journal {id}"),
        }
    }
}

/// In place of any that the owner had.
pub async fn put(write: &mut Transaction, owner: Owner<'_>, changes: &[Change]) -> Result<()> {
    sqlx::query("DELETE FROM changes WHERE owner = ?").bind(owner.key()).execute(write.db()).await?;
    for (position, change) in changes.iter().enumerate() {
        let mut insert = sqlx::query("INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?)")
            .bind(owner.key())
            .bind(position as i64)
            .bind(&change.path);
        for version in [&change.before, &change.after] {
            let mode = version.as_ref().and_then(|version| match version.shape {
                Shape::File { mode } => Some(mode),
                Shape::Link => None,
            });
            insert = insert.bind(version.as_ref().map(|version| &version.hash.0[..])).bind(mode);
            if let Some(Version { hash, bytes: Some(bytes), .. }) = version {
                // Content that is already there is compared, so a damaged copy is never relied on again.
                let keep = "INSERT INTO blobs VALUES (?, ?)
                            ON CONFLICT DO UPDATE SET bytes = excluded.bytes WHERE bytes != excluded.bytes";
                sqlx::query(keep).bind(&hash.0[..]).bind(&bytes[..]).execute(write.db()).await?;
            }
        }
        insert.execute(write.db()).await?;
    }
    Ok(())
}

pub async fn copy(write: &mut Transaction, from: Owner<'_>, to: Owner<'_>) -> Result<()> {
    sqlx::query(
        "INSERT INTO changes
         SELECT ?, position, path, before_hash, before_mode, after_hash, after_mode FROM changes WHERE owner = ?",
    )
    .bind(to.key())
    .bind(from.key())
    .execute(write.db())
    .await?;
    Ok(())
}

/// A version whose content is lost or damaged comes back without bytes, never as a missing file.
pub async fn get(store: &Store, owner: Owner<'_>) -> Result<Vec<Change>> {
    type Bytes = Option<Vec<u8>>;
    type Row = (ProjectPath, Bytes, Option<u32>, Bytes, Bytes, Option<u32>, Bytes);
    let rows: Vec<Row> = sqlx::query_as(
        "SELECT path, before_hash, before_mode, (SELECT bytes FROM blobs WHERE hash = before_hash),
                      after_hash, after_mode, (SELECT bytes FROM blobs WHERE hash = after_hash)
         FROM changes WHERE owner = ? ORDER BY position",
    )
    .bind(owner.key())
    .fetch_all(store.pool())
    .await?;
    let version = |hash: Bytes, mode: Option<u32>, bytes: Bytes| {
        let hash = Hash(hash?.try_into().unwrap_or_default());
        let shape = mode.map_or(Shape::Link, |mode| Shape::File { mode });
        Some(Version { shape, hash, bytes: bytes.filter(|bytes| Hash::of(bytes) == hash).map(Into::into) })
    };
    let changes = rows.into_iter().map(|(path, old_hash, old_mode, old, new_hash, new_mode, new)| Change {
        path,
        before: version(old_hash, old_mode, old),
        after: version(new_hash, new_mode, new),
    });
    Ok(changes.collect())
}
