//! Choosing a runner and the other settings, in the real window.

use fettle_engine::Settings;
use fettle_tests::window::{Window, key};
use fettle_tests::{Bed, Runner};

fn saved(bed: &Bed) -> Settings {
    Settings::load(&bed.data.join("settings.toml")).unwrap()
}

#[test]
fn the_first_start_offers_only_runners_that_are_ready() {
    let bed = Bed::new(Runner::Claude);
    let window = Window::start(&bed, &[]);
    window.see("Billed to the API key in ANTHROPIC_API_KEY");
    window.see("Codex is not installed.");
    window.see_control("button", "Copy npm install");
    window.see_control("radio", "Claude Code");
    assert!(!window.has_control("radio", "Codex"));
    window.screenshot("first-start");

    std::os::unix::fs::symlink(fettle_tests::pinned_cli(Runner::Codex), bed.bin.join("codex")).unwrap();
    bed.configure_codex("");
    window.click("button", "Check again");
    window.see_control("button", "Copy codex login");
    assert!(!window.has_control("radio", "Codex"));

    let provider = format!("{{ name = 'Scripted', base_url = '{}/v1' }}", bed.model.url());
    bed.configure_codex(&format!("model_provider = 'own'\nmodel_providers.own = {provider}"));
    window.click("button", "Check again");
    window.click("radio", "Codex");
    window.click("button", "Use Codex");
    window.see_no("Choose a runner");
    assert_eq!(saved(&bed).runner, Some(Runner::Codex));
}

#[test]
fn with_no_runner_the_page_still_works_and_the_question_can_be_put_off() {
    let bed = Bed::with_knobs();
    let window = Window::open(&bed);
    window.see("Claude Code is not installed.");
    assert!(!window.has_control("button", "Use "));
    window.click("button", "Tweaks");
    window.drag("Breathing room", 1.0);
    window.see_in_preview("props.air", 2);

    window.click("button", "Not now");
    window.see_no("Choose a runner");
    assert_eq!(saved(&bed), Settings::default());
}

#[test]
fn each_setting_is_saved_as_it_is_changed_and_nonsense_is_not() {
    let bed = Bed::new(Runner::Claude);
    let window = Window::open(&bed);
    window.click("button", "Not now");
    window.click("button", "Settings");
    window.click("radio", "Claude Code");
    window.click("switch", "Claude Code: Prefer an API key");
    let typed =
        [("Tweak timeout", "1.5"), ("Jobs at once", "2"), ("Jobs at once", "0"), ("History limit", "0,5")];
    for (name, text) in typed {
        window.fill(name, text);
        window.press(&[key::ENTER]);
    }

    let mut wanted = Settings {
        runner: Some(Runner::Claude),
        tweak_timeout_seconds: 90,
        parallel_jobs: 2,
        store_limit_mb: 512,
        ..Settings::default()
    };
    wanted.claude.prefer_api_key = true;
    window.wait("the settings to be saved", || (saved(&bed) == wanted).then_some(()));
    window.screenshot("settings");
}

#[test]
fn the_first_start_finds_a_local_server_and_keeps_its_key_in_the_keychain() {
    let mut bed = Bed::without_runner();
    bed.set_env("FETTLE_LOCAL_SERVERS", format!("Ollama={}", bed.model.url()));
    bed.model.publish("/v1/models", serde_json::json!({ "data": [{ "id": "large" }, { "id": "small" }] }));
    let window = Window::open(&bed);
    let _keychain = window.start_keychain(&bed);
    window.see("has 2 models, and none is chosen");
    window.screenshot("first-start-local");

    window.evaluate(
        "((menu) => { menu.value = 'small'; menu.dispatchEvent(new Event('change', { bubbles: true })); })\
         (document.querySelector('.runners select'))",
    );
    window.see("No key is sent");
    window.fill("Server key", "typed-in-the-window");
    window.press(&[key::ENTER]);
    window.see("Billed to the API key in your keychain");
    window.click("button", "Use this model");
    window.see_no("Choose a runner");

    window.click("button", "Tweaks");
    window.click("button", "Ideas");
    window.see("Added 2 knobs");
    let request = &bed.model.requests()[0];
    assert_eq!(
        (request.credential.as_str(), &request.body["model"]),
        ("typed-in-the-window", &"small".into())
    );
    assert!(!bed.has_stored("typed-in-the-window"));

    window.click("button", "Settings");
    window.see_control("button", "Forget key");
    window.screenshot("settings-local");

    // A key that is meant for a refused address does not take the place of this one.
    let refused = format!("{}/other?version=1", bed.model.url());
    for (field, text) in [("Server address", refused.as_str()), ("Server key", "$OTHER_KEY")] {
        window.fill(field, text);
        window.press(&[key::ENTER]);
        window.see("An address cannot hold");
    }
    window.fill("Server address", &bed.model.url());
    window.press(&[key::ENTER]);
    window.see_control("button", "Forget key");
    assert!(saved(&bed).api.keys.values().all(|source| source.variable().is_none()));
    window.click("button", "Forget key");
    window.see("No key is sent");
    window.click("switch", "Merge when clean");
    window.wait("the settings to be saved", || saved(&bed).merge_when_clean.then_some(()));
    assert_eq!((saved(&bed).runner, saved(&bed).api.keys.len()), (Some(Runner::Api), 0));
}
