use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{ChatId, RunRecord, Timestamp};

/// A conversation: the `chat` runs that share its id.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS, sqlx::FromRow)]
pub struct Chat {
    pub id: ChatId,
    /// That of its first turn.
    pub title: String,
    pub turns: u32,
    /// When its last message was sent.
    pub at: Timestamp,
}

/// A picture that goes with a message.
#[derive(Debug, Clone, PartialEq, Eq, sqlx::FromRow)]
pub struct Image {
    /// Such as `image/png`.
    pub media_type: String,
    pub bytes: Vec<u8>,
}

impl Image {
    pub fn base64(&self) -> String {
        base64::Engine::encode(&base64::prelude::BASE64_STANDARD, &self.bytes)
    }

    pub fn data_url(&self) -> String {
        format!("data:{};base64,{}", self.media_type, self.base64())
    }
}

/// A finished turn, as a later one of the same conversation remembers it.
#[derive(Debug, Clone, PartialEq)]
pub struct EarlierTurn {
    pub run: RunRecord,
    /// All that the agent said, without its tool uses.
    pub answer: String,
    /// What Fettle said of its result, such as which edits it left out.
    pub notes: Vec<String>,
    /// The runner's own name for the conversation, where it keeps one.
    pub session: Option<String>,
}
