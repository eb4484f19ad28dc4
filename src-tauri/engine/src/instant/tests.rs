use proptest::prelude::*;

use super::{Outcome, Site, bake, ideas};
use crate::knobs;
use crate::model::{ErrorCode, KnobSource, Result};
use crate::page::Page;
use crate::page::tests::{self as pages, path, site};

const HTML: &str = "<html>\n<head>\n  <link rel=\"stylesheet\" href=\"a.css\">\n</head>\n<body>\n\
                    <h1>Hi</h1><p class=\"card\"><a class=\"btn\">Go</a></p>\n</body>\n</html>\n";

fn with_css(css: &str) -> pages::Site {
    site(&[("index.html", HTML), ("a.css", css)])
}

fn run(work: fn(Site) -> Result<Outcome>, files: &pages::Site, page: &str) -> Result<pages::Site> {
    let code: Vec<_> = files.keys().cloned().collect();
    let outcome = work(Site { files, page: &path(page), code: &code })?;
    Ok(files.clone().into_iter().chain(outcome.files).collect())
}

fn text<'a>(files: &'a pages::Site, name: &str) -> &'a str {
    std::str::from_utf8(&files[&path(name)]).unwrap()
}

/// Each declared knob as `name=value`. All of them must be savable.
fn knobs_of(files: &pages::Site, page: &str) -> Vec<String> {
    let reading = knobs::read(&Page::read(files, &path(page)).unwrap(), None);
    let declared = reading.knobs.iter().filter(|found| found.knob.source == KnobSource::Declared);
    let lines = declared.map(|found| {
        assert_eq!(found.knob.unsavable, None);
        format!("{}={}", found.knob.name, knobs::describe(&found.knob, &found.knob.value))
    });
    lines.collect()
}

/// `expected` is the stylesheet after the new `:root` rule, with `$` for `var(--knob-`.
#[track_caller]
fn check(css: &str, expected: &str) {
    let wired = run(ideas, &with_css(css), "index.html").unwrap();
    let (_, rules) = text(&wired, "a.css").split_once("}\n\n").unwrap();
    assert_eq!(rules.replace("var(--knob-", "$"), expected);
}

const DESIGN: &str = "@charset \"utf-8\";
body { background: #fdfaf4; color: #222222; font-size: 18px; line-height: 28px; }
h1 { font-size: 2.5rem; margin: 0 auto 24px; }
.btn { background: linear-gradient(#d9480f, #b03a0c); border-radius: 6px; }
.card { padding: 1.5em; border: 1px solid #e8e2d6; box-shadow: 0 8px 24px rgba(217, 72, 15, 0.2); }
@media (prefers-color-scheme: dark) { body { background: #111111; color: #eeeeee; } a { color: #ff8a5c; } }
";

#[test]
fn a_plain_design_gets_every_knob_and_bakes_back_to_the_byte() {
    let original = with_css(DESIGN);
    let wired = run(ideas, &original, "index.html").unwrap();
    insta::assert_snapshot!(format!("{}\n{}", text(&wired, "index.html"), text(&wired, "a.css")));
    assert_eq!(text(&run(bake, &wired, "index.html").unwrap(), "a.css"), DESIGN);
    assert_eq!(run(bake, &wired, "index.html").unwrap(), original);
}

#[test]
fn files_as_people_save_them_give_the_same_knobs() {
    let knobs = |html: &str, css: &str| {
        knobs_of(
            &run(ideas, &site(&[("index.html", html), ("a.css", css)]), "index.html").unwrap(),
            "index.html",
        )
    };
    let clean = knobs(HTML, DESIGN);
    assert_eq!(clean.len(), 8);
    let minified =
        DESIGN.replace('\n', "").replace(": ", ":").replace("; ", ";").replace("solid #", "solid#");
    assert_eq!(knobs(HTML, &minified), clean);
    assert_eq!(
        knobs(&HTML.replace('\n', "\r\n"), &format!("\u{feff}{}", DESIGN.replace('\n', "\r\n"))),
        clean
    );
    let shouting = HTML.replace("head", "HEAD").replace("h1", "H1").replace("class", "CLASS");
    assert_eq!(
        knobs(&shouting, &DESIGN.replace("font-size", "FONT-SIZE").replace("d9480f", "D9480F")),
        clean
    );
}

#[test]
fn the_accent_is_followed_into_tokens_and_their_channels() {
    check(
        ":root{--a:red;--rgb:255,0,0}a{color:var(--a);border:1px solid rgba(var(--rgb),.5)}",
        ":root{--a:$accent);--rgb:255,0,0}a{color:var(--a);border:1px solid rgb(from $accent) r g b / .5)}",
    );
    check(":root{--h:0}a{color:hsl(var(--h), 100%, 50%)}", ":root{--h:0}a{color:$accent)}");
    check(
        ":root{--p:0 100% 50%}.dark{--p:0 0% 90%}a{color:hsl(var(--p))}",
        ":root{--p:0 100% 50%; --p-color: $accent)}.dark{--p:0 0% 90%; --p-color: hsl(0 0% 90%)}a{color:var(--p-color)}",
    );
}

#[test]
fn the_theme_that_is_shown_gives_the_surface_and_the_text() {
    let css = ":root{--ink:#333;--paper:#fff;color:var(--ink);background:var(--paper)}\
               [data-theme=dark]{--ink:#eee;--paper:#111}.btn{--ink:#fafafa;color:var(--ink)}";
    let files = site(&[("index.html", &HTML.replace("<html", "<html data-theme=light")), ("a.css", css)]);
    let wired = run(ideas, &files, "index.html").unwrap();
    assert_eq!(knobs_of(&wired, "index.html"), ["surface=#ffffff", "text=#333333"]);
    assert!(text(&wired, "a.css").ends_with(&css[css.find('[').unwrap()..]));
}

#[test]
fn a_gradient_goes_on_blending_as_it_did() {
    check(
        ":root{--t:#f008}a{color:red;background:radial-gradient(circle,var(--t),#00f0)}",
        ":root{--t:rgb(from $accent) r g b / 0.53333)}a{color:$accent);background:radial-gradient(in srgb circle,var(--t),#00f0)}",
    );
}

#[test]
fn what_a_browser_drops_is_not_brought_to_life() {
    let dropped = "p{background:-moz-linear-gradient(red,red);background:linear-gradient(top,red,red);\
                   padding:8px 4;padding:-8px;color:red\\9;color:1px red}";
    check(&format!("a{{color:red}}{dropped}"), &format!("a{{color:$accent)}}{dropped}"));
}

#[test]
fn lengths_that_hold_a_layout_together_stay() {
    let kept = "html{font-size:20px}:root{--side:40px}h1{margin-left:2em;width:var(--side);padding:var(--side)}\
                a{font-size:.9em;border-radius:999px;box-shadow:inset 0 1px 4px #000,0 0 0 2px #000}";
    check(
        &format!("{kept}p{{padding:8px 8px 8px 40px}}"),
        &format!("{kept}p{{padding:calc(8px * $spacing)) 8px calc(8px * $spacing)) 40px}}"),
    );
}

#[test]
fn a_token_is_scaled_where_it_is_defined() {
    let rule = "p{-webkit-border-radius:var(--r);border-radius:var(--r)}";
    check(&format!(":root{{--r:4px}}{rule}"), &format!(":root{{--r:calc(4px * $radius))}}{rule}"));
}

#[test]
fn square_buttons_can_be_rounded() {
    check(".btn{border-radius:0}", ".btn{border-radius:calc(($radius) - 1) * 8px)}");
    check(
        ".btn{display:block;border:0}",
        ".btn{display:block;border:0} :where(.btn) { border-radius: calc(($radius) - 1) * 8px); }",
    );
    let css = "a{border-radius:50%}button{background:none}.go-button{cursor:pointer}";
    let files = site(&[("index.html", &HTML.replace("btn", "go-button")), ("a.css", css)]);
    assert_eq!(knobs_of(&run(ideas, &files, "index.html").unwrap(), "index.html"), ["radius=1×"]);
}

#[test]
fn a_framework_is_judged_and_touched_by_what_the_site_uses() {
    let unused: String = (0..9).map(|n| format!(".u{n}{{color:green;padding:9px}}")).collect();
    check(
        &format!("{unused}.btn{{color:red}}.tag{{color:red}}"),
        &format!("{unused}.btn{{color:$accent)}}.tag{{color:$accent)}}"),
    );
}

#[test]
fn attributes_and_inline_svg_follow_too() {
    let html = "<body><p style='color: #d9480f; padding: 8px'><svg><path fill=\"#D9480F\"/></svg></body>";
    let original = site(&[("index.html", html)]);
    let wired = run(ideas, &original, "index.html").unwrap();
    assert_eq!(knobs_of(&wired, "index.html"), ["accent=#d9480f", "spacing=1×"]);
    assert!(text(&wired, "index.html").contains("<path fill=\"var(--knob-accent)\"/>"));
    let baked = run(bake, &wired, "index.html").unwrap();
    assert_eq!(text(&baked, "index.html").replace('\n', ""), html.replace("D9480F", "d9480f"));
}

#[test]
fn a_second_stylesheet_stands_without_the_first() {
    let html = HTML.replace("</head>", "<link rel=stylesheet href=b.css></head>");
    let files =
        site(&[("index.html", &html), ("a.css", "a{color:red}p{color:red}"), ("b.css", "h1{color:red}")]);
    assert_eq!(
        text(&run(ideas, &files, "index.html").unwrap(), "b.css"),
        "h1{color:var(--knob-accent, #ff0000)}"
    );
}

#[test]
fn a_second_run_repeats_nothing() {
    let wired = run(ideas, &with_css(DESIGN), "index.html").unwrap();
    let error = run(ideas, &wired, "index.html").unwrap_err();
    assert_eq!(error.code, ErrorCode::NothingChanged);
    assert!(error.message.contains("already has every knob"));
}

#[test]
fn pages_that_share_a_stylesheet_share_its_knobs_until_the_last_is_baked() {
    let original = site(&[("index.html", HTML), ("about.html", HTML), ("a.css", DESIGN)]);
    let one = run(ideas, &original, "index.html").unwrap();
    let both = run(ideas, &one, "about.html").unwrap();
    assert_eq!(knobs_of(&both, "about.html"), knobs_of(&one, "index.html"));
    let half_baked = run(bake, &both, "index.html").unwrap();
    assert_eq!((text(&half_baked, "index.html"), text(&half_baked, "a.css")), (HTML, text(&one, "a.css")));
    assert_eq!(run(bake, &half_baked, "about.html").unwrap(), original);
}

#[test]
fn baking_works_out_what_it_safely_can() {
    let call =
        r#"<script>dc_set_props({ k: { type: "slider", min: 0, max: 2, value: 1.5, css: "--k" } })</script>"#;
    let rows = [
        ("gap:calc(6rem * var(--k))", "gap:9rem"),
        ("letter-spacing:calc(-0.02em + (var(--k) - 1) * 0.02em)", "letter-spacing:-0.01em"),
        ("font-size:calc((1rem + 2vw) * var(--k, 1))", "font-size:calc(1.5rem + 3vw)"),
        ("padding:calc(1px - 2px * var(--k))", "padding:calc(-2px)"),
        ("width:calc(min(1, var(--k) * 4) * 100%)", "width:100%"),
        ("top:calc(var(--other) * var(--k))", "top:calc(var(--other) * 1.5)"),
        ("color:oklch(from red l c calc(h + var(--k) * 60))", "color:oklch(from red l c calc(h + 90))"),
    ];
    for (wired, baked) in rows {
        let css = format!(":root{{--k:1.5;--other:1px}}a{{{wired}}}");
        let files = site(&[("index.html", &format!("{call}{HTML}")), ("a.css", &css)]);
        assert_eq!(
            run(bake, &files, "index.html").unwrap(),
            with_css(&format!(":root{{--other:1px}}a{{{baked}}}"))
        );
    }
}

/// The stylesheet after Instant ideas, a turn of one knob, and Bake.
fn turned_and_baked(css: &str, from: &str, to: &str) -> String {
    let mut files = run(ideas, &with_css(css), "index.html").unwrap();
    files.insert(path("a.css"), text(&files, "a.css").replacen(from, to, 1).into());
    text(&run(bake, &files, "index.html").unwrap(), "a.css").to_owned()
}

#[test]
fn a_stop_is_rounded_to_the_grid_that_it_was_written_on() {
    check(
        "a,p{color:red}a{background:linear-gradient(#c00,hsl(5,100%,71%))}",
        "a,p{color:$accent)}a{background:linear-gradient(in srgb, \
         rgb(from hsl(from $accent) h s calc(l * 0.8)) round(r) round(g) round(b)),\
         hsl(from $accent) round(h + 5, 0.01) round(s, 0.01) round(l * 0.58 + 42, 0.01)))}",
    );
}

#[test]
fn a_grey_falls_on_whole_bytes_and_stays_on_the_scale() {
    let css = "body{color:#787878}p{color:hsl(0,0%,33%)}";
    check(css, "body{color:$text)}p{color:rgb(from $text) max(0, r - 36) max(0, g - 36) max(0, b - 36))}");
    assert_eq!(turned_and_baked(css, "#787878", "#102040"), "body{color:#102040}p{color:#00001c}");
}

#[test]
fn an_oklch_colour_is_its_own_numbers_until_the_knob_moves() {
    let css = "a{color:oklch(0.78 0.14 70.125 / 0.5)}";
    check(
        css,
        "a{color:oklch(from $accent) calc(0.78 + round(l - 0.7801, 0.001)) \
         calc(0.14 + round(c - 0.1404, 0.001)) calc(70.125 + round(h - 70.09, 1)) / 0.5)}",
    );
    assert_eq!(turned_and_baked(css, "", ""), css);
}

#[test]
fn ink_is_not_taken_for_the_accent() {
    let wired =
        run(ideas, &with_css("h1,p,a{color:#041341}.btn{border-color:#036bff}"), "index.html").unwrap();
    assert_eq!(knobs_of(&wired, "index.html"), ["accent=#036bff"]);
}

#[test]
fn a_knob_whose_rules_are_overridden_is_not_offered() {
    let knobs = |class: &str| {
        let css = "a{color:red}.card{box-shadow:0 0 4px #000}.card.plain{box-shadow:none}";
        let html = HTML.replace(class, &format!("{class} plain"));
        knobs_of(
            &run(ideas, &site(&[("index.html", &html), ("a.css", css)]), "index.html").unwrap(),
            "index.html",
        )
    };
    assert_eq!(knobs("card"), ["accent=#ff0000"]);
    assert_eq!(knobs("btn"), ["accent=#ff0000", "shadow=1×"]);
}

#[test]
fn a_unit_that_also_makes_widths_is_scaled_where_it_makes_space() {
    let kept = ":root{--u:.25rem}a{width:calc(var(--u) * 8);border-radius:calc(infinity * 1px)}";
    let css = format!("{kept}p{{padding:calc(var(--u) * 4)}}");
    check(&css, &format!("{kept}p{{padding:calc((var(--u) * 4) * $spacing))}}"));
    assert_eq!(turned_and_baked(&css, "", ""), css);
}

#[test]
fn space_that_columns_are_fitted_to_stays() {
    let kept = "p{flex-wrap:wrap}a{width:calc(50% - 10px)}p{gap:20px;padding-inline:300px}";
    check(&format!("{kept}h1{{gap:8px}}"), &format!("{kept}h1{{gap:calc(8px * $spacing))}}"));
}

#[test]
fn names_that_only_resemble_a_sealed_sheet_or_an_icon_font_do_not_count() {
    let links =
        "silicon.css\"><link rel=stylesheet integrity=sha384-x href=\"https://example.com/silicon.css";
    let files = site(&[("index.html", &HTML.replace("a.css", links)), ("silicon.css", DESIGN)]);
    assert_eq!(knobs_of(&run(ideas, &files, "index.html").unwrap(), "index.html").len(), 8);
    let sealed = site(&[("index.html", &HTML.replace("href", "integrity=sha384-x href")), ("a.css", DESIGN)]);
    assert_eq!(run(ideas, &sealed, "index.html").unwrap_err().code, ErrorCode::NothingChanged);
}

#[test]
fn the_call_stays_out_of_the_body_where_the_head_is_not_closed() {
    let files = site(&[("index.html", &HTML.replace("</head>", "")), ("a.css", DESIGN)]);
    assert!(text(&run(ideas, &files, "index.html").unwrap(), "index.html").contains("</script>\n\n<body>"));
}

#[test]
fn one_elements_line_height_does_not_follow_its_neighbours_size() {
    let html = "<p style='font-size:40px'></p><p style='line-height:18px'></p>";
    let wired = run(ideas, &site(&[("index.html", html)]), "index.html").unwrap();
    assert!(text(&wired, "index.html").contains("'line-height:18px'"));
}

#[test]
fn the_report_names_what_keeps_the_old_accent() {
    let css = "a{color:#d9480f;background:url(img/arrow.svg)}\n\
               p{background:url(\"data:image/svg+xml,%3Csvg fill='%23D9480F'/%3E\")}\n\
               p{background:url(data:image/svg+xml;base64,PHN2ZyBmaWxsPSIjZDk0ODBmIi8+)}\n\
               p{background:url(\"data:image/svg+xml,%3Csvg fill='%23fff'/%3E\")}";
    let files = site(&[
        ("index.html", &format!("{HTML}<img src=logo.svg><img src=grey.svg><script src=chart.js></script>")),
        ("a.css", css),
        ("logo.svg", "<svg fill='#b03a0c'/>"),
        ("grey.svg", "<svg fill='#888'/>"),
        ("img/arrow.svg", "<svg fill='rgb(217, 72, 15)'/>"),
        ("chart.js", "paint('rgba(217, 72, 15, 0.5)')"),
    ]);
    let report = ideas(Site { files: &files, page: &path("index.html"), code: &[] }).unwrap().report;
    assert_eq!(
        report.split_once("no knob can reach them:\n\n").unwrap().1,
        "- The picture `logo.svg`\n- The picture `img/arrow.svg`\n- A picture embedded in `a.css, line 2`\n\
         - A picture embedded in `a.css, line 3`\n- What a script in `chart.js` paints"
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::with_cases(100)
    })]

    /// Neither step panics on a mangled stylesheet, and whatever knobs are added can be baked away.
    #[test]
    fn mangled_styles_do_no_harm(cuts in prop::collection::vec((0..DESIGN.len(), "[(){};:,#/*\"é\\\\ -]{0,2}"), 1..6)) {
        let mut css = DESIGN.to_owned();
        for (at, text) in cuts {
            css.insert_str(css.floor_char_boundary(at), &text);
        }
        if let Ok(wired) = run(ideas, &with_css(&css), "index.html") {
            let baked = run(bake, &wired, "index.html").unwrap();
            prop_assert_eq!(text(&baked, "index.html"), HTML, "{}", css);
        }
    }
}

#[test]
fn a_button_with_a_radius_that_cannot_be_scaled_gets_no_dead_knob() {
    let wired =
        run(ideas, &with_css(".btn { background: #d9480f; border-radius: 999px }"), "index.html").unwrap();
    assert!(knobs_of(&wired, "index.html").iter().all(|knob| !knob.starts_with("radius")));
}
