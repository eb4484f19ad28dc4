//! A page's own custom properties as knobs, on the command line and in the real window.

use std::net::TcpListener;

use fettle_tests::window::{Window, key};
use fettle_tests::{Bed, Runner, Script, page};
use serde_json::json;

const CSS: &str = ":root {
  --rule: #cccccc;
  --paper: 40 60% 97%;
  --brand: rgb(217, 72, 15);
  --heading: var(--brand);
  --pad: 1rem;
  --spare: #00ff00;
  --overruled: #0000ff;
  --s1: 1px; --s2: 2px; --s3: 3px;
}
.dark { --brand: #ffa94d }
@media (min-width: 300px) { :root { --pad: 2rem } }
body { margin: 0; background: hsl(var(--paper)); background-size: cover }
main { padding: var(--pad) }
h1 { color: var(--heading); border-bottom: 1px solid var(--rule) }
p { color: var(--overruled) }
main p { color: #222 }
";

const HEADING: &str = "getComputedStyle(document.querySelector('h1')).color";
const PAPER: &str = "getComputedStyle(document.body).backgroundColor";
const PADDING: &str = "getComputedStyle(document.querySelector('main')).paddingTop";
const RULE: &str = "getComputedStyle(document.querySelector('h1')).borderBottomColor";
const LABELS: &str = "[...document.querySelectorAll('.knob-name label')].map((label) => label.textContent)";

fn open_with(css: &str) -> (Bed, Window) {
    let bed = Bed::without_runner();
    bed.write("style.css", css);
    let window = Window::open(&bed);
    window.click("button", "Tweaks");
    (bed, window)
}

fn enter(window: &Window, name: &str, text: &str) {
    window.fill(name, text);
    window.press(&[key::ENTER]);
}

#[test]
fn the_command_line_lists_each_token_once_and_sets_one_declaration() {
    let bed = Bed::without_runner();
    bed.write("style.css", CSS);
    let knobs = bed.json(&["knobs"]);
    let brand: Vec<_> = knobs.as_array().unwrap().iter().filter(|knob| knob["name"] == "--brand").collect();
    let [brand] = brand[..] else { panic!("{knobs}") };
    assert_eq!([&brand["source"], &brand["type"], &brand["value"]], ["token", "color", "#d9480f"]);
    assert_eq!(brand["elsewhere"][0]["token"]["where"], "dark");

    bed.fettle(&["knobs", "set", "--heading=teal", "--pad=1.5rem", "--page=index.html"]).success();
    let entry = bed.json(&["knobs", "set", "--brand=#fff", "--where", "dark"]);
    assert_eq!(entry["title"], "Set Brand (dark) to #fff");
    let saved = CSS.replace("217, 72, 15", "0, 128, 128").replace("1rem", "1.5rem");
    assert_eq!(bed.read("style.css"), saved.replace("#ffa94d", "#fff"));

    let refused = bed.fettle(&["knobs", "set", "--pad=1", "--where", "dark"]);
    assert!(refused.stderr.contains("“default”, “from 300px”"), "{}", refused.stderr);
    bed.fettle(&["undo"]).success();
    assert_eq!(bed.read("style.css"), saved);
}

#[test]
fn tokens_are_ranked_searched_and_turned_where_they_are_in_effect() {
    let (bed, window) = open_with(CSS);
    window.see_control("textbox", "Paper");
    assert_eq!(window.evaluate(LABELS), json!(["Paper", "Brand", "Rule", "Pad"]));
    window.screenshot("tokens");

    enter(&window, "Paper", "#102030");
    window.see_in_preview(PAPER, "rgb(16, 32, 48)");
    window.see_control("button", "Pad for from 300px");
    enter(&window, "Pad value", "3");
    window.see_in_preview(PADDING, "48px");

    window.in_preview("document.documentElement.classList.add('dark')");
    window.see_control("button", "Brand for dark");
    enter(&window, "Brand", "oklch(0.628 0.2577 29.23)");
    window.see_in_preview(HEADING, "rgb(255, 0, 0)");
    window.click("button", "Brand for dark");
    window.click("menuitemradio", "light");
    window.see("The preview shows the “dark” value now");

    window.fill("Search tokens", "heading");
    window.see("--heading takes its value from this one");
    window.see_no("Paper");
    window.fill("Search tokens", "overruled");
    window.see("Not showing on this page");

    window.click("button", "Save");
    window.see("Saved 3 knobs");
    let saved =
        CSS.replace("40 60% 97%", "210 50% 12.5%").replace("2rem", "3rem").replace("#ffa94d", "#ff0000");
    assert_eq!(bed.read("style.css"), saved);
    window.click("button", "Undo");
    window.see_in_preview(HEADING, "rgb(255, 169, 77)");
    window.see_in_preview(PADDING, "32px");
    assert_eq!(bed.read("style.css"), CSS);
}

#[test]
fn an_inline_token_is_kept_as_a_draft_reset_saved_and_undone_without_a_reload() {
    let bed = Bed::without_runner();
    let narrow = "<style media='(max-width: 9px)'>:root { --brand: #000 }</style>";
    let html = page::HTML.replace("</head>", &format!("<style>{CSS}</style>{narrow}</head>"));
    bed.write("index.html", &html);
    let window = Window::open(&bed);
    window.click("button", "Tweaks");
    enter(&window, "Brand", "#010203");
    window.in_preview("window.isSameDocument = true");
    window.click("button", "Reload");
    window.see_in_preview("'isSameDocument' in window", false);
    window.see_in_preview(HEADING, "rgb(1, 2, 3)");
    window.in_preview("window.isSameDocument = true");
    window.click("button", "Reset Brand");
    window.see_in_preview(HEADING, "rgb(217, 72, 15)");

    enter(&window, "Brand", "#040506");
    window.click("button", "Save");
    window.see("No changes");
    assert_eq!(bed.read("index.html"), html.replace("217, 72, 15", "4, 5, 6"));
    window.see_in_preview(HEADING, "rgb(4, 5, 6)");
    window.click("button", "Undo");
    window.see_in_preview(HEADING, "rgb(217, 72, 15)");
    bed.fettle(&["knobs", "set", "--paper=white"]).success();
    window.see_in_preview(PAPER, "rgb(255, 255, 255)");
    assert_eq!(window.in_preview("window.isSameDocument"), true);
}

#[test]
fn a_generated_token_is_previewed_and_an_agent_changes_its_source() {
    let bed = Bed::new(Runner::Claude);
    bed.write("style.css", CSS);
    bed.write("style.scss", "$brand: #d9480f;\n");
    let refused = bed.fettle(&["knobs", "set", "--brand=#010203"]);
    assert_eq!(refused.code, Some(1));
    assert!(refused.stderr.contains("Set --brand to rgb(1, 2, 3) at its source"), "{}", refused.stderr);

    bed.model.play(Script::new().edit("style.scss", "#d9480f", "#010203").say("Changed it."));
    let window = Window::open(&bed);
    window.click("button", "Tweaks");
    enter(&window, "Brand", "#010203");
    window.see_in_preview(HEADING, "rgb(1, 2, 3)");
    window.see("style.css is generated");
    window.screenshot("token-generated");
    window.click("button", "Have an agent change the source");
    window.wait("the source to change", || bed.read("style.scss").contains("#010203").then_some(()));
    assert_eq!(bed.read("style.css"), CSS);
}

#[test]
fn an_accent_takes_its_twin_along_and_leads_to_instant_ideas_where_it_is_written_out() {
    let css = ":root { --brand: #d9480f; --brand-rgb: 217, 72, 15 }
        h1 { color: var(--brand); border-bottom: 1px solid rgba(var(--brand-rgb), .5) }
        p { background: #d9480f }";
    let (bed, window) = open_with(css);
    enter(&window, "Brand", "#0000ff");
    window.see_in_preview(RULE, "rgba(0, 0, 255, 0.5)");
    window.see("The old colour still shows");
    window.screenshot("token-left-behind");

    window.click("button", "Add an Accent knob");
    window.see_control("textbox", "Accent");
    enter(&window, "Accent", "#008000");
    window.see_in_preview(HEADING, "rgb(0, 128, 0)");
    window.see_in_preview("getComputedStyle(document.querySelector('p')).backgroundColor", "rgb(0, 128, 0)");
    window.see("1 changed");
    assert!(!bed.read("style.css").contains("#0000ff"));
}

#[test]
fn a_page_whose_accent_is_no_token_leads_to_instant_ideas() {
    let (_bed, window) =
        open_with(":root { --ink: #222 } p { color: var(--ink) } h1 { color: oklch(0.6 0.19 38) }");
    window.see("No token turns this page’s accent");
    window.click("button", "Add an Accent knob");
    window.see_control("textbox", "Accent");
    window.see_no("No token turns this page’s accent");
}

#[test]
fn fallbacks_are_not_listed_and_what_a_script_draws_later_is() {
    let (_bed, window) = open_with(
        ":root { --ink: #222; --spare: #333; --emoji: serif; --face: monospace, var(--emoji); --late: #444 }
        h1 { color: var(--ink, var(--spare)); font-family: var(--face) } aside { color: var(--late) }",
    );
    window.see_control("textbox", "Ink");
    assert_eq!(window.evaluate(LABELS), json!(["Ink", "Face"]));
    window.in_preview("document.body.insertAdjacentHTML('beforeend', '<aside>Late</aside>'.repeat(20))");
    window.see_control("textbox", "Late");
}

#[test]
fn tokens_are_listed_while_the_page_waits_for_a_script() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let script = format!("<script src='http://{}/slow.js'></script></body>", silent.local_addr().unwrap());
    let (bed, window) = open_with(":root { --ink: #222 } h1 { color: var(--ink) }");
    window.see_control("textbox", "Ink");
    bed.write("index.html", page::HTML.replace("</body>", &format!("<style>{CSS}</style>{script}")));
    window.see("Paper");
}

#[test]
fn a_draft_leaves_the_page_when_its_token_becomes_an_alias() {
    let (bed, window) = open_with(CSS);
    enter(&window, "Brand", "#010203");
    window.see_in_preview(HEADING, "rgb(1, 2, 3)");
    bed.write("style.css", CSS.replace("rgb(217, 72, 15)", "var(--spare)"));
    window.see("No changes");
    window.see_in_preview(HEADING, "rgb(0, 255, 0)");
}

#[test]
fn a_preset_brings_back_tokens_in_their_own_syntax() {
    let (bed, window) = open_with(CSS);
    window.click("button", "Presets");
    enter(&window, "Name for this look", "Day");
    window.see_control("button", "Day");
    enter(&window, "Paper", "#102030");
    enter(&window, "Pad value", "3");
    enter(&window, "Name for this look", "Night");
    window.see_control("button", "Night");
    window.click("button", "Day");
    window.see_in_preview(PADDING, "32px");
    window.see("No changes");

    window.click("button", "Night");
    window.see_in_preview(PAPER, "rgb(16, 32, 48)");
    window.click("button", "Save");
    window.see("Saved 2 knobs");
    assert_eq!(bed.read("style.css"), CSS.replace("40 60% 97%", "210 50% 12.5%").replace("2rem", "3rem"));
    window.click("button", "Day");
    window.see_in_preview(PADDING, "32px");
    window.see("2 changed");
}
