//! One run, from claimed to landed.

use std::sync::Arc;

use tokio_util::sync::CancellationToken;

use super::drive::drive;
use super::judge::{Judged, judge};
use crate::check::PageCheck;
use crate::history::Writer;
use crate::landing::{self, OnDrift};
use crate::model::{Error, ErrorCode, Kind, Prompt, Result, RunRecord, RunSpec, Runner, Status};
use crate::project::Project;
use crate::runs::{self, Next};
use crate::settings::Settings;
use crate::shadow::Shadow;
use crate::store::{self, Store};
use crate::{harness, kinds, os};

/// An error ends the run as failed, or as cancelled where that was asked for.
pub async fn execute(store: Store, run: RunRecord, stop: CancellationToken) -> Result<()> {
    let (store, id) = (&store, &run.id);
    let settings = Settings::load(&store.home().settings_file)?;
    let project = Project::open(&run.project)?;

    // Instant ideas only rewrites values, and with no model's time to hide in, the check would be most of its wait.
    let is_checked = |runner| {
        settings.check_pages
            && (run.kind == Kind::Bake || (run.kind == Kind::Tweak && runner != Some(Runner::Builtin)))
    };
    let mut page_check =
        is_checked(run.spec.runner.or(settings.runner)).then(|| PageCheck::begin(store, &project, &run.spec));

    let (spec, files) = (run.spec.clone(), project.clone());
    let is_free = os::blocking(move || Ok(kinds::needs_no_model(&spec, &files))).await?;
    let runner = if is_free { Some(Runner::Builtin) } else { run.spec.runner };
    let launch = harness::prepare(&settings, runner, run.spec.model.clone());
    let prepared = async { tokio::try_join!(prepare_shadow(store, &project, &run.spec), launch) };
    let ((shadow, prompt), launch) =
        stop.run_until_cancelled(prepared).await.ok_or_else(super::interrupted)??;
    page_check.take_if(|_| !is_checked(Some(launch.runner())));
    store::runs::set_runner(store, id, launch.runner(), launch.model()).await?;
    harness::check_payer(&launch, &store::runs::key_marks(store, id).await?)?;

    let shadow = Arc::new(shadow);
    if !super::material::provide(store, &run, &shadow).await? {
        let done = Next::stage(Status::Done, "Nothing has happened since the last sync");
        return runs::advance(store, id, done).await.map(drop);
    }
    let (mut asked, mut stage) = (prompt.clone(), format!("{} is working", launch.name()));
    let mut repairs = if launch.runner() == Runner::Builtin { 0 } else { settings.repair_turns };
    let mut refused = Vec::new();
    let result = loop {
        let run = runs::advance(store, id, Next::stage(Status::Running, stage)).await?;
        if let Err(error) =
            drive(store, &run, &launch, &shadow, asked, settings.timeout(run.kind), &stop).await
        {
            break Judged { changes: refused, refusal: Some(error) };
        }
        let judged = judge(store, &run, &shadow, page_check.as_mut(), &stop).await?;
        let Some(refusal) =
            judged.refusal.clone().filter(|it| it.code == ErrorCode::InvalidResult && repairs > 0)
        else {
            break judged;
        };
        (repairs, refused) = (repairs - 1, judged.changes);
        (asked, stage) = (kinds::repair(&prompt, &refusal), format!("{} is mending that", launch.name()));
        runs::setback(store, id, refusal).await?;
    };
    drop((shadow, page_check));

    conclude(store, &project, &run, result, &settings).await
}

/// Lands a result that has been judged for the last time, or fails with the reason why not.
pub(super) async fn conclude(
    store: &Store,
    project: &Project,
    run: &RunRecord,
    Judged { changes, refusal }: Judged,
    settings: &Settings,
) -> Result<()> {
    if let Some(mut error) = refusal {
        // Insisting on a failed result passes no review, so what a review would say is said here.
        error.message = [vec![error.message], landing::review::reasons(project, &changes)].concat().join(" ");
        return Err(error);
    }
    if changes.is_empty() {
        return runs::advance(store, &run.id, Next::stage(Status::Done, "Done")).await.map(drop);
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
            let shadow = Shadow::prepare(&home, &copied, spec.kind.into(), spec.static_page())?;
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
