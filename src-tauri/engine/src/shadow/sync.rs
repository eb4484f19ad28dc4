//! Brings a shadow to its project's working state, copying only what differs.

use std::io::{self, Read, Write};
use std::path::Path;
use std::time::Duration;

use rayon::prelude::*;
use sha2::{Digest, Sha256};

use super::manifest::{Manifest, Pack, Record};
use super::packages;
use crate::model::{Hash, IoContext, ProjectPath, Result, Shape, is_text, now};
use crate::os::{self, Stamp};
use crate::project::{Found, Project, Scan, Scope};

/// A file written this recently could be written again without its stamp changing: the coarsest disks count
/// time in steps of two seconds.
const UNSETTLED_MS: i64 = 2000;
/// From this size a file is cloned where the disk can do that.
const CLONED_SIZE: u64 = 256 << 10;
const LARGEST_PACKED: u64 = 8 << 20;

pub(super) fn sync(
    project: &Project,
    scope: &Scope,
    scan: &Scan,
    folder: &Path,
    tree: &Path,
) -> Result<(Manifest, Pack)> {
    let settled_before = (now() - UNSETTLED_MS) * 1_000_000;
    let (known, pack) = open(folder, tree).or_cannot("prepare", folder.display())?;
    let present = scope.scan(tree)?;
    let package_folders = packages::folders(scan);
    shape_tree(tree, scan, &present, &package_folders).or_cannot("prepare", tree.display())?;

    let copier = Copier { project, tree, pack: &pack, settled_before };
    let records = scan.files.par_iter().filter_map(|file| {
        let there = present.file(&file.path);
        let intact =
            known.get(&file.path).filter(|record| there.is_some_and(|there| there.stamp == record.copy));
        match intact {
            Some(record) if record.source == Some(file.stamp) => Some(Ok(record.clone())),
            _ => copier.copy(file, there.is_some(), intact).or_cannot("copy", &file.path).transpose(),
        }
    });
    let manifest = Manifest { records: records.collect::<Result<_>>()? };
    for path in package_folders {
        packages::link(project, tree, path).or_cannot("link the packages in", path)?;
    }

    let finish = || {
        if manifest.records != known.records {
            manifest.save(folder)?;
        }
        outwait(folder, manifest.records.iter().map(|record| record.copy.changed).max().unwrap_or(0))
    };
    finish().or_cannot("write to", folder.display())?;
    Ok((manifest, pack))
}

fn open(folder: &Path, tree: &Path) -> io::Result<(Manifest, Pack)> {
    // An agent could have left a link in the tree's place.
    if tree.is_symlink() {
        os::remove_all(tree)?;
    }
    std::fs::create_dir_all(tree)?;
    os::make_private(folder)?;
    let pack = Pack::open(folder)?;
    if let Some(manifest) = Manifest::load(folder).filter(|manifest| pack.suits(manifest)) {
        return Ok((manifest, pack));
    }
    let empty = Manifest::default();
    empty.save(folder)?;
    pack.clear()?;
    Ok((empty, pack))
}

/// Removes whatever the project does not have, then makes the folders that it does.
fn shape_tree(
    tree: &Path,
    wanted: &Scan,
    present: &Scan,
    package_folders: &[&ProjectPath],
) -> io::Result<()> {
    let files = present.files.iter().map(|file| &file.path).filter(|path| wanted.file(path).is_none());
    let folders = present.folders.iter().filter(|path| wanted.folders.binary_search(path).is_err());
    let left_out = present.left_out.iter().filter(|path| !package_folders.contains(path));
    files.chain(folders).chain(left_out).try_for_each(|path| os::remove_all(&path.under(tree)))?;
    let mut missing = wanted.folders.iter().filter(|path| present.folders.binary_search(path).is_err());
    missing.try_for_each(|path| std::fs::create_dir(path.under(tree)))
}

/// Waits for the disk's clock to pass `changed`, so that any later edit gives a copy a different stamp.
fn outwait(folder: &Path, changed: i64) -> io::Result<()> {
    let probe = folder.join("clock");
    // The bound only matters if the clock was set back, and then later stamps differ anyway.
    for _ in 0..2500 {
        let stamp = Stamp::of(&std::fs::File::create(&probe)?.metadata()?);
        std::fs::remove_file(&probe)?;
        if stamp.changed > changed {
            break;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    Ok(())
}

struct Copier<'a> {
    project: &'a Project,
    tree: &'a Path,
    pack: &'a Pack,
    /// In nanoseconds, like a stamp.
    settled_before: i64,
}

impl Copier<'_> {
    /// `None` for a file that has gone since the scan, or that we may not read.
    fn copy(&self, file: &Found, is_occupied: bool, intact: Option<&Record>) -> io::Result<Option<Record>> {
        let (from, to) = (file.path.under(self.project.root()), file.path.under(self.tree));
        if is_occupied {
            std::fs::remove_file(&to)?;
        }
        let (hash, bytes, metadata) = match transfer(file, &from, &to) {
            Err(error)
                if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied)
                    && os::open_unfollowed(&from).is_err() =>
            {
                return Ok(None);
            }
            other => other?,
        };
        let packed_at = match (intact.filter(|record| record.hash == hash), bytes) {
            (Some(record), _) => record.packed_at,
            (None, Some(bytes)) if is_text(&bytes) => Some(self.pack.add(&bytes)?),
            _ => None,
        };
        let source = Some(file.stamp).filter(|stamp| stamp.changed < self.settled_before);
        Ok(Some(Record {
            path: file.path.clone(),
            shape: file.shape,
            hash,
            source,
            copy: Stamp::of(&metadata),
            packed_at,
        }))
    }
}

/// The hash is of what the copy holds, even if the project's file changes meanwhile.
fn transfer(file: &Found, from: &Path, to: &Path) -> io::Result<(Hash, Option<Vec<u8>>, std::fs::Metadata)> {
    let (bytes, metadata) = match file.shape {
        Shape::Link => {
            let target = os::read_link(from)?;
            os::create_link(to, &target)?;
            (target, to.symlink_metadata()?)
        }
        Shape::File { mode } if file.stamp.size < CLONED_SIZE => {
            let mut bytes = Vec::with_capacity(file.stamp.size as usize + 1);
            os::open_unfollowed(from)?.take(u64::MAX).read_to_end(&mut bytes)?;
            let mut copy = os::create_file(to, mode | OWNER_MAY_EDIT)?;
            copy.write_all(&bytes)?;
            (bytes, copy.metadata()?)
        }
        Shape::File { mode } => {
            reflink_copy::reflink_or_copy(from, to)?;
            os::set_mode(to, mode | OWNER_MAY_EDIT)?;
            let metadata = to.symlink_metadata()?;
            if metadata.len() > LARGEST_PACKED {
                return Ok((hash_file(to)?, None, metadata));
            }
            (std::fs::read(to)?, metadata)
        }
    };
    Ok((Hash::of(&bytes), Some(bytes), metadata))
}

/// A read-only file is refused when the result is applied, where the message can name it.
const OWNER_MAY_EDIT: u32 = 0o600;

fn hash_file(path: &Path) -> io::Result<Hash> {
    let (mut file, mut hasher, mut buffer) = (std::fs::File::open(path)?, Sha256::new(), vec![0; 1 << 20]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(Hash(hasher.finalize().into())),
            count => hasher.update(&buffer[..count]),
        }
    }
}
