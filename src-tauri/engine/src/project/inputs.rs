//! The files and folders, from anywhere, that a person hands to a run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Project, folder_name, is_private};
use crate::model::{Error, ErrorCode, Files, IoContext, ProjectPath, Result};

const MOST_FILES: usize = 500;
const MOST_BYTES: u64 = 50 << 20;

/// Each file with the name that the run knows it by. A folder is read like a project, so that its secrets, its
/// ignored files and whatever its links lead out to stay behind.
pub fn list(inputs: &[PathBuf]) -> Result<BTreeMap<ProjectPath, PathBuf>> {
    let (mut files, mut names) = (BTreeMap::new(), Vec::new());
    for input in inputs {
        let real = input.canonicalize().or_cannot("read", input.display())?;
        let name = folder_name(&real);
        if input.iter().chain(&real).any(|part| is_private(&part.to_string_lossy())) {
            return Err(refusal(input, "may hold secrets, and those are never sent to a model"));
        }
        let twins = names.iter().filter(|known| **known == name).count();
        names.push(name.clone());
        let name = ProjectPath::new(if twins == 0 { name } else { format!("{}/{name}", twins + 1) })?;
        let known = files.len();
        if real.is_dir() {
            let folder = Project::open(&real)?;
            let inner = folder.paths()?.into_iter().filter_map(|path| Some((folder.resolve(&path)?, path)));
            files.extend(inner.map(|(file, path)| (name.with_inner(&path), file.under(&real))));
        } else if real.is_file() {
            files.insert(name, real);
        }
        if files.len() == known {
            return Err(refusal(input, "has no file that can be read"));
        }
    }
    let bytes: u64 = files.values().filter_map(|file| file.metadata().ok()).map(|it| it.len()).sum();
    if files.len() > MOST_FILES || bytes > MOST_BYTES {
        let message = format!("One job can take in up to {MOST_FILES} files and {} MB.", MOST_BYTES >> 20);
        return Err(
            Error::new(ErrorCode::TooLarge, message).with_fix("Choose only what bears on the design.")
        );
    }
    Ok(files)
}

pub fn read(file: &Path) -> Result<Vec<u8>> {
    std::fs::read(file).or_cannot("read", file.display())
}

fn refusal(input: &Path, reason: &str) -> Error {
    Error::new(ErrorCode::BadInput, format!("{} {reason}.", input.display()))
        .with_fix("Choose something else.")
}
