//! What can go wrong with a request, put as a cause and a fix that a designer can act on.

use std::time::Duration;

use async_openai::error::OpenAIError;
use serde_json::Value;

use super::Client;
use crate::harness::failure::quote;
use crate::harness::protocol::Lenient;
use crate::model::{Error, ErrorCode};

/// Servers share no error codes, so these are their own phrases, in lower case.
const OVERFLOW: &[&str] =
    &["context length", "context size", "context window", "prompt is too long", "prompt too long"];
const NO_TOOLS: &[&str] = &["support tool", "--jinja", "tool choice requires", "tools are not supported"];
const NO_VISION: &[&str] = &["image input", "support image", "support vision", "multimodal", "image_url"];
const BAD_CALL: &[&str] = &["parsing tool call", "parse tool call", "failed to parse input"];

/// Its words are the server's, and may hold the key until they are explained.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("a request to the model failed")]
pub enum Trouble {
    Unreachable,
    Dropped,
    NotAnApi,
    Endless,
    Refused { status: u16, words: String, wait: Option<Duration> },
}

impl From<OpenAIError> for Trouble {
    fn from(error: OpenAIError) -> Self {
        match error {
            OpenAIError::Boxed(inner) => inner.downcast().map_or(Self::Dropped, |trouble| *trouble),
            OpenAIError::Reqwest(error) if error.is_connect() => Self::Unreachable,
            OpenAIError::JSONDeserialize(..) => Self::NotAnApi,
            _ => Self::Dropped,
        }
    }
}

impl Trouble {
    /// From a response, or from a chunk that is an error. The body's own code stands in for a status of 200.
    pub fn refusal(status: u16, body: &str, wait: Option<Duration>) -> Self {
        let Ok(body) = serde_json::from_str::<Value>(body) else {
            let words = if body.trim_start().starts_with('<') { "" } else { body };
            return Self::Refused { status, words: words.to_owned(), wait };
        };
        let code = body["error"]["code"].as_u64().and_then(|code| u16::try_from(code).ok());
        // OpenRouter passes on what its provider said as `raw`.
        let places = ["/error/message", "/error/metadata/raw", "/error", "/message", "/detail"];
        let words: Vec<String> = places.iter().filter_map(|at| body.pointer(at)?.string()).collect();
        Self::Refused {
            status: code.filter(|_| status == 200).unwrap_or(status),
            words: words.join(" "),
            wait,
        }
    }

    /// Whether the server gave up on a tool call that the model wrote.
    pub fn is_bad_call(&self) -> bool {
        matches!(self, Self::Refused { words, .. } if mentions(words, BAD_CALL))
    }

    /// The least time to wait before asking again; `None` where that would not help.
    pub fn retry_after(&self) -> Option<Duration> {
        match self {
            Self::Unreachable | Self::Dropped => Some(Duration::ZERO),
            Self::Refused { status: 408 | 429 | 500.., words, wait }
                if !mentions(words, &[OVERFLOW, NO_TOOLS, NO_VISION].concat()) =>
            {
                Some(wait.unwrap_or_default())
            }
            Self::Refused { .. } | Self::NotAnApi | Self::Endless => None,
        }
    }

    /// `model` is `None` where the request was for the list of models.
    pub fn explain(&self, client: &Client, model: Option<&str>) -> Error {
        let server = format!("The server at {}", client.address);
        match self {
            Self::Unreachable if client.address.is_on_this_computer() => {
                failed(format!("{server} is not running."), "Start it, or correct the address in Settings.")
            }
            Self::Unreachable => failed(
                format!("{server} could not be reached, or its certificate is not trusted."),
                "Check your connection, any proxy, and the address in Settings.",
            ),
            Self::Dropped => failed(
                format!("{server} broke off in the middle of its answer."),
                "Try again. If it is your own server, check that it has enough memory for the model.",
            ),
            Self::NotAnApi => not_an_api(&server, ""),
            Self::Endless => failed(
                format!("{server} sent an answer that would not end, so it was stopped."),
                "Ask for something smaller, or choose a stronger model in Settings.",
            ),
            Self::Refused { status, words, .. } => explain_refusal(client, &server, model, *status, words),
        }
    }
}

fn explain_refusal(client: &Client, server: &str, model: Option<&str>, status: u16, words: &str) -> Error {
    let said = quote(&client.key.hide_in(words));
    let signed_out = |cause, fix| Error::new(ErrorCode::RunnerSignedOut, cause).with_fix(fix);
    match (status, model) {
        // What is said about a wrong key often has a part of it.
        (401, _) if client.key.header().is_some() => {
            signed_out(format!("{server} refused the key."), "Enter the right key in Settings.")
        }
        (401, _) => {
            signed_out(format!("{server} needs a key."), "Enter one in Settings, or with `fettle setup`.")
        }
        (300..400, _) => failed(
            format!("{server} redirects to another address, which Fettle does not follow."),
            "Put the final address in Settings. It may only need https in place of http.",
        ),
        (402, _) => Error::new(
            ErrorCode::RunnerOverQuota,
            format!("{server} says that the credit has run out.{said}"),
        )
        .with_fix("Add credit, or choose another model in Settings."),
        (429, _) => {
            Error::new(ErrorCode::RunnerOverQuota, format!("{server} has reached a rate limit.{said}"))
                .with_fix("Wait for the limit to reset, or choose another model in Settings.")
        }
        (_, Some(model)) if mentions(words, OVERFLOW) => overflow(model, &said),
        (_, Some(model)) if mentions(words, NO_TOOLS) => {
            without_tools(format!("{model} cannot use tools.{said}"))
        }
        (_, Some(model)) if mentions(words, NO_VISION) => failed(
            format!("{model} cannot see pictures."),
            "Send the message without the picture, or choose a model with vision in Settings.",
        ),
        (400 | 403 | 404, Some(model)) if mentions(words, &["model"]) => failed(
            format!("{server} would not run {model}.{said}"),
            "Check the model's name in Settings, and that it is downloaded or open to your account.",
        ),
        (500.., _) => {
            failed(format!("{server} failed or is overloaded.{said}"), "Try again in a few minutes.")
        }
        (404 | 405, _) => not_an_api(server, &said),
        (200, _) if words.is_empty() => not_an_api(server, ""),
        _ => failed(
            format!("{server} could not finish.{said}"),
            "Try again, or choose another model in Settings.",
        ),
    }
}

/// `detail` is empty, or a sentence after a space.
pub fn overflow(model: &str, detail: &str) -> Error {
    failed(
        format!("The job does not fit in the context of {model}.{detail}"),
        "Give the model a context length of 32768 or more in its server's settings (for Ollama, \
         `OLLAMA_CONTEXT_LENGTH=32768 ollama serve`), ask for something smaller, or start a new chat.",
    )
}

pub fn without_tools(cause: String) -> Error {
    failed(cause, "Fettle needs tools to edit files. Choose a model that supports them in Settings.")
}

pub fn malformed(model: &str) -> Error {
    failed(
        format!("{model} kept making tool calls that could not be read."),
        "Try again, or choose a larger model that is trained to use tools in Settings.",
    )
}

pub fn silent(model: &str) -> Error {
    failed(format!("{model} kept giving an empty answer."), "Try again, or choose another model in Settings.")
}

pub fn failed(cause: String, fix: &str) -> Error {
    Error::new(ErrorCode::RunnerFailed, cause).with_fix(fix)
}

fn not_an_api(server: &str, said: &str) -> Error {
    failed(
        format!("{server} does not answer like an OpenAI-compatible API.{said}"),
        "Check the address in Settings. It usually ends in /v1.",
    )
}

fn mentions(words: &str, phrases: &[&str]) -> bool {
    let words = words.to_lowercase();
    phrases.iter().any(|phrase| words.contains(phrase))
}
