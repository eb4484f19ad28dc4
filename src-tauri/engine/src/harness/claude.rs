//! Starting Claude Code, confined to a shadow.

use serde_json::{Value, json};
use tokio::process::Command;

use super::claude_events::ClaudeTurn;

use super::program::{Program, own_folder, read_own_settings, variable};
use super::protocol::{Lenient, Protocol};
use super::{Agent, Opening, Session, failure};
use crate::model::{Result, Runner};
use crate::{RunnerSettings, os};

pub(super) const API_KEY: &str = "ANTHROPIC_API_KEY";
const FILE_TOOLS: &str = "Read,Edit,Write,Glob,Grep,Agent";

/// `--restricted` ignores the user's settings, which could widen the confinement. These parts of them only say
/// how to reach the model, so they are carried over.
const CARRIED_SETTINGS: [&str; 5] =
    ["model", "apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "effortLevel"];
const CARRIED_VARIABLE_PREFIXES: [&str; 15] = [
    "ANTHROPIC_",
    "API_TIMEOUT_MS",
    "AWS_",
    "CLAUDE_CODE_CLIENT_",
    "CLAUDE_CODE_DISABLE_",
    "CLAUDE_CODE_OAUTH_TOKEN",
    "CLAUDE_CODE_USE_",
    "CLOUD_ML_",
    "DISABLE_",
    "GOOGLE_",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "NO_PROXY",
    "NODE_EXTRA_CA_CERTS",
    "VERTEX_",
];

pub async fn configure(mut program: Program, settings: &RunnerSettings) -> Result<Agent> {
    let own = read_own_settings(&own_folder("CLAUDE_CONFIG_DIR", "~/.claude").join("settings.json"));
    let own: Value = serde_json::from_str(&own).unwrap_or_default();
    for (name, value) in own["env"].as_object().into_iter().flatten() {
        if CARRIED_VARIABLE_PREFIXES.iter().any(|prefix| name.to_uppercase().starts_with(prefix)) {
            let value = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            program.environment.insert(name.clone(), Some(value));
        }
    }
    let search_path = program.search_path.clone();
    let (account, shell_obstacle) =
        tokio::join!(choose_account(&mut program, settings), os::sandbox_obstacle(&search_path));

    let mut config = json!({ "disableAllHooks": true });
    if shell_obstacle.is_none() {
        config["sandbox"] = json!({
            "enabled": true,
            "failIfUnavailable": true,
            "autoAllowBashIfSandboxed": true,
            "allowUnsandboxedCommands": false,
        });
    }
    for name in CARRIED_SETTINGS.into_iter().filter(|name| own[name].is_string()) {
        config[name] = own[name].clone();
    }
    let model = settings.model.clone();
    Ok(Agent { start, runner: Runner::Claude, model, program, config, account: account?, shell_obstacle })
}

fn start(agent: &Agent, mut opening: Opening) -> (Command, Box<dyn Protocol>) {
    let tools = if agent.shell_obstacle.is_none() { &format!("{FILE_TOOLS},Bash") } else { FILE_TOOLS };
    let mut command = agent.program.command();
    command
        .args(["--print", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"])
        .arg("--include-partial-messages")
        .args(match &opening.session {
            Session::Passing => Some("--no-session-persistence".to_owned()),
            Session::New => None,
            Session::Resumed { id, .. } => Some(format!("--resume={id}")),
        })
        .args(["--permission-mode", "acceptEdits", "--permission-prompts", "none"])
        .args(["--restricted", "--strict-mcp-config", "--tools", tools])
        .args(["--settings", &agent.config.to_string()])
        .args(agent.model.as_ref().map(|model| format!("--model={model}")))
        // Helpers in the background would outlast the turn's result.
        .env("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS", "1");
    opening.add_guidance(&[]);
    (command, Box::new(ClaudeTurn::new(opening)))
}

/// Claude Code prefers an inherited key to a signed-in account, so the key is withheld unless it is to pay.
async fn choose_account(program: &mut Program, settings: &RunnerSettings) -> Result<String> {
    let inherited_key = variable(API_KEY).is_some() && !program.environment.contains_key(API_KEY);
    let mut without_key = program.clone();
    if inherited_key {
        without_key.environment.insert(API_KEY.to_owned(), None);
    }
    if !(inherited_key && settings.prefer_api_key)
        && let Some(account) = signed_in_account(&without_key).await?
    {
        *program = without_key;
        return Ok(account);
    }
    if inherited_key {
        Ok(super::payer::key_account(API_KEY))
    } else {
        Err(failure::signed_out(Runner::Claude))
    }
}

async fn signed_in_account(program: &Program) -> Result<Option<String>> {
    let output = program.ask(&["auth", "status"]).await?;
    let status: Value = serde_json::from_slice(&output.stdout)
        .map_err(|_| failure::broken(Runner::Claude, &String::from_utf8_lossy(&output.stderr)))?;
    let account = match (status["email"].string(), status["apiProvider"].text(), status["authMethod"].text())
    {
        (_, provider, _) if !matches!(provider, "firstParty" | "") => format!("Your {provider} account"),
        (_, _, "api_key" | "api_key_helper") => "The API key that Claude Code is set up with".to_owned(),
        (Some(email), ..) => format!("The Claude account of {email}"),
        (None, ..) => "Your Claude account".to_owned(),
    };
    Ok((status["loggedIn"] == true).then_some(account))
}
