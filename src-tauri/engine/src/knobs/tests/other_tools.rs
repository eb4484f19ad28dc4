//! EDITMODE blocks and Design Components.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::saving::{awkward_text, pieces};
use super::*;
use crate::model::{Control, KnobSource};

fn block(members: &str) -> String {
    format!("const LOOK = /*EDITMODE-BEGIN*/{{{members}}}/*EDITMODE-END*/;")
}

fn script(code: &str) -> String {
    format!("<script type=\"text/babel\">\n{code}\n</script>")
}

fn component(props: &Value, quote: char) -> String {
    let json = props.to_string().replace('&', "&amp;");
    let json = if quote == '"' { json.replace('"', "&quot;") } else { json.replace('\'', "&#39;") };
    format!(
        "<x-dc>é</x-dc>\n<script type=\"text/x-dc\" data-dc-script\n data-props={quote}{json}{quote}></script>"
    )
}

/// One line a knob, with all that the window shows of it.
fn summary(reading: &Reading) -> Vec<String> {
    let line = |Found { knob, .. }: &Found| {
        let control = match &knob.control {
            Control::Slider { min, max, step } => format!("{min}..{max} by {step}"),
            Control::Select { .. } => knob.foreign.as_ref().unwrap().option_labels.join("|"),
            other => format!("{other:?}"),
        };
        let group = knob.group.as_ref().map(|group| format!("{group}/")).unwrap_or_default();
        format!("{}: {group}{} = {}, {control}", knob.name, knob.label, describe(knob, &knob.value))
    };
    reading.knobs.iter().map(line).collect()
}

fn set(html: &str, name: &str, typed: &str) -> Result<String> {
    let value = parse(&read_html(html).find(name).unwrap().knob, typed)?;
    let saved = save(&site(&[("index.html", html)]), "index.html", name, &value)?;
    Ok(String::from_utf8(saved[&path("index.html")].clone()).unwrap())
}

#[test]
fn with_nothing_else_to_go_on_the_value_chooses_the_control() {
    let members = r##""gap": 12, "accentHue": 18, "glow_level": 0.9, "tilt": -3, "ink": "#203040", "tone": "silver",
        "wide": true, "stops": [1, 2], "none": null, "sum": 1 + 2"##;
    let reading = read_html(&script(&block(members)));
    let expected = [
        "gap: Gap = 12, 0..50 by 1",
        "accentHue: Accent hue = 18, 0..360 by 1",
        "glow_level: Glow level = 0.9, 0..2 by 0.02",
        "tilt: Tilt = -3, -10..10 by 1",
        "ink: Ink = #203040, Color",
        "tone: Tone = “silver”, Text",
        "wide: Wide = on, Toggle",
        "stops: Stops = “[1,2]”, Text",
    ];
    assert_eq!(summary(&reading), expected);
    assert!(reading.knobs.iter().all(|found| found.knob.source == KnobSource::Editmode));
    assert_eq!(messages(&reading), ["index.html, line 3: “sum” in the EDITMODE block is not a plain value."]);
}

#[test]
fn a_block_is_found_however_it_is_written_and_an_example_is_not() {
    let decoys = r#"// const SAMPLE = /*EDITMODE-BEGIN*/{
        //   "decoy": 1
        // }/*EDITMODE-END*/;
        const help = '/*EDITMODE-BEGIN*/{ "decoy": 1 }/*EDITMODE-END*/';"#;
    for code in [
        r#"useTweaks(/*EDITMODE-BEGIN*/{"gap":12}/*EDITMODE-END*/)"#,
        "window.T = /* EDITMODE-BEGIN */ { gap: 12, /* why */ } /* EDITMODE-END */",
        "/*EDITMODE-BEGIN*/\nconst T = {\n  // why\n  'gap': 12,\n};\n/*EDITMODE-END*/",
        r#"var T = /*EDITMODE-BEGIN*/{"gap":12}; var other = { decoy: 1 };"#,
    ] {
        let html = format!("<!-- {} -->{}", block("decoy: 1"), script(&format!("{decoys}\n{code}")));
        assert_eq!(summary(&read_html(&html)), ["gap: Gap = 12, 0..50 by 1"], "{code}");
        assert_eq!(set(&html, "gap", "400").unwrap(), html.replace("12", "400"));
    }
    let empty = read_html(&script("/*EDITMODE-BEGIN*/ /*EDITMODE-END*/ f({ decoy: 1 })"));
    assert_eq!(messages(&empty), ["index.html, line 2: An EDITMODE block holds no object."]);
}

const PANEL: &str = r##"const FACES = [{ value: "a", label: "Serif" }, { value: "b", label: "Sans" }];
    const Panel = () => <TweaksPanel>
      <TweakSection label="Size &amp; space" />
      <TweakSlider label="Gutter" min={4} max={40} unit="px" value={v.gap} onChange={n => put("gap", n)} />
      <TweakSlider label="Fade" value={v["fade"]} onChange={fade => put({ fade })} />
      <TweakSlider label="Zoom" min={50} max={200} value={v.zoom * 100} onChange={n => put("zoom", n / 100)} />
      <TweakSlider label="Plain state" value={risk} onChange={setRisk} />
      <TweakSection title="Look">
        <TweakRadio label="Columns" options={[2, 3]} value={v.cols} onChange={n => put("cols", n)} />
        <TweakSelect label="Face" options={FACES} value={v.face} onChange={n => put("face", n)} />
        <TweakSelect label="Mood" options={Object.keys(MOODS)} value={v.mood} onChange={n => put("mood", n)} />
        <TweakColor label="Inks" options={[["#111", "#222"], ["#333", "#444"]]} value={v.inks} onChange={n => put("inks", n)} />
        <TweakToggle label="Grain" value={v.grain ?? true} onChange={n => put("grain", n)} />
        <TweakButton label="Shuffle" onClick={shuffle} />
      </TweakSection>
      <input type="range" min="1" max="9" step="2" value={v.rings} onChange={e => put("rings", +e.target.value)} />
    </TweaksPanel>;"##;

const MEMBERS: &str = r##"
  "rings": 3, "inks": ["#111", "#222"], "mood": "calm", "face": "c", "cols": 2, "zoom": 1, "fade": 120, "gap": 12
"##;

#[test]
fn the_panels_jsx_gives_labels_ranges_options_and_order() {
    let html =
        format!("{}<script type='text/babel' src='the%20panel.jsx'></script>", script(&block(MEMBERS)));
    let reading = read_at(&site(&[("index.html", &html), ("the panel.jsx", PANEL)]), "index.html");
    let expected = [
        "gap: Size & space/Gutter = 12px, 4..40 by 1",
        "fade: Size & space/Fade = 120, 0..120 by 1",
        "zoom: Size & space/Zoom = 1, 0..2 by 0.02",
        "cols: Look/Columns = “2”, 2|3",
        "face: Look/Face = “c”, c|Serif|Sans",
        "mood: Look/Mood = “calm”, Text",
        r##"inks: Look/Inks = “["#111","#222"]”, ["#111","#222"]|["#333","#444"]"##,
        "grain: Look/Grain = on, Toggle",
        "rings: Rings = 3, 1..9 by 2",
    ];
    assert_eq!(summary(&reading), expected);
}

#[test]
fn a_schema_gives_ranges_and_options_and_a_script_may_be_the_page() {
    let schema = r#"const S = /*TWEAK-SCHEMA-BEGIN*/{ gap: { kind: "number", min: 4, max: 40, step: 2, unit: "px" },
        mood: { kind: "enum", options: ["calm", "loud"] }, gone: { kind: "boolean" } }/*TWEAK-SCHEMA-END*/;"#;
    let code = format!("{schema}{}", block("gap: 12, mood: 'calm', wide: false,"));
    let expected =
        ["gap: Gap = 12px, 4..40 by 2", "mood: Mood = “calm”, calm|loud", "wide: Wide = off, Toggle"];
    assert_eq!(summary(&read_at(&site(&[("App.jsx", &code)]), "App.jsx")), expected);
}

#[test]
fn a_save_keeps_the_json_type_and_adds_a_missing_key() {
    let html = script(&format!("{}{PANEL}", block(MEMBERS)));
    let check = |name, typed, old: &str, new: &str| {
        assert_eq!(set(&html, name, typed).unwrap(), html.replacen(old, new, 1));
    };
    check("cols", "3", r#""cols": 2"#, r#""cols": 3"#);
    check("inks", r##"["#333","#444"]"##, r##"["#111", "#222"]"##, r##"["#333", "#444"]"##);
    let tinted = script(&block("ink: 'rgba(1, 2, 3, 0.5)'"));
    assert_eq!(set(&tinted, "ink", "#0a141e80").unwrap(), tinted.replace("1, 2, 3", "10, 20, 30"));
    check("mood", "12", r#""calm""#, r#""12""#);
    check("grain", "off", r#""gap": 12"#, "\"gap\": 12,\n  \"grain\": false");
}

#[test]
fn copies_in_one_file_are_saved_together_and_blocks_in_two_files_apart() {
    let twice = script(&block("gap: 12")).repeat(2);
    assert_eq!(names(&read_html(&twice)), ["gap"]);
    assert_eq!(set(&twice, "gap", "13").unwrap(), twice.replace("12", "13"));

    let page = "<script src=a.jsx></script><script src=b.jsx></script>";
    let files = site(&[("index.html", page), ("a.jsx", &block("gap: 1")), ("b.jsx", &block("gap: 2"))]);
    let saved = save(&files, "index.html", "gap@b.jsx", &KnobValue::Number(3.0)).unwrap();
    assert_eq!(
        saved,
        site(&[("index.html", page), ("a.jsx", &block("gap: 1")), ("b.jsx", &block("gap: 3"))])
    );
}

fn props() -> Value {
    json!({
        "$preview": { "width": 900 },
        "showNotes": { "editor": "boolean", "default": true, "section": "Display" },
        "mood": { "editor": "enum", "options": ["calm", "R&B"], "default": "calm", "label": "It's “the” mood" },
        "rows": { "editor": "int", "min": 1, "max": 9, "default": 4 },
        "gap": { "editor": "range", "min": 0, "max": 2, "step": 0.1, "unit": "em", "default": 1.5 },
        "ink": { "editor": "color", "default": "#203040" },
        "title": { "editor": "text" },
        "items": { "editor": null, "default": [] },
    })
}

#[test]
fn a_components_props_are_knobs() {
    let expected = [
        "showNotes: Display/Show notes = on, Toggle",
        "mood: It's “the” mood = “calm”, calm|R&B",
        "rows: Rows = 4, 1..9 by 1",
        "gap: Gap = 1.5em, 0..2 by 0.1",
        "ink: Ink = #203040, Color",
        "title: Title = “”, Text",
    ];
    for quote in ['"', '\''] {
        let html = component(&props(), quote);
        assert_eq!(summary(&read_html(&html)), expected);
        let mut changed = props();
        changed["mood"]["default"] = "R&B".into();
        assert_eq!(set(&html, "mood", "R&B").unwrap(), component(&changed, quote));
        assert!(set(&html, "title", "x").unwrap_err().message.contains("no \"default\""));
    }
    let bundled = Value::from(component(&props(), '"')).to_string().replace("</", "<\\/");
    let bundle = format!("<script type=\"__bundler/template\">{bundled}</script>");
    assert_eq!(summary(&read_html(&bundle)), expected);
    assert!(set(&bundle, "rows", "5").unwrap_err().message.contains("standalone export"));

    let broken = read_html("<script data-dc-script data-props='{gap: 1}'></script>");
    assert_eq!(messages(&broken), ["index.html, line 1: The component's data-props is not a JSON object."]);
}

#[test]
fn a_wrong_value_is_refused_with_the_allowed_ones() {
    let (panel, component) = (script(&format!("{}{PANEL}", block(MEMBERS))), component(&props(), '"'));
    let list = script(&block("stops: [1, 2]"));
    for (html, name, typed, allowed) in [
        (&panel, "gap", "41", "a number from 4 to 40"),
        (&panel, "zoom", "wide", "a number"),
        (&panel, "zoom", "NaN", "a number"),
        (&panel, "cols", "4", "one of “2”, “3”"),
        (&list, "stops", "3", "JSON such as “[1,2]”"),
        (&component, "rows", "1.5", "a whole number from 1 to 9"),
        (&component, "mood", "loud", "one of “calm”, “R&B”"),
        (&component, "showNotes", "maybe", "true or false"),
    ] {
        let message = set(html, name, typed).unwrap_err().message;
        assert!(message.contains(&format!("takes {allowed}, not")), "{message}");
    }
}

#[test]
fn line_endings_a_bom_and_upper_case_tags_change_nothing() {
    for clean in [script(&format!("{}{PANEL}", block(MEMBERS))), component(&props(), '"')] {
        let upper = clean.replace("<script", "<SCRIPT").replace("</script", "</SCRIPT");
        let untidy = format!("\u{feff}{}", upper.replace("data-", "DATA-").replace('\n', "\r\n"));
        assert_eq!(summary(&read_html(&untidy)), summary(&read_html(&clean)));
    }
}

/// A page whose one knob, `k`, holds `old`: the text before that value, the value, and the text after it.
fn pages_around(old: Value) -> impl Strategy<Value = [String; 3]> {
    let editor = if old.is_string() { "text" } else { "float" };
    let props = json!({ "k": { "label": "<é> & 'it'", "editor": editor, "default": old } });
    let written = old.to_string();
    let pages = vec![
        (script(&block(&format!("\n\"k\": {written},\n"))), written.clone()),
        (script(&block(&format!("k: {}", written.replace('"', "'")))), written.replace('"', "'")),
        (component(&props, '"'), written.replace('"', "&quot;")),
        (component(&props, '\''), written),
    ];
    (prop::sample::select(pages), prop::sample::select(&["\n", "\r\n"][..])).prop_map(
        |((page, old), ending)| {
            let page = format!("\u{feff}{page}<p>End</p>").replace('\n', ending);
            let (before, after) = page.split_once(&old).unwrap();
            [before, &old, after].map(String::from)
        },
    )
}

/// Returns what was written in the old value's place.
fn check_round_trip(page: &[String; 3], value: &KnobValue) -> String {
    let saved = save(&site(&[("index.html", &page.concat())]), "index.html", "k", value).unwrap();
    let reading = read_at(&saved, "index.html");
    assert_eq!((names(&reading), &reading.knobs[0].knob.value), (vec!["k"], value));
    let html = std::str::from_utf8(&saved[&path("index.html")]).unwrap();
    html.strip_prefix(&page[0]).and_then(|rest| rest.strip_suffix(&page[2])).unwrap().to_owned()
}

fn almost_a_page() -> impl Strategy<Value = String> {
    #[rustfmt::skip]
    const PIECES: &[&str] = &[
        "<script type=text/babel>", "</script>", "<script data-dc-script data-props=", "<script type=__bundler/template>",
        "/*EDITMODE-BEGIN*/", "/*EDITMODE-END*/", "/*TWEAK-SCHEMA-BEGIN*/", "x=/*EDITMODE-BEGIN*/{", "dc_set_props({", "})", AIR,
        r#"'{"k":{"editor":"int","default":"#, "}}'>", "k:", "k:{kind:'number',min:1e308}", "1e999", "-1e308", "1", "[", "]", "{", "}",
        "<TweakSlider value={v.k} onChange={n=>f('k',n)} ", "max={-1}", "/>", "&quot;", "&#x", "&amp", "\"", "'", ",", ";", "=", "é", "\r\n",
    ];
    pieces(PIECES, 24)
}

/// Pieces alone seldom make a whole script, so most cases are a sound page with a stretch replaced.
fn damaged_page() -> impl Strategy<Value = String> {
    let declared = page_with(&format!("{AIR}, b: {{ type: 'text', value: 'é' }}"), ":root { --air: 1 }");
    let pages = vec![script(&format!("{}{PANEL}", block(MEMBERS))), component(&props(), '"'), declared];
    let damage = prop_oneof![Just(String::new()), awkward_text(), almost_a_page()];
    (prop::sample::select(pages), any::<prop::sample::Index>(), 0..12_usize, damage).prop_map(
        |(page, at, length, damage)| {
            let start = page.floor_char_boundary(at.index(page.len()));
            [&page[..start], &damage, &page[page.floor_char_boundary(start + length)..]].concat()
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_stays_text(page in pages_around("old".into()), typed in awkward_text(), entity in "(&quot;|&#39|&amp=)?") {
        let written = check_round_trip(&page, &text(&(typed + &entity)));
        prop_assert!(!written.contains(['<', '\n', '\r']) && !written.contains("*/"));
    }

    #[test]
    fn any_number_reads_back(page in pages_around(777.into()), number in prop_oneof![-1e9..1e9, -1e-9..1e-9]) {
        check_round_trip(&page, &KnobValue::Number(number));
    }

    #[test]
    fn any_file_is_read_and_its_knobs_take_their_own_values(code in prop_oneof![almost_a_page(), damaged_page()]) {
        for name in ["a.html", "a.jsx", "a.ts"] {
            let reading = read_at(&site(&[(name, &code)]), name);
            messages(&reading);
            for found in reading.knobs.iter().filter(|found| found.knob.unsavable.is_none()) {
                prop_assert!(found.writes(&found.knob.value).is_ok(), "{}", found.knob.name);
            }
            let slots = slots(&path(name), code.as_bytes());
            prop_assert!(slots.is_sorted_by(|a, b| a.range.end <= b.range.start));
        }
    }
}

#[test]
fn endless_type_arguments_are_refused_at_once() {
    for opening in ["a<", "a < ", "a<()=>", "a<{;},"] {
        let code = format!("dc_set_props({{}}); {}", opening.repeat(20_000));
        assert!(messages(&read_at(&site(&[("a.ts", &code)]), "a.ts"))[0].contains("too large"), "{opening}");
    }
    let comparisons = format!("dc_set_props({{ {AIR} }});{}", "if (a < b) c = a < b;".repeat(2_000));
    assert_eq!(names(&read_at(&site(&[("a.ts", &comparisons)]), "a.ts")), ["air"]);
}
