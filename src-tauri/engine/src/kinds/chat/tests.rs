use crate::kinds::{self, Accepted, Candidate};
use crate::model::{Result, RunSpec};
use crate::page::tests::{Site, path, site};

const PAGE: &str = r#"<link rel=stylesheet href=a.css>
<script>dc_set_props({ "air": { "type": "slider", "min": 0, "max": 2, "value": 1, "css": "--air" } })</script>"#;
const CSS: &str = ":root { --air: 1 } p { margin: calc(var(--air) * 1em) }";

fn spec() -> RunSpec {
    RunSpec { page: Some(path("index.html")), ..RunSpec::chat(None, "Why?".into()) }
}

fn judge(before: &Site, after: &Site) -> Result<Accepted> {
    let all: std::collections::BTreeSet<_> = before.keys().chain(after.keys()).cloned().collect();
    let changed: Vec<_> = all.into_iter().filter(|path| before.get(path) != after.get(path)).collect();
    kinds::validate(&spec(), &Candidate { before, after, changed: &changed, outside: &[] })
}

#[test]
fn an_answer_a_plain_edit_and_a_deleted_page_are_all_valid() {
    let before = site(&[("index.html", PAGE), ("a.css", CSS)]);
    for after in [before.clone(), site(&[("index.html", "<p>Hello")]), site(&[])] {
        assert_eq!(judge(&before, &after), Ok(Accepted::default()));
    }
}

#[test]
fn a_first_page_gets_its_fallback() {
    let accepted = judge(&site(&[]), &site(&[("index.html", PAGE), ("a.css", CSS)])).unwrap();
    assert_eq!((accepted.added_knobs, accepted.amendments.len()), (vec!["air".to_owned()], 1));
}

#[test]
fn what_breaks_a_page_is_refused_and_an_idle_knob_is_a_note() {
    let before = site(&[("index.html", PAGE), ("a.css", CSS)]);
    for (file, text, finding) in [
        ("app.js", "oops(", "app.js"),
        ("new.html", "<link rel=stylesheet href=gone.css>", "new.html would load gone.css"),
        ("index.html", "<script>dc_set_props({ air: 1 })</script>", "air"),
    ] {
        let mut after = before.clone();
        after.insert(path(file), text.into());
        let message = judge(&before, &after).unwrap_err().message;
        assert!(message.contains(finding), "{message}");
    }
    let idle = judge(&before, &site(&[("index.html", PAGE), ("a.css", ":root { --air: 1 }")])).unwrap();
    assert!(idle.notes[0].contains("would do nothing"), "{idle:?}");
}

#[test]
fn the_prompt_has_the_page_if_there_is_one_and_ends_with_the_message() {
    let told = kinds::prompt(&spec(), &site(&[("index.html", PAGE), ("a.css", CSS)])).unwrap().user;
    assert!(told.contains("a.css (1 KB)") && told.contains(r#""name":"air""#) && told.ends_with("Why?\n"));
    assert_eq!(kinds::prompt(&spec(), &site(&[])).unwrap().user, "## The designer's message\n\nWhy?\n");
}
