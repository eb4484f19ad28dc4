//! One run, from claimed to landed.

use std::time::Duration;

use tokio_util::sync::CancellationToken;

use crate::harness::{self, Launch, Turn};
use crate::history::Writer;
use crate::kinds::{self, Accepted, Candidate};
use crate::landing::{self, OnDrift};
use crate::model::{
    Change, Either, Error, ErrorCode, Overlay, Prompt, Result, RunId, RunRecord, RunSpec, Runner, Status,
    Version, name_paths,
};
use crate::os;
use crate::project::Project;
use crate::runs::{self, Next};
use crate::settings::Settings;
use crate::shadow::{Difference, Shadow};
use crate::store::{self, Store};
use crate::transcript::Recorder;

/// An error ends the run as failed, or as cancelled where that was asked for.
pub async fn execute(store: Store, run: RunRecord, stop: CancellationToken) -> Result<()> {
    let (store, id) = (&store, &run.id);
    let settings = Settings::load(&store.home().settings_file)?;
    let project = Project::open(&run.project)?;

    let (spec, files) = (run.spec.clone(), project.clone());
    let is_free = os::blocking(move || Ok(kinds::needs_no_model(&spec, &files))).await?;
    let runner = if is_free { Some(Runner::Builtin) } else { run.spec.runner };
    let launch = harness::prepare(&settings, runner, run.spec.model.clone());
    let prepared = async { tokio::try_join!(prepare_shadow(store, &project, &run.spec), launch) };
    let ((shadow, prompt), launch) =
        stop.run_until_cancelled(prepared).await.ok_or_else(super::interrupted)??;
    store::runs::set_runner(store, id, launch.runner(), launch.model()).await?;
    harness::check_payer(&launch, &store::runs::key_marks(store, id).await?)?;

    runs::advance(store, id, Next::stage(Status::Running, format!("{} is working", launch.name()))).await?;
    let mut images = Vec::new();
    for image in &run.spec.images {
        images.push(store::chats::image(store, image).await?);
    }
    let turn = Turn {
        folder: shadow.tree().to_owned(),
        prompt,
        images,
        earlier: runs::earlier_turns(store, &run).await?,
        spec: run.spec.clone(),
        keep_open: shadow.claim()?,
    };
    drive(store, id, &launch, turn, settings.timeout(run.kind), &stop).await?;

    conclude(store, &project, &run, shadow, &settings, &stop).await
}

/// Everything after the runner: diff, validate, keep the result, land.
pub(super) async fn conclude(
    store: &Store,
    project: &Project,
    run: &RunRecord,
    shadow: Shadow,
    settings: &Settings,
    stop: &CancellationToken,
) -> Result<()> {
    let id = &run.id;
    runs::advance(store, id, Next::stage(Status::Validating, "Checking the result")).await?;
    let spec = run.spec.clone();
    let (Difference { changes, outside }, verdict) = os::blocking(move || judge(shadow, &spec)).await?;
    let Accepted { added_knobs, mut notes, .. } = verdict.as_ref().cloned().unwrap_or_default();
    if !outside.is_empty() {
        notes.push(format!("Not applied, because Fettle leaves such files alone: {}", name_paths(&outside)));
    }
    // A result that failed is kept too: its diff can be read, and a person may insist on it.
    store::runs::set_result(store, id, &changes, &added_knobs).await?;
    runs::note(store, id, None, notes).await?;
    let verdict = match verdict {
        Ok(_) => {
            let typed = super::types::check(store, project, run, &changes);
            stop.run_until_cancelled(typed).await.ok_or_else(super::interrupted)?
        }
        Err(error) => Err(error),
    };
    if let Err(mut error) = verdict {
        // Insisting on a failed result passes no review, so what a review would say is said here.
        error.message = [vec![error.message], landing::review::reasons(project, &changes)].concat().join(" ");
        return Err(error);
    }

    if changes.is_empty() {
        return runs::advance(store, id, Next::stage(Status::Done, "Done")).await.map(drop);
    }
    landing::land(store, project, run, &changes, OnDrift::unasked(settings)).await
}

/// The rest of a run that waited for a chat turn.
pub async fn land_waiting(store: Store, run: RunRecord) -> Result<()> {
    // A typo in the settings must not cost a finished result.
    let on_drift = OnDrift::unasked(&Settings::load(&store.home().settings_file).unwrap_or_default());
    landing::apply(&store, &Project::open(&run.project)?, &run.id, on_drift).await
}

pub(super) async fn prepare_shadow(
    store: &Store,
    project: &Project,
    spec: &RunSpec,
) -> Result<(Shadow, Prompt)> {
    let mut revision = settled_revision(store, project).await?;
    loop {
        let (home, copied, spec) = (store.home().clone(), project.clone(), spec.clone());
        let prepared = os::blocking(move || {
            let shadow = Shadow::prepare(&home, &copied, spec.kind, spec.static_page())?;
            let prompt = kinds::prompt(&spec, &shadow.files()?)?;
            Ok((shadow, prompt))
        });
        let prepared = prepared.await?;
        // Holding the lock for the whole copy would make Save wait. So a copy that a write crossed, and that
        // may have half of it, is synced again.
        let earlier = std::mem::replace(&mut revision, settled_revision(store, project).await?);
        if revision == earlier {
            return Ok(prepared);
        }
    }
}

/// The history's revision, at a moment when no write is under way or left half done.
async fn settled_revision(store: &Store, project: &Project) -> Result<i64> {
    let (store, project) = (store.clone(), project.clone());
    // A task of its own, so that a cancel cannot cut the mending short.
    let read = tokio::spawn(async move {
        let _writer = Writer::lock(&store, &project).await?;
        store::entries::revision(&store, project.root()).await
    });
    read.await.map_err(Error::internal)?
}

/// Runs the runner and stores its events as they come. It is gone when this returns, however that happens.
async fn drive(
    store: &Store,
    id: &RunId,
    launch: &Launch,
    turn: Turn,
    limit: Duration,
    stop: &CancellationToken,
) -> Result<()> {
    const BATCH: usize = 1024;
    let halt = stop.child_token();
    let (sender, mut receiver) = tokio::sync::mpsc::channel(BATCH);
    let runner = async {
        let mut running = std::pin::pin!(harness::run(launch, turn, sender, halt.clone()));
        if let Ok(ended) = tokio::time::timeout(limit, &mut running).await {
            return ended;
        }
        halt.cancel();
        running.await.and(Err(timed_out(launch, limit)))
    };
    let recorder = async {
        let (mut recorder, mut batch, mut recorded) = (Recorder::new(store, id), Vec::new(), Ok(()));
        while receiver.recv_many(&mut batch, BATCH).await > 0 {
            if let Err(error) = recorder.record(std::mem::take(&mut batch)).await {
                halt.cancel();
                recorded = Err(error);
            }
        }
        recorded
    };
    let (ran, recorded) = tokio::join!(runner, recorder);
    if stop.is_cancelled() { Err(super::interrupted()) } else { recorded.and(ran) }
}

/// Finds what changed and validates it, then frees the shadow. The changes include the kind's amendments.
fn judge(shadow: Shadow, spec: &RunSpec) -> Result<(Difference, Result<Accepted>)> {
    let (mut difference, files) = (shadow.diff()?, shadow.files()?);
    // A result may load what the copy leaves out, such as a package or an ignored stylesheet.
    let seen = Either(&files, shadow.project());
    let Difference { changes, outside } = &mut difference;
    let changed: Vec<_> = changes.iter().map(|change| change.path.clone()).collect();
    let (before, after) = (Overlay::before(&seen, changes), Overlay::after(&seen, changes));
    let verdict =
        kinds::validate(spec, &Candidate { before: &before, after: &after, changed: &changed, outside });
    for (path, bytes) in verdict.iter().flat_map(|accepted| &accepted.amendments) {
        if !changed.contains(path) {
            let base = files.version(path)?;
            changes.push(Change { path: path.clone(), before: base.clone(), after: base });
        }
        for change in changes.iter_mut().filter(|change| change.path == *path) {
            change.after = change.after.take().map(|after| Version::new(after.shape, bytes.as_slice()));
        }
    }
    Ok((difference, verdict))
}

fn timed_out(launch: &Launch, limit: Duration) -> Error {
    let limit = match limit.as_secs() {
        seconds @ ..120 => format!("{seconds} seconds"),
        seconds => format!("{} minutes", seconds / 60),
    };
    Error::new(
        ErrorCode::TimedOut,
        format!("{} had not finished after {limit}, so it was stopped.", launch.name()),
    )
    .with_fix("Retry, ask for something smaller, or allow more time in Settings.")
}
