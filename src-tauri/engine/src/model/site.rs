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

impl Setup {
    /// The folder that the pages are built into, where they are.
    pub fn output(&self) -> Option<&ProjectPath> {
        match &self.way {
            Way::Build { output, .. } => output.as_ref(),
            _ => None,
        }
    }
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
    /// Such a script builds the pages into a folder, which Fettle serves. With no `output`, the pages are written
    /// by hand and it builds only what they load.
    Build { script: String, output: Option<ProjectPath> },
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

/// What reading or changing a built site needs to know of its build.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Built {
    pub app: Option<ProjectPath>,
    /// As a person would type it.
    pub command: String,
    /// As in [`Way::Build`].
    pub output: Option<ProjectPath>,
}

impl Built {
    pub fn is_output(&self, path: &ProjectPath) -> bool {
        self.output.as_ref().is_some_and(|output| path == output || path.is_inside(output))
    }

    /// Whether the build has a part in this page.
    pub fn makes(&self, page: &ProjectPath) -> bool {
        self.output.is_none() || self.is_output(page)
    }
}
