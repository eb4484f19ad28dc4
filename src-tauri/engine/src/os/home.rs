use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use crate::model::{Error, ErrorCode, IoContext, Result};

const DATABASE: &str = "fettle.db";

/// Where Fettle keeps its data and settings.
#[derive(Debug, Clone)]
pub struct Home {
    pub data: PathBuf,
    pub settings_file: PathBuf,
}

impl Home {
    /// `FETTLE_HOME` if it is set, and the platform's usual folders if not.
    pub fn find() -> Result<Self> {
        if let Some(folder) = std::env::var_os("FETTLE_HOME").filter(|folder| !folder.is_empty()) {
            return Self::at(Path::new(&folder));
        }
        let folders = etcetera::base_strategy::choose_native_strategy().map_err(|_| {
            Error::new(ErrorCode::Settings, "Fettle cannot tell where your home folder is.")
                .with_fix("Set `FETTLE_HOME` to a folder for its data.")
        })?;
        let settings_file = folders.config_dir().join("fettle").join("settings.toml");
        Ok(Self { settings_file, ..Self::at(&folders.data_dir().join("fettle"))? })
    }

    /// Makes the folder, private to the user: it holds copies of their source. One that has other uses keeps its
    /// mode, and only what Fettle puts in it is private.
    pub fn at(folder: &Path) -> Result<Self> {
        let make = || {
            std::fs::create_dir_all(folder)?;
            if !folder.join(DATABASE).exists() {
                if folder.read_dir()?.flatten().all(|entry| entry.file_name() == "settings.toml") {
                    super::make_private(folder)?;
                }
                // SQLite gives its other files the mode of this one. Another start may have just made it.
                let _ = super::create_file(&folder.join(DATABASE), 0o600);
            }
            folder.canonicalize()
        };
        let data = make().or_cannot("make the data folder", folder.display())?;
        Ok(Self { settings_file: data.join("settings.toml"), data })
    }

    pub fn database(&self) -> PathBuf {
        self.data.join(DATABASE)
    }

    pub fn shadows(&self) -> PathBuf {
        self.data.join("shadows")
    }

    pub fn built_sites(&self) -> PathBuf {
        self.data.join("built")
    }

    pub fn lock(&self, name: &str) -> PathBuf {
        self.data.join("locks").join(name)
    }

    pub fn bell(&self) -> PathBuf {
        self.data.join("bell").join("ring")
    }
}
