//! What a shadow held when its run began. Both files here are caches: one that cannot be read is rebuilt.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use serde::{Deserialize, Serialize};

use crate::model::{Hash, ProjectPath, Shape};
use crate::os::{self, Stamp};

/// Rename it when `Record` changes.
const MANIFEST: &str = "manifest-1";

#[derive(Default, Serialize, Deserialize)]
pub struct Manifest {
    /// Sorted by path.
    pub records: Vec<Record>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub path: ProjectPath,
    pub shape: Shape,
    pub hash: Hash,
    /// The project file's stamp; `None` where it was written too recently to vouch for the content.
    pub source: Option<Stamp>,
    pub copy: Stamp,
    /// Where the pack has its content, for text files and links.
    pub packed_at: Option<u64>,
}

impl Manifest {
    pub fn load(folder: &Path) -> Option<Self> {
        postcard::from_bytes(&std::fs::read(folder.join(MANIFEST)).ok()?).ok()
    }

    pub fn save(&self, folder: &Path) -> io::Result<()> {
        let draft = folder.join("manifest.new");
        std::fs::write(&draft, postcard::to_stdvec(self).map_err(io::Error::other)?)?;
        std::fs::rename(draft, folder.join(MANIFEST))
    }

    pub fn get(&self, path: &ProjectPath) -> Option<&Record> {
        self.records.binary_search_by(|record| record.path.cmp(path)).ok().map(|index| &self.records[index])
    }
}

/// The base content of a shadow's text files, one after another in a single file. A merge needs it, and by
/// then both the project and the shadow have moved on.
pub struct Pack {
    file: File,
    end: AtomicU64,
}

impl Pack {
    pub fn open(folder: &Path) -> io::Result<Self> {
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(folder.join("pack"))?;
        Ok(Self { end: file.metadata()?.len().into(), file })
    }

    /// Whether it holds all that the manifest points to, and is not mostly old versions.
    pub fn suits(&self, manifest: &Manifest) -> bool {
        const SLACK: u64 = 16 << 20;
        let end = self.end.load(Relaxed);
        let packed =
            || manifest.records.iter().filter_map(|record| Some((record.packed_at?, record.copy.size)));
        packed().all(|(at, size)| at + size <= end)
            && end <= 2 * packed().map(|(_, size)| size).sum::<u64>() + SLACK
    }

    pub fn clear(&self) -> io::Result<()> {
        self.end.store(0, Relaxed);
        self.file.set_len(0)
    }

    pub fn add(&self, bytes: &[u8]) -> io::Result<u64> {
        let at = self.end.fetch_add(bytes.len() as u64, Relaxed);
        os::write_at(&self.file, at, bytes).map(|()| at)
    }

    /// The pack is never synced to disk, so what comes out is checked.
    pub fn read(&self, record: &Record) -> Option<Vec<u8>> {
        let bytes = os::read_at(&self.file, record.packed_at?, record.copy.size as usize).ok()?;
        (Hash::of(&bytes) == record.hash).then_some(bytes)
    }
}
