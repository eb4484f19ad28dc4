//! The one thing that claims queued runs and executes them: whichever process holds the worker's lock.

mod drive;
mod judge;
mod material;
mod page;
mod pipeline;
mod recovery;
#[cfg(test)]
mod tests;
mod types;

use std::collections::HashMap;
use std::time::Duration;

pub use recovery::recover;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use crate::model::{Error, ErrorCode, Result, RunId, Status};
use crate::os::FileLock;
use crate::runs::{self, Next};
use crate::settings::Settings;
use crate::store::{self, Store};
use crate::{os, shadow};

/// How many shadows are kept warm, over all projects.
const WARM_SHADOWS: usize = 8;
const RETRY: Duration = Duration::from_secs(1);

#[derive(Debug, Clone)]
pub enum Until {
    /// Ends when the queue is empty, or at once if another worker is there.
    Idle,
    /// Waits its turn for the lock and then for runs, until this is cancelled. From then on it is as `Idle`.
    Retired(CancellationToken),
}

/// Returns only when no runner of its own is left. Runs that `stop` cut short are failed, and queued ones stay.
pub async fn work(store: &Store, until: Until, stop: CancellationToken) -> Result<()> {
    let retired = match until {
        Until::Retired(retired) => retired,
        Until::Idle => {
            let at_once = CancellationToken::new();
            at_once.cancel();
            at_once
        }
    };
    loop {
        let lock = tokio::select! {
            biased;
            () = stop.cancelled() => None,
            () = retired.cancelled() => try_lock(store)?,
            lock = wait_for_lock(store) => Some(lock?),
        };
        let Some(lock) = lock else { return Ok(()) };
        recovery::recover_as_worker(store, &lock).await?;
        serve(store, &retired, &stop).await?;
        drop(lock);
        // A command that queued a run just now found the lock taken, and left the run to us.
        if stop.is_cancelled() || !has_pending(store).await? {
            return Ok(());
        }
    }
}

async fn serve(store: &Store, retired: &CancellationToken, stop: &CancellationToken) -> Result<()> {
    let mut changes = store.listen();
    let mut running = Running::default();
    loop {
        let (is_stopping, is_retired) = (stop.is_cancelled(), retired.is_cancelled());
        let dispatched = if is_stopping { Ok(false) } else { running.dispatch(store, stop).await };
        // The app outlasts a database that is full for a while; a detached worker leaves the queue to the next.
        if running.tasks.is_empty() && (is_stopping || (is_retired && dispatched != Ok(true))) {
            return dispatched.map(drop);
        }
        // A run held up by something other than our own runs gets no ring when that goes away.
        let is_stuck = dispatched != Ok(false) && running.tasks.is_empty();
        tokio::select! {
            () = changes.next() => {}
            () = stop.cancelled(), if !is_stopping => {}
            () = retired.cancelled(), if !is_retired => {}
            () = tokio::time::sleep(RETRY), if is_stuck => {}
            Some(Ok(id)) = running.tasks.join_next() => {
                running.stops.remove(&id);
                if running.tasks.is_empty() && !is_stopping {
                    // Tidying is never worth a failure; the next run tries again.
                    let _ = tidy(store).await;
                }
            }
        }
    }
}

#[derive(Default)]
struct Running {
    tasks: JoinSet<RunId>,
    stops: HashMap<RunId, CancellationToken>,
}

impl Running {
    /// Passes on cancellations and starts what may start. Returns whether any run needed a worker.
    async fn dispatch(&mut self, store: &Store, stop: &CancellationToken) -> Result<bool> {
        let queue = runs::queue(store).await?;
        for run in queue.active.iter().filter(|run| run.status.is_under_way()) {
            match self.stops.get(&run.id) {
                Some(stop) if run.cancelling => stop.cancel(),
                Some(_) => {}
                None => recovery::fail_abandoned(store, run).await?,
            }
        }
        if queue.pending().next().is_none() {
            return Ok(false);
        }
        for run in queue.landable() {
            if !self.stops.contains_key(&run.id) {
                self.spawn(
                    store,
                    &run.id,
                    stop.child_token(),
                    pipeline::land_waiting(store.clone(), run.clone()),
                );
            }
        }
        // Settings that cannot be read fail each run, with the line to mend.
        let limit = Settings::load(&store.home().settings_file).unwrap_or_default().parallel_jobs.max(1);
        for run in queue.startable(limit as usize) {
            let claimed =
                match runs::advance(store, &run.id, Next::stage(Status::Preparing, "Preparing")).await {
                    Err(error) if error.code == ErrorCode::WrongStatus => continue,
                    claimed => claimed?,
                };
            let stop = stop.child_token();
            self.spawn(store, &run.id, stop.clone(), pipeline::execute(store.clone(), claimed, stop));
        }
        Ok(true)
    }

    fn spawn(
        &mut self,
        store: &Store,
        id: &RunId,
        stop: CancellationToken,
        work: impl Future<Output = Result<()>> + Send + 'static,
    ) {
        let (store, id) = (store.clone(), id.clone());
        self.stops.insert(id.clone(), stop);
        self.tasks.spawn(async move {
            // A task of its own, so that even a panic ends as a failed run.
            if let Err(error) = tokio::spawn(work).await.map_err(Error::internal).flatten() {
                // If even this cannot be stored, a later dispatch takes the run up again.
                let stored = runs::advance(&store, &id, Next::Failed(error)).await;
                if stored.is_err_and(|error| error.code != ErrorCode::WrongStatus) {
                    tokio::time::sleep(RETRY).await;
                }
            }
            id
        });
    }
}

async fn tidy(store: &Store) -> Result<()> {
    let limit = Settings::load(&store.home().settings_file)?.store_limit();
    if store::prune::size(store).await? > limit {
        store::prune::prune(store, limit).await?;
    }
    let home = store.home().clone();
    os::blocking(move || shadow::sweep(&home, WARM_SHADOWS)).await
}

async fn has_pending(store: &Store) -> Result<bool> {
    Ok(runs::queue(store).await?.pending().next().is_some())
}

fn try_lock(store: &Store) -> Result<Option<FileLock>> {
    FileLock::try_take(&store.home().lock("worker"))
}

/// On a plain thread, because the async runtime would wait for one of its own before the app could quit.
async fn wait_for_lock(store: &Store) -> Result<FileLock> {
    let (file, (sender, receiver)) = (store.home().lock("worker"), tokio::sync::oneshot::channel());
    std::thread::spawn(move || sender.send(FileLock::wait(&file)));
    receiver.await.map_err(Error::internal)?
}

pub fn interrupted() -> Error {
    Error::new(
        ErrorCode::Interrupted,
        "Fettle stopped before this job was finished. Your project was not changed.",
    )
    .with_fix("Retry the job.")
}
