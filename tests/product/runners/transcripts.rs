//! What the real CLIs' streams become.

use fettle_engine::model::StepBody;
use fettle_tests::{Bed, Gate, Runner, Script, for_each_runner, page, wait_until};
use serde_json::Value;

for_each_runner!(text_tools_helpers_and_errors, steps_show_while_the_model_is_still_answering);

fn text_tools_helpers_and_errors(runner: Runner) {
    let (bed, gate) = (Bed::new(runner), Gate::new());
    bed.model.play(
        Script::new()
            .say("First a look.")
            .say("Then the edits.")
            .read("style.css")
            .edit("style.css", "32px", "40px")
            .write("css/print.css", "nav { display: none; }\n")
            .shell("echo \"$PWD/css\"; exit 3")
            .helper("check the page", Script::new().hold(&gate).shell("wc -l index.html").say("It is short."))
            .break_off("Nearly th")
            .say("Nearly there.")
            .shell("true")
            .refuse(401),
    );

    let id = bed.start_tweak();
    // Left to itself, the helper might finish before anyone waits for it.
    let is_awaited = |body: &StepBody| matches!(body, StepBody::AgentRow { waited_for: true, .. });
    wait_until("the wait for the helper", || bed.steps(&id).iter().any(|step| is_awaited(&step.body)));
    gate.open();
    bed.finished(&id);

    // Status rows are Fettle's own, so they and the indexes that they shift are left out.
    let steps = bed.steps(&id).into_iter().filter(|step| !matches!(step.body, StepBody::StatusRow { .. }));
    let lines = steps.map(|step| {
        let Ok(Value::Object(mut fields)) = serde_json::to_value(step) else { unreachable!() };
        fields.retain(|name, value| !["index", "at"].contains(&name.as_str()) && !value.is_null());
        format!("{}\n", Value::Object(fields))
    });
    insta::assert_snapshot!(runner.to_string(), lines.collect::<String>());
}

fn steps_show_while_the_model_is_still_answering(runner: Runner) {
    let (bed, gate) = (Bed::new(runner), Gate::new());
    bed.model.play(page::edits().hold(&gate).say("Almost done.").hold(&Gate::new()));
    let id = bed.start_tweak();

    wait_until("the activity", || {
        bed.json(&["jobs", "show", &id])["progress"]["activity"] == "Editing index.html"
    });
    gate.open();

    let said =
        |body: &StepBody| matches!(body, StepBody::AssistantMessage { text, .. } if text == "Almost done.");
    wait_until("the text", || bed.steps(&id).iter().any(|step| said(&step.body)));
    assert_eq!(bed.json(&["jobs", "show", &id])["status"], "running");
}
