//! `fettle bake`.

use fettle_tests::{Bed, Runner, Script, for_each_runner, page};

use super::{assert_applied, assert_job_fails, told};

const MOOD: &str = r#"<script>
document.body.className = dc_set_props({ mood: { type: "select", options: ["paper", "ink"], value: "ink" } }).mood;
</script>
"#;

for_each_runner!(with api: an_agent_bakes_only_what_a_script_drives);

#[test]
fn css_bound_knobs_bake_at_their_saved_values_and_no_agent_is_asked() {
    let mut bed = Bed::with_knobs();
    bed.install(Runner::Codex);
    bed.settings("runner = 'codex'");
    bed.fettle(&["knobs", "set", "air=1.5", "accent=#112233"]).success();
    let saved = bed.snapshot();

    let job = bed.json(&["bake", "--wait"]);
    assert_applied(&job);
    assert_eq!((job["kind"].as_str(), job["runner"].as_str()), (Some("bake"), Some("builtin")));
    assert_eq!(bed.read("index.html"), page::HTML);
    assert_eq!(bed.read("style.css"), page::CSS.replace("32px", "48px").replace("#d9480f", "#112233"));
    assert!(bed.model.requests().is_empty());

    assert_job_fails(&bed, &["bake"], "nothing_changed", "no knobs to bake", "");
    bed.fettle(&["undo"]).success();
    assert_eq!(bed.snapshot(), saved);
}

fn an_agent_bakes_only_what_a_script_drives(runner: Runner) {
    let mut bed = Bed::with_knobs();
    bed.write("index.html", bed.read("index.html").replace("<main>", &format!("{MOOD}<main>")));
    assert_job_fails(&bed, &["bake"], "runner_missing", "a script drives", "npm install");

    bed.install(runner);
    bed.model.always(Script::new().read("index.html").say("Done."));
    assert_job_fails(&bed, &["bake"], "invalid_result", "still called", "still in place");

    bed.model.play(Script::new().edit(
        "index.html",
        &format!("<body>\n{}", MOOD.trim_end()),
        "<body class=\"ink\">",
    ));
    assert_applied(&bed.json(&["bake", "--wait"]));
    assert_eq!(bed.read("index.html"), page::HTML.replace("<body>", "<body class=\"ink\">"));
    assert_eq!(bed.read("style.css"), page::CSS);
    assert!(told(&bed).contains("mood") && !told(&bed).contains("Breathing room"));
}
