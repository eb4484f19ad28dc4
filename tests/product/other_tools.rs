//! Pages that were made in other tools, from the command line and in the real window.

use fettle_tests::window::{Window, key};
use fettle_tests::{Bed, Gate, Runner, page};
use serde_json::json;

/// It reads its block once. Its hand-built panel reports a value as it loads, and one the moment that it is pressed.
const PLAIN: &str = r##"<!doctype html><body style="height: 300vh; font: 16px sans-serif"><h1></h1>
<button hidden style="position: fixed; left: 40px; top: 200px">Loud</button>
<script>
const LOOK = /*EDITMODE-BEGIN*/{
  "title": "Tide tables",
  "mood": "calm"
}/*EDITMODE-END*/;
const report = (edits) => parent.postMessage({ type: "__edit_mode_set_keys", edits }, "*");
const button = document.querySelector("button");
document.querySelector("h1").textContent = LOOK.title;
button.onpointerdown = () => report({ mood: "loud", title: 7, unknown: true });
onmessage = ({ data }) => (button.hidden = data.type !== "__activate_edit_mode");
parent.postMessage({ type: "__edit_mode_available" }, "*");
report({ title: "Tide tables" });
</script>"##;

const IN_STATE: &str = r##"<!doctype html><div id="root"></div><script src="react.js"></script>
<script>
const LOOK = /*EDITMODE-BEGIN*/{
  "gap": 12,
  "columns": 2,
  "inks": ["#203040", "#e8e0d0"]
}/*EDITMODE-END*/;
function App() {
  const [{ gap, columns, inks, grain }] = React.useState(LOOK);
  const style = { padding: gap, color: inks[0], background: inks[1], font: "32px sans-serif" };
  return React.createElement("h1", { style }, `${columns + 1} ${grain}`);
}
ReactDOM.createRoot(document.querySelector("#root")).render(React.createElement(App));
</script><script type="text/babel" src="panel.jsx"></script>"##;

const PANEL: &str = r##"const Panel = ({ look, put }) => <TweaksPanel>
  <TweakSection label="Layout" />
  <TweakSlider label="Gutter" min={4} max={40} unit="px" value={look.gap} onChange={(n) => put("gap", n)} />
  <TweakRadio label="Columns" options={[{ value: 2, label: "Two" }, { value: 3, label: "Three" }]}
    value={look.columns} onChange={(n) => put("columns", n)} />
  <TweakSection label="Colour" />
  <TweakColor label="Inks" options={[["#203040", "#e8e0d0"], ["#802010", "#ffe0c0"], ["#0a5040", "#d0f0e0"]]}
    value={look.inks} onChange={(n) => put("inks", n)} />
  <TweakToggle label="Grain" value={look.grain} onChange={(n) => put("grain", n)} />
</TweaksPanel>;"##;

/// Its runtime starts late, and applies no default by itself.
const COMPONENT: &str = r#"<!doctype html><x-dc></x-dc>
<script type="text/x-dc" data-dc-script data-props="{
  &quot;rows&quot;: {&quot;editor&quot;: &quot;int&quot;, &quot;min&quot;: 1, &quot;max&quot;: 9, &quot;default&quot;: 4},
  &quot;showNotes&quot;: {&quot;editor&quot;: &quot;boolean&quot;, &quot;default&quot;: true}
}"></script>
<script>
onload = () => setTimeout(() => {
  window.__dcRootName = () => "Root";
  window.__dcSetProps = (name, props) => (document.title = `${name} ${props.rows} ${props.showNotes}`);
  parent.postMessage({ type: "__dc_booted", rootName: "Root" }, "*");
}, 300);
</script>"#;

const HEADING: &str = "document.querySelector('h1')?.textContent";

fn bed_with(page: &str) -> Bed {
    let bed = Bed::without_runner();
    bed.write("index.html", page);
    bed.write("panel.jsx", PANEL);
    bed
}

/// The React that the interface is built with, as one classic script.
fn react() -> String {
    let modules = [
        ("scheduler", "scheduler/cjs/scheduler"),
        ("react", "react/cjs/react"),
        ("react-dom", "react-dom/cjs/react-dom"),
        ("client", "react-dom/cjs/react-dom-client"),
    ];
    let definitions = modules.map(|(name, file)| {
        let file = format!("{}/../ui/node_modules/{file}.production.js", env!("CARGO_MANIFEST_DIR"));
        let code = std::fs::read_to_string(file).unwrap();
        format!("((exports, require) => {{ {code} }})(loaded['{name}'] = {{}}, (name) => loaded[name]);")
    });
    format!(
        "const loaded = {{}}; {} const React = loaded.react, ReactDOM = loaded.client;",
        definitions.concat()
    )
}

#[test]
fn saves_are_listed_by_source_and_undone_by_name() {
    let bed = bed_with(IN_STATE);
    bed.write("Card one.dc.html", COMPONENT);
    let first = |page| {
        let knob = &bed.json(&["knobs", "--page", page])[0];
        json!([knob["name"], knob["label"], knob["source"], knob["file"]])
    };
    assert_eq!(first("index.html"), json!(["gap", "Gutter", "editmode", "index.html"]));
    assert_eq!(first("Card one.dc.html"), json!(["rows", "Rows", "component", "Card one.dc.html"]));

    let save = bed.json(&["knobs", "set", "gap=20", "grain=on"]);
    bed.json(&["knobs", "set", "columns=3"]);
    let later = bed.read("index.html");
    assert!(later.contains("\"#e8e0d0\"],\n  \"grain\": true\n}"), "{later}");
    bed.json(&["undo", save["id"].as_str().unwrap()]);
    assert_eq!(bed.read("index.html"), IN_STATE.replace("\"columns\": 2", "\"columns\": 3"));
    bed.json(&["redo"]);
    assert_eq!(bed.read("index.html"), later);

    bed.json(&["knobs", "set", "rows=7", "--page", "Card one.dc.html"]);
    assert_eq!(bed.read("Card one.dc.html"), COMPONENT.replace(": 4}", ": 7}"));
    bed.json(&["undo"]);
    assert_eq!(bed.read("Card one.dc.html"), COMPONENT);
}

#[test]
fn what_is_saved_while_a_job_works_outlasts_the_job_and_its_undo() {
    let bed = Bed::new(Runner::Claude);
    let scripts = r#"<script data-dc-script data-props='{"rows":{"editor":"int","default":4}}'></script>
<script src="panel.jsx"></script><script>const LOOK = /*EDITMODE-BEGIN*/{ "gap": 12 }/*EDITMODE-END*/;</script>
</body>"#;
    let original = page::HTML.replace("</body>", scripts);
    bed.write("index.html", &original);
    bed.write("panel.jsx", PANEL);
    let edited = Gate::new();
    bed.model.play(page::edits().hold(&edited));
    let job = bed.start_tweak();
    edited.wait_until_reached();
    let save = bed.json(&["knobs", "set", "gap=20", "grain=on", "rows=7"]);
    let saved = original.replace(":4}", ":7}").replace(": 12 }", r#": 20, "grain": true }"#);
    edited.open();

    assert_eq!(bed.finished(&job)["status"], "applied");
    let both = bed.read("index.html");
    assert!(
        both.starts_with(saved.split("</body>").next().unwrap()) && both.contains("Breathing room"),
        "{both}"
    );
    bed.json(&["undo", &job]);
    assert_eq!(bed.read("index.html"), saved);
    bed.json(&["undo", save["id"].as_str().unwrap()]);
    assert_eq!(bed.read("index.html"), original);
}

#[test]
fn a_block_in_react_state_is_driven_and_saved_with_no_reload() {
    let bed = bed_with(IN_STATE);
    bed.write("react.js", react());
    let window = Window::open(&bed);
    window.see_in_preview(HEADING, "3 undefined");
    window.in_preview("window.isSameDocument = true");
    window.click("button", "Tweaks");
    window.drag("Gutter", 1.0);
    window.click("radio", "Three");
    window.click("radio", "#802010");
    let style = "((style) => `${style.padding} ${style.color}`)(document.querySelector('h1').style)";
    window.see_in_preview(style, "40px rgb(128, 32, 16)");
    window.see_in_preview(HEADING, "4 undefined");
    window.screenshot("editmode");

    window.click("button", "Save");
    window.see("Saved 3 knobs");
    let saved = IN_STATE.replace(": 12,", ": 40,").replace(": 2,", ": 3,");
    assert_eq!(bed.read("index.html"), saved.replace("#203040", "#802010").replace("#e8e0d0", "#ffe0c0"));
    window.click("button", "Undo");
    window.see_in_preview(style, "12px rgb(32, 48, 64)");
    window.click("switch", "Grain");
    window.see_in_preview(HEADING, "3 true");
    assert_eq!(window.in_preview("window.isSameDocument"), true);
}

#[test]
fn a_block_that_is_read_once_reloads_in_place_and_its_own_panel_only_makes_drafts() {
    let bed = bed_with(PLAIN);
    let window = Window::open(&bed);
    window.see_in_preview(HEADING, "Tide tables");
    window.in_preview("void scrollTo(0, 500)");
    window.click("button", "Tweaks");
    window.fill("Title", "</script>*/");
    window.see_in_preview(HEADING, "</script>*/");
    window.see_in_preview("scrollY", 500);

    // The driver misses what it clicks in a frame that is scrolled.
    window.in_preview("void scrollTo(0, 0)");
    window.click("switch", "Show the page’s own panel");
    window.click_in_preview("button:not([hidden])");
    window.see("2 changed");
    let drafts =
        || bed.json(&["knobs"]).as_array().unwrap().iter().map(|it| it["draft"].clone()).collect::<Vec<_>>();
    window.wait("the drafts", || (drafts() == ["</script>*/", "loud"]).then_some(()));
    assert_eq!(bed.read("index.html"), PLAIN);
    window.quit();

    let window = Window::open(&bed);
    window.see_in_preview(HEADING, "</script>*/");
    window.click("button", "Tweaks");
    window.click("button", "Reset");
    window.see_in_preview(HEADING, "Tide tables");
}

#[test]
fn a_component_gets_all_its_values_once_its_runtime_has_started() {
    let bed = bed_with(COMPONENT);
    let window = Window::open(&bed);
    window.see_in_preview("document.title", "Root 4 true");
    window.click("button", "Tweaks");
    window.fill("Rows value", "6");
    window.press(&[key::ENTER]);
    window.click("switch", "Show notes");
    window.see_in_preview("document.title", "Root 6 false");
    window.click("button", "Save");
    window.see("Saved 2 knobs");
    assert_eq!(bed.read("index.html"), COMPONENT.replace(": 4}", ": 6}").replace(": true}", ": false}"));
}

#[test]
fn a_page_that_expects_root_properties_gets_them_and_follows_a_preset() {
    let bed = bed_with(
        r#"<!doctype html><h1 style="padding: calc(var(--ocd-tweak-page-gap, 0) * 1px); order: var(--ocd-tweak-wide)">Tides</h1>
<script>const LOOK = /*EDITMODE-BEGIN*/{ "pageGap": 12, "wide": true }/*EDITMODE-END*/;</script>"#,
    );
    let style =
        "((style) => `${style.paddingTop} ${style.order}`)(getComputedStyle(document.querySelector('h1')))";
    let window = Window::open(&bed);
    window.see_in_preview(style, "12px 1");
    window.click("button", "Tweaks");
    window.drag("Page gap", 1.0);
    window.click("switch", "Wide");
    window.see_in_preview(style, "50px 0");

    window.click("button", "Presets");
    window.fill("Name for this look", "Airy");
    window.press(&[key::ENTER]);
    window.see_control("button", "Airy");
    window.click("button", "Reset Page gap");
    window.see_in_preview(style, "12px 0");
    window.click("button", "Airy");
    window.see_in_preview(style, "50px 0");
}

#[test]
fn a_block_in_a_reducer_is_reloaded_and_the_reducer_gets_no_stray_action() {
    let strict = "React.useReducer(() => { throw new Error('Unknown action') }, LOOK)";
    let bed = bed_with(&IN_STATE.replace("React.useState(LOOK)", strict));
    bed.write("react.js", react());
    let window = Window::open(&bed);
    window.see_in_preview(HEADING, "3 undefined");
    window.click("button", "Tweaks");
    window.click("radio", "Three");
    window.see_in_preview(HEADING, "4 undefined");
}
