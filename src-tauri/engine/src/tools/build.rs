//! Recognises a site that a script of its own builds. Nothing is run to find out.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use walkdir::{DirEntry, WalkDir};

use super::Manager;
use crate::model::{Built, ProjectPath, Result, Setup, Way};
use crate::os::{FileLock, Home};
use crate::page::{App, Language, has_word};
use crate::project::{PACKAGES, Project, package_json, package_scripts};
use crate::store::{Store, projects};

const DEEPEST_TEMPLATE: usize = 4;
const STYLE_COMPILERS: [&str; 5] = ["tailwindcss", "sass", "node-sass", "lessc", "postcss"];
const OUTPUTS: [&str; 7] = ["dist", "_site", "build", "out", "public", "docs", "www"];
const ELEVENTY_CONFIGS: [&str; 4] =
    [".eleventy.js", "eleventy.config.js", "eleventy.config.mjs", "eleventy.config.cjs"];

/// How the app in this folder of the project is built, if it is.
pub fn detect(project: &Project, app: Option<&ProjectPath>) -> Option<Way> {
    let folder = project.folder(app);
    let (package, scripts) = (package_json(&folder), package_scripts(&folder));
    let uses =
        |name: &str| ["dependencies", "devDependencies"].iter().any(|it| package[it].get(name).is_some());
    let ends = |command: &str| !["--watch", "-w", "--serve"].iter().any(|flag| has_word(command, flag));
    let builds = |name: &str| name.starts_with("build") || name == "css";
    let (script, _) = scripts.iter().find(|(name, command)| builds(name) && ends(command))?;
    // A bundler's own dev server shows a change far sooner than a build does.
    if App::at(project, app.cloned()).is_some() {
        return None;
    }

    let commands = Vec::from_iter(scripts.values().map(String::as_str)).join("\n");
    let output = if uses("@11ty/eleventy") {
        Some(eleventy_output(&folder, &commands))
    } else if !only_styles_are_built(&scripts[script]) && !folder.join("index.html").is_file() {
        Some(usual_output(&folder, &commands).filter(|_| has_templates(&folder))?.to_owned())
    } else if STYLE_COMPILERS.iter().any(|compiler| has_word(&commands, compiler)) {
        None
    } else {
        return None;
    };
    let in_app = |name: String| ProjectPath::new(app.map_or(name.clone(), |app| format!("{app}/{name}")));
    Some(Way::Build { script: script.clone(), output: output.map(in_app).transpose().ok()? })
}

/// The build that the person chose, or until they have chosen, the one that would be offered to them.
pub async fn of(store: &Store, project: &Project) -> Result<Option<Built>> {
    let offered = || Some(Setup { app: None, way: detect(project, None)? });
    Ok(projects::setup(store, project.root())
        .await?
        .or_else(offered)
        .and_then(|setup| of_setup(project, setup)))
}

pub fn of_setup(project: &Project, Setup { app, way }: Setup) -> Option<Built> {
    let Way::Build { script, output } = way else { return None };
    Some(Built { command: Manager::of(&project.folder(app.as_ref())).run_command(&script), app, output })
}

/// Held by the window that keeps the project built.
pub fn try_lock(home: &Home, project: &Project) -> Result<Option<FileLock>> {
    FileLock::try_take(&home.lock(&format!("build-{}", project.key())))
}

/// A library has a build and an output folder too, but nothing to make pages of.
fn has_templates(folder: &Path) -> bool {
    let is_source = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == PACKAGES || OUTPUTS.contains(&&*name))
    };
    let entries =
        WalkDir::new(folder).max_depth(DEEPEST_TEMPLATE).into_iter().filter_entry(is_source).flatten();
    let mut names = entries.filter_map(|entry| ProjectPath::new(entry.file_name().to_str()?).ok());
    names.any(|name| matches!(Language::of(&name), Some(Language::Html | Language::Template | Language::Pug)))
}

fn only_styles_are_built(command: &str) -> bool {
    command.split(['&', ';']).filter(|step| !step.is_empty()).all(|step| {
        let program = step.split_whitespace().find(|word| *word != "npx" && !word.contains('='));
        program.is_some_and(|it| STYLE_COMPILERS.contains(&it) || it == "@tailwindcss/cli")
    })
}

fn eleventy_output(folder: &Path, commands: &str) -> String {
    static NAMED: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r#"(?:eleventy[^&\n]* --output[= ]|(?:\boutput:|setOutputDirectory\()\s*["'])(?:\./)?([\w/-]*\w)"#).ok()
    });
    let configs = ELEVENTY_CONFIGS.iter().filter_map(|name| std::fs::read_to_string(folder.join(name)).ok());
    let mut texts = std::iter::once(commands.to_owned()).chain(configs);
    let named = texts.find_map(|text| Some(NAMED.as_ref()?.captures(&text)?[1].to_owned()));
    named.unwrap_or_else(|| "_site".to_owned())
}

/// Before the first build, a folder is known only by being named in the scripts or kept out of git.
fn usual_output(folder: &Path, commands: &str) -> Option<&'static str> {
    let ignored = std::fs::read_to_string(folder.join(".gitignore")).unwrap_or_default();
    let is_named = |name: &&str| {
        let is_in_a_script = *name != "build" && has_word(commands, name);
        is_in_a_script || ignored.lines().any(|line| line.trim().trim_matches('/') == *name)
    };
    let has_page = |name: &&str| folder.join(name).join("index.html").is_file();
    // People also keep pages of their own in folders with the later names.
    let (plain, all) = (OUTPUTS.into_iter().take(4), || OUTPUTS.into_iter());
    plain.filter(has_page).chain(all().filter(is_named)).chain(all().filter(has_page)).next()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_build_is_told_from_its_scripts_and_folders() {
        let config =
            ("eleventy.config.js", "export default { dir: { input: 'src', output: './www/site/' } }");
        let cases: [(_, _, &[(&str, &str)], _); 10] = [
            (
                "node make.js",
                "pug",
                &[(".gitignore", "dist"), ("docs/index.html", ""), ("a.pug", "")],
                Some(Some("dist")),
            ),
            ("node make.js", "pug", &[("dist/index.html", ""), ("src/a.pug", "")], Some(Some("dist"))),
            (
                "node make.js",
                "pug",
                &[(".gitignore", "node_modules\r\n/out/\r\n"), ("a.njk", "")],
                Some(Some("out")),
            ),
            ("eleventy", "@11ty/eleventy", &[("index.html", "")], Some(Some("_site"))),
            ("eleventy", "@11ty/eleventy", &[config], Some(Some("www/site"))),
            (
                "npx tailwindcss -i in.css -o public/a.css",
                "tailwindcss",
                &[("public/index.html", "")],
                Some(None),
            ),
            ("rimraf css && sass scss:css", "sass", &[("index.html", "")], Some(None)),
            ("sass --watch scss:css", "sass", &[("index.html", "")], None),
            ("vite build", "vite", &[("dist/index.html", "")], None),
            ("tsc", "typescript", &[(".gitignore", "dist")], None),
        ];
        for (command, package, files, output) in cases {
            let folder = tempfile::tempdir().unwrap();
            let package = json!({ "scripts": { "build": command }, "devDependencies": { package: "1" } });
            for (name, text) in files.iter().chain(&[("package.json", package.to_string().as_str())]) {
                let file = folder.path().join(name);
                std::fs::create_dir_all(file.parent().unwrap()).unwrap();
                std::fs::write(file, text).unwrap();
            }
            let path = |name: &str| ProjectPath::new(name).unwrap();
            let way = output.map(|output| Way::Build { script: "build".into(), output: output.map(path) });
            assert_eq!(detect(&Project::open(folder.path()).unwrap(), None), way, "{command}");
        }
    }
}
