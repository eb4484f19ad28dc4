//! Several directions at once, from the command line.

use fettle_engine::Home;
use fettle_engine::api::Engine;
use fettle_engine::model::KnobValue;
use fettle_tests::{Bed, Gate, Runner, Script, page, wait_until};
use serde_json::Value;

use super::id_of;

fn statuses(bed: &Bed) -> Vec<String> {
    let jobs = bed.json(&["jobs"]);
    let mut statuses: Vec<_> =
        jobs.as_array().unwrap().iter().map(|job| job["status"].as_str().unwrap().to_owned()).collect();
    statuses.sort();
    statuses
}

#[test]
fn variants_run_at_once_and_keeping_one_discards_the_rest() {
    let bed = Bed::new(Runner::Claude);
    bed.settings("parallel_jobs = 1");
    let (before, gates) = (bed.snapshot(), [(); 4].map(|()| Gate::new()));
    for (gate, rest) in gates.iter().zip([page::edits(), page::edits(), Script::new(), page::edits()]) {
        bed.model.play(Script::new().hold(gate).then(rest));
    }
    let queued = bed.json(&["tweak", "--variants", "4"]);
    gates.iter().for_each(Gate::wait_until_reached);
    for (job, direction) in queued.as_array().unwrap().iter().zip(["Refined", "Bold", "Warm", "Unexpected"]) {
        assert_eq!(job["title"], format!("Ideas for index.html · {direction}"));
        let steered = |request: &&fettle_tests::model::Request| {
            request.text().contains(&format!("direction: {direction}"))
        };
        assert_eq!(bed.model.requests().iter().filter(steered).count(), 1);
    }

    gates[..3].iter().for_each(Gate::open);
    wait_until("three to end", || statuses(&bed) == ["failed", "review", "review", "running"]);
    assert_eq!(bed.snapshot(), before);
    let jobs = bed.json(&["jobs"]);
    let kept = jobs.as_array().unwrap().iter().find(|job| job["status"] == "review").unwrap();
    bed.fettle(&["jobs", "resolve", id_of(kept), "apply"]).success();

    wait_until("the worker to leave", || bed.processes().is_empty());
    assert_eq!(statuses(&bed), ["applied", "cancelled", "cancelled", "failed"]);
    assert_eq!(bed.read("style.css"), page::TWEAKED_CSS);
    assert_eq!(bed.data.join("shadows").read_dir().unwrap().count(), 1);
}

#[test]
fn waiting_for_variants_ends_when_a_person_must_choose() {
    let bed = Bed::new(Runner::Claude);
    let outcome = bed.fettle(&["tweak", "--variants", "2", "--wait", "--json"]);
    let statuses: Vec<Value> =
        outcome.json().as_array().unwrap().iter().map(|job| job["status"].clone()).collect();
    assert_eq!((outcome.code, statuses), (Some(3), vec!["review".into(), "review".into()]));
    assert_eq!(bed.fettle(&["tweak", "--variants", "5"]).code, Some(2));
}

#[test]
fn a_variant_is_applied_with_its_suggestions_and_refuses_values_that_do_not_fit() {
    let bed = Bed::new(Runner::Claude);
    // The knobs drive a stylesheet that the result leaves alone, and one suggestion is no colour.
    bed.write("style.css", page::TWEAKED_CSS);
    let knobs = page::KNOBS.replace("\"css\"", "\"suggested\": 1.5, \"css\"");
    bed.model.always(Script::new().edit("index.html", "</body>", &format!("{knobs}</body>")));
    let (before, jobs) = (bed.snapshot(), bed.json(&["tweak", "--variants", "2", "--wait"]));
    let id = id_of(&jobs[1]);

    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let engine = Engine::open(Home::at(&bed.data).unwrap()).await.unwrap();
        for (name, value) in [("air", 9.0), ("accent", 1.0), ("missing", 1.0)] {
            assert!(engine.set_held_draft(id, name, &KnobValue::Number(value)).await.is_err());
        }
    });
    bed.fettle(&["jobs", "resolve", id, "apply"]).success();
    assert_eq!(bed.read("style.css"), page::TWEAKED_CSS.replace("--air: 1;", "--air: 1.5;"));
    assert!(bed.fettle(&["jobs", "logs", id]).stdout.contains("Set Breathing room to 1.5"));
    bed.fettle(&["undo"]).success();
    assert_eq!(bed.snapshot(), before);
}

#[test]
fn a_second_variant_cannot_be_insisted_on_while_another_is_kept() {
    let bed = Bed::new(Runner::Claude);
    bed.settings("repair_turns = 0");
    bed.model.always(Script::new().write("no-knobs.css", "p {}"));
    let jobs = bed.json(&["tweak", "--variants", "2", "--wait"]);
    let apply = |at: usize| bed.fettle(&["jobs", "resolve", id_of(&jobs[at]), "apply"]);
    apply(0).success();
    assert!(apply(1).stderr.contains("Another direction of this request was kept"));
    bed.fettle(&["undo"]).success();
    apply(1).success();
}
