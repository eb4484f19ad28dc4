//! A runner's complaints, put as a cause and a fix that a designer can act on.

use std::time::{Duration, Instant};

use serde_json::Value;

use crate::model::{Error, ErrorCode, Event, Runner};

/// A failed request to the model, from the HTTP status, where there was one, and the runner's own words.
pub fn explain(runner: Runner, status: Option<u64>, words: &str) -> Error {
    let (label, lower) = (runner.label(), words.to_lowercase());
    let mentions = |phrases: &[&str]| phrases.iter().any(|phrase| lower.contains(phrase));
    let (code, cause, fix) = match status {
        _ if mentions(&["not logged in"]) => return signed_out(runner),
        None if mentions(&["bwrap", "bubblewrap"]) => (
            ErrorCode::RunnerFailed,
            format!("{label} could not make its sandbox on this system.{}", quote(words)),
            "Install the package `bubblewrap` and allow it user namespaces, or choose another runner in Settings."
                .to_owned(),
        ),
        Some(401) => (
            ErrorCode::RunnerSignedOut,
            format!("{label}'s sign-in or API key was refused."),
            format!("Run `{}` in a terminal, or correct the key, then try again.", login_command(runner)),
        ),
        _ if matches!(status, Some(402 | 429)) || mentions(&["quota", "credit balance", "usage limit"]) => (
            ErrorCode::RunnerOverQuota,
            format!("{label}'s account has reached a usage limit.{}", quote(words)),
            "Wait for the limit to reset, add credit, or choose another runner in Settings.".to_owned(),
        ),
        Some(403 | 404) => (
            ErrorCode::RunnerFailed,
            format!("{label} was not given the model that it asked for.{}", quote(words)),
            "Check the model's name in Settings, and that your account may use it.".to_owned(),
        ),
        _ if matches!(status, Some(500..)) || mentions(&["overloaded", "high demand"]) => (
            ErrorCode::RunnerFailed,
            format!("The service behind {label} is overloaded or down."),
            "Try again in a few minutes.".to_owned(),
        ),
        None if mentions(&["connect", "timed out", "network", "sending request"]) => (
            ErrorCode::RunnerFailed,
            format!("{label} could not reach its model, or lost the connection."),
            "Check your internet connection and any proxy or custom endpoint, then try again.".to_owned(),
        ),
        _ => (
            ErrorCode::RunnerFailed,
            format!("{label} could not finish.{}", quote(words)),
            format!("Try again. If it fails the same way, check that `{runner}` works in a terminal."),
        ),
    };
    Error::new(code, cause).with_fix(fix)
}

pub fn signed_out(runner: Runner) -> Error {
    Error::new(ErrorCode::RunnerSignedOut, format!("{} is not signed in.", runner.label()))
        .with_fix(format!("Run `{}` in a terminal, then try again.", login_command(runner)))
}

/// The program did not start, or ended in the middle of its work.
pub fn broken(runner: Runner, words: &str) -> Error {
    let fix = format!(
        "Check that `{runner}` works in a terminal, or update it with `{}`.",
        install_command(runner)
    );
    Error::new(ErrorCode::RunnerFailed, format!("{} stopped unexpectedly.{}", runner.label(), quote(words)))
        .with_fix(fix)
}

pub fn install_command(runner: Runner) -> &'static str {
    match runner {
        Runner::Claude => "npm install -g @anthropic-ai/claude-code",
        Runner::Codex => "npm install -g @openai/codex",
        Runner::Api | Runner::Builtin => "fettle setup",
    }
}

fn login_command(runner: Runner) -> &'static str {
    match runner {
        Runner::Claude => "claude auth login",
        Runner::Codex => "codex login",
        Runner::Api | Runner::Builtin => "fettle setup",
    }
}

/// The runner's words as a short sentence to append. Of a JSON body among them, only its message is kept.
pub fn quote(words: &str) -> String {
    const MOST_CHARACTERS: usize = 300;
    let (prose, body) = words.split_at(words.find('{').unwrap_or(words.len()));
    let body = serde_json::Deserializer::from_str(body).into_iter::<Value>().next().and_then(Result::ok);
    let message = body.as_ref().and_then(|body| {
        ["/error/message", "/message", "/detail", "/error"].iter().find_map(|at| body.pointer(at)?.as_str())
    });
    let line = message.unwrap_or(prose).split_whitespace().collect::<Vec<_>>().join(" ");
    let line: String = line.chars().take(MOST_CHARACTERS).collect();
    if line.is_empty() { line } else { format!(" It said: “{line}”") }
}

/// Decides when a runner has retried enough. Left alone, they carry on for minutes.
#[derive(Default)]
pub struct Patience {
    failing_since: Option<Instant>,
    has_worked: bool,
}

impl Patience {
    const AT_THE_START: Duration = Duration::from_secs(3);
    /// By then there is work to lose, and the runner is known to be set up right.
    const ONCE_AT_WORK: Duration = Duration::from_secs(90);

    /// The error to end the turn with, if `event` is one retry too many.
    pub fn exhausted_by(&mut self, event: &Event) -> Option<Error> {
        match event {
            Event::Error { error, retrying: true } => {
                // The first retry is always granted: it is how an expired sign-in is renewed.
                let Some(since) = self.failing_since else {
                    self.failing_since = Some(Instant::now());
                    return None;
                };
                let limit = if self.has_worked { Self::ONCE_AT_WORK } else { Self::AT_THE_START };
                (error.code == ErrorCode::RunnerSignedOut || since.elapsed() > limit).then(|| error.clone())
            }
            Event::Text { .. } | Event::ToolUse { .. } | Event::AgentSpawned { .. } => {
                self.note_work();
                None
            }
            _ => None,
        }
    }

    pub fn note_work(&mut self) {
        *self = Self { failing_since: None, has_worked: true };
    }
}
