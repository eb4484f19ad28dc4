//! The command line's manners: usage, exit statuses, JSON, pipes and escapes.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use fettle_tests::{Bed, Gate, Outcome, Runner, Script, built_program, kill, page, wait_for, wait_until};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

#[test]
fn every_command_has_help_with_examples() {
    let bed = Bed::without_runner();
    let overview = bed.fettle(&["--help"]).success().stdout;
    assert!(!overview.contains("worker"));
    for command in ["open", "tweak", "jobs", "knobs", "history", "undo", "redo", "gc"] {
        assert!(overview.contains(&format!("\n  {command} ")), "{overview}");
        let help = bed.fettle(&[command, "--help"]).success().stdout;
        assert!(help.contains(&format!("Examples:\n  fettle {command}")), "{help}");
    }
}

#[test]
fn wrong_usage_exits_with_2_and_names_the_mistake() {
    let bed = Bed::without_runner();
    let mistakes: [(&[&str], &str); 6] = [
        (&[], "command"),
        (&["twaek"], "twaek"),
        (&["tweak", "--runner", "nobody"], "claude, codex"),
        (&["jobs", "show"], "<ID>"),
        (&["jobs", "resolve", "abc", "maybe"], "merge, regenerate, apply, discard"),
        (&["knobs", "set", "air"], "NAME=VALUE"),
    ];
    for (arguments, named) in mistakes {
        let Outcome { code, stdout, stderr } = bed.fettle(arguments);
        assert_eq!((code, stdout.as_str()), (Some(2), ""), "{arguments:?}");
        assert!(stderr.contains(named), "{stderr}");

        let outcome = bed.fettle(&[&["--json"], arguments].concat());
        assert_eq!((outcome.code, &outcome.json()["code"]), (Some(2), &json!("bad_input")));
        assert!(outcome.json()["message"].as_str().unwrap().contains(named), "{outcome:?}");
    }
}

#[test]
fn a_failure_exits_with_1_and_is_an_object_under_json() {
    let bed = Bed::with_knobs();
    let original = bed.snapshot();
    let failures: [(&[&str], &str); 7] = [
        (&["-C", "nowhere", "knobs"], "nowhere"),
        (&["tweak", "--page", "missing.html"], "missing.html"),
        (&["jobs", "show", "abc123"], "abc123"),
        (&["knobs", "set", "air=9"], "0.5"),
        (&["knobs", "set", "air=2", "fog=1"], "fog"),
        (&["undo"], "undo"),
        (&["open"], "display"),
    ];
    for (arguments, named) in failures {
        let Outcome { code, stdout, stderr } = bed.fettle(arguments);
        assert_eq!((code, stdout.as_str()), (Some(1), ""), "{arguments:?}");
        assert!(stderr.contains(named), "{stderr}");
        let error = bed.json(arguments);
        assert!(error["code"].is_string() && error.get("fix").is_some(), "{error}");
        assert!(stderr.contains(error["message"].as_str().unwrap()), "{stderr}");
    }
    assert_eq!(bed.snapshot(), original);
}

#[test]
fn knobs_are_set_undone_and_redone_from_another_folder() {
    let bed = Bed::with_knobs();
    bed.write("my site/index.html", bed.read("index.html"));
    bed.write("my site/style.css", page::TWEAKED_CSS);
    let air = || bed.json(&["knobs", "-C", "my site"])[0].clone();
    for (field, value) in
        [("name", "air"), ("type", "slider"), ("file", "index.html"), ("source", "declared")]
    {
        assert_eq!(air()[field], value);
    }

    let saved = bed.fettle(&["-C", "my site", "knobs", "set", "air=1.5", "--page", "index.html"]).success();
    let id = bed.json(&["-C", "my site", "history"])[0]["id"].as_str().unwrap()[..8].to_owned();
    assert!(saved.stdout.contains(&format!("fettle -C '{}/my site' undo {id}", bed.project.display())));
    assert!(bed.fettle(&["history", &id]).success().stdout.contains("-  --air: 1;\n+  --air: 1.5;\n"));
    assert_eq!(bed.json(&["history"]), json!([]));

    bed.fettle(&["-C", "my site", "undo", &id[2..]]).success();
    assert_eq!(air()["value"], 1.0);
    bed.fettle(&["-C", "my site", "redo"]).success();
    assert_eq!(air()["value"], 1.5);
    assert!(bed.json(&["gc"])["store_limit"].is_u64());
}

#[test]
fn waiting_reports_progress_aside_and_the_outcome_in_its_status() {
    let bed = Bed::new(Runner::Claude);
    bed.model.play(Script::new().say("I changed nothing."));
    let failed =
        bed.fettle(&["tweak", "--wait", "--title", "First try", "--guidance", "Mind the logo", "--json"]);
    assert_eq!((failed.code, &failed.json()["error"]["code"]), (Some(1), &json!("nothing_changed")));
    assert!(failed.stderr.starts_with("◌ "), "{failed:?}");
    assert!(bed.model.requests().iter().any(|sent| sent.text().contains("Mind the logo")));

    let id = failed.json()["id"].as_str().unwrap()[..8].to_owned();
    assert!(bed.fettle(&["jobs", "show", &id]).success().stdout.contains(&format!("fettle jobs retry {id}")));
    let job = bed.fettle(&["jobs", "retry", &id, "--wait", "--json"]).success().json();
    for (field, value) in
        [("kind", "tweak"), ("status", "applied"), ("runner", "claude"), ("title", "First try")]
    {
        assert_eq!(job[field], value);
    }
    assert_eq!(job["changes"][0], json!({ "path": "index.html", "kind": "modified" }));
    assert_eq!(bed.json(&["jobs"]), bed.json(&["jobs", "list", "--all"]));
}

#[test]
fn what_needs_a_person_exits_with_3_and_prints_the_commands_that_decide_it() {
    let bed = Bed::new(Runner::Claude);
    let edited = Gate::new();
    bed.model.play(page::edits().hold(&edited));
    let outcome = std::thread::scope(|scope| {
        let waiting = scope.spawn(|| bed.fettle(&["tweak", "--wait"]));
        edited.wait_until_reached();
        bed.write("index.html", page::HTML.replace("<title>", "<title>My "));
        edited.open();
        waiting.join().unwrap()
    });
    assert_eq!(outcome.code, Some(3), "{outcome:?}");
    let id = &outcome.stdout[..8];
    for decision in ["merge", "regenerate", "apply", "discard"] {
        assert!(outcome.stdout.contains(&format!("fettle jobs resolve {id} {decision}")), "{outcome:?}");
    }
    bed.fettle(&["jobs", "resolve", id, "merge"]).success();

    bed.write("style.css", page::TWEAKED_CSS.replace("calc(32px", "calc(40px"));
    let refused = bed.fettle(&["undo", id]);
    assert_eq!(refused.code, Some(3));
    assert!(refused.stderr.contains(&format!("`fettle undo {id} --force`")), "{refused:?}");
    bed.fettle(&["undo", id, "--force"]).success();
    assert_eq!(bed.read("style.css"), page::CSS);
}

#[test]
fn ctrl_c_leaves_the_job_running() {
    let bed = Bed::new(Runner::Claude);
    let thinking = Gate::new();
    bed.model.play(Script::new().hold(&thinking).then(page::edits()));
    let mut command = bed.command(built_program("fettle"));
    let mut waiting =
        command.args(["tweak", "--wait"]).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(waiting.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    thinking.wait_until_reached();

    kill_process(Pid::from_child(&waiting), Signal::INT).unwrap();
    assert_eq!(waiting.wait().unwrap().code(), Some(130));
    thinking.open();
    assert_eq!(bed.finished(bed.json(&["jobs"])[0]["id"].as_str().unwrap())["status"], "applied");
}

#[test]
fn waiting_ends_when_the_worker_is_stopped_or_killed() {
    let stop = |id: u32| kill_process(Pid::from_raw(id.cast_signed()).unwrap(), Signal::TERM).unwrap();
    for end in [stop, kill] {
        let bed = Bed::new(Runner::Claude);
        let thinking = Gate::new();
        bed.model.play(Script::new().hold(&thinking));
        let outcome = std::thread::scope(|scope| {
            let waiting = scope.spawn(|| bed.fettle(&["tweak", "--wait", "--json"]));
            thinking.wait_until_reached();
            let worker =
                || bed.processes().into_iter().find(|process| process.command.ends_with("fettle worker"));
            end(wait_for("the worker", worker).id);
            waiting.join().unwrap()
        });
        assert_eq!((outcome.code, &outcome.json()["error"]["code"]), (Some(1), &json!("interrupted")));
        wait_until("the runner to end too", || bed.processes().is_empty());
    }
}

#[test]
fn no_text_reaches_the_terminal_as_an_escape_code() {
    let loud = "\u{1b}]0;title\u{7}\u{9b}2J\u{202e}loud";
    let bed = Bed::with_knobs();
    bed.write("index.html", bed.read("index.html").replace("Breathing room", loud));
    let entry = bed.json(&["knobs", "set", "air=2"])["id"].as_str().unwrap().to_owned();
    let job = bed.json(&["tweak", loud, "--wait"])["id"].as_str().unwrap().to_owned();

    let commands: [&[&str]; 6] = [
        &["knobs"],
        &["history", &entry],
        &["jobs"],
        &["jobs", "show", &job],
        &["-C", loud, "jobs"],
        &[loud],
    ];
    for arguments in commands.into_iter().flat_map(|plain| [plain.to_vec(), [plain, &["--json"]].concat()]) {
        let Outcome { stdout, stderr, .. } = bed.fettle(&arguments);
        let printed = stdout + &stderr;
        assert!(printed.contains("loud"), "{arguments:?}: {printed:?}");
        assert!(!printed.contains(['\u{1b}', '\u{7}', '\u{9b}', '\u{202e}']), "{arguments:?}: {printed:?}");
    }
    assert_eq!(bed.json(&["knobs"])[0]["label"], loud);
}

#[test]
fn colour_is_for_those_who_want_it() {
    let mut bed = Bed::with_knobs();
    let is_coloured = |bed: &Bed| bed.fettle(&["knobs"]).success().stdout.contains('\u{1b}');
    assert!(!is_coloured(&bed));
    bed.set_env("CLICOLOR_FORCE", "1");
    assert!(is_coloured(&bed));
    bed.set_env("NO_COLOR", "1");
    assert!(!is_coloured(&bed));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let bed = Bed::with_knobs();
    for arguments in [&["knobs"][..], &["knobs", "--json"], &["--help"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = bed.command(built_program("fettle")).args(arguments).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
}

#[test]
fn the_command_line_loads_no_window_library() {
    let output = std::process::Command::new("ldd").arg(built_program("fettle")).output().unwrap();
    let libraries = String::from_utf8(output.stdout).unwrap();
    assert!(libraries.contains("libc.so"), "{libraries}");
    assert!(!["gtk", "glib", "X11"].iter().any(|name| libraries.contains(name)), "{libraries}");
}
