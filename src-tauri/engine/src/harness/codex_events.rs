//! The JSON-RPC protocol of Codex's app-server.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::protocol::{Lenient, Protocol, marked_hunk, whole_file};
use super::{Opening, failure};
use crate::model::{Error, Event, Hunk, LineKind, Runner, ToolKind, Usage};

const METHOD_NOT_FOUND: i32 = -32601;

pub struct CodexTurn {
    thread_settings: Value,
    input: Value,
    spent: Usage,
    /// The main agent's thread. Helpers' threads share the stream, and a helper is known by its thread's id.
    thread: String,
    /// The helpers at work, with the last thing that each said.
    helpers: BTreeMap<String, Option<String>>,
}

impl Protocol for CodexTurn {
    fn opening(&mut self) -> Vec<Value> {
        let client = json!({ "name": "fettle", "version": env!("CARGO_PKG_VERSION") });
        vec![call("initialize", json!({ "clientInfo": client }))]
    }

    fn hear(&mut self, message: &Value, replies: &mut Vec<Value>) -> Vec<Event> {
        match (message["method"].as_str(), &message["id"]) {
            (Some(method), Value::Null) => self.notification(method, &message["params"]),
            // Nobody is there to approve or answer anything, and Codex would wait for ever.
            (Some(_), id) => {
                let error =
                    json!({ "code": METHOD_NOT_FOUND, "message": "Nobody can answer in a background job." });
                replies.push(json!({ "id": id, "error": error }));
                Vec::new()
            }
            (None, _) if message["error"].is_object() => {
                vec![Event::Done { error: Some(explain(&message["error"])) }]
            }
            (None, id) => self.answer(id.text(), &message["result"], replies).into_iter().collect(),
        }
    }
}

impl CodexTurn {
    /// Settings with a `threadId` resume that thread.
    pub fn new(thread_settings: Value, Opening { prompt, images, session, .. }: Opening) -> Self {
        let images = images.iter().map(|image| json!({ "type": "image", "url": image.data_url() }));
        let input = images.chain([json!({ "type": "text", "text": prompt.user })]).collect();
        Self {
            thread_settings,
            input,
            spent: session.spent(),
            thread: String::new(),
            helpers: BTreeMap::new(),
        }
    }

    fn answer(&mut self, method: &str, result: &Value, replies: &mut Vec<Value>) -> Option<Event> {
        match method {
            "initialize" => {
                let method =
                    if self.thread_settings["threadId"].is_null() { "thread/start" } else { "thread/resume" };
                replies
                    .extend([json!({ "method": "initialized" }), call(method, self.thread_settings.take())]);
                None
            }
            "thread/start" | "thread/resume" => {
                self.thread = result["thread"]["id"].text().to_owned();
                let input = self.input.take();
                replies.push(call("turn/start", json!({ "threadId": self.thread, "input": input })));
                Some(Event::ProviderSession { session: self.thread.clone(), model: result["model"].string() })
            }
            _ => None,
        }
    }

    fn notification(&mut self, method: &str, params: &Value) -> Vec<Event> {
        let agent = params["threadId"].string().filter(|thread| *thread != self.thread);
        match (method, agent) {
            ("item/agentMessage/delta", agent) => {
                let (message, text) = (params["itemId"].text().to_owned(), params["delta"].text().to_owned());
                vec![Event::TextDelta { agent, message, text }]
            }
            ("item/started", agent) => self.item_started(agent, &params["item"]),
            ("item/completed", agent) => self.item_completed(agent, &params["item"]),
            ("thread/tokenUsage/updated", None) => {
                vec![Event::ContextUsage { usage: usage(&params["tokenUsage"]).beyond(&self.spent) }]
            }
            ("error", _) if params["willRetry"] == true => {
                vec![Event::Error { error: explain(&params["error"]), retrying: true }]
            }
            ("turn/completed", None) => {
                let turn = &params["turn"];
                vec![Event::Done { error: (turn["status"] != "completed").then(|| explain(&turn["error"])) }]
            }
            ("turn/completed", Some(agent)) => {
                let summary = self.helpers.remove(&agent).flatten();
                vec![Event::AgentCompleted {
                    agent,
                    summary,
                    is_error: params["turn"]["status"] != "completed",
                }]
            }
            _ => Vec::new(),
        }
    }

    fn item_started(&mut self, agent: Option<String>, item: &Value) -> Vec<Event> {
        let id = item["id"].text();
        let tool = |id: String, kind, name: &str, target| Event::ToolUse {
            agent: agent.clone(),
            id,
            kind,
            name: name.to_owned(),
            target,
        };
        match item["type"].text() {
            "commandExecution" => {
                let (kind, name, target, summary) = describe_command(item);
                let summary = summary.map(|summary| Event::ToolSummary { id: id.to_owned(), summary });
                std::iter::once(tool(id.to_owned(), kind, name, target)).chain(summary).collect()
            }
            "fileChange" => {
                let cards = changes(item).map(|(id, change)| match change["kind"]["type"].text() {
                    "add" => tool(id, ToolKind::Write, "Write", change["path"].string()),
                    "delete" => tool(id, ToolKind::Edit, "Delete", change["path"].string()),
                    _ => tool(id, ToolKind::Edit, "Edit", change["path"].string()),
                });
                cards.collect()
            }
            "imageView" => vec![tool(id.to_owned(), ToolKind::Read, "Read", item["path"].string())],
            "webSearch" => vec![tool(id.to_owned(), ToolKind::Other, "Web search", item["query"].string())],
            "subAgentActivity" if item["kind"] == "started" => {
                let agent = item["agentThreadId"].text().to_owned();
                self.helpers.entry(agent.clone()).or_default();
                let task = item["agentPath"].text().rsplit('/').next().unwrap_or_default().replace('_', " ");
                vec![Event::AgentSpawned { agent, task }]
            }
            "collabAgentToolCall" if item["tool"] == "wait" => {
                vec![Event::AgentWaitStarted { agents: self.helpers.keys().cloned().collect() }]
            }
            _ => Vec::new(),
        }
    }

    fn item_completed(&mut self, agent: Option<String>, item: &Value) -> Vec<Event> {
        let id = item["id"].text().to_owned();
        let is_error = item["status"].as_str().is_some_and(|status| status != "completed");
        match item["type"].text() {
            "agentMessage" => {
                if let Some(last_words) = agent.as_ref().and_then(|agent| self.helpers.get_mut(agent)) {
                    *last_words = item["text"].string();
                }
                vec![Event::Text { agent, message: id, text: item["text"].text().to_owned() }]
            }
            "commandExecution" | "imageView" | "webSearch" => {
                let output = item["aggregatedOutput"].text().to_owned();
                vec![Event::ToolResult { id, output, is_error, diff: Vec::new() }]
            }
            "fileChange" => changes(item)
                .map(|(id, change)| Event::ToolResult {
                    id,
                    output: String::new(),
                    is_error,
                    diff: diff(change),
                })
                .collect(),
            _ => Vec::new(),
        }
    }
}

/// Each method is called once in a turn, so its name serves as the id of its answer.
fn call(method: &str, params: Value) -> Value {
    json!({ "id": method, "method": method, "params": params })
}

/// Codex reads and searches through its shell, and says so where it can tell: kind, name, target and summary.
fn describe_command(item: &Value) -> (ToolKind, &'static str, Option<String>, Option<String>) {
    let [action] = item["commandActions"].items() else {
        return (ToolKind::Command, "Run", item["command"].string(), None);
    };
    let command = action["command"].string();
    match action["type"].text() {
        "read" => (ToolKind::Read, "Read", action["path"].string(), None),
        "listFiles" => (ToolKind::Search, "Search", command, Some("List files".to_owned())),
        "search" => {
            let summary = action["query"].string().map(|query| format!("Search for {query}"));
            (ToolKind::Search, "Search", command, summary)
        }
        _ => (ToolKind::Command, "Run", command, None),
    }
}

/// One patch may change several files, and each gets a card with an id of its own.
fn changes(item: &Value) -> impl Iterator<Item = (String, &Value)> {
    item["changes"]
        .items()
        .iter()
        .map(|change| (format!("{} {}", item["id"].text(), change["path"].text()), change))
}

fn diff(change: &Value) -> Vec<Hunk> {
    let text = change["diff"].text();
    match change["kind"]["type"].text() {
        "add" => whole_file(LineKind::Added, text),
        "delete" => whole_file(LineKind::Removed, text),
        _ => format!("\n{text}").split("\n@@ ").skip(1).filter_map(unified_hunk).collect(),
    }
}

/// A hunk that begins as in `-3,2 +3,4 @@`.
fn unified_hunk(text: &str) -> Option<Hunk> {
    let mut lines = text.lines();
    let mut starts = lines.next()?.split(' ').map(|range| range.get(1..)?.split(',').next()?.parse().ok());
    Some(marked_hunk(starts.next()??, starts.next()??, lines))
}

fn usage(usage: &Value) -> Usage {
    Usage {
        input_tokens: usage["total"]["inputTokens"].as_u64(),
        output_tokens: usage["total"]["outputTokens"].as_u64(),
        context_tokens: usage["last"]["totalTokens"].as_u64(),
        context_window: usage["modelContextWindow"].as_u64(),
        cost_usd: None,
    }
}

fn explain(error: &Value) -> Error {
    let info = &error["codexErrorInfo"];
    let status = match info.text() {
        "unauthorized" => Some(401),
        "modelNotFound" => Some(404),
        "serverOverloaded" | "internalServerError" => Some(500),
        name if name.ends_with("LimitExceeded") => Some(429),
        _ => info.as_object().and_then(|info| info.values().next()?["httpStatusCode"].as_u64()),
    };
    // While retrying, the message only counts the attempts.
    let words = error["additionalDetails"].as_str().unwrap_or(error["message"].text());
    failure::explain(Runner::Codex, status, words)
}
