//! What the scripted model does, in words that fit any runner.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tokio::sync::watch;

use crate::wait_until;

/// One conversation. A reply runs up to and including the next tool use or failure; past the end it is "Done."
#[derive(Clone, Default)]
pub struct Script(pub(super) Vec<Action>);

#[derive(Clone)]
pub(super) enum Action {
    Say(String),
    Hold(Gate),
    Use(Tool),
    /// Streams the text, then hangs up.
    BreakOff(String),
    Refuse {
        status: u16,
        for_ever: bool,
        /// A header and a body to send in place of the usual ones.
        verbatim: Option<((&'static str, String), String)>,
    },
}

#[derive(Clone)]
pub(super) enum Tool {
    Read {
        path: String,
    },
    Edit {
        path: String,
        old: String,
        new: String,
    },
    Write {
        path: String,
        content: String,
    },
    Shell {
        command: String,
    },
    Spawn {
        task: String,
        script: Script,
    },
    /// Only Codex takes a step of its own for this.
    WaitForHelper,
}

impl Script {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn say(self, text: &str) -> Self {
        self.and(Action::Say(text.into()))
    }

    /// Paths are relative to the shadow, or absolute.
    pub fn read(self, path: &str) -> Self {
        self.and(Action::Use(Tool::Read { path: path.into() }))
    }

    /// Replaces `old`, which must occur once, through the runner's file tool.
    pub fn edit(self, path: &str, old: &str, new: &str) -> Self {
        self.and(Action::Use(Tool::Edit { path: path.into(), old: old.into(), new: new.into() }))
    }

    /// Codex's file tool always ends the file with a newline.
    pub fn write(self, path: &str, content: &str) -> Self {
        self.and(Action::Use(Tool::Write { path: path.into(), content: content.into() }))
    }

    pub fn shell(self, command: &str) -> Self {
        self.and(Action::Use(Tool::Shell { command: command.into() }))
    }

    /// Starts a helper agent that follows `script`, and waits for it. `task` is a few lower-case words.
    pub fn helper(self, task: &str, script: Script) -> Self {
        self.and(Action::Use(Tool::Spawn { task: task.into(), script })).and(Action::Use(Tool::WaitForHelper))
    }

    /// Keeps the reply open, with all before this sent, until the gate opens.
    pub fn hold(self, gate: &Gate) -> Self {
        self.and(Action::Hold(gate.clone()))
    }

    /// Drops the stream in the middle of a message that began with `text`.
    pub fn break_off(self, text: &str) -> Self {
        self.and(Action::BreakOff(text.into()))
    }

    pub fn refuse_once(self, status: u16) -> Self {
        self.and(Action::Refuse { status, for_ever: false, verbatim: None })
    }

    /// Answers this and every later request with an HTTP error.
    pub fn refuse(self, status: u16) -> Self {
        self.and(Action::Refuse { status, for_ever: true, verbatim: None })
    }

    /// Answers once with exactly this, for the ways of one server.
    pub fn respond(self, status: u16, (name, value): (&'static str, &str), body: &str) -> Self {
        let verbatim = Some(((name, value.to_owned()), body.to_owned()));
        self.and(Action::Refuse { status, for_ever: false, verbatim })
    }

    pub fn then(mut self, rest: Script) -> Self {
        self.0.extend(rest.0);
        self
    }

    fn and(mut self, action: Action) -> Self {
        self.0.push(action);
        self
    }

    /// Takes the actions of the next reply off the front.
    pub(super) fn next_reply(&mut self) -> Vec<Action> {
        let ends_reply = |action: &Action| !matches!(action, Action::Say(_) | Action::Hold(_));
        let length = self.0.iter().position(ends_reply).map_or(self.0.len(), |last| last + 1);
        let mut reply: Vec<Action> = self.0.drain(..length).collect();
        if let Some(refusal @ Action::Refuse { for_ever: true, .. }) = reply.last() {
            self.0.insert(0, refusal.clone());
        }
        if reply.iter().all(|action| matches!(action, Action::Hold(_))) {
            reply.push(Action::Say("Done.".into()));
        }
        reply
    }
}

/// A place in a script where the model waits for the test.
#[derive(Clone, Default)]
pub struct Gate {
    reached: Arc<AtomicBool>,
    is_open: watch::Sender<bool>,
}

impl Gate {
    pub fn new() -> Self {
        Self::default()
    }

    #[track_caller]
    pub fn wait_until_reached(&self) {
        wait_until("the model to reach the gate", || self.reached.load(Ordering::SeqCst));
    }

    /// It stays open.
    pub fn open(&self) {
        self.is_open.send_replace(true);
    }

    pub(super) async fn pass(&self) {
        self.reached.store(true, Ordering::SeqCst);
        self.is_open.subscribe().wait_for(|&is_open| is_open).await.unwrap();
    }
}
