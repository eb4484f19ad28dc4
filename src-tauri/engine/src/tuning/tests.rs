use serde_json::json;

use super::*;
use crate::os::Home;
use crate::page::tests::path;

const PAGE: &str = "<link rel=stylesheet href=a.css><script src=knobs.js></script>";
const SCRIPT: &str = "dc_set_props({\r
  air: { label: 'Air', type: 'slider', min: 0, max: 2, value: 1, unit: '×', css: '--air' },\r
  mood: { label: 'Mood', type: 'select', options: ['paper', 'ink'], value: 'paper' },\r
  name: { type: 'text', value: document.title },\r
})";
const CSS: &str = ":root { --air: 1 } @media print { :root { --air: 1 } }";

struct Bench {
    folder: tempfile::TempDir,
    store: Store,
    project: Project,
}

impl Bench {
    async fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("dist")).unwrap();
        let project = Project::open(&folder.path().join("dist")).unwrap();
        let bench = Self { store: open_store(&folder).await, project, folder };
        for (name, text) in [("index.html", PAGE), ("about.html", PAGE), ("knobs.js", SCRIPT), ("a.css", CSS)]
        {
            bench.write(name, text);
        }
        bench
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.project.root().join(name), text).unwrap();
    }

    fn texts(&self) -> [String; 2] {
        ["knobs.js", "a.css"].map(|name| std::fs::read_to_string(self.project.root().join(name)).unwrap())
    }

    async fn tuning(&self) -> Tuning<'_> {
        Tuning::open(&self.store, &self.project, &path("index.html"), None).await.unwrap()
    }

    async fn turn(&self, name: &str, value: serde_json::Value) -> Result<()> {
        self.tuning().await.set_draft(name, serde_json::from_value(value).unwrap()).await
    }

    async fn set(&self, values: &[(&str, &str)]) -> Result<Option<Entry>> {
        self.tuning()
            .await
            .set(values.iter().map(|(name, text)| (name.to_string(), text.to_string())).collect(), None)
            .await
    }

    /// The drafts that the window would show, by name.
    async fn drafts(&self, page: &str) -> serde_json::Value {
        let live = json!({ "name": { "type": "text", "value": "Home" }, "late": { "type": "toggle", "value": false } });
        let knobs =
            Tuning::open(&self.store, &self.project, &path(page), Some(live)).await.unwrap().knobs().knobs;
        knobs.into_iter().filter_map(|knob| Some((knob.name, json!(knob.draft?)))).collect()
    }
}

async fn open_store(folder: &tempfile::TempDir) -> Store {
    Store::open(&Home::at(&folder.path().join("home")).unwrap()).await.unwrap()
}

#[tokio::test]
async fn drafts_touch_no_file_survive_a_restart_and_go_with_their_script() {
    let mut bench = Bench::new().await;
    for (name, value) in
        [("air", json!(1.5)), ("mood", json!("ink")), ("late", json!(true)), ("mood", json!(null))]
    {
        bench.turn(name, value).await.unwrap();
    }
    assert_eq!(bench.turn("air", json!(9)).await.unwrap_err().code, ErrorCode::BadInput);
    bench.store = open_store(&bench.folder).await;
    assert_eq!(bench.drafts("index.html").await, json!({ "air": 1.5, "late": true }));
    assert_eq!(bench.drafts("about.html").await, json!({ "air": 1.5 }));
    assert_eq!(bench.texts(), [SCRIPT, CSS]);

    bench.tuning().await.reset().await.unwrap();
    assert_eq!(bench.drafts("index.html").await, json!({}));
}

#[tokio::test]
async fn a_draft_is_dropped_when_it_is_stale_but_not_while_its_script_is_broken() {
    for (file, text, expected) in [
        ("knobs.js", SCRIPT.replace("max: 2", "max: 1.2"), json!({})),
        ("knobs.js", "dc_set_props({})".to_owned(), json!({})),
        ("a.css", CSS.replace('1', "1.5"), json!({})),
        ("knobs.js", SCRIPT.replace("})", ""), json!({ "air": 1.5 })),
    ] {
        let bench = Bench::new().await;
        bench.turn("air", json!(1.5)).await.unwrap();
        bench.write(file, &text);
        bench.tuning().await;
        bench.write("knobs.js", SCRIPT);
        bench.write("a.css", CSS);
        assert_eq!(bench.drafts("index.html").await, expected, "{text}");
    }
}

#[tokio::test]
async fn save_writes_both_places_as_one_entry_and_keeps_what_it_cannot_write() {
    let bench = Bench::new().await;
    for (name, value) in [("air", json!(1.5)), ("mood", json!("ink")), ("name", json!("Mine"))] {
        bench.turn(name, value).await.unwrap();
    }
    let entry = bench.tuning().await.save().await.unwrap().unwrap();
    assert_eq!((entry.title.as_str(), entry.changes.len()), ("Set Air to 1.5× and Mood to “ink”", 2));
    let script = SCRIPT.replace("value: 1", "value: 1.5").replace("value: 'paper'", "value: 'ink'");
    assert_eq!(bench.texts(), [script, CSS.replacen('1', "1.5", 1)]);

    assert_eq!(bench.drafts("index.html").await, json!({ "name": "Mine" }));
    assert!(bench.tuning().await.save().await.unwrap_err().message.contains("is computed by a script"));
}

#[tokio::test]
async fn set_writes_all_of_its_values_or_none() {
    let bench = Bench::new().await;
    assert_eq!(bench.tuning().await.save().await, Ok(None));
    assert_eq!(bench.set(&[("air", "1.0")]).await, Ok(None));
    assert_eq!(bench.set(&[("air", "2"), ("mood", "loud")]).await.unwrap_err().code, ErrorCode::BadInput);
    let unknown = bench.set(&[("air", "2"), ("ari", "2")]).await.unwrap_err();
    assert_eq!(unknown.fix.unwrap(), "Its knobs are: air, mood.");
    assert_eq!(bench.texts(), [SCRIPT, CSS]);

    bench.turn("air", json!(1.5)).await.unwrap();
    assert_eq!(bench.set(&[("air", "0"), ("air", "2")]).await.unwrap().unwrap().title, "Set Air to 2×");
    assert_eq!(bench.drafts("index.html").await, json!({}));
}

#[tokio::test]
async fn a_generated_file_is_not_saved() {
    let bench = Bench::new().await;
    bench.write("../package.json", r#"{ "scripts": { "build": "vite build" } }"#);
    bench.turn("air", json!(2)).await.unwrap();
    for refusal in [bench.tuning().await.save().await, bench.set(&[("mood", "ink")]).await] {
        assert!(refusal.unwrap_err().message.contains("knobs.js is generated"));
    }
    assert_eq!(bench.texts(), [SCRIPT, CSS]);
}

#[cfg(unix)]
#[tokio::test]
async fn save_writes_through_a_link_and_keeps_it() {
    let bench = Bench::new().await;
    let link = bench.project.root().join("a.css");
    std::fs::rename(&link, link.with_file_name("real.css")).unwrap();
    std::os::unix::fs::symlink("real.css", &link).unwrap();
    bench.set(&[("air", "2")]).await.unwrap();
    assert!(link.is_symlink());
    assert_eq!(bench.texts()[1], CSS.replacen('1', "2", 1));
}

#[tokio::test]
async fn a_preset_survives_a_restart_and_is_applied_as_drafts_where_it_still_fits() {
    let mut bench = Bench::new().await;
    let page = path("index.html");
    let preset =
        |name: &str, values| serde_json::from_value(json!({ "name": name, "values": values })).unwrap();
    for (name, values) in [
        ("Airy", json!({ "air": 0 })),
        (" Airy ", json!({ "air": 2, "mood": "paper" })),
        ("Old", json!({ "air": 9, "gone": true, "mood": "ink" })),
    ] {
        presets::save(&bench.store, &bench.project, &page, preset(name, values)).await.unwrap();
    }
    assert!(presets::save(&bench.store, &bench.project, &page, preset(" ", json!({}))).await.is_err());
    assert!(presets::rename(&bench.store, &bench.project, &page, "Old", "Airy").await.is_err());
    presets::rename(&bench.store, &bench.project, &page, "Old", "Older").await.unwrap();
    bench.store = open_store(&bench.folder).await;

    assert_eq!(bench.tuning().await.apply_preset("Older").await.unwrap(), ["Air", "gone"]);
    assert_eq!(bench.drafts("index.html").await, json!({ "mood": "ink" }));
    assert!(bench.tuning().await.apply_preset("Airy").await.unwrap().is_empty());
    assert_eq!(bench.drafts("index.html").await, json!({ "air": 2.0 }));
    assert_eq!(bench.texts(), [SCRIPT, CSS]);
}

#[tokio::test]
async fn knobs_from_other_tools_follow_a_preset_and_a_stand_in_can_be_set() {
    let bench = Bench::new().await;
    let page = r#"<script data-dc-script data-props='{"rows":{"editor":"int","max":9,"default":4}}'></script>
        <script src=knobs.js></script>"#;
    let script = r#"const LOOK = /*EDITMODE-BEGIN*/{ rows: 2, ink: "rgb(0, 0, 0)", stops: [1] }/*EDITMODE-END*/;
        <TweakToggle value={look.grain} onChange={(on) => put("grain", on)} />"#;
    bench.write("index.html", page);
    bench.write("knobs.js", script);
    let values =
        json!({ "rows": 3, "ink": "#0a141e", "stops": "[2,3]", "grain": false, "rows@index.html": 10 });
    let preset = serde_json::from_value(json!({ "name": "Look", "values": values })).unwrap();
    presets::save(&bench.store, &bench.project, &path("index.html"), preset).await.unwrap();

    assert_eq!(bench.tuning().await.apply_preset("Look").await.unwrap(), ["Rows"]);
    bench.tuning().await.save().await.unwrap();
    let saved = script.replace(": 2", ": 3").replace("0, 0, 0", "10, 20, 30").replace("[1]", "[2, 3]");
    assert_eq!(bench.texts()[0], saved);

    bench.set(&[("grain", "off")]).await.unwrap();
    assert_eq!(bench.texts()[0], saved.replace("3]", "3], \"grain\": false"));
}
