//! The app apart from its window: what the tray shows and does, what is worth a notification, and when to end.

mod sets;
#[cfg(test)]
mod tests;
mod view;

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tokio::sync::Notify;
pub use view::{Action, Alert, Badge, Row, View};

use super::{Engine, Listener, Project, Window};
use crate::model::{EntryId, ErrorCode, Result, RunId, RunRecord, Status, Timestamp, now};
use crate::runs::{self, Next};
use crate::store::{self, entries};
use crate::worker;

pub struct Tray {
    engine: Engine,
    window: Window,
    /// What ended before this is not news.
    started_at: Timestamp,
    state: Mutex<State>,
    state_changed: Notify,
    database: tokio::sync::Mutex<Listener>,
}

#[derive(Default)]
struct State {
    is_closed: bool,
    is_focused: bool,
    /// The runs that quitting cuts short are no news.
    is_quitting: bool,
    revision: i64,
    /// A run ends once. What follows, such as a decision or a redo, is the person's own doing.
    ended: HashSet<RunId>,
    /// Those that the person has neither seen nor moved on from.
    failures: Vec<RunRecord>,
}

#[derive(Debug)]
pub struct Update {
    pub view: View,
    /// Each is given once.
    pub alerts: Vec<Alert>,
    /// Fettle has nothing more to do without a person.
    pub is_idle: bool,
}

impl Tray {
    pub async fn new(engine: Engine, window: Window) -> Result<Self> {
        let (started_at, database) = (now(), engine.listen().into());
        let state = State { revision: store::runs::revision(&engine.store).await?, ..State::default() };
        Ok(Self { engine, window, started_at, state: state.into(), state_changed: Notify::new(), database })
    }

    pub async fn update(&self) -> Result<Update> {
        let store = &self.engine.store;
        // Active runs are read first, so that an idle update has heard how every one of them ended.
        let queue = runs::queue(store).await?;
        let mut active = sets::folded(store, queue.moving().cloned().collect()).await?;
        active.retain(|run| run.status.is_active());
        let mut undecided = sets::folded(store, queue.undecided).await?;
        undecided.retain(|run| run.status.needs_person());
        let mut last = None;
        if let Some(root) = entries::last_written_project(store).await? {
            last = entries::last_touched(store, &root, false).await?.map(|stored| (root, stored.entry));
        }
        let mut revision = self.state().revision;
        let changed = sets::folded(store, store::runs::changed_after(store, &mut revision).await?).await?;

        let mut state = self.state();
        state.revision = revision;
        let alerts = changed.into_iter().filter_map(|run| state.hear(run, self.started_at)).collect();
        let view = View::new(&active, &undecided, &state.failures, last);
        Ok(Update { view, alerts, is_idle: active.is_empty() })
    }

    /// Returns once the next update may differ from the last. Cancelling it loses nothing.
    pub async fn changed(&self) {
        let mut database = self.database.lock().await;
        tokio::select! {
            () = database.next() => {}
            () = self.state_changed.notified() => {}
        }
    }

    pub fn is_window_closed(&self) -> bool {
        self.state().is_closed
    }

    pub fn set_window_closed(&self, is_closed: bool) {
        self.change(|state| state.is_closed = is_closed);
    }

    /// Whoever turns to the window, or away from it, has seen the failures of the project that it shows.
    pub fn set_window_focused(&self, is_focused: bool) {
        let shown = self.window.current().map(|project| project.root);
        self.change(|state| {
            if std::mem::replace(&mut state.is_focused, is_focused) != is_focused {
                state.failures.retain(|run| Some(&run.project) != shown.as_ref());
            }
        });
    }

    pub async fn show(&self, id: &RunId) -> Result<()> {
        self.change(|state| state.failures.retain(|run| run.id != *id));
        self.window.show_run(self.engine.run(id.as_str()).await?).await
    }

    /// Of a set, it stops the variants that are still at work and leaves the finished ones.
    pub async fn cancel(&self, id: &RunId) -> Result<()> {
        let (store, run) = (&self.engine.store, self.engine.run(id.as_str()).await?);
        let Some(variant) = &run.spec.variant else { return self.engine.cancel(id.as_str()).await.map(drop) };
        for member in store::runs::of_set(store, &variant.set).await? {
            if member.status.is_active() {
                unless_ended(runs::cancel(store, &member.id).await)?;
            }
        }
        Ok(())
    }

    /// It takes the entry that the menu named, whatever has been written since. Returns what to tell the person.
    pub async fn undo(&self, root: &Path, entry: &EntryId) -> Result<Alert> {
        let project = Project::open(root)?;
        match self.engine.undo(&project, Some(entry.as_str()), false).await {
            Err(error) if error.code == ErrorCode::Conflict => Err(error.with_fix(format!(
                "To overwrite those edits, open {} in Fettle and undo it from History.",
                project.name()
            ))),
            reversal => Ok(Alert::undone(root, &reversal?)),
        }
    }

    /// What to ask before quitting; `None` where nothing would be stopped.
    pub async fn quit_question(&self) -> Result<Option<String>> {
        let store = &self.engine.store;
        Ok(view::quit_question(&sets::folded(store, store::runs::active(store).await?).await?))
    }

    /// Ends every active run. `stop_worker` stops this process's worker, which marks its own runs interrupted.
    pub async fn end_runs(&self, stop_worker: impl Future<Output = ()>) -> Result<()> {
        let store = &self.engine.store;
        self.state().is_quitting = true;
        // Left as they are, they would go on behind the person's back at the next command. A result is kept.
        for run in store::runs::active(store).await?.iter().filter(|run| !run.status.is_under_way()) {
            unless_ended(runs::advance(store, &run.id, Next::Failed(worker::interrupted())).await)?;
        }
        stop_worker.await;
        // These belong to a worker that a command started before the app was there.
        for run in store::runs::active(store).await? {
            unless_ended(self.engine.cancel(run.id.as_str()).await)?;
        }
        Ok(())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.state());
        self.state_changed.notify_one();
    }
}

impl State {
    fn hear(&mut self, run: RunRecord, since: Timestamp) -> Option<Alert> {
        // Whoever has asked for another job in the project, or applied this one anyway, has moved on.
        self.failures.retain(|failed| {
            let is_followed = failed.project == run.project && failed.finished_at <= Some(run.created_at);
            !is_followed && (failed.id != run.id || run.status == Status::Failed)
        });
        if run.status.is_active() || run.finished_at < Some(since) || !self.ended.insert(run.id.clone()) {
            return None;
        }
        let is_watching = self.is_focused && !self.is_closed;
        let alert = (!is_watching && !self.is_quitting).then(|| Alert::ended(&run));
        if run.status == Status::Failed {
            self.failures.push(run);
        }
        alert
    }
}

/// A run that got to its end first needs no ending.
fn unless_ended<T>(ending: Result<T>) -> Result<()> {
    match ending {
        Err(error) if error.code != ErrorCode::WrongStatus => Err(error),
        _ => Ok(()),
    }
}
