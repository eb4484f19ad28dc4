//! What the viewer's page may ask. Each answer is the engine's own value, as in the window.

use std::time::Duration;

use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use fettle_engine::api::{Engine, Project, RunFeed};
use fettle_engine::model::{
    Error, ErrorCode, FileDiff, ImageId, Notice, Result, RunRecord, StepPage, StepQuery,
};
use futures_util::stream::{self, StreamExt};
use serde::Deserialize;

/// What happens within this long goes into one notice.
const BATCH: Duration = Duration::from_millis(30);
const DEFAULT_LIMIT: u32 = 200;

pub fn routes(engine: Engine, project: Option<Project>) -> Router {
    Router::new()
        .route("/runs", get(runs))
        .route("/runs/{id}/steps", get(steps))
        .route("/runs/{id}/diff", get(diff))
        .route("/images/{id}", get(image))
        .route("/events", get(events))
        .with_state(View { engine, project })
}

#[derive(Clone)]
struct View {
    engine: Engine,
    project: Option<Project>,
}

#[derive(Deserialize)]
struct Paging {
    #[serde(default)]
    from: u32,
    limit: Option<u32>,
    #[serde(default)]
    changed_after: i64,
}

type Id = Result<Path<String>, PathRejection>;
type Asked = Result<Query<Paging>, QueryRejection>;
type Answer<T> = Result<Json<T>, Refusal>;

async fn runs(State(view): State<View>, asked: Asked) -> Answer<Vec<RunRecord>> {
    Ok(Json(view.engine.runs(view.project.as_ref(), paging(asked)?.limit).await?))
}

async fn steps(State(view): State<View>, id: Id, asked: Asked) -> Answer<StepPage> {
    Ok(Json(view.engine.steps(view.run(id).await?.id.as_str(), paging(asked)?).await?))
}

async fn diff(State(view): State<View>, id: Id) -> Answer<Vec<FileDiff>> {
    Ok(Json(view.engine.run_diff(view.run(id).await?.id.as_str()).await?))
}

/// Only a step that the viewer shows gives away a picture's id.
async fn image(
    State(view): State<View>,
    id: Result<Path<ImageId>, PathRejection>,
) -> Result<Response, Refusal> {
    let image = view.engine.image(&id.map_err(bad_input)?.0).await?;
    Ok(([(header::CONTENT_TYPE, image.media_type)], image.bytes).into_response())
}

/// The feed is open before the response begins, so a page that then reads the runs misses nothing.
async fn events(State(view): State<View>) -> Result<Response, Refusal> {
    let feed = view.engine.follow_runs().await?;
    let notices = stream::unfold((view, feed), |(view, mut feed)| async {
        Some((view.next_notice(&mut feed).await, (view, feed)))
    });
    // Some browsers report the stream as open only once it has a first byte.
    let greeting = stream::iter([Ok(Event::default().comment("open"))]);
    Ok(Sse::new(greeting.chain(notices)).keep_alive(KeepAlive::default()).into_response())
}

impl View {
    fn shows(&self, run: &RunRecord) -> bool {
        self.project.as_ref().is_none_or(|project| project.root() == run.project)
    }

    async fn run(&self, id: Id) -> Result<RunRecord> {
        let Path(id) = id.map_err(bad_input)?;
        Some(self.engine.run(&id).await?)
            .filter(|run| self.shows(run))
            .ok_or_else(|| Error::new(ErrorCode::NotFound, "That job belongs to another project."))
    }

    async fn next_notice(&self, feed: &mut RunFeed) -> Result<Event> {
        loop {
            tokio::time::sleep(BATCH).await;
            let mut runs = feed.next().await?;
            runs.retain(|run| self.shows(run));
            if !runs.is_empty() {
                return Event::default().json_data(Notice::Runs { runs }).map_err(Error::internal);
            }
        }
    }
}

fn paging(asked: Asked) -> Result<StepQuery> {
    let Query(Paging { from, limit, changed_after }) = asked.map_err(bad_input)?;
    Ok(StepQuery { from, limit: limit.unwrap_or(DEFAULT_LIMIT), changed_after })
}

fn bad_input(rejection: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::BadInput, format!("{rejection}."))
}

pub struct Refusal(pub StatusCode, pub Error);

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let status = match error.code {
            ErrorCode::NotFound => StatusCode::NOT_FOUND,
            ErrorCode::BadInput => StatusCode::BAD_REQUEST,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self(status, error)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, Json(self.1)).into_response()
    }
}
