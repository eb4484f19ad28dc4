//! Keeps the database under its cap by forgetting the oldest jobs and history.

use super::Store;
use crate::model::Result;

/// The bytes in use, not counting pages that are free for reuse.
pub async fn size(store: &Store) -> Result<u64> {
    let select = "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
    Ok(sqlx::query_scalar(select).fetch_one(store.pool()).await?)
}

/// Never forgets a run that is active, undecided or just failed, a pinned entry, the entries that each project
/// would undo and redo next, or content that a journal needs.
pub async fn prune(store: &Store, limit: u64) -> Result<()> {
    drop_unused_blobs(store).await?;
    loop {
        let size = size(store).await?;
        if size <= limit || !forget_oldest(store, 1.0 - limit as f64 / size as f64).await? {
            break;
        }
        drop_unused_blobs(store).await?;
    }
    sqlx::raw_sql("PRAGMA incremental_vacuum").execute(store.pool()).await?;
    // This does not wait for readers; what it leaves is reused.
    sqlx::raw_sql("PRAGMA wal_checkpoint(PASSIVE)").execute(store.pool()).await?;
    Ok(())
}

/// Takes a small part of the share that is over, since jobs differ widely in size. Returns whether anything
/// could go.
async fn forget_oldest(store: &Store, share_over: f64) -> Result<bool> {
    let mut write = store.write().await?;
    let mut oldest: Vec<String> = sqlx::query_scalar(
        "WITH kept AS (
           SELECT id FROM runs WHERE status NOT IN ('done', 'applied', 'undone', 'failed', 'cancelled')
             OR (status IN ('failed', 'cancelled') AND finished_at > unixepoch('now', '-1 hour') * 1000)
           UNION SELECT id FROM entries WHERE pinned
           UNION SELECT id FROM (SELECT id, max(touched) FROM entries WHERE kind != 'recovery' GROUP BY project, undone))
         SELECT id FROM (SELECT id, coalesce(finished_at, created_at) AS at FROM runs UNION ALL SELECT id, at FROM entries)
         WHERE id NOT IN kept GROUP BY id ORDER BY max(at)",
    )
    .fetch_all(write.db())
    .await?;
    oldest.truncate(1 + (oldest.len() as f64 * share_over / 8.0) as usize);
    for id in &oldest {
        for delete in ["DELETE FROM runs WHERE id = ?", "DELETE FROM entries WHERE id = ?"] {
            sqlx::query(delete).bind(id).execute(write.db()).await?;
        }
    }
    write.commit().await?;
    Ok(!oldest.is_empty())
}

async fn drop_unused_blobs(store: &Store) -> Result<()> {
    let delete = "DELETE FROM blobs WHERE hash NOT IN (
                    SELECT before_hash FROM changes WHERE before_hash NOT NULL
                    UNION SELECT after_hash FROM changes WHERE after_hash NOT NULL)";
    store.execute(sqlx::query(delete)).await?;
    // A new picture may belong to a message that is still being written.
    let delete =
        "DELETE FROM images WHERE run IS NULL AND at < unixepoch('now', '-1 day') * 1000 AND id NOT IN (
                    SELECT value FROM runs, json_each(spec_json, '$.images') WHERE chat NOT NULL)";
    store.execute(sqlx::query(delete)).await
}
