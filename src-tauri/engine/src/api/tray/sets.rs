//! The variants of one request are one job to the tray.

use crate::kinds;
use crate::model::{Result, RunRecord, RunSpec, Status};
use crate::store::{self, Store};

/// Puts one run in the place of each set's. It stands as the set does, whichever members were given.
pub async fn folded(store: &Store, runs: Vec<RunRecord>) -> Result<Vec<RunRecord>> {
    let mut folded: Vec<RunRecord> = Vec::new();
    for run in runs {
        match &run.spec.variant {
            None => folded.push(run),
            Some(_) if folded.iter().any(|earlier| earlier.id == run.id || earlier.is_rival_of(&run)) => {}
            Some(variant) => folded.extend(stand_in(store::runs::of_set(store, &variant.set).await?)),
        }
    }
    Ok(folded)
}

/// It has the newest member's id, so a set ends once, and once more after a retry.
fn stand_in(members: Vec<RunRecord>) -> Option<RunRecord> {
    let id = members.last()?.id.clone();
    let finished_at = members.iter().map(|run| run.finished_at).max()?;
    let telling = members.into_iter().max_by_key(|run| {
        let status = run.status;
        let is_kept = matches!(status, Status::Applied | Status::Undone);
        (status.is_under_way(), status.is_active(), status.needs_person(), is_kept, status == Status::Failed)
    })?;
    let title = format!("Directions: {}", kinds::title(&RunSpec { variant: None, ..telling.spec.clone() }));
    Some(RunRecord { id, title, finished_at, ..telling })
}
