//! The rows of the queue.

use std::collections::BTreeMap;
use std::path::Path;

use sqlx::Row;
use sqlx::sqlite::SqliteRow;
use sqlx::types::Json;

use super::changes::{self, Owner};
use super::{Store, Transaction, only_match, text};
use crate::model::{Change, Error, Hold, Result, RunId, RunRecord, RunSpec, Runner, Status, VariantsId, now};

impl sqlx::FromRow<'_, SqliteRow> for RunRecord {
    fn from_row(row: &SqliteRow) -> sqlx::Result<Self> {
        let Json::<RunSpec>(spec) = row.try_get("spec_json")?;
        Ok(Self {
            id: row.try_get("id")?,
            kind: spec.kind,
            status: row.try_get("status")?,
            runner: row.try_get("runner")?,
            model: row.try_get("model")?,
            title: row.try_get("title")?,
            project: row.try_get::<String, _>("project")?.into(),
            spec,
            created_at: row.try_get("created_at")?,
            started_at: row.try_get("started_at")?,
            finished_at: row.try_get("finished_at")?,
            changes: row.try_get::<Json<_>, _>("changes_json")?.0,
            added_knobs: row.try_get::<Json<_>, _>("added_knobs_json")?.0,
            hold: row.try_get::<Option<Json<_>>, _>("hold_json")?.map(|json| json.0),
            error: row.try_get::<Option<Json<_>>, _>("error_json")?.map(|json| json.0),
            progress: row.try_get::<Json<_>, _>("progress_json")?.0,
            cancelling: row.try_get("cancelling")?,
        })
    }
}

pub async fn add(
    store: &Store,
    root: &Path,
    title: &str,
    spec: &RunSpec,
    key_marks: &BTreeMap<String, String>,
) -> Result<RunRecord> {
    let mut write = store.write_durably().await?;
    let run = add_in(&mut write, root, title, spec, key_marks).await?;
    write.commit().await?;
    Ok(run)
}

pub async fn add_in(
    write: &mut Transaction,
    root: &Path,
    title: &str,
    spec: &RunSpec,
    key_marks: &BTreeMap<String, String>,
) -> Result<RunRecord> {
    let run = sqlx::query_as(
        "INSERT INTO runs (id, project, chat, status, runner, model, title, spec_json, key_marks_json, created_at)
         VALUES (?, ?, ?, 'queued', ?, ?, ?, ?, ?, ?) RETURNING *",
    )
    .bind(RunId::random())
    .bind(text(root))
    .bind(&spec.chat)
    .bind(spec.runner)
    .bind(&spec.model)
    .bind(title)
    .bind(Json(spec)).bind(Json(key_marks))
    .bind(now())
    .fetch_one(write.db()).await?;
    Ok(run)
}

pub async fn get(db: impl sqlx::SqliteExecutor<'_>, id: &RunId) -> Result<RunRecord> {
    Ok(sqlx::query_as("SELECT * FROM runs WHERE id = ?").bind(id).fetch_one(db).await?)
}

pub async fn key_marks(store: &Store, id: &RunId) -> Result<BTreeMap<String, String>> {
    let select = sqlx::query_scalar("SELECT key_marks_json FROM runs WHERE id = ?").bind(id);
    Ok(select.fetch_one(store.pool()).await.map(|Json(marks)| marks)?)
}

/// By any unique part of its id.
pub async fn find(store: &Store, part: &str) -> Result<RunRecord> {
    let select = sqlx::query_scalar("SELECT id FROM runs WHERE instr(id, lower(?)) LIMIT 2");
    let id = only_match(select.bind(part).fetch_all(store.pool()).await?, "job", part, "fettle jobs")?;
    get(store.pool(), &id).await
}

/// Newest first.
pub async fn list(store: &Store, root: Option<&Path>, limit: u32) -> Result<Vec<RunRecord>> {
    let select = match root {
        Some(root) => {
            sqlx::query_as("SELECT * FROM runs WHERE project = ? ORDER BY seq DESC LIMIT ?").bind(text(root))
        }
        None => sqlx::query_as("SELECT * FROM runs ORDER BY seq DESC LIMIT ?"),
    };
    Ok(select.bind(limit).fetch_all(store.pool()).await?)
}

/// The runs that Fettle has more to do for, in queue order.
pub async fn active(store: &Store) -> Result<Vec<RunRecord>> {
    let select = "SELECT * FROM runs WHERE status IN ('queued', 'preparing', 'running', 'validating', 'waiting', 'applying') ORDER BY seq";
    Ok(sqlx::query_as(select).fetch_all(store.pool()).await?)
}

/// The runs that wait for a person, in queue order.
pub async fn undecided(store: &Store) -> Result<Vec<RunRecord>> {
    let select = "SELECT * FROM runs WHERE status IN ('conflict', 'review') ORDER BY seq";
    Ok(sqlx::query_as(select).fetch_all(store.pool()).await?)
}

/// The variants of one request, oldest first.
pub async fn of_set(store: &Store, set: &VariantsId) -> Result<Vec<RunRecord>> {
    let select = "SELECT * FROM runs WHERE spec_json ->> '$.variant.set' = ? ORDER BY seq";
    Ok(sqlx::query_as(select).bind(set).fetch_all(store.pool()).await?)
}

/// The variant of the same request that is in the project, if any.
pub async fn kept_rival(store: &Store, run: &RunRecord) -> Result<Option<RunId>> {
    let Some(variant) = &run.spec.variant else { return Ok(None) };
    let select =
        "SELECT id FROM runs WHERE project = ? AND status = 'applied' AND spec_json ->> '$.variant.set' = ?";
    Ok(sqlx::query_scalar(select)
        .bind(text(&run.project))
        .bind(&variant.set)
        .fetch_optional(store.pool())
        .await?)
}

pub async fn revision(store: &Store) -> Result<i64> {
    Ok(sqlx::query_scalar("SELECT coalesce(max(revision), 0) FROM runs").fetch_one(store.pool()).await?)
}

/// The runs that changed after `revision`, which is moved past them.
pub async fn changed_after(store: &Store, revision: &mut i64) -> Result<Vec<RunRecord>> {
    let select = sqlx::query("SELECT * FROM runs WHERE revision > ? ORDER BY revision");
    let rows = select.bind(*revision).fetch_all(store.pool()).await?;
    if let Some(last) = rows.last() {
        *revision = last.try_get("revision")?;
    }
    Ok(rows.iter().map(sqlx::FromRow::from_row).collect::<sqlx::Result<_>>()?)
}

pub async fn set_status(
    write: &mut Transaction,
    id: &RunId,
    status: Status,
    hold: Option<&Hold>,
    error: Option<&Error>,
) -> Result<RunRecord> {
    let update = sqlx::query_as(
        "UPDATE runs SET status = ?, hold_json = ?, error_json = ?, cancelling = cancelling AND ?,
           started_at = coalesce(started_at, ?), finished_at = coalesce(finished_at, ?) WHERE id = ? RETURNING *",
    );
    let update = (update.bind(status).bind(hold.map(Json)).bind(error.map(Json)).bind(status.is_active()))
        .bind((status == Status::Preparing).then(now))
        .bind((!status.is_active()).then(now));
    Ok(update.bind(id).fetch_one(write.db()).await?)
}

pub async fn set_cancelling(write: &mut Transaction, id: &RunId) -> Result<()> {
    sqlx::query("UPDATE runs SET cancelling = 1 WHERE id = ?").bind(id).execute(write.db()).await?;
    Ok(())
}

pub async fn set_runner(store: &Store, id: &RunId, runner: Runner, model: Option<&str>) -> Result<()> {
    store
        .execute(
            sqlx::query("UPDATE runs SET runner = ?, model = ? WHERE id = ?")
                .bind(runner)
                .bind(model)
                .bind(id),
        )
        .await
}

pub async fn set_result(store: &Store, id: &RunId, result: &[Change], added_knobs: &[String]) -> Result<()> {
    let mut write = store.write().await?;
    changes::put(&mut write, Owner::Result(id), result).await?;
    sqlx::query("UPDATE runs SET changes_json = ?, added_knobs_json = ? WHERE id = ?")
        .bind(Json(result.iter().map(Change::summary).collect::<Vec<_>>()))
        .bind(Json(added_knobs))
        .bind(id)
        .execute(write.db())
        .await?;
    write.commit().await
}
