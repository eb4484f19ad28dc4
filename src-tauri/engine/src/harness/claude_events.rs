//! Claude Code's stream-json protocol.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::protocol::{Lenient, Protocol, marked_hunk, whole_file};
use super::{Opening, failure};
use crate::model::{Event, Hunk, LineKind, Runner, ToolKind, Usage};

/// A longer wait than this is a limit that will not lift while anyone watches.
const LONGEST_RETRY_DELAY_MS: f64 = 65_000.0;

pub struct ClaudeTurn {
    system: String,
    /// The blocks of the message.
    content: Value,
    spent: Usage,
    /// The id of the message that is being streamed. Helpers' messages arrive whole.
    streaming: String,
    /// The tool uses that started helpers. A helper is known by that id.
    helpers: HashSet<String>,
}

impl Protocol for ClaudeTurn {
    fn opening(&mut self) -> Vec<Value> {
        let request = json!({ "subtype": "initialize", "appendSystemPrompt": self.system });
        vec![
            json!({ "type": "control_request", "request_id": "initialize", "request": request }),
            json!({ "type": "user", "message": { "role": "user", "content": self.content.take() } }),
        ]
    }

    fn hear(&mut self, line: &Value, _: &mut Vec<Value>) -> Vec<Event> {
        let agent = line["parent_tool_use_id"].string();
        let message = &line["message"];
        match (line["type"].text(), line["subtype"].text()) {
            ("system", "init") => {
                let session = line["session_id"].text().to_owned();
                vec![Event::ProviderSession { session, model: line["model"].string() }]
            }
            ("system", "api_retry") => vec![retry(line)],
            ("stream_event", _) => self.stream_event(agent, &line["event"]).into_iter().collect(),
            // A synthetic message repeats the error that the result carries.
            ("assistant", _) if message["model"] != "<synthetic>" => message["content"]
                .items()
                .iter()
                .flat_map(|block| self.block(&agent, message, block))
                .collect(),
            ("user", _) => {
                let results =
                    message["content"].items().iter().filter(|block| block["type"] == "tool_result");
                results.map(|block| self.tool_result(block, &line["tool_use_result"])).collect()
            }
            ("result", _) => result(line, &self.spent),
            _ => Vec::new(),
        }
    }
}

impl ClaudeTurn {
    pub fn new(Opening { prompt, images, session, .. }: Opening) -> Self {
        let images = images.iter().map(|image| {
            let source = json!({ "type": "base64", "media_type": image.media_type, "data": image.base64() });
            json!({ "type": "image", "source": source })
        });
        let content = images.chain([json!({ "type": "text", "text": prompt.user })]).collect();
        // Of a turn's figures, only the cost is the whole session's.
        let spent = Usage { cost_usd: session.spent().cost_usd, ..Usage::default() };
        Self { system: prompt.system, content, spent, streaming: String::new(), helpers: HashSet::new() }
    }

    fn stream_event(&mut self, agent: Option<String>, event: &Value) -> Option<Event> {
        if event["type"] == "message_start" && agent.is_none() {
            self.streaming = event["message"]["id"].text().to_owned();
            let context_tokens = input_tokens(&event["message"]["usage"]);
            return Some(Event::ContextUsage { usage: Usage { context_tokens, ..Usage::default() } });
        }
        let text = event["delta"]["text"].string().filter(|_| event["delta"]["type"] == "text_delta")?;
        Some(Event::TextDelta { agent, message: self.streaming.clone(), text })
    }

    fn block(&mut self, agent: &Option<String>, message: &Value, block: &Value) -> Vec<Event> {
        let (agent, id, input) = (agent.clone(), block["id"].text().to_owned(), &block["input"]);
        match (block["type"].text(), block["name"].text()) {
            ("text", _) => {
                let (message, text) = (message["id"].text().to_owned(), block["text"].text().to_owned());
                vec![Event::Text { agent, message, text }]
            }
            // Helpers run in the foreground, so starting one is also waiting for it.
            ("tool_use", "Agent" | "Task") => {
                self.helpers.insert(id.clone());
                let task = input["description"].text().to_owned();
                vec![
                    Event::AgentSpawned { agent: id.clone(), task },
                    Event::AgentWaitStarted { agents: vec![id] },
                ]
            }
            ("tool_use", tool) => {
                let (kind, name, field) = match tool {
                    "Read" => (ToolKind::Read, "Read", "file_path"),
                    "Edit" => (ToolKind::Edit, "Edit", "file_path"),
                    "Write" => (ToolKind::Write, "Write", "file_path"),
                    "Glob" | "Grep" => (ToolKind::Search, "Search", "pattern"),
                    "Bash" => (ToolKind::Command, "Run", "command"),
                    other => (ToolKind::Other, other, "file_path"),
                };
                let summary = input["description"]
                    .string()
                    .map(|summary| Event::ToolSummary { id: id.clone(), summary });
                let used =
                    Event::ToolUse { agent, id, kind, name: name.to_owned(), target: input[field].string() };
                std::iter::once(used).chain(summary).collect()
            }
            _ => Vec::new(),
        }
    }

    fn tool_result(&mut self, block: &Value, details: &Value) -> Event {
        let (id, is_error) = (block["tool_use_id"].text().to_owned(), block["is_error"] == true);
        let output = plain_text(&block["content"]);
        if self.helpers.remove(&id) {
            // The details hold the helper's own words, without the notes that are added for the model.
            let summary = if is_error { output } else { plain_text(&details["content"]) };
            let summary = Some(summary).filter(|summary| !summary.is_empty());
            return Event::AgentCompleted { agent: id, summary, is_error };
        }
        let diff = diff(details);
        let output = if diff.is_empty() {
            details["file"]["content"].string().unwrap_or(output)
        } else {
            String::new()
        };
        Event::ToolResult { id, output, is_error, diff }
    }
}

fn retry(line: &Value) -> Event {
    let status = line["error_status"].as_u64();
    // Without a status there was no answer at all. The line's own `error` is only a code.
    let error =
        failure::explain(Runner::Claude, status, if status.is_none() { "connection lost" } else { "" });
    if line["retry_delay_ms"].as_f64().is_some_and(|delay| delay > LONGEST_RETRY_DELAY_MS) {
        return Event::Done { error: Some(error) };
    }
    Event::Error { error, retrying: true }
}

fn result(line: &Value, spent: &Usage) -> Vec<Event> {
    let mut models = line["modelUsage"].as_object().into_iter().flatten();
    let usage = Usage {
        input_tokens: input_tokens(&line["usage"]),
        output_tokens: line["usage"]["output_tokens"].as_u64(),
        context_tokens: None,
        context_window: models.find_map(|(_, model)| model["contextWindow"].as_u64()),
        cost_usd: line["total_cost_usd"].as_f64(),
    };
    // A failed request still has the subtype "success".
    let error = (line["is_error"] == true).then(|| {
        let words = line["result"].as_str().unwrap_or(line["errors"][0].text());
        failure::explain(Runner::Claude, line["api_error_status"].as_u64(), words)
    });
    vec![Event::ContextUsage { usage: usage.beyond(spent) }, Event::Done { error }]
}

fn input_tokens(usage: &Value) -> Option<u64> {
    let cached = ["cache_creation_input_tokens", "cache_read_input_tokens"].map(|name| usage[name].as_u64());
    Some(usage["input_tokens"].as_u64()? + cached.into_iter().flatten().sum::<u64>())
}

/// Content is a string, or a list of blocks.
fn plain_text(content: &Value) -> String {
    let blocks = content.items().iter().map(|block| &block["text"]);
    let texts: Vec<&str> = blocks.chain([content]).filter_map(Value::as_str).collect();
    texts.join("\n").replace("<tool_use_error>", "").replace("</tool_use_error>", "")
}

fn diff(details: &Value) -> Vec<Hunk> {
    if details["type"] == "create" {
        return whole_file(LineKind::Added, details["content"].text());
    }
    let hunks = details["structuredPatch"].items().iter().map(|hunk| {
        let [old, new] = ["oldStart", "newStart"].map(|name| hunk[name].as_u64().unwrap_or(1) as u32);
        marked_hunk(old, new, hunk["lines"].items().iter().map(Lenient::text))
    });
    hunks.collect()
}
