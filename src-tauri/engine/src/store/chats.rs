//! Conversations, which are found among the runs, and the pictures that their messages carry.

use std::path::Path;

use sqlx::{FromRow, Row};

use super::{Store, Transaction, text};
use crate::model::{Chat, ChatId, Error, ErrorCode, Image, ImageId, Result, RunId, RunRecord, now};

/// The one that was last written to comes first.
pub async fn list(store: &Store, root: &Path) -> Result<Vec<Chat>> {
    let select = sqlx::query_as(
        "SELECT chat AS id, count(*) AS turns, max(created_at) AS at,
                (SELECT title FROM runs AS first WHERE first.chat = runs.chat ORDER BY seq LIMIT 1) AS title
         FROM runs WHERE project = ? AND chat NOT NULL GROUP BY chat ORDER BY max(seq) DESC",
    );
    Ok(select.bind(text(root)).fetch_all(store.pool()).await?)
}

/// Oldest first, each with the runner's own name for the conversation.
pub async fn turns(store: &Store, root: &Path, chat: &ChatId) -> Result<Vec<(RunRecord, Option<String>)>> {
    let select = sqlx::query("SELECT * FROM runs WHERE chat = ? AND +project = ? ORDER BY seq");
    let rows = select.bind(chat).bind(text(root)).fetch_all(store.pool()).await?;
    rows.iter().map(|row| Ok((RunRecord::from_row(row)?, row.try_get("session")?))).collect()
}

/// Moves the conversation's other queued turns behind this one, the newest run, in their order.
pub async fn put_first(write: &mut Transaction, run: &RunRecord) -> Result<()> {
    let update = "UPDATE runs SET seq = seq + (SELECT max(seq) - min(seq) + 1 FROM runs WHERE chat = ?2 AND status = 'queued')
                  WHERE chat = ?2 AND status = 'queued' AND id != ?1";
    sqlx::query(update).bind(&run.id).bind(&run.spec.chat).execute(write.db()).await?;
    Ok(())
}

/// With a `run`, it is kept for as long as that is.
pub async fn add_image(store: &Store, image: &Image, run: Option<&RunId>) -> Result<ImageId> {
    let id = ImageId::random();
    let insert = sqlx::query("INSERT INTO images VALUES (?, ?, ?, ?, ?)").bind(&id).bind(now()).bind(run);
    store.execute(insert.bind(&image.media_type).bind(&image.bytes)).await?;
    Ok(id)
}

pub async fn image(store: &Store, id: &ImageId) -> Result<Image> {
    let select = sqlx::query_as("SELECT media_type, bytes FROM images WHERE id = ?").bind(id);
    select.fetch_optional(store.pool()).await?.ok_or_else(|| {
        Error::new(ErrorCode::NotFound, "A picture of this message is no longer stored.")
            .with_fix("Remove it from the message, and add it again.")
    })
}
