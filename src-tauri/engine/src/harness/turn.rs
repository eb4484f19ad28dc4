//! One turn of any agent, from its start until its last process is gone.

use std::time::Duration;

use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};
use tokio::sync::mpsc::{Sender, UnboundedReceiver, unbounded_channel};
use tokio_util::sync::CancellationToken;

use super::failure::{self, Patience};
use super::guidance::with_guidance;
use super::litter::Litter;
use super::paths::Paths;
use super::protocol::Protocol;
use super::{Agent, Opening, Session, Turn, memory, wire};
use crate::model::{Error, Event, IoContext, Prompt, Result};
use crate::os::{Guarded, Pipes};

/// How long to wait for the error output of a runner that has gone, which a stray process could hold open.
const LAST_WORDS: Duration = Duration::from_secs(2);

enum Ending {
    Done(Option<Error>),
    Stopped,
}

/// Returns only when the runner and its children are gone and the folder is free of their litter. Being stopped
/// is not an error.
pub async fn run(agent: &Agent, turn: Turn, events: Sender<Event>, stop: CancellationToken) -> Result<()> {
    if let Some(obstacle) = agent.shell_obstacle {
        let text = format!("{} is working with file tools only, because {obstacle}.", agent.runner.label());
        // Nobody listening is noticed at the next event.
        let _ = events.send(Event::Status { status: None, text }).await;
    }
    let folder = turn.folder.canonicalize().or_cannot("open", turn.folder.display())?;
    let instructions = [turn.prompt.system.as_str(), &with_guidance("", &folder, &[])];
    let mark = memory::mark(agent.runner, agent.model.as_deref(), &instructions);
    let turn = Turn { folder, ..turn };
    let session =
        if turn.spec.chat.is_some() { memory::session(&turn.earlier, &mark) } else { Session::Passing };
    let is_resumed = matches!(session, Session::Resumed { .. });
    let (mut ending, has_begun) = attempt(agent, &turn, session, &mark, &events, &stop).await?;
    // Agents clear their old sessions away, and so do people.
    if is_resumed && !has_begun && matches!(ending, Ending::Done(Some(_))) {
        (ending, _) = attempt(agent, &turn, Session::New, &mark, &events, &stop).await?;
    }
    let Ending::Done(error) = ending else { return Ok(()) };
    let _ = events.send(Event::Done { error: error.clone() }).await;
    error.map_or(Ok(()), Err)
}

/// Starts the agent once. Also returns whether it got as far as opening its session.
async fn attempt(
    agent: &Agent,
    turn: &Turn,
    session: Session,
    mark: &str,
    events: &Sender<Event>,
    stop: &CancellationToken,
) -> Result<(Ending, bool)> {
    let folder = &turn.folder;
    let recap = if session == Session::New { memory::recap(&turn.earlier) } else { String::new() };
    let user = recap + &memory::news(&turn.earlier) + &turn.prompt.user;
    let prompt = Prompt { system: turn.prompt.system.clone(), user };
    let (mut command, mut protocol) =
        (agent.start)(agent, Opening { folder, prompt, images: &turn.images, session });
    command.current_dir(folder).env("PWD", folder);
    // An agent's `git` must find neither a repository around the data folder nor the one Fettle was started in.
    command.envs(folder.parent().map(|parent| ("GIT_CEILING_DIRECTORIES", parent)));
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");

    let (litter, mut paths) = (Litter::expect_in(folder), Paths::within(folder));
    let (process, Pipes { stdin, stdout, stderr }) = turn
        .keep_open
        .try_clone()
        .and_then(|keep_open| Guarded::spawn(&mut command, keep_open))
        .map_err(|cause| failure::broken(agent.runner, &cause.to_string()))?;
    let complaint = tokio::spawn(complaint_in(stderr));
    let mut has_begun = false;
    let on_session = |session: &mut String| {
        has_begun = true;
        session.insert_str(0, mark);
    };
    let conversation = converse(protocol.as_mut(), stdin, stdout, &mut paths, events, on_session);
    let ending = stop.run_until_cancelled(conversation).await.unwrap_or(Some(Ending::Stopped));
    let exit = process.end().await.or_cannot("stop", agent.runner.label())?;
    litter.sweep();

    if let Some(ending) = ending {
        return Ok((ending, has_begun));
    }
    let complaint = tokio::time::timeout(LAST_WORDS, complaint).await.ok().and_then(|said| said.ok()?);
    let words = complaint.unwrap_or_else(|| exit.to_string());
    Ok((Ending::Done(Some(failure::broken(agent.runner, &paths.shorten(&words)))), has_begun))
}

/// `None` where the runner closed its output without finishing the turn.
async fn converse(
    protocol: &mut dyn Protocol,
    stdin: ChildStdin,
    stdout: ChildStdout,
    paths: &mut Paths,
    events: &Sender<Event>,
    mut on_session: impl FnMut(&mut String),
) -> Option<Ending> {
    // Writing has a task of its own, or a long prompt and a talkative runner could block each other.
    let (outbox, unsent) = unbounded_channel();
    tokio::spawn(write_lines(stdin, unsent));
    let mut replies = protocol.opening();
    let mut output = BufReader::new(stdout);
    let mut patience = Patience::default();
    loop {
        for reply in replies.drain(..) {
            // A runner that has stopped reading is noticed when its output ends.
            let _ = outbox.send(reply);
        }
        let mut message = wire::next_message(&mut output).await?;
        paths.shorten_all(&mut message);
        for mut event in protocol.hear(&message, &mut replies) {
            if let Event::Done { error } = event {
                return Some(Ending::Done(error));
            }
            if let Some(error) = patience.exhausted_by(&event) {
                return Some(Ending::Done(Some(error)));
            }
            if let Event::ProviderSession { session, .. } = &mut event {
                on_session(session);
            }
            paths.shorten_delta(&mut event);
            if events.send(event).await.is_err() {
                return Some(Ending::Stopped);
            }
        }
    }
}

async fn write_lines(mut stdin: ChildStdin, mut unsent: UnboundedReceiver<Value>) -> std::io::Result<()> {
    while let Some(message) = unsent.recv().await {
        stdin.write_all(format!("{message}\n").as_bytes()).await?;
    }
    Ok(())
}

/// The first line that speaks of an error, since a stack trace or usage text follows it; else the last line.
async fn complaint_in(stderr: ChildStderr) -> Option<String> {
    let mut lines = BufReader::new(stderr).split(b'\n');
    let mut complaint: Option<String> = None;
    while let Ok(Some(line)) = lines.next_segment().await {
        let found = complaint.as_ref().is_some_and(|line| line.to_lowercase().contains("error:"));
        if !found && !line.trim_ascii().is_empty() {
            complaint = Some(String::from_utf8_lossy(&line).into_owned());
        }
    }
    complaint
}
