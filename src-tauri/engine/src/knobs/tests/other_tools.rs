//! EDITMODE blocks and Design Components.

use serde_json::{Value, json};

use super::*;
use crate::model::{Control, KnobSource};

pub fn block(members: &str) -> String {
    format!("const LOOK = /*EDITMODE-BEGIN*/{{{members}}}/*EDITMODE-END*/;")
}

pub fn script(code: &str) -> String {
    format!("<script type=\"text/babel\">\n{code}\n</script>")
}

pub fn component(props: &Value, quote: char) -> String {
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

pub const PANEL: &str = r##"const FACES = [{ value: "a", label: "Serif" }, { value: "b", label: "Sans" }];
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

pub const MEMBERS: &str = r##"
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
    assert_eq!(set(&script(&block("ink: '#123'")), "ink", "red").unwrap(), script(&block("ink: '#ff0000'")));
    check("mood", "12", r#""calm""#, r#""12""#);
    check("grain", "off", r#""gap": 12"#, "\"gap\": 12,\n  \"grain\": false");
}

#[test]
fn an_added_key_goes_in_and_out_without_harm_to_its_neighbours() {
    let with_grain = |members: &str, text: &str| {
        let values = [("editmode grain #1".to_owned(), text.as_bytes())].into();
        String::from_utf8(with_members(&path("a.ts"), block(members).as_bytes(), &values)).unwrap()
    };
    for (without, with) in [
        ("", r#""grain": 1"#),
        ("gap: (12)", r#"gap: (12),"grain": 1"#),
        (" gap: 12 as number, ", r#" gap: 12 as number, "grain": 1, "#),
    ] {
        assert_eq!([with_grain(without, "1"), with_grain(with, "")], [block(with), block(without)]);
    }
    assert_eq!(with_grain("gap: 12, // Mine.\ngrain: 1, ...more", ""), block("gap: 12, // Mine.\n ...more"));
}

#[test]
fn markers_around_declared_knobs_give_no_second_set() {
    let html = format!("<script>dc_set_props(/*EDITMODE-BEGIN*/{{ {AIR} }}/*EDITMODE-END*/)</script>");
    assert_eq!(names(&read_html(&html)), ["air"]);
    let saved = set(&html, "air", "2").unwrap();
    let page = Page::read(&site(&[("index.html", &saved)]), &path("index.html")).unwrap();
    assert!(only_values_differ(&page, html.as_bytes()));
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

pub fn props() -> Value {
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
    assert_eq!(summary(&read_html(&bundle.replace("</script>", "</SCRIPT>"))), expected);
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
        (&list, "stops", "[[[[1]]]]", "JSON that nests at most 3 deep"),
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

#[test]
fn a_root_property_is_named_as_the_page_expects() {
    let html = script(&format!("{} 'var(--ocd-tweak-hero-font-size)'", block("'hero.fontSize': 1, gap: 2")));
    let properties = read_html(&html).knobs.into_iter().map(|found| found.knob.foreign.unwrap().property);
    assert_eq!(properties.collect::<Vec<_>>(), [Some("--ocd-tweak-hero-font-size".to_owned()), None]);
}
