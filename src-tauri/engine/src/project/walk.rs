//! Lists a folder on all cores, without following links.

use std::collections::{HashMap, HashSet};
use std::fs::DirEntry;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::Instant;

use ignore::gitignore::Gitignore;
use rayon::prelude::*;

use super::limits;
use super::scope::{self, Scope};
use crate::model::{IoContext, ProjectPath, Result, Shape};
use crate::os::{self, Stamp};

#[derive(Debug, Default)]
pub struct Scan {
    /// Files and links in scope, sorted by path.
    pub files: Vec<Found>,
    /// Sorted, so a folder comes before what it holds.
    pub folders: Vec<ProjectPath>,
    /// The outermost files and folders that are out of scope or cannot be read.
    pub left_out: Vec<ProjectPath>,
}

impl Scan {
    pub fn file(&self, path: &ProjectPath) -> Option<&Found> {
        self.files.binary_search_by(|file| file.path.cmp(path)).ok().map(|index| &self.files[index])
    }
}

#[derive(Debug)]
pub struct Found {
    pub path: ProjectPath,
    pub shape: Shape,
    pub stamp: Stamp,
}

/// Reads each `.gitignore` on the way, and returns the rule that they make.
pub(super) fn learning(
    root: &Path,
    wanted: Vec<ProjectPath>,
    deadline: Option<Instant>,
) -> Result<(Scope, Scan)> {
    let wanted: HashSet<_> = wanted.iter().flat_map(|path| path.ancestors().chain([path.clone()])).collect();
    let scope = Scope { ignores: HashMap::new(), outer: scope::outer_ignores(root), wanted };
    let (learned, ignores) = mpsc::channel();
    let scan = run(root, &scope, deadline, &|folder, entries| {
        let file = entries.iter().find(|entry| entry.file_name() == ".gitignore")?;
        file.file_type().ok().filter(std::fs::FileType::is_file)?;
        let ignore = Arc::new(scope::read_ignore(&file.path())?);
        learned.send((folder.to_owned(), ignore.clone())).ok()?;
        Some(ignore)
    })?;
    Ok((Scope { ignores: ignores.try_iter().collect(), ..scope }, scan))
}

pub(super) fn following(root: &Path, scope: &Scope) -> Result<Scan> {
    let scan = run(root, scope, None, &|folder, _| scope.ignores.get(folder).cloned())?;
    limits::check_scan(root, &scan)?;
    Ok(scan)
}

type IgnoreOf<'a> = dyn Fn(&str, &[DirEntry]) -> Option<Arc<Gitignore>> + Sync + 'a;

struct Walk<'a> {
    root: &'a Path,
    scope: &'a Scope,
    ignore_of: &'a IgnoreOf<'a>,
    deadline: Option<Instant>,
    files: AtomicU64,
    bytes: AtomicU64,
}

/// The `.gitignore` files that govern a folder, outermost first, each with the length of its own folder's prefix.
type Ignores = Vec<(usize, Arc<Gitignore>)>;

fn run(root: &Path, scope: &Scope, deadline: Option<Instant>, ignore_of: &IgnoreOf) -> Result<Scan> {
    let walk = Walk { root, scope, ignore_of, deadline, files: 0.into(), bytes: 0.into() };
    let mut scan = walk.folder("", Vec::new(), false).or_cannot("list", root.display())?;
    scan.files.par_sort_unstable_by(|a, b| a.path.cmp(&b.path));
    scan.folders.par_sort_unstable();
    scan.left_out.sort_unstable();
    Ok(scan)
}

impl Walk<'_> {
    fn folder(&self, folder: &str, mut ignores: Ignores, is_ignored: bool) -> io::Result<Scan> {
        let mut scan = Scan::default();
        if self.is_spent() {
            return Ok(scan);
        }
        let entries = std::fs::read_dir(self.root.join(folder))?.collect::<io::Result<Vec<_>>>()?;
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        ignores.extend((self.ignore_of)(folder, &entries).map(|ignore| (prefix.len(), ignore)));

        let mut inner = Vec::new();
        for entry in entries.into_iter().take_while(|_| !self.is_spent()) {
            // No page can load a file whose name is not UTF-8, so it is simply never touched.
            let name = entry.file_name();
            let Some(path) = name.to_str().and_then(|name| ProjectPath::new([&prefix, name].concat()).ok())
            else {
                continue;
            };
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            let is_ignored = is_ignored || is_listed(self.scope, &ignores, &path, is_folder);
            if scope::is_never_in_scope(path.name()) || (is_ignored && !self.scope.wanted.contains(&path)) {
                scan.left_out.push(path);
            } else if is_folder {
                inner.push((path, is_ignored));
            } else if let Ok(metadata) = entry.metadata()
                && let Some(shape) = os::shape_of(&metadata)
            {
                self.files.fetch_add(1, Relaxed);
                self.bytes.fetch_add(metadata.len(), Relaxed);
                scan.files.push(Found { path, shape, stamp: Stamp::of(&metadata) });
            } else {
                scan.left_out.push(path);
            }
        }

        let listed: Vec<_> = (inner.into_par_iter())
            .map(|(path, is_ignored)| (self.folder(path.as_str(), ignores.clone(), is_ignored), path))
            .collect();
        for (inside, path) in listed {
            let Ok(mut inside) = inside else {
                scan.left_out.push(path);
                continue;
            };
            scan.folders.push(path);
            scan.folders.append(&mut inside.folders);
            scan.files.append(&mut inside.files);
            scan.left_out.append(&mut inside.left_out);
        }
        Ok(scan)
    }

    /// Past a limit the walk stops early, so that the refusal is quick.
    fn is_spent(&self) -> bool {
        limits::is_too_big(self.files.load(Relaxed), self.bytes.load(Relaxed))
            || self.deadline.is_some_and(|deadline| Instant::now() > deadline)
    }
}

/// The nearest rule that speaks of the path decides.
fn is_listed(scope: &Scope, ignores: &Ignores, path: &ProjectPath, is_folder: bool) -> bool {
    let inner =
        ignores.iter().rev().map(|(prefix, ignore)| ignore.matched(&path.as_str()[*prefix..], is_folder));
    let outer =
        scope.outer.iter().rev().map(|(prefix, ignore)| ignore.matched(format!("{prefix}{path}"), is_folder));
    inner.chain(outer).find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
}
