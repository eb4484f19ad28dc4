//! The almanac's four jobs, through the real CLIs, from the terminal and the window.

use fettle_tests::window::{Window, key};
use fettle_tests::{Bed, Gate, Runner, Script, for_each_runner, wait_until};
use serde_json::Value;

for_each_runner!(with api: each_job_is_applied_and_undone);

const TOPICS: &str =
    "topics:\n  - name: Foundations\n    about: What the look rests on\n    pages: [colour.md]\n";
const COLOUR: &str = "# Colour\n\nOrange is for <b>headings</b>.\n";
const PAGE: &str = "almanac/colour.md";

fn first_pages() -> Script {
    Script::new()
        .read("almanac/topics.yaml")
        .edit("almanac/topics.yaml", "topics: []", TOPICS.trim_end())
        .read("almanac/README.md")
        .edit("almanac/README.md", "# Almanac", "# Harbour Bakery\n\nSee [the colours](colour.md).")
        .write(PAGE, COLOUR)
}

fn rewording(new: &str) -> Script {
    Script::new().read(PAGE).edit(PAGE, "Orange", new)
}

fn with_almanac() -> Bed {
    let bed = Bed::new(Runner::Claude);
    for (path, text) in
        [("almanac/README.md", "# Almanac\n"), ("almanac/topics.yaml", TOPICS), (PAGE, COLOUR)]
    {
        bed.write(path, text);
    }
    bed
}

#[track_caller]
fn run(bed: &Bed, command: &[&str], script: Script) -> Value {
    bed.model.play(script);
    bed.json(&[command, &["--wait"]].concat())
}

fn told(bed: &Bed) -> String {
    bed.model.requests().last().unwrap().text()
}

fn each_job_is_applied_and_undone(runner: Runner) {
    let bed = Bed::new(runner);
    let untouched = bed.snapshot();
    let built = run(&bed, &["init", "--guidance", "Dwell on the crust"], first_pages());
    assert_eq!((&built["kind"], &built["status"]), (&"build".into(), &"applied".into()), "{built:#}");
    assert!(told(&bed).contains("Dwell on the crust"));
    assert!(bed.fettle(&["init"]).stderr.contains("has an `almanac` already"));

    bed.write(bed.home.join("brand/guide.md"), "Never use teal.");
    bed.write(bed.home.join("brand/.env"), "KEY=hidden-key");
    run(&bed, &["chat", "I prefer rust to orange"], Script::new().say("Noted."));
    let guide = Script::new().read("almanac-material/brand/.env").read("almanac-material/brand/guide.md");
    let jobs: [(&[&str], _, _); 3] = [
        (&["ingest", "../home/brand"], guide, "Never use teal."),
        (&["sync"], Script::new().read("almanac-material/activity.md"), "I prefer rust"),
        (&["garden"], Script::new(), "garden the almanac"),
    ];
    for (command, reading, words) in jobs {
        let before = bed.snapshot();
        let job = run(&bed, command, reading.then(rewording("Rust")));
        assert_eq!(
            (&job["status"], job["changes"].as_array().unwrap().len()),
            (&"applied".into(), 1),
            "{job:#}"
        );
        assert!(bed.read(PAGE).contains("Rust is") && told(&bed).contains(words));
        assert!(!told(&bed).contains("hidden-key"));
        bed.fettle(&["undo"]).success();
        assert_eq!(bed.snapshot(), before);
    }
    (0..2).for_each(|_| drop(bed.fettle(&["undo"]).success()));
    assert_eq!(bed.snapshot(), untouched);
}

#[test]
fn the_window_has_the_same_jobs_and_shows_the_pages() {
    let bed = Bed::new(Runner::Claude);
    let window = Window::open(&bed);
    window.click("button", "Sidebar");
    window.click("tab", "Almanac");
    window.fill("Guidance", "Be brief");
    window.screenshot("almanac-start");
    bed.model.play(first_pages());
    window.click("button", "Write the almanac");
    window.see("What the look rests on");
    assert!(told(&bed).contains("Be brief"));
    window.screenshot("almanac");
    window.click("button", "Harbour Bakery");
    window.click("button", "the colours");
    window.see("Orange is for <b>headings</b>.");
    window.screenshot("almanac-page");
    window.press(&[key::ESCAPE]);

    let applied_and_undone = |word: &str, start: &dyn Fn()| {
        bed.model.play(rewording(word));
        start();
        window.wait("the edit", || bed.read(PAGE).contains(word).then_some(()));
        window.see("Changed almanac/colour.md");
        window.click("button", "Undo");
        window.wait("the undo", || (bed.read(PAGE) == COLOUR).then_some(()));
        window.see_no("Changed almanac/colour.md");
    };
    applied_and_undone("Amber", &|| window.click("button", "Garden"));
    run(&bed, &["chat", "Hello"], Script::new());
    applied_and_undone("Rust", &|| window.click("button", "Sync"));
    applied_and_undone("Ochre", &|| {
        window.click("button", "Ingest…");
        window.fill("Files and folders", "gone.md");
        window.press(&[key::ENTER]);
        window.see("it is not there");
        window.screenshot("almanac-ingest");
        window.fill("Files and folders", "style.css");
        window.press(&[key::ENTER]);
    });
    window.click("tab", "History");
    window.click("button", "Undo Write the almanac");
    window.wait("the pages to go", || (!bed.project.join(PAGE).exists()).then_some(()));
}

#[test]
fn ideas_is_pointed_to_the_almanac_and_not_held_up_by_a_garden() {
    let (bed, gate) = (with_almanac(), Gate::new());
    bed.model.play(Script::new().hold(&gate).then(rewording("Rust")).write("stray.css", "p {}"));
    let garden = bed.json(&["garden"]);
    gate.wait_until_reached();

    assert_eq!(bed.tweak()["status"], "applied");
    assert!(told(&bed).contains("Foundations (almanac/colour.md): What the look rests on"));

    gate.open();
    let id = garden["id"].as_str().unwrap();
    assert_eq!(bed.finished(id)["status"], "applied");
    assert!(!bed.project.join("stray.css").exists());
    assert!(bed.fettle(&["jobs", "logs", id]).stdout.contains("leaves such files alone: stray.css"));
    run(&bed, &["chat", "Hello"], Script::new());
    assert!(told(&bed).contains("almanac/README.md"));
}

#[test]
fn a_sync_takes_only_what_is_new_and_may_change_nothing() {
    let bed = with_almanac();
    assert_eq!(bed.tweak()["status"], "applied");
    let activity = || Script::new().read("almanac-material/activity.md");
    assert_eq!(run(&bed, &["sync"], activity())["status"], "done");
    assert!(told(&bed).contains("Kept: Ideas for index.html"));

    let asked = bed.model.requests().len();
    assert_eq!(bed.json(&["sync", "--wait"])["status"], "done");
    assert_eq!(bed.model.requests().len(), asked);

    bed.fettle(&["knobs", "set", "air=1.5"]).success();
    run(&bed, &["sync"], activity());
    assert!(told(&bed).contains("Kept: Set Breathing room") && !told(&bed).contains("Kept: Ideas"));
}

#[test]
fn a_broken_link_is_refused_and_bad_input_is_explained() {
    let bed = with_almanac();
    bed.settings("repair_turns = 0");
    let refused = run(&bed, &["garden"], rewording("[Teal](teal.md)"));
    assert!(
        refused["error"]["message"].as_str().unwrap().contains("links to almanac/teal.md"),
        "{refused:#}"
    );

    bed.write(".env", "KEY=1");
    bed.write(bed.home.join(".aws/sso/cache/t.json"), "{}");
    for input in [".env", "../home/.aws/sso/cache/t.json"] {
        assert!(bed.fettle(&["ingest", input]).stderr.contains("may hold secrets"));
    }
    std::fs::remove_dir_all(bed.project.join("almanac")).unwrap();
    assert!(bed.fettle(&["garden"]).stderr.contains("fettle init"));
}

#[test]
fn init_gives_a_job_that_explains_a_broken_runner() {
    let bed = Bed::without_runner();
    bed.settings("runner = 'codex'\ncodex.binary = '/no/such/codex'");
    let job = bed.fettle(&["init", "--json"]).success().json();
    let attached = bed.fettle(&["jobs", "attach", job["id"].as_str().unwrap()]);
    assert!(attached.code == Some(1) && attached.stdout.contains("/no/such/codex"), "{attached:#?}");
    wait_until("the worker to leave", || bed.processes().is_empty());
    assert!(bed.read("almanac/topics.yaml").contains("topics: []"));
}
