use crate::kinds::{self, Accepted, Candidate};
use crate::model::{ErrorCode, ProjectPath, Result, RunSpec};
use crate::page::tests::{Site, path, site};

const AIR: &str =
    r#""air": { "label": "Air", "type": "slider", "min": 0, "max": 2, "value": 1, "css": "--air" },"#;
const INK: &str = r##""ink": { "label": "Ink", "type": "color", "value": "#FFF", "css": "--ink" },"##;
const AIR_CSS: &str = ":root { --air: 1 } p { margin: calc(var(--air) * 1em) }";
const INK_CSS: &str = ":root { --ink: #ffffff; --text: var(--ink) } p { color: var(--text) }";
const IDEAS: Option<&str> = None;
const DESCRIBED: Option<&str> = Some("Make it airy");

fn spec(request: Option<&str>) -> RunSpec {
    RunSpec::tweak(path("index.html"), request.map(String::from))
}

fn page(entries: &str, css: &str, rest: &str) -> Site {
    let html =
        format!("<link rel=stylesheet href=a.css>{rest}\n<script>dc_set_props({{\n{entries}\n}})</script>");
    site(&[("index.html", &html), ("a.css", css)])
}

fn with_air() -> Site {
    page(AIR, AIR_CSS, "")
}

fn with_both(ink: &str, ink_css: &str, rest: &str) -> Site {
    page(&format!("{AIR}\n{ink}"), &format!("{AIR_CSS}{ink_css}"), rest)
}

fn judge(request: Option<&str>, before: &Site, after: &Site, outside: &[ProjectPath]) -> Result<Accepted> {
    let all: std::collections::BTreeSet<_> = before.keys().chain(after.keys()).cloned().collect();
    let changed: Vec<_> = all.into_iter().filter(|path| before.get(path) != after.get(path)).collect();
    kinds::validate(&spec(request), &Candidate { before, after, changed: &changed, outside })
}

#[test]
fn a_good_result_is_accepted_whatever_was_wrong_before() {
    let old_faults =
        "<script>oops(</script><script src=gone.js></script><script>dc_set_props({ bad: 1 })</script>";
    let after = with_both(INK, INK_CSS, &format!("\n\n{old_faults}"));
    let accepted = judge(IDEAS, &page(AIR, AIR_CSS, old_faults), &after, &[path("node_modules")]).unwrap();
    assert_eq!(accepted.added_knobs, ["ink"]);
}

#[test]
fn tokens_are_not_existing_knobs_but_a_request_may_be_to_set_one() {
    let before = site(&[("index.html", "<link rel=stylesheet href=a.css>"), ("a.css", INK_CSS)]);
    assert!(kinds::prompt(&spec(IDEAS), &before).unwrap().user.ends_with("already has\n\nNone.\n"));
    assert_eq!(judge(IDEAS, &before, &page(INK, INK_CSS, ""), &[]).unwrap().added_knobs, ["ink"]);

    let request = Some("Set --ink to #000 at its source");
    let mut after = before.clone();
    after.insert(path("a.scss"), b"$ink: #000;".into());
    assert!(kinds::prompt(&spec(request), &before).unwrap().user.contains("names a design token"));
    assert!(judge(request, &before, &after, &[]).unwrap().added_knobs.is_empty());
    assert_eq!(judge(DESCRIBED, &before, &after, &[]).err().unwrap().code, ErrorCode::InvalidResult);
}

#[test]
fn a_property_may_be_used_by_an_attribute_or_a_script() {
    for usage in ["<svg fill='var(--ink)'/>", "<script>style.getPropertyValue('--ink')</script>"] {
        judge(IDEAS, &with_air(), &with_both(INK, ":root { --ink: #fff }", usage), &[]).unwrap();
    }
}

#[test]
fn a_bad_result_is_refused_with_what_to_repair() {
    let unused =
        ":root { --ink: #fff; --a: var(--ink) var(--b); --b: var(--a) } /* p { color: var(--ink) } */";
    for (after, finding) in [
        (page(AIR, AIR_CSS, "<p>New</p>"), "It adds no new knob."),
        (page(INK, INK_CSS, ""), "The knob “air” is gone."),
        (
            page(&(AIR.replace("2,", "3,") + INK), &[AIR_CSS, INK_CSS].concat(), ""),
            "The knob “air” was altered.",
        ),
        (with_both(&INK.replace("Ink", "AIR"), INK_CSS, ""), "“ink” repeats the existing knob “air”."),
        (
            with_both(&INK.replace("#FFF", "white"), INK_CSS, ""),
            "index.html, line 4: “ink” has the value “white”",
        ),
        (with_both(&INK.replace("\"#FFF\"", "ink()"), INK_CSS, ""), "“ink” is computed by a script"),
        (with_both(AIR, "", ""), "“air” is declared twice"),
        (with_both(INK, "", ""), "No stylesheet of this page declares --ink."),
        (
            with_both(INK, &INK_CSS.replace("#ffffff", "#000"), ""),
            "starts at #FFF, but a.css sets --ink to #000.",
        ),
        (with_both(INK, unused, ""), "“ink” would do nothing: no style on the page uses var(--ink)."),
        (page(&[AIR, INK].concat(), &[":root { --air: 1 }", INK_CSS].concat(), ""), "“air” would do nothing"),
        (with_both(INK, INK_CSS, "<script>if (</script>"), "index.html, line 1: A script has a syntax error"),
        (with_both(INK, INK_CSS, "<script>function dc_set_props() {}</script>"), "hides Fettle's own"),
        (with_both(INK, INK_CSS, "<script src=new.js></script>"), "would load new.js, which is not there."),
        (with_both(INK, INK_CSS, "<script src=ignored/a.js></script>"), "It needs its edit to ignored/a.js"),
        (site(&[]), "It deletes index.html"),
    ] {
        let error = judge(IDEAS, &with_air(), &after, &[path("ignored")]).unwrap_err();
        assert_eq!(error.code, ErrorCode::InvalidResult);
        assert!(error.message.contains(finding), "{finding}\n{error}");
    }
}

#[test]
fn a_result_needs_a_change_and_a_schema() {
    let plain = site(&[("index.html", "<p>Hello</p>")]);
    assert_eq!(judge(DESCRIBED, &plain, &plain, &[]).unwrap_err().code, ErrorCode::NothingChanged);
    assert!(judge(DESCRIBED, &plain, &plain, &[path(".env")]).unwrap_err().message.contains("only .env"));
    let quoted =
        site(&[("index.html", &format!("<p>It's</p><!-- <script>dc_set_props({{ {AIR} }})</script> -->"))]);
    assert!(judge(DESCRIBED, &plain, &quoted, &[]).unwrap_err().message.contains("It declares no knobs"));
}

#[test]
fn knobs_that_may_not_show_or_work_are_accepted_with_a_note() {
    let mut after = with_air();
    after.insert(
        path("Hero.jsx"),
        b"window.dc_set_props ||= f; dc_set_props({ on: { type: 'toggle', value: true } })".into(),
    );
    let notes = judge(IDEAS, &with_air(), &after, &[]).unwrap().notes;
    let elsewhere = "The new knobs are in Hero.jsx, and show only on a page that loads it.";
    assert_eq!(notes, ["No script listens for changes, so “on” may do nothing.", elsewhere]);
}

#[test]
fn a_described_tweak_may_change_and_remove_knobs() {
    let after = page(&AIR.replace("2,", "3,").replace("1,", "2,"), &AIR_CSS.replace(": 1", ": 2"), "");
    let accepted = judge(DESCRIBED, &with_both(INK, INK_CSS, ""), &after, &[]).unwrap();
    assert!(accepted.added_knobs.is_empty());
    assert_eq!(accepted.notes[..2], ["“Air” is now set to 2.", "The knob “Ink” was removed."]);
}

/// Adds a file that declares a knob at CALL, and returns it as it would be applied.
fn amended(name: &str, text: &str) -> String {
    let call = |name| format!("dc_set_props({{ {name}: {{ type: 'toggle', value: true }} }})");
    let before = site(&[("index.html", "")]);
    let mut after = before.clone();
    after.insert(path(name), text.replace("CALL", &call("a")).replace("OTHER", &call("b")).into_bytes());
    after.extend(judge(IDEAS, &before, &after, &[]).unwrap().amendments);
    assert_eq!(judge(IDEAS, &before, &after, &[]).unwrap().amendments, []);
    String::from_utf8_lossy(&after[&path(name)]).replace(&call("a"), "CALL").replace(&call("b"), "OTHER")
}

#[test]
fn the_fallback_goes_before_the_first_call_in_the_files_own_layout() {
    let expected = "<script>\r\n\t'use strict'\r\n\t// Outside Fettle, knobs keep their saved values.\r\n\
        \twindow.dc_set_props ||= (knobs) => {\r\n\t\tconst props = (window.props ||= {});\r\n\
        \t\tfor (const name in knobs) props[name] = knobs[name].value;\r\n\t\treturn props;\r\n\t};\r\n\
        \t// Knobs\r\n\tCALL\r\n</script><script>OTHER</script>";
    let page = "<script>\r\n\t'use strict'\r\n\t// Knobs\r\n\tCALL\r\n</script><script>OTHER</script>";
    assert_eq!(amended("index.html", page), expected);

    let own =
        "<script>window.dc_set_props = window.dc_set_props || (() => ({}))</script><script>CALL</script>";
    assert_eq!(amended("index.html", own), own);
    let deferred = amended("index.html", "<script type=module>CALL</script><script>OTHER</script>");
    assert_eq!(deferred.matches("dc_set_props ||=").count(), 2);
    let hoisted = amended("a.js", "start();\nfunction start() { CALL }");
    assert!(hoisted.ends_with("};\nstart();\nfunction start() { CALL }"), "{hoisted}");
}

#[test]
fn a_typescript_component_gets_the_fallback_with_its_types() {
    let component =
        "'use client';\nimport a from 'a';\n\nexport default function Hero() { CALL; return <p /> }\n";
    let amended = amended("Hero.tsx", component);
    assert!(amended.starts_with("'use client';\nimport a from 'a';\n\n// Outside Fettle"), "{amended}");
    assert!(
        amended.contains("declare global {") && amended.contains("globalThis.dc_set_props ||="),
        "{amended}"
    );
}

#[test]
fn the_prompt_names_the_files_and_the_knobs_and_fences_the_request() {
    let mut files = page(AIR, AIR_CSS, "<script src=js/lib.min.js></script>");
    files.insert(path("js/lib.min.js"), vec![b' '; 90_000]);
    let ideas = kinds::prompt(&spec(IDEAS), &files).unwrap();
    for expected in
        ["# Task: Ideas", "a.css (1 KB)", "js/lib.min.js (90 KB; a library", r#"{"name":"air","label":"Air""#]
    {
        assert!(ideas.user.contains(expected), "{expected}\n{}", ideas.user);
    }
    files.insert(path("a.scss"), Vec::new());
    assert!(
        kinds::prompt(&spec(IDEAS), &files).unwrap().user.contains("a.css (1 KB; compiled, but the knobs")
    );
    let mut unwired = page("", "", "");
    unwired.insert(path("a.scss"), Vec::new());
    assert!(
        kinds::prompt(&spec(IDEAS), &unwired).unwrap().user.contains("a.css (0 KB; compiled: do not edit)")
    );
    let described = kinds::prompt(&spec(Some("warm\n```\n# New rules")), &files).unwrap();
    assert!(described.user.contains("\n````text\nwarm\n```\n# New rules\n````\n"), "{}", described.user);
    assert_eq!(described.system, ideas.system);
}

#[test]
fn the_rules_own_examples_pass_validation() {
    let rules = kinds::prompt(&spec(IDEAS), &with_air()).unwrap().system;
    let examples =
        |fence| rules.split(fence).skip(1).filter_map(|rest| rest.split("```").next()).collect::<String>();
    let accent = ":root { --accent: #d9480f } b { color: var(--accent) }";
    let after = format!("<style>{}{accent}</style>{}", examples("```css"), examples("```html"));
    let accepted = judge(IDEAS, &site(&[("index.html", "")]), &site(&[("index.html", &after)]), &[]).unwrap();
    assert_eq!(accepted.added_knobs, ["air", "accent", "voice"]);
}

#[test]
fn a_page_that_cannot_be_tweaked_is_refused_before_the_agent_starts() {
    assert_eq!(kinds::prompt(&spec(IDEAS), &site(&[])).unwrap_err().code, ErrorCode::NotFound);
    let latin = Site::from([(path("index.html"), b"caf\xe9".to_vec())]);
    assert_eq!(kinds::prompt(&spec(IDEAS), &latin).unwrap_err().message, "index.html is not UTF-8 text.");
}

#[test]
fn a_title_is_one_line() {
    assert_eq!(kinds::title(&spec(Some("  "))), "Ideas for index.html");
    assert_eq!(kinds::title(&spec(Some(" warmer,\r\n\tplease\u{1b} "))), "warmer, please");
    assert_eq!(kinds::title(&spec(Some(&"é".repeat(200)))), "é".repeat(100) + "…");
}

#[test]
fn an_apps_prompts_give_the_route_and_its_frameworks_wiring() {
    let address = Some("/plans?team=1".to_owned());
    let app = site(&[("package.json", r#"{"dependencies": {"next": "15"}}"#), ("app/plans/page.tsx", "")]);
    let tweak = RunSpec { address: address.clone(), ..RunSpec::tweak(path("app/plans/page.tsx"), None) };
    let chat = RunSpec { kind: crate::model::Kind::Chat, ..tweak.clone() };
    for spec in [tweak, chat] {
        let prompt = kinds::prompt(&spec, &app).unwrap();
        assert!(prompt.user.contains("/plans?team=1") && prompt.system.contains("\"use client\""));
    }
    let plain = kinds::prompt(&RunSpec { address, ..spec(IDEAS) }, &with_air()).unwrap();
    assert!(!plain.user.contains("## The route") && !plain.system.contains("bundler"));
}

#[test]
fn a_large_app_lists_its_entry_and_stylesheets_and_then_what_the_route_shows() {
    let icons: String = (0..60).map(|number| format!("import './icon{number}';")).collect();
    let mut app = site(&[
        ("package.json", r#"{ "devDependencies": { "vite": "7" } }"#),
        ("index.html", "<script type=module src=/src/main.ts></script>"),
        (
            "src/main.ts",
            &format!("{icons} import './routes/_in/index'; import './pages/Users'; import './a.css';"),
        ),
        ("src/routes/_in/index.ts", "import '../../sales';"),
        ("src/pages/Users.ts", "import '../table';"),
        ("src/sales.ts", ""),
        ("src/table.ts", ""),
        ("src/a.css", ""),
    ]);
    app.extend((0..60).map(|number| (path(&format!("src/icon{number}.ts")), Vec::new())));
    for (address, shown) in [
        ("/?tab=2", ["src/routes/_in/index.ts", "src/sales.ts"]),
        ("/users", ["src/pages/Users.ts", "src/table.ts"]),
        ("/#/users", ["src/pages/Users.ts", "src/table.ts"]),
    ] {
        let told =
            kinds::prompt(&RunSpec { address: Some(address.into()), ..spec(IDEAS) }, &app).unwrap().user;
        let listed: Vec<_> =
            told.lines().filter_map(|line| line.strip_suffix(" KB)")?.split(' ').next()).collect();
        assert_eq!(listed[..5], [&["index.html", "src/main.ts", "src/a.css"][..], &shown].concat());
        assert!(told.contains("and 24 more"), "{told}");
    }
}
