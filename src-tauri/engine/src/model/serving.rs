use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Error, Setup};

/// How far showing the project has got.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Serving {
    /// The project has code to run, and the person has not said whether to.
    Undecided,
    /// `command` would install them.
    NeedsPackages {
        command: String,
        missing: Vec<String>,
    },
    Starting {
        command: String,
    },
    /// `url` is the server's own address, where a server other than Fettle's makes the pages.
    Ready {
        url: Option<String>,
    },
    /// Nothing answers there. Fettle keeps trying.
    Silent {
        url: String,
    },
    Failed {
        error: Error,
    },
}

/// The ways in which a project could be shown.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Offers {
    /// The likeliest comes first.
    pub scripts: Vec<Offer>,
    /// The name of the workspace, where the project is one of its packages.
    pub workspace: Option<String>,
}

/// A script of the project's that would show it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Offer {
    pub setup: Setup,
    /// As a person would type it, such as `npm run dev`.
    pub command: String,
    /// What `package.json` says that it runs.
    pub runs: String,
}
