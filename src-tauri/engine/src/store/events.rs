//! A run's events, and the steps and progress that they add up to.

use sqlx::SqliteConnection;
use sqlx::types::Json;

use super::{Store, Transaction};
use crate::model::{Event, Progress, Result, RunId, Step, StepPage, StepQuery, Timestamp};

/// How far a run's transcript has got.
pub struct Extent {
    pub total: u32,
    pub revision: i64,
}

pub async fn page(store: &Store, run: &RunId, query: StepQuery) -> Result<StepPage> {
    // One snapshot, or a follower could be given a revision whose steps it has not seen.
    let mut snapshot = store.pool().begin().await?;
    let Extent { total, revision } = extent(&mut snapshot, run).await?;
    // A page is found by position, and a follower's few changes by revision. The plus rules the other index out.
    let sql = if query.changed_after == 0 {
        "SELECT step_json FROM run_steps WHERE run = ? AND position >= ? AND +revision > ? ORDER BY position LIMIT ?"
    } else {
        "SELECT step_json FROM run_steps WHERE run = ? AND +position >= ? AND revision > ? ORDER BY +position LIMIT ?"
    };
    let steps: Vec<Json<Step>> = sqlx::query_scalar(sql)
        .bind(run)
        .bind(query.from)
        .bind(query.changed_after)
        .bind(query.limit)
        .fetch_all(&mut *snapshot)
        .await?;
    snapshot.commit().await?;
    Ok(StepPage { steps: steps.into_iter().map(|step| step.0).collect(), total, revision })
}

/// Those of the steps at `indexes` that exist, in order.
pub async fn steps_at(store: &Store, run: &RunId, indexes: &[u32]) -> Result<Vec<Step>> {
    let select = sqlx::query_scalar(
        "SELECT step_json FROM run_steps WHERE run = ? AND position IN (SELECT value FROM json_each(?))
         ORDER BY position",
    );
    let steps: Vec<Json<Step>> = select.bind(run).bind(Json(indexes)).fetch_all(store.pool()).await?;
    Ok(steps.into_iter().map(|step| step.0).collect())
}

pub async fn extent(db: &mut SqliteConnection, run: &RunId) -> Result<Extent> {
    let (total, revision) = sqlx::query_as(
        "SELECT coalesce((SELECT max(position) + 1 FROM run_steps WHERE run = ?1), 0),
                coalesce((SELECT max(revision) FROM run_steps WHERE run = ?1), 0)",
    )
    .bind(run)
    .fetch_one(db)
    .await?;
    Ok(Extent { total, revision })
}

/// The last step and those that are still running or streaming, in order.
pub async fn loose_ends(db: &mut SqliteConnection, run: &RunId) -> Result<Vec<Step>> {
    let steps: Vec<Json<Step>> = sqlx::query_scalar(
        "SELECT step_json FROM run_steps WHERE run = ?1
         AND (step_json ->> 'streaming' OR step_json ->> 'status' = 'running'
              OR position = (SELECT max(position) FROM run_steps WHERE run = ?1))
         ORDER BY position",
    )
    .bind(run)
    .fetch_all(db)
    .await?;
    Ok(steps.into_iter().map(|step| step.0).collect())
}

pub async fn progress(db: &mut SqliteConnection, run: &RunId) -> Result<Progress> {
    let progress: Json<Progress> =
        sqlx::query_scalar("SELECT progress_json FROM runs WHERE id = ?").bind(run).fetch_one(db).await?;
    Ok(progress.0)
}

pub async fn append(write: &mut Transaction, run: &RunId, at: Timestamp, events: &[Event]) -> Result<()> {
    sqlx::query("INSERT INTO run_events (run, at, event_json) SELECT ?, ?, value FROM json_each(?)")
        .bind(run)
        .bind(at)
        .bind(Json(events))
        .execute(write.db())
        .await?;
    Ok(())
}

pub async fn put_steps(write: &mut Transaction, run: &RunId, revision: i64, steps: &[Step]) -> Result<()> {
    sqlx::query(
        "INSERT OR REPLACE INTO run_steps (run, position, revision, step_json)
         SELECT ?, value ->> 'index', ?, value FROM json_each(?)",
    )
    .bind(run)
    .bind(revision)
    .bind(Json(steps))
    .execute(write.db())
    .await?;
    Ok(())
}

pub async fn set_progress(write: &mut Transaction, run: &RunId, progress: &Progress) -> Result<()> {
    sqlx::query("UPDATE runs SET progress_json = ? WHERE id = ?")
        .bind(Json(progress))
        .bind(run)
        .execute(write.db())
        .await?;
    Ok(())
}

/// What the runner says of itself. Its model is more exact than the one asked for, if any was.
pub async fn set_session(
    write: &mut Transaction,
    run: &RunId,
    session: &str,
    model: Option<&str>,
) -> Result<()> {
    let update = sqlx::query("UPDATE runs SET session = ?, model = coalesce(?, model) WHERE id = ?");
    update.bind(session).bind(model).bind(run).execute(write.db()).await?;
    Ok(())
}

/// A run's messages and status rows, in order.
pub async fn words(store: &Store, run: &RunId) -> Result<Vec<Step>> {
    let select = sqlx::query_scalar(
        "SELECT step_json FROM run_steps WHERE run = ? AND step_json ->> 'type' IN ('assistant_message', 'status_row')
         ORDER BY position",
    );
    let steps: Vec<Json<Step>> = select.bind(run).fetch_all(store.pool()).await?;
    Ok(steps.into_iter().map(|step| step.0).collect())
}
