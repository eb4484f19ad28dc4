//! Shadow paths, made to read as project paths.

use std::collections::HashMap;
use std::path::Path;

use serde_json::Value;

use crate::model::Event;

pub struct Paths {
    /// The shadow's path, with a slash at its end.
    prefix: String,
    /// For each actor, a message's id and the end of its last delta, which may be the start of a shadow path.
    held: HashMap<Option<String>, (String, String)>,
}

impl Paths {
    pub fn within(folder: &Path) -> Self {
        Self { prefix: format!("{}/", folder.display()), held: HashMap::new() }
    }

    pub fn shorten(&self, text: &str) -> String {
        text.replace(&self.prefix, "").replace(self.prefix.trim_end_matches('/'), ".")
    }

    /// Covers every string of a runner's message, so that no field can be forgotten.
    pub fn shorten_all(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.shorten(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.shorten_all(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.shorten_all(field)),
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }

    /// Catches a path that is split between deltas.
    pub fn shorten_delta(&mut self, event: &mut Event) {
        let Event::TextDelta { agent, message, text } = event else { return };
        let held = self.held.remove(agent).filter(|(id, _)| id == message).map(|(_, held)| held);
        let mut joined = held.unwrap_or_default() + text;
        let unsure = joined.match_indices('/').map(|(at, _)| at).find(|&at| {
            let tail = &joined[at..];
            tail.len() < self.prefix.len() && self.prefix.starts_with(tail)
        });
        if let Some(at) = unsure {
            self.held.insert(agent.clone(), (message.clone(), joined.split_off(at)));
        }
        *text = self.shorten(&joined);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_shortened_wherever_the_deltas_split_it() {
        let said = "See /data/shadow/css/a.css and /etc/hosts.";
        for at in 0..said.len() {
            let mut paths = Paths::within(Path::new("/data/shadow"));
            let shown = <[&str; 2]>::from(said.split_at(at)).map(|text| {
                let mut event = Event::TextDelta { agent: None, message: "1".into(), text: text.into() };
                paths.shorten_delta(&mut event);
                let Event::TextDelta { text, .. } = event else { unreachable!() };
                text
            });
            assert_eq!(shown.concat().replace("./", ""), "See css/a.css and /etc/hosts.");
        }
    }
}
