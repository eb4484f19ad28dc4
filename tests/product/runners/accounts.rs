//! Who pays.

use fettle_tests::{Bed, Gate, Runner, Script, for_each_runner};
use serde_json::json;

use super::{assert_applied, assert_tweak_fails};

for_each_runner!(
    an_inherited_key_pays_with_no_login,
    a_login_pays_before_an_inherited_key,
    a_setting_prefers_the_key,
    an_endpoints_key_never_pays
);

const LOGIN: &str = "made-up-login";

fn an_inherited_key_pays_with_no_login(runner: Runner) {
    assert_pays(&with_inherited_key(runner), Bed::API_KEY);
}

fn a_login_pays_before_an_inherited_key(runner: Runner) {
    assert_pays(&signed_in(runner), LOGIN);
}

fn a_setting_prefers_the_key(runner: Runner) {
    let bed = signed_in(runner);
    bed.settings(&format!("{runner}.prefer_api_key = true"));
    assert_pays(&bed, Bed::API_KEY);
}

fn an_endpoints_key_never_pays(runner: Runner) {
    let bed = with_inherited_key(runner);
    let name = if runner == Runner::Claude { "ANTHROPIC_API_KEY" } else { "OPENAI_API_KEY" };
    bed.settings(&format!("runner = '{runner}'\napi.keys = {{ '{}/other' = '${name}' }}", bed.model.url()));
    assert_tweak_fails(&bed, "runner_signed_out", "not signed in", "in a terminal");
    assert!(bed.model.requests().is_empty());
}

#[test]
fn another_commands_key_never_pays() {
    let (mut bed, gate) = (Bed::new(Runner::Claude), Gate::new());
    bed.model.play(Script::new().hold(&gate));
    bed.start_tweak();
    gate.wait_until_reached();
    bed.set_env("ANTHROPIC_API_KEY", "made-up-other");
    let second = bed.start_tweak();
    gate.open();
    let message = bed.finished(&second)["error"]["message"].to_string();
    assert!(message.contains("a different ANTHROPIC_API_KEY"), "{message}");
}

#[test]
fn an_endpoint_and_key_in_claudes_own_settings_work() {
    let mut bed = Bed::new(Runner::Claude);
    bed.env.retain(|name, _| !name.starts_with("ANTHROPIC_"));
    let env = json!({ "ANTHROPIC_BASE_URL": bed.model.url(), "ANTHROPIC_API_KEY": "made-up-setting" });
    bed.write(bed.home.join(".claude/settings.json"), json!({ "env": env }).to_string());
    assert_pays(&bed, "made-up-setting");
}

#[test]
fn claudes_own_key_helper_works() {
    let mut bed = Bed::new(Runner::Claude);
    bed.env.remove("ANTHROPIC_API_KEY");
    bed.write(
        bed.home.join(".claude/settings.json"),
        json!({ "apiKeyHelper": "echo made-up-helper" }).to_string(),
    );
    assert_pays(&bed, "made-up-helper");
}

fn with_inherited_key(runner: Runner) -> Bed {
    let mut bed = Bed::new(runner);
    bed.configure_codex(&format!("openai_base_url = '{}/v1'", bed.model.url()));
    bed.set_env("OPENAI_API_KEY", Bed::API_KEY);
    bed
}

fn signed_in(runner: Runner) -> Bed {
    let bed = with_inherited_key(runner);
    let year_2100 = 4_102_444_800_000_u64;
    let claude = json!({ "accessToken": LOGIN, "expiresAt": year_2100, "scopes": ["user:inference"] });
    bed.write(bed.home.join(".claude/.credentials.json"), json!({ "claudeAiOauth": claude }).to_string());
    bed.write(bed.home.join(".codex/auth.json"), json!({ "OPENAI_API_KEY": LOGIN }).to_string());
    bed
}

#[track_caller]
fn assert_pays(bed: &Bed, credential: &str) {
    assert_applied(&bed.tweak());
    let mut used: Vec<String> = bed.model.requests().into_iter().map(|request| request.credential).collect();
    used.dedup();
    assert_eq!(used, [credential]);
}
