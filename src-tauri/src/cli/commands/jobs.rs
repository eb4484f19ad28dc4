use fettle_engine::api::{Engine, Project};
use fettle_engine::model::{ProjectPath, Resolution, Result, RunRecord, RunSpec};

use super::{NO_LIMIT, watch, worker};
use crate::arguments::{JobOptions, PageOption, WaitOption};
use crate::reply::{Exit, Reply};
use crate::show;

pub async fn queue(
    engine: &Engine,
    project: &Project,
    PageOption { page }: PageOption,
    options: JobOptions,
    spec_for: impl FnOnce(ProjectPath) -> RunSpec,
) -> Result<Reply> {
    let JobOptions { runner, model, title, guidance, wait } = options;
    let page = engine.page(project, page.as_deref()).await?;
    let spec = RunSpec { runner, model, title, guidance, ..spec_for(page) };
    start(engine, engine.queue(project, spec).await?, wait).await
}

pub async fn list(engine: &Engine, project: Option<&Project>) -> Result<Reply> {
    let runs = engine.runs(project, NO_LIMIT).await?;
    Reply::new(&runs, show::jobs::list(&runs, project.map(Project::root)))
}

pub async fn resolve(engine: &Engine, id: &str, resolution: Resolution, wait: WaitOption) -> Result<Reply> {
    let run = engine.resolve(id, resolution).await?;
    match resolution {
        Resolution::Regenerate => start(engine, run, wait).await,
        Resolution::Discard => reply(&run),
        Resolution::Merge | Resolution::Apply => Ok(reply(&run)?.exiting(Exit::after(&run))),
    }
}

/// Sees that a newly queued job gets a worker.
pub async fn start(engine: &Engine, run: RunRecord, WaitOption { wait }: WaitOption) -> Result<Reply> {
    if !wait {
        worker::start_if_needed(engine).await?;
        return reply(&run);
    }
    let (run, exit) = watch::wait(engine, &run).await?;
    Ok(reply(&run)?.exiting(exit))
}

pub fn reply(run: &RunRecord) -> Result<Reply> {
    Reply::new(run, show::jobs::one(run))
}
