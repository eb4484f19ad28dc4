//! What a command has to say, to a person and to a script, and the status that it exits with.

use std::io::ErrorKind;
use std::process::ExitCode;

use fettle_engine::model::{Error, ErrorCode, Result};
use serde::Serialize;

use crate::show;
use crate::terminal::{self, Line};

#[derive(Clone, Copy)]
pub enum Exit {
    Success = 0,
    Failed = 1,
    WrongUsage = 2,
    PersonMustDecide = 3,
    /// What a shell reports for any command that Ctrl-C ended, so that `&&` does not carry on.
    Interrupted = 130,
}

pub struct Reply {
    json: serde_json::Value,
    lines: Vec<Line>,
    exit: Exit,
    is_error: bool,
}

impl Reply {
    pub fn new(value: &impl Serialize, lines: Vec<Line>) -> Result<Self> {
        let json = serde_json::to_value(value).map_err(Error::internal)?;
        Ok(Self { json, lines, exit: Exit::Success, is_error: false })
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
        let written = if as_json {
            terminal::print_json(&self.json)
        } else if self.is_error {
            terminal::print_aside(&self.lines);
            Ok(())
        } else {
            terminal::print(&self.lines)
        };
        match written {
            // A reader such as `head` may leave once it has enough.
            Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
                Self::from(Error::disk("write the output", &cause)).deliver(false)
            }
            _ => ExitCode::from(self.exit as u8),
        }
    }
}

impl From<Error> for Reply {
    fn from(error: Error) -> Self {
        let exit = if error.code == ErrorCode::Conflict { Exit::PersonMustDecide } else { Exit::Failed };
        Self { json: serde_json::json!(error), lines: show::error(&error), exit, is_error: true }
    }
}
