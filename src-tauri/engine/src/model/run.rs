use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{ChangedFile, Error, ProjectPath, RunId, Runner, Timestamp, name_paths};

/// What a run is for: a prompt plus a validator.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
pub enum Kind {
    Tweak,
    Bake,
}

impl Kind {
    /// A project runs one run at a time in each lane.
    pub fn lane(self) -> &'static str {
        match self {
            Kind::Tweak | Kind::Bake => "tweaks",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct RunSpec {
    pub kind: Kind,
    /// `None` leaves it to the settings.
    pub runner: Option<Runner>,
    pub model: Option<String>,
    pub title: Option<String>,
    pub guidance: Option<String>,
    pub page: Option<ProjectPath>,
    /// What the person asked for. A tweak without one is Ideas.
    pub request: Option<String>,
}

impl RunSpec {
    /// A tweak that leaves everything else to the settings.
    pub fn tweak(page: ProjectPath, request: Option<String>) -> Self {
        Self {
            kind: Kind::Tweak,
            runner: None,
            model: None,
            title: None,
            guidance: None,
            page: Some(page),
            request,
        }
    }

    pub fn bake(page: ProjectPath) -> Self {
        Self { kind: Kind::Bake, ..Self::tweak(page, None) }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
pub enum Status {
    Queued,
    Preparing,
    Running,
    Validating,
    /// A file that the run changed has changed in the project too.
    Conflict,
    /// A person should see the result first.
    Review,
    Applying,
    Applied,
    Undone,
    Failed,
    Cancelled,
}

impl Status {
    /// Fettle has more to do, without anyone's help.
    pub fn is_active(self) -> bool {
        use Status::*;
        matches!(self, Queued | Preparing | Running | Validating | Applying)
    }

    pub fn needs_person(self) -> bool {
        matches!(self, Status::Conflict | Status::Review)
    }

    pub fn may_become(self, next: Status) -> bool {
        use Status::*;
        match self {
            Queued => matches!(next, Preparing | Failed | Cancelled),
            Preparing => matches!(next, Running | Failed | Cancelled),
            Running => matches!(next, Validating | Failed | Cancelled),
            Validating => matches!(next, Applying | Conflict | Review | Failed | Cancelled),
            Conflict | Review => matches!(next, Applying | Conflict | Cancelled),
            Applying => matches!(next, Applied | Conflict | Failed),
            Applied => next == Undone,
            Undone => next == Applied,
            Failed => next == Applying,
            Cancelled => false,
        }
    }
}

impl std::fmt::Display for Status {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// One durable unit of work. People know it as a job.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct RunRecord {
    pub id: RunId,
    pub kind: Kind,
    pub status: Status,
    /// The one that ran; until then the one that was asked for, if any.
    pub runner: Option<Runner>,
    pub model: Option<String>,
    pub title: String,
    pub project: PathBuf,
    pub spec: RunSpec,
    pub created_at: Timestamp,
    pub started_at: Option<Timestamp>,
    pub finished_at: Option<Timestamp>,
    /// The result, once there is one, whether or not it was applied.
    pub changes: Vec<ChangedFile>,
    /// The names of the knobs that the result adds.
    pub added_knobs: Vec<String>,
    pub hold: Option<Hold>,
    pub error: Option<Error>,
    pub progress: Progress,
    /// Cancel was asked for, and the worker is ending the runner.
    pub cancelling: bool,
}

/// Why a result waits for a person.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Hold {
    Conflict {
        paths: Vec<ProjectPath>,
        /// Why Merge both is not on offer; `None` where it is.
        merge_obstacle: Option<String>,
    },
    Review {
        /// A sentence each, such as "It deletes old.css."
        reasons: Vec<String>,
    },
}

impl Hold {
    pub fn status(&self) -> Status {
        match self {
            Hold::Conflict { .. } => Status::Conflict,
            Hold::Review { .. } => Status::Review,
        }
    }
}

impl std::fmt::Display for Hold {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Hold::Conflict { paths, .. } => write!(f, "{} changed while the job ran", name_paths(paths)),
            Hold::Review { reasons } => write!(f, "Waiting for your review. {}", reasons.join(" ")),
        }
    }
}

/// A person's answer to a hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Resolution {
    Merge,
    Regenerate,
    Apply,
    Discard,
}

/// What a run's events add up to so far.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Progress {
    /// What the agent is doing now, such as "Editing index.html".
    pub activity: Option<String>,
    pub usage: Usage,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Usage {
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
    /// How much of the model's context window the conversation fills.
    pub context_tokens: Option<u64>,
    pub context_window: Option<u64>,
    pub cost_usd: Option<f64>,
}

/// What a kind tells the runner.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Prompt {
    /// Added to the runner's own instructions. The same for every run of a kind.
    pub system: String,
    pub user: String,
}
