//! The runner that needs no model, through the ordinary pipeline.

use fettle_tests::{Bed, Runner};

use super::{assert_applied, assert_job_fails, assert_tweak_fails, changed_paths, id_of};

#[test]
fn with_no_agent_installed_ideas_are_instant_and_can_be_undone() {
    let bed = Bed::without_runner();
    let original = bed.snapshot();
    let job = bed.tweak();
    assert_applied(&job);
    assert_eq!(
        (job["runner"].as_str(), changed_paths(&job)),
        (Some("builtin"), vec!["index.html", "style.css"])
    );
    assert!(bed.read("index.html").contains("window.dc_set_props ||="));
    let logs = bed.fettle(&["jobs", "logs", id_of(&job)]).success().stdout;
    assert!(logs.contains("Edit  style.css") && logs.contains("#d9480f` and its tints"), "{logs}");

    assert_tweak_fails(&bed, "nothing_changed", "already has every knob", "describe");
    bed.fettle(&["undo"]).success();
    assert_eq!(bed.snapshot(), original);
}

#[test]
fn a_description_fails_with_how_to_set_up_an_agent() {
    let described = ["tweak", "warmer"];
    let bed = Bed::without_runner();
    assert_job_fails(&bed, &described, "runner_missing", "Neither Claude Code nor Codex", "npm install");
    bed.settings("runner = 'builtin'");
    assert_job_fails(&bed, &described, "runner_missing", "needs an agent", "`fettle setup`");

    let mut bed = Bed::new(Runner::Claude);
    bed.env.remove("ANTHROPIC_API_KEY");
    assert_job_fails(&bed, &described, "runner_signed_out", "is not signed in", "`claude auth login`");
    assert_eq!(bed.tweak()["runner"], "builtin");
}

#[test]
fn it_can_be_asked_for_beside_an_agent_and_repeats_none_of_its_knobs() {
    let bed = Bed::new(Runner::Codex);
    assert_applied(&bed.tweak());
    let requests = bed.model.requests().len();
    let job = bed.json(&["tweak", "--runner", "builtin", "--wait"]);
    assert_applied(&job);
    assert_eq!(job["added_knobs"], serde_json::json!(["surface", "text-size"]));
    assert_eq!(bed.model.requests().len(), requests);
}
