//! Builds `ui/` into `OUT_DIR`, so that plain `cargo build` and `cargo install` give a whole program.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

fn main() -> ExitCode {
    match build() {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            println!("cargo::error={message}");
            ExitCode::FAILURE
        }
    }
}

fn build() -> Result<(), String> {
    let ui = Path::new("../../ui");
    let out = PathBuf::from(std::env::var_os("OUT_DIR").ok_or("Cargo did not set OUT_DIR.")?).join("ui");
    watch_sources(ui).map_err(|error| format!("Could not list ui/: {error}."))?;

    if packages_are_stale(ui) {
        run(npm(ui).args(["ci", "--include=dev", "--no-audit", "--no-fund"]))?;
    }
    run(npm(ui).args(["run", "build", "--", "--outDir"]).arg(out))
}

/// Names each entry of `ui/` rather than the folder, which holds `node_modules` and so changes with each build.
fn watch_sources(ui: &Path) -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=sample");
    println!("cargo::rerun-if-changed=../../icons");
    for entry in ui.read_dir()? {
        let entry = entry?;
        if !matches!(entry.file_name().to_str(), Some("node_modules" | "dist")) {
            println!("cargo::rerun-if-changed={}", entry.path().display());
        }
    }
    Ok(())
}

/// npm writes `node_modules/.package-lock.json` as the last step of an install.
fn packages_are_stale(ui: &Path) -> bool {
    let modified = |file: &str| ui.join(file).metadata().and_then(|metadata| metadata.modified()).ok();
    modified("node_modules/.package-lock.json") < modified("package-lock.json")
}

fn npm(folder: &Path) -> Command {
    let mut command = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    // Cargo reads a build script's standard output as instructions.
    command.current_dir(folder).stdout(std::io::stderr());
    command
}

fn run(npm: &mut Command) -> Result<(), String> {
    match npm.status() {
        Ok(status) if status.success() => Ok(()),
        Ok(_) => Err("npm could not build Fettle's interface. It needs Node 20.19 or newer.".into()),
        Err(error) => Err(format!(
            "Building Fettle's interface needs Node, and npm could not be started ({error}). \
             Install Node 20.19 or newer from https://nodejs.org and try again."
        )),
    }
}
