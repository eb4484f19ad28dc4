//! Settings and runners. Setting up knows nothing of the queue.

use std::path::PathBuf;

use serde::Serialize;

use super::Engine;
use crate::harness::{self, Launch};
use crate::model::{EndpointChange, Error, Result, Runner, RunnerStatus};
use crate::settings::Settings;

/// Whether a job could run now, and with what.
#[derive(Serialize)]
pub struct Checkup {
    pub version: &'static str,
    pub settings_file: PathBuf,
    pub data_folder: PathBuf,
    /// Empty where the settings, which say where the runners are, cannot be read.
    pub runners: Vec<RunnerStatus>,
    /// The one that a job would use.
    pub runner: Option<Runner>,
    /// What a job would fail with instead.
    pub problem: Option<Error>,
}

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

    pub async fn api_status(&self) -> Result<RunnerStatus> {
        Ok(harness::status(&self.settings()?, Runner::Api).await)
    }

    pub async fn change_endpoint(&self, change: EndpointChange) -> Result<()> {
        let api = harness::change_endpoint(self.settings()?.api, change).await?;
        self.save_settings(&Settings { api, ..self.settings()? })
    }

    /// Saves `runner` as the one for every job, or with `None` the one that a job would use now. One that is not
    /// ready is an error, and is not saved.
    pub async fn choose_runner(&self, runner: Option<Runner>) -> Result<RunnerStatus> {
        let settings = self.settings()?;
        let runner = match runner {
            Some(runner) => runner,
            None => match harness::prepare(&settings, None, None).await? {
                // Saving the builtin runner unasked would keep an agent that is installed later from being used.
                Launch::Builtin(no_agent) if settings.runner.is_none() => return Err(no_agent),
                launch => launch.runner(),
            },
        };
        let status = harness::status(&settings, runner).await;
        if let Some(problem) = status.problem {
            return Err(problem);
        }
        let mut settings = Settings { runner: Some(runner), ..self.settings()? };
        if let Some(endpoint) = status.endpoint.clone() {
            // What was found is kept, so that a server or a model that appears later does not take its place.
            (settings.api.address, settings.api.model) = (endpoint.address, endpoint.model);
        }
        self.save_settings(&settings)?;
        Ok(status)
    }

    pub async fn checkup(&self) -> Checkup {
        let launch = async { harness::prepare(&self.settings()?, None, None).await };
        let (runners, launch) = tokio::join!(self.runners(), launch);
        Checkup {
            version: env!("CARGO_PKG_VERSION"),
            settings_file: self.home().settings_file.clone(),
            data_folder: self.home().data.clone(),
            runners: runners.unwrap_or_default(),
            runner: launch.as_ref().ok().map(Launch::runner),
            problem: launch.err(),
        }
    }
}
