//! What an ingest is to read, put where its runner can reach it.

use std::sync::Arc;

use crate::kinds::MATERIAL;
use crate::model::{Entry, EntryKind, Kind, ProjectPath, Result, RunRecord, Status, name_paths};
use crate::shadow::Shadow;
use crate::store::{self, Store};
use crate::{os, project, transcript};

/// The latest of each that a sync is given, and the bytes of one message or answer.
const MOST: usize = 200;
const EACH: usize = 4_000;

/// Returns whether there is anything to do.
pub async fn provide(store: &Store, run: &RunRecord, shadow: &Arc<Shadow>) -> Result<bool> {
    if run.kind != Kind::Ingest {
        return Ok(true);
    }
    let (inputs, shadow) = (run.spec.inputs.clone(), shadow.clone());
    let activity = if inputs.is_empty() { activity(store, run).await? } else { String::new() };
    let has_work = !inputs.is_empty() || !activity.is_empty();
    os::blocking(move || {
        let folder = ProjectPath::new(MATERIAL)?;
        for (name, file) in project::inputs::list(&inputs)? {
            shadow.bring_in(&folder.with_inner(&name), &project::inputs::read(&file)?)?;
        }
        if !activity.is_empty() {
            shadow.bring_in(&folder.with_inner(&ProjectPath::new("activity.md")?), activity.as_bytes())?;
        }
        Ok(has_work)
    })
    .await
}

/// The chats and the changes since the last sync that still stands began.
async fn activity(store: &Store, sync: &RunRecord) -> Result<String> {
    let runs = store::runs::list(store, Some(&sync.project), u32::MAX).await?;
    let stands = |run: &&RunRecord| {
        run.kind == Kind::Ingest
            && run.spec.inputs.is_empty()
            && matches!(run.status, Status::Applied | Status::Done)
    };
    let since = runs.iter().filter(stands).filter_map(|run| run.started_at).max().unwrap_or(0);

    let mut records = Vec::new();
    let is_heard = |run: &&RunRecord| run.kind == Kind::Chat && run.finished_at.is_some_and(|at| at >= since);
    for turn in runs.iter().filter(is_heard).filter(|turn| turn.status != Status::Failed).take(MOST) {
        let cut = |text: &str| text[..text.floor_char_boundary(EACH)].replace('\n', "\n> ");
        let message = cut(turn.spec.request.as_deref().unwrap_or_default());
        let answer = cut(&transcript::outcome(store, &turn.id).await?.0);
        let record = format!(
            "## Chat ({})\n\nThe designer:\n\n> {message}\n\nThe agent:\n\n> {answer}\n",
            turn.status
        );
        records.push((turn.created_at, record));
    }
    let is_kept = |entry: &&Entry| {
        let is_own = entry.changes.iter().all(|change| crate::almanac::holds(&change.path));
        entry.at >= since
            && !entry.undone
            && !is_own
            && matches!(entry.kind, EntryKind::Apply | EntryKind::Save)
    };
    for entry in store::entries::list(store, &sync.project, u32::MAX).await?.iter().filter(is_kept).take(MOST)
    {
        let paths: Vec<_> = entry.changes.iter().map(|change| change.path.clone()).collect();
        records.push((entry.at, format!("## Kept: {}\n\nIt changed {}.\n", entry.title, name_paths(&paths))));
    }
    records.sort();
    Ok(records.into_iter().map(|(_, record)| record).collect::<Vec<_>>().join("\n"))
}
