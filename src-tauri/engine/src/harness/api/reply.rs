//! One reply, put together from its chunks. Each server streams tool calls in a way of its own.

use serde_json::{Map, Value, json};

use super::speech::Speech;
use super::{Key, Trouble, stream};
use crate::harness::protocol::Lenient;

/// A model that passes either of these is going round in circles. The first is in bytes, thinking included.
const LONGEST_REPLY: usize = 1 << 20;
const MOST_CALLS: usize = 1000;

#[derive(Default)]
pub struct Reply {
    pub speech: Speech,
    pub calls: Vec<Call>,
    pub finish_reason: Option<String>,
    pub usage: Value,
    /// The server could not read the model's tool call, and kept the reply to itself.
    pub is_garbled: bool,
    length: usize,
    /// By the field that it came in. Some models refuse a tool's result unless they get this back.
    reasoning: Map<String, Value>,
    reasoning_details: Vec<Value>,
}

#[derive(Default)]
pub struct Call {
    pub id: String,
    pub name: String,
    arguments: String,
    index: Option<u64>,
    /// Where Gemini signs the thought behind a call.
    extra_content: Option<Value>,
}

impl Reply {
    pub fn garbled() -> Self {
        Self { is_garbled: true, ..Self::default() }
    }

    /// Returns the text that can be shown now.
    pub fn add(&mut self, chunk: &Value, key: &Key) -> Result<String, Trouble> {
        let choice = &chunk["choices"][0];
        if let Some(failure) = [chunk, choice].into_iter().find(|part| !part["error"].is_null()) {
            return Err(Trouble::refusal(200, &failure.to_string(), None));
        }
        if chunk["usage"].is_object() {
            self.usage = chunk["usage"].clone();
        }
        self.finish_reason = choice["finish_reason"].string().or(self.finish_reason.take());
        if chunk == stream::DONE {
            self.finish_reason.get_or_insert_with(|| "stop".to_owned());
        }
        let delta = &choice["delta"];
        self.length += length_of(delta);
        if self.length > LONGEST_REPLY || self.calls.len() > MOST_CALLS {
            return Err(Trouble::Endless);
        }
        delta["tool_calls"].items().iter().for_each(|piece| self.add_to_call(piece));
        delta["reasoning_details"].items().iter().for_each(|piece| self.add_reasoning_detail(piece));
        for field in ["reasoning", "reasoning_content"] {
            if let Some(text) = delta[field].string() {
                append(self.reasoning.entry(field).or_insert(Value::Null), &text);
            }
        }
        Ok(self.speech.add(delta["content"].text(), key))
    }

    /// Checks that the stream was whole, and names the calls that came without an id.
    pub fn end(mut self) -> Result<Self, Trouble> {
        if self.finish_reason.as_deref().is_none_or(|reason| reason == "error") {
            return Err(Trouble::Dropped);
        }
        for call in self.calls.iter_mut().filter(|call| call.id.is_empty()) {
            // Mistral's templates take nine letters or digits, and nothing else.
            call.id = uuid::Uuid::new_v4().simple().to_string()[..9].to_owned();
        }
        Ok(self)
    }

    /// As the next request repeats it.
    pub fn message(&self) -> Value {
        let mut message = json!({ "role": "assistant", "content": self.speech.whole() });
        if !self.calls.is_empty() {
            message["tool_calls"] = self.calls.iter().map(Call::repeated).collect();
            self.reasoning.iter().for_each(|(field, text)| message[field] = text.clone());
            if !self.reasoning_details.is_empty() {
                message["reasoning_details"] = self.reasoning_details.clone().into();
            }
        } else if message["content"] == "" {
            // Some servers refuse a message with nothing in it.
            message["content"] = "…".into();
        }
        message
    }

    fn add_to_call(&mut self, piece: &Value) {
        let (index, id, name) =
            (piece["index"].as_u64(), piece["id"].text(), piece["function"]["name"].text());
        let latest = self.calls.iter().rposition(|call| index.is_none() || call.index == index);
        // Whole calls may all have the same index, or none, and no id either.
        let continued = latest.filter(|&at| {
            let call = &self.calls[at];
            let is_same_id = !id.is_empty() && call.id == id;
            name.is_empty() || is_same_id || (id.is_empty() && call.arguments.is_empty() && index.is_some())
        });
        let at = continued.unwrap_or_else(|| {
            self.calls.push(Call { id: id.to_owned(), index, ..Call::default() });
            self.calls.len() - 1
        });
        let call = &mut self.calls[at];
        if call.name != name {
            call.name.push_str(name);
        }
        match &piece["function"]["arguments"] {
            whole @ Value::Object(_) => call.arguments = whole.to_string(),
            part => call.arguments.push_str(part.text()),
        }
        call.extra_content = piece.get("extra_content").cloned().or(call.extra_content.take());
    }

    /// OpenRouter streams a block of reasoning in pieces, with its signature in the last.
    fn add_reasoning_detail(&mut self, piece: &Value) {
        let is_continued = |block: &&mut Value| {
            block["type"] == piece["type"] && block["index"] == piece["index"] && piece.get("data").is_none()
        };
        let Some((block, fields)) =
            self.reasoning_details.last_mut().filter(is_continued).zip(piece.as_object())
        else {
            return self.reasoning_details.extend(piece.is_object().then(|| piece.clone()));
        };
        for (field, value) in fields.iter().filter(|(_, value)| !value.is_null()) {
            match field.as_str() {
                "text" | "summary" | "signature" => append(&mut block[field], value.text()),
                _ => block[field] = value.clone(),
            }
        }
    }
}

impl Call {
    /// No arguments at all are an empty object.
    pub fn arguments(&self) -> serde_json::Result<Map<String, Value>> {
        serde_json::from_str(if self.arguments.trim().is_empty() { "{}" } else { &self.arguments })
    }

    /// Servers refuse a whole conversation for one call in it that is not JSON.
    fn repeated(&self) -> Value {
        let arguments = Value::Object(self.arguments().unwrap_or_default()).to_string();
        let name = if self.name.is_empty() { "unnamed" } else { &self.name };
        let mut call = json!({ "id": self.id, "type": "function", "function": { "name": name, "arguments": arguments } });
        if let Some(extra) = &self.extra_content {
            call["extra_content"] = extra.clone();
        }
        call
    }
}

/// The bytes that the model wrote, without the labels that servers repeat in every chunk.
fn length_of(part: &Value) -> usize {
    const LABELS: [&str; 4] = ["role", "type", "format", "id"];
    match part {
        Value::Object(fields) => fields
            .iter()
            .filter(|(name, _)| !LABELS.contains(&name.as_str()))
            .map(|(_, part)| length_of(part))
            .sum(),
        Value::Array(parts) => parts.iter().map(length_of).sum(),
        _ => part.text().len(),
    }
}

fn append(value: &mut Value, more: &str) {
    match value {
        Value::String(text) => text.push_str(more),
        _ => *value = more.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reply(deltas: impl IntoIterator<Item = Value>) -> Reply {
        let mut reply = Reply::default();
        for delta in deltas {
            reply
                .add(&json!({ "choices": [{ "delta": delta, "finish_reason": null }] }), &Key::default())
                .unwrap();
        }
        reply
            .add(&json!({ "choices": [{ "delta": {}, "finish_reason": "stop" }] }), &Key::default())
            .unwrap();
        reply.end().unwrap()
    }

    #[test]
    fn two_calls_come_out_the_same_however_they_are_streamed() {
        let (a, b) = (r#"{"path":"a"}"#, r#"{"path":"b"}"#);
        let piece = |index: Option<u64>, id: Option<&str>, name: Option<&str>, arguments: &str| json!({ "index": index, "id": id, "function": { "name": name, "arguments": arguments } });
        let (read, first, second) = (Some("read"), Some(0), Some(1));
        let shapes = [
            ("whole", vec![piece(first, Some("1"), read, a), piece(second, Some("2"), read, b)]),
            ("one index", vec![piece(first, Some("1"), read, a), piece(first, Some("2"), read, b)]),
            ("one index and no ids", vec![piece(first, Some(""), read, a), piece(first, Some(""), read, b)]),
            (
                "no index",
                vec![
                    piece(None, None, read, &a[..4]),
                    piece(None, None, None, &a[4..]),
                    piece(None, None, read, b),
                ],
            ),
            (
                "interleaved, with a name in pieces and one repeated",
                vec![
                    piece(first, Some("1"), Some("re"), ""),
                    piece(first, None, Some("ad"), ""),
                    piece(second, Some("2"), read, &b[..4]),
                    piece(first, None, None, a),
                    piece(second, Some("2"), read, &b[4..]),
                ],
            ),
            (
                "objects",
                ["a", "b"]
                    .map(|path| json!({ "function": { "name": "read", "arguments": { "path": path } } }))
                    .into(),
            ),
        ];
        for (shape, pieces) in shapes {
            let apart = reply(pieces.iter().map(|piece| json!({ "tool_calls": [piece] })));
            for Reply { calls, .. } in [apart, reply([json!({ "tool_calls": pieces })])] {
                let found =
                    Vec::from_iter(calls.iter().map(|call| (call.name.as_str(), call.arguments.as_str())));
                assert_eq!(found, [("read", a), ("read", b)], "{shape}");
                assert!(!calls[0].id.is_empty() && calls[0].id != calls[1].id, "{shape}");
            }
        }
    }

    #[test]
    fn reasoning_goes_back_as_it_came_and_is_not_speech() {
        let detail = |text: &str, signature: Option<&str>| json!({ "type": "reasoning.text", "index": 0, "text": text, "signature": signature });
        let reply = reply([
            json!({ "content": null, "reasoning": "Let ", "reasoning_details": [detail("Let ", None)] }),
            json!({ "reasoning": "me see", "reasoning_details": [detail("me see", Some("signed"))] }),
            json!({ "tool_calls": [{ "id": "1", "function": { "name": "list", "arguments": "{oops" } }] }),
        ]);
        let expected = json!({
            "role": "assistant",
            "content": "",
            "tool_calls": [{ "id": "1", "type": "function", "function": { "name": "list", "arguments": "{}" } }],
            "reasoning": "Let me see",
            "reasoning_details": [detail("Let me see", Some("signed"))],
        });
        assert_eq!(reply.message(), expected);
    }

    #[test]
    fn a_reply_is_bounded_in_each_of_its_parts() {
        let text = "a".repeat(LONGEST_REPLY / 2 + 1);
        let call = json!({ "tool_calls": [{ "function": { "arguments": text } }] });
        for delta in [json!({ "content": text }), json!({ "reasoning": text }), call] {
            let (mut reply, chunk) = (Reply::default(), json!({ "choices": [{ "delta": delta }] }));
            let troubles = [(); 2].map(|()| reply.add(&chunk, &Key::default()).err());
            assert_eq!(troubles, [None, Some(Trouble::Endless)]);
        }
    }
}
