//! A job that cannot succeed fails soon, says why and what to do, and leaves the project alone.

use fettle_tests::{Bed, Runner, Script, for_each_runner};

use super::{assert_applied, assert_tweak_fails};

for_each_runner!(
    a_chosen_runner_that_is_missing_is_not_replaced,
    a_wrong_path_in_the_settings_is_not_replaced,
    a_runner_that_cannot_start,
    nobody_is_signed_in,
    the_key_is_refused,
    the_account_is_over_its_quota,
    the_service_is_down,
    the_request_is_refused,
    the_connection_is_refused,
    the_result_has_no_knobs,
    the_agent_changes_nothing,
);

#[test]
fn with_none_chosen_the_first_ready_runner_is_used() {
    let mut bed = Bed::new(Runner::Claude);
    bed.env.remove("ANTHROPIC_API_KEY");
    bed.install(Runner::Codex);
    let job = bed.tweak();
    assert_applied(&job);
    assert_eq!(job["runner"], "codex");
}

#[test]
fn codex_cannot_make_its_sandbox() {
    let bed = Bed::new(Runner::Codex);
    // Codex asks for help first, and passes over a bubblewrap that cannot give it.
    let refusal = "echo 'bwrap: No permissions to create a new namespace' >&2; exit 1";
    bed.program(
        "bwrap",
        &format!("case $1 in --help | --version) exec /usr/bin/bwrap \"$@\";; esac; {refusal}"),
    );
    assert_tweak_fails(&bed, "runner_failed", "could not make its sandbox", "user namespaces");
}

fn a_chosen_runner_that_is_missing_is_not_replaced(runner: Runner) {
    let bed = Bed::new(Runner::AGENTS.into_iter().find(|other| *other != runner).unwrap());
    bed.settings(&format!("runner = '{runner}'"));
    assert_tweak_fails(
        &bed,
        "runner_missing",
        &format!("{} is not installed", runner.label()),
        "npm install",
    );
}

fn a_wrong_path_in_the_settings_is_not_replaced(runner: Runner) {
    let bed = Bed::new(runner);
    bed.settings(&format!("{runner}.binary = '~/nowhere'"));
    assert_tweak_fails(&bed, "runner_missing", "~/nowhere", "Correct that path in Settings");
}

fn a_runner_that_cannot_start(runner: Runner) {
    let bed = Bed::new(runner);
    bed.settings(&format!("runner = '{runner}'"));
    bed.program(&runner.to_string(), "echo 'error: unknown option' >&2; exit 2");
    assert_tweak_fails(&bed, "runner_failed", "unknown option", "update it");
}

fn nobody_is_signed_in(runner: Runner) {
    let mut bed = Bed::new(runner);
    bed.env.remove("ANTHROPIC_API_KEY");
    bed.configure_codex(&format!("openai_base_url = '{}/v1'", bed.model.url()));
    bed.settings(&format!("runner = '{runner}'"));
    assert_tweak_fails(&bed, "runner_signed_out", "is not signed in", "login`");
    assert!(bed.model.requests().is_empty());
}

fn the_key_is_refused(runner: Runner) {
    let bed = refusing(runner, 401);
    assert_tweak_fails(&bed, "runner_signed_out", "was refused", "login`");
    assert!(bed.model.requests().len() <= 3);
}

fn the_account_is_over_its_quota(runner: Runner) {
    assert_tweak_fails(&refusing(runner, 429), "runner_over_quota", "usage limit", "add credit");
}

fn the_service_is_down(runner: Runner) {
    let bed = refusing(runner, 500);
    assert_tweak_fails(&bed, "runner_failed", "overloaded or down", "in a few minutes");
}

fn the_request_is_refused(runner: Runner) {
    assert_tweak_fails(&refusing(runner, 400), "runner_failed", "The scripted model refuses.", "Try again");
}

fn the_connection_is_refused(runner: Runner) {
    // A socket that is bound and not listening refuses connections, and keeps its port from other tests.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let mut bed = Bed::new(runner);
    let url = format!("http://{}", socket.local_addr().unwrap());
    bed.configure_codex(&format!("openai_base_url = '{url}/v1'"));
    bed.set_env("CODEX_API_KEY", Bed::API_KEY);
    bed.set_env("ANTHROPIC_BASE_URL", url);
    assert_tweak_fails(&bed, "runner_failed", "could not reach its model", "internet connection");
}

fn the_result_has_no_knobs(runner: Runner) {
    let bed = Bed::new(runner);
    bed.model.play(Script::new().edit("style.css", "32px", "40px").say("I added three knobs."));
    bed.model.play(Script::new().say("They are there."));
    assert_tweak_fails(&bed, "invalid_result", "knobs", "");
}

fn the_agent_changes_nothing(runner: Runner) {
    let bed = Bed::new(runner);
    bed.model.play(Script::new().shell("true").say("I added three knobs."));
    assert_tweak_fails(&bed, "nothing_changed", "chang", "");
}

fn refusing(runner: Runner, status: u16) -> Bed {
    let bed = Bed::new(runner);
    bed.model.always(Script::new().refuse(status));
    bed
}
