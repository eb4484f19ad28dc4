//! The main job, in the real window.

use fettle_tests::window::{Window, key};
use fettle_tests::{Bed, Gate, Runner, Script, for_each_runner, page, wait_until};

const PADDING: &str = "getComputedStyle(document.querySelector('main')).paddingTop";

for_each_runner!(with api: ideas_become_knobs_that_are_turned_saved_and_undone);

fn ideas_become_knobs_that_are_turned_saved_and_undone(runner: Runner) {
    let bed = Bed::new(runner);
    bed.write("index.html", page::HTML.replace("</main>", "</main>\n<div style=\"height: 300vh\"></div>"));
    let original = bed.snapshot();
    let (thinking, edited) = (Gate::new(), Gate::new());
    bed.model.play(Script::new().hold(&thinking).then(page::edits()).hold(&edited));
    let window = Window::open(&bed);
    window.see_in_preview("(scrollTo(0, 60), scrollY)", 60);

    window.click("button", "Tweaks");
    window.see("No knobs on this page yet");
    window.screenshot("no-knobs");
    window.click("button", "Ideas");
    thinking.wait_until_reached();
    window.see("Working");
    window.see_control("img", "Running");
    window.screenshot("working");
    thinking.open();
    edited.wait_until_reached();
    window.see_control("button", "Cancel");
    assert_eq!(bed.snapshot(), original);
    edited.open();

    window.see("Added 2 knobs");
    window.see_no("Working");
    window.see_in_preview("[window.props?.air, scrollY]", [1, 60]);
    window.screenshot("applied");
    let tweaked = bed.snapshot();

    window.in_preview("window.isSameDocument = true");
    window.drag("Breathing room", 1.0);
    window.see_in_preview(PADDING, "64px");
    window.see("1 changed");
    window.screenshot("turned");
    assert_eq!(bed.snapshot(), tweaked);

    window.click("button", "Save");
    window.see("Saved");
    window.see("No changes");
    assert_eq!(bed.read("style.css"), page::TWEAKED_CSS.replace("--air: 1;", "--air: 2;"));
    window.see_in_preview(PADDING, "64px");
    window.screenshot("saved");

    window.click("button", "Undo");
    window.see("Undid “Set");
    window.see_in_preview(PADDING, "32px");
    assert_eq!(bed.snapshot(), tweaked);
    assert_eq!(window.in_preview("window.isSameDocument"), true, "Save and its undo do not reload");

    window.press(&[key::CONTROL, 'z']);
    window.see("Undid “Ideas");
    window.see("No knobs on this page yet");
    assert_eq!(bed.snapshot(), original);
    window.quit();
}

#[test]
fn a_described_tweak_reaches_the_model_and_stays_text() {
    let request = "more air <b>&</b> warmth";
    let bed = Bed::new(Runner::Claude);
    let window = Window::open(&bed);
    window.click("button", "Tweaks");
    window.fill("Describe a tweak", request);
    window.press(&[key::ENTER]);

    window.see_control("slider", "Breathing room");
    assert!(bed.model.requests().iter().any(|sent| sent.text().contains(request)));
    window.click("button", "Sidebar");
    window.click("tab", "History");
    window.see(request);
}

#[test]
fn the_pill_cancels_a_job_and_retries_one_that_failed() {
    let bed = Bed::new(Runner::Claude);
    let original = bed.snapshot();
    let (window, _edited) = window_in_mid_job(&bed);
    window.click("button", "Cancel");
    window.see("Cancelled");
    assert!(!has_runner(&bed));

    bed.model.play(Script::new().refuse(401));
    window.click("button", "Ideas");
    window.see_control("img", "Failed");
    let error = &bed.json(&["jobs"])[0]["error"];
    assert_eq!(error["code"], "runner_signed_out");
    window.see(error["message"].as_str().unwrap());
    window.screenshot("failed");
    assert_eq!(bed.snapshot(), original);

    window.click("button", "Retry");
    window.see("Added 2 knobs");
    window.see_no("Failed");
}

#[test]
fn quitting_ends_the_runner_and_the_next_start_offers_a_retry() {
    let bed = Bed::new(Runner::Claude);
    let original = bed.snapshot();
    let (window, _edited) = window_in_mid_job(&bed);
    assert!(has_runner(&bed));

    window.quit();
    assert!(!has_runner(&bed));
    assert_eq!(bed.snapshot(), original);

    let window = Window::open(&bed);
    window.click("button", "Retry");
    window.see("Added 2 knobs");
}

#[test]
fn twenty_commands_at_once_beside_the_app_each_run_once_and_in_order() {
    let mut bed = Bed::with_knobs();
    bed.install(Runner::Codex);
    bed.settings("check_pages = false");
    // Each job adds a line to a file, so a job that ran twice, or beside another, would show there.
    for turn in 0..20 {
        bed.model.play(Script::new().edit("index.html", "</main>", &format!("<p>{turn}</p>\n</main>")));
    }
    let window = Window::open(&bed);

    let outcomes: Vec<_> = std::thread::scope(|scope| {
        let bed = &bed;
        let start = |n| scope.spawn(move || bed.fettle(&["tweak", &format!("request-{n:02}"), "--json"]));
        (0..20).map(start).collect::<Vec<_>>().into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    for outcome in outcomes {
        assert_eq!(outcome.success().stderr, "");
    }

    let mut queue = bed.json(&["jobs"]).as_array().unwrap().clone();
    queue.reverse();
    assert_eq!(queue.len(), 20);
    for job in &queue {
        let job = bed.finished(job["id"].as_str().unwrap());
        assert_eq!(job["status"], "applied", "{job:#}");
    }
    let titles: Vec<_> = queue.iter().map(|job| job["title"].as_str().unwrap()).collect();
    let asked = |text: String| titles.iter().copied().find(|title| text.contains(title));
    let mut heard: Vec<_> = bed.model.requests().iter().filter_map(|sent| asked(sent.text())).collect();
    heard.dedup();
    assert_eq!(heard, titles);
    let lines: String = (0..20).map(|turn| format!("<p>{turn}</p>\n")).collect();
    assert!(bed.read("index.html").contains(&format!("seven.</p>\n{lines}</main>")));
    window.see_in_preview("document.querySelectorAll('p').length", 21);
    wait_until("every runner to end", || !has_runner(&bed));
}

/// Presses Ideas, and returns once the agent has made its edits and waits at the gate.
pub fn window_in_mid_job(bed: &Bed) -> (Window, Gate) {
    let edited = Gate::new();
    bed.model.play(page::edits().hold(&edited));
    let window = Window::open(bed);
    window.click("button", "Tweaks");
    window.click("button", "Ideas");
    edited.wait_until_reached();
    (window, edited)
}

pub fn has_runner(bed: &Bed) -> bool {
    let is_runner = |program: &str| program.ends_with("/claude") || program.ends_with("/codex");
    bed.processes().iter().any(|process| process.command.split(' ').next().is_some_and(is_runner))
}
