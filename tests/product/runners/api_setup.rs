//! Finding a server, choosing a model and keeping a key, from the command line.

use fettle_tests::window::Desktop;
use fettle_tests::{Bed, Keychain, Model, Runner, Terminal, page};
use serde_json::json;

use super::{assert_applied, assert_tweak_fails};

fn with_local_server() -> Bed {
    let mut bed = Bed::without_runner();
    let url = bed.model.url();
    bed.set_env("FETTLE_LOCAL_SERVERS", format!("Other={url}/other,Ollama={url}"));
    let models = json!([{ "id": "small" }, { "id": "nomic-embed-text" }, { "id": "large" }]);
    bed.model.publish("/v1/models", json!({ "data": models }));
    bed
}

#[test]
fn a_local_server_is_found_and_is_used_once_it_is_chosen() {
    let bed = with_local_server();
    let report = bed.fettle(&["doctor"]).success().stdout;
    for text in [
        &format!("Ollama at {}/v1", bed.model.url()),
        "large, small",
        "none is chosen",
        "the built-in runner",
    ] {
        assert!(report.contains(text) && !report.contains("Other at"), "{report}");
    }
    let terminal = Terminal::run(&bed, 100, "setup");
    terminal.see("› Built-in");
    terminal.press("Up");
    terminal.press("Enter");
    terminal.see("Which server?");
    terminal.press("Enter");
    terminal.see("Which key?");
    terminal.press("Enter");
    terminal.see("2  small\nWhich model?");
    terminal.press("2");
    terminal.press("Enter");
    assert!(terminal.see("exit 0").contains("✓ small at http://127.0.0.1"));

    assert_applied(&bed.tweak());
    let request = &bed.model.requests()[0];
    assert_eq!((request.credential.as_str(), &request.body["model"]), ("", &json!("small")));
}

#[test]
fn a_key_stays_with_the_address_that_it_was_given_for() {
    let (mut bed, other) = (Bed::without_runner(), Model::start(page::tweak()));
    bed.set_env("OPENAI_API_KEY", "another-made-up-key");
    let url = bed.model.url();
    let refused = bed.fettle(&["setup", "--address", &url, "--key-variable", "sk-pasted-by-mistake"]);
    assert!(refused.stderr.contains("not the key itself") && !bed.has_stored("by-mistake"), "{refused:?}");
    assert!(bed.fettle(&["setup", "--key-variable", "MY_KEY"]).stderr.contains("MY_KEY, which should hold"));
    bed.set_env("MY_KEY", Bed::API_KEY);
    assert_eq!(bed.json(&["setup", "--runner", "api"])["account"], "The API key in MY_KEY");

    bed.fettle(&["setup", "--address", &other.url()]).success();
    assert_applied(&bed.tweak());
    assert!(other.requests().iter().all(|request| request.credential.is_empty()));
    assert_eq!(bed.json(&["setup", "--address", &url])["account"], "The API key in MY_KEY");
}

#[test]
fn a_key_is_kept_in_the_keychain_and_nowhere_else() {
    let (mut bed, desktop, key) = (Bed::new(Runner::Api), Desktop::start(), "key-for-the-keychain");
    let mut command = bed.command("true");
    let variables = desktop.admit(&mut command).get_envs();
    let (_, bus) = variables.into_iter().find(|(name, _)| *name == "DBUS_SESSION_BUS_ADDRESS").unwrap();
    bed.set_env("DBUS_SESSION_BUS_ADDRESS", bus.unwrap());
    let enter_key = || {
        let script = format!("echo {key} | \"$0\" setup --key-stdin 2>&1");
        let output =
            bed.command("sh").args(["-c", &script]).arg(fettle_tests::built_program("fettle")).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    assert!(enter_key().contains("keychain is locked, or there is none"));

    let keychain = Keychain::start(&bed, &desktop);
    assert!(enter_key().contains("The API key in your keychain"));
    bed.model.play(page::edits());
    assert_applied(&bed.tweak());
    assert_eq!(bed.model.requests()[0].credential, key);
    assert!(!bed.has_stored(key));

    drop(keychain);
    assert_tweak_fails(&bed, "runner_signed_out", "keychain is locked", "Unlock it");
}
