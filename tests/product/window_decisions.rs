//! Conflicts, review and history, in the real window.

use fettle_tests::window::{Window, key};
use fettle_tests::{Bed, Runner, page};

use crate::window_jobs::window_in_mid_job;

/// A job whose result meets an edit to `index.html` that the person made while it worked.
fn conflict_with(edited_page: &str) -> (Bed, Window) {
    let bed = Bed::new(Runner::Claude);
    let (window, edited) = window_in_mid_job(&bed);
    bed.write("index.html", edited_page);
    edited.open();

    window.see("index.html changed while this job was working");
    window.see("dc_set_props");
    window.see_control("img", "Needs you");
    assert_eq!([bed.read("index.html"), bed.read("style.css")], [edited_page, page::CSS]);
    (bed, window)
}

fn retitled() -> String {
    page::HTML.replace("<title>Harbour Bakery", "<title>My own title")
}

fn has_title_and_knobs(bed: &Bed) -> [bool; 2] {
    ["My own title", "Breathing room"].map(|text| bed.read("index.html").contains(text))
}

#[test]
fn merge_keeps_both() {
    let (bed, window) = conflict_with(&retitled());
    window.screenshot("conflict");
    window.click("button", "Merge both");
    window.see_control("slider", "Breathing room");
    assert_eq!(has_title_and_knobs(&bed), [true, true]);
}

#[test]
fn regenerate_starts_again_from_the_edit() {
    let (bed, window) = conflict_with(&retitled());
    window.click("button", "Regenerate on latest");
    window.see_control("slider", "Breathing room");
    assert_eq!(has_title_and_knobs(&bed), [true, true]);
    assert_eq!(bed.json(&["jobs"])[1]["status"], "cancelled");
}

#[test]
fn undo_after_apply_anyway_brings_the_edit_back() {
    let same_place = retitled().replace("</main>\n</body>", "</main><footer>Mine</footer></body>");
    let (bed, window) = conflict_with(&same_place);
    window.screenshot("conflict-without-merge");
    assert!(!window.has_control("button", "Merge both"));
    window.click("button", "Apply anyway");
    window.see_control("slider", "Breathing room");
    assert_eq!(has_title_and_knobs(&bed), [false, true]);

    window.click("button", "Undo");
    window.see("Undid");
    assert_eq!([bed.read("index.html"), bed.read("style.css")], [&same_place, page::CSS]);
    window.see_in_preview("document.querySelector('footer')?.textContent", "Mine");
}

#[test]
fn a_conflict_outlives_a_restart_and_discard_changes_nothing() {
    let (bed, window) = conflict_with(&retitled());
    let before = bed.snapshot();
    window.quit();

    let window = Window::open(&bed);
    window.click("button", "Discard");
    window.see("Discarded");
    assert_eq!(bed.snapshot(), before);
}

#[test]
fn a_result_that_changes_what_tools_execute_waits_for_review() {
    let bed = Bed::new(Runner::Claude);
    let original = bed.snapshot();
    bed.model.play(page::edits().write("package.json", "{ \"scripts\": { \"start\": \"serve\" } }\n"));
    let window = Window::open(&bed);
    bed.start_tweak();

    window.see("Review: ");
    window.see("package.json");
    window.screenshot("review");
    assert_eq!(bed.snapshot(), original);
    window.click("button", "Apply");
    window.see("Added 2 knobs");
    assert!(bed.read("package.json").contains("serve"));
}

#[test]
fn history_undoes_any_entry_alone_and_the_keys_take_the_newest() {
    let bed = Bed::with_knobs();
    let css = |air: &str, accent: &str| {
        page::TWEAKED_CSS.replace("--air: 1;", &format!("--air: {air};")).replace("#d9480f", accent)
    };
    let window = Window::open(&bed);
    let see_css = |wanted: String| window.wait(&wanted, || (bed.read("style.css") == wanted).then_some(()));
    window.click("button", "Sidebar");
    window.click("tab", "History");
    window.see("No changes yet");

    let [first, second] = ["air=1.5", "accent=#112233"].map(|value| {
        let title = bed.json(&["knobs", "set", value])["title"].as_str().unwrap().to_owned();
        window.see(&title);
        title
    });
    window.click("button", &second);
    window.see("--accent: #112233;");
    window.screenshot("history");

    window.press(&[key::CONTROL, 'z']);
    see_css(css("1.5", "#d9480f"));
    window.press(&[key::CONTROL, key::SHIFT, 'z']);
    see_css(css("1.5", "#112233"));

    window.click("button", &format!("Undo {first}"));
    see_css(css("1", "#112233"));
    window.click("button", &format!("Redo {first}"));
    see_css(css("1.5", "#112233"));
}

#[test]
fn undo_over_a_later_edit_asks_first_and_can_be_taken_back() {
    let bed = Bed::new(Runner::Claude);
    assert_eq!(bed.tweak()["status"], "applied");
    bed.write("style.css", page::TWEAKED_CSS.replace("calc(32px", "calc(40px"));
    let edited = bed.snapshot();
    let window = Window::open(&bed);
    window.click("button", "Sidebar");
    window.click("tab", "History");

    window.click("button", "Undo Ideas");
    window.see("Undo over later edits?");
    window.screenshot("force");
    assert_eq!(bed.snapshot(), edited);
    window.click("button", "Undo anyway");
    window.see("Undid");
    assert_eq!(bed.read("style.css"), page::CSS);

    window.click("button", "Restore my edits");
    window.wait("the edit to come back", || bed.read("style.css").contains("calc(40px").then_some(()));
}
