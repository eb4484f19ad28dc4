//! A runner's binary, and the environment that it is started with.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Output;
use std::time::Duration;

use tokio::process::Command;

use super::failure;
use crate::Settings;
use crate::model::{Error, ErrorCode, Result, Runner};
use crate::os::{self, SearchPath};

const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub struct Program {
    pub runner: Runner,
    pub binary: PathBuf,
    pub search_path: SearchPath,
    /// Changes to the environment that Fettle inherited. `None` withholds a variable.
    pub environment: BTreeMap<String, Option<String>>,
}

impl Program {
    /// A path in the settings is the only one tried: a broken choice is reported, never replaced.
    pub async fn find(settings: &Settings, runner: Runner) -> Result<Self> {
        let (label, mut search_path) = (runner.label(), SearchPath::inherited());
        let binary = match &settings.of(runner).binary {
            Some(chosen) => Some(from_home(chosen)).filter(|file| os::is_program(file)).ok_or_else(|| {
                let message = format!("{label} is set to {}, but no program is there.", chosen.display());
                let fix = format!(
                    "Correct that path in Settings, or clear it so that Fettle looks for `{runner}` itself."
                );
                Error::new(ErrorCode::RunnerMissing, message).with_fix(fix)
            })?,
            None => search_path.find_or_widen(&runner.to_string()).await.ok_or_else(|| {
                Error::new(ErrorCode::RunnerMissing, format!("{label} is not installed.")).with_fix(format!(
                    "Install it with `{}`, then try again.",
                    failure::install_command(runner)
                ))
            })?,
        };
        if is_script(&binary) {
            search_path.find_or_widen("node").await;
        }
        Ok(Self { runner, binary, search_path, environment: endpoint_keys(settings, runner) })
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.binary);
        // Colour codes would end up in messages and transcripts.
        command.env("PATH", self.search_path.as_os_str()).env("NO_COLOR", "1");
        for (name, value) in &self.environment {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        command
    }

    /// Asks a quick question, from a folder where no project's settings apply.
    pub async fn ask(&self, args: &[&str]) -> Result<Output> {
        let output = os::output_of(self.command().args(args).current_dir("/"), PATIENCE).await;
        output.map_err(|cause| failure::broken(self.runner, &cause.to_string()))
    }

    pub async fn version(&self) -> Option<String> {
        let output = self.ask(&["--version"]).await.ok()?;
        let words = String::from_utf8_lossy(&output.stdout);
        words
            .split_whitespace()
            .find(|word| word.starts_with(|c: char| c.is_ascii_digit()))
            .map(str::to_owned)
    }
}

/// Withholds each variable that holds an endpoint's key, unless that endpoint is the runner's own service.
fn endpoint_keys(settings: &Settings, runner: Runner) -> BTreeMap<String, Option<String>> {
    let own_service = match runner {
        Runner::Claude => Some("https://api.anthropic.com/v1"),
        Runner::Codex => Some("https://api.openai.com/v1"),
        Runner::Api | Runner::Builtin => None,
    };
    let foreign = settings.api.keys.iter().filter(|(address, _)| Some(address.as_str()) != own_service);
    foreign.filter_map(|(_, source)| Some((source.variable()?.to_owned(), None))).collect()
}

/// An inherited variable, unless it is empty.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// The runner's own folder, which `override_variable` may move from its usual place.
pub fn own_folder(override_variable: &str, usual: &str) -> PathBuf {
    from_home(Path::new(variable(override_variable).as_deref().unwrap_or(usual)))
}

/// A runner's settings file. One that cannot be read counts as empty, since the runner is the judge of it.
pub fn read_own_settings(file: &Path) -> String {
    std::fs::read_to_string(file).unwrap_or_default().trim_start_matches('\u{feff}').to_owned()
}

/// People write `~/bin/claude` in settings as they would in a shell.
fn from_home(path: &Path) -> PathBuf {
    std::env::home_dir().unwrap_or_default().join(path.strip_prefix("~").unwrap_or(path))
}

/// npm installs launchers that need `node`.
fn is_script(file: &Path) -> bool {
    let mut start = [0; 2];
    std::fs::File::open(file).and_then(|mut file| file.read_exact(&mut start)).is_ok() && &start == b"#!"
}
