//! Replies in the Chat Completions API, with the `api` runner's tools.

use serde_json::{Value, json};

use super::{Action, Frame, Tool, call_id, words};

pub fn stream(number: usize, reply: Vec<Action>, prompt_tokens: usize) -> Vec<Frame> {
    let chunk = |delta: Value| {
        Frame::Event(json!({ "choices": [{ "index": 0, "delta": delta, "finish_reason": null }] }))
    };
    let call = |piece: Value| chunk(json!({ "tool_calls": [piece] }));
    let finish_reason = if matches!(reply.last(), Some(Action::Use(_))) { "tool_calls" } else { "stop" };
    let mut frames = vec![chunk(json!({ "role": "assistant", "content": null }))];
    for action in reply {
        match &action {
            Action::Say(text) | Action::BreakOff(text) => {
                frames.extend(words(text).map(|word| chunk(json!({ "content": word }))));
            }
            Action::Use(tool) => {
                let (name, arguments) = function(tool);
                let function = json!({ "name": name, "arguments": "" });
                frames.push(call(
                    json!({ "index": 0, "id": call_id(number), "type": "function", "function": function }),
                ));
                let pieces = |piece| call(json!({ "index": 0, "function": { "arguments": piece } }));
                frames.extend(words(&arguments.to_string()).map(str::to_owned).map(pieces));
            }
            Action::Hold(gate) => frames.push(Frame::Hold(gate.clone())),
            Action::Refuse { .. } => unreachable!("a refusal has no stream"),
        }
        if matches!(action, Action::BreakOff(_)) {
            return frames;
        }
    }
    let end = [
        json!({ "choices": [{ "index": 0, "delta": {}, "finish_reason": finish_reason }] }),
        json!({ "choices": [], "usage": { "prompt_tokens": prompt_tokens, "completion_tokens": 20 } }),
        json!("[DONE]"),
    ];
    frames.extend(end.map(Frame::Event));
    frames
}

fn function(tool: &Tool) -> (&'static str, Value) {
    match tool {
        Tool::Read { path } => ("read", json!({ "path": path })),
        Tool::Edit { path, old, new } => ("edit", json!({ "path": path, "old_text": old, "new_text": new })),
        Tool::Write { path, content } => ("write", json!({ "path": path, "content": content })),
        Tool::Shell { command } => ("shell", json!({ "command": command })),
        Tool::Spawn { .. } | Tool::WaitForHelper => unreachable!("the api runner has no helpers"),
    }
}
