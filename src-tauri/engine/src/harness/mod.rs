//! The boundary that drives a runner in a shadow and yields normalized events.
//!
//! Each agent has a file that says how to start it and a `…_events` file that speaks its protocol. All that
//! they have in common is in `turn`. The `api` and `builtin` runners start no program.

mod api;
mod builtin;
mod claude;
mod claude_events;
mod codex;
mod codex_events;
mod failure;
mod guidance;
mod litter;
mod memory;
mod paths;
mod payer;
mod program;
mod protocol;
mod turn;
mod wire;

use std::fs::File;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tokio::process::Command;
use tokio::sync::mpsc::Sender;
use tokio_util::sync::CancellationToken;

use crate::Settings;
use crate::model::{
    EarlierTurn, Error, ErrorCode, Event, Image, Kind, Prompt, Result, RunSpec, Runner, RunnerStatus,
};
pub use api::change as change_endpoint;
use memory::Session;
pub use payer::{KeyMarks, check_payer, key_marks};
use program::Program;
use protocol::Protocol;

/// A runner that is ready, whatever it is then asked.
pub enum Launch {
    Agent(Box<Agent>),
    Api(Box<api::Endpoint>),
    /// With the reason why no agent is at hand, for a request that needs one.
    Builtin(Error),
}

/// How to start an agent: binary, model, sandbox and environment.
pub struct Agent {
    runner: Runner,
    model: Option<String>,
    program: Program,
    start: Start,
    /// The runner's own settings for this launch, in its own form.
    config: Value,
    /// Who will pay, in words.
    account: String,
    /// Why the agent gets no shell; `None` where it has one.
    shell_obstacle: Option<&'static str>,
}

type Start = fn(&Agent, Opening) -> (Command, Box<dyn Protocol>);

/// What an agent is started with.
struct Opening<'a> {
    folder: &'a Path,
    prompt: Prompt,
    images: &'a [Image],
    session: Session,
}

/// One request, to be carried out in one folder.
pub struct Turn {
    pub folder: PathBuf,
    /// An agent goes by the prompt, and the builtin runner by the spec.
    pub prompt: Prompt,
    pub spec: RunSpec,
    pub images: Vec<Image>,
    /// The conversation so far, for a chat turn.
    pub earlier: Vec<EarlierTurn>,
    /// Stays open until the runner's processes are gone, even if Fettle is killed.
    pub keep_open: File,
}

/// Checks the runner that was asked for, else the one in the settings, else takes the first that is ready.
pub async fn prepare(settings: &Settings, runner: Option<Runner>, model: Option<String>) -> Result<Launch> {
    let mut launch = match runner.or(settings.runner) {
        Some(Runner::Builtin) => Launch::Builtin(builtin::was_chosen()),
        Some(Runner::Api) => Launch::Api(api::prepare(&settings.api, model.clone()).await?.into()),
        Some(runner) => {
            Launch::Agent(configure(settings, Program::find(settings, runner).await?).await?.into())
        }
        None => first_ready(settings, &model).await?,
    };
    if let Launch::Agent(agent) = &mut launch {
        agent.model = model.or(agent.model.take());
    }
    Ok(launch)
}

/// Returns only when the runner has ended. Being stopped is not an error.
pub async fn run(launch: &Launch, turn: Turn, events: Sender<Event>, stop: CancellationToken) -> Result<()> {
    // Arithmetic is done exactly and for nothing here, which leaves a model only the scripts.
    if turn.spec.kind == Kind::Bake && launch.runner() != Runner::Builtin {
        builtin::run(&turn, None, &events).await?;
    }
    match launch {
        Launch::Builtin(no_agent) if turn.spec.kind == Kind::Chat => {
            Err(builtin::needs_an_agent("Chat", no_agent))
        }
        Launch::Builtin(no_agent) if turn.spec.kind.keeps_the_almanac() => {
            Err(builtin::needs_an_agent("The almanac", no_agent))
        }
        Launch::Builtin(no_agent) => builtin::run(&turn, Some(no_agent), &events).await,
        Launch::Agent(agent) => turn::run(agent, turn, events, stop).await,
        Launch::Api(endpoint) => api::run(endpoint, turn, events, stop).await,
    }
}

impl Launch {
    pub fn runner(&self) -> Runner {
        match self {
            Self::Agent(agent) => agent.runner,
            Self::Api(_) => Runner::Api,
            Self::Builtin(_) => Runner::Builtin,
        }
    }

    /// What begins a sentence about it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Agent(agent) => agent.runner.label(),
            Self::Api(_) => "The model",
            Self::Builtin(_) => "The built-in runner",
        }
    }

    pub fn model(&self) -> Option<&str> {
        match self {
            Self::Agent(agent) => agent.model.as_deref(),
            Self::Api(endpoint) => Some(&endpoint.model),
            Self::Builtin(_) => None,
        }
    }
}

pub async fn status(settings: &Settings, runner: Runner) -> RunnerStatus {
    match runner {
        Runner::Claude | Runner::Codex => agent_status(settings, runner).await,
        Runner::Api => api::status(&settings.api).await,
        Runner::Builtin => builtin::status(),
    }
}

async fn agent_status(settings: &Settings, runner: Runner) -> RunnerStatus {
    let program = Program::find(settings, runner).await;
    let binary = program.as_ref().ok().map(|program| program.binary.clone());
    let (version, launch) = match program {
        Ok(program) => tokio::join!(program.version(), configure(settings, program.clone())),
        Err(problem) => (None, Err(problem)),
    };
    let sandbox = launch.as_ref().ok().map(|launch| match launch.shell_obstacle {
        None => "File tools and commands can write only to a copy of the project".to_owned(),
        Some(obstacle) => format!("File tools only, because {obstacle}"),
    });
    let account = launch.as_ref().ok().map(|launch| launch.account.clone());
    RunnerStatus {
        runner,
        label: runner.label().into(),
        binary,
        version,
        account,
        sandbox,
        endpoint: None,
        problem: launch.err(),
    }
}

async fn first_ready(settings: &Settings, model: &Option<String>) -> Result<Launch> {
    let (mut installed_but_unusable, mut chosen_but_unusable) = (None, None);
    for runner in Runner::AGENTS {
        let is_chosen = settings.of(runner).binary.is_some();
        let problem = match Program::find(settings, runner).await {
            Ok(program) => match configure(settings, program).await {
                Ok(agent) => return Ok(Launch::Agent(agent.into())),
                Err(problem) => problem,
            },
            Err(problem) if is_chosen => problem,
            Err(_) => continue,
        };
        if is_chosen { &mut chosen_but_unusable } else { &mut installed_but_unusable }.get_or_insert(problem);
    }
    // A project is not sent to a server that nobody named, even one on this computer.
    if settings.api.address.is_some() {
        match api::prepare(&settings.api, model.clone()).await {
            Ok(endpoint) => return Ok(Launch::Api(endpoint.into())),
            Err(problem) => chosen_but_unusable.get_or_insert(problem),
        };
    }
    let none_installed = || {
        let [claude, codex] = Runner::AGENTS.map(failure::install_command);
        Error::new(ErrorCode::RunnerMissing, "Neither Claude Code nor Codex is installed.").with_fix(format!(
            "Install one with `{claude}` or `{codex}`, or choose a local or API model in Settings."
        ))
    };
    // Naming an agent's binary in the settings is a choice too, and is not passed over in silence.
    chosen_but_unusable
        .map_or_else(|| Ok(Launch::Builtin(installed_but_unusable.unwrap_or_else(none_installed))), Err)
}

async fn configure(settings: &Settings, program: Program) -> Result<Agent> {
    let settings = settings.of(program.runner);
    match program.runner {
        Runner::Claude => claude::configure(program, settings).await,
        Runner::Codex => codex::configure(program, settings).await,
        Runner::Api | Runner::Builtin => Err(Error::internal("that runner is not a program")),
    }
}
