use crate::kinds::{self, Accepted, Candidate};
use crate::model::{ErrorCode, Result, RunSpec};
use crate::page::tests::{Site, path, site};

const FALLBACK: &str = "<script>\nwindow.dc_set_props ||= (knobs) => knobs;\n</script>\n";
const AIR: &str = r#"air: { type: "slider", min: 0, max: 2, value: 1, css: "--air" },"#;
const MOOD: &str = r#"mood: { type: "select", options: ["paper", "ink"], value: "ink" },"#;
const WIRED: &str = ":root { --air: 1; } p { margin: calc(1em * var(--air)); }";
const BAKED: &str = "p { margin: 1em; }";

fn spec() -> RunSpec {
    RunSpec::bake(path("index.html"))
}

fn page(scripts: &str, css: &str) -> Site {
    site(&[("index.html", &format!("<link rel=stylesheet href=a.css>\n{scripts}<p>Hi")), ("a.css", css)])
}

fn calling(entries: &str, rest: &str) -> Site {
    page(&format!("{FALLBACK}<script>dc_set_props({{ {entries} }});{rest}</script>\n"), WIRED)
}

fn validate(after: &Site) -> Result<Accepted> {
    let (before, changed) = (calling(AIR, ""), [path("a.css"), path("index.html")]);
    kinds::validate(&spec(), &Candidate { before: &before, after, changed: &changed, outside: &[] })
}

#[test]
fn only_a_knob_that_a_script_reads_needs_a_model() {
    let needs_no_model = |files: Site| kinds::needs_no_model(&spec(), &files);
    assert!(needs_no_model(calling(AIR, "")));
    assert!(needs_no_model(calling(AIR, "let air = 1;")));
    assert!(needs_no_model(calling(AIR, "</script><script>const library = (props) => props.air;")));
    assert!(!needs_no_model(calling(AIR, "draw(props.air);")));
    assert!(!needs_no_model(calling(&format!("{AIR}{MOOD}"), "")));
}

#[test]
fn the_agent_is_told_only_of_what_is_left_to_it() {
    let prompt = kinds::prompt(&spec(), &calling(&format!("{AIR}{MOOD}"), "")).unwrap().user;
    assert!(prompt.contains(r#""name":"mood""#) && prompt.contains(r#""value":"ink""#), "{prompt}");
    assert!(prompt.contains("index.html, line 5: dc_set_props is still called.") && !prompt.contains("air"));
    assert_eq!(kinds::prompt(&spec(), &page("", BAKED)).unwrap_err().code, ErrorCode::NothingChanged);
}

#[test]
fn a_fallback_that_is_left_is_taken_away() {
    let clean = page("", BAKED);
    assert_eq!(validate(&clean), Ok(Accepted::default()));
    let amendments = validate(&page(FALLBACK, BAKED)).unwrap().amendments;
    assert_eq!(amendments, [(path("index.html"), clean[&path("index.html")].clone())]);
}

#[test]
fn a_result_with_a_trace_of_a_knob_or_a_loose_end_is_refused() {
    let rows = [
        (calling(AIR, ""), "dc_set_props is still called"),
        (page("<script>addEventListener('dc:propschange', f)</script>", BAKED), "still uses dc:propschange"),
        (page("<script>f(window.props.air)</script>", BAKED), "still uses window.props"),
        (page("", "p { margin: calc(1em * var(--air)); }"), "reads --air, which is no longer set"),
        (page("<b style='top: var(--air)'>", BAKED), "reads --air"),
        (page("<script>{ f(</script>", BAKED), "syntax error"),
        (page("<script src=gone.js></script>", BAKED), "gone.js, which is not there"),
    ];
    for (after, finding) in rows {
        let error = validate(&after).unwrap_err();
        assert!(error.code == ErrorCode::InvalidResult && error.message.contains(finding), "{error}");
    }
}

#[test]
fn knobs_from_another_tool_are_not_baked() {
    let block = "const LOOK = /*EDITMODE-BEGIN*/{ grain: true }/*EDITMODE-END*/;";
    let before = calling(MOOD, block);
    assert!(!kinds::prompt(&spec(), &before).unwrap().user.contains("grain"));

    let validate = |script: &str| {
        let after = &page(&format!("<script>{script}</script>"), BAKED);
        kinds::validate(
            &spec(),
            &Candidate { before: &before, after, changed: &[path("index.html")], outside: &[] },
        )
    };
    assert_eq!(validate(block), Ok(Accepted::default()));
    assert!(validate("const LOOK = { grain: true };").unwrap_err().message.contains("It removes “grain”"));
}
