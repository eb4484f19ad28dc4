//! The boundary that drives a runner in a shadow and yields normalized events.
//!
//! Each runner has a file that says how to start it and a `…_events` file that speaks its protocol. All that
//! they have in common is in `turn`.

mod builtin;
mod claude;
mod claude_events;
mod codex;
mod codex_events;
mod failure;
mod guidance;
mod litter;
mod paths;
mod program;
mod protocol;
mod turn;
mod wire;

use std::fs::File;
use std::path::PathBuf;

use serde_json::Value;

use crate::Settings;
use crate::model::{Error, ErrorCode, Prompt, Result, Runner, RunnerStatus};
use program::Program;
pub use turn::run;

/// How to start a runner, whatever it is then asked: binary, model, sandbox and environment.
#[derive(Clone)]
pub struct Launch {
    pub runner: Runner,
    pub model: Option<String>,
    program: Program,
    /// The runner's own settings for this launch, in its own form.
    config: Value,
    /// Who will pay, in words.
    account: String,
    /// Why the agent gets no shell; `None` where it has one.
    shell_obstacle: Option<&'static str>,
}

/// One prompt, to be carried out in one folder.
pub struct Turn {
    pub folder: PathBuf,
    pub prompt: Prompt,
    /// Stays open until the runner's processes are gone, even if Fettle is killed.
    pub keep_open: File,
}

/// Checks the runner that was asked for, else the one in the settings, else takes the first that is ready.
pub async fn prepare(settings: &Settings, runner: Option<Runner>, model: Option<String>) -> Result<Launch> {
    let launch = match runner.or(settings.runner) {
        Some(runner) => configure(settings, Program::find(settings, runner).await?).await?,
        None => first_ready(settings).await?,
    };
    Ok(Launch { model: model.or(launch.model), ..launch })
}

pub async fn status(settings: &Settings, runner: Runner) -> RunnerStatus {
    if runner == Runner::Builtin {
        return builtin::status();
    }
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
        problem: launch.err(),
    }
}

async fn first_ready(settings: &Settings) -> Result<Launch> {
    let mut installed_but_unusable = None;
    for runner in Runner::AGENTS {
        let problem = match Program::find(settings, runner).await {
            Ok(program) => match configure(settings, program).await {
                Ok(launch) => return Ok(launch),
                Err(problem) => problem,
            },
            Err(problem) if settings.of(runner).binary.is_some() => problem,
            Err(_) => continue,
        };
        installed_but_unusable.get_or_insert(problem);
    }
    Err(installed_but_unusable.unwrap_or_else(|| {
        let [claude, codex] = Runner::AGENTS.map(failure::install_command);
        Error::new(ErrorCode::RunnerMissing, "Neither Claude Code nor Codex is installed.")
            .with_fix(format!("Install one with `{claude}` or `{codex}`, then try again."))
    }))
}

async fn configure(settings: &Settings, program: Program) -> Result<Launch> {
    let settings = settings.of(program.runner);
    match program.runner {
        Runner::Claude => claude::configure(program, settings).await,
        Runner::Codex => codex::configure(program, settings).await,
        Runner::Builtin => Err(Error::internal("the builtin runner is not a program")),
    }
}
