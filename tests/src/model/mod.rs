//! A model server on loopback that follows a script, in the protocol of whichever runner calls.

mod completions;
mod messages;
mod responses;
mod script;

use std::collections::{HashMap, VecDeque};
use std::convert::Infallible;
use std::sync::{Arc, Mutex};

use axum::body::Body;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use futures_util::StreamExt;
use serde_json::{Value, json};

use script::{Action, Tool};
pub use script::{Gate, Script};

pub struct Model {
    port: u16,
    stage: Arc<Mutex<Stage>>,
    _runtime: tokio::runtime::Runtime,
}

/// What a runner sent.
#[derive(Debug, Clone)]
pub struct Request {
    /// The API key or token that would pay.
    pub credential: String,
    pub body: Value,
}

#[derive(Default)]
struct Stage {
    /// What a conversation follows when no script is queued.
    usual: Script,
    /// Each with the words that a prompt must hold to take it.
    queued: VecDeque<(String, Script)>,
    /// What is left of each conversation's script.
    conversations: HashMap<String, Script>,
    /// The replies that started helpers.
    spawns: Vec<usize>,
    requests: Vec<Request>,
    /// What `GET` gives, by path.
    documents: HashMap<String, Value>,
}

enum Frame {
    Event(Value),
    Hold(Gate),
}

impl Model {
    pub fn start(usual: Script) -> Self {
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let port = listener.local_addr().unwrap().port();
        let models = json!({ "data": [{ "id": "scripted", "context_length": 200_000 }] });
        let documents = [("/v1/models".to_owned(), models)].into();
        let stage = Arc::new(Mutex::new(Stage { usual, documents, ..Stage::default() }));
        let routes = Router::new()
            .route("/v1/messages", post(answer))
            // Codex tries a WebSocket first with its own provider, and takes this as "use plain requests".
            .route("/v1/responses", post(answer).get(StatusCode::UPGRADE_REQUIRED))
            .route("/v1/chat/completions", post(answer))
            .route("/v1/models", get(document))
            .route("/api/ps", get(document))
            .layer(DefaultBodyLimit::disable())
            .with_state(stage.clone());
        runtime.spawn(axum::serve(listener, routes).into_future());
        Self { port, stage, _runtime: runtime }
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    /// Queues a script for one run. Runs take them in the order in which they begin.
    pub fn play(&self, script: Script) {
        self.play_for("", script);
    }

    /// Queues a script for the next run that is told `cue`.
    pub fn play_for(&self, cue: &str, script: Script) {
        self.stage.lock().unwrap().queued.push_back((cue.to_owned(), script));
    }

    /// Sets the script of every conversation for which none is queued.
    pub fn always(&self, script: Script) {
        self.stage.lock().unwrap().usual = script;
    }

    /// Sets what `/v1/models` or Ollama's `/api/ps` says.
    pub fn publish(&self, path: &str, document: Value) {
        self.stage.lock().unwrap().documents.insert(path.to_owned(), document);
    }

    pub fn requests(&self) -> Vec<Request> {
        self.stage.lock().unwrap().requests.clone()
    }
}

impl Request {
    /// Every string in the body, a line each, for finding what the model was told.
    pub fn text(&self) -> String {
        fn strings(value: &Value) -> String {
            match value {
                Value::String(text) => format!("{text}\n"),
                Value::Array(items) => items.iter().map(strings).collect(),
                Value::Object(fields) => fields.values().map(strings).collect(),
                _ => String::new(),
            }
        }
        strings(&self.body)
    }
}

impl Stage {
    /// The reply's number, which its ids are made from, and its actions.
    fn reply_to(&mut self, request: Request, session: String, is_claude: bool) -> (usize, Vec<Action>) {
        let (number, text) = (self.requests.len(), request.text());
        // A helper has been given its brief, but has not seen the call that gave it.
        let helper = self.spawns.iter().find(|&&n| text.contains(&brief(n)) && !text.contains(&call_id(n)));
        let conversation = helper.map_or(session, |&spawn| brief(spawn));
        self.requests.push(request);

        let next = || {
            let cued = self.queued.iter().position(|(cue, _)| text.contains(cue));
            cued.and_then(|at| self.queued.remove(at))
                .map_or_else(|| self.usual.clone(), |(_, script)| script)
        };
        let script = self.conversations.entry(conversation.clone()).or_insert_with(next);
        script.0.retain(|action| !(is_claude && matches!(action, Action::Use(Tool::WaitForHelper))));
        let reply = script.next_reply();
        // The next turn of a chat takes a script of its own.
        if matches!(reply.last(), Some(Action::Say(_) | Action::Hold(_))) {
            self.conversations.remove(&conversation);
        }
        if let Some(Action::Use(Tool::Spawn { script, .. })) = reply.last() {
            self.conversations.insert(brief(number), script.clone());
            self.spawns.push(number);
        }
        (number, reply)
    }
}

async fn document(State(stage): State<Arc<Mutex<Stage>>>, uri: Uri) -> Result<Json<Value>, StatusCode> {
    stage.lock().unwrap().documents.get(uri.path()).cloned().map(Json).ok_or(StatusCode::NOT_FOUND)
}

async fn answer(
    State(stage): State<Arc<Mutex<Stage>>>,
    uri: Uri,
    headers: HeaderMap,
    Json(body): Json<Value>,
) -> Response {
    let (is_claude, streams) = (uri.path() == "/v1/messages", body["stream"] == true);
    let credential = headers.get("x-api-key").or(headers.get("authorization"));
    let credential =
        credential.map_or("", |value| value.to_str().unwrap()).trim_start_matches("Bearer ").into();
    let session = match uri.path() {
        // Runners that start at once in a new home overwrite each other's device id, which comes before this.
        "/v1/messages" => body["metadata"].to_string().rsplit("session_id").next().unwrap().to_owned(),
        "/v1/responses" => body["prompt_cache_key"].to_string(),
        _ => format!("{:?}", headers["x-session-id"]),
    };
    let prompt_tokens = body.to_string().len() / 4;
    let (number, reply) = stage.lock().unwrap().reply_to(Request { credential, body }, session, is_claude);

    if let Some(Action::Refuse { status, verbatim: Some((header, body)), .. }) = reply.last().cloned() {
        return (StatusCode::from_u16(status).unwrap(), [header], body).into_response();
    }
    if let Some(&Action::Refuse { status, .. }) = reply.last() {
        let error = json!({ "type": "scripted_error", "message": "The scripted model refuses." });
        let body = Json(json!({ "type": "error", "error": error }));
        return (StatusCode::from_u16(status).unwrap(), body).into_response();
    }
    if !streams {
        return Json(messages::whole(number, &reply)).into_response();
    }
    let frames = match uri.path() {
        "/v1/messages" => messages::stream(number, reply),
        "/v1/responses" => responses::stream(number, reply),
        _ => completions::stream(number, reply, prompt_tokens),
    };
    let events = futures_util::stream::iter(frames).then(|frame| async {
        Ok::<_, Infallible>(match frame {
            Frame::Event(event) => match (event["type"].as_str(), event.as_str()) {
                (Some(name), _) => format!("event: {name}\ndata: {event}\n\n"),
                (None, Some(text)) => format!("data: {text}\n\n"),
                (None, None) => format!("data: {event}\n\n"),
            },
            Frame::Hold(gate) => {
                gate.pass().await;
                String::new()
            }
        })
    });
    ([("content-type", "text/event-stream")], Body::from_stream(events)).into_response()
}

fn call_id(reply: usize) -> String {
    format!("toolu_{reply:06}")
}

fn brief(reply: usize) -> String {
    format!("Follow brief {reply:06}.")
}

/// Text streams a word at a time.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(' ')
}
