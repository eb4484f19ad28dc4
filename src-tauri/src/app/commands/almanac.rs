//! Reading the almanac, and queueing the runs that keep it.

use std::path::PathBuf;

use fettle_engine::model::*;
use tauri::WebviewWindow;

use super::App;
use crate::dialogs;

#[tauri::command]
pub async fn almanac(app: App<'_>) -> Result<Option<Almanac>> {
    app.engine.almanac(&app.window.project()?).await
}

#[tauri::command]
pub async fn almanac_page(app: App<'_>, path: ProjectPath) -> Result<String> {
    app.engine.almanac_page(&app.window.project()?, &path).await
}

#[tauri::command]
pub async fn start_almanac(app: App<'_>, guidance: String) -> Result<RunRecord> {
    let project = app.window.project()?;
    app.engine.start_almanac(&project).await?;
    app.engine.queue(&project, RunSpec { guidance: Some(guidance), ..RunSpec::of(Kind::Build) }).await
}

/// With no inputs it is a sync. A relative one is in the project.
#[tauri::command]
pub async fn ingest(app: App<'_>, inputs: Vec<PathBuf>) -> Result<RunRecord> {
    let project = app.window.project()?;
    let inputs = inputs.iter().map(|input| project.root().join(input)).collect();
    app.engine.queue(&project, RunSpec { inputs, ..RunSpec::of(Kind::Ingest) }).await
}

#[tauri::command]
pub async fn garden(app: App<'_>) -> Result<RunRecord> {
    app.engine.queue(&app.window.project()?, RunSpec::of(Kind::Garden)).await
}

#[tauri::command]
pub async fn pick_inputs(parent: WebviewWindow, folders: bool) -> Result<Vec<PathBuf>> {
    Ok(dialogs::pick_inputs(&parent, folders).await)
}
