//! Files that are dropped on the window. The system hands them to the app, not to the interface.

use std::path::{Path, PathBuf};

use tauri::ipc::{Channel, InvokeResponseBody};

/// Far more than a picture takes, and little enough that a film dropped by mistake does not fill the memory.
const LARGEST_FILE: u64 = 100_000_000;

/// Sends each file's content, so that the interface never needs a command that reads a path of its choosing.
pub fn deliver(paths: Vec<PathBuf>, channel: Channel) {
    tauri::async_runtime::spawn_blocking(move || {
        for path in paths {
            // What cannot be read arrives empty, and the interface says that it is no picture.
            let _ = channel.send(InvokeResponseBody::Raw(read(&path).unwrap_or_default()));
        }
    });
}

fn read(path: &Path) -> Option<Vec<u8>> {
    let facts = path.metadata().ok()?;
    (facts.is_file() && facts.len() <= LARGEST_FILE).then(|| std::fs::read(path).ok())?
}
