//! Each way in which an endpoint fails ends in a cause and a next step.

use fettle_tests::{Bed, Model, Runner, Script, page};
use serde_json::{Value, json};

use super::api::{call, delta, finish, streamed, talk};
use super::{assert_applied, assert_job_fails, assert_tweak_fails, told};

fn error(status: u16, error: Value) -> Script {
    Script::new().respond(
        status,
        ("content-type", "application/json"),
        &json!({ "error": error }).to_string(),
    )
}

fn often(script: Script, times: usize) -> Script {
    std::iter::repeat_n(script, times).fold(Script::new(), Script::then)
}

#[track_caller]
fn check(script: Script, code: &str, cause: &str, fix: &str) -> Bed {
    let bed = Bed::new(Runner::Api);
    bed.model.play(script);
    assert_tweak_fails(&bed, code, cause, fix);
    bed
}

#[test]
fn a_context_that_overflows_is_named_in_each_servers_words() {
    let llama = json!({ "code": 400, "message": "request (5000 tokens) exceeds the available context size (4096 tokens)" });
    let lm_studio =
        json!("The model is loaded with context length of only 4096 tokens, which is not enough.");
    let router = json!({ "code": 400, "message": "Provider returned error", "metadata": { "raw": "prompt is too long" } });
    for script in [
        Script::new().respond(200, ("content-type", "text/event-stream"), &format!("error: {llama}\n\n")),
        error(400, llama),
        streamed(&[json!({ "error": lm_studio })]),
        error(200, router),
        streamed(&[finish("length")]),
    ] {
        check(script, "runner_failed", "does not fit in the context of scripted", "context length of 32768");
    }
}

#[test]
fn silent_truncation_is_noticed() {
    let usage = json!({ "choices": [], "usage": { "prompt_tokens": 512, "completion_tokens": 1 } });
    check(streamed(&[finish("stop"), usage]), "runner_failed", "read only 512 tokens", "context length");

    // Ollama drops the oldest messages, the request among them, so its count stays plausible.
    let bed = Bed::new(Runner::Api);
    bed.write("long.css", "a{color:red}".repeat(1500));
    bed.model.publish("/v1/models", json!({ "data": [{ "id": "qwen3:latest" }] }));
    bed.model.publish("/api/ps", json!({ "models": [{ "name": "qwen3:latest", "context_length": 4096 }] }));
    let usage = json!({ "choices": [], "usage": { "prompt_tokens": 4000, "completion_tokens": 1 } });
    bed.model.play(Script::new().read("long.css").then(streamed(&[finish("stop"), usage])));
    assert_tweak_fails(&bed, "runner_failed", "Ollama gives it 4096 tokens", "OLLAMA_CONTEXT_LENGTH");
}

#[test]
fn a_model_that_lacks_something_is_named() {
    let no_tools = [
        error(400, json!({ "message": "library/gemma:2b does not support tools", "code": null })),
        error(404, json!({ "message": "No endpoints found that support tool use.", "code": 404 })),
        error(500, json!({ "message": "tools param requires --jinja flag", "code": 500 })),
        talk("You could add a knob for the colour."),
    ];
    for script in no_tools {
        let bed = check(script, "runner_failed", "tools", "Choose a model that supports them");
        assert_eq!(bed.model.requests().len(), 1);
    }
    let no_vision = error(500, json!({ "message": "image input is not supported", "code": 500 }));
    check(no_vision, "runner_failed", "cannot see pictures", "without the picture");
    let unknown = error(404, json!({ "message": "model 'scripted' not found" }));
    check(unknown, "runner_failed", "would not run scripted", "Check the model's name");
}

#[test]
fn malformed_calls_are_corrected_twice_and_then_fail() {
    let twice =
        || call("edit", r#"{"path": "style.css", "old_"#).then(talk("<tool_call>{\"name\": \"read\"}"));
    let bed = Bed::new(Runner::Api);
    bed.model.play(twice().then(page::edits()).shell("ls"));
    assert_applied(&bed.tweak());
    for correction in ["are not a JSON object", "was not understood", "unknown variant `shell`"] {
        assert!(told(&bed).contains(correction), "{correction}");
    }
    check(twice().then(call("read", "{}")), "runner_failed", "could not be read", "larger model");
}

#[test]
fn a_model_that_never_finishes_is_stopped() {
    check(often(Script::new().read("style.css"), 61), "runner_failed", "after 60 steps", "something smaller");
}

#[test]
fn a_passing_limit_and_a_dropped_stream_are_tried_again() {
    let bed = Bed::new(Runner::Api);
    bed.model.play(Script::new().refuse_once(429).then(page::edits()).break_off("Half a"));
    assert_applied(&bed.tweak());
}

#[test]
fn a_lasting_limit_fails() {
    check(Script::new().refuse(429), "runner_over_quota", "rate limit", "Wait");
    let bed = check(
        Script::new().respond(429, ("retry-after", "3600"), ""),
        "runner_over_quota",
        "rate limit",
        "Wait",
    );
    assert_eq!(bed.model.requests().len(), 1);
    check(Script::new().refuse(402), "runner_over_quota", "credit has run out", "Add credit");
}

#[test]
fn a_stream_that_keeps_breaking_fails() {
    check(often(Script::new().break_off("Half a"), 9), "runner_failed", "broke off", "Try again");
    let mut chunk = finish("error");
    chunk["error"] = json!({ "code": "server_error", "message": "Provider disconnected" });
    check(
        streamed(&[delta(json!({ "content": "Half" })), chunk]),
        "runner_failed",
        "Provider disconnected",
        "Try again",
    );
}

#[test]
fn a_server_that_is_down_or_is_no_api_fails() {
    let bed = Bed::without_runner();
    // A socket that is bound and not listening refuses, and keeps its port from other tests.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    bed.settings(&format!("api.address = '{}'", socket.local_addr().unwrap()));
    assert_tweak_fails(&bed, "runner_failed", "is not running", "Start it");
    bed.settings(&format!("api.address = '{}/wrong'", bed.model.url()));
    assert_tweak_fails(&bed, "runner_failed", "does not answer like", "ends in /v1");
}

#[test]
fn the_key_follows_no_redirect_and_is_stored_nowhere() {
    let (bed, elsewhere, key) = (Bed::new(Runner::Api), Model::start(Script::new()), Bed::API_KEY);
    bed.model.play(Script::new().respond(
        307,
        ("location", &format!("{}/v1/chat/completions", elsewhere.url())),
        "",
    ));
    assert_tweak_fails(&bed, "runner_failed", "redirects", "final address");
    assert!(elsewhere.requests().is_empty());

    bed.model.play(error(401, json!({ "message": format!("Incorrect API key: {key}") })));
    assert_tweak_fails(&bed, "runner_signed_out", "refused the key", "Enter the right key");
    let (start, end) = key.split_at(4);
    let echo = [
        delta(json!({ "content": start })),
        delta(json!({ "content": end })),
        json!({ "error": format!("Bad: {key}") }),
    ];
    bed.model.play(Script::new().read(key).then(streamed(&echo)));
    assert_tweak_fails(&bed, "runner_failed", "Bad: [key]", "Try again");
    assert!(bed.model.requests().iter().all(|request| request.credential == key));
    assert!(bed.has_stored("Bad: [key]") && !bed.has_stored(key));
}

#[test]
fn a_count_that_falls_while_the_request_grows_is_truncation() {
    let counted = |tokens: u64| {
        let list = json!({ "function": { "name": "list", "arguments": "{}" } });
        let usage = json!({ "choices": [], "usage": { "prompt_tokens": tokens } });
        streamed(&[delta(json!({ "tool_calls": [list] })), finish("tool_calls"), usage])
    };
    check(counted(30_000).then(counted(25_000)), "runner_failed", "read only 25000 tokens", "context length");
}

#[test]
fn a_call_that_the_server_cannot_read_gets_three_tries() {
    let garbled = streamed(&[json!({ "error": { "message": "error parsing tool call: raw=x" } })]);
    let bed = check(often(garbled, 3), "runner_failed", "could not be read", "larger model");
    assert_eq!(bed.model.requests().len(), 3);
}

#[test]
fn a_chat_turn_ends_only_with_an_answer() {
    let bed = Bed::new(Runner::Api);
    let fenced = talk("I will.\n```json\n{\"name\": \"edit\", \"arguments\": {}}\n```");
    let answer = talk(r#"{"name": "get_weather", "parameters": {}} is the schema."#);
    bed.model.play(call("list", "").then(talk("<think>Now I")).then(fenced).then(answer));
    assert_eq!(bed.json(&["chat", "Hello", "--wait"])["status"], "done");
    assert!(told(&bed).contains("reply was empty") && told(&bed).contains("was not understood"));
    assert_eq!(bed.model.requests().len(), 4);

    bed.model.play(call("list", "").then(often(talk(""), 3)));
    assert_job_fails(&bed, &["chat", "Hello"], "runner_failed", "empty answer", "Try again");
}
