//! Replies in the Messages API, with Claude Code's tools.

use serde_json::{Value, json};

use super::{Action, Frame, Tool, brief, call_id, words};

pub fn stream(number: usize, reply: Vec<Action>) -> Vec<Frame> {
    let mut frames =
        vec![Frame::Event(json!({ "type": "message_start", "message": message(number, &[], None) }))];
    let stop_reason = stop_reason(&reply);
    let mut index = 0;
    for action in reply {
        let (start, deltas): (Value, Vec<Value>) = match &action {
            Action::Say(text) | Action::BreakOff(text) => (
                text_block(""),
                words(text).map(|word| json!({ "type": "text_delta", "text": word })).collect(),
            ),
            Action::Use(tool) => {
                let mut block = tool_block(number, tool);
                let input = std::mem::replace(&mut block["input"], json!({})).to_string();
                (block, vec![json!({ "type": "input_json_delta", "partial_json": input })])
            }
            Action::Hold(gate) => {
                frames.push(Frame::Hold(gate.clone()));
                continue;
            }
            Action::Refuse { .. } => unreachable!("a refusal has no stream"),
        };
        frames.push(Frame::Event(
            json!({ "type": "content_block_start", "index": index, "content_block": start }),
        ));
        for delta in deltas {
            frames
                .push(Frame::Event(json!({ "type": "content_block_delta", "index": index, "delta": delta })));
        }
        if matches!(action, Action::BreakOff(_)) {
            return frames;
        }
        frames.push(Frame::Event(json!({ "type": "content_block_stop", "index": index })));
        index += 1;
    }
    let end = json!({ "type": "message_delta", "delta": { "stop_reason": stop_reason }, "usage": { "output_tokens": 20 } });
    frames.extend([end, json!({ "type": "message_stop" })].map(Frame::Event));
    frames
}

/// After a dropped stream, Claude Code may ask again without streaming.
pub fn whole(number: usize, reply: &[Action]) -> Value {
    let blocks = reply.iter().filter_map(|action| match action {
        Action::Say(text) => Some(text_block(text)),
        Action::Use(tool) => Some(tool_block(number, tool)),
        Action::Hold(_) | Action::BreakOff(_) | Action::Refuse { .. } => None,
    });
    message(number, &blocks.collect::<Vec<_>>(), Some(stop_reason(reply)))
}

fn message(number: usize, content: &[Value], stop_reason: Option<&str>) -> Value {
    json!({
        "id": format!("msg_{number}"),
        "type": "message",
        "role": "assistant",
        "model": "scripted",
        "content": content,
        "stop_reason": stop_reason,
        "usage": { "input_tokens": 100, "output_tokens": 1 },
    })
}

fn stop_reason(reply: &[Action]) -> &'static str {
    if matches!(reply.last(), Some(Action::Use(_))) { "tool_use" } else { "end_turn" }
}

fn text_block(text: &str) -> Value {
    json!({ "type": "text", "text": text })
}

fn tool_block(number: usize, tool: &Tool) -> Value {
    let (name, input) = match tool {
        Tool::Read { path } => ("Read", json!({ "file_path": path })),
        Tool::Edit { path, old, new } => {
            ("Edit", json!({ "file_path": path, "old_string": old, "new_string": new }))
        }
        Tool::Write { path, content } => ("Write", json!({ "file_path": path, "content": content })),
        Tool::Shell { command } => ("Bash", json!({ "command": command, "description": "Run a command" })),
        Tool::Spawn { task, .. } => (
            "Agent",
            json!({ "description": task, "prompt": brief(number), "subagent_type": "general-purpose" }),
        ),
        Tool::WaitForHelper => unreachable!("Claude Code's helpers run in the foreground"),
    };
    json!({ "type": "tool_use", "id": call_id(number), "name": name, "input": input })
}
