//! What a worker says to the process that loads pages for its page check, and what that answers. Each is a line
//! of JSON, and each order has one answer.

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Debug, Serialize, Deserialize)]
pub enum Order {
    /// Forgets what earlier pages stored. It is answered once the new document has begun. `setup` is for the
    /// check's script.
    Load { url: String, width: i32, height: i32, is_dark: bool, setup: Value },
    /// The body of an async function that returns JSON text.
    Run { script: String },
    /// Of the whole page down to `most_rows`, or else of what is in view.
    Picture { most_rows: Option<usize> },
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Answer {
    /// With the HTTP status.
    Loaded(u32),
    /// `loading` holds the addresses that the page is waiting for.
    Ran {
        json: String,
        loading: Vec<String>,
    },
    /// The line is followed by the pixels, row by row, as blue, green, red and alpha.
    Picture {
        width: usize,
        height: usize,
    },
    Failed(String),
    /// The page took its web process down.
    Crashed,
}
