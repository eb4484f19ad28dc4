//! One function for each command. Each asks the engine and returns a [`Reply`].

mod build;
mod endpoint;
mod history;
mod jobs;
mod knobs;
mod open;
mod serve;
mod setup;
mod watch;
mod worker;

use std::io::Write;
use std::path::{Path, PathBuf};

use fettle_engine::Home;
use fettle_engine::api::Engine;
use fettle_engine::model::{IoContext, Kind, Result, RunSpec};

use crate::arguments::{self, Command, JobsCommand, KnobsCommand};
use crate::reply::{self, Reply};

/// Lists are whole: the store's size cap already bounds them, and `head` shortens them.
const NO_LIMIT: u32 = u32::MAX;

pub async fn run(folder: Option<PathBuf>, command: Command, as_json: bool) -> Result<Reply> {
    // A shell asks for these at every start, so they touch no data.
    if let Command::Completions { shell } = command {
        reply::check_output(std::io::stdout().write_all(&arguments::completions(shell)))?;
        return Ok(Reply::nothing_more());
    }
    let engine = &Engine::open(Home::find()?).await?;
    // The window, the worker and the viewer recover for themselves. Setting up leaves the queue alone.
    if !matches!(
        command,
        Command::Open { .. }
            | Command::Worker
            | Command::Setup { .. }
            | Command::Doctor
            | Command::Serve { .. }
    ) {
        worker::start_if_needed(engine).await?;
    }
    // A job's id is enough to find it, so those commands work from any folder.
    let project = || engine.project(folder.as_deref().unwrap_or(Path::new(".")));
    let project_if = async |is_wanted| if is_wanted { project().await.map(Some) } else { Ok(None) };

    match command {
        Command::Open { path } => open::open(folder.as_deref(), path.as_deref()),
        Command::Tweak { description, variants, page, options } => {
            let project = &project().await?;
            let spec = RunSpec::tweak(engine.page(project, page.page.as_deref()).await?, description);
            match variants {
                Some(count) => jobs::queue_variants(engine, project, spec, options, count.into()).await,
                None => jobs::queue(engine, project, spec, options).await,
            }
        }
        Command::Bake { page, options } => {
            let project = &project().await?;
            let spec = RunSpec::bake(engine.page(project, page.page.as_deref()).await?);
            jobs::queue(engine, project, spec, options).await
        }
        Command::Chat { message, page, options } => {
            let project = &project().await?;
            let spec = jobs::chat_turn(engine, project, message, page.page.as_deref()).await?;
            jobs::queue(engine, project, spec, options).await
        }
        Command::Init(options) => {
            let project = &project().await?;
            engine.start_almanac(project).await?;
            jobs::queue(engine, project, RunSpec::of(Kind::Build), options).await
        }
        Command::Ingest { inputs, options } => {
            let whole = |input: &PathBuf| std::path::absolute(input).or_cannot("find", input.display());
            let inputs = inputs.iter().map(whole).collect::<Result<_>>()?;
            jobs::queue(engine, &project().await?, RunSpec { inputs, ..RunSpec::of(Kind::Ingest) }, options)
                .await
        }
        Command::Garden(options) => {
            jobs::queue(engine, &project().await?, RunSpec::of(Kind::Garden), options).await
        }
        Command::Sync(options) => {
            jobs::queue(engine, &project().await?, RunSpec::of(Kind::Ingest), options).await
        }
        Command::Jobs { command } => match command.unwrap_or(JobsCommand::List { all: false }) {
            JobsCommand::List { all } => jobs::list(engine, project_if(!all).await?.as_ref()).await,
            JobsCommand::Show(job) => jobs::reply(&engine.run(&job.id).await?),
            JobsCommand::Logs(job) => watch::logs(engine, &job.id, as_json).await,
            JobsCommand::Attach(job) => watch::attach(engine, &job.id, as_json).await,
            JobsCommand::Diff(job) => history::diff(engine.run_diff(&job.id).await?),
            JobsCommand::Cancel(job) => jobs::cancel(engine, &job.id).await,
            JobsCommand::Retry { job, wait } => jobs::start(engine, engine.retry(&job.id).await?, wait).await,
            JobsCommand::Resolve { job, decision, wait } => {
                jobs::resolve(engine, &job.id, decision.into(), wait).await
            }
        },
        Command::Knobs { page, command } => {
            let project = &project().await?;
            let page = &engine.page(project, page.page.as_deref()).await?;
            match command {
                None => knobs::list(engine, project, page).await,
                Some(KnobsCommand::Set { values, scope }) => {
                    knobs::set(engine, project, page, values, scope.as_deref()).await
                }
            }
        }
        Command::History { id: None } => history::list(engine, &project().await?).await,
        Command::History { id: Some(id) } => history::diff(engine.entry_diff(&id).await?),
        Command::Undo(which) => history::undo(engine, &project().await?, which).await,
        Command::Redo(which) => history::redo(engine, &project().await?, which).await,
        Command::Setup { yes, runner, endpoint } => setup::setup(engine, yes, runner, endpoint).await,
        Command::Doctor => setup::doctor(engine).await,
        Command::Serve { port } => {
            serve::serve(engine, project_if(folder.is_some()).await?, port, as_json).await
        }
        Command::Completions { .. } => unreachable!("completions were printed above"),
        Command::Gc => history::gc(engine).await,
        Command::Worker => worker::work(engine).await,
    }
}
