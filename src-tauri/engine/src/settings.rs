//! The settings file: TOML that people may edit by hand.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use toml_edit::{DocumentMut, Item, TableLike};
use ts_rs::TS;

use crate::model::{Address, Error, ErrorCode, IoContext, KeySource, Kind, Result, Runner};
use crate::os;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// `None` means the first one that is ready.
    pub runner: Option<Runner>,
    pub tweak_timeout_seconds: u64,
    pub chat_timeout_seconds: u64,
    pub almanac_timeout_seconds: u64,
    /// Load the page off screen before a tweak or a bake applies.
    pub check_pages: bool,
    /// How many more turns an agent gets to mend a result that was refused.
    pub repair_turns: u32,
    /// How many jobs may run at once, over all projects.
    pub parallel_jobs: u32,
    /// Merge a conflict without asking, where the merge is clean and still validates.
    pub merge_when_clean: bool,
    pub store_limit_mb: u64,
    /// A program's name or path. `None` means the first of the usual ones that is installed.
    pub editor: Option<String>,
    pub claude: RunnerSettings,
    pub codex: RunnerSettings,
    pub api: ApiSettings,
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

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct ApiSettings {
    /// `None` means the first server that is found on this computer.
    pub address: Option<Address>,
    /// `None` means the only one that the server has.
    pub model: Option<String>,
    /// By address, so that a key never follows a change of address.
    pub keys: BTreeMap<Address, KeySource>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            runner: None,
            tweak_timeout_seconds: 600,
            chat_timeout_seconds: 1800,
            almanac_timeout_seconds: 1800,
            check_pages: true,
            repair_turns: 1,
            parallel_jobs: 3,
            merge_when_clean: false,
            store_limit_mb: 1024,
            editor: None,
            claude: RunnerSettings::default(),
            codex: RunnerSettings::default(),
            api: ApiSettings::default(),
        }
    }
}

impl Settings {
    /// A missing file means the defaults.
    pub fn load(file: &Path) -> Result<Self> {
        parse(file, &read(file)?)
    }

    /// Changes only the values that differ, so comments stay. A file with a mistake in it is left alone.
    pub fn save(&self, file: &Path) -> Result<()> {
        let text = read(file)?;
        let as_toml = |settings: &Self| toml_edit::ser::to_document(settings).map_err(Error::internal);
        let (old, new) = (as_toml(&parse(file, &text)?)?, as_toml(self)?);
        let mut document: DocumentMut = text.parse().map_err(Error::internal)?;
        update(document.as_table_mut(), old.as_table(), new.as_table());
        // A settings file that is a link, into someone's dot-files say, stays one.
        let real = file.canonicalize().unwrap_or_else(|_| file.to_owned());
        let draft = real.with_extension("new");
        (real.parent().map_or(Ok(()), std::fs::create_dir_all))
            .and_then(|()| std::fs::write(&draft, document.to_string()))
            .and_then(|()| std::fs::rename(&draft, &real))
            .or_cannot("write", file.display())
    }

    pub fn timeout(&self, kind: Kind) -> Duration {
        Duration::from_secs(match kind {
            Kind::Tweak | Kind::Bake => self.tweak_timeout_seconds,
            Kind::Chat => self.chat_timeout_seconds,
            Kind::Build | Kind::Ingest | Kind::Garden => self.almanac_timeout_seconds,
        })
    }

    /// In bytes.
    pub fn store_limit(&self) -> u64 {
        self.store_limit_mb.saturating_mul(1 << 20)
    }

    pub fn of(&self, runner: Runner) -> &RunnerSettings {
        match runner {
            Runner::Claude => &self.claude,
            Runner::Codex => &self.codex,
            Runner::Api | Runner::Builtin => {
                &RunnerSettings { binary: None, model: None, prefer_api_key: false }
            }
        }
    }
}

fn read(file: &Path) -> Result<String> {
    Ok(os::if_there(std::fs::read_to_string(file)).or_cannot("read", file.display())?.unwrap_or_default())
}

fn parse(file: &Path, text: &str) -> Result<Settings> {
    toml_edit::de::from_str(text).map_err(|error| {
        let line = 1 + text[..error.span().map_or(0, |span| span.start)].matches('\n').count();
        let cause = error.message().trim_end().trim_end_matches('.');
        Error::new(ErrorCode::Settings, format!("Line {line} of {} is wrong: {cause}.", file.display()))
            .with_fix("Correct or remove that line.")
    })
}

fn update(written: &mut dyn TableLike, old: &dyn TableLike, new: &dyn TableLike) {
    for (key, _) in old.iter().filter(|(key, _)| !new.contains_key(key)) {
        written.remove(key);
    }
    for (key, value) in
        new.iter().filter(|(key, value)| old.get(key).map(Item::to_string) != Some(value.to_string()))
    {
        let place = written.entry(key).or_insert(toml_edit::table());
        if let (Some(old), Some(new), Some(place)) =
            (old.get(key).and_then(Item::as_table_like), value.as_table_like(), place.as_table_like_mut())
        {
            update(place, old, new);
        } else if let Some(mut value) = value.as_value().cloned() {
            *value.decor_mut() = place.as_value().map(|old| old.decor().clone()).unwrap_or_default();
            *place = Item::Value(value);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saving_keeps_what_the_person_wrote() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("settings.toml");
        std::fs::write(&file, "# Mine\nparallel_jobs = 2 # slow laptop\nrunner = 'codex'\n").unwrap();
        let mut settings = Settings { runner: None, parallel_jobs: 1, ..Settings::load(&file).unwrap() };
        settings.claude.model = Some("opus".into());
        settings.save(&file).unwrap();
        let expected = "# Mine\nparallel_jobs = 1 # slow laptop\n\n[claude]\nmodel = \"opus\"\n";
        assert_eq!(std::fs::read_to_string(&file).unwrap(), expected);
    }

    #[test]
    fn a_typo_names_its_line_and_is_not_overwritten() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("settings.toml");
        let text = "runner = 'claude'\n\nparalel_jobs = 2\n";
        std::fs::write(&file, text).unwrap();
        assert!(Settings::default().save(&file).unwrap_err().message.starts_with("Line 3 of"));
        assert_eq!(std::fs::read_to_string(&file).unwrap(), text);
    }
}
