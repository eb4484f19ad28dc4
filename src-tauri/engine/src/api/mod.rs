//! The one door that both programs use. Its methods are grouped by subject, one file each.

mod almanac;
mod chat;
mod editor;
mod held;
mod history;
mod knobs;
mod presets;
mod projects;
mod runs;
mod setup;
mod steps;
pub mod tray;
mod window;

pub use projects::has_pages;
pub use runs::RunFeed;
pub use setup::Checkup;
use tokio_util::sync::CancellationToken;
pub use window::Window;

use crate::model::Result;
use crate::os::Home;
pub use crate::os::{Listener, app_program, need_display, on_termination, spawn_detached, this_program};
pub use crate::project::Project;
use crate::store::Store;
pub use crate::tools::Manager;
pub use crate::transcript::{ReadStep, Reading, StepReader};
use crate::worker;
pub use crate::worker::Until;

#[derive(Clone)]
pub struct Engine {
    store: Store,
}

impl Engine {
    pub async fn open(home: Home) -> Result<Self> {
        Ok(Self { store: Store::open(&home).await? })
    }

    pub fn home(&self) -> &Home {
        self.store.home()
    }

    /// Mends what a crash left. Returns whether runs are queued with no worker, so that one should be started.
    pub async fn recover(&self) -> Result<bool> {
        worker::recover(&self.store).await
    }

    /// Makes this process the worker.
    pub async fn work(&self, until: Until, stop: CancellationToken) -> Result<()> {
        worker::work(&self.store, until, stop).await
    }

    /// Hears of every change to the database, by any process.
    pub fn listen(&self) -> Listener {
        self.store.listen()
    }
}
