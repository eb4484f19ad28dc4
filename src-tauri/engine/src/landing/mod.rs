//! Takes a validated result into the project, or holds it for a person and carries out what they decide.

pub mod review;

use crate::history::{Carried, Outcome, Writer};
use crate::kinds::{self, Candidate};
use crate::model::{
    Change, Error, ErrorCode, Hold, Kind, Overlay, ProjectPath, Result, RunId, RunRecord, Status, name_paths,
};
use crate::os;
use crate::project::Project;
use crate::runs::{self, Next};
use crate::settings::Settings;
use crate::store::changes::{self, Owner};
use crate::store::{self, Store};
use crate::tuning::HeldKnobs;

/// What to do about files that changed in the project while the run had them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OnDrift {
    Ask,
    Merge,
    /// Only the files that the person was shown; a file that has drifted since is asked about.
    Overwrite,
}

impl OnDrift {
    /// What a run does with nobody asked.
    pub fn unasked(settings: &Settings) -> Self {
        if settings.merge_when_clean { Self::Merge } else { Self::Ask }
    }
}

/// The last stage of a run.
pub async fn land(
    store: &Store,
    project: &Project,
    run: &RunRecord,
    result: &[Change],
    on_drift: OnDrift,
) -> Result<()> {
    let mut reasons = review::reasons(project, result);
    if run.spec.variant.is_some() {
        reasons.insert(0, "It is one of several directions, and keeping it discards the others.".to_owned());
    }
    if !reasons.is_empty() {
        return runs::advance(store, &run.id, Next::Held(Hold::Review { reasons })).await.map(drop);
    }
    // A turn is under way before it takes this lock to copy the project. So it is seen here, or it sees the result.
    let writer = Writer::lock(store, project).await?;
    if run.kind != Kind::Chat && runs::queue(store).await?.is_chatting(project.root()) {
        return runs::advance(store, &run.id, Next::stage(Status::Waiting, "Waiting for chat…"))
            .await
            .map(drop);
    }
    apply_with(&writer, store, project, &run.id, on_drift).await
}

/// Applies a run's stored result, or holds it as a conflict. A write that fails leaves the run failed.
pub async fn apply(store: &Store, project: &Project, id: &RunId, on_drift: OnDrift) -> Result<()> {
    apply_with(&Writer::lock(store, project).await?, store, project, id, on_drift).await
}

/// What a held result would do to today's files: merged with later edits, or over them where the two do not fit.
pub async fn outlook(store: &Store, project: &Project, run: &RunRecord) -> Result<Vec<Change>> {
    let result = changes::get(store, Owner::Result(&run.id)).await?;
    let carried = Writer::lock(store, project).await?.carry(result).await?;
    let has_clash = carried.iter().any(|file| file.outcome == Outcome::Clash)
        || matches!(run.hold, Some(Hold::Conflict { merge_obstacle: Some(_), .. }));
    Ok(carried.into_iter().map(|file| if has_clash { file.forced } else { file.merged }).collect())
}

async fn apply_with(
    writer: &Writer,
    store: &Store,
    project: &Project,
    id: &RunId,
    on_drift: OnDrift,
) -> Result<()> {
    const TRIES: u32 = 3;
    let run = store::runs::get(store.pool(), id).await?;
    if !run.status.may_become(Status::Applying) || run.changes.is_empty() {
        return Err(runs::not_now(&run, "applied"));
    }
    if let Some(kept) = store::runs::kept_rival(store, &run).await? {
        let message = format!("Another direction of this request was kept, as job {}.", kept.short());
        return Err(Error::new(ErrorCode::WrongStatus, message).with_fix("Undo that one first."));
    }
    let result = changes::get(store, Owner::Result(id)).await?;
    let mut plan = plan(writer, store, project, &run, &result, on_drift).await?;
    // A failed run can reach a conflict only by way of applying.
    if !matches!(plan, Plan::Hold(_)) || run.status == Status::Failed {
        runs::advance(store, id, Next::stage(Status::Applying, "Applying")).await?;
    }
    let mut tries = 0;
    let next = loop {
        let (changes, displaces_edits, notes) = match plan {
            Plan::Write { changes, displaces_edits, notes } => (changes, displaces_edits, notes),
            Plan::Hold(hold) => break Next::Held(hold),
        };
        let error = match writer.apply(id, kinds::entry_title(&run), changes, displaces_edits).await {
            Ok(()) => {
                runs::discard_rivals(store, &run).await?;
                return runs::note(store, id, Some(Status::Applied), notes).await;
            }
            Err(error) if error.code == ErrorCode::Conflict => error,
            Err(error) => break Next::Failed(error),
        };
        // An editor saved at the very moment of the write, so drift is looked at again.
        tries += 1;
        plan = match self::plan(writer, store, project, &run, &result, on_drift).await {
            Ok(Plan::Write { .. }) if tries == TRIES => {
                Plan::Hold(Hold::Conflict { paths: error.paths, merge_obstacle: None })
            }
            Ok(plan) => plan,
            Err(error) => break Next::Failed(error),
        };
    };
    runs::advance(store, id, next).await.map(drop)
}

enum Plan {
    Write { changes: Vec<Change>, displaces_edits: bool, notes: Vec<String> },
    Hold(Hold),
}

async fn plan(
    writer: &Writer,
    store: &Store,
    project: &Project,
    run: &RunRecord,
    result: &[Change],
    on_drift: OnDrift,
) -> Result<Plan> {
    let carried = writer.carry(result.to_vec()).await?;
    let paths = |least: Outcome| -> Vec<ProjectPath> {
        carried.iter().filter(|file| file.outcome >= least).map(|file| file.merged.path.clone()).collect()
    };
    let (touched, mut drifted, clashes) =
        (paths(Outcome::KnobsSaved), paths(Outcome::Merged), paths(Outcome::Clash));
    let take = |pick: fn(&Carried) -> &Change| carried.iter().map(pick).cloned().collect::<Vec<_>>();
    let merged = take(|file| &file.merged);

    let mut merge_obstacle = None;
    if !clashes.is_empty() {
        merge_obstacle =
            Some(format!("You and the agent changed the same part of {}.", name_paths(&clashes)));
    } else if let Some(file) = carried.iter().find(|file| file.drops_saved) {
        merge_obstacle = Some(format!(
            "The agent moved or removed a knob that you have since saved in {}.",
            file.merged.path
        ));
        drifted = touched;
    } else if !touched.is_empty()
        && let Err(error) = revalidate(project, run, merged.clone()).await
    {
        merge_obstacle = Some(format!("Together the changes would not work. {}", error.message));
        drifted = touched;
    }

    let was_shown = |path| matches!(&run.hold, Some(Hold::Conflict { paths, .. }) if paths.contains(path));
    let (mut changes, displaces_edits, text) = match on_drift {
        _ if drifted.is_empty() => (merged, false, "Applied".into()),
        OnDrift::Merge if merge_obstacle.is_none() => {
            (merged, false, format!("Applied, merged with your edits to {}", name_paths(&drifted)))
        }
        OnDrift::Overwrite if drifted.iter().all(was_shown) => {
            let text = format!("Applied over your edits to {}; Undo brings them back", name_paths(&drifted));
            // Saved knob values stay, unless they no longer fit their knobs.
            let fits = revalidate(project, run, take(|file| &file.forced)).await.is_ok();
            (if fits { take(|file| &file.forced) } else { take(|file| &file.bare) }, true, text)
        }
        _ => return Ok(Plan::Hold(Hold::Conflict { paths: drifted, merge_obstacle })),
    };
    let mut notes = vec![text];
    // A result that was never held has no turned knobs.
    if run.status.needs_person() || run.status == Status::Failed {
        let knobs = HeldKnobs::read(store, project, run, &changes).await?;
        notes.splice(..0, knobs.write_into(project, &mut changes)?);
    }
    Ok(Plan::Write { changes, displaces_edits, notes })
}

async fn revalidate(project: &Project, run: &RunRecord, merged: Vec<Change>) -> Result<()> {
    let (project, spec) = (project.clone(), run.spec.clone());
    os::blocking(move || {
        let changed: Vec<_> = merged.iter().map(|change| change.path.clone()).collect();
        let after = Overlay::after(&project, &merged);
        let accepted = kinds::validate(
            &spec,
            &Candidate { before: &project, after: &after, changed: &changed, outside: &[] },
        )?;
        if accepted.amendments.is_empty() {
            return Ok(());
        }
        Err(Error::new(ErrorCode::InvalidResult, "The page would no longer work without Fettle."))
    })
    .await
}
