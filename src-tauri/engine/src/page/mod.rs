//! HTML, CSS and JavaScript as a browser reads them, with the byte range of everything that may be edited.

mod app;
pub mod attribute;
pub mod color;
pub mod css;
mod html;
pub mod jsx;
mod links;
pub mod marked;
mod modules;
mod nearest;
pub mod origin;
pub mod outline;
pub mod sass;
pub mod script;
mod source;
pub mod sources;
pub mod template;
#[cfg(test)]
pub mod tests;
pub mod tooling;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

pub use app::{App, Framework};
use modules::Resolver;
pub use source::{Block, Language, Source, has_word};
use source::{Link, Part, Role};

use crate::model::{Error, ErrorCode, Files, ProjectPath, Result};

/// What a page calls to declare knobs.
pub const FUNCTION: &str = "dc_set_props";

/// A page with the local scripts and stylesheets that it loads. A script or a stylesheet may be a page too.
#[derive(Default)]
pub struct Page {
    /// The page first. Each file is here once.
    pub sources: Vec<Arc<Source>>,
    /// In the order in which a browser applies them: what is imported comes before what imports it.
    pub blocks: Vec<Block>,
    /// Every local file that is referred to, there or not, except those that only a `url()` names.
    pub linked: Vec<ProjectPath>,
    /// The bundled app that it is part of.
    pub app: Option<App>,
    /// What each file refers to.
    links: HashMap<ProjectPath, Vec<ProjectPath>>,
    seen: HashSet<ProjectPath>,
}

/// The local scripts, stylesheets, imports, images and fonts of a page. They need not exist.
pub fn loads(files: &dyn Files, page: &ProjectPath) -> Result<Vec<ProjectPath>> {
    let Page { blocks, mut linked, mut seen, .. } = Page::read(files, page)?;
    for block in blocks.iter().filter(|block| block.is_style()) {
        let urls = css::Sheet::read(block).urls;
        let paths = urls.iter().filter_map(|url| block.source.resolve(url));
        linked.extend(paths.filter(|path| seen.insert(path.clone())));
    }
    Ok(linked)
}

impl Page {
    pub fn read(files: &dyn Files, path: &ProjectPath) -> Result<Self> {
        let bytes = files.read(path)?.ok_or_else(|| {
            Error::new(ErrorCode::NotFound, format!("There is no page {path} in this project."))
                .with_fix("Check the name, or choose another page.")
                .with_paths(vec![path.clone()])
        })?;
        let mut page = Self { app: App::around(files, path), ..Self::default() };
        page.seen.insert(path.clone());
        let source = Source::new(path, &bytes);
        let wrappers = page.app.as_ref().map(|app| app.wrappers(files, &source)).unwrap_or_default();
        page.follow(files, source, wrappers);
        page.include_strays(files);
        Ok(page)
    }

    /// One file without what it loads. It is blank where the file cannot be read.
    pub fn of_file(files: &dyn Files, path: &ProjectPath) -> Self {
        let sources = Vec::from_iter(open(files, path));
        Self { blocks: sources.iter().flat_map(Source::blocks).collect(), sources, ..Self::default() }
    }

    /// An app with one entry may reach a script by a pattern, or by an alias that only its bundler knows.
    fn include_strays(&mut self, files: &dyn Files) {
        let is_entry = self.sources.first().is_some_and(|source| source.path.name() == "index.html");
        let app = self.app.as_ref().filter(|app| is_entry && app.framework == Framework::ClientRouted);
        let folder = app.and_then(|app| app.path("src"));
        // A built page has scripts of its own.
        let Some(folder) = folder.filter(|it| self.linked.iter().any(|path| path.is_inside(it))) else {
            return;
        };
        let is_shown = |path: &ProjectPath| {
            path.is_inside(&folder)
                && Language::of(path) != Some(Language::Html)
                && ![".test.", ".spec.", ".stories."].iter().any(|sign| path.name().contains(sign))
        };
        files.code_with(FUNCTION).into_iter().filter(is_shown).for_each(|path| self.include(files, &path));
    }

    /// Adds a file that the page reaches in a way that cannot be followed, such as by a pattern.
    pub fn include(&mut self, files: &dyn Files, path: &ProjectPath) {
        if self.seen.insert(path.clone())
            && let Some(source) = open(files, path)
        {
            self.follow(files, source, Vec::new());
        }
    }

    /// Walks depth first with a list of its own, since a chain of imports may be of any length.
    fn follow(&mut self, files: &dyn Files, source: Arc<Source>, wrappers: Vec<String>) {
        let mut resolver = Resolver::new(files, self.app.clone());
        let mut pending = self.enter(source.clone(), &[]);
        pending.extend(
            wrappers.into_iter().rev().map(|it| Step::Load(source.clone(), Link::new(it, Role::Implied))),
        );
        while let Some(step) = pending.pop() {
            match step {
                Step::Apply(block) => self.blocks.push(block),
                Step::Load(from, link) => {
                    let Some(path) = resolver.target(&from, &link) else { continue };
                    self.links.entry(from.path.clone()).or_default().push(path.clone());
                    if !self.seen.insert(path.clone()) {
                        continue;
                    }
                    if link.is_code()
                        && let Some(source) = open(files, &path)
                    {
                        pending.extend(self.enter(source, &link.conditions));
                    }
                    self.linked.push(path);
                }
            }
        }
    }

    /// What a file asks for, last first.
    fn enter(&mut self, source: Arc<Source>, conditions: &[String]) -> Vec<Step> {
        let load = |link: Link, outer: &[String]| {
            Step::Load(source.clone(), Link { conditions: [outer, &link.conditions].concat(), ..link })
        };
        let mut steps = Vec::new();
        for part in &source.parts {
            match part {
                Part::Link(link) => steps.push(load(link.clone(), conditions)),
                Part::Code(code) => {
                    let block = Block::new(&source, code, conditions);
                    let imports =
                        if block.is_style() { css::imports(&block) } else { script::imports(&block) };
                    steps.extend(imports.into_iter().map(|link| load(link, &block.conditions)));
                    steps.push(Step::Apply(block));
                }
            }
        }
        let implied = self.app.iter().flat_map(|app| app.auto_imports(&source));
        steps.extend(implied.map(|name| load(Link::new(name, Role::Implied), conditions)));
        steps.reverse();
        self.sources.push(source);
        steps
    }
}

enum Step {
    Load(Arc<Source>, Link),
    Apply(Block),
}

/// A file that cannot be read is passed over, as a browser passes over it.
fn open(files: &dyn Files, path: &ProjectPath) -> Option<Arc<Source>> {
    Language::of(path)?;
    Some(Source::new(path, &files.read(path).ok()??))
}
