use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use ts_rs::TS;

use super::ProjectPath;

/// A SHA-256.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Hash(pub [u8; 32]);

impl Hash {
    pub fn of(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).into())
    }
}

impl std::fmt::Debug for Hash {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

/// What a path holds besides its bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    File {
        mode: u32,
    },
    /// Its bytes are its target.
    Link,
}

impl Shape {
    /// This shape with the change from `from` to `to` made to it. Of a file's mode only the run bit is carried,
    /// so a private file stays private whatever an agent's tools did to their copy.
    pub fn carrying(self, from: Shape, to: Shape) -> Shape {
        let runs = |mode: u32| mode & 0o100 != 0;
        match (self, from, to) {
            (Shape::File { mode }, Shape::File { mode: from }, Shape::File { mode: to }) => {
                let mode = match (runs(from), runs(to)) {
                    (false, true) => mode | (to & 0o111 & (mode >> 2)),
                    (true, false) => mode & !0o111,
                    _ => mode,
                };
                Shape::File { mode }
            }
            _ => to,
        }
    }
}

/// A file or a link at one moment.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Version {
    pub shape: Shape,
    pub hash: Hash,
    /// Absent only for the base of a binary or very large file, which a shadow knows by its hash alone.
    pub bytes: Option<Arc<[u8]>>,
}

impl Version {
    pub fn new(shape: Shape, bytes: impl Into<Arc<[u8]>>) -> Self {
        let bytes = bytes.into();
        Self { shape, hash: Hash::of(&bytes), bytes: Some(bytes) }
    }

    /// The bytes, where this is a file that can be merged and shown line by line.
    pub fn text(&self) -> Option<&[u8]> {
        self.bytes.as_deref().filter(|bytes| self.shape != Shape::Link && is_text(bytes))
    }
}

/// PDF and PostScript can look like text, but count their own bytes.
pub fn is_text(bytes: &[u8]) -> bool {
    !bytes.contains(&0) && !bytes.starts_with(b"%PDF") && !bytes.starts_with(b"%!PS")
}

/// Whether two states of a path hold the same thing. Modes do not count.
pub fn same_content(a: Option<&Version>, b: Option<&Version>) -> bool {
    let content = |version: &Version| (version.hash, version.shape == Shape::Link);
    a.map(content) == b.map(content)
}

/// One path going from one state to another. `None` means that nothing is there.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    pub path: ProjectPath,
    pub before: Option<Version>,
    pub after: Option<Version>,
}

impl Change {
    pub fn reversed(&self) -> Self {
        Self { path: self.path.clone(), before: self.after.clone(), after: self.before.clone() }
    }

    pub fn summary(&self) -> ChangedFile {
        let kind = match (&self.before, &self.after) {
            (None, _) => ChangeKind::Created,
            (_, None) => ChangeKind::Deleted,
            _ => ChangeKind::Modified,
        };
        ChangedFile { path: self.path.clone(), kind }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    Modified,
    Created,
    Deleted,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct ChangedFile {
    pub path: ProjectPath,
    pub kind: ChangeKind,
}

/// A change as people read it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct FileDiff {
    pub path: ProjectPath,
    pub kind: ChangeKind,
    /// What the lines cannot show, such as "Binary file" or "Now executable".
    pub note: Option<String>,
    pub hunks: Vec<Hunk>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Hunk {
    /// The numbers, from 1, of the hunk's first line before and after.
    pub old_start: u32,
    pub new_start: u32,
    pub lines: Vec<DiffLine>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct DiffLine {
    pub kind: LineKind,
    /// Without its line ending.
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum LineKind {
    Same,
    Removed,
    Added,
}
