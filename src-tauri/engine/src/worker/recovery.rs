//! What a start does about whatever a killed Fettle left.

use crate::history::Writer;
use crate::model::{ErrorCode, Result, RunRecord, Status};
use crate::os::FileLock;
use crate::project::Project;
use crate::runs::{self, Next};
use crate::store::{self, Store, journals};

/// For a process that is not the worker. Returns whether runs are queued with no worker to take them.
pub async fn recover(store: &Store) -> Result<bool> {
    let lock = if store::runs::active(store).await?.is_empty() { None } else { super::try_lock(store)? };
    let Some(lock) = lock else {
        mend_projects(store).await?;
        return Ok(false);
    };
    recover_as_worker(store, &lock).await?;
    drop(lock);
    super::has_pending(store).await
}

/// With the worker's lock in hand and nothing started yet, every run that is under way was abandoned.
pub(super) async fn recover_as_worker(store: &Store, _worker: &FileLock) -> Result<()> {
    mend_projects(store).await?;
    for run in store::runs::active(store).await?.iter().filter(|run| run.status.is_under_way()) {
        fail_abandoned(store, run).await?;
    }
    Ok(())
}

/// A person's decision is applied by their own process, under the project's lock. So a run that is still
/// applying once we hold that lock has nobody behind it.
pub(super) async fn fail_abandoned(store: &Store, run: &RunRecord) -> Result<()> {
    let _writer = match Project::open(&run.project) {
        Ok(project) => Writer::lock(store, &project).await.ok(),
        Err(_) => None,
    };
    if store::runs::get(store.pool(), &run.id).await?.status != run.status {
        return Ok(());
    }
    let mut error = super::interrupted();
    if run.status == Status::Applying {
        error.message =
            "Fettle stopped while it was applying this job, and has taken it out again. Any of its lines \
                         that you edited in between are as you left them, and History says where."
                .into();
    }
    match runs::advance(store, &run.id, Next::Failed(error)).await {
        Err(error) if error.code != ErrorCode::WrongStatus => Err(error),
        _ => Ok(()),
    }
}

/// A project that is away or cannot be mended keeps its journal. Its next write tries again and reports why
/// not; other projects carry on.
async fn mend_projects(store: &Store) -> Result<()> {
    for journal in journals::all(store).await? {
        if let Ok(project) = Project::open(&journal.project) {
            let _ = Writer::lock(store, &project).await;
        }
    }
    Ok(())
}
