//! A built site as its sources say it will be.
//!
//! Only the build knows which source goes into which file. So each generated page, stylesheet and script is read
//! as a stand-in that loads all sources of its kind, and whatever reads pages then finds knobs where they are written.

use std::collections::BTreeSet;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::{Language, Source, origin, tooling};
use crate::model::{Built, Files, ProjectPath, Result};

/// They are read at every turn of a knob.
const MOST_SOURCES: usize = 500;
const NOT_THE_SITE: [&str; 7] = ["dist", "build", "out", "test", "tests", "__tests__", "coverage"];

pub struct Sources<'a> {
    files: &'a dyn Files,
    built: &'a Built,
    /// The page's own template first, then scripts, stylesheets and the other templates.
    pub paths: Vec<ProjectPath>,
    /// The stylesheets and scripts that the build writes outside its output folder.
    products: BTreeSet<ProjectPath>,
}

impl<'a> Sources<'a> {
    pub fn of(files: &'a dyn Files, built: &'a Built, page: &ProjectPath) -> Result<Self> {
        let all = files.paths()?;
        let programs = tooling::programs(files, &all);
        let is_in_app = |path: &ProjectPath| built.app.as_ref().is_none_or(|app| path.is_inside(app));
        let is_a_page =
            |path: &ProjectPath| built.output.is_none() && Language::of(path) == Some(Language::Html);
        let mut candidates: Vec<&ProjectPath> = (all.iter())
            .filter(|path| Language::of(path).is_some() && is_in_app(path) && !is_a_page(path))
            .filter(|path| !built.is_output(path) && !programs.contains(path))
            .collect();
        candidates.sort_by_key(|path| rank(path, page));

        let mut sources = Self { files, built, paths: Vec::new(), products: BTreeSet::new() };
        for &path in candidates.iter().take(MOST_SOURCES) {
            let Ok(Some(bytes)) = files.read(path) else { continue };
            let source = Source::new(path, &bytes);
            let is_its_sass = |other: &&ProjectPath| {
                Language::of(other) == Some(Language::Sass) && stem(other) == stem(path)
            };
            let has_sass =
                built.output.is_none() && path.extension() == "css" && candidates.iter().any(is_its_sass);
            let inner = built.app.as_ref().and_then(|app| path.within(app)).unwrap_or_else(|| path.clone());
            let is_aside = inner.ancestors().any(|folder| NOT_THE_SITE.contains(&folder.name()));
            if is_aside || has_sass || origin::is_compiled(&source, files) {
                sources.products.insert(path.clone());
            } else if !origin::is_library(&source) {
                sources.paths.push(path.clone());
            }
        }
        Ok(sources)
    }

    /// Whether the next build would erase an edit to this file.
    pub fn is_generated(&self, path: &ProjectPath) -> bool {
        self.built.is_output(path) || self.products.contains(path)
    }

    fn stand_in(&self, path: &ProjectPath) -> Option<Vec<u8>> {
        let language = Language::of(path)?;
        let line = |source: &ProjectPath| {
            let address = utf8_percent_encode(source.as_str(), NON_ALPHANUMERIC);
            match language {
                Language::Html => Some(format!("<script src=\"/{address}\"></script>\n")),
                Language::Css => is_style(source).then(|| format!("@import \"/{address}\";\n")),
                _ => is_script(source).then(|| format!("import \"/{address}\";\n")),
            }
        };
        let lines: String = self.paths.iter().filter_map(line).collect();
        Some(format!("/* {} */\n{lines}", origin::STAND_IN).into_bytes())
    }
}

impl Files for Sources<'_> {
    fn read(&self, path: &ProjectPath) -> Result<Option<Vec<u8>>> {
        if self.is_generated(path) {
            return Ok(self.stand_in(path));
        }
        // A link may lead to what is not built yet, or is ignored, or start from the root of the output.
        let is_to_come = || match path.extension().as_str() {
            "css" => true,
            "js" => self.paths.iter().any(|source| stem(source) == stem(path)),
            _ => false,
        };
        let is_compiled = |bytes: &[u8]| {
            !self.paths.contains(path) && origin::is_compiled(&Source::new(path, bytes), self.files)
        };
        Ok(match self.files.read(path)? {
            None if is_to_come() => self.stand_in(path),
            Some(bytes) if is_compiled(&bytes) => self.stand_in(path),
            bytes => bytes,
        })
    }

    fn paths(&self) -> Result<Vec<ProjectPath>> {
        Ok(self.paths.clone())
    }
}

fn rank(source: &ProjectPath, page: &ProjectPath) -> u8 {
    let folder = page.parent().filter(|_| stem(page) == "index");
    let is_own = stem(source) == stem(page) || folder.is_some_and(|folder| folder.name() == stem(source));
    match (is_script(source), is_style(source)) {
        (true, _) => 1,
        (_, true) => 2,
        _ if is_own => 0,
        _ => 3,
    }
}

fn stem(path: &ProjectPath) -> &str {
    path.name().split('.').next().unwrap_or_default()
}

fn is_style(path: &ProjectPath) -> bool {
    matches!(Language::of(path), Some(Language::Css | Language::Sass | Language::IndentedStyle))
}

fn is_script(path: &ProjectPath) -> bool {
    matches!(Language::of(path), Some(Language::JavaScript | Language::TypeScript | Language::Tsx))
}
