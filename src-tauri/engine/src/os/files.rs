//! What the standard library does not offer for files, or offers differently on each platform.

use std::fs::{File, Metadata, Permissions};
use std::io;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;

use rustix::fs::{CWD, RenameFlags, renameat_with};
use rustix::io::Errno;
use serde::{Deserialize, Serialize};

use crate::model::Shape;

/// Turns "there is no such file" into `None`.
pub fn if_there<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            Ok(None)
        }
        other => other.map(Some),
    }
}

/// What the file system says of a file without reading it. Any write changes `changed`, which no program can set.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub size: u64,
    inode: u64,
    modified: i64,
    /// In nanoseconds since the Unix epoch.
    pub changed: i64,
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        let nanoseconds =
            |seconds: i64, rest: i64| seconds.saturating_mul(1_000_000_000).saturating_add(rest);
        Self {
            size: metadata.len(),
            inode: metadata.ino(),
            modified: nanoseconds(metadata.mtime(), metadata.mtime_nsec()),
            changed: nanoseconds(metadata.ctime(), metadata.ctime_nsec()),
        }
    }
}

/// `None` for a folder, a socket, a pipe or a device.
pub fn shape_of(metadata: &Metadata) -> Option<Shape> {
    if metadata.is_symlink() {
        Some(Shape::Link)
    } else {
        metadata.is_file().then(|| Shape::File { mode: metadata.mode() & 0o7777 })
    }
}

pub fn make_private(folder: &Path) -> io::Result<()> {
    if folder.metadata()?.mode() & 0o077 == 0 { Ok(()) } else { set_mode(folder, 0o700) }
}

pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    std::fs::set_permissions(path, Permissions::from_mode(mode))
}

/// Creates a file that must not exist yet, with exactly this mode.
pub fn create_file(path: &Path, mode: u32) -> io::Result<File> {
    let file = File::options().write(true).create_new(true).mode(mode).open(path)?;
    // A disk that has no modes, such as FAT, refuses; there is then none to keep.
    let _ = file.set_permissions(Permissions::from_mode(mode));
    Ok(file)
}

/// Gives `to` the owner, group and extended attributes (tags, access lists) of the file at `from`, if there is
/// one, as far as the system lets us.
pub fn copy_attributes(from: &Path, to: &File) {
    let Some(metadata) = from.symlink_metadata().ok().filter(Metadata::is_file) else { return };
    let _ = std::os::unix::fs::fchown(to, Some(metadata.uid()), Some(metadata.gid()));
    for name in xattr::list(from).into_iter().flatten() {
        if let Ok(Some(value)) = xattr::get(from, &name) {
            let _ = xattr::FileExt::set_xattr(to, name, &value);
        }
    }
}

/// What tells a folder from every other, wherever on its disk it is moved. Inode numbers alone are reused.
pub fn identity(folder: &Path) -> Option<String> {
    let metadata = folder.metadata().ok()?;
    let created = metadata.created().ok()?.duration_since(std::time::UNIX_EPOCH).ok()?;
    Some(format!("{}-{}", metadata.ino(), created.as_nanos()))
}

/// Opens a file for reading, and fails instead of following a link or waiting on a pipe.
pub fn open_unfollowed(path: &Path) -> io::Result<File> {
    File::options().read(true).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK).open(path)
}

pub fn read_link(path: &Path) -> io::Result<Vec<u8>> {
    Ok(std::fs::read_link(path)?.into_os_string().into_vec())
}

pub fn create_link(path: &Path, target: &[u8]) -> io::Result<()> {
    std::os::unix::fs::symlink(std::ffi::OsStr::from_bytes(target), path)
}

pub fn read_at(file: &File, offset: u64, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; length];
    std::os::unix::fs::FileExt::read_exact_at(file, &mut bytes, offset)?;
    Ok(bytes)
}

pub fn write_at(file: &File, offset: u64, bytes: &[u8]) -> io::Result<()> {
    std::os::unix::fs::FileExt::write_all_at(file, bytes, offset)
}

/// Removes a file, a link or a whole folder. A link is never followed.
pub fn remove_all(path: &Path) -> io::Result<()> {
    match if_there(path.symlink_metadata())? {
        None => Ok(()),
        Some(metadata) if !metadata.is_dir() => std::fs::remove_file(path),
        Some(_) => std::fs::remove_dir_all(path).or_else(|_| {
            // Some tools leave folders that their owner may not write to or list.
            set_mode(path, 0o700)?;
            std::fs::read_dir(path)?.try_for_each(|entry| remove_all(&entry?.path()))?;
            std::fs::remove_dir(path)
        }),
    }
}

/// Swaps two paths in one step. On a disk that cannot, such as a network share, it takes three, and `b` is
/// never missing.
pub fn exchange(a: &Path, b: &Path) -> io::Result<()> {
    match renameat_with(CWD, a, CWD, b, RenameFlags::EXCHANGE) {
        Err(error) if is_unsupported(error) => {
            let aside = a.with_extension("aside");
            remove_all(&aside)?;
            std::fs::hard_link(b, &aside).or_else(|_| std::fs::copy(b, &aside).map(drop))?;
            std::fs::rename(a, b)?;
            std::fs::rename(aside, a)
        }
        other => Ok(other?),
    }
}

/// Renames, and fails with `AlreadyExists` instead of replacing anything.
pub fn rename_to_vacant(from: &Path, to: &Path) -> io::Result<()> {
    match renameat_with(CWD, from, CWD, to, RenameFlags::NOREPLACE) {
        Err(error) if is_unsupported(error) => match if_there(to.symlink_metadata())? {
            Some(_) => Err(io::ErrorKind::AlreadyExists.into()),
            None => std::fs::rename(from, to),
        },
        other => Ok(other?),
    }
}

fn is_unsupported(error: Errno) -> bool {
    [Errno::INVAL, Errno::NOSYS, Errno::NOTSUP].contains(&error)
}

/// Makes the names in a folder survive a power cut.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    match File::open(folder)?.sync_all() {
        Err(error) if Errno::from_io_error(&error).is_some_and(is_unsupported) => Ok(()),
        other => other,
    }
}

/// Whether any process has this file open for writing. Only Linux can tell: it refuses a read lease then.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
pub fn is_being_written(file: &File) -> bool {
    use std::os::fd::AsRawFd;
    const F_SETSIG: libc::c_int = 10;
    let fd = file.as_raw_fd();
    // SAFETY: these calls pass only integers, on a descriptor that `file` keeps open.
    unsafe {
        // A lease that someone breaks sends a signal. The default one is fatal; this one is ignored.
        if libc::fcntl(fd, F_SETSIG, libc::SIGURG) != 0 {
            return false;
        }
        if libc::fcntl(fd, libc::F_SETLEASE, libc::F_RDLCK) != 0 {
            return io::Error::last_os_error().kind() == io::ErrorKind::WouldBlock;
        }
        libc::fcntl(fd, libc::F_SETLEASE, libc::F_UNLCK);
    }
    false
}

#[cfg(not(target_os = "linux"))]
pub fn is_being_written(_: &File) -> bool {
    false
}
