//! The tools that a model is offered, and reading its calls of them.

mod workspace;

use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};
pub use workspace::{Output, Workspace};

use super::reply::Call;
use crate::harness::protocol::Lenient;
use crate::model::ToolKind;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tool {
    List {
        path: Option<String>,
    },
    Read {
        path: String,
        #[serde(default, deserialize_with = "quoted_or_not")]
        line: usize,
        #[serde(default, deserialize_with = "quoted_or_not")]
        column: usize,
    },
    Search {
        pattern: String,
        path: Option<String>,
    },
    Edit {
        path: String,
        old_text: String,
        new_text: String,
        #[serde(default, deserialize_with = "quoted_or_not")]
        all: bool,
    },
    Write {
        path: String,
        content: String,
    },
}

impl Tool {
    /// An error is worded for the model.
    pub fn called_by(call: &Call) -> Result<Self, String> {
        let arguments =
            call.arguments().map_err(|cause| format!("The arguments are not a JSON object: {cause}."))?;
        serde_json::from_value(json!({ &call.name: arguments }))
            .map_err(|cause| format!("The call is not valid: {cause}."))
    }

    /// The kind, name and target of its card in the transcript.
    pub fn card(&self) -> (ToolKind, &'static str, Option<&str>) {
        match self {
            Self::List { path } => (ToolKind::Search, "List", path.as_deref()),
            Self::Read { path, .. } => (ToolKind::Read, "Read", Some(path)),
            Self::Search { pattern, .. } => (ToolKind::Search, "Search", Some(pattern)),
            Self::Edit { path, .. } => (ToolKind::Edit, "Edit", Some(path)),
            Self::Write { path, .. } => (ToolKind::Write, "Write", Some(path)),
        }
    }
}

pub fn definitions() -> Value {
    let tool = |name: &str, description: &str, required: &[&str], properties: Value| {
        let parameters = json!({ "type": "object", "properties": properties, "required": required });
        json!({ "type": "function", "function": { "name": name, "description": description, "parameters": parameters } })
    };
    let of = |kind: &str, description: &str| json!({ "type": kind, "description": description });
    let (file, place) =
        (of("string", "The file"), of("string", "A folder or file; by default the whole project"));
    json!([
        tool("list", "List files, with those in subfolders.", &[], json!({ "path": place })),
        tool(
            "read",
            "Read a text file. A long one comes in parts.",
            &["path"],
            json!({
                "path": file,
                "line": of("integer", "The line to start at, from 1"),
                "column": of("integer", "The character of that line to start at, from 1"),
            }),
        ),
        tool(
            "search",
            "Find text in files. Gives path:line:column and the text around each match.",
            &["pattern"],
            json!({ "pattern": of("string", "Plain text or a regular expression; case is ignored"), "path": place }),
        ),
        tool(
            "edit",
            "Replace a piece of text in a file.",
            &["path", "old_text", "new_text"],
            json!({
                "path": file,
                "old_text": of("string", "Exactly as it is in the file, and enough of it to occur only once"),
                "new_text": of("string", "What takes its place"),
                "all": of("boolean", "Replace every occurrence"),
            }),
        ),
        tool(
            "write",
            "Create a file, or replace one that you have read to its end.",
            &["path", "content"],
            json!({ "path": file, "content": of("string", "The whole text") }),
        ),
    ])
}

/// A server that cannot read a model's tool call passes it on as text.
pub fn looks_like_a_call(text: &str) -> bool {
    const OPENINGS: [&str; 4] = ["<tool_call>", "[TOOL_REQUEST]", "[TOOL_CALLS]", "<function="];
    let dense: String = text.split_whitespace().collect();
    let has_arguments = ["\"arguments\":", "\"parameters\":"].iter().any(|field| dense.contains(field));
    let is_named = |tool: &Value| dense.contains(&format!("\"name\":{}", tool["function"]["name"]));
    text.lines().any(|line| OPENINGS.iter().any(|opening| line.trim_start().starts_with(opening)))
        || (has_arguments && definitions().items().iter().any(is_named))
}

/// Small models write `"12"` for 12, and `null` for what they mean to leave out.
fn quoted_or_not<'de, D: Deserializer<'de>, T: serde::de::DeserializeOwned + Default>(
    from: D,
) -> Result<T, D::Error> {
    let value = match Value::deserialize(from)? {
        Value::Null => return Ok(T::default()),
        Value::String(text) => serde_json::from_str(&text.to_lowercase()),
        value => serde_json::from_value(value),
    };
    value.map_err(serde::de::Error::custom)
}
