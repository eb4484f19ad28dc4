//! The scripts that a project's tools run, as opposed to those that its pages load.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use super::links;
use crate::model::{Files, ProjectPath};

const SCRIPTS: [&str; 6] = ["js", "cjs", "mjs", "ts", "cts", "mts"];
const INTERPRETERS: [&str; 5] = ["node", "tsx", "ts-node", "bun", "zx"];

static IMPORT: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#"\b(?:require|import|from)\s*\(?\s*["'](\.[^"'\n]+)"#).ok());

/// Those of `paths` that a package script or a tool starts, and all that they import or start.
pub fn programs(files: &dyn Files, paths: &[ProjectPath]) -> BTreeSet<ProjectPath> {
    let text = |path: &ProjectPath| {
        String::from_utf8_lossy(&files.read(path).ok().flatten().unwrap_or_default()).into_owned()
    };
    let named = |from: &ProjectPath, name: &str| {
        // TypeScript's imports name the file that it would be compiled to.
        let stem =
            name.rsplit_once('.').filter(|(_, end)| SCRIPTS.contains(end)).map_or(name, |(stem, _)| stem);
        let endings =
            ["", "/index"].into_iter().flat_map(|index| SCRIPTS.map(|end| format!("{stem}{index}.{end}")));
        std::iter::once(name.to_owned())
            .chain(endings)
            .filter_map(|it| links::resolve(from, None, &it))
            .find(|path| paths.contains(path))
    };
    let mut pending: Vec<ProjectPath> = paths.iter().filter(|path| is_found_by_name(path)).cloned().collect();
    let packages: Vec<_> = paths.iter().filter(|path| path.name() == "package.json").collect();
    for package in &packages {
        pending.extend(started_by(&scripts(&text(package))).filter_map(|name| named(package, name)));
    }
    let mut programs = BTreeSet::new();
    while let Some(program) = pending.pop() {
        if is_script(&program) && programs.insert(program.clone()) {
            let code = text(&program);
            let imports = IMPORT.iter().flat_map(|import| import.captures_iter(&code));
            pending.extend(imports.filter_map(|import| named(&program, &import[1])));
            // A command that a program spells out is run in its package's folder.
            let is_above = |package: &ProjectPath| package.parent().is_none_or(|it| program.is_inside(&it));
            for package in packages.iter().filter(|package| is_above(package)) {
                pending.extend(code.split(',').flat_map(started_by).filter_map(|name| named(package, name)));
            }
        }
    }
    programs
}

fn is_script(path: &ProjectPath) -> bool {
    SCRIPTS.contains(&path.extension().as_str())
}

/// Configuration, and what Eleventy and Astro run for their data and pages.
fn is_found_by_name(path: &ProjectPath) -> bool {
    let name = format!("/{}", path.as_str().to_lowercase());
    let signs = [
        ".config.",
        "/.eleventy.",
        "/gulpfile.",
        "/gruntfile.",
        "/webpack.",
        "/_data/",
        ".11ty",
        "/content/config.",
    ];
    signs.iter().any(|sign| name.contains(sign))
}

/// The commands of a `package.json`, one on each line.
fn scripts(package: &str) -> String {
    let package: serde_json::Value =
        serde_json::from_str(package.trim_start_matches('\u{feff}')).unwrap_or_default();
    let scripts: BTreeMap<String, String> =
        serde_json::from_value(package["scripts"].clone()).unwrap_or_default();
    Vec::from_iter(scripts.into_values()).join("\n")
}

/// The words that follow an interpreter.
fn started_by(commands: &str) -> impl Iterator<Item = &str> {
    commands.split(['&', ';', '|', '\n']).flat_map(|step| {
        let words =
            step.split([' ', '=', '"', '\'', '`']).filter(|word| !word.is_empty() && !word.starts_with('-'));
        words.skip_while(|word| !INTERPRETERS.contains(word)).skip(1)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::page::tests::{path, site};

    #[test]
    fn imports_are_followed_however_they_are_spelled() {
        let files = site(&[
            (
                "package.json",
                r#"{"scripts": {"build": "node --import tsx --require=./hook.cjs tools/build.ts"}}"#,
            ),
            ("tools/build.ts", "import './render.js'"),
            ("astro.config.mjs", "import plugins from './plugins'"),
            ("hook.cjs", ""),
            ("tools/render.ts", ""),
            ("plugins/index.mts", ""),
            ("src/content/config.ts", ""),
            ("src/main.ts", ""),
        ]);
        let found = programs(&files, &Vec::from_iter(files.keys().cloned()));
        let others: Vec<_> =
            files.keys().filter(|path| !found.contains(path)).map(ProjectPath::as_str).collect();
        assert_eq!(others, ["package.json", "src/main.ts"]);
    }

    #[test]
    fn a_script_that_a_program_starts_is_a_program() {
        let files = site(&[
            ("package.json", r#"{ "scripts": { "start": "node scripts/start.js" } }"#),
            ("scripts/start.js", "run([{ command: 'node --inspect scripts/watch.js' }]);"),
            ("scripts/watch.js", ""),
            ("scripts/menu.js", ""),
        ]);
        let programs = programs(&files, &Vec::from_iter(files.keys().cloned()));
        assert_eq!(Vec::from_iter(programs), [path("scripts/start.js"), path("scripts/watch.js")]);
    }
}
