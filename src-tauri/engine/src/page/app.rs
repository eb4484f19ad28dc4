//! The bundled app that a file belongs to, and what its framework loads without being asked.

use std::sync::LazyLock;

use regex::Regex;

use super::modules::read_json;
use super::source::{Source, has_word};
use crate::model::{Files, ProjectPath};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct App {
    /// Where its `package.json` is; `None` for the project's own folder.
    pub folder: Option<ProjectPath>,
    pub framework: Framework,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Framework {
    Next,
    Astro,
    SvelteKit,
    Nuxt,
    /// One entry, whose scripts decide what each address shows.
    ClientRouted,
}

/// Frameworks come before the bundlers that they are built on.
const PACKAGES: [(&str, Framework); 12] = [
    ("next", Framework::Next),
    ("astro", Framework::Astro),
    ("@sveltejs/kit", Framework::SvelteKit),
    ("nuxt", Framework::Nuxt),
    ("vite", Framework::ClientRouted),
    ("react-scripts", Framework::ClientRouted),
    ("@vue/cli-service", Framework::ClientRouted),
    ("@angular/core", Framework::ClientRouted),
    ("@remix-run/dev", Framework::ClientRouted),
    ("@rsbuild/core", Framework::ClientRouted),
    ("parcel", Framework::ClientRouted),
    ("webpack-dev-server", Framework::ClientRouted),
];

impl App {
    /// The nearest app above a file.
    pub fn around(files: &dyn Files, path: &ProjectPath) -> Option<Self> {
        path.folders().find_map(|folder| Self::at(files, folder))
    }

    pub fn at(files: &dyn Files, folder: Option<ProjectPath>) -> Option<Self> {
        let package = read_json(files, &ProjectPath::join(folder.as_ref(), "package.json")?)?;
        // A workspace may install its tools at the root, and leave only the script to name them.
        let uses = |name: &str| {
            ["dependencies", "devDependencies"].iter().any(|list| package[list].get(name).is_some())
                || package["scripts"]["dev"].as_str().is_some_and(|command| has_word(command, name))
        };
        let (_, framework) = PACKAGES.into_iter().find(|(name, _)| uses(name))?;
        Some(Self { folder, framework })
    }

    pub fn path(&self, relative: &str) -> Option<ProjectPath> {
        ProjectPath::join(self.folder.as_ref(), relative)
    }

    /// What is loaded around `page`, outermost first, as imports that may lead nowhere. One that begins with
    /// `/` is from the app's folder.
    pub(super) fn wrappers(&self, files: &dyn Files, page: &Source) -> Vec<String> {
        let depth = self.folder.as_ref().map_or(0, |folder| folder.as_str().split('/').count());
        let levels = page.path.ancestors().skip(depth).count();
        let in_each_folder = |names: &[&str]| -> Vec<String> {
            let climbs = (0..levels).rev().map(|up| "../".repeat(up));
            climbs.flat_map(|up| names.iter().map(move |name| format!("./{up}{name}"))).collect()
        };
        let is_template = ["public/index.html", "src/index.html"]
            .iter()
            .any(|it| self.path(it).as_ref() == Some(&page.path));
        let listed = |names: &[&str]| names.iter().map(|name| (*name).to_owned()).collect::<Vec<_>>();
        let mut wrappers = match self.framework {
            Framework::Next if page.path.name().starts_with("page.") => {
                in_each_folder(&["layout", "template"])
            }
            Framework::Next => in_each_folder(&["_document", "_app"]),
            Framework::SvelteKit => {
                [listed(&["/src/app.html"]), in_each_folder(&["+layout.svelte"])].concat()
            }
            Framework::Astro => Vec::from_iter(named_layout(page).map(String::from)),
            Framework::Nuxt => {
                let layout = format!("~/layouts/{}.vue", named_layout(page).unwrap_or("default"));
                [self.nuxt_stylesheets(files), vec!["~/app.vue".to_owned(), layout]].concat()
            }
            // Such a page is a template, to which the bundler adds the entry.
            Framework::ClientRouted if is_template => listed(&["/src/styles.css", "/src/index", "/src/main"]),
            Framework::ClientRouted => Vec::new(),
        };
        // Before version 4, this is the only place that shows which custom properties Tailwind's classes read.
        wrappers.push("/tailwind.config".to_owned());
        wrappers
    }

    /// Where the components that a file uses with no import may be.
    pub(super) fn auto_imports(&self, source: &Source) -> Vec<String> {
        static TAG: LazyLock<Option<Regex>> =
            LazyLock::new(|| Regex::new(r"<(?:Lazy)?([A-Z][a-z\d]*)(\w*)").ok());
        let is_nuxt = self.framework == Framework::Nuxt && source.path.extension() == "vue";
        let tags = TAG.iter().filter(|_| is_nuxt).flat_map(|tag| tag.captures_iter(&source.text));
        let spellings = tags.flat_map(|tag| {
            let (_, [first, rest]) = tag.extract();
            [format!("{first}{rest}"), format!("{first}/{rest}"), format!("{}/{rest}", first.to_lowercase())]
        });
        spellings.map(|name| format!("~/components/{name}.vue")).collect()
    }

    fn nuxt_stylesheets(&self, files: &dyn Files) -> Vec<String> {
        let configs = ["nuxt.config.ts", "nuxt.config.js"].into_iter().filter_map(|name| self.path(name));
        let config = configs.filter_map(|path| files.read(&path).ok()?).next().unwrap_or_default();
        let config = String::from_utf8_lossy(&config);
        let sheets =
            config.split(['"', '\'']).filter(|text| text.ends_with(".css") || text.ends_with(".scss"));
        sheets.map(|sheet| sheet.strip_prefix('.').unwrap_or(sheet).to_owned()).collect()
    }
}

impl Framework {
    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::Next => Some("Next.js"),
            Self::Astro => Some("Astro"),
            Self::SvelteKit => Some("SvelteKit"),
            Self::Nuxt => Some("Nuxt"),
            Self::ClientRouted => None,
        }
    }
}

/// As in a Markdown page's front matter, and in Nuxt's `definePageMeta`.
fn named_layout(page: &Source) -> Option<&str> {
    let (_, rest) = page.text.split_once("layout:")?;
    rest.trim_start_matches([' ', '"', '\'']).split(['"', '\'', '\r', '\n']).next()
}
