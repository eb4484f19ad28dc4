use std::path::Path;
use std::time::Duration;

use fettle_engine::api::{Engine, Project};
use fettle_engine::model::{Resolution, Result, RunId, RunRecord, RunSpec, Status};

use super::{NO_LIMIT, worker};
use crate::arguments::{JobOptions, WaitOption};
use crate::reply::{Exit, Reply};
use crate::{show, terminal};

pub async fn tweak(
    engine: &Engine,
    project: &Project,
    page: Option<&Path>,
    description: Option<String>,
    options: JobOptions,
) -> Result<Reply> {
    let JobOptions { runner, model, title, guidance, wait } = options;
    let page = engine.page(project, page).await?;
    let spec = RunSpec { runner, model, title, guidance, ..RunSpec::tweak(page, description) };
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
        Resolution::Merge | Resolution::Apply => outcome(&run),
    }
}

/// Sees that a newly queued job gets a worker.
pub async fn start(engine: &Engine, run: RunRecord, WaitOption { wait }: WaitOption) -> Result<Reply> {
    if !wait {
        worker::start_if_needed(engine).await?;
        return reply(&run);
    }
    // Ctrl-C is listened for before the first line is printed, and never costs the job its worker.
    let interrupted = tokio::select! {
        biased;
        _ = tokio::signal::ctrl_c() => worker::start_if_needed(engine).await.map(|()| true)?,
        followed = follow(engine, &run.id) => followed.map(|()| false)?,
    };
    let run = engine.run(run.id.as_str()).await?;
    if interrupted { Ok(reply(&run)?.exiting(Exit::Interrupted)) } else { outcome(&run) }
}

pub fn reply(run: &RunRecord) -> Result<Reply> {
    Reply::new(run, show::jobs::one(run))
}

/// The job, with an exit status that says how it went.
fn outcome(run: &RunRecord) -> Result<Reply> {
    Ok(reply(run)?.exiting(match run.status {
        Status::Failed | Status::Cancelled => Exit::Failed,
        status if status.needs_person() => Exit::PersonMustDecide,
        _ => Exit::Success,
    }))
}

/// Prints each new stage until Fettle has no more to do for the job.
async fn follow(engine: &Engine, id: &RunId) -> Result<()> {
    let mut changes = engine.listen();
    // A worker that dies tells nobody, so it is looked for now and then.
    let mut patrol = tokio::time::interval(Duration::from_secs(1));
    let mut shown = String::new();
    loop {
        tokio::select! {
            biased;
            _ = patrol.tick() => worker::start_if_needed(engine).await?,
            () = changes.next() => (),
        }
        let run = engine.run(id.as_str()).await?;
        if !run.status.is_active() {
            return Ok(());
        }
        if shown != show::jobs::stage(&run) {
            shown = show::jobs::stage(&run).to_owned();
            terminal::print_aside(&[show::jobs::progress(&run)]);
        }
    }
}
