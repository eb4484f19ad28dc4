//! The disk's side of a write.
//!
//! Each change has a berth in a staging folder inside the project, on the same disk as its file. New content
//! waits there, and a swap leaves there whatever was in the project at that instant. So a save that lands
//! just before the swap is seen and put back, where a plain rename would have erased it.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use rayon::prelude::*;

use super::check::changed_meanwhile;
use crate::model::{Change, IoContext, ProjectPath, Result, Shape, Version, same_content};
use crate::os::{self, fail_point};
use crate::project::{self, Project, STAGING_PREFIX};
use crate::store::journals::Journal;

/// How long an editor that has a swapped-out file open gets to finish its save.
const PATIENCE: Duration = Duration::from_millis(500);

pub fn folder(project: &Project, journal: &Journal) -> PathBuf {
    project.root().join(format!("{STAGING_PREFIX}{}", journal.id))
}

#[derive(Clone)]
pub struct Staging {
    project: Project,
    folder: PathBuf,
    /// Deletions first, so that a file can give way to a folder and a folder to a file.
    changes: Arc<[Change]>,
    made: Arc<[ProjectPath]>,
}

impl Staging {
    pub fn new(project: &Project, journal: &Journal, mut changes: Vec<Change>) -> Self {
        changes.sort_by_key(|change| change.after.is_some());
        let made = journal.folders.clone().into();
        Self { project: project.clone(), folder: folder(project, journal), changes: changes.into(), made }
    }

    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// Runs one of the steps below off the async threads.
    pub async fn run<T: Send + 'static>(&self, step: fn(&Self) -> Result<T>) -> Result<T> {
        let staging = self.clone();
        os::blocking(move || step(&staging)).await
    }

    pub fn stage(&self) -> Result<()> {
        self.make_folder().or_cannot("write in", self.project.root().display())?;
        self.changes.par_iter().enumerate().try_for_each(|(index, change)| {
            let Some(after) = &change.after else { return Ok(()) };
            self.create(&self.berth(index), after, change).or_cannot("write", &change.path)
        })?;
        [&self.folder, self.project.root()]
            .into_iter()
            .try_for_each(os::sync_folder)
            .or_cannot("write in", self.project.root().display())
    }

    pub fn swap(&self) -> Result<()> {
        for (index, change) in self.changes.iter().enumerate() {
            let (berth, path) = (self.berth(index), &change.path);
            let moved = match (&change.before, &change.after) {
                (Some(_), Some(_)) => self.target(path).and_then(|target| os::exchange(&berth, &target)),
                (Some(_), None) => self.target(path).and_then(|target| std::fs::rename(target, &berth)),
                (None, _) => self.move_in(&berth, path),
            };
            fail_point();
            let is_as_expected = match moved {
                Err(error) if is_in_the_way(&error) => false,
                other => {
                    other.or_cannot("write", path)?;
                    same_content(read(&berth).or_cannot("read", path)?.as_ref(), change.before.as_ref())
                }
            };
            if !is_as_expected {
                return Err(changed_meanwhile(vec![path.clone()]));
            }
        }
        self.sync()
    }

    /// Undoes the swaps, and may be repeated. Returns the changes that remain to be made in files which the
    /// person has edited since their swap.
    pub fn roll_back(&self) -> Result<Vec<Change>> {
        // With the folder gone, to `git clean` say, only the files can tell what was swapped.
        let has_berths = self.folder.exists();
        let mut edited = Vec::new();
        for (index, change) in self.changes.iter().enumerate().rev() {
            let (berth, path) = (self.berth(index), &change.path);
            let held = read(&berth).or_cannot("read the saved copy of", path)?;
            if has_berths && is_unswapped(&held, change) && !berth.is_dir() {
                continue;
            }
            let was_moved_out = held.is_some() || berth.is_dir();
            let original = held.or(change.before.clone());
            if !same_content(self.project.version(path)?.as_ref(), change.after.as_ref()) {
                edited.push(change.reversed());
                continue;
            }
            let restore = || {
                self.make_folder()?;
                if let Some(original) = original.as_ref().filter(|_| !was_moved_out) {
                    let draft = berth.with_extension("draft");
                    os::remove_all(&draft)?;
                    self.create(&draft, original, change)?;
                    std::fs::rename(draft, &berth)?;
                }
                self.put_back(&berth, change, original.is_some())
            };
            match restore() {
                Err(error) if is_in_the_way(&error) => {}
                other => other.or_cannot("restore", path)?,
            }
            fail_point();
        }
        self.made.iter().rev().for_each(|folder| self.remove_if_empty(folder));
        self.sync()?;
        Ok(edited)
    }

    /// Takes a last look at what is about to be thrown away. A save that reached a file after it was swapped
    /// out goes back in; where the file has moved on since, the save is returned, to be kept.
    pub fn rescue(&self) -> Result<Vec<Change>> {
        let mut stranded = Vec::new();
        for (index, change) in self.changes.iter().enumerate() {
            let (berth, path) = (self.berth(index), &change.path);
            let stranger = || {
                let held = read(&berth).or_cannot("read the saved copy of", path)?;
                let is_known = |known: &Option<Version>| same_content(held.as_ref(), known.as_ref());
                let is_known = is_known(&change.before) || is_known(&change.after);
                Result::<_>::Ok(held.filter(|_| !is_known))
            };
            if stranger()?.is_none() {
                continue;
            }
            if same_content(self.project.version(path)?.as_ref(), change.after.as_ref()) {
                // What cannot go back is returned below.
                let _ = self.put_back(&berth, change, true);
            }
            if let Some(held) = stranger()? {
                stranded.push(Change {
                    path: path.clone(),
                    before: Some(held),
                    after: self.project.version(path)?,
                });
            }
        }
        Ok(stranded)
    }

    /// A folder here is the person's, swapped out by a race and with no place to go back to. It stays.
    pub fn clear(&self) -> Result<()> {
        let Some(entries) = os::if_there(self.folder.read_dir()).or_cannot("list", self.folder.display())?
        else {
            return Ok(());
        };
        for entry in entries.flatten().filter(|entry| !entry.file_type().is_ok_and(|kind| kind.is_dir())) {
            std::fs::remove_file(entry.path()).or_cannot("remove", entry.path().display())?;
            fail_point();
        }
        let _ = std::fs::remove_dir(&self.folder);
        Ok(())
    }

    pub fn remove_if_empty(&self, folder: &ProjectPath) {
        let _ = self.target(folder).and_then(std::fs::remove_dir);
    }

    /// Returns the project's path to what the berth holds, or to nothing.
    fn put_back(&self, berth: &Path, change: &Change, has_original: bool) -> io::Result<()> {
        if change.after.is_none() {
            return self.move_in(berth, &change.path);
        }
        let target = self.target(&change.path)?;
        if !has_original {
            std::fs::rename(&target, berth)?;
            let is_ours = same_content(read(berth)?.as_ref(), change.after.as_ref());
            return if is_ours { Ok(()) } else { os::rename_to_vacant(berth, &target) };
        }
        // If something else comes out, an editor saved again in between, and that newer save must go back in.
        let (mut expected, mut going_in) = (change.after.clone(), read(berth)?);
        for _ in 0..1000 {
            os::exchange(berth, &target)?;
            let came_out = read(berth)?;
            if same_content(came_out.as_ref(), expected.as_ref()) {
                break;
            }
            (expected, going_in) = (going_in, came_out);
        }
        Ok(())
    }

    fn move_in(&self, berth: &Path, path: &ProjectPath) -> io::Result<()> {
        for folder in path.ancestors().filter(|folder| !self.project.is_folder(folder)) {
            std::fs::create_dir(folder.under(self.project.root()))?;
        }
        let target = path.under(self.project.root());
        if self.project.is_folder(path) {
            let mut inside = walkdir::WalkDir::new(&target).contents_first(true).into_iter();
            inside.try_for_each(|entry| std::fs::remove_dir(entry?.path()))?;
        }
        os::rename_to_vacant(berth, &target)
    }

    /// Fails where a folder on the way is now a link, which could lead out of the project. It cannot stop one
    /// that appears in the instant after.
    fn target(&self, path: &ProjectPath) -> io::Result<PathBuf> {
        let is_inside = path.ancestors().all(|folder| self.project.is_folder(&folder));
        is_inside.then(|| path.under(self.project.root())).ok_or(io::ErrorKind::NotFound.into())
    }

    fn berth(&self, index: usize) -> PathBuf {
        self.folder.join(index.to_string())
    }

    fn make_folder(&self) -> io::Result<()> {
        if !self.folder.exists() {
            std::fs::create_dir(&self.folder)?;
            // It holds files from folders that may be private.
            let _ = os::make_private(&self.folder);
            fail_point();
        }
        Ok(())
    }

    fn create(&self, at: &Path, version: &Version, change: &Change) -> io::Result<()> {
        let bytes = version.bytes.as_deref().ok_or(io::ErrorKind::InvalidData)?;
        let Shape::File { mode } = version.shape else { return os::create_link(at, bytes) };
        let mut file = os::create_file(at, mode)?;
        os::copy_attributes(&change.path.under(self.project.root()), &file);
        // An access list carries a mode of its own.
        let _ = os::set_mode(at, mode);
        fail_point();
        file.write_all(bytes)?;
        file.sync_all()
    }

    fn sync(&self) -> Result<()> {
        let root = self.project.root();
        let paths = self.changes.iter().map(|change| &change.path).chain(self.made.iter());
        let mut folders: BTreeSet<_> =
            paths.map(|path| path.parent().map_or(root.to_owned(), |parent| parent.under(root))).collect();
        folders.insert(self.folder.clone());
        folders.into_par_iter().try_for_each(|folder| {
            os::if_there(os::sync_folder(&folder)).map(drop).or_cannot("write in", folder.display())
        })
    }
}

/// Whether the berth is as it was staged: with the new version, or empty for a deletion.
fn is_unswapped(held: &Option<Version>, change: &Change) -> bool {
    let only_mode_changes = same_content(change.before.as_ref(), change.after.as_ref());
    if only_mode_changes { *held == change.after } else { same_content(held.as_ref(), change.after.as_ref()) }
}

fn read(berth: &Path) -> io::Result<Option<Version>> {
    project::read_version(berth, PATIENCE)
}

/// Someone else made, moved or removed the path at the same moment.
fn is_in_the_way(error: &io::Error) -> bool {
    use io::ErrorKind::*;
    matches!(error.kind(), NotFound | AlreadyExists | NotADirectory | DirectoryNotEmpty)
}
