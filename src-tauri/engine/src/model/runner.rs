use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{EndpointStatus, Error};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
pub enum Runner {
    Claude,
    Codex,
    /// Any OpenAI-compatible endpoint.
    Api,
    /// Fettle's own analysis, which needs no model.
    Builtin,
}

impl Runner {
    /// In the order in which they are tried when none was chosen.
    pub const ALL: [Runner; 4] = [Runner::Claude, Runner::Codex, Runner::Api, Runner::Builtin];
    /// Those that are programs to install and sign in to.
    pub const AGENTS: [Runner; 2] = [Runner::Claude, Runner::Codex];

    pub fn label(self) -> &'static str {
        match self {
            Runner::Claude => "Claude Code",
            Runner::Codex => "Codex",
            Runner::Api => "Local or API model",
            Runner::Builtin => "Built-in",
        }
    }
}

impl std::fmt::Display for Runner {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// Whether a runner could take a run now.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct RunnerStatus {
    pub runner: Runner,
    pub label: String,
    pub binary: Option<PathBuf>,
    pub version: Option<String>,
    /// Who will pay, in words.
    pub account: Option<String>,
    /// How the agent is confined, in words.
    pub sandbox: Option<String>,
    /// Only for the `api` runner.
    pub endpoint: Option<EndpointStatus>,
    /// Why it cannot be used, with the command that fixes it; `None` where it is ready.
    pub problem: Option<Error>,
}
