use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Error, ErrorCode, Result};

pub const PACKAGES: &str = "node_modules";

/// A path inside a project: relative, joined by `/`, with no `.` or `..` part.
///
/// That stops a name from climbing out. It cannot stop a link on disk from leading out, so whoever opens
/// the path checks for that.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, TS, sqlx::Type)]
#[serde(try_from = "String")]
#[sqlx(transparent)]
pub struct ProjectPath(String);

impl ProjectPath {
    pub fn new(path: impl Into<String>) -> Result<Self> {
        let path = path.into();
        let is_name = |part: &str| {
            let forbidden: &[char] = if cfg!(windows) { &['\0', '\\', ':'] } else { &['\0'] };
            !matches!(part, "" | "." | "..") && !part.contains(forbidden)
        };
        if path.split('/').all(is_name) {
            Ok(Self(path))
        } else {
            Err(Error::new(ErrorCode::BadInput, format!("“{path}” is not a path inside the project.")))
        }
    }

    /// `relative` from a folder, where `None` is the project's own. `None` if it leads out of the project.
    pub fn join(folder: Option<&Self>, relative: &str) -> Option<Self> {
        let mut parts = Vec::new();
        for part in folder.map_or("", Self::as_str).split('/').chain(relative.split('/')) {
            match part {
                "" | "." => {}
                ".." => parts.truncate(parts.len().checked_sub(1)?),
                name => parts.push(name),
            }
        }
        Self::new(parts.join("/")).ok()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn name(&self) -> &str {
        self.0.rsplit_once('/').map_or(&self.0, |(_, name)| name)
    }

    /// In lower case, without the dot; empty where there is none.
    pub fn extension(&self) -> String {
        self.name().rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).unwrap_or_default()
    }

    /// `None` for a path at the project's root.
    pub fn parent(&self) -> Option<Self> {
        self.0.rsplit_once('/').map(|(parent, _)| Self(parent.to_owned()))
    }

    /// The folders above this path, outermost first.
    pub fn ancestors(&self) -> impl DoubleEndedIterator<Item = Self> {
        self.0.match_indices('/').map(|(end, _)| Self(self.0[..end].to_owned()))
    }

    /// The folders above this path, innermost first, and last `None` for the project's own.
    pub fn folders(&self) -> impl Iterator<Item = Option<Self>> {
        self.ancestors().rev().map(Some).chain([None])
    }

    pub fn is_inside(&self, folder: &Self) -> bool {
        self.0.strip_prefix(&folder.0).is_some_and(|rest| rest.starts_with('/'))
    }

    pub fn with_inner(&self, inner: &Self) -> Self {
        Self(format!("{self}/{inner}"))
    }

    /// The rest of a path that is inside `folder`.
    pub fn within(&self, folder: &Self) -> Option<Self> {
        Some(Self(self.0.strip_prefix(&folder.0)?.strip_prefix('/')?.to_owned()))
    }

    pub fn under(&self, root: &Path) -> PathBuf {
        root.join(&self.0)
    }
}

impl TryFrom<String> for ProjectPath {
    type Error = Error;

    fn try_from(path: String) -> Result<Self> {
        Self::new(path)
    }
}

impl std::fmt::Display for ProjectPath {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

/// Names paths in a sentence: "a", "a and b", "a, b, c and 4 more".
pub fn name_paths(paths: &[ProjectPath]) -> String {
    let names: Vec<&str> = paths.iter().map(ProjectPath::as_str).collect();
    match names.as_slice() {
        [] => String::new(),
        [only] => (*only).to_owned(),
        [first @ .., last] if names.len() <= 4 => format!("{} and {last}", first.join(", ")),
        _ => format!("{} and {} more", names[..3].join(", "), names.len() - 3),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_cannot_climb_out() {
        for path in ["", "/etc/passwd", "../a", "a/../../b", "a//b", "./a", "a/", "a\0b"] {
            assert!(ProjectPath::new(path).is_err(), "{path:?}");
            assert!(serde_json::from_value::<ProjectPath>(path.into()).is_err(), "{path:?}");
        }
        for path in ["a", ".env.example", "my site/größe..css", "..a/b"] {
            assert_eq!(ProjectPath::new(path).unwrap().as_str(), path);
        }
    }
}
