//! A person's folder: which of its files count, and reading them without leaving it. Nothing here writes.

pub mod inputs;
mod limits;
mod scope;
mod walk;

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

pub use limits::check_result_size;
use rayon::prelude::*;
pub use scope::{STAGING_PREFIX, Scope, is_env_file, is_never_in_scope, is_private, is_version_control};
pub use walk::{Found, Scan};

pub use crate::model::PACKAGES;
use crate::model::{Error, ErrorCode, Files, Hash, IoContext, ProjectPath, Result, Shape, Version};
use crate::{os, page};

const OUTPUT_FOLDERS: [&str; 3] = ["dist", "build", "out"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Project {
    root: Arc<Path>,
}

impl Project {
    /// Links are resolved, so a folder is one project however it was reached.
    pub fn open(folder: &Path) -> Result<Self> {
        let shown = folder.display();
        let Some(root) = os::if_there(folder.canonicalize()).or_cannot("open", &shown)? else {
            return Err(Error::new(ErrorCode::NotFound, format!("There is no folder at {shown}."))
                .with_fix("If it was moved, open it from its new place."));
        };
        if !root.is_dir() {
            return Err(Error::new(ErrorCode::BadInput, format!("{shown} is a file, not a folder."))
                .with_fix("Open the folder that holds it."));
        }
        if root.to_str().is_none() {
            return Err(Error::new(ErrorCode::BadInput, format!("The name of {shown} is not UTF-8."))
                .with_fix("Rename the folder."));
        }
        limits::check_root(&root)?;
        Ok(Self { root: root.into() })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where an app is: in this folder, or with none, in the project's own.
    pub fn folder(&self, app: Option<&ProjectPath>) -> PathBuf {
        app.map_or_else(|| self.root.to_path_buf(), |app| app.under(&self.root))
    }

    /// One of its folders, read as a project of its own.
    pub fn inner(&self, folder: &ProjectPath) -> Option<Self> {
        Self::open(&self.locate(folder)?).ok()
    }

    pub fn name(&self) -> String {
        folder_name(&self.root)
    }

    /// Names the project's things in Fettle's data folder.
    pub fn key(&self) -> String {
        hex::encode(&Hash::of(self.root.as_os_str().as_encoded_bytes()).0[..8])
    }

    /// Lists what is in scope, and fixes the rule. `page` and what it loads count even where they are ignored.
    pub fn scan(&self, page: Option<&ProjectPath>) -> Result<(Scope, Scan)> {
        let mut wanted = Vec::new();
        if let Some(page) = page {
            wanted = page::loads(self, page)?;
            wanted.push(page.clone());
        }
        let (scope, scan) = walk::learning(&self.root, wanted, None)?;
        limits::check_scan(&self.root, &scan)?;
        Ok((scope, scan))
    }

    /// The HTML files in scope, and the front page of an ignored folder such as a built site.
    pub fn pages(&self) -> Result<Vec<ProjectPath>> {
        let (_, scan) = self.scan(None)?;
        let built = (scan.left_out.iter())
            .filter(|folder| !scope::is_never_in_scope(folder.name()))
            .filter_map(|folder| ProjectPath::new(format!("{folder}/index.html")).ok());
        let mut pages: Vec<_> = (scan.files.into_iter().map(|file| file.path).chain(built))
            .filter(|path| {
                matches!(path.extension().as_str(), "html" | "htm") && self.resolve(path).is_some()
            })
            .collect();
        pages.sort_by_cached_key(|page| (page.ancestors().count(), page.as_str().to_lowercase()));
        Ok(pages)
    }

    /// The real file or folder behind a path, if it may be shown: it is inside the project once links are
    /// followed, and is neither a secret nor part of version control.
    pub fn locate(&self, path: &ProjectPath) -> Option<PathBuf> {
        Some(self.follow(path)?.under(&self.root))
    }

    /// The project path of the regular file that [`Project::locate`] finds.
    pub fn resolve(&self, path: &ProjectPath) -> Option<ProjectPath> {
        self.follow(path).filter(|real| real.under(&self.root).is_file())
    }

    fn follow(&self, path: &ProjectPath) -> Option<ProjectPath> {
        let real = self.relative(&path.under(&self.root).canonicalize().ok()?)?;
        let is_private = |path: &ProjectPath| path.as_str().split('/').any(scope::is_private);
        (!is_private(path) && !is_private(&real)).then_some(real)
    }

    /// `None` for a path that is not under the root as it is spelled.
    pub fn relative(&self, path: &Path) -> Option<ProjectPath> {
        let parts: Option<Vec<&str>> =
            path.strip_prefix(&self.root).ok()?.iter().map(|part| part.to_str()).collect();
        ProjectPath::new(parts?.join("/")).ok()
    }

    /// What is at this very path. A link is itself, and nothing is found through a linked folder.
    pub fn version(&self, path: &ProjectPath) -> Result<Option<Version>> {
        if path.ancestors().all(|folder| self.is_folder(&folder)) {
            read_version(&path.under(&self.root), Duration::ZERO).or_cannot("read", path)
        } else {
            Ok(None)
        }
    }

    /// A real folder, not a link to one.
    pub fn is_folder(&self, path: &ProjectPath) -> bool {
        path.under(&self.root).symlink_metadata().is_ok_and(|metadata| metadata.is_dir())
    }

    /// Whether the next build or install would erase an edit to this file.
    pub fn is_generated(&self, path: &ProjectPath) -> bool {
        let is_output = |folder: &Path| {
            OUTPUT_FOLDERS.contains(&folder_name(folder).as_str())
                && folder.parent().is_some_and(has_build_script)
        };
        is_output(&self.root)
            || path
                .ancestors()
                .any(|folder| folder.name() == PACKAGES || is_output(&folder.under(&self.root)))
    }
}

impl Files for Project {
    fn read(&self, path: &ProjectPath) -> Result<Option<Vec<u8>>> {
        let Some(real) = self.resolve(path) else { return Ok(None) };
        os::if_there(std::fs::read(real.under(&self.root))).or_cannot("read", path)
    }

    fn real_path(&self, path: &ProjectPath) -> Option<ProjectPath> {
        self.resolve(path)
    }

    fn code_with(&self, word: &str) -> Vec<ProjectPath> {
        let has_word = |path: &ProjectPath| {
            page::Language::of(path).is_some()
                && matches!(self.read(path), Ok(Some(bytes)) if String::from_utf8_lossy(&bytes).contains(word))
        };
        let files = self.scan(None).map(|(_, scan)| scan.files).unwrap_or_default();
        files.into_par_iter().map(|file| file.path).filter(has_word).collect()
    }

    fn paths(&self) -> Result<Vec<ProjectPath>> {
        Ok(self.scan(None)?.1.files.into_iter().map(|file| file.path).collect())
    }
}

/// The outermost `index.html`, or the only page.
pub fn default_page(pages: &[ProjectPath]) -> Option<ProjectPath> {
    let fronts =
        pages.iter().filter(|page| matches!(page.name().to_lowercase().as_str(), "index.html" | "index.htm"));
    fronts.min_by_key(|page| page.ancestors().count()).or(pages.first().filter(|_| pages.len() == 1)).cloned()
}

pub fn folder_name(folder: &Path) -> String {
    folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy().into_owned()
}

/// Reads a file or a link, after waiting up to `patience` for whoever is writing it to finish.
pub fn read_version(path: &Path, patience: Duration) -> std::io::Result<Option<Version>> {
    let shape = os::if_there(path.symlink_metadata())?.and_then(|metadata| os::shape_of(&metadata));
    match shape {
        None => Ok(None),
        Some(Shape::Link) => {
            Ok(os::if_there(os::read_link(path))?.map(|target| Version::new(Shape::Link, target)))
        }
        Some(shape) => {
            let Some(mut file) = os::if_there(os::open_unfollowed(path))? else { return Ok(None) };
            let deadline = Instant::now() + patience;
            while Instant::now() < deadline && os::is_being_written(&file) {
                std::thread::sleep(Duration::from_micros(200));
            }
            if file.metadata()?.len() > limits::RESULT_BYTES {
                return Err(std::io::ErrorKind::FileTooLarge.into());
            }
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes)?;
            Ok(Some(Version::new(shape, bytes)))
        }
    }
}

fn has_build_script(folder: &Path) -> bool {
    package_scripts(folder).keys().any(|name| name.contains("build"))
        || ["Makefile", "gulpfile.js", "Gruntfile.js"].iter().any(|name| folder.join(name).is_file())
}

/// The commands in a folder's `package.json`, by name.
pub fn package_scripts(folder: &Path) -> BTreeMap<String, String> {
    serde_json::from_value(package_json(folder)["scripts"].clone()).unwrap_or_default()
}

/// Null where there is none that can be read.
pub fn package_json(folder: &Path) -> serde_json::Value {
    let text = std::fs::read_to_string(folder.join("package.json")).unwrap_or_default();
    serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_default()
}
