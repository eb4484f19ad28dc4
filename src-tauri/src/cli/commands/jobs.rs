use std::path::Path;

use fettle_engine::api::{Engine, Project};
use fettle_engine::model::{IoContext, Resolution, Result, RunRecord, RunSpec};

use super::{NO_LIMIT, build, watch, worker};
use crate::arguments::{JobOptions, Message, WaitOption};
use crate::reply::{Exit, Reply};
use crate::show;

pub async fn queue(engine: &Engine, project: &Project, spec: RunSpec, options: JobOptions) -> Result<Reply> {
    let (spec, wait) = with_options(spec, options);
    start(engine, engine.queue(project, spec).await?, wait).await
}

/// Waiting shows their steps one job after another, though they run at once.
pub async fn queue_variants(
    engine: &Engine,
    project: &Project,
    spec: RunSpec,
    options: JobOptions,
    count: usize,
) -> Result<Reply> {
    let (spec, WaitOption { wait }) = with_options(spec, options);
    let (mut runs, mut exits) = (engine.queue_variants(project, spec, count).await?, Vec::new());
    worker::start_if_needed(engine).await?;
    for run in runs.iter_mut().filter(|_| wait) {
        let (ended, exit) = watch::wait(engine, run).await?;
        *run = ended;
        exits.push(exit);
        if exit == Exit::Interrupted {
            break;
        }
    }
    // One that fails is no failure while another can be kept.
    let exit = exits.into_iter().max().unwrap_or(Exit::Success);
    Ok(Reply::new(&runs, show::jobs::list(&runs, Some(project.root())))?.exiting(exit))
}

fn with_options(spec: RunSpec, options: JobOptions) -> (RunSpec, WaitOption) {
    let JobOptions { runner, model, title, guidance, wait } = options;
    (RunSpec { runner, model, title, guidance, ..spec }, wait)
}

pub async fn chat_turn(
    engine: &Engine,
    project: &Project,
    message: Message,
    asked: Option<&Path>,
) -> Result<RunSpec> {
    let Message { message, new, images: files } = message;
    // A chat needs no page, and may be about to make the first.
    let page = match engine.page(project, asked).await {
        Err(_) if asked.is_none() => None,
        page => Some(page?),
    };
    let mut images = Vec::new();
    for file in files {
        let name = file.display().to_string();
        images.push(engine.add_image(&name, std::fs::read(file).or_cannot("read", &name)?).await?);
    }
    let latest = engine.chats(project).await?.into_iter().next().filter(|_| !new);
    Ok(RunSpec { page, images, ..RunSpec::chat(latest.map(|chat| chat.id), message) })
}

pub async fn list(engine: &Engine, project: Option<&Project>) -> Result<Reply> {
    let runs = engine.runs(project, NO_LIMIT).await?;
    Reply::new(&runs, show::jobs::list(&runs, project.map(Project::root)))
}

pub async fn resolve(engine: &Engine, id: &str, resolution: Resolution, wait: WaitOption) -> Result<Reply> {
    let run = engine.resolve(id, resolution).await?;
    build::remind_if_applied(engine, &run).await?;
    // Chat turns may have stood behind this one.
    worker::start_if_needed(engine).await?;
    match resolution {
        Resolution::Regenerate => start(engine, run, wait).await,
        Resolution::Discard => reply(&run),
        Resolution::Merge | Resolution::Apply => Ok(reply(&run)?.exiting(Exit::after(&run))),
    }
}

pub async fn cancel(engine: &Engine, id: &str) -> Result<Reply> {
    let run = engine.cancel(id).await?;
    worker::start_if_needed(engine).await?;
    reply(&run)
}

/// Sees that a newly queued job gets a worker.
pub async fn start(engine: &Engine, run: RunRecord, WaitOption { wait }: WaitOption) -> Result<Reply> {
    if !wait {
        worker::start_if_needed(engine).await?;
        return reply(&run);
    }
    let (run, exit) = watch::wait(engine, &run).await?;
    build::remind_if_applied(engine, &run).await?;
    Ok(reply(&run)?.exiting(exit))
}

pub fn reply(run: &RunRecord) -> Result<Reply> {
    Reply::new(run, show::jobs::one(run))
}
