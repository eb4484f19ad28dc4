//! Try Fettle by hand with a real runner and no real model.
//!
//! ```sh
//! cargo build --workspace --example scripted_model
//! target/debug/examples/scripted_model claude|codex [PROJECT EDITED_COPY]
//! ```
//!
//! Alone, it offers the standard page and answers every job with the standard tweak. Given two folders, every job
//! makes the project look like the edited copy. It prints the prefix to put before `fettle` or `fettle-app`, and
//! saves what the model was last sent.

use std::path::Path;
use std::process::ExitCode;

use fettle_tests::{Bed, Content, Runner, Script, snapshot};

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let runner = Runner::AGENTS.into_iter().find(|runner| args.first() == Some(&runner.to_string()));
    let (Some(runner), 1 | 3) = (runner, args.len()) else {
        eprintln!("Usage: scripted_model claude|codex [PROJECT EDITED_COPY]");
        return ExitCode::from(2);
    };
    let bed = Bed::new(runner);
    if let [_, project, edited] = &args[..] {
        bed.model.always(replay(Path::new(project), &Path::new(edited).canonicalize().unwrap()));
    } else {
        println!("# The standard page is in {}", bed.project.display());
    }
    let prompt = bed.root.join("last-request.txt");
    println!("# What the model was last sent is in {}", prompt.display());
    let variables: Vec<String> =
        bed.env.iter().map(|(name, value)| format!("{name}={}", quoted(value))).collect();
    println!("env -i DISPLAY=\"$DISPLAY\" XAUTHORITY=\"$XAUTHORITY\" {}", variables.join(" "));

    // Ending by a signal would skip the bed's clean-up.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    runtime.block_on(async {
        let mut interrupt = std::pin::pin!(tokio::signal::ctrl_c());
        while tokio::time::timeout(std::time::Duration::from_millis(500), &mut interrupt).await.is_err() {
            if let Some(request) = bed.model.requests().last() {
                bed.write(&prompt, request.text());
            }
        }
    });
    ExitCode::SUCCESS
}

/// Copying through the shell keeps every byte, which the file tools do not promise.
fn replay(project: &Path, edited: &Path) -> Script {
    let (before, after) = (snapshot(project), snapshot(edited));
    let mut script = Script::new().say("I will make the edits.");
    for (path, content) in after.iter().filter(|(path, _)| !path.starts_with(".git")) {
        if before.get(path) != Some(content) {
            script = script.shell(&match content {
                Content::Folder => format!("mkdir -p {}", quoted(path)),
                _ => format!("cp -P {} {}", quoted(edited.join(path)), quoted(path)),
            });
        }
    }
    for path in before.keys().filter(|path| !path.starts_with(".git") && !after.contains_key(*path)) {
        script = script.shell(&format!("rm -r {}", quoted(path)));
    }
    script.say("The edits are made.")
}

fn quoted(word: impl AsRef<Path>) -> String {
    format!("'{}'", word.as_ref().to_string_lossy().replace('\'', r"'\''"))
}
