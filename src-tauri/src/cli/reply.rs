//! What a command has to say, to a person and to a script, and the status that it exits with.

use std::io::{self, ErrorKind};
use std::process::ExitCode;

use fettle_engine::model::{Error, ErrorCode, Result, RunRecord, Status};
use serde::Serialize;

use crate::show;
use crate::terminal::{self, Line};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Success = 0,
    Failed = 1,
    WrongUsage = 2,
    PersonMustDecide = 3,
    /// What a shell reports for any command that Ctrl-C ended, so that `&&` does not carry on.
    Interrupted = 130,
}

impl Exit {
    /// The status that says how a job went.
    pub fn after(run: &RunRecord) -> Self {
        match run.status {
            Status::Failed | Status::Cancelled => Self::Failed,
            status if status.needs_person() => Self::PersonMustDecide,
            _ => Self::Success,
        }
    }
}

pub struct Reply {
    json: Option<serde_json::Value>,
    lines: Vec<Line>,
    exit: Exit,
    is_error: bool,
}

impl Reply {
    pub fn new(value: &impl Serialize, lines: Vec<Line>) -> Result<Self> {
        let json = serde_json::to_value(value).map_err(Error::internal)?;
        Ok(Self { json: Some(json), lines, ..Self::nothing_more() })
    }

    /// For a command that printed as it went.
    pub fn nothing_more() -> Self {
        Self { json: None, lines: Vec::new(), exit: Exit::Success, is_error: false }
    }

    pub fn exiting(self, exit: Exit) -> Self {
        Self { exit, ..self }
    }

    /// The parser's message repeats the arguments, so it too is printed as plain text.
    pub fn wrong_usage(mistake: &clap::Error) -> Self {
        let text = mistake.to_string();
        let cause = text.strip_prefix("error: ").and_then(|rest| rest.split("\n\n").next());
        let error = Error::new(ErrorCode::BadInput, cause.unwrap_or("A command is missing."))
            .with_fix("See `fettle --help`.");
        let lines = text.lines().map(|line| Line::default().plain(line)).collect();
        Self { lines, exit: Exit::WrongUsage, ..error.into() }
    }

    pub fn deliver(self, as_json: bool) -> ExitCode {
        match self.print(as_json) {
            Ok(()) => ExitCode::from(self.exit as u8),
            Err(error) => Self::from(error).deliver(false),
        }
    }

    pub fn print(&self, as_json: bool) -> Result<()> {
        check_output(if as_json {
            self.json.iter().try_for_each(terminal::print_json)
        } else if self.is_error {
            terminal::print_aside(&self.lines);
            Ok(())
        } else {
            terminal::print(&self.lines)
        })
    }
}

/// A reader such as `head` may leave once it has enough, which is no error.
pub fn check_output(written: io::Result<()>) -> Result<()> {
    match written {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => Err(Error::disk("write the output", &cause)),
        _ => Ok(()),
    }
}

impl From<Error> for Reply {
    fn from(error: Error) -> Self {
        let exit = if error.code == ErrorCode::Conflict { Exit::PersonMustDecide } else { Exit::Failed };
        Self { json: Some(serde_json::json!(error)), lines: show::error(&error), exit, is_error: true }
    }
}
