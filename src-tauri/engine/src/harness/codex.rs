//! Starting Codex's app-server, confined to a shadow.

use serde_json::{Value, json};
use tokio::process::Command;

use super::codex_events::CodexTurn;

use super::program::{Program, own_folder, read_own_settings, variable};
use super::protocol::{Lenient, Protocol};
use super::{Agent, Opening, Session, failure};
use crate::RunnerSettings;
use crate::model::{Result, Runner};

pub(super) const API_KEYS: [&str; 2] = ["CODEX_API_KEY", "OPENAI_API_KEY"];

/// The first four run programs outside the sandbox. The last never gives up on a refused connection.
const DISABLED_FEATURES: [&str; 5] =
    ["hooks", "plugins", "apps", "computer_use", "unbounded_connection_retries"];

pub async fn configure(mut program: Program, settings: &RunnerSettings) -> Result<Agent> {
    let home = own_folder("CODEX_HOME", "~/.codex");
    let own: Value =
        toml_edit::de::from_str(&read_own_settings(&home.join("config.toml"))).unwrap_or_default();
    // Codex runs a command outside its sandbox if the user once chose "always allow" for it, unless the sandbox
    // also hides something. Hiding those very rules keeps every command inside.
    let rules = home.join("rules").to_string_lossy().into_owned();
    let filesystem = json!({ ":root": "read", ":workspace_roots": { ".": "write" }, rules: "deny" });
    let mut config = json!({
        // A profile of Fettle's own takes nothing from the user's, which could be wider.
        "default_permissions": "fettle_shadow",
        "permissions": { "fettle_shadow": { "filesystem": filesystem, "network": { "enabled": false } } },
        "notify": [],
        // The shadow is the whole project, whatever repository lies around the data folder.
        "project_root_markers": [],
    });
    for (server, _) in own["mcp_servers"].as_object().into_iter().flatten() {
        config["mcp_servers"][server] = json!({ "enabled": false });
    }
    let account = choose_account(&mut program, settings, &own, &mut config).await?;
    let model = settings.model.clone();
    Ok(Agent { start, runner: Runner::Codex, model, program, config, account, shell_obstacle: None })
}

fn start(agent: &Agent, mut opening: Opening) -> (Command, Box<dyn Protocol>) {
    let mut command = agent.program.command();
    command.arg("app-server");
    for feature in DISABLED_FEATURES {
        // Unlike `--disable`, this form is accepted by a release that does not know the feature.
        command.args(["--config", &format!("features.{feature}=false")]);
    }
    let mut thread = json!({
        "approvalPolicy": "never",
        "model": agent.model,
        "developerInstructions": opening.prompt.system,
        "config": agent.config,
    });
    // Naming a `cwd` makes Codex trust a `.codex` folder there. No shadow starts with one, but it is named only
    // where it must be: a thread that is resumed would otherwise work in its old folder.
    if let Session::Resumed { id, .. } = &opening.session {
        (thread["threadId"], thread["cwd"], thread["excludeTurns"]) =
            (json!(id), json!(opening.folder), json!(true));
    } else {
        thread["ephemeral"] = json!(opening.session == Session::Passing);
    }
    opening.add_guidance(&["AGENTS.md"]);
    (command, Box::new(CodexTurn::new(thread, opening)))
}

async fn choose_account(
    program: &mut Program,
    settings: &RunnerSettings,
    own: &Value,
    config: &mut Value,
) -> Result<String> {
    if let Some(provider) = own["model_provider"].string().filter(|provider| provider != "openai") {
        let details = &own["model_providers"][&provider];
        // The person has told Codex itself to use this variable, so it is not withheld.
        program.environment.remove(details["env_key"].text());
        let name = details["name"].string().unwrap_or(provider);
        return Ok(format!("Your own provider, {name}"));
    }
    let key = API_KEYS
        .into_iter()
        .find(|name| variable(name).is_some() && !program.environment.contains_key(*name));
    if !(key.is_some() && settings.prefer_api_key)
        && let Some(account) = signed_in_account(program).await?
    {
        return Ok(account.to_owned());
    }
    let key = key.ok_or_else(|| failure::signed_out(Runner::Codex))?;
    // The app-server takes a key from the environment only for a provider that names the variable.
    let endpoint = own["openai_base_url"].string().or_else(|| variable("OPENAI_BASE_URL"));
    config["model_provider"] = json!("inherited_key");
    config["model_providers"]["inherited_key"] = json!({
        "name": "OpenAI",
        "base_url": endpoint.as_deref().unwrap_or("https://api.openai.com/v1"),
        "wire_api": "responses",
        "env_key": key,
    });
    Ok(super::payer::key_account(key))
}

async fn signed_in_account(program: &Program) -> Result<Option<&'static str>> {
    let output = program.ask(&["login", "status"]).await?;
    let words = String::from_utf8_lossy(&output.stderr);
    match output.status.success() {
        true if words.contains("API key") => Ok(Some("The API key that Codex is set up with")),
        true => Ok(Some("Your ChatGPT account")),
        false if words.contains("Not logged in") => Ok(None),
        false => Err(failure::broken(Runner::Codex, &words)),
    }
}
