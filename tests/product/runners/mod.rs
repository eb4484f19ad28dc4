//! Jobs through the real agent CLIs.

mod accounts;
mod api;
mod api_failures;
mod api_setup;
mod baking;
mod builtin;
mod chat;
mod confinement;
mod endings;
mod failures;
mod repair;
mod results;
mod transcripts;
mod variants;

use fettle_tests::{Bed, kill};
use serde_json::Value;

#[track_caller]
fn assert_applied(job: &Value) {
    assert_eq!(job["status"], "applied", "{job:#}");
}

/// Runs a job that must fail with `code`, in words that name `cause` and `fix`, and leave the project alone.
#[track_caller]
fn assert_tweak_fails(bed: &Bed, code: &str, cause: &str, fix: &str) {
    assert_job_fails(bed, &["tweak"], code, cause, fix);
}

#[track_caller]
fn assert_job_fails(bed: &Bed, command: &[&str], code: &str, cause: &str, fix: &str) {
    let before = bed.snapshot();
    let outcome = bed.fettle(&[command, &["--wait", "--json"]].concat());
    let job = outcome.json();
    let error = &job["error"];
    assert_eq!(
        (outcome.code, job["status"].as_str(), error["code"].as_str()),
        (Some(1), Some("failed"), Some(code)),
        "{job:#}"
    );
    let message = error["message"].as_str().unwrap();
    assert!(message.contains(cause) && !message.contains("{\""), "{error:#}");
    assert!(error["fix"].as_str().unwrap().contains(fix), "{error:#}");
    assert_eq!(bed.snapshot(), before);
}

fn changed_paths(job: &Value) -> Vec<&str> {
    job["changes"].as_array().unwrap().iter().map(|change| change["path"].as_str().unwrap()).collect()
}

/// All that the model had been told by its last request, tool results included.
pub fn told(bed: &Bed) -> String {
    bed.model.requests().last().unwrap().text()
}

fn id_of(job: &Value) -> &str {
    job["id"].as_str().unwrap()
}

fn kill_worker(bed: &Bed) {
    bed.processes().iter().filter(|process| process.is_fettle()).for_each(|worker| kill(worker.id));
}
