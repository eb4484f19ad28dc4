//! Replies in the Responses API, with the tools of Codex's default model.

use serde_json::{Value, json};

use super::{Action, Frame, Tool, brief, call_id, words};

/// A patch replaces whole lines, so this reads the file to find the lines around `old`.
const EDIT: &str = r#"
const { output } = await tools.exec_command({ cmd: `cat '${path}'`, login: false, max_output_tokens: 1000000 });
const file = output.replaceAll("\r\n", "\n");
const at = file.indexOf(old);
const head = at < 0 ? "" : file.slice(0, at).split("\n").pop();
const tail = at < 0 ? "" : file.slice(at + old.length).split("\n")[0];
const marked = (mark, lines) => (head + lines + tail).split("\n").map((line) => mark + line).join("\n");
const patch = `*** Update File: ${path}\n@@\n${marked("-", old)}\n${marked("+", replacement)}`;
text(await tools.apply_patch(`*** Begin Patch\n${patch}\n*** End Patch`));
"#;

pub fn stream(number: usize, reply: Vec<Action>) -> Vec<Frame> {
    let id = format!("resp_{number}");
    let mut frames = vec![Frame::Event(json!({ "type": "response.created", "response": { "id": id } }))];
    for (index, action) in reply.into_iter().enumerate() {
        let item = match &action {
            Action::Say(text) | Action::BreakOff(text) => {
                let id = format!("msg_{number}_{index}");
                let mut item = json!({ "type": "message", "id": id, "role": "assistant", "content": [] });
                frames.push(Frame::Event(json!({ "type": "response.output_item.added", "item": item })));
                for word in words(text) {
                    frames.push(Frame::Event(
                        json!({ "type": "response.output_text.delta", "item_id": id, "delta": word }),
                    ));
                }
                item["content"] = json!([{ "type": "output_text", "text": text }]);
                item
            }
            Action::Use(tool) => tool_call(number, tool),
            Action::Hold(gate) => {
                frames.push(Frame::Hold(gate.clone()));
                continue;
            }
            Action::Refuse { .. } => unreachable!("a refusal has no stream"),
        };
        if matches!(action, Action::BreakOff(_)) {
            return frames;
        }
        frames.push(Frame::Event(json!({ "type": "response.output_item.done", "item": item })));
    }
    let usage = json!({ "input_tokens": 100, "output_tokens": 20, "total_tokens": 120 });
    frames.push(Frame::Event(
        json!({ "type": "response.completed", "response": { "id": id, "usage": usage } }),
    ));
    frames
}

fn tool_call(number: usize, tool: &Tool) -> Value {
    let id = call_id(number);
    let program =
        |code: String| json!({ "type": "custom_tool_call", "call_id": id, "name": "exec", "input": code });
    let shell = |command: &str| {
        let arguments = json!({ "cmd": command, "login": false, "yield_time_ms": 30_000 });
        program(format!("text(await tools.exec_command({arguments}));"))
    };
    let collaborate = |name: &str, arguments: Value| {
        let arguments = arguments.to_string();
        json!({ "type": "function_call", "call_id": id, "namespace": "collaboration", "name": name, "arguments": arguments })
    };
    match tool {
        Tool::Read { path } => shell(&format!("cat '{path}'")),
        Tool::Shell { command } => shell(command),
        Tool::Edit { path, old, new } => {
            program(format!("const [path, old, replacement] = {};{EDIT}", json!([path, old, new])))
        }
        Tool::Write { path, content } => {
            let lines: String = content.lines().map(|line| format!("+{line}\n")).collect();
            let patch = json!(format!("*** Begin Patch\n*** Add File: {path}\n{lines}*** End Patch"));
            program(format!("text(await tools.apply_patch({patch}));"))
        }
        Tool::Spawn { task, .. } => {
            let name = task.replace(' ', "_");
            collaborate(
                "spawn_agent",
                json!({ "task_name": name, "message": brief(number), "fork_turns": "none" }),
            )
        }
        Tool::WaitForHelper => collaborate("wait_agent", json!({})),
    }
}
