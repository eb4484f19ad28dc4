//! Variants and held results side by side, in the real window.

use std::net::TcpStream;
use std::path::Path;

use fettle_tests::window::{Window, key};
use fettle_tests::{Bed, Gate, Runner, Script, wait_until};
use serde_json::Value;

const SCALE: &str = "getComputedStyle(document.documentElement).getPropertyValue('--scale')";

/// The sample site, where each direction gets three knobs. A direction that is not named is left to the test.
fn bed_with(directions: &[&str]) -> Bed {
    let bed = Bed::new(Runner::Claude);
    std::fs::remove_file(bed.project.join("style.css")).unwrap();
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("../src-tauri/assets/sample");
    for file in sample.read_dir().unwrap().flatten() {
        bed.write(file.file_name(), std::fs::read(file.path()).unwrap());
    }
    directions.iter().for_each(|direction| steer(&bed, direction, Script::new()));
    bed
}

fn steer(bed: &Bed, direction: &str, first: Script) {
    bed.model.play_for(&format!("direction: {direction}"), first.then(edits(direction)));
}

fn edits(direction: &str) -> Script {
    let ([scale, wash, tint], [size, amount], color) = match direction {
        "Refined" => (["Restraint", "Mist", "Stone"], [0.7, 0.3], "#aab4b8"),
        "Bold" => (["Shout", "Flood", "Poster ink"], [1.4, 0.8], "#ff5a1f"),
        _ => (["Swell", "Glow", "Ember"], [1.1, 0.4], "#e0a458"),
    };
    let knobs = format!(
        r##"dc_set_props({{
  scale: {{ label: "{scale}", type: "slider", min: 0.5, max: 2, step: 0.05, value: 1, suggested: {size}, css: "--scale" }},
  wash: {{ label: "{wash}", type: "slider", min: 0, max: 1, step: 0.05, value: 0, suggested: {amount}, css: "--wash" }},
  tint: {{ label: "{tint}", type: "color", value: "#2f6f68", suggested: "{color}", css: "--tint" }},"##
    );
    let paper =
        "background: color-mix(in oklab, var(--paper), var(--tint) calc(var(--wash) * 70%));\n  color";
    Script::new()
        .read("knobs.js")
        .edit("knobs.js", "dc_set_props({", &knobs)
        .read("styles.css")
        .edit("styles.css", "--air: 1;", "--air: 1;\n  --scale: 1;\n  --wash: 0;\n  --tint: #2f6f68;")
        .edit(
            "styles.css",
            "clamp(2.5rem, 5.8vw, 4.6rem)",
            "calc(clamp(2.5rem, 5.8vw, 4.6rem) * var(--scale))",
        )
        .edit("styles.css", "3.5rem);\n  background: var(--paper);\n  color", &format!("3.5rem);\n  {paper}"))
        .edit("styles.css", "var(--glaze) 88%, black", "var(--tint) 88%, black")
        .edit("styles.css", "var(--glaze) 52%, white", "var(--tint) 52%, white")
}

fn enter(window: &Window, name: &str, text: &str) {
    window.fill(name, text);
    window.press(&[key::ENTER]);
}

fn statuses(bed: &Bed) -> Vec<Value> {
    bed.json(&["jobs"]).as_array().unwrap().iter().rev().map(|job| job["status"].clone()).collect()
}

#[test]
fn three_are_compared_and_one_is_kept_and_undone_with_nothing_left_over() {
    let (bed, slow) = (bed_with(&["Refined", "Bold"]), Gate::new());
    steer(&bed, "Warm", Script::new().hold(&slow));
    let (original, window) = (bed.snapshot(), Window::open(&bed));
    window.see_in_preview("document.title", "Slip & Ember");
    window.in_preview("window.wasNeverReloaded = true");
    window.click("button", "Tweaks");
    window.fill("Describe a tweak", "More presence");
    window.screenshot("variants-composer");
    window.click("button", "Try 3 directions");

    window.see("2 ready · 1 at work");
    window.see_in_frame("Bold", SCALE, "1.4");
    window.screenshot("variants-at-work");
    slow.open();
    window.see_in_frame("Warm", SCALE, "1.1");
    window.screenshot("variants");
    enter(&window, "Shout value", "1.6");
    window.click("button", "Reset Flood");
    for (frame, scale) in [("Now", ""), ("Refined", "0.7"), ("Bold", "1.6")] {
        window.see_in_frame(frame, SCALE, scale);
        window.see_in_frame(frame, "innerWidth", window.in_preview("innerWidth"));
    }
    window.see_in_frame("Warm", "(scrollTo({ top: 300, behavior: 'instant' }), scrollY)", 300);
    window.see_in_frame("Now", "scrollY", 300);

    window.click("button", "Decide later");
    window.see("3 ready");
    window.screenshot("variants-pill");
    assert_eq!(window.evaluate("document.querySelectorAll('.dock .floating').length"), 1);
    assert_eq!(window.in_preview("window.wasNeverReloaded && scrollY"), 0);
    assert_eq!(bed.snapshot(), original);
    window.click("button", "Compare");
    window.click("button", "Enlarge Bold");
    window.see_in_frame("Bold", SCALE, "1.6");
    window.screenshot("variants-enlarged");
    let hosts = ["Refined", "Bold", "Warm"].map(|frame| window.in_frame(frame, "location.host"));

    window.click("button", "Keep Bold");
    window.see("Added 3 knobs");
    window.see_in_preview(SCALE, "1.6");
    assert!(bed.read("styles.css").contains("--scale: 1.6;\n  --wash: 0;\n  --tint: #ff5a1f;"));
    assert!(bed.read("knobs.js").contains("value: 1.6, suggested: 1.4"));
    assert_eq!(statuses(&bed), ["cancelled", "applied", "cancelled"]);
    assert_eq!(bed.json(&["history"]).as_array().unwrap().len(), 1);
    window.click("button", "Undo");
    window.see("Undid");
    assert_eq!(bed.snapshot(), original);

    let is_closed = |host: &Value| TcpStream::connect(host.as_str().unwrap()).is_err();
    wait_until("the variants' servers to stop", || hosts.iter().all(is_closed));
    // The project keeps one shadow warm for its next job.
    wait_until("the variants' shadows to go", || bed.data.join("shadows").read_dir().unwrap().count() == 1);
    assert_eq!(bed.processes().iter().filter(|it| it.command.contains("claude")).count(), 0);
    window.quit();
    wait_until("every process to end", || bed.processes().is_empty());
}

#[test]
fn one_fails_alone_and_a_conflict_on_keep_loses_neither_the_choice_nor_its_values() {
    let bed = bed_with(&["Refined", "Bold"]);
    bed.model.play_for("direction: Warm", Script::new());
    bed.fettle(&["tweak", "--variants", "3", "--wait"]);
    let window = Window::open(&bed);
    window.see("2 ready · 1 failed");
    window.click("button", "Compare");
    window.see("finished without changing anything");
    window.see_in_frame("Bold", "(window.isUndisturbed = true)", true);
    window.screenshot("variants-failed");
    steer(&bed, "Warm", Script::new());
    window.click("button", "Retry");
    window.see_in_frame("Warm", SCALE, "1.1");
    assert_eq!(window.in_frame("Bold", "window.isUndisturbed"), true);

    enter(&window, "Shout value", "1.6");
    bed.write("styles.css", bed.read("styles.css") + ".mine { color: red; }\n");
    window.click("button", "Keep Bold");
    window.see("styles.css changed while this job was working");
    window.see_in_frame("Bold", SCALE, "1.6");
    window.screenshot("variants-conflict");
    assert_eq!(statuses(&bed), ["review", "conflict", "failed", "review"]);
    window.quit();

    let window = Window::open(&bed);
    window.click("button", "Compare");
    window.see_in_frame("Bold", SCALE, "1.6");
    window.click("button", "Merge both");
    window.see("Added 3 knobs");
    assert!(["--scale: 1.6;", ".mine"].iter().all(|text| bed.read("styles.css").contains(text)));
    assert_eq!(statuses(&bed), ["cancelled", "applied", "failed", "cancelled"]);
    assert!(!window.has_control("button", "Compare") && !window.has_control("img", "Failed"));
}

#[test]
fn the_comparison_fits_the_smallest_window_and_discard_all_stops_what_is_at_work() {
    let (bed, never) = (bed_with(&["Refined", "Bold"]), Gate::new());
    steer(&bed, "Warm", Script::new().hold(&never));
    let (original, window) = (bed.snapshot(), Window::open(&bed));
    window.resize("site – Fettle", 900, 600);
    window.click("button", "Tweaks");
    window.click("button", "Try 3 directions");
    for frame in ["Refined", "Bold"] {
        window.see_in_frame(frame, "innerWidth", 900);
    }
    window.screenshot("variants-small");
    window.see_value("((it) => it.scrollHeight - it.clientHeight)(document.querySelector('.options'))", 0);
    window.click("button", "Steps and changes of Bold");
    window.see("Needs review");
    window.screenshot("variants-small-with-job");
    window.click("button", "Sidebar");
    window.click("radio", "Phone");
    window.see_in_frame("Bold", "innerWidth", 390);
    window.screenshot("variants-phone");

    window.click("button", "Discard all");
    window.see("Discarded");
    assert_eq!(statuses(&bed), ["cancelled"; 3]);
    assert_eq!(bed.snapshot(), original);
}

#[test]
fn a_conflict_is_previewed_with_the_edits_that_it_would_merge() {
    let (bed, edited) = (bed_with(&[]), Gate::new());
    bed.model.play(edits("Bold").hold(&edited));
    let job = bed.start_tweak();
    edited.wait_until_reached();
    bed.write("styles.css", bed.read("styles.css") + "h1 { order: 7; }\n");
    edited.open();
    assert_eq!(bed.finished(&job)["status"], "conflict");

    let window = Window::open(&bed);
    window.click("button", "Preview");
    // Only a variant opens at its suggestions.
    window.see_in_frame("Result", SCALE, "1");
    window.see_in_frame("Result", "getComputedStyle(document.querySelector('h1')).order", "7");
    enter(&window, "Shout value", "1.25");
    window.see_in_frame("Result", SCALE, "1.25");
    window.screenshot("variants-single");
    window.click("button", "Merge both");
    window.see("Added 3 knobs");
    assert!(["--scale: 1.25;", "order: 7"].iter().all(|text| bed.read("styles.css").contains(text)));
}
