//! The `api` runner at work, and the ways in which real servers stream.

use std::os::unix::fs::symlink;

use fettle_engine::model::{StepBody, StepStatus};
use fettle_tests::{Bed, Gate, Runner, Script, page};
use serde_json::{Value, json};

use super::{assert_applied, id_of, told};

/// A reply of exactly these chunks, each after a comment such as OpenRouter keeps a connection alive with.
pub fn streamed(chunks: &[Value]) -> Script {
    let body: String =
        chunks.iter().map(|chunk| format!(": OPENROUTER PROCESSING\n\ndata: {chunk}\n\n")).collect();
    Script::new().respond(200, ("content-type", "text/event-stream"), &(body + "data: [DONE]\n\n"))
}

pub fn delta(delta: Value) -> Value {
    json!({ "choices": [{ "index": 0, "delta": delta, "finish_reason": null }] })
}

pub fn finish(reason: &str) -> Value {
    json!({ "choices": [{ "index": 0, "delta": {}, "finish_reason": reason }] })
}

pub fn talk(text: &str) -> Script {
    streamed(&[delta(json!({ "content": text })), finish("stop")])
}

pub fn call(name: &str, arguments: &str) -> Script {
    let call = json!({ "function": { "name": name, "arguments": arguments } });
    streamed(&[delta(json!({ "tool_calls": [call] })), finish("tool_calls")])
}

#[test]
fn whole_calls_thoughts_and_usage_are_understood() {
    let bed = Bed::new(Runner::Api);
    let write = |path| {
        let arguments = json!({ "path": path, "content": "Hi\n" }).to_string();
        json!({ "index": 0, "function": { "name": "write", "arguments": arguments } })
    };
    let first = streamed(&[
        delta(json!({ "role": "assistant", "content": "", "reasoning": "Private." })),
        delta(json!({ "content": "<thi" })),
        delta(json!({ "content": "nk>Private.</think>\n\nTwo notes." })),
        delta(json!({ "tool_calls": [write("a.txt"), write("notes/b.txt")] })),
        finish("stop"),
        json!({ "choices": [], "usage": { "prompt_tokens": 3000, "completion_tokens": 9, "cost": 0.25 } }),
    ]);
    bed.model
        .play(first.then(call("search", r#"{"pattern":"hi$"}"#)).then(call("list", "")).then(talk("Noted.")));

    let job = bed.json(&["chat", "Take notes", "--wait"]);
    assert_applied(&job);
    assert_eq!([bed.read("a.txt"), bed.read("notes/b.txt")], ["Hi\n", "Hi\n"]);
    assert_eq!(job["progress"]["usage"]["cost_usd"], 0.25);
    assert!(
        told(&bed).contains("notes/b.txt:1:1: Hi") && told(&bed).contains("a.txt\nindex.html\nstyle.css\n")
    );
    let messages = &bed.model.requests()[1].body["messages"];
    assert_eq!(messages[2]["tool_calls"][1]["id"], messages[4]["tool_call_id"]);

    let steps = bed.steps(id_of(&job));
    let diffs = steps.iter().filter(|step| {
        matches!(&step.body, StepBody::ToolCard { diff, status: StepStatus::Done, .. } if !diff.is_empty())
    });
    assert_eq!(diffs.count(), 2);
    let shown = format!("{steps:?}");
    assert!(shown.contains("\"Two notes.\"") && !shown.contains("Private"), "{shown}");
}

#[test]
fn earlier_turns_are_real_messages_and_the_projects_instructions_come_along() {
    let bed = Bed::new(Runner::Api);
    bed.write("AGENTS.md", "Always use rem.");
    bed.model.always(Script::new().say("A fine name."));
    bed.json(&["chat", "My dog is Rufus", "--wait"]);
    bed.json(&["chat", "And yours?", "--wait"]);
    let messages = &bed.model.requests()[1].body["messages"];
    assert_eq!(messages[1], json!({ "role": "user", "content": "My dog is Rufus" }));
    assert_eq!(messages[2], json!({ "role": "assistant", "content": "A fine name." }));
    assert!(messages[3]["content"].as_str().unwrap().contains("Always use rem."));
}

#[test]
fn a_file_with_windows_line_endings_is_edited_and_keeps_them() {
    let bed = Bed::new(Runner::Api);
    bed.write("style.css", page::CSS.replace('\n', "\r\n"));
    assert_applied(&bed.tweak());
    assert_eq!(bed.read("style.css"), page::TWEAKED_CSS.replace('\n', "\r\n"));
}

#[test]
fn no_path_or_link_leads_out_of_the_shadow() {
    let bed = Bed::new(Runner::Api);
    let private = bed.home.join("private.txt");
    bed.write(&private, "Not for models");
    bed.write(".env", "Not for models");
    bed.write("node_modules/kit/index.js", "Not for models");
    symlink(&private, bed.project.join("linked.txt")).unwrap();
    symlink(&bed.home, bed.project.join("folder")).unwrap();
    let before = bed.snapshot();

    let climbing = format!("{}{}", "../".repeat(12), private.display());
    let mut script =
        call("search", r#"{"pattern":"models"}"#).then(call("list", r#"{"path":"folder"}"#)).read(".env");
    for path in [private.to_str().unwrap(), &climbing, "node_modules/kit/index.js"] {
        script = script.read(path).edit(path, "Not", "Now").write(path, "Overwritten");
    }
    bed.model
        .play(script.read("linked.txt").read("folder/private.txt").write("node_modules/kit/new.js", "New"));
    assert_eq!(bed.json(&["chat", "Look around", "--wait"])["status"], "done");
    assert!(told(&bed).contains("is not inside the project") && !told(&bed).contains("Not for models"));
    assert_eq!((bed.read(&private).as_str(), bed.snapshot()), ("Not for models", before));
}

#[test]
fn a_job_is_cancelled_while_the_model_is_silent() {
    let (bed, gate) = (Bed::new(Runner::Api), Gate::new());
    let before = bed.snapshot();
    bed.model.play(page::edits().hold(&gate));
    let id = bed.start_tweak();
    gate.wait_until_reached();
    bed.fettle(&["jobs", "cancel", &id]).success();
    assert_eq!((&bed.finished(&id)["status"], bed.snapshot()), (&json!("cancelled"), before));
}

#[test]
fn an_empty_event_and_a_missing_finish_reason_do_no_harm() {
    let bed = Bed::new(Runner::Api);
    let body = format!("data: \n\ndata: {}\r\n\r\ndata: [DONE]", delta(json!({ "content": "Whole." })));
    bed.model.play(Script::new().respond(200, ("content-type", "text/event-stream"), &body));
    assert_eq!(bed.json(&["chat", "Hello", "--wait"])["status"], "done");
    assert_eq!(bed.model.requests().len(), 1);
}

#[test]
fn only_the_first_calls_of_a_reply_are_run() {
    let bed = Bed::new(Runner::Api);
    let calls = vec![json!({ "function": { "name": "list", "arguments": "{}" } }); 300];
    bed.model.play(streamed(&[delta(json!({ "tool_calls": calls })), finish("tool_calls")]));
    assert_eq!(bed.json(&["chat", "Look", "--wait"])["status"], "done");
    assert_eq!(bed.model.requests()[1].body["messages"].as_array().unwrap().len(), 3 + 16);
    assert!(told(&bed).contains("Only the first 16 calls"));
}

#[test]
fn a_key_in_a_file_stays_out_of_the_transcript() {
    let bed = Bed::new(Runner::Api);
    bed.write("notes.txt", format!("{}\nOld\n", Bed::API_KEY));
    bed.model.play(Script::new().say(Bed::API_KEY).read(Bed::API_KEY).edit("notes.txt", "Old", "New"));
    let shown = format!("{:?}", bed.steps(id_of(&bed.json(&["chat", "Renew", "--wait"]))));
    assert!(shown.contains("\"New\"") && !shown.contains(Bed::API_KEY), "{shown}");
}
