//! The words that every floor and both programs share. Nothing here touches the disk.

mod almanac;
mod change;
mod chat;
mod element;
mod endpoint;
mod error;
mod event;
mod files;
mod foreign;
mod history;
mod ids;
mod knob;
mod local_url;
mod path;
mod preset;
pub mod probe;
mod run;
mod runner;
mod serving;
mod site;
mod step;
mod token;
mod variant;
mod window;

pub use almanac::*;
pub use change::*;
pub use chat::*;
pub use element::*;
pub use endpoint::*;
pub use error::*;
pub use event::*;
pub use files::*;
pub use foreign::*;
pub use history::*;
pub use ids::*;
pub use knob::*;
pub use local_url::*;
pub use path::*;
pub use preset::*;
pub use run::*;
pub use runner::*;
pub use serving::*;
pub use site::*;
pub use step::*;
pub use token::*;
pub use variant::*;
pub use window::*;

/// Milliseconds since the Unix epoch.
pub type Timestamp = i64;

pub fn now() -> Timestamp {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as Timestamp)
}

/// `text` on one line, cut to `limit` characters with an ellipsis.
pub fn one_line(text: &str, limit: usize) -> String {
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
    let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", line[..end].trim_end()),
        None => line,
    }
}
