//! Which changes could have a project's tools run what an agent chose.

use std::collections::BTreeSet;

use crate::model::{Change, Files, Overlay, ProjectPath, Shape, Version};
use crate::page::{has_word, tooling};
use crate::project::{Project, package_scripts};

#[rustfmt::skip]
const EXECUTED_NAMES: &[&str] = &[
    "package.json", "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "pnpm-workspace.yaml", "yarn.lock",
    "bun.lock", "bun.lockb", "bunfig.toml", "deno.json", "deno.jsonc", "turbo.json", "nx.json", "angular.json",
    "netlify.toml", "vercel.json", "firebase.json", "makefile", "gnumakefile", "justfile", "rakefile", "gemfile",
    "procfile", "jenkinsfile", "vagrantfile", "composer.json", "pyproject.toml", "setup.py", "cargo.toml", "build.rs",
    "_config.yml", "claude.md", "claude.local.md", "agents.md", "agents.override.md", "gemini.md", "opencode.json",
    "mise.toml", "lefthook.yml",
];
#[rustfmt::skip]
const EXECUTED_PREFIXES: &[&str] = &[
    "gulpfile.", "gruntfile.", "webpack.", "gatsby-", "tsconfig", "jsconfig", "dockerfile", "docker-compose",
    "compose.y", "wrangler.", "taskfile.", "azure-pipelines", "bitbucket-pipelines",
];
const EXECUTED_EXTENSIONS: &[&str] = &["sh", "bash", "zsh", "ps1", "bat", "cmd", "command", "code-workspace"];

/// The paths that make it unsafe to start one of the project's tools on the result.
pub fn among(project: &Project, result: &[Change]) -> Vec<ProjectPath> {
    let programs = programs(project, result);
    let may_run = |change: &&Change| {
        is_link(change)
            || is_obeyed(project, change)
            || programs.contains(&change.path)
            || project.is_generated(&change.path)
    };
    result.iter().filter(may_run).map(|change| change.path.clone()).collect()
}

pub fn is_link(change: &Change) -> bool {
    change.after.as_ref().is_some_and(|version| version.shape == Shape::Link)
}

pub fn is_obeyed(project: &Project, change: &Change) -> bool {
    let may_run = |version: &Option<Version>| matches!(version, Some(Version { shape: Shape::File { mode }, .. }) if mode & 0o111 != 0);
    // A run bit alone says little: files from some disks and archives all have one.
    let is_program = |change: &Change| {
        let is_script =
            change.after.as_ref().and_then(Version::text).is_some_and(|text| text.starts_with(b"#!"));
        may_run(&change.after) && (is_script || !may_run(&change.before))
    };
    is_executed(&change.path) || is_program(change) || is_in_a_script(project, &change.path)
}

/// Dot-files and dot-folders are taken whole: they are where tools keep their settings, hooks and workflows.
fn is_executed(path: &ProjectPath) -> bool {
    let name = path.name().to_lowercase();
    path.as_str().split('/').any(|part| part.starts_with('.'))
        || name.contains(".config.")
        || EXECUTED_NAMES.contains(&name.as_str())
        || EXECUTED_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || EXECUTED_EXTENSIONS.contains(&path.extension().as_str())
}

/// Whether a `package.json` in a folder above this program has a script that names it.
fn is_in_a_script(project: &Project, path: &ProjectPath) -> bool {
    let file = path.under(project.root());
    let names_it = |folder: &std::path::Path| {
        let name = file.strip_prefix(folder).unwrap_or(&file).to_string_lossy();
        package_scripts(folder).values().any(|command| has_word(command, &name))
    };
    matches!(path.extension().as_str(), "js" | "mjs" | "cjs" | "ts" | "mts" | "py" | "rb")
        && file.ancestors().skip(1).take_while(|folder| folder.starts_with(project.root())).any(names_it)
}

/// The scripts that tools would run once the result is applied.
pub fn programs(project: &Project, result: &[Change]) -> BTreeSet<ProjectPath> {
    let after = Overlay::after(project, result);
    tooling::programs(&after, &after.paths().unwrap_or_default())
}
