//! Every result under `tests/results`: a broken one is refused, and a good one applies. `CASE=seen/good` picks some.

use std::path::{Path, PathBuf};

use fettle_tests::{Bed, Runner, Script};
use serde_json::Value;
use walkdir::WalkDir;

#[test]
fn broken_results_are_caught_and_good_ones_pass() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("results");
    let wanted = std::env::var("CASE").unwrap_or_default();
    let cases: Vec<_> = files(&root)
        .filter(|file| file.ends_with("case.json") && file.to_string_lossy().starts_with(&wanted))
        .collect();
    assert!(!cases.is_empty());

    let misjudged: Vec<_> = std::thread::scope(|scope| {
        let halves = cases.chunks(cases.len().div_ceil(2));
        let workers: Vec<_> = halves
            .map(|half| {
                scope.spawn(|| Vec::from_iter(half.iter().filter(|it| !is_judged_rightly(&root.join(it)))))
            })
            .collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });
    assert!(misjudged.is_empty(), "{misjudged:#?}");
}

fn is_judged_rightly(case_file: &Path) -> bool {
    let case = case_file.parent().unwrap();
    let (job, transcript) = play(case);
    let is_right = match case.parent().unwrap().ends_with("good") {
        true => job["status"] == "applied" && transcript.contains("The page passed its check."),
        false => job["error"]["code"] == "invalid_result",
    };
    let account = transcript.split("Checking the result").last().unwrap();
    println!("{} {}{account}", if is_right { "right" } else { "WRONG" }, case.display());
    is_right
}

/// Has the scripted model deliver the case's result, with no turn to mend it.
fn play(case: &Path) -> (Value, String) {
    let mut bed = Bed::new(Runner::Api);
    let _desktop = bed.add_display();
    bed.settings(&format!("repair_turns = 0\n{}", bed.read(bed.data.join("settings.toml"))));
    // Whatever a case asks of another site goes to the scripted server, which turns it away.
    for name in ["http_proxy", "https_proxy"] {
        bed.set_env(name, bed.model.url());
    }
    bed.set_env("no_proxy", "localhost,127.0.0.1");

    std::fs::remove_file(bed.project.join("style.css")).unwrap();
    let (before, after) = (case.join("before"), case.join("after"));
    files(&before).for_each(|file| bed.write(&file, std::fs::read(before.join(&file)).unwrap()));
    let deliver = |script: Script, file: PathBuf| {
        let name = file.to_str().unwrap();
        let script = if before.join(name).exists() { script.read(name) } else { script };
        script.write(name, &bed.read(after.join(name)))
    };
    bed.model.play(files(&after).fold(Script::new(), deliver));

    let about: Value = serde_json::from_str(&bed.read(case.join("case.json"))).unwrap();
    let command: &[&str] = match about["job"].as_str().unwrap() {
        "ideas" => &["tweak"],
        "described" => &["tweak", "Add a knob"],
        job => &[job],
    };
    let job = bed.json(&[command, &["--wait"]].concat());
    assert!(!bed.model.requests().is_empty(), "{} was never delivered: {job}", case.display());
    let transcript = bed.fettle(&["jobs", "logs", job["id"].as_str().unwrap()]).stdout;
    (job, transcript)
}

/// Relative to the folder.
fn files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let files =
        WalkDir::new(folder).sort_by_file_name().into_iter().flatten().filter(|it| it.file_type().is_file());
    files.map(move |file| file.path().strip_prefix(folder).unwrap().to_owned())
}
