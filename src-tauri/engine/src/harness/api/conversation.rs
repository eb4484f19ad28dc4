//! The tool loop: one turn, from the request to the model's last word.

use std::sync::Arc;
use std::time::Duration;

use futures_util::TryStreamExt;
use serde_json::{Value, json};
use tokio::sync::mpsc::Sender;
use tokio_util::sync::CancellationToken;

use super::context::Meter;
use super::reply::{Call, Reply};
use super::tools::{self, Output, Tool, Workspace};
use super::{Endpoint, Trouble, trouble};
use crate::harness::failure::Patience;
use crate::harness::{Turn, guidance, memory};
use crate::model::{Event, IoContext, Kind, Result, ToolKind};
use crate::os;

const MOST_REPLIES: usize = 60;
/// Of one reply. All that they give has to fit in the next request.
const MOST_CALLS_RUN: usize = 16;
/// How many replies in a row may be unreadable and still be answered with what was wrong.
const MOST_CORRECTIONS: usize = 2;
const FIRST_PAUSE: Duration = Duration::from_secs(1);
/// A longer wait than this is a limit that will not lift while anyone watches.
const LONGEST_PAUSE: Duration = Duration::from_secs(65);

const CALL_IN_TEXT: &str = "That tool call was not understood, so nothing was done. Make it again as a real tool \
                            call, with valid JSON arguments.";
const NO_ANSWER: &str = "Your reply was empty. Go on with the work, or if it is done, give your answer.";

/// Returns only when no tool is at work any more. Being stopped is not an error.
pub async fn run(
    endpoint: &Endpoint,
    turn: Turn,
    events: Sender<Event>,
    stop: CancellationToken,
) -> Result<()> {
    let workspace = Arc::new(Workspace::open(&turn.folder).or_cannot("open", turn.folder.display())?);
    let mut conversation = Conversation {
        endpoint,
        messages: opening(&turn, &workspace),
        workspace,
        events,
        patience: Patience::default(),
        meter: Meter::default(),
        ids: 0,
    };
    let (session, model) = (endpoint.client.session.clone(), Some(endpoint.model.clone()));
    conversation.tell(Event::ProviderSession { session, model }).await;
    let ended = conversation.hold(turn.spec.kind, &stop).await;
    if !stop.is_cancelled() {
        conversation.tell(Event::Done { error: ended.clone().err() }).await;
    }
    ended
}

fn opening(turn: &Turn, workspace: &Workspace) -> Vec<Value> {
    let system = format!("{}\n{}", include_str!("role.md"), turn.prompt.system);
    let earlier = memory::exchanges(&turn.earlier)
        .into_iter()
        .flat_map(|(asked, answered)| [message("user", asked), message("assistant", answered)]);
    let request = memory::news(&turn.earlier) + &turn.prompt.user;
    let request = guidance::with_guidance(&request, workspace.root(), &[]);
    let pictures = turn
        .images
        .iter()
        .map(|image| json!({ "type": "image_url", "image_url": { "url": image.data_url() } }));
    // Not every server takes a list of parts, so it is used only where it is needed.
    let content: Value = match turn.images.is_empty() {
        true => request.into(),
        false => pictures.chain([json!({ "type": "text", "text": request })]).collect(),
    };
    [message("system", system)].into_iter().chain(earlier).chain([message("user", content)]).collect()
}

fn message(role: &str, content: impl Into<Value>) -> Value {
    json!({ "role": role, "content": content.into() })
}

struct Conversation<'a> {
    endpoint: &'a Endpoint,
    workspace: Arc<Workspace>,
    events: Sender<Event>,
    messages: Vec<Value>,
    patience: Patience,
    meter: Meter,
    /// How many ids have been given to events. A server's own may repeat.
    ids: usize,
}

impl Conversation<'_> {
    async fn hold(&mut self, kind: Kind, stop: &CancellationToken) -> Result<()> {
        let model = &self.endpoint.model;
        let (mut unreadable, mut has_used_tools) = (0, false);
        for _ in 0..MOST_REPLIES {
            let Some(mut reply) = stop.run_until_cancelled(self.ask()).await.transpose()? else {
                return Ok(());
            };
            let has_too_many = reply.calls.len() > MOST_CALLS_RUN;
            reply.calls.truncate(MOST_CALLS_RUN);
            self.messages.push(reply.message());
            let mut was_understood = false;
            for call in &reply.calls {
                if stop.is_cancelled() {
                    return Ok(());
                }
                was_understood |= self.carry_out(call).await?;
            }
            if has_too_many {
                self.tell_of_dropped_calls();
            }
            let (text, mut failure) = (reply.speech.whole(), trouble::malformed(model));
            if reply.calls.is_empty() {
                if reply.is_garbled || tools::looks_like_a_call(&text) {
                    self.messages.push(message("user", CALL_IN_TEXT));
                } else if kind == Kind::Chat && text.is_empty() {
                    self.messages.push(message("user", NO_ANSWER));
                    failure = trouble::silent(model);
                } else if has_used_tools || kind == Kind::Chat {
                    return Ok(());
                } else {
                    let did = if text.is_empty() {
                        "gave an empty answer"
                    } else {
                        "only talked, and used no tools"
                    };
                    return Err(trouble::without_tools(format!("{model} {did}.")));
                }
            }
            has_used_tools |= was_understood;
            unreadable = if was_understood { 0 } else { unreadable + 1 };
            if unreadable > MOST_CORRECTIONS {
                return Err(failure);
            }
        }
        Err(trouble::failed(
            format!("{model} had not finished after {MOST_REPLIES} steps, so it was stopped."),
            "Ask for something smaller, or choose a stronger model in Settings.",
        ))
    }

    /// A reply that is whole, to a conversation that the model saw whole.
    async fn ask(&mut self) -> Result<Reply> {
        let model = &self.endpoint.model;
        let reply = self.ask_with_retries().await?;
        let counted = self.meter.record(self.endpoint, &self.messages, &reply.usage).await;
        self.tell(Event::ContextUsage { usage: self.meter.usage.clone() }).await;
        counted?;
        match reply.finish_reason.as_deref() {
            Some("length") => Err(trouble::overflow(model, " Its answer was cut short.")),
            Some("content_filter") => Err(trouble::failed(
                format!("A content filter stopped the answer of {model}."),
                "Put the request in other words, or choose another model in Settings.",
            )),
            _ => Ok(reply),
        }
    }

    async fn ask_with_retries(&mut self) -> Result<Reply> {
        let mut pause = FIRST_PAUSE;
        loop {
            let trouble = match self.listen().await {
                Ok(reply) => return Ok(reply),
                Err(trouble) if trouble.is_bad_call() => return Ok(Reply::garbled()),
                Err(trouble) => trouble,
            };
            let error = trouble.explain(&self.endpoint.client, Some(&self.endpoint.model));
            let Some(wait) = trouble.retry_after().filter(|wait| *wait <= LONGEST_PAUSE) else {
                return Err(error);
            };
            let retry = Event::Error { error, retrying: true };
            if let Some(error) = self.patience.exhausted_by(&retry) {
                return Err(error);
            }
            self.tell(retry).await;
            tokio::time::sleep(wait.max(pause)).await;
            pause *= 2;
        }
    }

    async fn listen(&mut self) -> Result<Reply, Trouble> {
        let Endpoint { client, model, .. } = self.endpoint;
        let request = json!({
            "model": model,
            "messages": self.messages,
            "tools": tools::definitions(),
            "stream": true,
            "stream_options": { "include_usage": true },
        });
        let (mut chunks, mut reply, id) = (client.ask(request).await?, Reply::default(), self.next_id());
        while let Some(chunk) = chunks.try_next().await? {
            let text = reply.add(&chunk, &client.key)?;
            if !text.is_empty() {
                self.tell(Event::TextDelta { agent: None, message: id.clone(), text }).await;
            }
        }
        let reply = reply.end()?;
        self.patience.note_work();
        let text = reply.speech.whole();
        if !text.is_empty() {
            self.tell(Event::Text { agent: None, message: id, text }).await;
        }
        Ok(reply)
    }

    /// Returns whether the call could be read. A tool that fails is the model's to deal with.
    async fn carry_out(&mut self, call: &Call) -> Result<bool> {
        let (key, id, tool) = (&self.endpoint.client.key, self.next_id(), Tool::called_by(call));
        let (kind, name, target) = match &tool {
            Ok(tool) => tool.card(),
            Err(_) => (ToolKind::Other, "Unreadable tool call", None),
        };
        let (name, target) = (name.to_owned(), target.map(|target| key.hide_in(target)));
        self.tell(Event::ToolUse { agent: None, id: id.clone(), kind, name, target }).await;

        let (was_understood, workspace) = (tool.is_ok(), self.workspace.clone());
        let outcome = os::blocking(move || Ok(tool.and_then(|tool| workspace.apply(tool)))).await?;
        let is_error = outcome.is_err();
        let Output { text, mut diff } = outcome.unwrap_or_else(Output::from);
        for line in diff.iter_mut().flat_map(|hunk| &mut hunk.lines) {
            line.text = key.hide_in(&line.text);
        }
        let output = if diff.is_empty() { key.hide_in(&text) } else { String::new() };
        self.tell(Event::ToolResult { id, output, is_error, diff }).await;
        let content = if is_error { format!("Error: {text}") } else { text };
        self.messages.push(json!({ "role": "tool", "tool_call_id": call.id, "content": content }));
        Ok(was_understood)
    }

    /// It goes with the last result, since some templates allow no user's message after a tool's.
    fn tell_of_dropped_calls(&mut self) {
        if let Some(Value::String(result)) = self.messages.last_mut().map(|last| &mut last["content"]) {
            *result += &format!(
                "\n[Only the first {MOST_CALLS_RUN} calls of a reply are run. Make the others again if you need them.]"
            );
        }
    }

    fn next_id(&mut self) -> String {
        self.ids += 1;
        self.ids.to_string()
    }

    async fn tell(&self, event: Event) {
        // Nobody is listening only once the run has been stopped.
        let _ = self.events.send(event).await;
    }
}
