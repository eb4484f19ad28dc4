//! `setup` and `doctor`.

use fettle_tests::{Bed, Outcome, Runner, Terminal};
use serde_json::json;

#[test]
fn the_picker_saves_the_runner_that_is_pointed_at() {
    let mut bed = Bed::new(Runner::Claude);
    bed.install(Runner::Codex);
    let terminal = Terminal::run(&bed, 80, "setup");
    terminal.see("› Claude Code  ready\n    Paid by: The API key in ANTHROPIC_API_KEY");
    terminal.press("Down");
    terminal.see("› Codex  ready\n    Paid by: Your own provider, Scripted");
    terminal.press("Enter");
    let shown = terminal.see("exit 0");
    assert!(shown.contains("✓ Codex will do your jobs.") && !shown.contains("Claude Code"), "{shown}");
    assert_eq!(saved(&bed).as_deref(), Some("runner = \"codex\"\n"));
    assert_eq!(bed.json(&["jobs"]), json!([]));
    assert!(bed.model.requests().is_empty());
}

#[test]
fn the_picker_passes_over_a_runner_that_is_not_ready() {
    let bed = Bed::new(Runner::Codex);
    let terminal = Terminal::run(&bed, 100, "setup");
    let shown = terminal.see("› Codex");
    for text in ["Claude Code  not ready", "is not installed", "`npm install -g @anthropic-ai/claude-code`"] {
        assert!(shown.contains(text), "{shown}");
    }
    terminal.press("Up");
    terminal.see("› Built-in");
    terminal.press("Down");
    terminal.press("Enter");
    terminal.see("exit 0");
    assert_eq!(saved(&bed).as_deref(), Some("runner = \"codex\"\n"));
}

#[test]
fn the_picker_saves_nothing_when_it_is_left() {
    let bed = Bed::new(Runner::Codex);
    let terminal = Terminal::run(&bed, 80, "setup");
    terminal.see("› Codex");
    terminal.press("Escape");
    terminal.see("Nothing was changed.\nexit 1");
    assert_eq!(saved(&bed), None);
}

#[test]
fn the_builtin_runner_is_always_ready_and_saved_only_when_it_is_named() {
    let bed = Bed::without_runner();
    let report = bed.fettle(&["doctor", "--json"]).success().json();
    assert_eq!((&report["runner"], &report["runners"][3]["problem"]), (&json!("builtin"), &json!(null)));
    assert!(bed.fettle(&["setup", "--yes"]).stderr.contains("`npm install -g @openai/codex`"));
    assert_eq!(saved(&bed), None);
    assert!(bed.fettle(&["setup", "--runner", "builtin"]).success().stdout.contains("Paid by: Nobody"));
    assert_eq!(saved(&bed).as_deref(), Some("runner = \"builtin\"\n"));
}

#[test]
fn flags_save_only_a_runner_that_is_ready() {
    let mut bed = Bed::new(Runner::Claude);
    bed.env.remove("ANTHROPIC_API_KEY");
    let refusals: [(&[&str], i32, &str); 4] = [
        (&["setup", "--yes"], 1, "`claude auth login`"),
        (&["setup", "--runner", "claude"], 1, "`claude auth login`"),
        (&["setup", "--yes", "--runner", "codex"], 1, "`npm install -g @openai/codex`"),
        (&["setup"], 2, "`fettle setup --yes`"),
    ];
    for (arguments, status, fix) in refusals {
        let Outcome { code, stderr, .. } = bed.fettle(arguments);
        assert!(code == Some(status) && stderr.contains(fix), "{arguments:?}: {code:?} {stderr}");
        assert_eq!(saved(&bed), None);
    }

    // A Codex with a provider of its own needs no sign-in.
    bed.install(Runner::Codex);
    assert_eq!(bed.json(&["setup", "--yes"])["account"], "Your own provider, Scripted");
    assert_eq!(saved(&bed).as_deref(), Some("runner = \"codex\"\n"));
}

#[test]
fn a_broken_choice_is_not_replaced_and_still_gets_a_job_that_explains() {
    let bed = Bed::new(Runner::Codex);
    bed.settings("runner = 'claude'");
    for arguments in [&["setup", "--yes"][..], &["doctor"]] {
        assert_eq!(bed.fettle(arguments).code, Some(1), "{arguments:?}");
    }
    let attached = bed.fettle(&["jobs", "attach", &bed.start_tweak()]);
    assert_eq!(attached.code, Some(1));
    assert!(
        attached.stdout.contains("✗ Claude Code is not installed.\n  Install it with `npm"),
        "{attached:?}"
    );
}

#[test]
fn doctor_reports_versions_sandbox_and_folders() {
    let bed = Bed::new(Runner::Codex);
    let report = bed.fettle(&["doctor", "--json"]).success().json();
    assert_eq!((&report["runner"], &report["data_folder"]), (&json!("codex"), &json!(bed.data)));
    assert_eq!(report["runners"][0]["problem"]["code"], "runner_missing");
    let printed = bed.fettle(&["doctor"]).success().stdout;
    let codex = &report["runners"][1];
    for fact in [&report["settings_file"], &codex["version"], &codex["sandbox"], &codex["account"]] {
        assert!(printed.contains(fact.as_str().unwrap()), "{printed}");
    }
}

#[test]
fn a_typo_in_the_settings_is_named_by_its_line_and_left_alone() {
    let (bed, typo) = (Bed::new(Runner::Codex), "runner = 'codex'\n[codex]\nmodle = 'small'\n");
    bed.settings(typo);
    for arguments in [&["doctor"][..], &["doctor", "--json"], &["setup", "--runner", "codex"]] {
        let Outcome { code, stdout, stderr } = bed.fettle(arguments);
        assert!(code == Some(1) && (stdout + &stderr).contains("Line 3 of"), "{arguments:?}");
    }
    assert_eq!(saved(&bed).as_deref(), Some(typo));
}

fn saved(bed: &Bed) -> Option<String> {
    std::fs::read_to_string(bed.data.join("settings.toml")).ok()
}
