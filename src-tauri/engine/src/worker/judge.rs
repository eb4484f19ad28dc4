//! What a runner has made of its shadow, and whether that may land.

use std::sync::Arc;

use tokio_util::sync::CancellationToken;

use crate::check::PageCheck;
use crate::kinds::{self, Accepted, Candidate};
use crate::model::{Change, Either, Error, Overlay, Result, RunRecord, RunSpec, Status, Version, name_paths};
use crate::os;
use crate::runs::{self, Next};
use crate::shadow::{Difference, Shadow};
use crate::store::{self, Store};

pub struct Judged {
    pub changes: Vec<Change>,
    pub refusal: Option<Error>,
}

/// A result that is refused is kept too: its diff can be read, and a person may insist on it.
pub async fn judge(
    store: &Store,
    run: &RunRecord,
    shadow: &Arc<Shadow>,
    page_check: Option<&mut PageCheck>,
    stop: &CancellationToken,
) -> Result<Judged> {
    let id = &run.id;
    runs::advance(store, id, Next::stage(Status::Validating, "Checking the result")).await?;
    let (worked_in, spec) = (shadow.clone(), run.spec.clone());
    let (Difference { changes, outside }, verdict) = os::blocking(move || read(&worked_in, &spec)).await?;
    let Accepted { added_knobs, mut notes, .. } = verdict.as_ref().cloned().unwrap_or_default();
    if !outside.is_empty() {
        notes.push(format!("Not applied, because Fettle leaves such files alone: {}", name_paths(&outside)));
    }
    store::runs::set_result(store, id, &changes, &added_knobs).await?;
    runs::note(store, id, None, notes).await?;

    let trials = async {
        verdict?;
        super::types::check(store, shadow.project(), run, &changes).await?;
        match page_check {
            Some(page_check) => super::page::check(store, shadow.project(), run, &changes, page_check).await,
            None => Ok(()),
        }
    };
    let refusal = stop.run_until_cancelled(trials).await.ok_or_else(super::interrupted)?.err();
    Ok(Judged { changes, refusal })
}

/// Finds what changed and validates its source. The changes include the kind's amendments.
fn read(shadow: &Shadow, spec: &RunSpec) -> Result<(Difference, Result<Accepted>)> {
    let (mut difference, files) = (shadow.diff()?, shadow.files()?);
    // A result may load what the copy leaves out, such as a package or an ignored stylesheet.
    let seen = Either(&files, shadow.project());
    let Difference { changes, outside } = &mut difference;
    outside.extend(
        changes.extract_if(.., |change| !kinds::may_change(spec.kind, &change.path)).map(|it| it.path),
    );
    outside.retain(|path| !path.as_str().starts_with(kinds::MATERIAL));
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
