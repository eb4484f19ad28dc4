//! Mends a stream of events, a line at a time, where the client library would lose or refuse what servers send.

use futures_util::TryStreamExt;
use reqwest::{Body, Response};
use tokio_util::codec::{FramedRead, LinesCodec};
use tokio_util::io::StreamReader;

/// The chunk that stands for `[DONE]`, which the library does not tell from a connection that was closed.
pub const DONE: &str = "done";
const LONGEST_LINE: usize = 8 << 20;

pub fn mended(response: Response) -> Response {
    let bytes = StreamReader::new(response.bytes_stream().map_err(std::io::Error::other));
    let lines = FramedRead::new(bytes, LinesCodec::new_with_max_length(LONGEST_LINE));
    axum::http::Response::new(Body::wrap_stream(lines.map_ok(|line| mended_line(&line)))).into()
}

fn mended_line(line: &str) -> String {
    match line.split_once(':').map(|(field, value)| (field, value.trim())) {
        Some(("data", "")) => String::new(),
        Some(("data", "[DONE]")) => format!("data: \"{DONE}\"\n\ndata: [DONE]\n\n"),
        // llama.cpp has a field of its own for a failure.
        Some(("error", failure)) => {
            let failure: serde_json::Value = serde_json::from_str(failure).unwrap_or_else(|_| failure.into());
            format!("data: {{\"error\":{failure}}}\n\n")
        }
        _ => format!("{line}\n"),
    }
}
