use serde_json::json;

use super::*;
use crate::model::Control;

#[test]
fn a_call_is_found_however_it_is_written() {
    for (name, source) in [
        ("a.js", "dc_set_props({ ENTRY })"),
        ("a.js", "\u{feff}window.dc_set_props?.({ /* it's */ ENTRY, // }\n })"),
        ("a.js", "onload = () => globalThis['dc_set_props']({ ENTRY })"),
        ("a.js", "dc_set_props({ 'air': { 'type': `slider`, min: -1, max: +2, value: (1), other: f() } })"),
        ("a.ts", "const p = <Props>(window as any).dc_set_props!({ ENTRY } as const satisfies Knobs)"),
        (
            "a.tsx",
            "export function A(): Node { useEffect(() => { dc_set_props({ ENTRY }) }); return <p>It's</p> }",
        ),
        ("a.html", "<script type='text/babel'>dc_set_props({ ENTRY }); <p/></script>"),
        ("a.svelte", "<script lang='ts'>let a: number; dc_set_props({ ENTRY })</script>{#if a < 2}It's{/if}"),
        ("a.astro", "---\nconst a = 1\n---\n<Layout /><script>dc_set_props({ ENTRY })</script>"),
    ] {
        let reading = read_at(&site(&[(name, &source.replace("ENTRY", AIR))]), name);
        assert_eq!((names(&reading), messages(&reading)), (vec!["air"], vec![]), "{source}");
    }
}

#[test]
fn a_call_that_never_runs_declares_nothing() {
    for decoy in [
        "<p>Don't call CALL</p>",
        "<!-- <script>CALL</script> -->",
        "<script>// CALL\n/* CALL */ a = 'CALL'; b = `CALL`; other.CALL; my_CALL</script>",
        "<template><script>CALL</script></template>",
        "<textarea><script>CALL</script></textarea>",
        "<script type='text/plain'>CALL</script>",
        "<script src='gone.js'>CALL</script>",
    ] {
        let decoy = decoy.replace("CALL", r#"dc_set_props({ no: { type: "toggle", value: true } })"#);
        let reading = read_html(&format!("{decoy}{}", page_with(AIR, "")));
        assert_eq!((names(&reading), messages(&reading)), (vec!["air"], vec![]), "{decoy}");
    }
}

#[test]
fn a_bad_entry_is_explained_and_hides_no_other() {
    for (entry, fault) in [
        ("3", "must be an object"),
        ("{ type: 'dial', value: 1 }", "needs a \"type\" of slider, select, color, toggle or text"),
        ("{ type: 'slider', value: 1 }", "needs a number for each"),
        ("{ type: 'slider', min: 2, max: 2, value: 2 }", "needs a \"min\" below its \"max\""),
        ("{ type: 'slider', min: 0, max: 1e999, value: 2 }", "needs a number for each"),
        ("{ type: 'slider', min: 0, max: 1, step: 0, value: 1 }", "needs a \"step\""),
        ("{ type: 'slider', min: 0, max: 1, step: 2, value: 1 }", "needs a \"step\""),
        ("{ type: 'slider', min: 0, max: 1, value: 3 }", "has the value 3, but takes a number from 0 to 1"),
        ("{ type: 'slider', min: 0, max: 1, value: '1' }", "has the value “1”"),
        ("{ type: 'select', options: [1], value: 1 }", "needs \"options\""),
        ("{ type: 'select', options: ['a', 'a'], value: 'a' }", "has the option “a” twice"),
        (
            "{ type: 'select', options: ['a', 'b'], value: 'c' }",
            "has the value “c”, but takes one of “a”, “b”",
        ),
        ("{ type: 'color', value: 'red' }", "has the value “red”, but takes a hex colour"),
        ("{ type: 'toggle' }", "needs a \"value\": true or false"),
        ("{ type: 'text', value: '', css: 'color' }", "must name one custom property"),
        ("{ type: 'text', value: document.title }", "is computed by a script"),
        ("{ ...base, value: 1 }", "is computed by a script"),
    ] {
        let reading = read_html(&page_with(&format!("bad: {entry}, {AIR}"), ""));
        assert_eq!(names(&reading), ["air"], "{entry}");
        let [message] = &messages(&reading)[..] else { panic!("{entry}") };
        assert!(message.starts_with(&format!("index.html, line 2: “bad” {fault}")), "{message}");
    }
}

#[test]
fn a_step_is_chosen_to_suit_the_range() {
    for (max, step) in [(100.0, 1.0), (10.0, 1.0), (2.0, 0.1), (1.0, 0.1), (0.2, 0.01)] {
        let reading =
            read_html(&page_with(&format!("a: {{ type: 'slider', min: 0, max: {max}, value: 0 }}"), ""));
        assert_eq!(reading.knobs[0].knob.control, Control::Slider { min: 0.0, max, step });
    }
}

#[test]
fn calls_merge_by_name_and_a_name_in_two_places_cannot_be_saved() {
    let html = format!("<script src=a.js></script><script src=a.js></script>{}", page_with(AIR, ""));
    let script =
        format!("dc_set_props({{ on: {{ type: 'toggle', value: !0 }} }});\ndc_set_props({{ {AIR} }})");
    let reading = read_at(&site(&[("index.html", &html), ("a.js", &script)]), "index.html");
    assert_eq!(names(&reading), ["on", "air"]);
    assert_eq!(
        messages(&reading),
        ["index.html, line 2: “air” is declared twice; the first time is in a.js."]
    );
    assert!(reading.knobs[0].writes(&KnobValue::Flag(false)).is_ok());
    assert!(reading.knobs[1].writes(&KnobValue::Number(2.0)).unwrap_err().message.contains("declared twice"));
}

#[test]
fn a_broken_script_is_named_and_hides_no_other() {
    let reading = read_html(&format!("<script>\n\ndc_set_props({{ a: }})</script>{}", page_with(AIR, "")));
    assert_eq!(names(&reading), ["air"]);
    assert!(messages(&reading)[0].starts_with("index.html, line 3: A script has a syntax error"));
}

#[test]
fn the_running_page_fills_in_what_is_computed_and_nothing_else() {
    let entries = format!(
        "{AIR}, title: {{ type: 'text', value: f() }}, on: {{ type: 'toggle', label: t(), value: true }}, ...more"
    );
    let page = Page::read(&site(&[("index.html", &page_with(&entries, ""))]), &path("index.html")).unwrap();
    let live = json!({
        "air": { "type": "text", "value": "forged" },
        "title": { "type": "text", "value": "Hello" },
        "on": { "type": "toggle", "label": "Marche", "value": false },
        "extra": { "type": "color", "value": "#abc" },
        "junk": null,
        "__proto__": { "type": "toggle", "value": true },
    });
    let reading = read(&page, Some(&live));
    let seen = reading
        .knobs
        .iter()
        .map(|Found { knob, .. }| (knob.label.as_str(), knob.value.clone(), knob.unsavable.is_none()));
    let expected = [
        ("air", KnobValue::Number(1.0), true),
        ("title", text("Hello"), false),
        ("Marche", KnobValue::Flag(true), true),
        ("extra", text("#abc"), false),
    ];
    assert_eq!(seen.collect::<Vec<_>>(), expected);
    assert_eq!(reading.problems.len(), 2);
    assert_eq!(names(&read(&page, Some(&json!([1, "a"])))), ["air", "on"]);
}

#[test]
fn a_knob_is_bound_to_the_declaration_that_gives_the_base_value() {
    for css in [
        ":root { --air: 7px }",
        ":root { --air: 1px; --air: /* was 1 */ 7px /* px */; }",
        ":root { --air: 7px ! IMPORTANT } :root { --air: 1px }",
        ":root { --air: 7px } html { --air: 1px }",
        "body { --air: 7px } :root { --air: 1px }",
        ":root, [data-theme=light] { --air: 7px } [data-theme=dark], :root.dark { --air: 1px }",
        ":root { --air: 7px } @media (prefers-color-scheme: dark) { :root { --air: 1px } }",
        ":root { a:hover { --air: 1px } --air: 7px; @media (min-width: 40em) { --air: 1px } &.dark { --air: 1px } }",
        ":root { --air: 7px } @layer base { :root { --air: 1px } }",
        "@media print { :root { --air: 1px } } @layer base { :root { --air: 7px } }",
        "@theme { --air: 7px } .dark { --air: 1px }",
        ".card { --air: 7px } .card:hover { --air: 1px }",
        "@import 'first.css'; :root { --air: 7px } /* :root { --air: 1px } */ a { content: '--air: 1px' }",
        "@import 'first.css' print; @layer a { :root { --air: 7px } }",
        ":root { --air: 7px }</style><link rel=stylesheet media=print href=first.css><style>",
        ":root { --air: 1px }</style><style media=screen>:root { --air: 7px }",
    ] {
        let files =
            site(&[("index.html", &page_with(BOUND_AIR, css)), ("first.css", ":root { --air: 1px }")]);
        let saved = save(&files, "index.html", "air", &KnobValue::Number(9.5)).unwrap();
        assert_eq!(read_at(&files, "index.html").knobs[0].knob.value, KnobValue::Number(7.0), "{css}");
        let expected = page_with(&BOUND_AIR.replace("value: 1", "value: 9.5"), &css.replace("7px", "9.5px"));
        assert_eq!(saved, site(&[("index.html", &expected), ("first.css", ":root { --air: 1px }")]), "{css}");
    }
}

#[test]
fn a_binding_that_save_would_damage_is_unsavable() {
    let twin = format!("{}, {BOUND_AIR}", BOUND_AIR.replacen("air", "first", 1));
    for (entries, css, reason) in [
        (BOUND_AIR, "", "No stylesheet of this page declares --air"),
        (BOUND_AIR, ":root { --air: calc(1 * var(--b)) }", "--air is “calc(1 * var(--b))” in index.html"),
        (&twin, ":root { --air: 1 }", "“first” already drives --air"),
    ] {
        let error =
            save(&site(&[("a.html", &page_with(entries, css))]), "a.html", "air", &KnobValue::Number(2.0));
        assert!(error.unwrap_err().message.contains(&reason.replace("index", "a")), "{reason}");
    }
}

#[test]
fn a_file_that_is_not_utf8_is_read_but_never_written() {
    let bytes = [b"<p>caf\xe9</p>", page_with(AIR, "").as_bytes()].concat();
    assert_eq!(slots(&path("index.html"), &bytes), []);
    let files = Site::from([(path("index.html"), bytes)]);
    let error = save(&files, "index.html", "air", &KnobValue::Number(2.0)).unwrap_err();
    assert!(error.message.contains("index.html is not UTF-8"), "{error}");
}

#[test]
fn files_as_people_save_them_give_the_same_knobs() {
    let html = "<link rel=stylesheet href=a.css>\n<script>\ndc_set_props({\n  air: { type: 'slider', min: 0, max: 2, value: 1, css: '--air' },\n  \
        face: { type: 'select', options: ['\"A B\", serif', 'cursive'], value: 'cursive', css: '--face' },\n})\n</script>\n";
    let css = ":root {\n  --air: 0.5rem;\n  --face: \"A B\", serif;\n}\n";
    let knobs = |html: &str, css: &str| -> Vec<Knob> {
        let reading = read_at(&site(&[("index.html", html), ("a.css", css)]), "index.html");
        reading.knobs.into_iter().map(|found| found.knob).collect()
    };
    let clean = knobs(html, css);
    assert_eq!([&clean[0].value, &clean[1].value], [&KnobValue::Number(0.5), &text("\"A B\", serif")]);
    assert_eq!(knobs(&html.replace('\n', "\r\n"), &css.replace('\n', "\r\n")), clean);
    assert_eq!(knobs(&format!("\u{feff}{html}"), &format!("\u{feff}{css}")), clean);
    assert_eq!(knobs(&html.replace("script>", "SCRIPT>").replace("link rel", "LINK REL"), css), clean);
    assert_eq!(knobs(html, ":root{--air:.5rem;--face:'A B',serif}"), clean);
}
