//! The tray, notifications, and how the app ends, on a desktop of the test's own.

use std::path::PathBuf;

use fettle_tests::window::{Desktop, Panel, Screen, Window};
use fettle_tests::{
    Bed, Gate, Runner, Script, built_program, for_each_runner, kill, page, wait_for, wait_until,
};

use crate::window_jobs::has_runner;

const WINDOW: &str = "site – Fettle";
const QUESTION: &str = "Quit Fettle?";
const STOP_AND_QUIT: u16 = 0;
const KEEP_RUNNING: u16 = 1;
const CHANGED: &str = "Changed index.html and style.css";

for_each_runner!(quit_asks_first_and_then_ends_every_job, no_runner_outlives_a_killed_app,);

#[test]
fn the_tray_follows_jobs_in_every_project_and_cancels_them() {
    let bed = Bed::new(Runner::Claude);
    let (original, other) = (bed.snapshot(), other_project(&bed, "shop"));
    let (window, panel, screen) = open_with_tray(&bed);
    panel.see_icon("idle", "No jobs running");
    panel.see_menu(&["(Undo last)", "-", "Open Fettle", "Quit"]);

    let thinking = Gate::new();
    bed.model.play(Script::new().hold(&thinking).then(page::edits()).shell("sleep 300"));
    bed.fettle(&["tweak", "--title", "R&D <b>snake_case</b>\nand more"]).success();
    thinking.wait_until_reached();
    panel.see_icon("running-1", "1 job running");
    let revision = panel.menu_revision();
    thinking.open();
    let running = "R&D <b>snake__case</b> and more · site · Running a command";
    panel.see_menu(&[running, "    Cancel", "-", "(Undo last)", "-", "Open Fettle", "Quit"]);
    assert_eq!(panel.menu_revision(), revision, "an agent's progress changes only words");

    let _held = start_held_job(&bed, &["-C", other.to_str().unwrap(), "--title", "Elsewhere"]);
    panel.see_icon("running-2", "2 jobs running");
    panel.choose("Elsewhere · shop");
    screen.see("shop – Fettle");
    window.see_control("button", "All jobs");
    window.see("Elsewhere");
    panel.choose("Cancel");
    panel.see_icon("running-1", "1 job running");
    assert_eq!(statuses(&bed), ["cancelled"]);
    panel.choose("Cancel");
    panel.see_icon("idle", "No jobs running");
    assert_eq!((has_runner(&bed), bed.snapshot()), (false, original));
    window.quit();
}

#[test]
fn a_decision_and_a_failure_show_in_the_tray_and_lead_to_the_window() {
    let bed = Bed::new(Runner::Claude);
    let (window, panel, screen) = open_with_tray(&bed);
    screen.close(WINDOW);

    let edited = start_held_job(&bed, &["--title", "Clashing"]);
    bed.write("index.html", page::HTML.replace("seven", "eight"));
    edited.open();
    panel.see_icon("needs-you", "1 job waiting for you");
    panel.see_menu(&["Clashing · site · Needs you", "-", "(Undo last)", "-", "Open Fettle", "Quit"]);
    let decision = "Needs you: Clashing / site · index.html changed while the job ran";
    panel.see_notifications(&[decision]);
    panel.click_last_notification();
    screen.see(WINDOW);
    window.click("button", "Discard");
    panel.see_icon("idle", "No jobs running");

    screen.close(WINDOW);
    bed.model.play(Script::new().say("I would rather not."));
    let error = &bed.json(&["tweak", "--title", "Doomed", "--wait"])["error"];
    let [message, fix] = ["message", "fix"].map(|part| error[part].as_str().unwrap().replace('\'', "&apos;"));
    panel.see_icon("failed", "1 job failed");
    panel.see_notifications(&[decision, &format!("Failed: Doomed / site · {message} {fix}")]);
    panel.choose("Doomed · site · Failed");
    screen.see(WINDOW);
    panel.see_icon("idle", "No jobs running");
}

#[test]
fn a_notification_comes_only_while_the_window_is_unfocused_and_its_text_stays_text() {
    let bed = Bed::new(Runner::Claude);
    let other = other_project(&bed, "<i>Tom & Co");
    let (window, panel, screen) = open_with_tray(&bed);
    screen.focus(Some(WINDOW));
    window.wait("the focus", || (window.evaluate("document.hasFocus()") == true).then_some(()));
    bed.fettle(&["tweak", "--title", "Watched", "--wait"]).success();
    panel.see_menu(&["Undo last: “Watched” in site", "-", "Open Fettle", "Quit"]);

    screen.focus(None);
    bed.fettle(&["-C", other.to_str().unwrap(), "tweak", "--title", "<b>Bold", "--wait"]).success();
    panel.see_notifications(&[&format!("Finished: <b>Bold / &lt;i&gt;Tom &amp; Co · {CHANGED}")]);
}

#[test]
fn undo_last_undoes_what_it_names_or_says_why_not() {
    let bed = Bed::new(Runner::Claude);
    let original = bed.snapshot();
    bed.fettle(&["tweak", "--title", "Knobs", "--wait"]).success();
    let (_window, panel, screen) = open_with_tray(&bed);

    bed.write("style.css", page::TWEAKED_CSS.replace("var(--accent)", "teal"));
    let edited = bed.snapshot();
    panel.choose("Undo last: “Knobs” in site");
    screen.close("Fettle cannot undo that");
    assert_eq!(bed.snapshot(), edited);

    bed.write("style.css", page::TWEAKED_CSS);
    panel.choose("Undo last: “Knobs” in site");
    panel.see_notifications(&["Undid “Knobs” / site · Put back index.html and style.css"]);
    panel.see_menu(&["(Undo last)", "-", "Open Fettle", "Quit"]);
    assert_eq!(bed.snapshot(), original);
}

#[test]
fn a_closed_window_stays_in_the_tray_and_comes_back() {
    let bed = Bed::new(Runner::Claude);
    other_project(&bed, "shop");
    let (mut window, panel, screen) = open_with_tray(&bed);
    let edited = start_held_job(&bed, &["--title", "Knobs"]);
    screen.close(WINDOW);
    edited.open();
    panel.see_notifications(&[&format!("Finished: Knobs / site · {CHANGED}")]);

    panel.choose("Open Fettle");
    screen.see(WINDOW);
    window.see_in_preview("window.props?.air", 1);
    screen.close(WINDOW);
    panel.click_icon();
    screen.close(WINDOW);

    let mut second = bed.command(built_program("fettle-app"));
    assert!(window.desktop.admit(&mut second).arg("../shop").status().unwrap().success());
    screen.see("shop – Fettle");
    panel.choose("Quit");
    window.see_exit();
}

#[test]
fn with_no_tray_a_closed_window_finishes_the_queue_and_then_exits() {
    let bed = Bed::new(Runner::Claude);
    let mut window = Window::open(&bed);
    let (panel, screen) = (Panel::of(&window.desktop), Screen::of(&window.desktop));
    let edited = start_held_job(&bed, &["--title", "First"]);
    bed.model.play(Script::new().edit("index.html", "\"max\": 2", "\"max\": 3"));
    bed.fettle(&["tweak", "a wider range", "--title", "Second"]).success();

    screen.close(WINDOW);
    edited.open();
    window.see_exit();
    assert!(bed.read("index.html").contains("\"max\": 3"));
    assert_eq!(statuses(&bed), ["applied", "applied"]);
    let first = format!("Finished: First / site · {CHANGED}");
    panel.see_notifications(&[&first, "Finished: Second / site · Changed index.html"]);
}

#[test]
fn a_registry_of_icons_that_nothing_shows_is_no_tray() {
    let bed = Bed::without_runner();
    let mut window = Window::open(&bed);
    let panel = Panel::of(&window.desktop);
    panel.host_tray(false);
    Screen::of(&window.desktop).close(WINDOW);
    window.see_exit();
}

#[test]
fn with_no_session_bus_the_window_still_opens_and_closing_it_exits() {
    let (bed, desktop) = (Bed::without_runner(), Desktop::start());
    let mut app = bed.command(built_program("fettle-app"));
    let nowhere = format!("unix:path={}", bed.root.join("no-bus").display());
    let mut app = desktop.admit(&mut app).env("DBUS_SESSION_BUS_ADDRESS", nowhere).arg(".").spawn().unwrap();
    Screen::of(&desktop).close(WINDOW);
    assert!(wait_for("the app to end", || app.try_wait().unwrap()).success());
}

#[test]
fn the_app_exits_when_the_tray_that_it_waits_in_goes_away() {
    let bed = Bed::without_runner();
    let (mut window, panel, screen) = open_with_tray(&bed);
    screen.close(WINDOW);
    panel.see_icon("idle", "No jobs running");
    panel.remove_tray();
    window.see_exit();
}

fn quit_asks_first_and_then_ends_every_job(runner: Runner) {
    let bed = Bed::new(runner);
    let original = bed.snapshot();
    let (mut window, panel, screen) = open_with_tray(&bed);
    let _held = start_held_job(&bed, &[]);
    bed.start_tweak();
    panel.see_icon("running-2", "2 jobs running");

    panel.choose("Quit");
    screen.answer(QUESTION, KEEP_RUNNING);
    assert_eq!(statuses(&bed), ["queued", "running"]);
    assert!(has_runner(&bed));

    panel.choose("Quit");
    screen.answer(QUESTION, STOP_AND_QUIT);
    window.see_exit();
    assert_eq!((has_runner(&bed), bed.snapshot()), (false, original));
    let jobs = bed.json(&["jobs"]);
    assert_eq!([&jobs[0]["error"]["code"], &jobs[1]["error"]["code"]], ["interrupted"; 2]);
    panel.see_notifications(&[]);
}

#[test]
fn quit_also_ends_a_job_that_a_command_started_before_the_app() {
    let bed = Bed::new(Runner::Claude);
    let _held = start_held_job(&bed, &[]);
    let (mut window, panel, screen) = open_with_tray(&bed);
    panel.see_icon("running-1", "1 job running");

    panel.choose("Quit");
    screen.answer(QUESTION, STOP_AND_QUIT);
    window.see_exit();
    assert!(!has_runner(&bed));
    assert_eq!(statuses(&bed), ["cancelled"]);
}

fn no_runner_outlives_a_killed_app(runner: Runner) {
    let bed = Bed::new(runner);
    let (original, window) = (bed.snapshot(), Window::open(&bed));
    bed.model.play(page::edits().shell("sleep 300"));
    let id = bed.start_tweak();
    let is_sleeping = || bed.processes().iter().any(|process| process.command == "sleep 300");
    wait_until("the agent's command to start", is_sleeping);

    kill(window.process_id());

    wait_until("the runner and its command to end", || !has_runner(&bed) && !is_sleeping());
    assert_eq!(bed.finished(&id)["error"]["code"], "interrupted");
    assert_eq!(bed.snapshot(), original);
}

fn open_with_tray(bed: &Bed) -> (Window, Panel, Screen) {
    let window = Window::open(bed);
    let (panel, screen) = (Panel::of(&window.desktop), Screen::of(&window.desktop));
    panel.host_tray(true);
    (window, panel, screen)
}

/// Queues Ideas, and returns once the agent has made its edits and waits at the gate.
fn start_held_job(bed: &Bed, options: &[&str]) -> Gate {
    let edited = Gate::new();
    bed.model.play(page::edits().hold(&edited));
    bed.fettle(&[&["tweak"], options].concat()).success();
    edited.wait_until_reached();
    edited
}

fn other_project(bed: &Bed, name: &str) -> PathBuf {
    let root = bed.root.join(name);
    bed.write(root.join("index.html"), page::HTML);
    bed.write(root.join("style.css"), page::CSS);
    root
}

/// Of the bed's own project, newest first.
fn statuses(bed: &Bed) -> Vec<String> {
    let jobs = bed.json(&["jobs"]);
    jobs.as_array().unwrap().iter().map(|job| job["status"].as_str().unwrap().to_owned()).collect()
}
