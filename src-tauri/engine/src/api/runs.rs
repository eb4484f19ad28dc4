//! Queueing runs, reading them, and deciding on them. Nothing here starts a runner.

use std::time::Duration;

use super::{Engine, Listener, Project};
use crate::landing::{self, OnDrift};
use crate::model::{
    Error, ErrorCode, FileDiff, Kind, KnobSource, ProjectPath, Resolution, Result, RunRecord, RunSpec,
    Status, Steer, StepPage, StepQuery, Variant, VariantsId,
};
use crate::store::changes::Owner;
use crate::store::{self, Store};
use crate::{harness, kinds, runs, tools, transcript};

/// The runs that have changed, in any project, since the feed was made or last asked.
pub struct RunFeed {
    store: Store,
    changes: Listener,
    revision: i64,
}

/// An `id` is any unique part of one.
impl Engine {
    /// The runner is not checked here: a broken one still gets a run, which then explains.
    pub async fn queue(&self, project: &Project, spec: RunSpec) -> Result<RunRecord> {
        let spec = self.checked(project, spec).await?;
        store::runs::add(&self.store, project.root(), &kinds::title(&spec), &spec, &self.key_marks()).await
    }

    /// Queues a tweak `count` times, each steered in another direction.
    pub async fn queue_variants(
        &self,
        project: &Project,
        spec: RunSpec,
        count: usize,
    ) -> Result<Vec<RunRecord>> {
        let Some(directions) = Steer::ALL.get(..count).filter(|_| count > 0 && spec.kind == Kind::Tweak)
        else {
            let message = format!("A tweak can be tried in up to {} directions.", Steer::ALL.len());
            return Err(Error::new(ErrorCode::BadInput, message));
        };
        let (spec, set, marks) = (self.checked(project, spec).await?, VariantsId::random(), self.key_marks());
        let (mut write, mut queued) = (self.store.write_durably().await?, Vec::new());
        for &direction in directions {
            let spec = RunSpec { variant: Some(Variant { set: set.clone(), direction }), ..spec.clone() };
            queued.push(
                store::runs::add_in(&mut write, project.root(), &kinds::title(&spec), &spec, &marks).await?,
            );
        }
        write.commit().await?;
        Ok(queued)
    }

    async fn checked(&self, project: &Project, mut spec: RunSpec) -> Result<RunSpec> {
        for text in [&mut spec.request, &mut spec.title, &mut spec.guidance, &mut spec.model] {
            text.take_if(|text| text.trim().is_empty());
        }
        if let (Kind::Bake, Some(page)) = (spec.kind, &spec.page) {
            self.refuse_unsaved(project, page).await?;
        }
        if spec.kind.keeps_the_almanac() {
            super::almanac::check(project, &spec).await?;
        }
        if spec.kind == Kind::Chat {
            super::chat::check_message(&self.store, &spec).await?;
        }
        let built = tools::build::of(&self.store, project).await?;
        spec.built = built.filter(|built| spec.page.as_ref().is_some_and(|page| built.makes(page)));
        Ok(spec)
    }

    /// A mistake in the settings is left for the run to report.
    fn key_marks(&self) -> harness::KeyMarks {
        harness::key_marks(&self.settings().unwrap_or_default())
    }

    /// A bake keeps the saved look and takes the knobs away, so it would lose their drafts.
    async fn refuse_unsaved(&self, project: &Project, page: &ProjectPath) -> Result<()> {
        let knobs = self.knobs(project, page, None).await?.knobs;
        let turned = knobs.iter().filter(|knob| knob.source == KnobSource::Declared && knob.draft.is_some());
        let labels: Vec<String> = turned.map(|knob| format!("“{}”", knob.label)).collect();
        if labels.is_empty() {
            return Ok(());
        }
        let message = format!("Baking would lose what is turned but not saved: {}.", labels.join(", "));
        Err(Error::new(ErrorCode::BadInput, message)
            .with_fix("Press Save or Reset in the window, then bake again."))
    }

    /// Queues the same request again, and returns the new run.
    pub async fn retry(&self, id: &str) -> Result<RunRecord> {
        let run = self.run(id).await?;
        if run.status.is_active() || run.status.needs_person() {
            return Err(runs::not_now(&run, "retried yet"));
        }
        self.queue(&Project::open(&run.project)?, run.spec).await
    }

    /// Returns once the run has ended and its runner is gone.
    pub async fn cancel(&self, id: &str) -> Result<RunRecord> {
        let (id, mut changes) = (self.run(id).await?.id, self.listen());
        runs::cancel(&self.store, &id).await?;
        loop {
            let run = store::runs::get(self.store.pool(), &id).await?;
            if !run.status.is_active() {
                return Ok(run);
            }
            // A worker that has died rings no bell.
            if tokio::time::timeout(Duration::from_secs(1), changes.next()).await.is_err() {
                self.recover().await?;
            }
        }
    }

    /// Returns when the files are written, with the run as it then stands; for Regenerate, with the new run.
    /// Drift is checked again, so the run may be in conflict still.
    pub async fn resolve(&self, id: &str, resolution: Resolution) -> Result<RunRecord> {
        let run = self.run(id).await?;
        let is_insisting = run.status == Status::Failed && resolution == Resolution::Apply;
        if !run.status.needs_person() && !is_insisting {
            return Err(runs::not_now(&run, "resolved"));
        }
        let on_drift = match resolution {
            Resolution::Discard => return self.cancel(id).await,
            Resolution::Regenerate => {
                return runs::regenerate(&self.store, &run.id, &self.key_marks()).await;
            }
            Resolution::Merge => OnDrift::Merge,
            Resolution::Apply => OnDrift::Overwrite,
        };
        landing::apply(&self.store, &Project::open(&run.project)?, &run.id, on_drift).await?;
        store::runs::get(self.store.pool(), &run.id).await
    }

    /// Newest first, of one project or of all.
    pub async fn runs(&self, project: Option<&Project>, limit: u32) -> Result<Vec<RunRecord>> {
        store::runs::list(&self.store, project.map(Project::root), limit).await
    }

    pub async fn run(&self, id: &str) -> Result<RunRecord> {
        store::runs::find(&self.store, id).await
    }

    /// What the runner made of the files that it was given.
    pub async fn run_diff(&self, id: &str) -> Result<Vec<FileDiff>> {
        self.diff(Owner::Result(&self.run(id).await?.id)).await
    }

    pub async fn steps(&self, id: &str, query: StepQuery) -> Result<StepPage> {
        transcript::steps(&self.store, &self.run(id).await?.id, query).await
    }

    pub async fn follow_runs(&self) -> Result<RunFeed> {
        let changes = self.listen();
        Ok(RunFeed {
            store: self.store.clone(),
            changes,
            revision: store::runs::revision(&self.store).await?,
        })
    }
}

impl RunFeed {
    /// Waits until there is at least one. Cancelling it loses nothing.
    pub async fn next(&mut self) -> Result<Vec<RunRecord>> {
        loop {
            let runs = store::runs::changed_after(&self.store, &mut self.revision).await?;
            if !runs.is_empty() {
                return Ok(runs);
            }
            self.changes.next().await;
        }
    }
}
