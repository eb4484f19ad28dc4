//! From what an import names to a file of the project, as bundlers see it. Installed packages are left out.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::Value;

use super::app::App;
use super::script;
use super::source::{Link, Role, Source};
use crate::model::{Files, PACKAGES, ProjectPath};

const EXTENSIONS: [&str; 6] = ["tsx", "ts", "js", "jsx", "mjs", "vue"];
/// In a package's `exports`, those that lead to source come first.
const CONDITIONS: [&str; 8] =
    ["source", "development", "svelte", "style", "browser", "import", "module", "default"];
/// What frameworks and starters define with no `tsconfig.json` that can be read, from the app's folder.
const USUAL_ALIASES: [(&str, &[&str]); 5] = [
    ("@/*", &["src/*", "app/*", "*"]),
    ("~/*", &["src/*", "app/*", "*"]),
    ("~~/*", &["*"]),
    ("$lib/*", &["src/lib/*"]),
    ("$lib", &["src/lib"]),
];
/// Configurations may extend each other in a circle.
const MOST_CONFIGS: usize = 12;

/// It remembers what it has looked up, so it serves for one reading of a page.
pub struct Resolver<'a> {
    pub files: &'a dyn Files,
    pub app: Option<App>,
    modules: HashMap<ProjectPath, Option<ProjectPath>>,
    aliases: HashMap<Option<ProjectPath>, Arc<[Alias]>>,
    packages: HashMap<ProjectPath, Option<(ProjectPath, Arc<Value>)>>,
}

struct Alias {
    pattern: String,
    base: Option<ProjectPath>,
    target: String,
}

impl<'a> Resolver<'a> {
    pub fn new(files: &'a dyn Files, app: Option<App>) -> Self {
        Self { files, app, modules: HashMap::new(), aliases: HashMap::new(), packages: HashMap::new() }
    }

    /// A file that is named by its path need not exist.
    pub fn target(&mut self, from: &Source, link: &Link) -> Option<ProjectPath> {
        let is_path = link.url.starts_with(['.', '/']);
        let written = from.resolve(&link.url);
        match link.role {
            Role::Implied => self.find(from, &link.url),
            Role::Module => self.find(from, &link.url).or(written.filter(|_| is_path)),
            _ if self.app.is_none() => written,
            _ if link.url.starts_with('/') => self.served(written.as_ref()?).or(written),
            // A bundler lets a stylesheet import through an alias, or from a package.
            Role::Code if !is_path && self.files.real_path(written.as_ref()?).is_none() => {
                self.find(from, &link.url).or(written.filter(|_| from.path.extension() == "html"))
            }
            Role::Code | Role::Asset => written,
        }
    }

    fn find(&mut self, from: &Source, name: &str) -> Option<ProjectPath> {
        if name.starts_with('.') {
            return self.module(from.resolve(name)?);
        }
        if name.starts_with('/') {
            let path = from.resolve(name)?;
            let in_app = self.app.as_ref().and_then(|app| app.path(path.as_str()));
            return self.module(in_app.unwrap_or(path));
        }
        let name = name.split('?').next()?;
        let aliases = self.aliases_in(from.path.parent());
        let mut aliased = aliases.iter().filter_map(|alias| {
            ProjectPath::join(alias.base.as_ref(), &substitute(&alias.pattern, name, &alias.target)?)
        });
        aliased.find_map(|path| self.module(path)).or_else(|| self.in_package(&from.path, name))
    }

    /// An app's server answers from the app's folder, and from the one for files that are served as they are.
    fn served(&self, path: &ProjectPath) -> Option<ProjectPath> {
        let app = self.app.as_ref()?;
        let places = ["", "public/", "static/"].into_iter().filter_map(|it| app.path(&format!("{it}{path}")));
        places.into_iter().find(|path| self.files.real_path(path).is_some())
    }

    /// The file for a path that may lack its extension, or be a folder.
    fn module(&mut self, path: ProjectPath) -> Option<ProjectPath> {
        let files = self.files;
        let found = self.modules.entry(path).or_insert_with_key(|path| {
            let stem = [".js", ".jsx"].iter().find_map(|it| path.as_str().strip_suffix(it));
            let stem = stem.unwrap_or(path.as_str());
            let spellings = ["", "/index"].into_iter().flat_map(|index| {
                EXTENSIONS.iter().filter_map(move |it| ProjectPath::new(format!("{stem}{index}.{it}")).ok())
            });
            std::iter::once(path.clone()).chain(spellings).find(|path| files.real_path(path).is_some())
        });
        found.clone()
    }

    /// Those of the nearest configuration, the most exact first, and then the usual ones.
    fn aliases_in(&mut self, folder: Option<ProjectPath>) -> Arc<[Alias]> {
        if let Some(known) = self.aliases.get(&folder) {
            return known.clone();
        }
        let configs = ["tsconfig.json", "jsconfig.json"].map(|name| ProjectPath::join(folder.as_ref(), name));
        let config = configs.into_iter().flatten().find(|path| self.files.real_path(path).is_some());
        let aliases = match (config, &folder) {
            (None, Some(folder)) => self.aliases_in(folder.parent()),
            (config, _) => {
                let usual = self.app.iter().flat_map(|app| {
                    USUAL_ALIASES.iter().flat_map(|(pattern, targets)| {
                        targets.iter().map(|target| Alias::new(pattern, &app.folder, target))
                    })
                });
                configured_aliases(self.files, config).into_iter().chain(usual).collect()
            }
        };
        self.aliases.insert(folder, aliases.clone());
        aliases
    }

    /// In a package of the workspace, or for `#name`, in the importer's own.
    fn in_package(&mut self, from: &ProjectPath, name: &str) -> Option<ProjectPath> {
        let is_own = name.starts_with('#');
        let name_end = name.match_indices('/').nth(usize::from(name.starts_with('@')));
        let (package, subpath) = name.split_at(name_end.map_or(name.len(), |(at, _)| at));
        let manifest = if is_own { String::new() } else { format!("{PACKAGES}/{package}/") } + "package.json";
        let mut manifests = from.folders().filter_map(|folder| ProjectPath::join(folder.as_ref(), &manifest));
        let (manifest, fields) = manifests.find_map(|path| self.package(path))?;

        let mut entries = if is_own {
            Vec::from_iter(mapped(&fields["imports"], name))
        } else {
            Vec::from_iter(mapped(&fields["exports"], &format!(".{subpath}")))
        };
        if subpath.is_empty() {
            entries.extend(
                ["source", "module", "main"].iter().filter_map(|it| Some(fields[it].as_str()?.into())),
            );
        }
        entries.extend([format!("./{subpath}"), format!("./src{subpath}")].into_iter().filter(|_| !is_own));
        entries.iter().find_map(|entry| self.module(ProjectPath::join(manifest.parent().as_ref(), entry)?))
    }

    /// A workspace's package is a link that leads out of the installed ones.
    fn package(&mut self, manifest: ProjectPath) -> Option<(ProjectPath, Arc<Value>)> {
        let files = self.files;
        let found = self.packages.entry(manifest).or_insert_with_key(|manifest| {
            let real =
                files.real_path(manifest).filter(|real| real.ancestors().all(|it| it.name() != PACKAGES))?;
            Some((real.clone(), Arc::new(read_json(files, &real)?)))
        });
        found.clone()
    }
}

impl Alias {
    fn new(pattern: &str, base: &Option<ProjectPath>, target: &str) -> Self {
        Self { pattern: pattern.to_owned(), base: base.clone(), target: target.to_owned() }
    }
}

/// Comments and trailing commas are allowed, as in a `tsconfig.json`.
pub(super) fn read_json(files: &dyn Files, path: &ProjectPath) -> Option<Value> {
    let bytes = files.read(path).ok()??;
    let text = String::from_utf8_lossy(&bytes);
    let text = text.trim_start_matches('\u{feff}');
    serde_json::from_str(text).ok().or_else(|| script::literal(text))
}

/// From a configuration, those that it extends, and those that it refers to.
fn configured_aliases(files: &dyn Files, config: Option<ProjectPath>) -> Vec<Alias> {
    let (mut aliases, mut pending) = (Vec::new(), Vec::from_iter(config));
    for _ in 0..MOST_CONFIGS {
        let Some(path) = pending.pop() else { break };
        let (Some(config), folder) = (read_json(files, &path), path.parent()) else { continue };
        let base_url = config["compilerOptions"]["baseUrl"].as_str();
        let base = base_url.unwrap_or(".");
        for (pattern, targets) in config["compilerOptions"]["paths"].as_object().into_iter().flatten() {
            aliases.extend(texts(targets).map(|it| Alias::new(pattern, &folder, &format!("{base}/{it}"))));
        }
        aliases.extend(base_url.map(|base| Alias::new("*", &folder, &format!("{base}/*"))));
        let references =
            config["references"].as_array().into_iter().flatten().flat_map(|it| texts(&it["path"]));
        let others =
            references.chain(texts(&config["extends"])).flat_map(|it| [it.to_owned(), format!("{it}.json")]);
        let others = others.filter_map(|other| ProjectPath::join(folder.as_ref(), &other));
        pending.extend(others.filter(|other| files.real_path(other).is_some()));
    }
    aliases.sort_by_key(|alias| std::cmp::Reverse(alias.pattern.find('*').unwrap_or(usize::MAX)));
    aliases
}

/// One text, or a list of them.
fn texts(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_str)
}

/// What a package's `exports` or `imports` gives for a name.
fn mapped(map: &Value, name: &str) -> Option<String> {
    fn chosen(entry: &Value) -> Option<&str> {
        texts(entry).next().or_else(|| CONDITIONS.iter().find_map(|it| chosen(entry.get(it)?)))
    }
    let entries = map.as_object().into_iter().flatten();
    let matches =
        entries.filter_map(|(key, entry)| Some((key.len(), substitute(key, name, chosen(entry)?)?)));
    matches.max().map(|(_, target)| target).or_else(|| chosen(map).filter(|_| name == ".").map(String::from))
}

/// `target`, with its `*` standing for what the pattern's `*` matches in `name`.
fn substitute(pattern: &str, name: &str, target: &str) -> Option<String> {
    match pattern.split_once('*') {
        Some((start, end)) => Some(target.replace('*', name.strip_prefix(start)?.strip_suffix(end)?)),
        None => (pattern == name).then(|| target.to_owned()),
    }
}
