use std::fs::{File, TryLockError};
use std::path::Path;

use crate::model::{IoContext, Result};

/// An exclusive lock that the system holds for us, so it dies with the process.
#[derive(Debug)]
pub struct FileLock(File);

impl FileLock {
    /// Blocks until the lock is ours.
    pub fn wait(path: &Path) -> Result<Self> {
        let file = open(path)?;
        file.lock().or_cannot("lock", path.display())?;
        Ok(Self(file))
    }

    /// `None` where someone else holds it.
    pub fn try_take(path: &Path) -> Result<Option<Self>> {
        let file = open(path)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error).or_cannot("lock", path.display()),
        }
    }

    /// A handle that keeps the lock held if this process dies while another still has the handle open.
    pub fn share(&self) -> std::io::Result<File> {
        self.0.try_clone()
    }
}

impl Drop for FileLock {
    /// Closing is not enough: a child that another thread is just starting holds a copy of every handle.
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

fn open(path: &Path) -> Result<File> {
    path.parent()
        .map_or(Ok(()), std::fs::create_dir_all)
        .and_then(|()| File::options().append(true).create(true).open(path))
        .or_cannot("open", path.display())
}
