//! However a job ends, its runner and the runner's children end with it.

use fettle_engine::model::{StepBody, StepStatus};
use fettle_tests::{Bed, Gate, Process, Runner, Script, for_each_runner, kill, page, wait_until};

use super::{assert_applied, assert_tweak_fails, changed_paths, told};

for_each_runner!(
    cancel_while_queued_or_waiting_for_the_model,
    cancel_in_the_middle_of_a_command,
    the_timeout_ends_the_runner,
    no_runner_outlives_a_killed_worker,
    a_command_left_in_the_background_ends_with_the_job,
    a_runner_that_dies_fails_the_job,
);

fn cancel_while_queued_or_waiting_for_the_model(runner: Runner) {
    let (bed, gate) = (Bed::new(runner), Gate::new());
    bed.model.play(page::edits().hold(&gate));
    let running = bed.start_tweak();
    gate.wait_until_reached();
    let (queued, requests) = (bed.start_tweak(), bed.model.requests().len());

    assert_eq!(bed.json(&["jobs", "cancel", &queued])["status"], "cancelled");
    assert_ne!(agents(&bed), []);
    cancel(&bed, &running);

    wait_until("the worker to end", || bed.processes().is_empty());
    assert_eq!(bed.model.requests().len(), requests);
}

#[test]
fn cancel_while_the_runner_is_being_checked() {
    let bed = Bed::new(Runner::Claude);
    bed.program("claude", "sleep 300");
    let id = bed.start_tweak();
    wait_for_sleep(&bed);
    assert_eq!(bed.json(&["jobs", "cancel", &id])["status"], "cancelled");
    wait_until("the check to end", || agents(&bed).is_empty());
}

fn cancel_in_the_middle_of_a_command(runner: Runner) {
    let bed = with_stubborn_command(runner);
    let id = bed.start_tweak();
    wait_for_sleep(&bed);

    cancel(&bed, &id);

    let is_running = |body: &StepBody| matches!(body, StepBody::ToolCard { status: StepStatus::Running, .. });
    assert!(!bed.steps(&id).iter().any(|step| is_running(&step.body)));
    check_the_next_job_is_clean(&bed);
}

fn the_timeout_ends_the_runner(runner: Runner) {
    let bed = with_stubborn_command(runner);
    bed.settings("tweak_timeout_seconds = 3");
    assert_tweak_fails(&bed, "timed_out", "3 seconds", "more time");
    assert_eq!(agents(&bed), []);
}

fn no_runner_outlives_a_killed_worker(runner: Runner) {
    let bed = with_stubborn_command(runner);
    let (before, id) = (bed.snapshot(), bed.start_tweak());
    wait_for_sleep(&bed);

    super::kill_worker(&bed);

    wait_until("every process to end", || bed.processes().is_empty());
    assert_eq!(bed.finished(&id)["error"]["code"], "interrupted");
    assert_eq!(bed.snapshot(), before);
    check_the_next_job_is_clean(&bed);
}

fn a_command_left_in_the_background_ends_with_the_job(runner: Runner) {
    let bed = Bed::new(runner);
    bed.program("daemon", "setsid sleep 300 > /dev/null 2>&1 & echo The daemon has started.");
    bed.model.play(Script::new().shell("daemon").then(page::edits()));
    assert_applied(&bed.tweak());
    assert!(told(&bed).contains("The daemon has started."));
    assert_eq!(agents(&bed), []);
}

fn a_runner_that_dies_fails_the_job(runner: Runner) {
    let (bed, gate) = (Bed::new(runner), Gate::new());
    bed.model.play(page::edits().hold(&gate));
    let (before, id) = (bed.snapshot(), bed.start_tweak());
    gate.wait_until_reached();

    let binary = bed.bin.join(runner.to_string());
    let is_runner = |process: &&Process| process.command.starts_with(binary.to_str().unwrap());
    agents(&bed).iter().filter(is_runner).for_each(|process| kill(process.id));

    let job = bed.finished(&id);
    assert!(job["error"]["message"].as_str().unwrap().contains("stopped unexpectedly"), "{job:#}");
    assert_eq!((bed.snapshot(), agents(&bed)), (before, Vec::new()));
}

/// The command ignores the polite signal, and runs in a session that the runner's group does not include.
fn with_stubborn_command(runner: Runner) -> Bed {
    let bed = Bed::new(runner);
    bed.program("stubborn", "trap '' TERM; sleep 300");
    bed.model.play(page::edits().shell("stubborn"));
    bed
}

/// Cancel returns only once the processes are gone.
#[track_caller]
fn cancel(bed: &Bed, id: &str) {
    let before = bed.snapshot();
    assert_eq!(bed.json(&["jobs", "cancel", id])["status"], "cancelled");
    assert_eq!((bed.snapshot(), agents(bed)), (before, Vec::new()));
}

/// Neither the stopped agent's edits nor its sandbox's litter are left in the shadow.
fn check_the_next_job_is_clean(bed: &Bed) {
    let job = bed.tweak();
    assert_applied(&job);
    assert_eq!(changed_paths(&job), ["index.html", "style.css"]);
    assert_eq!(bed.read("style.css"), page::TWEAKED_CSS);
}

fn wait_for_sleep(bed: &Bed) {
    wait_until("the command to start", || {
        bed.processes().iter().any(|process| process.command == "sleep 300")
    });
}

/// Every process of the bed but Fettle itself.
fn agents(bed: &Bed) -> Vec<Process> {
    bed.processes().into_iter().filter(|process| !process.is_fettle()).collect()
}
