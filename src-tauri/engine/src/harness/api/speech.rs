//! The part of a reply's text that is meant for people: without the model's thinking, and without the key.

use super::Key;

const THINK: &str = "<think>";
const END_OF_THOUGHT: &str = "</think>";

#[derive(Default)]
pub struct Speech {
    /// What has been passed on.
    shown: String,
    /// What may yet turn out to be thinking or the key.
    held: String,
}

impl Speech {
    /// Returns what can be shown now.
    pub fn add(&mut self, text: &str, key: &Key) -> String {
        self.held.push_str(text);
        if self.shown.is_empty() {
            let mut start = self.held.trim_start();
            if start.starts_with(THINK) {
                let Some((_, rest)) = start.split_once(END_OF_THOUGHT) else { return String::new() };
                start = rest.trim_start();
            }
            self.held = start.to_owned();
            if THINK.starts_with(&self.held) {
                return String::new();
            }
        }
        let mut ready = key.hide_in(&self.held);
        self.held = ready.split_off(key.possible_start_in(&ready).unwrap_or(ready.len()));
        self.shown.push_str(&ready);
        ready
    }

    pub fn whole(&self) -> String {
        let text = self.shown.clone() + if self.held.starts_with(THINK) { "" } else { &self.held };
        // Some templates open the thought themselves, so that only its end is in the reply. They all lay it out
        // alike, which tells it from an answer that speaks of the tag.
        let is_thought = |text: &str| {
            !text.contains(THINK) && !text.ends_with('\n') && text.matches("```").count().is_multiple_of(2)
        };
        match text.split_once(&format!("\n{END_OF_THOUGHT}\n\n")) {
            Some((thought, rest)) if is_thought(thought) => rest.trim().to_owned(),
            _ => text.trim().to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_thought_nor_key_is_shown_wherever_the_chunks_split() {
        let (key, said) =
            (Key::new("sk-12345678").unwrap(), "\n<think>\nHm.</think>\n\nIt is sk-12345678, größer als s");
        for (at, _) in said.char_indices() {
            let mut speech = Speech::default();
            let shown = speech.add(&said[..at], &key) + &speech.add(&said[at..], &key);
            assert_eq!(shown, "It is [key], größer als ");
            assert_eq!(speech.whole(), "It is [key], größer als s");
        }
    }

    #[test]
    fn half_a_thought_is_left_out_and_talk_of_the_tag_is_not() {
        for (said, meant) in [
            ("Hm.\n</think>\n\nYes.", "Yes."),
            ("Remove\n</think>\nfrom it", "Remove\n</think>\nfrom it"),
            ("Remove\n\n</think>\n\nfrom it", "Remove\n\n</think>\n\nfrom it"),
            ("```\n</think>\n\n```", "```\n</think>\n\n```"),
            ("<think>Hm", ""),
            ("Use <think></think>\nhere", "Use <think></think>\nhere"),
        ] {
            let mut speech = Speech::default();
            speech.add(said, &Key::default());
            assert_eq!(speech.whole(), meant);
        }
    }
}
