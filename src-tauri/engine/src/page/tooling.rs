//! The scripts that a project's tools run, as opposed to those that its pages load.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use super::links;
use crate::model::{Files, ProjectPath};

const INTERPRETERS: [&str; 5] = ["node", "tsx", "ts-node", "bun", "zx"];

static IMPORT: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#"\b(?:require|import|from)\s*\(?\s*["'](\.[^"'\n]+)"#).ok());

/// Those of `paths` that a package script or a tool starts, and all that they import.
pub fn programs(files: &dyn Files, paths: &[ProjectPath]) -> BTreeSet<ProjectPath> {
    let text = |path: &ProjectPath| {
        String::from_utf8_lossy(&files.read(path).ok().flatten().unwrap_or_default()).into_owned()
    };
    let named = |from: &ProjectPath, name: &str| {
        let spellings = ["", ".js", ".cjs", ".mjs", ".ts", "/index.js"].map(|end| format!("{name}{end}"));
        spellings.iter().filter_map(|it| links::resolve(from, None, it)).find(|path| paths.contains(path))
    };
    let mut pending: Vec<ProjectPath> = paths.iter().filter(|path| is_found_by_name(path)).cloned().collect();
    for package in paths.iter().filter(|path| path.name() == "package.json") {
        pending.extend(started_by(&text(package)).iter().filter_map(|name| named(package, name)));
    }
    let mut programs = BTreeSet::new();
    while let Some(program) = pending.pop() {
        if is_script(&program) && programs.insert(program.clone()) {
            let code = text(&program);
            let imports = IMPORT.iter().flat_map(|import| import.captures_iter(&code));
            pending.extend(imports.filter_map(|import| named(&program, &import[1])));
        }
    }
    programs
}

fn is_script(path: &ProjectPath) -> bool {
    matches!(path.extension().as_str(), "js" | "cjs" | "mjs" | "ts" | "cts" | "mts")
}

/// Configuration, and what Eleventy runs for its data and its pages.
fn is_found_by_name(path: &ProjectPath) -> bool {
    let name = format!("/{}", path.as_str().to_lowercase());
    let signs = [".config.", "/.eleventy.", "/gulpfile.", "/gruntfile.", "/webpack.", "/_data/", ".11ty"];
    signs.iter().any(|sign| name.contains(sign))
}

/// The words that follow an interpreter in the scripts of a `package.json`.
fn started_by(package: &str) -> Vec<String> {
    let package: serde_json::Value =
        serde_json::from_str(package.trim_start_matches('\u{feff}')).unwrap_or_default();
    let scripts: BTreeMap<String, String> =
        serde_json::from_value(package["scripts"].clone()).unwrap_or_default();
    let steps = scripts.values().flat_map(|command| command.split(['&', ';', '|']));
    let started = steps.filter_map(|step| {
        let words = step.split([' ', '"', '\'']).filter(|word| !word.is_empty() && !word.starts_with('-'));
        words.skip_while(|word| !INTERPRETERS.contains(word)).nth(1)
    });
    started.map(String::from).collect()
}
