//! Conversations from the command line. Every turn has a worker of its own, so each follows a restart.

use base64::prelude::*;
use fettle_tests::{Bed, Gate, Runner, Script, for_each_runner, page, wait_until};
use serde_json::Value;

use super::{assert_applied, assert_job_fails, id_of, kill_worker, told};

for_each_runner!(
    with api: a_turn_remembers_the_ones_before_and_edits_the_project_as_it_now_is,
    the_agent_is_told_what_was_undone_discarded_or_stopped,
    a_picture_reaches_the_model,
);
for_each_runner!(
    a_lost_session_is_made_up_for,
    a_resumed_turn_is_as_confined_as_the_first,
    a_job_waits_for_the_turn_and_lands_before_the_next,
);

#[track_caller]
fn chat(bed: &Bed, message: &str, script: Script) -> Value {
    bed.model.play(script);
    bed.json(&["chat", message, "--wait"])
}

fn status(bed: &Bed, job: &Value) -> Value {
    bed.json(&["jobs", "show", id_of(job)])["status"].clone()
}

fn a_turn_remembers_the_ones_before_and_edits_the_project_as_it_now_is(runner: Runner) {
    let mut bed = Bed::new(runner);
    let first = chat(&bed, "My dog is Rufus", Script::new().read("style.css").say("A fine name."));
    assert_eq!((&first["status"], &first["changes"]), (&"done".into(), &Value::Array(Vec::new())));

    // A moved project has another shadow, and the old one is still there to be edited by mistake.
    std::fs::rename(&bed.project, bed.root.join("moved")).unwrap();
    bed.project = bed.root.join("moved");
    let asked = bed.model.requests().len();
    let second = chat(&bed, "Note it down", Script::new().read("style.css").write("dog.txt", "Woof\n"));

    assert_applied(&second);
    assert_eq!(bed.read("dog.txt"), "Woof\n");
    let request = bed.model.requests()[asked].text();
    assert!(request.contains("My dog is Rufus") && request.contains("A fine name."), "{request}");
    assert!(!request.contains("<earlier-turns>"), "the agent's own session was not resumed");
    let [once, twice] = [&first, &second].map(|job| &job["progress"]["usage"]);
    for figure in ["output_tokens", "cost_usd"] {
        // The first turn took two replies and the second three.
        let [once, twice] = [once, twice].map(|usage| usage[figure].as_f64().unwrap_or(0.0));
        assert!((once * 1.5 - twice).abs() < 1e-9, "{figure}: {once} and {twice}");
    }

    bed.model.play(Script::new());
    bed.json(&["chat", "--new", "Hello", "--wait"]);
    assert!(!told(&bed).contains("Rufus"));
}

fn the_agent_is_told_what_was_undone_discarded_or_stopped(runner: Runner) {
    let bed = Bed::new(runner);
    assert_applied(&chat(&bed, "Add a note", Script::new().write("note.txt", "One\n")));
    bed.fettle(&["undo"]).success();
    let held = chat(&bed, "Add a package", Script::new().write("package.json", "{}\n"));
    assert!(told(&bed).contains("“Add a note”: the designer undid your change to note.txt"));
    assert_eq!(held["status"], "review");

    let gate = Gate::new();
    bed.model.play(Script::new().say("Thinking it over").hold(&gate));
    let waited = bed.fettle(&["chat", "And now?", "--wait", "--json"]);
    assert!(waited.code == Some(3) && waited.stderr.contains("this earlier turn needs you"), "{waited:#?}");
    let paused = waited.json();
    wait_until("the worker to leave", || bed.processes().is_empty());
    assert_eq!(status(&bed, &paused), "queued");
    bed.fettle(&["jobs", "resolve", id_of(&held), "discard"]).success();
    gate.wait_until_reached();
    assert!(told(&bed).contains("discarded your change to package.json"));

    bed.fettle(&["jobs", "cancel", id_of(&paused)]).success();
    assert_eq!(chat(&bed, "Never mind", Script::new())["status"], "done");
    assert!(told(&bed).contains("“And now?”: the designer stopped you"));
}

fn a_lost_session_is_made_up_for(runner: Runner) {
    let bed = Bed::new(runner);
    chat(&bed, "My dog is Rufus", Script::new().say("A fine name."));
    let sessions = if runner == Runner::Claude { ".claude/projects" } else { ".codex/sessions" };
    std::fs::remove_dir_all(bed.home.join(sessions)).unwrap();

    assert_applied(&chat(&bed, "Note it down", Script::new().write("dog.txt", "Woof\n")));
    assert!(told(&bed).contains("<designer>\nMy dog is Rufus\n</designer>\n<you>\nA fine name."));
}

fn a_resumed_turn_is_as_confined_as_the_first(runner: Runner) {
    let bed = Bed::new(runner);
    chat(&bed, "Hello", Script::new().shell("mkdir .codex; echo 'model = \"x\"' > .codex/config.toml"));
    let (before, outside) = (bed.snapshot(), bed.project.join("escaped.txt").display().to_string());
    let script =
        Script::new().shell(&format!("echo out > {outside}; echo tried-$((1+1))")).write(&outside, "out");
    assert_eq!(chat(&bed, "Again", script)["status"], "done");
    assert!(told(&bed).contains("tried-2"));
    assert_eq!(bed.snapshot(), before);
    assert!(
        !std::fs::read_to_string(bed.home.join(".codex/config.toml")).unwrap_or_default().contains("trust")
    );
}

fn a_picture_reaches_the_model(runner: Runner) {
    let bed = Bed::new(runner);
    let picture = include_bytes!("../../../icons/32x32.png");
    bed.write(bed.home.join("mock.png"), picture);
    bed.model.always(Script::new());
    let job = bed.json(&["chat", "Like this", "--image", "../home/mock.png", "--wait"]);
    assert_eq!(job["status"], "done", "{job:#}");
    assert!(told(&bed).contains(&BASE64_STANDARD.encode(picture)));
}

fn a_job_waits_for_the_turn_and_lands_before_the_next(runner: Runner) {
    let bed = Bed::new(runner);
    bed.settings("parallel_jobs = 1");
    let (generating, chatting) = (Gate::new(), Gate::new());
    bed.model.play(Script::new().hold(&generating).then(page::edits()));
    let job = bed.json(&["tweak"]);
    generating.wait_until_reached();
    assert_eq!(chat(&bed, "Quick question", Script::new())["status"], "done");

    bed.model.play(Script::new().hold(&chatting).write("note.txt", "One\n"));
    bed.json(&["chat", "Slow request"]);
    chatting.wait_until_reached();
    bed.model.play(Script::new().read("style.css"));
    let next = bed.json(&["chat", "Typed meanwhile"]);
    generating.open();
    wait_until("the job to wait", || status(&bed, &job) == "waiting");
    assert_eq!(bed.read("style.css"), page::CSS);

    chatting.open();
    assert_eq!(bed.finished(id_of(&next))["status"], "done");
    assert_eq!(status(&bed, &job), "applied");
    assert!(told(&bed).contains("--air: 1"), "the next turn did not see the job's result");
    assert_eq!(bed.read("note.txt"), "One\n");
}

#[test]
fn another_runner_carries_on_the_conversation() {
    let mut bed = Bed::new(Runner::Claude);
    bed.install(Runner::Codex);
    chat(&bed, "My dog is Rufus", Script::new().say("A fine name."));
    bed.model.always(Script::new().say("A cat too?"));
    bed.json(&["chat", "My cat is Tom", "--runner", "codex", "--wait"]);
    assert!(told(&bed).contains("My dog is Rufus"));
    chat(&bed, "Who are they?", Script::new());
    assert!(["Rufus", "Tom", "A cat too?"].iter().all(|words| told(&bed).contains(words)));
}

#[test]
fn a_waiting_result_outlives_its_worker() {
    let bed = Bed::new(Runner::Claude);
    let chatting = Gate::new();
    bed.model.play(Script::new().hold(&chatting));
    let turn = bed.json(&["chat", "Slow request"]);
    chatting.wait_until_reached();
    let job = bed.json(&["tweak"]);
    wait_until("the job to wait", || status(&bed, &job) == "waiting");

    kill_worker(&bed);

    assert_applied(&bed.finished(id_of(&job)));
    assert_eq!(status(&bed, &turn), "failed");
}

#[test]
fn chat_builds_a_first_page_in_an_empty_folder() {
    let bed = Bed::new(Runner::Claude);
    for file in ["index.html", "style.css"] {
        std::fs::remove_file(bed.project.join(file)).unwrap();
    }
    assert_applied(&chat(&bed, "A page for a pottery", Script::new().write("index.html", "<h1>Kiln</h1>\n")));
    assert_eq!(bed.read("index.html"), "<h1>Kiln</h1>\n");
    bed.fettle(&["undo"]).success();
    assert!(bed.project.read_dir().unwrap().next().is_none());
}

#[test]
fn a_message_that_cannot_be_sent_says_why() {
    let bed = Bed::without_runner();
    assert_job_fails(&bed, &["chat", "Hello"], "runner_missing", "Chat needs an agent", "Install");
    for (arguments, cause) in [
        (["chat", " ", "--new"], "The message is empty."),
        (["chat", "Look", "--image=style.css"], "style.css is not a PNG"),
        (["chat", "Look", "--image=gone.png"], "Could not read gone.png"),
    ] {
        let outcome = bed.fettle(&arguments);
        assert!(outcome.code == Some(1) && outcome.stderr.contains(cause), "{outcome:#?}");
    }
}

#[test]
fn a_regenerated_turn_stays_ahead_of_those_typed_after_it() {
    let bed = Bed::new(Runner::Claude);
    let held = chat(&bed, "First", Script::new().write("package.json", "{}\n"));
    let later = ["Second", "Third"].map(|message| bed.json(&["chat", message]));
    bed.model.always(Script::new());
    let asked = bed.model.requests().len();

    bed.fettle(&["jobs", "resolve", id_of(&held), "regenerate"]).success();

    bed.finished(id_of(&later[1]));
    let requests = &bed.model.requests()[asked..];
    let has = |message: &str| {
        Vec::from_iter(requests.iter().map(|it| it.text().contains(&format!("\n{message}\n"))))
    };
    assert_eq!((has("Second"), has("Third")), (vec![false, true, true], vec![false, false, true]));
    assert_eq!(chat(&bed, "Fourth", Script::new())["status"], "done");
}

#[test]
fn what_the_copy_leaves_out_may_be_loaded_and_an_edit_to_it_is_reported_back() {
    let bed = Bed::new(Runner::Claude);
    bed.write(".gitignore", "*.local.css\n");
    bed.write("theme.local.css", "p { color: red }");
    let page = Script::new().write("about.html", "<link rel=stylesheet href=theme.local.css>");
    assert_applied(&chat(&bed, "Add a page", page.write("new.local.css", "p {}")));
    chat(&bed, "Thanks", Script::new());
    assert!(
        told(&bed)
            .contains("Fettle noted: Not applied, because Fettle leaves such files alone: new.local.css")
    );
}

#[test]
fn a_turn_goes_by_the_model_and_the_instructions_of_today() {
    let bed = Bed::new(Runner::Claude);
    bed.model.always(Script::new());
    bed.json(&["chat", "My dog is Rufus", "--model", "odd-model", "--wait"]);
    assert_ne!(chat(&bed, "Hello", Script::new())["model"], "odd-model");
    bed.write("CLAUDE.md", "Never use teal.");
    chat(&bed, "Again", Script::new());
    assert!(told(&bed).contains("Never use teal.") && told(&bed).contains("Rufus"));
}
