use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::model::Built;
use crate::page::sources::Sources;

const ENTRIES: &str = "dc_set_props({ air: { type: 'slider', min: 0, max: 9, value: 1, css: '--air' }, \
    face: { type: 'text', value: 'serif', css: '--face' }, motto: { type: 'text', value: 'Hello' } });";
const SCRIPTS: [(&str, &str); 4] = [
    (
        "src/index.pug",
        "\u{feff}html\r\n\t//- script.\r\n\t\tCALL\r\n\tscript(defer).\r\n\r\n\t\tCALL\r\n\tp= title\r\n",
    ),
    (
        "src/base.njk",
        "---\ntitle: a\n---\n{% if a < b %}<link rel=stylesheet href={{ c }}>{% endif %}<script>CALL</script>",
    ),
    ("src/page.ejs", "<%- include('head') %>\n<SCRIPT>\n  CALL\n</SCRIPT>"),
    ("src/js/site.js", "CALL"),
];
const STYLES: [(&str, &str); 3] = [
    (
        "src/scss/_site.scss",
        "@use 'a' as b;\n$gap: (a: 1px); // it's :root { --air: 7 }\n@mixin m($x) { .a-#{$x} { top: 0 } }\n\
         a { b: url(//x.test/y); @include m(1); }\n:root {\n  // don't\n  --air: 1; // air\n  --ink: #{$ink};\n  --face: serif;\n}",
    ),
    (
        "src/site.less",
        "\u{feff}@gap: 1px;\r\n.m(@x) { top: @x }\r\n.@{n} { .m(1); }\r\n:root { --air: 1; --face: serif }",
    ),
    ("src/input.css", "@tailwind base;\n:root { --air: 1; --face: serif; }"),
];

fn sources(files: &Site) -> Page {
    let built = Built { app: None, command: String::new(), output: Some(path("dist")) };
    let page = path("dist/index.html");
    Page::read(&Sources::of(files, &built, &page).unwrap(), &page).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_value_is_saved_into_its_sources_as_text_and_nothing_else_changes(
        (script_name, script) in prop::sample::select(&SCRIPTS[..]),
        (style_name, style) in prop::sample::select(&STYLES[..]),
        air in 0..9_u8,
        words in r#"([a-c ,'"\\é\n@$`<%]|#\{a\}|!\{|\{\{a\}\}|\{%|\{#|#\[|//|</script>){1,5}"#,
    ) {
        let script = script.replace("CALL", ENTRIES);
        let files = site(&[(script_name, &script), (style_name, style)]);
        let reading = read(&sources(&files), None);
        prop_assert_eq!((names(&reading), messages(&reading)), (vec!["air", "face", "motto"], vec![]));

        for (name, value) in [("air", KnobValue::Number(air.into())), ("motto", text(&words)), ("face", text(&words))] {
            let found = reading.find(name).unwrap();
            let Ok(writes) = found.writes(&value) else {
                prop_assert_eq!(name, "face");
                continue;
            };
            let literal = &writes[0].text;
            prop_assert!(!template::opens_a_tag(literal) && !literal.contains(['\n', '<']), "{}", literal);
            prop_assert!(style_name.ends_with(".css") || writes[1..].iter().all(|it| !sass::is_computed(&it.text)));

            let saved = write(&files, writes);
            let after = read(&sources(&saved), None);
            let again = after.find(name).unwrap();
            prop_assert!(again.holds(&check(&found.knob, &value).unwrap()));
            prop_assert_eq!(&write(&saved, again.writes(&found.default).unwrap()), &files);
        }
    }
}

#[test]
fn a_token_is_traced_only_to_one_plain_declaration_that_agrees_with_the_build() {
    let files = site(&[
        ("src/a.scss", ":root { --plain: 4px; --computed: #{$gap}; --twice: 1px; --overridden: 1px; }"),
        ("src/b.scss", "html { --twice: 2px }\n@media (min-width: 9em) { :root { --plain: 6px } }"),
    ]);
    let css = ":root{--plain:4px;--computed:3px;--twice:1px;--overridden:5px;--library:1px}@media (min-width:9em){:root{--plain:6px}}";
    let built = site(&[("index.html", "<link rel=stylesheet href=/a.css>"), ("a.css", css)]);
    let output = Page::read(&built, &path("index.html")).unwrap();
    let reading = read_built(&sources(&files), &output, None, |_| false);
    let homes = reading.knobs.iter().map(|Found { knob, .. }| {
        format!("{} {} {}", knob.name, knob.file.as_ref().unwrap(), knob.css.as_ref().unwrap().file)
    });
    assert_eq!(
        Vec::from_iter(homes),
        [
            "--plain src/a.scss a.css",
            "--computed a.css a.css",
            "--twice a.css a.css",
            "--overridden a.css a.css",
            "--library a.css a.css",
            "--plain@from 9em src/b.scss a.css"
        ]
    );
}
