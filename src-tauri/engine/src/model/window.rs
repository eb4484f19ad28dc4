use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Error, ProjectPath, Route, RunId, RunRecord, Serving, Setup, Timestamp};

/// The project that the window shows.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct OpenProject {
    pub root: PathBuf,
    pub name: String,
    /// Such as `http://localhost:4817`. A route's address follows it.
    pub origin: String,
    pub setup: Setup,
    pub serving: Serving,
    pub rebuild: Option<Rebuild>,
    pub routes: Vec<Route>,
    /// Where the preview is, or is to start; `None` where the project has no page.
    pub address: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct RecentProject {
    pub root: PathBuf,
    pub name: String,
    pub opened_at: Timestamp,
    /// The folder was moved or deleted.
    pub missing: bool,
}

/// Why a built page may be behind its sources.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Rebuild {
    Running,
    Failed { error: Box<Error> },
}

/// How far installing the project's packages has got.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Installation {
    Offered { command: String },
    Running { line: String },
    Failed { error: Error, log: String },
    Done,
}

/// News for the window.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Notice {
    /// Another project was opened, or this one's pages or its serving changed.
    Project {
        project: Option<OpenProject>,
    },
    /// These runs, of any project, are new or changed, or have new steps.
    Runs {
        runs: Vec<RunRecord>,
    },
    /// The person chose this run outside the window. Its project has just been opened.
    ShowRun {
        id: RunId,
    },
    /// The open project's history changed.
    History,
    /// Fettle wrote to the project, and the server that makes its pages shows no sign of hot reload.
    Outdated,
    Installation {
        installation: Option<Installation>,
    },
    /// Files that the preview loaded changed. Read the knobs again whatever it asks for.
    Files {
        /// More than stylesheets and knob values changed.
        reload: bool,
        /// To swap in place.
        stylesheets: Vec<ProjectPath>,
    },
}
