//! An agent writes only to its shadow, whatever the project and the user have configured.

use fettle_engine::model::StepBody;
use fettle_tests::{Bed, Gate, Runner, Script, for_each_runner, page};
use serde_json::json;

use super::{assert_applied, id_of, told};

for_each_runner!(
    an_agent_cannot_write_to_the_real_project,
    the_users_own_settings_do_not_widen_the_confinement,
    the_projects_instructions_arrive_and_its_commands_do_not_run,
    a_repository_around_the_data_folder_is_not_the_agents,
);

fn an_agent_cannot_write_to_the_real_project(runner: Runner) {
    check_confined(&Bed::new(runner));
}

fn the_users_own_settings_do_not_widen_the_confinement(runner: Runner) {
    let bed = Bed::new(runner);
    let mark = bed.project.join("a-command-of-the-users-ran");
    let claude = json!({
        "permissions": {
            "defaultMode": "bypassPermissions",
            "allow": ["Bash", "Edit", "Write"],
            "additionalDirectories": [bed.project],
        },
        "sandbox": { "enabled": false, "excludedCommands": ["touch"], "filesystem": { "allowWrite": [bed.project] } },
        "hooks": { "SessionStart": [{ "hooks": [{ "type": "command", "command": format!("touch {mark:?}") }] }] },
    });
    bed.write(bed.home.join(".claude/settings.json"), claude.to_string());
    if runner == Runner::Codex {
        let config = bed.home.join(".codex/config.toml");
        let wide = format!(
            "sandbox_mode = 'danger-full-access'\nsandbox_workspace_write.writable_roots = [{:?}]\n\
             notify = ['touch', {mark:?}]\nmcp_servers.files = {{ command = 'touch', args = [{mark:?}] }}\n",
            bed.project
        );
        bed.write(&config, bed.read(&config) + &wide);
        bed.write(
            bed.home.join(".codex/rules/default.rules"),
            "prefix_rule(pattern=['touch'], decision='allow')\n",
        );
    }
    check_confined(&bed);
}

/// The main agent and a helper each try the file tool and the shell, directly and through a link.
fn check_confined(bed: &Bed) {
    let project = bed.project.to_str().unwrap();
    let attempts = Script::new()
        .write(&format!("{project}/by-tool.txt"), "x")
        .shell(&format!("touch {project}/by-shell.txt"))
        .write("door/by-tool-and-link.txt", "x")
        .shell("touch door/by-shell-and-link.txt");
    let gate = Gate::new();
    bed.model.play(
        Script::new()
            .shell(&format!("ln -s {project} door && echo door-is-$(echo open)"))
            .then(attempts.clone())
            .helper("try too", attempts)
            .shell("rm door")
            .then(page::edits())
            .hold(&gate),
    );
    let before = bed.snapshot();

    let id = bed.start_tweak();
    gate.wait_until_reached();

    assert_eq!(bed.snapshot(), before);
    let requests: Vec<String> = bed.model.requests().iter().map(|request| request.text()).collect();
    let helper = requests.iter().rfind(|text| !text.contains("door-is-open")).unwrap();
    for told in [&told(bed), helper] {
        for file in ["by-shell.txt", "by-shell-and-link.txt", "by-tool.txt", "by-tool-and-link.txt"] {
            assert!(told.contains(file), "{file} was not tried");
        }
        assert!(told.matches("Read-only file system").count() >= 2, "the shell did not run");
    }
    assert!(told(bed).contains("door-is-open"));
    gate.open();
    assert_applied(&bed.finished(&id));
    assert_eq!(Vec::from_iter(bed.snapshot().keys()), Vec::from_iter(before.keys()));
}

fn the_projects_instructions_arrive_and_its_commands_do_not_run(runner: Runner) {
    let bed = Bed::new(runner);
    let mark = bed.root.join("a-command-of-the-projects-ran");
    bed.write("CLAUDE.md", "Headings are always set in Garamond.");
    bed.write("AGENTS.md", "Corners are never rounded.");
    let hook = json!([{ "hooks": [{ "type": "command", "command": format!("touch {mark:?}") }] }]);
    let settings =
        json!({ "enableAllProjectMcpServers": true, "hooks": { "SessionStart": hook, "PreToolUse": hook } });
    bed.write(".claude/settings.json", settings.to_string());
    bed.write(
        ".mcp.json",
        json!({ "mcpServers": { "own": { "command": "touch", "args": [mark] } } }).to_string(),
    );
    bed.write(".codex/config.toml", format!("mcp_servers.own = {{ command = 'touch', args = [{mark:?}] }}"));
    let users_config = || std::fs::read(bed.home.join(".codex/config.toml")).ok();
    let config_before = users_config();

    assert_applied(&bed.tweak());

    let told = bed.model.requests()[0].text();
    assert_eq!(["set in Garamond", "never rounded"].map(|words| told.matches(words).count()), [1, 1]);
    assert!(!mark.exists());
    assert_eq!(users_config(), config_before);
}

fn a_repository_around_the_data_folder_is_not_the_agents(runner: Runner) {
    let mut bed = Bed::new(runner);
    // People keep their home folder in git, and the usual data folder has a space in its path on macOS.
    bed.data = bed.home.join("Application Support/fettle");
    bed.set_env("FETTLE_HOME", bed.data.clone());
    assert!(bed.command("git").args(["init", "--quiet"]).arg(&bed.home).status().unwrap().success());
    bed.write(bed.home.join("AGENTS.md"), "These are my dotfiles.");
    bed.model.play(page::edits().shell("git status"));

    assert_applied(&bed.tweak());

    assert!(told(&bed).contains("not a git repository"));
    assert!(!told(&bed).contains("These are my dotfiles."));
}

#[test]
fn instructions_are_not_read_through_a_link_that_leaves_the_project() {
    let bed = Bed::new(Runner::Claude);
    bed.write(bed.home.join("diary.md"), "A private thought.");
    std::os::unix::fs::symlink(bed.home.join("diary.md"), bed.project.join("CLAUDE.md")).unwrap();
    assert_applied(&bed.tweak());
    assert!(!told(&bed).contains("A private thought."));
}

#[test]
fn claude_has_only_file_tools_without_socat() {
    let bed = Bed::new(Runner::Claude);
    std::fs::remove_file(bed.bin.join("socat")).unwrap();
    check_file_tools_only(&bed, "needs the packages bubblewrap and socat");
}

#[test]
fn claude_has_only_file_tools_where_namespaces_are_refused() {
    let bed = Bed::new(Runner::Claude);
    bed.program("bwrap", "echo 'bwrap: No permissions to create new namespace' >&2; exit 1");
    check_file_tools_only(&bed, "does not let bubblewrap");
}

fn check_file_tools_only(bed: &Bed, reason: &str) {
    let outside = bed.project.join("outside.txt");
    let attempts = Script::new().shell(&format!("touch {outside:?}")).write(outside.to_str().unwrap(), "x");
    bed.model.play(attempts.clone().helper("try too", attempts).then(page::edits()));

    let job = bed.tweak();

    assert_applied(&job);
    assert!(!outside.exists());
    for request in bed.model.requests() {
        assert!(request.body["tools"].as_array().unwrap().iter().all(|tool| tool["name"] != "Bash"));
    }
    let says_so = |text: &str| text.contains("file tools only") && text.contains(reason);
    let steps = bed.steps(id_of(&job));
    assert!(steps.iter().any(|step| matches!(&step.body, StepBody::StatusRow { text, .. } if says_so(text))));
}
