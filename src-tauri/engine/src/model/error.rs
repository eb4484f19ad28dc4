use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::ProjectPath;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong and what to do next, in sentences that a designer can act on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS, thiserror::Error)]
#[error("{message}")]
#[ts(rename = "ApiError")]
pub struct Error {
    pub code: ErrorCode,
    pub message: String,
    /// The next step. A command stands between backticks.
    pub fix: Option<String>,
    /// The files that the error is about.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<ProjectPath>,
    /// The end of what a failed tool printed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub log: Option<String>,
}

/// What a front end may branch on. It never branches on wording.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    /// An argument, a value or a file that cannot be used as it is.
    BadInput,
    NotFound,
    /// The run or history entry is not in a status that allows this.
    WrongStatus,
    /// Files changed since, and a person must decide.
    Conflict,
    /// Past one of the stated limits.
    TooLarge,
    Settings,
    RunnerMissing,
    RunnerSignedOut,
    RunnerOverQuota,
    RunnerFailed,
    /// One of the project's own tools, such as its package manager, is missing or failed.
    ToolFailed,
    /// Fettle will not try to show the project with other files in it. That says nothing against those files.
    CannotStage,
    TimedOut,
    /// Fettle stopped while the run was under way.
    Interrupted,
    NothingChanged,
    /// The runner's result did not pass validation.
    InvalidResult,
    Disk,
    Database,
    /// A fault of Fettle's own.
    Internal,
}

impl Error {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), fix: None, paths: Vec::new(), log: None }
    }

    pub fn with_fix(self, fix: impl Into<String>) -> Self {
        Self { fix: Some(fix.into()), ..self }
    }

    pub fn with_paths(self, paths: Vec<ProjectPath>) -> Self {
        Self { paths, ..self }
    }

    pub fn with_log(self, log: String) -> Self {
        Self { log: Some(log), ..self }
    }

    pub fn internal(cause: impl std::fmt::Display) -> Self {
        Self::new(ErrorCode::Internal, format!("Fettle hit a fault of its own: {cause}."))
            .with_fix("Try again, and report this message if it comes back.")
    }

    /// `action` completes "Could not …", as in "read index.html".
    pub fn disk(action: impl std::fmt::Display, cause: &std::io::Error) -> Self {
        use std::io::ErrorKind::*;
        let (cause, fix) = match cause.kind() {
            StorageFull | QuotaExceeded => ("the disk is full".into(), "Free some space and try again."),
            PermissionDenied => ("permission was denied".into(), "Check its permissions and try again."),
            ReadOnlyFilesystem => ("the disk is read-only".into(), "Move it to a disk that can be written."),
            NotFound => ("it is not there".into(), "Check that it was not moved or deleted."),
            _ => (cause.to_string(), "Try again once that is put right."),
        };
        Self::new(ErrorCode::Disk, format!("Could not {action}: {cause}.")).with_fix(fix)
    }
}

/// Turns an I/O error into one that names what failed, and on which path.
pub trait IoContext<T> {
    fn or_cannot(self, verb: &str, what: impl std::fmt::Display) -> Result<T>;
}

impl<T> IoContext<T> for std::io::Result<T> {
    fn or_cannot(self, verb: &str, what: impl std::fmt::Display) -> Result<T> {
        self.map_err(|cause| Error::disk(format_args!("{verb} {what}"), &cause))
    }
}
