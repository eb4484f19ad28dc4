//! Everything that can be known to stop a write, found before it starts.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::model::{
    Change, Error, ErrorCode, IoContext, ProjectPath, Result, Shape, Version, name_paths, same_content,
};
use crate::os;
use crate::project::{Project, is_version_control};

/// Returns the folders that the write has to make, outermost first. Without `has_new_names` it only brings back
/// names that the project once had.
pub fn check(project: &Project, changes: &[Change], has_new_names: bool) -> Result<Vec<ProjectPath>> {
    let deleted: HashSet<_> =
        changes.iter().filter(|change| change.after.is_none()).map(|change| &change.path).collect();
    let mut names = Names { project, deleted: &deleted, has_new_names, taken: HashMap::new() };
    let mut folders = BTreeSet::new();
    for change in changes {
        let path = &change.path;
        if path.as_str().split('/').any(is_version_control) {
            return Err(refusal(path, "belongs to version control", "Fettle never writes there."));
        }
        if [&change.before, &change.after].into_iter().flatten().any(|version| version.bytes.is_none()) {
            return Err(refusal(
                path,
                "has lost its saved copy in Fettle's data folder",
                "Restore it from your own backup.",
            ));
        }
        if let Some(Version { shape: Shape::File { mode }, .. }) = change.before
            && mode & 0o200 == 0
        {
            return Err(refusal(path, "is read-only", "Make it writable and try again."));
        }
        if change.before.is_some() {
            if !same_content(project.version(path)?.as_ref(), change.before.as_ref()) {
                return Err(changed_meanwhile(vec![path.clone()]));
            }
            continue;
        }
        // Below a link or a file nothing is really there, whatever the path leads to.
        let mut is_reachable = true;
        for folder in path.ancestors() {
            if !(is_reachable && project.is_folder(&folder)) {
                if folders.insert(folder.clone()) && names.claim(&folder, is_reachable)? {
                    return Err(refusal(
                        &folder,
                        "is a file or a link where a folder is needed",
                        "Move it aside and try again.",
                    ));
                }
                is_reachable = false;
            }
        }
        if names.claim(path, is_reachable)? {
            check_vacating(project, path, &deleted)?;
        }
    }
    Ok(folders.into_iter().collect())
}

/// A folder may give way to a file only where the same write empties it.
fn check_vacating(project: &Project, path: &ProjectPath, deleted: &HashSet<&ProjectPath>) -> Result<()> {
    if !project.is_folder(path) {
        return Err(changed_meanwhile(vec![path.clone()]));
    }
    let goes = |entry: &walkdir::DirEntry| {
        entry.file_type().is_dir()
            || project.relative(entry.path()).is_some_and(|file| deleted.contains(&file))
    };
    if walkdir::WalkDir::new(path.under(project.root()))
        .into_iter()
        .all(|entry| entry.is_ok_and(|entry| goes(&entry)))
    {
        return Ok(());
    }
    Err(refusal(
        path,
        "is a folder with other files in it, where a file is needed",
        "Move it aside and try again.",
    ))
}

/// The names in the folders that a write adds to.
struct Names<'a> {
    project: &'a Project,
    deleted: &'a HashSet<&'a ProjectPath>,
    has_new_names: bool,
    taken: HashMap<Option<ProjectPath>, Vec<String>>,
}

impl Names<'_> {
    /// Returns whether something that stays has this very name. One that differs only in case is refused,
    /// because on many disks, a teammate's perhaps, the two would be one file.
    fn claim(&mut self, path: &ProjectPath, parent_exists: bool) -> Result<bool> {
        let parent = path.parent();
        let taken = self.taken.entry(parent.clone()).or_default();
        if parent_exists && taken.is_empty() {
            let folder =
                parent.map_or(self.project.root().to_owned(), |parent| parent.under(self.project.root()));
            let entries = os::if_there(folder.read_dir()).or_cannot("list the folder of", path)?;
            let paths = entries
                .into_iter()
                .flatten()
                .flatten()
                .filter_map(|entry| self.project.relative(&entry.path()));
            taken
                .extend(paths.filter(|path| !self.deleted.contains(path)).map(|path| path.name().to_owned()));
        }
        if taken.iter().any(|name| name == path.name()) {
            return Ok(true);
        }
        let folded = path.name().to_lowercase();
        if let Some(twin) = taken.iter().find(|name| self.has_new_names && name.to_lowercase() == folded) {
            return Err(refusal(
                path,
                &format!("differs from {twin} only in case"),
                "Rename one of them, or ask again.",
            ));
        }
        taken.push(path.name().to_owned());
        Ok(false)
    }
}

fn refusal(path: &ProjectPath, cause: &str, fix: &str) -> Error {
    Error::new(ErrorCode::Disk, format!("{path} {cause}, so nothing was changed."))
        .with_fix(fix)
        .with_paths(vec![path.clone()])
}

pub fn changed_meanwhile(paths: Vec<ProjectPath>) -> Error {
    Error::new(
        ErrorCode::Conflict,
        format!("{} changed just now, so nothing was written.", name_paths(&paths)),
    )
    .with_fix("Try again.")
    .with_paths(paths)
}
