use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const EVERY_TYPE: &str = "air: { type: 'slider', min: -2, max: 2, value: 1, unit: '×', css: '--air' },
    on: { type: 'toggle', value: false, css: '--on' }, ink: { type: 'color', value: '#000', css: '--ink' },
    mood: { type: 'select', options: ['paper', 'it\\'s'], value: 'paper' }, face: { type: 'text', value: 'serif', css: '--face' }";
const EVERY_PROPERTY: &str = ":root{--air:1em;--on:0;--ink:#000;--face:serif}";

fn every_type() -> Site {
    site(&[("index.html", &page_with(EVERY_TYPE, EVERY_PROPERTY))])
}

#[test]
fn a_typed_value_is_written_in_the_sources_own_style() {
    for (name, typed, script, css) in [
        ("air", "-0.25", ("value: 1,", "value: -0.25,"), ("1em", "-0.25em")),
        ("air", "2×", ("value: 1,", "value: 2,"), ("1em", "2em")),
        ("air", "-0em", ("value: 1,", "value: 0,"), ("1em", "0em")),
        ("on", "ON", ("false", "true"), ("--on:0", "--on:1")),
        ("ink", "#D9480F", ("'#000'", "'#D9480F'"), ("#000", "#D9480F")),
        ("mood", "it's", ("value: 'paper'", "value: 'it\\'s'"), ("", "")),
        ("face", " 'A;B', serif ", ("'serif'", "'\\'A;B\\', serif'"), ("serif", "'A;B', serif")),
    ] {
        let value = parse(&read_at(&every_type(), "index.html").find(name).unwrap().knob, typed).unwrap();
        let expected =
            page_with(&EVERY_TYPE.replace(script.0, script.1), &EVERY_PROPERTY.replace(css.0, css.1));
        let saved = save(&every_type(), "index.html", name, &value).unwrap();
        assert_eq!(String::from_utf8_lossy(&saved[&path("index.html")]), expected);
    }
}

#[test]
fn a_wrong_value_is_refused_with_the_allowed_ones() {
    let reading = read_at(&every_type(), "index.html");
    let refusal = |name, typed| parse(&reading.find(name).unwrap().knob, typed).unwrap_err().message;
    assert_eq!(refusal("air", "3"), "“air” takes a number from -2 to 2, not 3.");
    assert_eq!(refusal("air", "NaN"), "“air” takes a number from -2 to 2, not NaN.");
    assert_eq!(refusal("air", "1px"), "“air” takes a number from -2 to 2, not “1px”.");
    assert_eq!(refusal("on", "maybe"), "“on” takes true or false, not “maybe”.");
    assert_eq!(refusal("ink", "#12345"), "“ink” takes a hex colour such as #d9480f, not “#12345”.");
    assert_eq!(refusal("mood", "Paper"), "“mood” takes one of “paper”, “it's”, not “Paper”.");
    for breakout in [
        "a; color: red",
        "a}",
        "a{",
        "f(a",
        "a)",
        "'a",
        "a /*",
        "a !important",
        "a!",
        "a\\",
        "'</style>'",
        "a\nb",
        "url(a",
    ] {
        assert!(refusal("face", breakout).contains("is not one whole value"), "{breakout}");
    }
}

#[test]
fn slots_keep_their_keys_when_other_text_moves() {
    let values = |html: &str| -> Vec<(String, String)> {
        let slots = slots(&path("index.html"), html.as_bytes()).into_iter();
        slots.map(|slot| (slot.key, html[slot.range].to_owned())).collect()
    };
    let before = values(&page_with(AIR, "a>b{--x:1;--x:2}@media (min-width:9em){a>b{--x:3}}"));
    let css = ":root { --new: 0 }\na > b { color: red; --x: 1; --x: 2 }\n@media (min-width: 9em) { a > b { --x: 3 } }";
    let after = values(&format!("<h1>New</h1>{}", page_with(&format!("b: {{ value: 0 }}, {AIR}"), css)));
    assert_eq!(before.iter().map(|(_, value)| value).collect::<Vec<_>>(), ["1", "2", "3", "1"]);
    assert!(before.iter().all(|slot| after.contains(slot)), "{before:?} {after:?}");
    assert_eq!(slots(&path("notes.md"), page_with(AIR, "").as_bytes()), []);
}

pub fn pieces(pieces: &'static [&'static str], most: usize) -> impl Strategy<Value = String> {
    let piece = prop_oneof![9 => prop::sample::select(pieces).prop_map(String::from), 1 => any::<char>().prop_map(String::from)];
    prop::collection::vec(piece, 0..most).prop_map(|pieces| pieces.concat())
}

pub fn awkward_text() -> impl Strategy<Value = String> {
    #[rustfmt::skip]
    const PIECES: &[&str] = &[
        "'", "\"", "`", "\\", "${a}", "</script>", "</STYLE>", "<!--", "<script>", "-->", "*/", "/*", "\n", "\r", "\0", "\u{2028}",
        "🎛️", " ", "a", ";", "{", "}", "(", ")", "!", "url(", ",",
    ];
    pieces(PIECES, 6)
}

fn almost_code() -> impl Strategy<Value = String> {
    #[rustfmt::skip]
    const PIECES: &[&str] = &[
        "<script>", "</script>", "<style>", "</style>", "<svg>", "<title/>", "<script/>", "<!--", "<", "&amp", "\r\n", "\u{feff}", "é", "\0",
        "dc_set_props({", "})", AIR, BOUND_AIR, ",", ";", ":root{", "--air:", "1", "{", "}", "(", "'", "/*", "//", "\\", " ", "!important",
        "@import ", "@media ", "import ", "url(",
    ];
    pieces(PIECES, 30)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 500, ..Default::default() })]

    #[test]
    fn any_text_stays_text(
        typed in awkward_text(),
        quote in prop::sample::select(&["'", "\"", "`"][..]),
        ending in prop::sample::select(&["\n", "\r\n"][..]),
    ) {
        let before = format!("\u{feff}<p>It's é</p>{ending}<script>{ending}dc_set_props({{ t: {{ type: 'text', value: {quote}");
        let after = format!("{quote} }},{ending}{AIR} }})</script><p>End</p>");
        let files = site(&[("index.html", &format!("{before}old{after}"))]);
        let saved = save(&files, "index.html", "t", &text(&typed)).unwrap();

        let reading = read_at(&saved, "index.html");
        prop_assert_eq!((names(&reading), &reading.knobs[0].knob.value), (vec!["t", "air"], &text(&typed)));
        let html = String::from_utf8(saved[&path("index.html")].clone()).unwrap();
        let written = html.strip_prefix(&before).and_then(|rest| rest.strip_suffix(&after)).unwrap();
        prop_assert!(!written.contains(['<', '\n', '\r']) && !written.contains("*/"));
    }

    #[test]
    fn bound_text_is_refused_or_stays_in_its_declaration(typed in awkward_text()) {
        if let Ok(saved) = save(&every_type(), "index.html", "face", &text(&typed)) {
            let reading = read_at(&saved, "index.html");
            let face = reading.find("face").unwrap();
            prop_assert!(face.knob.value == text(typed.trim()) && face.default == face.knob.value);
            prop_assert_eq!(save(&saved, "index.html", "face", &text("serif")).unwrap(), every_type());
        }
    }

    #[test]
    fn any_number_reads_back_and_changes_nothing_else(number in prop_oneof![-2.0..=2.0, -1e-9..1e-9]) {
        let saved = save(&every_type(), "index.html", "air", &KnobValue::Number(number)).unwrap();
        let air = read_at(&saved, "index.html").knobs.remove(0);
        prop_assert_eq!([air.knob.value, air.default], [KnobValue::Number(number), KnobValue::Number(number)]);
        prop_assert_eq!(save(&saved, "index.html", "air", &KnobValue::Number(1.0)).unwrap(), every_type());
    }

    #[test]
    fn any_file_gives_orderly_slots(code in almost_code(), tail in prop::collection::vec(any::<u8>(), 0..2)) {
        let bytes = [code.as_bytes(), &tail].concat();
        for name in ["a.html", "a.vue", "a.css", "a.js", "a.tsx"] {
            let files = Site::from([(path(name), bytes.clone())]);
            crate::page::loads(&files, &path(name)).unwrap();
            messages(&read_with_tokens(&Page::read(&files, &path(name)).unwrap(), None));
            with_fallback(&Source::new(&path(name), &bytes));
            let slots = slots(&path(name), &bytes);
            prop_assert!(slots.is_sorted_by(|a, b| a.range.end <= b.range.start && a.key != b.key));
            prop_assert!(slots.iter().all(|slot| bytes.get(slot.range.clone()).is_some()));
        }
    }
}
