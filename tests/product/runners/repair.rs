//! One more turn for a result that was refused.

use fettle_tests::{Bed, Runner, Script, for_each_runner, page};

use super::{assert_applied, changed_paths, id_of, told};

for_each_runner!(with api: a_refused_result_is_mended_in_the_same_shadow, a_chat_turn_is_mended_too);

/// The knobs, with nothing in the stylesheet for them.
fn unwired() -> Script {
    Script::new().edit("index.html", "</body>", &format!("{}</body>", page::KNOBS))
}

fn a_refused_result_is_mended_in_the_same_shadow(runner: Runner) {
    let bed = Bed::new(runner);
    bed.model.play(unwired());
    bed.model.play(Script::new().read("style.css").write("style.css", page::TWEAKED_CSS));

    let job = bed.tweak();

    assert_applied(&job);
    assert_eq!(changed_paths(&job), ["index.html", "style.css"]);
    let told = told(&bed);
    assert!(
        ["# Task: Ideas", "need mending", "index.html, line", "--air"].iter().all(|it| told.contains(it)),
        "{told}"
    );
    assert_eq!(job["progress"]["usage"]["output_tokens"], 20 * bed.model.requests().len());
}

fn a_chat_turn_is_mended_too(runner: Runner) {
    let bed = Bed::new(runner);
    bed.model.play(Script::new().write("app.js", "oops(\n"));
    bed.model.play(Script::new().edit("app.js", "oops(", "fine();"));
    let job = bed.json(&["chat", "Add a script", "--wait"]);
    assert_applied(&job);
    assert_eq!(bed.read("app.js"), "fine();\n");
    assert_eq!(job["progress"]["usage"]["output_tokens"], 20 * bed.model.requests().len());
}

#[test]
fn a_result_that_stays_broken_fails_and_can_still_be_applied() {
    for (settings, turns) in [("", 2), ("repair_turns = 0", 1)] {
        let bed = Bed::new(Runner::Claude);
        bed.settings(settings);
        bed.model.play(unwired());
        bed.model.always(Script::new());
        let job = bed.tweak();
        assert_eq!(
            (job["error"]["code"].as_str(), changed_paths(&job)),
            (Some("invalid_result"), vec!["index.html"])
        );
        assert_eq!(
            bed.fettle(&["jobs", "logs", id_of(&job)]).stdout.matches("Checking the result").count(),
            turns
        );
        assert_applied(&bed.json(&["jobs", "resolve", id_of(&job), "apply"]));
    }
}

#[test]
fn a_repair_that_dies_still_warns_of_what_the_first_result_does() {
    let bed = Bed::new(Runner::Claude);
    bed.model.play(unwired().write("package.json", "{}"));
    bed.model.always(Script::new().refuse(401));
    let job = bed.tweak();
    assert!(job["error"]["message"].as_str().unwrap().contains("package.json, which tools run"), "{job:#}");
}
