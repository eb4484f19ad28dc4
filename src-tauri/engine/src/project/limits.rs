//! How large a project and a result may be. `docs/safety.md` states these figures.

use std::collections::HashMap;
use std::path::Path;
use std::time::{Duration, Instant};

use super::walk::{self, Scan};
use crate::model::{Error, ErrorCode, Result};

const PROJECT_FILES: u64 = 250_000;
const PROJECT_BYTES: u64 = 8 << 30;
const RESULT_FILES: usize = 10_000;
pub(super) const RESULT_BYTES: u64 = 256 << 20;

pub(super) fn is_too_big(files: u64, bytes: u64) -> bool {
    files > PROJECT_FILES || bytes > PROJECT_BYTES
}

pub(super) fn check_root(root: &Path) -> Result<()> {
    let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
    let what = match home {
        _ if root.parent().is_none() => "is the whole disk",
        Some(home) if home == root => "is your home folder",
        Some(home) if home.starts_with(root) => "holds your home folder",
        _ => return Ok(()),
    };
    let glance = walk::learning(root, Vec::new(), Some(Instant::now() + Duration::from_millis(500)));
    let biggest = glance.map(|(_, scan)| biggest_folders(&scan, false)).unwrap_or_default();
    Err(Error::new(ErrorCode::TooLarge, format!("{} {what}, not a project.{biggest}", root.display()))
        .with_fix("Open the folder of one site or app."))
}

pub(super) fn check_scan(root: &Path, scan: &Scan) -> Result<()> {
    let bytes = scan.files.iter().map(|file| file.stamp.size).sum();
    if !is_too_big(scan.files.len() as u64, bytes) {
        return Ok(());
    }
    let by_bytes = bytes > PROJECT_BYTES;
    let limit =
        if by_bytes { format!("{} GB", PROJECT_BYTES >> 30) } else { format!("{PROJECT_FILES} files") };
    let message = format!("{} holds more than {limit}.{}", root.display(), biggest_folders(scan, by_bytes));
    Err(Error::new(ErrorCode::TooLarge, message)
        .with_fix("Open a smaller folder, or list what the design does not need in `.gitignore`."))
}

/// `sizes` has the size of each file that a run changed.
pub fn check_result_size(sizes: &[u64]) -> Result<()> {
    if sizes.len() <= RESULT_FILES && sizes.iter().sum::<u64>() <= RESULT_BYTES {
        return Ok(());
    }
    let message = format!("The agent changed more than {RESULT_FILES} files or {} MB.", RESULT_BYTES >> 20);
    Err(Error::new(ErrorCode::TooLarge, message).with_fix("Ask for a smaller change."))
}

/// A sentence with a space before it, or nothing for an empty scan. The scan stopped early, so counts are floors.
fn biggest_folders(scan: &Scan, by_bytes: bool) -> String {
    let mut sizes: HashMap<&str, u64> = HashMap::new();
    for file in &scan.files {
        let top = file.path.as_str().split_once('/').map_or(".", |(top, _)| top);
        *sizes.entry(top).or_default() += if by_bytes { file.stamp.size } else { 1 };
    }
    let mut sizes: Vec<_> = sizes.into_iter().collect();
    sizes.sort_by_key(|&(name, size)| (std::cmp::Reverse(size), name));
    let named: Vec<_> = (sizes.iter().take(3))
        .map(|(name, size)| {
            if by_bytes {
                format!("{name}/ ({}+ MB)", size >> 20)
            } else {
                format!("{name}/ ({size}+ files)")
            }
        })
        .collect();
    if named.is_empty() { String::new() } else { format!(" Biggest folders: {}.", named.join(", ")) }
}
