//! Starts the person's editor.

use std::process::Stdio;

use fettle_engine::model::{IoContext, ProjectPath, Result};
use tauri::{AppHandle, Manager};
use tauri_plugin_shell::ShellExt;

use crate::session::Session;

pub async fn open(app: &AppHandle, path: &ProjectPath) -> Result<()> {
    let Session { engine, window, .. } = app.state::<Session>().inner();
    let (editor, file) = engine.editor_for(&window.project()?, path).await?;
    let command: std::process::Command = app.shell().command(&editor).arg(file).into();
    // The editor outlives Fettle, so it shares neither a pipe nor a terminal's Ctrl+C with it.
    let mut command = tokio::process::Command::from(command);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0);
    command.spawn().map(drop).or_cannot("start", editor.display())
}
