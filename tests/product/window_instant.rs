//! The main job in the real window, on a machine with no agent installed.

use fettle_tests::Bed;
use fettle_tests::window::Window;

const CSS: &str = "body { margin: 0; font: 18px/1.5 Georgia, serif; background: #fdfaf4; color: #2b2118; }
main { margin: 24px; padding: 32px; border-radius: 12px; box-shadow: 0 8px 24px rgba(217, 72, 15, 0.2); }
h1 { color: #d9480f; font-size: 40px; }
p { color: #b03a0c; }
";
const PADDING: &str = "getComputedStyle(document.querySelector('main')).paddingTop";
/// The paragraph's colour in bytes, however the browser would spell it.
const TINT: &str = "(() => {
    const pen = document.createElement('canvas').getContext('2d');
    pen.fillStyle = getComputedStyle(document.querySelector('p')).color;
    pen.fillRect(0, 0, 1, 1);
    return [...pen.getImageData(0, 0, 1, 1).data].slice(0, 3);
})()";

#[test]
fn instant_ideas_are_turned_saved_and_baked_with_no_agent() {
    let bed = Bed::without_runner();
    bed.write("style.css", CSS);
    let html = bed.read("index.html");
    let window = Window::open(&bed);
    window.click("button", "Tweaks");
    window.click("button", "Instant ideas");
    window.see("Added 8 knobs");
    window.see_in_preview("window.props?.spacing", 1);
    window.see_in_preview(PADDING, "32px");
    window.see_in_preview(TINT, [0xb0, 0x3a, 0x0c]);
    window.screenshot("instant-ideas");

    bed.fettle(&["knobs", "set", "accent=#0f48d9"]).success();
    window.see_in_preview(&format!("{TINT}[2]"), 0xb0);
    window.drag("Spacing", 1.0);
    window.see_in_preview(PADDING, "56px");
    window.see("1 changed");
    let tint = window.in_preview(TINT);

    window.click("button", "More");
    window.click("menuitem", "Bake…");
    window.see("1 unsaved change will be saved first.");
    window.screenshot("bake");
    assert!(bed.fettle(&["bake"]).stderr.contains("turned but not saved: “Spacing”"));
    window.click("button", "Save and bake");
    window.see("Baked the knobs");
    window.see_no("Corner radius");
    window.see_in_preview(PADDING, "56px");
    window.see_in_preview(TINT, tint);
    assert_eq!(bed.read("index.html"), html);
    assert!(!bed.read("style.css").contains("var("), "{}", bed.read("style.css"));
}
