use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    ChangedFile, ChatId, Error, ImageId, PickedElement, ProjectPath, RunId, Runner, Timestamp, Variant,
    name_paths,
};

/// What a run is for: a prompt plus a validator.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
pub enum Kind {
    Tweak,
    Bake,
    Chat,
    /// Writes the almanac for the first time.
    Build,
    /// Folds material into the almanac.
    Ingest,
    /// Mends the almanac.
    Garden,
}

impl Kind {
    /// A project runs one run at a time in each lane.
    pub fn lane(self) -> &'static str {
        match self {
            Kind::Tweak | Kind::Bake => "tweaks",
            Kind::Chat => "chat",
            Kind::Build | Kind::Ingest | Kind::Garden => "almanac",
        }
    }

    pub fn keeps_the_almanac(self) -> bool {
        self.lane() == Kind::Build.lane()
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
    /// Where the preview was when the person asked.
    pub address: Option<String>,
    /// Set when the run is queued, where its page is built.
    #[ts(skip)]
    pub built: Option<super::Built>,
    /// What the person had picked in the preview.
    pub element: Option<PickedElement>,
    /// What the person asked for. A tweak without one is Ideas.
    pub request: Option<String>,
    /// The conversation that a chat turn belongs to.
    pub chat: Option<ChatId>,
    pub images: Vec<ImageId>,
    pub variant: Option<Variant>,
    /// The files and folders to ingest, as absolute paths. An ingest with none is a sync.
    pub inputs: Vec<PathBuf>,
}

impl RunSpec {
    /// A tweak that leaves everything else to the settings.
    pub fn tweak(page: ProjectPath, request: Option<String>) -> Self {
        Self { page: Some(page), request, ..Self::of(Kind::Tweak) }
    }

    pub fn bake(page: ProjectPath) -> Self {
        Self { page: Some(page), ..Self::of(Kind::Bake) }
    }

    /// With no `chat`, the first turn of a new one.
    pub fn chat(chat: Option<ChatId>, message: String) -> Self {
        Self {
            chat: Some(chat.unwrap_or_else(ChatId::random)),
            request: Some(message),
            ..Self::of(Kind::Chat)
        }
    }

    /// The page whose files count even where they are ignored. What a build makes is not worked on.
    pub fn static_page(&self) -> Option<&ProjectPath> {
        self.page.as_ref().filter(|page| !self.built.as_ref().is_some_and(|built| built.is_output(page)))
    }

    pub fn of(kind: Kind) -> Self {
        Self {
            kind,
            runner: None,
            model: None,
            title: None,
            guidance: None,
            page: None,
            address: None,
            built: None,
            element: None,
            request: None,
            chat: None,
            images: Vec::new(),
            variant: None,
            inputs: Vec::new(),
        }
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
    /// There was nothing to change, as after a turn that only answers.
    Done,
    /// The result is ready, and a chat turn is under way.
    Waiting,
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
        matches!(self, Status::Queued | Status::Waiting) || self.is_under_way()
    }

    /// Some process is carrying it out at this moment, and it holds its lane.
    pub fn is_under_way(self) -> bool {
        use Status::*;
        matches!(self, Preparing | Running | Validating | Applying)
    }

    pub fn needs_person(self) -> bool {
        matches!(self, Status::Conflict | Status::Review)
    }

    pub fn may_become(self, next: Status) -> bool {
        use Status::*;
        match self {
            Queued => matches!(next, Preparing | Failed | Cancelled),
            Preparing => matches!(next, Running | Done | Failed | Cancelled),
            Running => matches!(next, Validating | Failed | Cancelled),
            Validating => matches!(next, Running | Done | Waiting | Review) || Waiting.may_become(next),
            Waiting => matches!(next, Applying | Conflict | Failed | Cancelled),
            Conflict | Review => matches!(next, Applying | Conflict | Cancelled),
            Applying => matches!(next, Applied | Conflict | Failed),
            Applied => next == Undone,
            Undone => next == Applied,
            Failed => next == Applying,
            Done | Cancelled => false,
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

impl RunRecord {
    /// Whether the two are variants of one request.
    pub fn is_rival_of(&self, other: &Self) -> bool {
        let sets = self.spec.variant.as_ref().zip(other.spec.variant.as_ref());
        self.id != other.id && sets.is_some_and(|(ours, theirs)| ours.set == theirs.set)
    }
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

impl Usage {
    /// Only to the figures that this has.
    pub fn add(&mut self, spent: &Self) {
        self.input_tokens = self.input_tokens.map(|own| own + spent.input_tokens.unwrap_or(0));
        self.output_tokens = self.output_tokens.map(|own| own + spent.output_tokens.unwrap_or(0));
        self.cost_usd = self.cost_usd.map(|own| own + spent.cost_usd.unwrap_or(0.0));
    }

    /// This total without what was `spent` before. One that is smaller than that was no total.
    pub fn beyond(self, spent: &Self) -> Self {
        fn less<T: Copy + PartialOrd + std::ops::Sub<Output = T>>(
            total: Option<T>,
            spent: Option<T>,
        ) -> Option<T> {
            total.map(|total| spent.filter(|spent| *spent <= total).map_or(total, |spent| total - spent))
        }
        Self {
            input_tokens: less(self.input_tokens, spent.input_tokens),
            output_tokens: less(self.output_tokens, spent.output_tokens),
            cost_usd: less(self.cost_usd, spent.cost_usd),
            ..self
        }
    }
}

/// What a kind tells the runner.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Prompt {
    /// Added to the runner's own instructions. The same for every run of a kind.
    pub system: String,
    pub user: String,
}
