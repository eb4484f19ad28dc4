//! The rules of `docs/architecture.md` that visibility alone cannot hold.

use std::collections::BTreeSet;
use std::path::Path;

/// Top down. A module imports only from the floors below its own.
const FLOORS: &[&[&str]] = &[
    &["api"],
    &["worker"],
    &["landing"],
    &["kinds", "harness", "runs", "check"],
    &["transcript", "tuning", "instant", "stage"],
    &["shadow", "history", "preview", "routes", "tools"],
    &["project", "knobs", "almanac"],
    &["page", "lines", "store", "settings"],
    &["os"],
    &["model"],
];

struct Source {
    /// Such as `history/write.rs`.
    name: String,
    /// Without comments and tests.
    code: String,
}

impl Source {
    fn module(&self) -> &str {
        self.name.split(['/', '.']).next().unwrap_or_default()
    }

    /// The engine's modules that it names, by `crate::name` or `crate::{name, other::Item}`.
    fn imports(&self) -> BTreeSet<&str> {
        let paths = self.code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
            Some(group) => group.split(';').next().unwrap_or_default().split(',').collect(),
            None => vec![rest],
        });
        let heads =
            paths.filter_map(|path| path.trim().split(|c: char| !c.is_alphanumeric() && c != '_').next());
        heads.filter(|head| floor(head).is_some() && *head != self.module()).collect()
    }
}

fn floor(module: &str) -> Option<usize> {
    FLOORS.iter().position(|floor| floor.contains(&module))
}

fn sources(folder: &str) -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let files = walkdir::WalkDir::new(&root).sort_by_file_name().into_iter().flatten().filter_map(|entry| {
        let name = entry.path().strip_prefix(&root).ok()?.to_str()?.to_owned();
        let text = std::fs::read_to_string(entry.path()).ok().filter(|_| name.ends_with(".rs"))?;
        let code = text
            .split("#[cfg(test)]\nmod tests {")
            .next()?
            .lines()
            .filter(|line| !line.trim().starts_with("//"));
        (!name.contains("tests") && name != "lib.rs")
            .then(|| Source { code: code.collect::<Vec<_>>().join("\n"), name })
    });
    files.collect()
}

/// The engine's modules whose code has any of these words.
fn modules_saying(words: &[&str]) -> Vec<String> {
    let saying =
        sources("src").into_iter().filter(|source| words.iter().any(|word| source.code.contains(word)));
    Vec::from_iter(saying.map(|source| source.module().to_owned()).collect::<BTreeSet<_>>())
}

#[test]
fn imports_point_down() {
    let mut imports = 0;
    for source in sources("src") {
        let own = floor(source.module());
        assert!(own.is_some(), "{} is on no floor", source.name);
        for import in source.imports() {
            assert!(floor(import) > own, "{} imports {import}, which is not below it", source.name);
            imports += 1;
        }
    }
    assert!(imports > 100, "the imports were not read");
}

#[test]
fn the_engine_knows_neither_the_window_nor_the_terminal() {
    assert_eq!(modules_saying(&["tauri::", "clap::", "println!"]), [""; 0]);
}

#[test]
fn only_the_worker_starts_a_runner_so_commands_only_queue() {
    let starts = ["harness::run(", " Turn {", "::Turn {", "&Turn {", "(Turn {"];
    assert_eq!(modules_saying(&starts), ["harness", "worker"]);
    let working = sources("../src").into_iter().filter(|source| source.code.contains(".work("));
    let working: Vec<_> = working.map(|source| source.name).collect();
    assert_eq!(
        working.iter().filter(|name| name.starts_with("cli/")).collect::<Vec<_>>(),
        ["cli/commands/worker.rs"]
    );
}

/// Each of the others writes to one place: the sample's copy, a shadow, the settings file or the data folder.
#[test]
fn only_history_writes_to_a_project() {
    let writes = [
        "fs::write",
        "fs::rename",
        "fs::copy",
        "fs::remove_",
        "fs::create_dir",
        "File::create",
        "File::options",
        "OpenOptions",
        "create_file(",
        "create_link(",
        "remove_all(",
        "set_mode(",
    ];
    assert_eq!(modules_saying(&writes), ["api", "harness", "history", "os", "settings", "shadow"]);
    assert_eq!(modules_saying(&["exchange(", "rename_to_vacant("]), ["history", "os"]);
    let writers = |folder| -> Vec<String> {
        let writing = sources(folder)
            .into_iter()
            .filter(|source| writes.iter().any(|write| source.code.contains(write)));
        writing.map(|source| source.name).collect()
    };
    assert_eq!(writers("src/api"), ["projects.rs"]);
    assert_eq!(writers("../src"), [""; 0]);
}

#[test]
fn setup_does_not_know_the_queue() {
    let setup = sources("src").into_iter().find(|source| source.name == "api/setup.rs").unwrap();
    assert_eq!(Vec::from_iter(setup.imports()), ["harness", "model", "settings"]);
    assert!(!setup.code.contains("self.store"));
}

#[test]
fn every_surface_reads_the_one_projection() {
    assert_eq!(modules_saying(&["run_events", "run_steps"]), ["store"]);
    assert_eq!(modules_saying(&["events::page", "events::append", "events::put_steps"]), ["transcript"]);
    assert!(!modules_saying(&["Event::Text", "Event::Tool"]).contains(&"api".to_owned()));
    assert!(
        sources("../src")
            .iter()
            .all(|source| !source.code.contains("Event::Text") && !source.code.contains("Event::Tool"))
    );
}
