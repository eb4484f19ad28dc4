//! Settings and runners. Setting up knows nothing of the queue.

use super::Engine;
use crate::harness;
use crate::model::{Result, Runner, RunnerStatus};
use crate::settings::Settings;

impl Engine {
    pub fn settings(&self) -> Result<Settings> {
        Settings::load(&self.home().settings_file)
    }

    pub fn save_settings(&self, settings: &Settings) -> Result<()> {
        settings.save(&self.home().settings_file)
    }

    pub async fn runners(&self) -> Result<Vec<RunnerStatus>> {
        let settings = self.settings()?;
        Ok(futures_util::future::join_all(Runner::ALL.map(|runner| harness::status(&settings, runner))).await)
    }
}
