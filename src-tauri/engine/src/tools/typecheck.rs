//! The project's own type check, run on a copy of it.

use std::fs::File;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;
use tokio::io::AsyncReadExt;
use tokio::process::Command;

use crate::model::{Error, ErrorCode, IoContext, Result, one_line};
use crate::os::{Guarded, Sandbox, SearchPath};
use crate::project::{PACKAGES, package_scripts};

const PATIENCE: Duration = Duration::from_secs(180);
const SCRIPTS: [&str; 6] = ["typecheck", "type-check", "check-types", "check:types", "types", "check"];
/// A script that does anything else may write through a package's link, or fail for reasons of style.
const CHECKERS: [&str; 7] =
    ["tsc", "tsgo", "vue-tsc", "svelte-check", "astro check", "nuxt typecheck", "nuxi typecheck"];
const PREPARERS: [&str; 4] = ["svelte-kit sync", "astro sync", "next typegen", "react-router typegen"];

/// The ways in which TypeScript, Astro and Svelte print an error.
static REPORTS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let patterns = [
        r"(?m)^(.+?)\((\d+),\d+\): error TS\d+: (.+)$",
        r"(?m)^(.+?):(\d+):\d+ - error (?:TS\d+|\w*\(\d+\))?:? ?(.+)$",
        r"(?m)^(.+?):(\d+):\d+\nError: (.+)$",
        r#"(?m)^\d+ ERROR "(.+?)" (\d+):\d+ "(.+)"$"#,
    ];
    patterns.into_iter().flat_map(Regex::new).collect()
});

pub struct TypeCheck {
    /// For a shell.
    pub command: String,
}

#[derive(Debug, PartialEq, Eq)]
pub struct TypeError {
    file: String,
    line: String,
    message: String,
}

impl TypeCheck {
    /// The app's script for it, or else the checker that it has installed.
    pub fn of(app: &Path) -> Option<Self> {
        let scripts = package_scripts(app);
        let own = SCRIPTS.iter().filter_map(|name| scripts.get(*name)).find(|it| only_checks(it));
        Some(Self { command: own.cloned().or_else(|| installed_checker(app))? })
    }

    /// `app` is in the `copy`, and `keep_open` stays open until the checker is gone. No package manager is started,
    /// since some install what they find missing. Dropping the future ends the check.
    pub async fn run(&self, copy: &Path, app: &Path, keep_open: File) -> Result<Vec<TypeError>> {
        let mut search_path = SearchPath::inherited();
        search_path.find_or_widen("node").await;
        let programs = app.ancestors().map(|folder| folder.join(PACKAGES).join(".bin"));
        let path = std::env::join_paths(programs.chain(std::env::split_paths(search_path.as_os_str())));
        // Some checkers load the project's configuration, and with it perhaps code that the agent wrote.
        let shell = Path::new("/bin/sh");
        let mut command = Sandbox::new().await.map_or_else(
            || Command::new(shell),
            |mut sandbox| {
                sandbox.writable(copy, copy);
                sandbox.command(shell, app)
            },
        );
        command
            .args(["-c", &format!("exec 2>&1 </dev/null; {}", self.command)])
            .current_dir(app)
            .env("PATH", path.map_err(Error::internal)?);
        command.envs(
            ["NO_COLOR", "ASTRO_TELEMETRY_DISABLED", "NEXT_TELEMETRY_DISABLED"].map(|name| (name, "1")),
        );
        let (mut process, mut pipes) =
            Guarded::spawn(&mut command, keep_open).or_cannot("start", &self.command)?;
        let mut output = Vec::new();
        let read = async { tokio::join!(pipes.stdout.read_to_end(&mut output), process.exited()).0 };
        let read = tokio::time::timeout(PATIENCE, read).await.unwrap_or_else(|late| Err(late.into()));
        let status = process.end().await;
        if read.and(status).or_cannot("finish", &self.command)?.success() {
            return Ok(Vec::new());
        }
        let printed = String::from_utf8_lossy(&output);
        let printed =
            anstream::adapter::strip_str(&printed).to_string().replace(&format!("{}/", app.display()), "");
        match errors_in(&printed) {
            errors if errors.is_empty() => {
                let message = format!("`{}` failed: {}", self.command, one_line(&printed, 300));
                Err(Error::new(ErrorCode::ToolFailed, message))
            }
            errors => Ok(errors),
        }
    }
}

impl TypeError {
    /// Those of `after` that `before` does not have. An error that only moved to another line is not new.
    pub fn beyond(mut before: Vec<Self>, mut after: Vec<Self>) -> Vec<Self> {
        after.retain(|new| {
            let old = before.iter().position(|old| old.file == new.file && old.message == new.message);
            old.map(|at| before.swap_remove(at)).is_none()
        });
        after
    }
}

impl std::fmt::Display for TypeError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}, line {}: {}", self.file, self.line, one_line(&self.message, 300))
    }
}

fn only_checks(script: &str) -> bool {
    let is_among = |step: &str, known: &[&str]| {
        known.iter().any(|it| format!("{} ", step.trim()).starts_with(&format!("{it} ")))
    };
    let steps = || script.split("&&");
    steps().any(|step| is_among(step, &CHECKERS))
        && steps().all(|step| is_among(step, &CHECKERS) || is_among(step, &PREPARERS))
        && !steps().any(|step| step.contains([';', '|', '&', '>']))
        && !script.split_whitespace().any(|word| matches!(word, "--watch" | "-w"))
}

fn installed_checker(app: &Path) -> Option<String> {
    let has = |package: &str| app.ancestors().any(|folder| folder.join(PACKAGES).join(package).exists());
    let is_beside =
        |name: &str| ["js", "mjs", "ts"].iter().any(|it| app.join(format!("{name}.config.{it}")).is_file());
    let config = std::fs::read_to_string(app.join("tsconfig.json")).ok()?;
    // A configuration that only refers to others checks nothing by itself.
    let options = if config.contains("\"references\"") { "--build" } else { "--noEmit" };
    let checkers = [
        (is_beside("astro") && has("@astrojs/check"), "astro check".to_owned()),
        (
            is_beside("svelte") && has("@sveltejs/kit") && has("svelte-check"),
            "svelte-kit sync && svelte-check".to_owned(),
        ),
        (is_beside("svelte") && has("svelte-check"), "svelte-check".to_owned()),
        (is_beside("nuxt") && has("vue-tsc"), "nuxi typecheck".to_owned()),
        (has("vue-tsc"), format!("vue-tsc {options}")),
        (has("typescript"), format!("tsc {options}")),
    ];
    checkers.into_iter().find_map(|(is_installed, command)| is_installed.then_some(command))
}

fn errors_in(printed: &str) -> Vec<TypeError> {
    let reports = REPORTS.iter().flat_map(|report| report.captures_iter(printed));
    let errors = reports.map(|report| {
        let [file, line, message] = report.extract().1.map(|part| part.trim().to_owned());
        TypeError { file, line, message }
    });
    errors.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_checkers_errors_are_read() {
        for printed in [
            "src/(a)/b.ts(3,5): error TS2322: No.\n  More of it.\nFound 1 error.",
            "src/(a)/b.ts:3:5 - error TS2322: No.\n\n3 let a",
            "src/(a)/b.ts:1:1 - warning ts(6133): Unused.\nsrc/(a)/b.ts:3:5 - error ts(2322): No.",
            "src/(a)/b.ts:1:1\nWarn: Unused.\n\nsrc/(a)/b.ts:3:5\nError: No.\n",
            "17 START \".\"\n18 ERROR \"src/(a)/b.ts\" 3:5 \"No.\"",
        ] {
            let errors: Vec<_> = errors_in(printed).iter().map(TypeError::to_string).collect();
            assert_eq!(errors, ["src/(a)/b.ts, line 3: No."], "{printed}");
        }
    }

    #[test]
    fn an_error_that_moved_is_not_new_but_a_second_of_its_kind_is() {
        let at = |lines: &[u8]| {
            errors_in(&lines.iter().map(|it| format!("a.ts({it},1): error TS1: No.\n")).collect::<String>())
        };
        assert_eq!(TypeError::beyond(at(&[1]), at(&[7])), []);
        assert_eq!(TypeError::beyond(at(&[1]), at(&[7, 9])), at(&[9]));
    }

    #[test]
    fn a_script_is_used_only_where_it_does_nothing_but_check_types() {
        for script in ["tsc", "vue-tsc --build", "svelte-kit sync && svelte-check --tsconfig ./tsconfig.json"]
        {
            assert!(only_checks(script), "{script}");
        }
        for script in
            ["biome check --write", "prisma generate && tsc", "tsc -b; rm a", "tsc -w", "astro sync", "tscx"]
        {
            assert!(!only_checks(script), "{script}");
        }
    }
}
