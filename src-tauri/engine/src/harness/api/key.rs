//! An endpoint's API key, and keeping it out of what is stored.

use reqwest::header::HeaderValue;
use secrecy::{ExposeSecret, SecretString};

use crate::harness::program::variable;
use crate::model::{Address, Error, ErrorCode, KeySource, Result};
use crate::os;

/// Anything shorter is a placeholder such as `ollama`, and hiding it would garble ordinary words.
const SHORTEST_SECRET: usize = 8;

/// Empty where none is to be sent.
#[derive(Clone, Default)]
pub struct Key(pub SecretString);

impl Key {
    pub async fn find(address: &Address, source: Option<&KeySource>) -> Result<Self> {
        let missing = |cause, fix| Error::new(ErrorCode::RunnerSignedOut, cause).with_fix(fix);
        Self::new(&match source {
            None => String::new(),
            Some(KeySource::Keychain) => os::read_key(address).await?.ok_or_else(|| {
                missing(format!("The keychain has no key for {address}."), "Enter it again in Settings.")
            })?,
            Some(KeySource::Variable(name)) => variable(name).ok_or_else(|| {
                missing(
                    format!("The variable {name}, which should hold the key, is not set."),
                    "Start Fettle from a terminal where it is set, or enter the key in Settings.",
                )
            })?,
        })
    }

    pub fn new(text: &str) -> Result<Self> {
        if !text.trim().bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Error::new(
                ErrorCode::BadInput,
                "The key has a space or an unusual character in it.",
            )
            .with_fix("Copy it again, with nothing around it."));
        }
        Ok(Self(text.trim().into()))
    }

    pub fn header(&self) -> Option<HeaderValue> {
        let key = Some(self.0.expose_secret()).filter(|key| !key.is_empty())?;
        let mut header = HeaderValue::try_from(format!("Bearer {key}")).ok()?;
        header.set_sensitive(true);
        Some(header)
    }

    pub fn hide_in(&self, text: &str) -> String {
        let Some(key) = self.secret() else { return text.to_owned() };
        // Some writers of JSON escape a slash.
        text.replace(key, "[key]").replace(&key.replace('/', "\\/"), "[key]")
    }

    /// Where the end of `text` could turn out to be the start of the key.
    pub fn possible_start_in(&self, text: &str) -> Option<usize> {
        let key = self.secret()?.as_bytes();
        (text.len().saturating_sub(key.len())..text.len()).find(|&at| key.starts_with(&text.as_bytes()[at..]))
    }

    fn secret(&self) -> Option<&str> {
        Some(self.0.expose_secret()).filter(|key| key.len() >= SHORTEST_SECRET)
    }
}
