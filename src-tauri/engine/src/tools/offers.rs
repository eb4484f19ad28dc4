//! Which of a project's scripts would show it. This only reads.

use std::path::Path;
use std::sync::LazyLock;

use regex::RegexSet;

use super::{Manager, workspace_of};
use crate::model::{Offer, Offers, ProjectPath, Result, Setup, Way};
use crate::project::{self, Project, package_scripts};

/// The names that a dev server's script goes by, the likeliest first. `dev:web` counts as `dev`.
const NAMES: [&str; 4] = ["dev", "develop", "start", "serve"];
/// A package further down than this is a fixture or a template, and no app.
const DEEPEST_APP: usize = 3;

/// What a script runs, the likeliest to be wanted first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tool {
    Framework,
    Build,
    Unknown,
    /// It serves files as they are, which Fettle does without running anything.
    FileServer,
    /// It makes no pages, or serves the last production build.
    Useless,
}

const TOOLS: [(&str, Tool); 4] = [
    (r"\b(next|nuxt|remix) start\b|\b(vite|astro|nuxt|nuxi) (preview|build)\b", Tool::Useless),
    (
        r"(?x) \b(vite|vitepress|next|nuxt|nuxi|astro|remix|react-router|react-scripts|craco|gatsby|parcel|docusaurus
            |vue-cli-service|eleventy|rsbuild|vinxi|webpack-dev-server|(webpack|rspack|ng|ember)\ (serve|dev))(\s|$)",
        Tool::Framework,
    ),
    (
        r"^(npx )?(serve|http-server|live-server|lite-server|python3? -m http\.server)(\s[^&|;]*)?$",
        Tool::FileServer,
    ),
    (r"^(tsc|tsup|tsdown|unbuild|sass|tailwindcss|postcss|echo)(\s[^&|;]*)?$", Tool::Useless),
];

/// Also says whether to ask before showing anything, which a folder of plain pages does not need.
pub fn offers(project: &Project) -> Result<(Offers, bool)> {
    let (_, scan) = project.scan(None)?;
    let packages = scan.files.iter().filter(|file| file.path.name() == "package.json");
    let apps = packages.map(|file| file.path.parent()).filter(|app| depth(app) <= DEEPEST_APP);
    let mut found: Vec<_> = apps.flat_map(|app| offers_of(project, app)).collect();
    found.sort_by_key(|(tool, Offer { setup, .. })| (*tool, depth(&setup.app), setup.app.clone()));

    // A site with a front page of its own is not taken for an example or a tool that lies in it.
    let has_front_page = project.root().join("index.html").is_file();
    let should_ask = found
        .iter()
        .any(|(tool, offer)| !has_front_page || (offer.setup.app.is_none() && *tool != Tool::FileServer));
    let scripts = found.into_iter().map(|(_, offer)| offer).collect();
    Ok((Offers { scripts, workspace: workspace_of(project.root()).map(project::folder_name) }, should_ask))
}

/// Whether a script runs a dev server that is known to update its pages by itself.
pub fn has_hot_reload(script: &str) -> bool {
    Tool::of(script) == Tool::Framework
}

fn offers_of(project: &Project, app: Option<ProjectPath>) -> Vec<(Tool, Offer)> {
    let folder = project.folder(app.as_ref());
    let scripts = package_scripts(&folder);
    let offer = |script: &str, way| Offer {
        setup: Setup { app: app.clone(), way },
        command: Manager::of(&folder).run_command(script),
        runs: scripts.get(script).cloned().unwrap_or_default(),
    };
    let server =
        dev_script(&folder).map(|(tool, script)| (tool, offer(&script.clone(), Way::Serve { script })));
    let build = super::build::detect(project, app.as_ref()).and_then(|way| match &way {
        Way::Build { script, .. } => Some((Tool::Build, offer(&script.clone(), way))),
        _ => None,
    });
    // A generator's own server shows the pages too, but only a build leads Save back to their sources.
    let server =
        server.map(|(tool, offer)| (if build.is_some() { tool.max(Tool::Unknown) } else { tool }, offer));
    server.into_iter().chain(build).collect()
}

fn dev_script(folder: &Path) -> Option<(Tool, String)> {
    let ranked = package_scripts(folder).into_iter().filter_map(|(name, runs)| {
        let tool = Tool::of(&runs);
        let rank = NAMES.iter().position(|known| name.split(':').any(|part| part == *known))?;
        // `build:dev` and `db:start` are no servers, but `docs:dev` may be.
        let is_server = tool == Tool::Framework || (!name.contains(':') && tool != Tool::Useless);
        (is_server && !name.contains("build")).then(|| ((name.contains(':'), rank), tool, name))
    });
    ranked.min().map(|(_, tool, name)| (tool, name))
}

fn depth(app: &Option<ProjectPath>) -> usize {
    app.as_ref().map_or(0, |app| app.ancestors().count() + 1)
}

impl Tool {
    fn of(script: &str) -> Self {
        static PATTERNS: LazyLock<RegexSet> =
            LazyLock::new(|| RegexSet::new(TOOLS.map(|(pattern, _)| pattern)).unwrap_or_default());
        PATTERNS.matches(script.trim()).iter().next().map_or(Self::Unknown, |index| TOOLS[index].1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each package is its folder and its scripts.
    #[track_caller]
    fn check(has_front_page: bool, packages: &[(&str, &str)], offered: &[&str], asks: bool) {
        let root = tempfile::tempdir().unwrap();
        if has_front_page {
            std::fs::write(root.path().join("index.html"), "").unwrap();
        }
        for (folder, scripts) in packages {
            let folder = root.path().join(folder);
            std::fs::create_dir_all(&folder).unwrap();
            std::fs::write(folder.join("package.json"), format!(r#"{{"scripts": {{{scripts}}}}}"#)).unwrap();
        }
        let (found, should_ask) = offers(&Project::open(root.path()).unwrap()).unwrap();
        let describe = |offer: &Offer| {
            format!("{}: {}", offer.setup.app.as_ref().map_or(".", ProjectPath::as_str), offer.command)
        };
        assert_eq!(found.scripts.iter().map(describe).collect::<Vec<_>>(), offered);
        assert_eq!(should_ask, asks);
    }

    #[test]
    fn plain_pages_need_no_question() {
        check(true, &[], &[], false);
        check(true, &[("", r#""test": "jest", "dev": "sass --watch a.scss a.css""#)], &[], false);
        check(true, &[("", r#""start": "npx serve .""#)], &[".: npm run start"], false);
        check(true, &[("demo", r#""dev": "vite""#)], &["demo: npm run dev"], false);
    }

    #[test]
    fn an_app_is_offered_its_dev_script() {
        for (scripts, command) in [
            (r#""dev": "vite", "serve": "vite preview""#, ".: npm run dev"),
            (r#""start": "next start", "dev": "next dev --turbopack""#, ".: npm run dev"),
            (r#""start": "react-scripts start", "db:dev": "prisma studio""#, ".: npm run start"),
            (r#""docs:dev": "vitepress dev docs", "dev": "tsup --watch""#, ".: npm run docs:dev"),
            (r#""start": "node server.js""#, ".: npm run start"),
        ] {
            check(true, &[("", scripts)], &[command], true);
        }
    }

    #[test]
    fn a_monorepo_offers_its_apps_before_the_script_that_starts_them_all() {
        let packages = [
            ("", r#""dev": "turbo dev""#),
            ("apps/api", r#""dev": "tsx watch main.ts""#),
            ("apps/web", r#""dev": "next dev""#),
            ("apps/web/test/fixture", r#""dev": "vite""#),
            ("node_modules/other", r#""dev": "vite""#),
            ("packages/ui", r#""dev": "vite build --watch""#),
        ];
        check(false, &packages, &["apps/web: npm run dev", ".: npm run dev", "apps/api: npm run dev"], true);
    }
}
