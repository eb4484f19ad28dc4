//! The text of one assistant message, as it arrives in pieces.

use super::caps;
use crate::model::StepBody;

/// Consecutive text from one actor: finished paragraphs, then a draft that its final text will replace.
#[derive(Default)]
pub struct Message {
    paragraphs: Vec<String>,
    length: usize,
    draft_id: String,
    draft: String,
}

impl Message {
    pub fn add_delta(&mut self, id: &str, text: &str) {
        // After a dropped stream, a runner starts the message again under a new id.
        if self.draft_id != id {
            self.draft_id = id.to_owned();
            self.draft.clear();
        }
        if self.draft.len() <= caps::MESSAGE {
            self.draft.push_str(text);
        }
    }

    pub fn add_text(&mut self, text: &str) {
        self.draft.clear();
        // A stream that drops after finished paragraphs sends those again.
        if self.paragraphs.iter().all(|known| known != text) {
            self.length += text.len();
            self.paragraphs.push(text.to_owned());
        }
    }

    /// Further text belongs in a new step.
    pub fn is_full(&self) -> bool {
        self.length >= caps::MESSAGE
    }

    /// A draft that never became text is kept: nothing was sent in its place, as after a cancel.
    pub fn body(&self, may_grow: bool) -> StepBody {
        let mut draft = self.draft.clone();
        caps::cap(&mut draft, caps::MESSAGE);
        let is_new = !draft.is_empty() && !self.paragraphs.iter().any(|known| known.starts_with(&draft));
        let paragraphs: Vec<&str> =
            self.paragraphs.iter().chain(is_new.then_some(&draft)).map(|text| text.trim_end()).collect();
        StepBody::AssistantMessage { text: paragraphs.join("\n\n"), streaming: may_grow && !draft.is_empty() }
    }
}
