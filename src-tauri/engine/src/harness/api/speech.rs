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
        // Some templates open the thought themselves, so that only its end is in the reply.
        match text.split_once(&format!("{END_OF_THOUGHT}\n")) {
            Some((thought, rest)) if !thought.contains(THINK) => rest.trim().to_owned(),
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
            ("Hm.\n</think>\nYes.", "Yes."),
            ("<think>Hm", ""),
            ("Use <think></think>\nhere", "Use <think></think>\nhere"),
        ] {
            let mut speech = Speech::default();
            speech.add(said, &Key::default());
            assert_eq!(speech.whole(), meant);
        }
    }
}
