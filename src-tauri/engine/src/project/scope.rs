//! The one rule for which files Fettle copies, compares and writes.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::walk::{self, Scan};
use crate::model::{PACKAGES, ProjectPath, Result};

/// Begins the name of the folder in which a write stages its files.
pub const STAGING_PREFIX: &str = ".fettle-staging-";

const VERSION_CONTROL: &[&str] = &[".git", ".hg", ".svn", ".jj", ".bzr", ".sl"];
#[rustfmt::skip]
const TOOL_STATE: &[&str] = &[
    PACKAGES, ".codex", ".cache", ".parcel-cache", ".sass-cache", ".eslintcache", ".stylelintcache", ".vite",
    ".turbo", ".next", ".nuxt", ".svelte-kit", ".astro", ".angular", ".docusaurus", ".jekyll-cache", ".vercel",
    ".netlify", ".wrangler", ".pnpm-store", "__pycache__", ".venv", ".DS_Store", "Thumbs.db",
];
const SECRET_NAMES: &[&str] = &[
    ".ssh",
    ".aws",
    ".gnupg",
    ".npmrc",
    ".netrc",
    ".pypirc",
    ".htpasswd",
    ".git-credentials",
    "credentials.json",
];
const SECRET_PREFIXES: &[&str] = &[".env", ".dev.vars", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];
const SECRET_ENDINGS: &[&str] = &[".env", ".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore"];

/// The rule as it stood at one scan. A run keeps it, so an agent cannot widen it by editing `.gitignore`.
pub struct Scope {
    /// By the folder that holds the `.gitignore`; the root is the empty string.
    pub(super) ignores: HashMap<String, Arc<Gitignore>>,
    /// The rules of a repository that reach into the project from outside it, weakest first, each with the path
    /// from its folder to the project.
    pub(super) outer: Vec<(String, Gitignore)>,
    /// Files that count even where they are ignored, and the folders that lead to them.
    pub(super) wanted: HashSet<ProjectPath>,
}

impl Scope {
    /// Lists another folder, such as a shadow, by this rule.
    pub fn scan(&self, root: &Path) -> Result<Scan> {
        walk::following(root, self)
    }
}

/// Names are compared without regard to case, as many disks do.
fn is_among(name: &str, names: &[&str]) -> bool {
    names.iter().any(|known| name.eq_ignore_ascii_case(known))
}

pub fn is_version_control(name: &str) -> bool {
    is_among(name, VERSION_CONTROL)
}

/// Never shown to a page or an agent.
pub fn is_private(name: &str) -> bool {
    let is = |part: Option<&str>, known: &str| part.is_some_and(|part| part.eq_ignore_ascii_case(known));
    is_version_control(name)
        || name.starts_with(STAGING_PREFIX)
        || is_among(name, SECRET_NAMES)
        || SECRET_PREFIXES.iter().any(|prefix| is(name.get(..prefix.len()), prefix))
        || SECRET_ENDINGS.iter().any(|ending| is(name.get(name.len().saturating_sub(ending.len())..), ending))
}

/// A file of settings that a dev server or a build reads.
pub fn is_env_file(name: &str) -> bool {
    name.starts_with(".env") || name.starts_with(".dev.vars") || name.ends_with(".env")
}

pub fn is_never_in_scope(name: &str) -> bool {
    is_private(name) || is_among(name, TOOL_STATE)
}

/// Like git, this passes over a pattern that does not parse.
pub(super) fn read_ignore(file: &Path) -> Option<Gitignore> {
    let bytes = std::fs::read(file).ok()?;
    let mut builder = GitignoreBuilder::new(".");
    for line in String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').lines() {
        let _ = builder.add_line(None, line);
    }
    builder.build().ok()
}

/// For a project in a repository: the user's own exclusions, and each `.gitignore` above it.
pub(super) fn outer_ignores(root: &Path) -> Vec<(String, Gitignore)> {
    let Some(repository) = root.ancestors().find(|folder| folder.join(".git").exists()) else {
        return Vec::new();
    };
    let own = ignore::gitignore::gitconfig_excludes_path()
        .into_iter()
        .chain([repository.join(".git/info/exclude")]);
    let mut above: Vec<_> =
        root.ancestors().skip(1).take_while(|folder| folder.starts_with(repository)).collect();
    above.reverse();
    let files = own
        .map(|file| (repository, file))
        .chain(above.into_iter().map(|folder| (folder, folder.join(".gitignore"))));
    let ignores = files.filter_map(|(folder, file)| {
        let prefix: String =
            root.strip_prefix(folder).ok()?.iter().map(|name| name.to_string_lossy() + "/").collect();
        // Rules that hide even the front page say that this whole folder is not the repository's business.
        let ignore = read_ignore(&file)
            .filter(|ignore| !ignore.matched(prefix.clone() + "index.html", false).is_ignore())?;
        Some((prefix, ignore))
    });
    ignores.collect()
}
