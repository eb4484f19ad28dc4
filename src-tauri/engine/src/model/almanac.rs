use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::ProjectPath;

/// A project's design memory, as its files stand.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Almanac {
    pub topics: Vec<Topic>,
    /// Every page, the front page first.
    pub pages: Vec<AlmanacPage>,
    /// A sentence for each thing that is wrong with the topics or the links.
    pub faults: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Topic {
    pub name: String,
    pub about: String,
    pub pages: Vec<ProjectPath>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct AlmanacPage {
    pub path: ProjectPath,
    /// Its first heading, or else its file's name.
    pub title: String,
}
