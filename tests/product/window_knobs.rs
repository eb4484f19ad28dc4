//! Working with knobs in the real window: the keyboard, comparing, and presets.

use fettle_tests::Bed;
use fettle_tests::window::{Window, key};

const PAGE: &str = r#"<!doctype html><style>:root { --gap: 20px } h1 { padding: var(--gap) }</style><h1>Tides</h1>
<script>dc_set_props({
  gap: { label: "Gutter", type: "slider", min: 0, max: 100, step: 1, unit: "px", value: 20, css: "--gap" },
})</script>"#;
const GAP: &str =
    "parseFloat(getComputedStyle(document.documentElement).getPropertyValue('--gap')).toFixed(1)";

fn open() -> (Bed, Window) {
    let bed = Bed::without_runner();
    bed.write("index.html", PAGE);
    let window = Window::open(&bed);
    window.click("button", "Tweaks");
    (bed, window)
}

fn enter(window: &Window, name: &str, text: &str) {
    window.fill(name, text);
    window.press(&[key::ENTER]);
}

#[test]
fn a_value_is_typed_stepped_compared_and_reset() {
    let (_bed, window) = open();
    // Looking into the preview moves the focus, so the page keeps a list of the values that it is given.
    window.see_control("slider", "Gutter");
    window.in_preview(
        "window.seen = [], addEventListener('dc:propschange', (event) => seen.push(event.detail.value))",
    );
    enter(&window, "Gutter value", "33.5");
    for keys in [&[key::UP][..], &[key::SHIFT, key::UP], &[key::ALT, key::UP]] {
        window.press(keys);
    }
    window.see_in_preview("seen.join(' ')", "33.5 34.5 44.5 44.6");

    let see_the_saved_look = || {
        window.see("Showing the saved look");
        window.screenshot("comparing");
    };
    window.holding_button("Compare", see_the_saved_look);
    window.see_no("Showing the saved look");
    window.holding_key('\\', see_the_saved_look);
    window.see_no("Showing the saved look");
    window.evaluate("document.querySelector('iframe').focus()");
    window.holding_key('\\', see_the_saved_look);
    window.see_in_preview("seen.slice(4).join(' ')", "20 44.6 20 44.6 20 44.6");
    window.see_in_preview(GAP, "44.6");

    window.click("button", "Reset Gutter");
    window.see_in_preview(GAP, "20.0");
}

#[test]
fn presets_are_kept_applied_renamed_updated_and_deleted() {
    let (bed, window) = open();
    window.click("button", "Presets");
    for (gap, name) in [("80", "Airy"), ("5", "<Tight>")] {
        enter(&window, "Gutter value", gap);
        enter(&window, "Name for this look", name);
        window.see_control("button", name);
    }
    window.quit();

    let window = Window::open(&bed);
    window.click("button", "Tweaks");
    window.click("button", "Presets");
    window.click("button", "Airy");
    window.see_in_preview(GAP, "80.0");
    window.screenshot("presets");
    assert_eq!(bed.read("index.html"), PAGE);

    window.click("button", "Rename <Tight>");
    enter(&window, "New name", "Snug");
    window.see("Snug");
    enter(&window, "Gutter value", "8");
    window.click("button", "Update Snug");
    window.see("Updated “Snug”");
    window.click("button", "Delete Airy");
    window.see("Deleted “Airy”");
    window.click("button", "Undo");

    bed.write("index.html", PAGE.replace("max: 100", "max: 50").replace("Gutter", "Margin"));
    window.click("button", "Reset Margin");
    window.click("button", "Airy");
    window.see("Skipped Margin");
    window.click("button", "Snug");
    window.see_in_preview(GAP, "8.0");
}
