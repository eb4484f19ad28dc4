//! Counts what a turn has used, and notices when a server has silently dropped a part of the conversation, as
//! Ollama does with all that does not fit.

use serde_json::Value;

use super::{Endpoint, trouble};
use crate::harness::protocol::Lenient;
use crate::model::{Result, Usage};

/// Prose has about this many, and code fewer, so an estimate by it is on the low side.
const BYTES_PER_TOKEN: u64 = 4;

#[derive(Default)]
pub struct Meter {
    pub usage: Usage,
    ollama_window: Option<u64>,
    /// The size of the last request that the server counted.
    last: Option<Size>,
}

#[derive(Clone, Copy, Default)]
struct Size {
    bytes: u64,
    tokens: u64,
}

impl Meter {
    /// `reported` is the server's count for the reply to `messages`. An error means that the model did not see
    /// them all, so that its reply cannot be trusted.
    pub async fn record(&mut self, endpoint: &Endpoint, messages: &[Value], reported: &Value) -> Result<()> {
        let Some(tokens) = reported["prompt_tokens"].as_u64().filter(|&tokens| tokens > 0) else {
            return Ok(());
        };
        if self.last.is_none() && endpoint.context_window.is_none() {
            self.ollama_window = endpoint.client.ollama_window(&endpoint.model).await;
        }
        self.usage = Usage {
            input_tokens: total(self.usage.input_tokens, Some(tokens)),
            output_tokens: total(self.usage.output_tokens, reported["completion_tokens"].as_u64()),
            context_tokens: Some(tokens),
            context_window: endpoint.context_window.or(self.ollama_window),
            cost_usd: total(self.usage.cost_usd, reported["cost"].as_f64()),
        };

        let texts = || messages.iter().flat_map(texts_of);
        let bytes = texts().map(str::len).sum::<usize>() as u64;
        let last = self.last.replace(Size { bytes, tokens }).unwrap_or_default();
        let expected = last.tokens + (bytes - last.bytes) / BYTES_PER_TOKEN;
        if let Some(window) = self.ollama_window.filter(|&window| expected > window && tokens < expected) {
            let detail = format!(" Ollama gives it {window} tokens, and left out the rest.");
            return Err(trouble::overflow(&endpoint.model, &detail));
        }
        // No tokenizer makes fewer tokens than there are words.
        let words = texts().flat_map(str::split_whitespace).count() as u64;
        // A request only grows. Providers count a little differently, though, and a template may drop earlier
        // thinking once the user has spoken again.
        let follows_a_tool = messages.last().is_some_and(|message| message["role"] == "tool");
        let has_shrunk = follows_a_tool && tokens <= last.tokens && tokens < expected - expected / 10;
        if tokens < words || has_shrunk {
            let detail = format!(" The server read only {tokens} tokens, and left out the rest.");
            return Err(trouble::overflow(&endpoint.model, &detail));
        }
        Ok(())
    }
}

fn texts_of(message: &Value) -> impl Iterator<Item = &str> {
    let parts = message["content"].items().iter().map(|part| &part["text"]);
    let arguments = message["tool_calls"].items().iter().map(|call| &call["function"]["arguments"]);
    parts.chain(arguments).chain([&message["content"]]).map(Lenient::text)
}

fn total<T: std::ops::Add<Output = T>>(so_far: Option<T>, more: Option<T>) -> Option<T> {
    so_far.into_iter().chain(more).reduce(T::add)
}
