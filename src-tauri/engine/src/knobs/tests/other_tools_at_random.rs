//! Seeded properties of EDITMODE blocks and Design Components, and fuzzing of their readers.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::other_tools::{MEMBERS, PANEL, block, component, props, script};
use super::saving::{awkward_text, pieces};
use super::*;

/// A page whose one knob, `k`, holds `old`: the text before that value, the value, and the text after it.
fn pages_around(old: Value) -> impl Strategy<Value = [String; 3]> {
    let editor = if old == "old" { "text" } else { "other" };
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

fn any_json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i32>().prop_map(Value::from),
        awkward_text().prop_map(Value::from)
    ];
    leaf.prop_recursive(2, 4, 2, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            (awkward_text(), inner).prop_map(|(key, item)| json!({ key: item }))
        ]
    })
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
    fn any_list_reads_back(page in pages_around(json!([777])), items in prop::collection::vec(any_json(), 0..3)) {
        let written = check_round_trip(&page, &text(&Value::from(items).to_string()));
        prop_assert!(!written.contains(['<', '\n', '\r']) && !written.contains("*/"));
    }

    #[test]
    fn any_colour_reads_back(page in pages_around("#777777".into()), rgb in 0..1_u32 << 24) {
        check_round_trip(&page, &text(&format!("#{rgb:06x}")));
    }

    #[test]
    fn any_text_is_added_under_a_missing_key_and_taken_out_again(typed in awkward_text()) {
        let panel = r#"<TweakText value={v.k} onChange={k => put("k", k)} />"#;
        let files = site(&[("index.html", &script(&format!("{}{panel}", block("\r\n  gap: 12 // Why.\r\n"))))]);
        let saved = save(&files, "index.html", "k", &text(&typed)).unwrap();
        let found = read_at(&saved, "index.html").knobs.remove(0);
        prop_assert!(found.holds(&text(&typed)));
        let undoing = found.writes(&text("")).unwrap().into_iter().map(|it| SlotValue { text: String::new(), ..it });
        prop_assert_eq!(write(&saved, undoing.collect()), files);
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
