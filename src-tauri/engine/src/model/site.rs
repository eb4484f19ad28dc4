use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::ProjectPath;

/// How a project's pages come to be shown, as the person chose it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Setup {
    /// The folder of the app, where that is not the project's own.
    pub app: Option<ProjectPath>,
    pub way: Way,
}

/// Choosing a way with a script is the consent to run the project's code.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Way {
    /// Fettle serves the files as they are.
    #[default]
    Files,
    /// A script of the app's `package.json` starts a dev server.
    Serve { script: String },
    /// Such a script builds the pages into a folder, which Fettle serves.
    Build { script: String, output: ProjectPath },
    /// A local server is running already.
    Attach { url: String },
}

/// A place that the preview can show.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Route {
    /// A URL from its path on, such as `/pricing?plan=team`.
    pub address: String,
    /// The file from which its knobs are read; `None` where the project has no source for it.
    pub page: Option<ProjectPath>,
}
