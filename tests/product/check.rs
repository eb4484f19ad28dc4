//! The page check as a part of a job. `check_cases` has what it catches and what it lets pass.

use fettle_engine::model::StepBody;
use fettle_tests::window::Window;
use fettle_tests::{Bed, Gate, Runner, Script, page, wait_until};
use serde_json::Value;

const OVERRIDE: &str = "body main { padding: 32px; }";
const PASSED: &str = "The page passed its check.";

fn with_dead_knob() -> Script {
    page::edits().edit("style.css", "h1 {", &format!("{OVERRIDE}\nh1 {{"))
}

fn transcript(bed: &Bed, job: &Value) -> String {
    let printed = bed.fettle(&["jobs", "logs", job["id"].as_str().unwrap()]).stdout;
    printed.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_applies_saying(bed: &Bed, job: &Value, words: &str) {
    let transcript = transcript(bed, job);
    assert!(job["status"] == "applied" && transcript.contains(words), "{transcript}");
}

#[test]
fn an_agent_hears_of_its_dead_knob_and_mends_it() {
    let mut bed = Bed::new(Runner::Claude);
    let _desktop = bed.add_display();
    bed.model.play(with_dead_knob());
    bed.model.play(Script::new().edit("style.css", &format!("{OVERRIDE}\nh1 {{"), "h1 {"));

    let job = bed.tweak();

    assert_applies_saying(&bed, &job, PASSED);
    assert_eq!(bed.read("style.css"), page::TWEAKED_CSS);
    let findings = bed.steps(job["id"].as_str().unwrap()).into_iter().filter_map(|step| match step.body {
        StepBody::Finding { text, pictures: Some(_) } => Some(text),
        _ => None,
    });
    let [finding] = &findings.collect::<Vec<_>>()[..] else { panic!("{}", transcript(&bed, &job)) };
    assert!(finding.starts_with("“air” changes nothing"), "{finding}");
    assert!(crate::runners::told(&bed).contains(finding));
    assert!(transcript(&bed, &job).contains("before and after pictures"));
    wait_until("the check's processes to end", || bed.processes().is_empty());
}

#[test]
fn a_finding_shows_its_pictures_in_the_window() {
    let bed = Bed::new(Runner::Claude);
    bed.settings("repair_turns = 0");
    bed.model.play(page::edits().edit("style.css", "calc(32px", "calc(96px"));
    let window = Window::open(&bed);
    window.click("button", "Tweaks");
    window.click("button", "Ideas");
    window.see("no longer looks as it did");
    window.click("button", "View");
    window.see("Page check");
    let shapes = "[...document.querySelectorAll('.finding canvas')].map((it) => (it.width / it.height).toFixed(1)).join()";
    window.see_value(shapes, "1.6,1.6");
    window.screenshot("check-finding");
}

#[test]
fn a_page_that_cannot_be_checked_says_why_and_the_result_applies() {
    let applies_saying = |prepare: &dyn Fn(&mut Bed), words| {
        let mut bed = Bed::new(Runner::Claude);
        let _desktop = bed.add_display();
        prepare(&mut bed);
        bed.model.play(with_dead_knob());
        assert_applies_saying(&bed, &bed.tweak(), &format!("The page was not checked. {words}"));
    };
    applies_saying(&|bed| bed.set_env("DISPLAY", ""), "There is no display");
    applies_saying(&|bed| bed.set_env("GDK_BACKEND", "none"), "The web engine ended without an answer.");
    let crash = page::HTML.replace("<main>", "<script>setTimeout(() => { for (;;); })</script><main>");
    applies_saying(&|bed| bed.write("index.html", &crash), "It does not start even without this result.");
}

#[test]
fn a_setting_turns_it_off() {
    let mut bed = Bed::new(Runner::Claude);
    let _desktop = bed.add_display();
    bed.settings("check_pages = false");
    bed.model.play(with_dead_knob());
    assert_applies_saying(&bed, &bed.tweak(), "Checking the result");
}

#[test]
fn an_edit_made_while_the_agent_works_is_not_held_against_it() {
    let (mut bed, gate) = (Bed::new(Runner::Claude), Gate::new());
    let _desktop = bed.add_display();
    bed.write("index.html", page::HTML.replace("</main>", "</main><script src=mine.js></script>"));
    bed.write("mine.js", "");
    bed.model.play(page::edits().hold(&gate));
    let id = bed.start_tweak();
    gate.wait_until_reached();
    bed.write("mine.js", "document.body.append('Mine'); oops();");
    gate.open();
    assert_applies_saying(&bed, &bed.finished(&id), PASSED);
}

#[test]
fn a_picture_that_never_arrives_fails_nothing() {
    let (mut bed, silent) = (Bed::new(Runner::Claude), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let _desktop = bed.add_display();
    let picture = format!("<img src='http://{}/boat.png'></main>", silent.local_addr().unwrap());
    bed.write("index.html", page::HTML.replace("</main>", &picture));
    assert_applies_saying(&bed, &bed.tweak(), PASSED);
}

#[test]
fn instant_ideas_waits_for_no_check_and_its_bake_passes() {
    let mut bed = Bed::without_runner();
    let _desktop = bed.add_display();
    assert!(!bed.fettle(&["tweak", "--wait"]).success().stderr.contains(PASSED));
    assert_applies_saying(&bed, &bed.json(&["bake", "--wait"]), PASSED);
}

#[test]
fn cancelling_a_check_of_a_stuck_page_leaves_no_process() {
    let mut bed = Bed::new(Runner::Claude);
    let _desktop = bed.add_display();
    let (listener, before) = (std::net::TcpListener::bind("127.0.0.1:0").unwrap(), bed.snapshot());
    listener.set_nonblocking(true).unwrap();
    let stuck =
        format!("<script>fetch('http://{}/'); for (;;);</script><main>", listener.local_addr().unwrap());
    bed.model.play(page::edits().edit("index.html", "<main>", &stuck));
    let id = bed.start_tweak();
    wait_until("the page to be stuck", || listener.accept().is_ok());

    bed.fettle(&["jobs", "cancel", &id]).success();

    assert_eq!(bed.finished(&id)["status"], "cancelled");
    wait_until("the check's processes to end", || bed.processes().is_empty());
    assert_eq!(bed.snapshot(), before);
}
