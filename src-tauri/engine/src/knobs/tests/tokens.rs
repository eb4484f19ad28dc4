use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::model::Control;
use crate::page::color::Color;

const THEMED: &str = ":root {
  --ink: #123; --text: var(--ink); --radius: .5rem; --spare: 4px;
  --brand: 222.2 47.4% 11.2%; --brand-color: hsl(var(--brand));
  --shade: 13, 110, 253; --veil: rgba(0, 0, 0, .5); --wide: oklch(70% 0.35 150);
  --flat: 0; --face: 'A B',
    serif;
}
.dark { --ink: white }
@media (prefers-color-scheme: dark) { :root:not(.light) { --ink: #eee !important } }
@media screen and (min-width: 768px) { :root { --radius: 1rem } }
p { color: var(--text); border-radius: var(--radius); background: var(--brand-color); margin: var(--flat);
  box-shadow: 0 0 1px rgba(var(--shade), .5), 0 0 0 var(--veil); fill: var(--wide); font-family: var(--face) }";

fn styled(css: &str) -> Site {
    site(&[("index.html", &format!("<style>{css}</style>"))])
}

fn tokens(files: &Site) -> Reading {
    read_with_tokens(&Page::read(files, &path("index.html")).unwrap(), None)
}

fn set(files: &Site, name: &str, scope: Option<&str>, typed: &str) -> Result<Site> {
    let reading = tokens(files);
    let found = reading.meant(name, scope)?.unwrap();
    Ok(write(files, found.writes(&parse(&found.knob, typed)?)?))
}

#[track_caller]
fn check_names(css: &str, expected: &[&str]) {
    assert_eq!(names(&tokens(&styled(css))), expected, "{css}");
}

#[test]
fn tokens_are_what_holds_for_the_page_or_a_theme() {
    check_names("html{--a:1} body{--b:1} :root,[data-bs-theme=light]{--c:1}", &["--a", "--b", "--c"]);
    check_names(".btn{--a:1} .navbar-dark{--a:1} .dark .card{--a:1} .nav[data-theme=dark]{--a:1}", &[]);
    check_names(":root .card{--a:1} :root :where(.flow){--a:1} body-text{--a:1}", &[]);
    check_names("@media print{:root{--a:1}} @keyframes k{to{--a:1}} :root{--b: ;--c:initial;--tw-x:1}", &[]);
    check_names("@theme{--color-a:red;--breakpoint-s:1px} @theme inline{--color-b:red}", &["--color-a"]);
    check_names(":root{--a:1} @layer base{:root{--a:2}} :root{--b:var(--c);--c:var(--b)}", &["--a"]);
    for (rule, name) in [
        ("body.dark-theme{--a:1}", "--a@dark"),
        ("html .dark{--a:1}", "--a@dark"),
        ("html body.home{--a:1}", "--a@home"),
        ("[data-theme='sepia']{--a:1}", "--a@sepia"),
        (":root:not([data-theme=dark]){--a:1}", "--a@light"),
        (":root{&.theme-high-contrast{--a:1}}", "--a@high contrast"),
        (":root{@media (width>=40em){--a:1}}", "--a@from 40em"),
        ("@media (max-width: 600px){.dark{--a:1}}", "--a@dark, up to 600px"),
    ] {
        check_names(rule, &[name]);
    }
    check_names(".dark{--a:1} [data-theme=dark]{--a:2}", &["--a@dark", "--a@[data-theme=dark]"]);
}

#[test]
fn linked_and_imported_sheets_count_and_a_declared_knobs_property_is_not_listed_twice() {
    let page = format!("<link rel=stylesheet href=a.css>{}", page_with(BOUND_AIR, ".dark{--air:2}"));
    let sheets =
        [("a.css", "@import 'b.css' (min-width: 9em); :root{--air:1;--a:1}"), ("b.css", ":root{--a:2}")];
    let files = site(&[("index.html", &page), sheets[0], sheets[1]]);
    assert_eq!(names(&tokens(&files)), ["air", "--a@from 9em", "--a"]);
    assert_eq!(names(&read_at(&files, "index.html")), ["air"]);
    assert_eq!(tokens(&files).meant("--air", None).unwrap().unwrap().knob.name, "air");
}

#[test]
fn a_token_is_saved_in_its_own_declaration_syntax_and_unit() {
    for (name, scope, typed, old, new) in [
        ("--ink", None, "rgb(217 72 15)", "#123", "#d9480f"),
        ("--ink", Some("dark"), "#d9480f", "white", "#d9480f"),
        ("--text", Some("system"), "#fff", "#eee", "#fff"),
        ("--ink", None, "#D9480F ", "#123", "#d9480f"),
        ("text", Some("light"), "teal", "#123", "#008080"),
        ("--radius", None, "0.75", ".5rem", ".75rem"),
        ("--radius", Some("(min-width: 768px)"), "0rem", "1rem", "0rem"),
        ("--flat", None, "12", "--flat: 0", "--flat: 12px"),
        ("--brand-color", None, "#d9480f", "222.2 47.4% 11.2%", "16.9 87.1% 45.5%"),
        ("--brand", None, "0 100% 50%", "222.2 47.4% 11.2%", "0 100% 50%"),
        ("--shade", None, "red", "13, 110, 253", "255, 0, 0"),
        ("--veil", None, "#ff000040", "rgba(0, 0, 0, .5)", "rgba(255, 0, 0, .25)"),
        ("--wide", None, "oklch(0.6 0.36 20)", "70% 0.35 150", "60% 0.36 20"),
    ] {
        assert_eq!(
            set(&styled(THEMED), name, scope, typed).unwrap(),
            styled(&THEMED.replacen(old, new, 1)),
            "{typed}"
        );
    }
}

#[test]
fn a_wrong_value_or_scope_is_refused_with_the_allowed_ones() {
    for (name, scope, typed, expected) in [
        ("--radius", None, "9", "a number from 0 to 4rem"),
        ("--radius", None, "2px", "a number from 0 to 4rem"),
        ("--ink", None, "12", "a colour such as"),
        ("--shade", None, "#0008", "an opaque colour"),
        ("--face", None, "a;}", "not one whole value"),
        ("--face", None, " ", "cannot be empty"),
        ("--ink", Some("sepia"), "red", "“default”, “dark”, “system dark”"),
    ] {
        let error = set(&styled(THEMED), name, scope, typed).unwrap_err();
        assert!(format!("{error:?}").contains(expected), "{error:?}");
    }
}

#[test]
fn a_range_suits_what_the_token_is_for_and_holds_still_when_it_is_saved() {
    for (css, group, min, max) in [
        (":root{--a:8px} p{border-radius:var(--a)}", "Radius", 0.0, 64.0),
        (":root{--font-medium:500} p{font-weight:var(--font-medium)}", "Type", 100.0, 900.0),
        (":root{--a:152;--b:hsl(var(--a) 9% 9%)}", "Colour", 0.0, 360.0),
        (":root{--a:1.5rem} p{margin-bottom:var(--a)}", "Spacing", 0.0, 10.0),
        ("@theme{--spacing:.25rem}", "Spacing", 0.0, 0.5),
        (":root{--tracking:-.02em}", "Type", -0.25, 0.5),
    ] {
        let knob = tokens(&styled(css)).knobs.remove(0).knob;
        assert_eq!(knob.group.as_deref(), Some(group), "{css}");
        assert!(
            matches!(knob.control, Control::Slider { min: a, max: b, .. } if (a, b) == (min, max)),
            "{knob:?}"
        );
        for end in [min, max] {
            let saved = set(&styled(css), &knob.name, None, &end.to_string()).unwrap();
            assert_eq!(tokens(&saved).knobs[0].knob.control, knob.control, "{css}");
        }
    }
}

#[test]
fn a_label_leaves_out_the_word_that_nearly_all_tokens_start_with() {
    let labels =
        |css: &str| -> Vec<_> { tokens(&styled(css)).knobs.into_iter().map(|it| it.knob.label).collect() };
    assert_eq!(
        labels(":root{--ui-cardBg:red;--space-2-5:1px;---:1}"),
        ["Ui card background", "Space 2.5", "---"]
    );
    let family: String = (1..=8).map(|step| format!("--ui-fs-{step}:1em;")).collect();
    assert_eq!(labels(&format!(":root{{--ink:red;{family}}}"))[..2], ["Ink", "Font size 1"]);
}

#[test]
fn files_as_people_save_them_give_the_same_tokens() {
    let summary = |html: String| -> Vec<_> {
        let knobs = tokens(&site(&[("index.html", &html)])).knobs.into_iter().map(|found| found.knob);
        knobs.map(|it| (it.name, it.control, it.group, value::plain(&it.value).replace(' ', ""))).collect()
    };
    let clean = summary(format!("<style>{THEMED}</style>"));
    assert_eq!(clean.last().unwrap().0, "--spare", "what nothing reads comes last");
    let minified = ["{", "}", ";", ":", ","].iter().fold(THEMED.replace('\n', " "), |css, sign| {
        css.split(sign).map(str::trim).collect::<Vec<_>>().join(sign)
    });
    let loud = THEMED
        .replace(":root", ":ROOT")
        .replace("@media", "@MEDIA")
        .replace("var(", "VAR(")
        .replace("rgba", "RGBA");
    for css in [THEMED.replace('\n', "\r\n"), minified, loud] {
        assert_eq!(summary(format!("\u{feff}<STYLE>{css}</STYLE>")), clean, "{css}");
    }
}

/// Every byte outside the knob's declaration is as it was, and so is every other knob.
fn check_only_it_changed(before: &Site, after: &Site, name: &str) -> KnobValue {
    let [old, new] = [before, after].map(tokens);
    let [old_place, new_place] = [&old, &new].map(|it| it.find(name).unwrap().declaration.clone().unwrap());
    let page = path("index.html");
    assert_eq!(splice(&before[&page], vec![(old_place.range, new_place.text().as_bytes())]), after[&page]);
    assert_eq!(names(&old), names(&new));
    new.find(name).unwrap().knob.value.clone()
}

fn almost_css() -> impl Strategy<Value = String> {
    let pieces = r#":root|html|.dark|[data-theme=|]|:not(|&|{|}|}|;|;|:|,|(|)|--a:|--b:|--a|--é|var(--a)|var(--b)|hsl(|rgb(|oklch(|color(|srgb| |
|0|1|.5|-3|1e30|1e400|%|px|turn|none|/|#|#abc|red|"|'|/*|*/|\|!important|@media |@theme |inline|min-width:|color:|🎨"#;
    let piece = prop::sample::select(pieces.split('|').collect::<Vec<_>>());
    (
        prop::sample::select(vec!["", ":root{--a:", ":root{--a:hsl(", ":root{--rgb:1 2 "]),
        prop::collection::vec(piece, 0..24),
    )
        .prop_map(|(start, pieces)| start.to_owned() + &pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_colour_reads_back_and_changes_nothing_else(rgba in any::<u32>(), which in 0..6_usize) {
        let name = ["--brand", "--shade", "--ink", "--ink@dark", "--veil", "--wide"][which];
        let typed = format!("#{:08x}", if which < 2 { rgba | 0xff } else { rgba });
        let saved = set(&styled(THEMED), name, None, &typed).unwrap();
        let read = value::plain(&check_only_it_changed(&styled(THEMED), &saved, name));
        prop_assert_eq!(Color::read(&read).unwrap().rgba(), Color::read(&typed).unwrap().rgba());
    }

    #[test]
    fn any_length_reads_back_and_changes_nothing_else(number in 0.0..=4.0_f64) {
        let saved = set(&styled(THEMED), "--radius", None, &number.to_string()).unwrap();
        prop_assert_eq!(check_only_it_changed(&styled(THEMED), &saved, "--radius"), KnobValue::Number(number));
    }

    #[test]
    fn any_text_is_refused_or_stays_in_its_declaration(words in r#"(["'\\;{}]|</style>|</script>|\*/|/\*|🎨|[a-z ]){0,6}"#, is_quoted: bool) {
        let typed = if is_quoted { format!("\"{words}\", serif") } else { format!("serif, {words}") };
        match set(&styled(THEMED), "--face", None, &typed) {
            Ok(saved) => prop_assert_eq!(check_only_it_changed(&styled(THEMED), &saved, "--face"), text(typed.trim())),
            Err(error) => prop_assert!(words.contains(|sign| "\"'\\;{}<*".contains(sign)), "{error:?}"),
        }
    }

    #[test]
    fn any_stylesheet_keeps_its_other_bytes_when_a_token_is_saved(css in almost_css()) {
        let files = styled(&format!("{THEMED}{css}"));
        for found in tokens(&files).knobs {
            let typed = match found.knob.control {
                Control::Slider { max, .. } => max.to_string(),
                Control::Color => "#d9480f".to_owned(),
                _ => "\"*/ 🎨\", serif".to_owned(),
            };
            let writes = found.writes(&parse(&found.knob, &typed).unwrap()).unwrap();
            let edit = (found.declaration.unwrap().range, writes[0].text.as_bytes());
            let expected = splice(&files[&path("index.html")], vec![edit]);
            prop_assert_eq!(&write(&files, writes)[&path("index.html")], &expected);
        }
    }

    #[test]
    fn any_stylesheet_gives_knobs_that_take_their_own_values(css in almost_css()) {
        let reading = tokens(&styled(&css));
        for Found { knob, .. } in reading.knobs.iter().filter(|found| found.knob.control != Control::Text) {
            let found = reading.meant(&knob.name, None).unwrap().unwrap();
            prop_assert!(found.writes(&found.knob.value).is_ok(), "{knob:?}");
            let _ = reading.meant("--a", Some(&css));
            let _ = parse(knob, "#d9480f").and_then(|value| found.writes(&value));
        }
    }
}

#[test]
fn a_pills_radius_is_typed_and_not_slid() {
    let reading = tokens(&styled(":root{--radius-full:9999px}"));
    assert_eq!(reading.knobs[0].knob.control, crate::model::Control::Text);
}
