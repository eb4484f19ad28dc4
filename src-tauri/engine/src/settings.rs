//! The settings file: TOML that people may edit by hand.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::model::{Error, ErrorCode, IoContext, Result, Runner};
use crate::os;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// `None` means the first one that is ready.
    pub runner: Option<Runner>,
    pub tweak_timeout_seconds: u64,
    /// How many jobs may run at once, over all projects.
    pub parallel_jobs: u32,
    /// Merge a conflict without asking, where the merge is clean and still validates.
    pub merge_when_clean: bool,
    pub store_limit_mb: u64,
    pub claude: RunnerSettings,
    pub codex: RunnerSettings,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct RunnerSettings {
    /// `None` means the one on the PATH.
    pub binary: Option<PathBuf>,
    pub model: Option<String>,
    /// Pay with an API key from the environment even when an account is signed in.
    pub prefer_api_key: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            runner: None,
            tweak_timeout_seconds: 600,
            parallel_jobs: 3,
            merge_when_clean: false,
            store_limit_mb: 1024,
            claude: RunnerSettings::default(),
            codex: RunnerSettings::default(),
        }
    }
}

impl Settings {
    /// A missing file means the defaults.
    pub fn load(file: &Path) -> Result<Self> {
        let text = os::if_there(std::fs::read_to_string(file)).or_cannot("read", file.display())?;
        let text = text.unwrap_or_default();
        toml_edit::de::from_str(&text).map_err(|error| {
            let line = 1 + text[..error.span().map_or(0, |span| span.start)].matches('\n').count();
            let cause = error.message().trim_end();
            Error::new(ErrorCode::Settings, format!("Line {line} of {} is wrong: {cause}.", file.display()))
                .with_fix("Correct or remove that line.")
        })
    }

    pub fn of(&self, runner: Runner) -> &RunnerSettings {
        match runner {
            Runner::Claude => &self.claude,
            Runner::Codex => &self.codex,
        }
    }
}
