//! The copy of a project that a run works in. Shadows live in the data folder and are reused.

mod diff;
mod manifest;
mod output;
mod packages;
mod sync;
mod trial;

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

pub use diff::Difference;
use manifest::{Manifest, Pack};
pub use output::OutputCopy;

use crate::model::{Error, ErrorCode, IoContext, Kind, ProjectPath, Result};
use crate::os::{self, FileLock, Home};
use crate::project::{Project, Scope};

const STALE: Duration = Duration::from_secs(14 * 24 * 60 * 60);
/// How many purposes have a shadow that is kept warm. Shadows with higher numbers, as for variants, are not kept.
const USUAL: u32 = 4;

/// A project keeps one shadow warm for each. Chat's agent also remembers files by their whole paths.
#[derive(Debug, Clone, Copy)]
pub enum Purpose {
    Chat,
    Tweaks,
    Almanac,
    /// Trying a result out, while its run still has the shadow in which it may be repaired.
    Trial,
    /// Running a server or a build. This one is not kept.
    Stage,
}

impl From<Kind> for Purpose {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Chat => Self::Chat,
            Kind::Build | Kind::Ingest | Kind::Garden => Self::Almanac,
            Kind::Tweak | Kind::Bake => Self::Tweaks,
        }
    }
}

/// A shadow that is ours alone until it is dropped, and that matched its project when it was made ready.
pub struct Shadow {
    project: Project,
    folder: PathBuf,
    tree: PathBuf,
    scope: Scope,
    manifest: Manifest,
    pack: Pack,
    lock: FileLock,
}

impl Shadow {
    /// Takes a free shadow of the project and brings it to the project's working state.
    pub fn prepare(
        home: &Home,
        project: &Project,
        purpose: Purpose,
        page: Option<&ProjectPath>,
    ) -> Result<Self> {
        if home.data.starts_with(project.root()) {
            let message = format!("Fettle's data folder, {}, is inside the project.", home.data.display());
            return Err(Error::new(ErrorCode::BadInput, message)
                .with_fix("Open a smaller folder, or point `FETTLE_HOME` somewhere else."));
        }
        let (folder, lock) = lease(home, project, purpose)?;
        let (scope, scan) = project.scan(page)?;
        let tree = folder.join("tree");
        let sync = || sync::sync(project, &scope, &scan, &folder, &tree);
        // The last agent may have left anything behind, so a failure gets one more try from nothing.
        let (manifest, pack) =
            sync().or_else(|_| discard(&folder).and_then(|()| sync())).inspect_err(|_| {
                let _ = discard(&folder);
            })?;
        Ok(Self { project: project.clone(), folder, tree, scope, manifest, pack, lock })
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    pub fn tree(&self) -> &Path {
        &self.tree
    }

    /// Adds a file that is not the project's, for a runner that has yet to start. The next sync takes it away.
    pub fn bring_in(&self, path: &ProjectPath, bytes: &[u8]) -> Result<()> {
        let file = path.under(&self.tree);
        if path.ancestors().any(|folder| folder.under(&self.tree).is_symlink()) || file.is_symlink() {
            return Err(Error::new(
                ErrorCode::BadInput,
                format!("A link in the project is in the way of {path}."),
            ));
        }
        std::fs::create_dir_all(file.parent().unwrap_or(&self.tree))
            .and_then(|()| std::fs::write(&file, bytes))
            .or_cannot("write", file.display())
    }

    /// It holds the tree and all that is known of it.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Whoever keeps this open keeps the shadow from being reused, even after Fettle is killed.
    pub fn claim(&self) -> Result<std::fs::File> {
        self.lock.share().or_cannot("keep", self.tree.display())
    }
}

fn lease(home: &Home, project: &Project, purpose: Purpose) -> Result<(PathBuf, FileLock)> {
    let mut number = purpose as u32;
    loop {
        let name = format!("{}-{number}", project.key());
        if let Some(lock) = try_lock(home, &name)? {
            return Ok((home.shadows().join(name), lock));
        }
        number = USUAL.max(number + 1);
    }
}

/// `None` where `lease` could not have made this name.
fn number_of(name: &std::ffi::OsStr) -> Option<u32> {
    let (key, number) = name.to_str()?.split_once('-')?;
    number.parse().ok().filter(|_| key.len() == 16 && hex::decode(key).is_ok())
}

fn try_lock(home: &Home, name: &str) -> Result<Option<FileLock>> {
    FileLock::try_take(&home.lock(&format!("shadow-{name}")))
}

fn discard(folder: &Path) -> Result<()> {
    os::remove_all(folder).or_cannot("remove", folder.display())
}

/// Removes the shadows that no run is using, apart from the `keep` most recent ones of the last fortnight.
pub fn sweep(home: &Home, keep: usize) -> Result<()> {
    output::sweep(home)?;
    let root = home.shadows();
    let Some(entries) = os::if_there(root.read_dir()).or_cannot("list", root.display())? else {
        return Ok(());
    };
    let mut shadows: Vec<_> = entries
        .flatten()
        .filter_map(|entry| Some((number_of(&entry.file_name())? >= USUAL, age(&entry), entry)))
        .collect();
    shadows.sort_by_key(|(is_extra, age, _)| (*is_extra, *age));
    for (rank, (is_extra, age, entry)) in shadows.into_iter().enumerate() {
        if (is_extra || rank >= keep || age > STALE)
            && let Some(_lock) = try_lock(home, &entry.file_name().to_string_lossy())?
        {
            discard(&entry.path())?;
        }
    }
    Ok(())
}

fn age(entry: &std::fs::DirEntry) -> Duration {
    let used = entry.metadata().and_then(|metadata| metadata.modified()).unwrap_or(SystemTime::UNIX_EPOCH);
    used.elapsed().unwrap_or_default()
}

/// The bytes that all shadows take.
pub fn size(home: &Home) -> u64 {
    let entries = walkdir::WalkDir::new(home.shadows()).into_iter().flatten();
    entries
        .filter(|entry| entry.file_type().is_file())
        .filter_map(|entry| entry.metadata().ok())
        .map(|file| file.len())
        .sum()
}
