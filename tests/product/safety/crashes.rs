use std::collections::BTreeSet;
use std::time::Instant;

use fettle_tests::{Bed, Gate, Runner, Script, kill, page, wait_until};

use super::{Held, rounds};

#[test]
fn a_kill_at_every_step_of_apply_undo_and_redo_leaves_the_project_whole() {
    let held = Held::new(1);
    for (args, outcomes) in [
        (&held.apply()[..], ["applied", "failed"]),
        (&["undo"], ["applied", "undone"]),
        (&["redo"], ["applied", "undone"]),
    ] {
        let mut seen = BTreeSet::new();
        for step in (1..).take_while(|&step| held.kill_at(args, step)) {
            seen.insert(held.check_whole(&format!("{args:?} killed at step {step}")));
            held.rewind();
        }
        assert_eq!(Vec::from_iter(seen), outcomes);
        held.check_whole("not killed");
        held.checkpoint();
    }
}

/// Leaves an apply killed with every file swapped and nothing recorded.
fn kill_with_all_swapped(held: &Held) {
    kill_once(held, || {
        let found = held.bed.snapshot();
        held.after.iter().all(|(path, content)| found.get(path) == Some(content))
    });
}

/// Leaves an apply killed at the first step by which `is_swapped` holds.
fn kill_once(held: &Held, is_swapped: impl Fn() -> bool) {
    for step in 1.. {
        held.rewind();
        // The rewound folder is a new one, which Fettle must have seen to know it again after a move.
        held.bed.fettle(&["history"]).success();
        assert!(held.kill_at(&held.apply(), step));
        if is_swapped() {
            return;
        }
    }
}

#[test]
fn a_kill_at_every_step_of_the_recovery_is_recovered_from_too() {
    let held = Held::new(1);
    kill_with_all_swapped(&held);
    held.checkpoint();
    for step in (1..).take_while(|&step| held.kill_at(&["jobs"], step)) {
        assert_eq!(held.check_whole(&format!("recovery killed at step {step}")), "failed");
        held.rewind();
    }
    // The result is still there to be applied.
    held.bed.fettle(&held.apply()).success();
    assert_eq!(held.check_whole("applied after all"), "applied");
}

#[test]
fn edits_made_between_a_kill_and_the_next_start_are_kept() {
    let held = Held::new(2);
    let edit = |name: &str, old: &str| held.bed.write(name, held.bed.read(name).replacen(old, "mine", 1));
    for step in (1..).take_while(|&step| held.kill_at(&held.apply(), step)) {
        // Another line than the job's, the job's own line, and a new file.
        edit("parts/0.css", "b {");
        edit("parts/1.css", "a {");
        held.bed.write("mine.txt", "mine");
        let same_line = held.bed.read("parts/1.css");

        let is_applied = held.status() == "applied";
        let mut found = held.bed.snapshot();
        let mut expected = if is_applied { held.after.clone() } else { held.before.clone() };
        let other_line =
            format!("a {{ {}: 0 }}\n\nmine top: 0 }}\n", if is_applied { "left" } else { "top" });
        for (name, text) in [("parts/0.css", &*other_line), ("parts/1.css", &same_line), ("mine.txt", "mine")]
        {
            assert_eq!(held.bed.read(name), text, "killed at step {step}");
            found.remove(std::path::Path::new(name));
            expected.remove(std::path::Path::new(name));
        }
        assert_eq!(found, expected, "killed at step {step}");
        held.rewind();
    }
}

#[test]
fn a_killed_apply_is_rolled_back_without_its_staging_folder() {
    let held = Held::new(1);
    kill_with_all_swapped(&held);
    held.shell("rm -r site/.fettle-*");
    assert_eq!(held.check_whole("cleaned"), "failed");
}

#[test]
fn a_project_moved_after_a_kill_is_mended_in_its_new_place() {
    let mut held = Held::new(1);
    kill_with_all_swapped(&held);
    held.shell("mv site moved");
    held.bed.project = held.bed.root.join("moved");
    assert_eq!(held.bed.json(&["jobs"])[0]["id"], held.id);
    assert_eq!(held.check_whole("moved"), "failed");
    held.bed.fettle(&held.apply()).success();
    held.shell("mv moved site");
    held.bed.project = held.bed.root.join("site");
    held.bed.fettle(&["undo"]).success();
    assert_eq!(held.check_whole("moved back"), "undone");
}

#[test]
fn kills_at_random_instants_never_tear_a_large_apply() {
    let held = Held::new(200);
    let started = Instant::now();
    held.start(&held.apply(), None).wait().unwrap();
    let (mut lasts, mut random) = (started.elapsed(), fastrand::Rng::with_seed(1));
    let (mut kills, mut midway) = (0, 0);
    while kills < rounds(12, 500) {
        held.rewind();
        let mut apply = held.start(&held.apply(), None);
        std::thread::sleep(lasts.mul_f64(random.f64()));
        apply.kill().unwrap();
        // The estimate follows the machine's load, so that kills keep falling over the whole apply.
        let was_killed = apply.wait().unwrap().code().is_none();
        lasts = lasts.mul_f64(if was_killed { 1.01 } else { 0.9 });
        kills += u32::from(was_killed);
        midway += u32::from(![&held.before, &held.after].contains(&&held.bed.snapshot()));
        held.check_whole(&format!("kill {kills}"));
    }
    println!("{kills} kills, {midway} of them with the write under way");
}

#[test]
fn the_next_start_fails_the_interrupted_run_and_resumes_the_queue() {
    let bed = Bed::new(Runner::Claude);
    let gate = Gate::new();
    bed.model.play(page::edits().then(Script::new().hold(&gate)));
    let [interrupted, queued] = [bed.start_tweak(), bed.start_tweak()];
    gate.wait_until_reached();
    let before = bed.snapshot();
    bed.processes().iter().filter(|process| process.is_fettle()).for_each(|worker| kill(worker.id));
    wait_until("the runner to follow its worker", || bed.processes().is_empty());
    assert_eq!(bed.snapshot(), before);

    let job = bed.json(&["jobs", "show", &interrupted]);
    assert_eq!([&job["status"], &job["error"]["code"]], ["failed", "interrupted"]);
    assert_eq!(bed.finished(&queued)["status"], "applied");
    bed.fettle(&["undo"]).success();
    assert_eq!(bed.json(&["jobs", "retry", &interrupted, "--wait"])["status"], "applied");
}

#[test]
fn an_edit_that_a_killed_apply_anyway_displaced_is_still_in_the_history() {
    let held = Held::new(1);
    held.bed.write("parts/0.css", "precious\n");
    assert_eq!(held.bed.json(&held.apply())["status"], "conflict");
    held.checkpoint();
    kill_once(&held, || held.bed.read("parts/0.css").contains("left"));
    held.bed.write("parts/0.css", held.bed.read("parts/0.css").replace("left", "right"));

    assert_eq!(held.status(), "failed");
    held.bed.fettle(&["gc"]).success();
    let kept = &held.bed.json(&["history"])[0];
    assert_eq!(kept["title"], "Your edit to parts/0.css crossed with an interrupted change");
    held.bed.fettle(&["undo", kept["id"].as_str().unwrap()]).success();
    assert_eq!(held.bed.read("parts/0.css"), "precious\n");
}
