//! `jobs attach` and `jobs logs`.

use fettle_engine::model::Step;
use fettle_tests::{Bed, Gate, Runner, Script, Terminal, built_program, for_each_runner, page};

use super::Running;

for_each_runner!(attach_shows_steps_while_the_model_holds_its_last_reply, logs_tell_the_whole_story);

fn attach_shows_steps_while_the_model_holds_its_last_reply(runner: Runner) {
    let (bed, first, last) = (Bed::new(runner), Gate::new(), Gate::new());
    let script = Script::new().hold(&first).say("I will add two knobs.").then(page::edits());
    bed.model.play(script.hold(&last).say("Both are in."));
    let id = bed.start_tweak();
    let mut text = Running::start(&bed, &["jobs", "attach", &id]);
    let mut json = Running::start(&bed, &["jobs", "attach", &id, "--json"]);
    text.see(&format!("Project  {}", bed.project.display()));
    json.see("status_row");
    first.open();

    for shown in ["  I will add two knobs.\n", "● Edit  style.css\n", "+  --air: 1;", "● Edit  index.html\n"]
    {
        text.see(shown);
    }
    json.see(r#""type":"assistant_message","text":"I will add two knobs.""#);
    json.see(r#""target":"index.html""#);
    assert_eq!(bed.json(&["jobs", "show", &id])["status"], "running");
    last.open();

    let (code, attached) = text.finish();
    let logs = bed.fettle(&["jobs", "logs", &id]).success().stdout;
    assert_eq!((code, below_header(&attached)), (Some(0), below_header(&logs)));
    let (code, attached) = json.finish();
    assert_eq!((code, &attached), (Some(0), &bed.fettle(&["jobs", "logs", &id, "--json"]).stdout));
    assert_eq!(parse(&attached), bed.steps(&id));
}

fn logs_tell_the_whole_story(runner: Runner) {
    let bed = Bed::new(runner);
    bed.model.play(
        Script::new()
            .say("My plan:\n\n- Read the page\n- Give it more room")
            .read("index.html")
            .edit("style.css", "32px", "40px")
            .shell("seq 9; exit 3")
            .helper("check the page", Script::new().shell("wc -l index.html").say("It is short."))
            .break_off("Nearly th")
            .say("Nearly there.")
            .shell("echo done")
            .refuse(401),
    );
    let id = bed.start_tweak();
    let attached = bed.fettle(&["jobs", "attach", &id, "--json"]);
    assert_eq!((attached.code, parse(&attached.stdout)), (Some(1), bed.steps(&id)));

    let logs = bed.fettle(&["jobs", "logs", &id]).success().stdout;
    let logs = logs.replace(&id[..8], "[id]").replace(bed.project.to_str().unwrap(), "[project]");
    // These depend on the clock, on the runner's release or on what the machine allows.
    let varies = ["  Took ", "  Tokens ", "  Cost ", "  Runner ", "file tools only"];
    let lines = logs.split_inclusive('\n').filter(|line| !varies.iter().any(|words| line.contains(words)));
    insta::assert_snapshot!(runner.to_string(), lines.collect::<String>());
}

#[test]
fn a_narrow_terminal_keeps_each_line_once_and_ctrl_c_only_detaches() {
    let (bed, first, last) = (Bed::new(Runner::Claude), Gate::new(), Gate::new());
    let said = "The hero is crowded, so I will give it a knob for air and another for its accent.";
    bed.model.play(Script::new().hold(&first).say(said).then(page::edits()).hold(&last));
    let id = bed.start_tweak();
    let terminal = Terminal::run(&bed, 36, &format!("jobs attach {id}"));
    terminal.see("Thinking");
    first.open();
    terminal.see("+<script>");
    terminal.see("Editing index.html");
    terminal.press("C-c");

    let shown = terminal.see("exit 130");
    let wrapped =
        "  The hero is crowded, so I will\n  give it a knob for air and another\n  for its accent.\n";
    assert!(shown.contains(wrapped) && shown.contains("  │ +main { padding: calc(32px * va…\n"), "{shown}");
    for (text, times) in [("crowded", 1), ("Edit  style.css", 1), ("○", 0), ("Thinking", 0)] {
        assert_eq!(shown.matches(text).count(), times, "{text} in\n{shown}");
    }
    last.open();
    assert_eq!(bed.finished(&id)["status"], "applied");
}

#[test]
fn an_agents_words_are_never_escape_codes() {
    let bed = Bed::new(Runner::Claude);
    let loud = "\u{1b}]0;title\u{7}\u{9b}2J\u{202e}\rloud";
    bed.write("notes.txt", loud);
    bed.model.play(Script::new().say(loud).shell("cat notes.txt").write("more.txt", loud));
    let waited = bed.fettle(&["tweak", "--wait", "--json"]);
    let id = waited.json()["id"].as_str().unwrap().to_owned();
    let printed = [
        waited.stderr,
        bed.fettle(&["jobs", "attach", &id]).stdout,
        bed.fettle(&["jobs", "logs", &id, "--json"]).stdout,
    ];
    for printed in printed {
        assert!(printed.matches("loud").count() >= 3, "{printed:?}");
        assert!(!printed.contains(['\u{1b}', '\u{7}', '\u{9b}', '\u{202e}', '\r']), "{printed:?}");
    }
}

#[test]
fn attach_ends_with_the_job_or_with_its_reader() {
    let (bed, thinking) = (Bed::new(Runner::Claude), Gate::new());
    bed.model.play(Script::new().say("One moment.").hold(&thinking));
    let id = bed.start_tweak();
    let mut attached = Running::start(&bed, &["jobs", "attach", &id]);
    attached.see("One moment.");
    assert!(bed.fettle(&["jobs", "logs", &id]).success().stdout.contains("One moment."));

    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let unread =
        bed.command(built_program("fettle")).args(["jobs", "attach", &id]).stdout(writer).output().unwrap();
    assert_eq!((unread.status.code(), unread.stderr), (Some(0), Vec::new()));

    bed.fettle(&["jobs", "cancel", &id]).success();
    let (code, printed) = attached.finish();
    assert!(code == Some(1) && printed.contains("■ Cancelled"), "{code:?} {printed}");
}

#[test]
fn completions_work_in_a_shell() {
    let bed = Bed::without_runner();
    bed.write("completions", bed.fettle(&["completions", "bash"]).success().stdout);
    let complete = |words: &str| {
        let script = format!(
            "source ./completions; COMP_WORDS=({words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
             _fettle fettle \"${{COMP_WORDS[-1]}}\" \"${{COMP_WORDS[-2]}}\"; echo \"${{COMPREPLY[*]}}\""
        );
        String::from_utf8(bed.command("bash").args(["-c", &script]).output().unwrap().stdout).unwrap()
    };
    assert_eq!(complete("fettle jobs att"), "attach\n");
    assert_eq!(complete("fettle setup --runner cod"), "codex\n");
    assert_eq!(complete("fettle wor"), "\n");
    assert_eq!(std::fs::read_dir(&bed.data).unwrap().count(), 0);
}

fn below_header(printed: &str) -> &str {
    printed.split_once("\n\n").unwrap().1
}

fn parse(lines: &str) -> Vec<Step> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
