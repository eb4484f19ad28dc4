//! Opening a project, and showing its pages.

use std::path::PathBuf;

use fettle_engine::model::*;
use tauri::ipc::Channel;
use tauri::{AppHandle, WebviewWindow};

use super::App;
use crate::dialogs;
use crate::editor;

#[tauri::command]
pub async fn subscribe(app: App<'_>, channel: Channel<Notice>) -> Result<()> {
    app.subscriber.send_replace(Some(channel));
    // An interface that was loaded again knows nothing of what the last one showed.
    app.window.close_stages().await;
    Ok(())
}

#[tauri::command]
pub async fn start_error(app: App<'_>) -> Result<Option<Error>> {
    Ok(app.start_error.lock().await.take())
}

#[tauri::command]
pub async fn current_project(app: App<'_>) -> Result<Option<OpenProject>> {
    Ok(app.window.current())
}

#[tauri::command]
pub async fn open_project(app: App<'_>, path: PathBuf) -> Result<OpenProject> {
    app.window.open(&path).await
}

#[tauri::command]
pub async fn pick_project(app: App<'_>, parent: WebviewWindow) -> Result<Option<OpenProject>> {
    let Some(folder) = dialogs::pick_folder(&parent).await else { return Ok(None) };
    app.window.open(&folder).await.map(Some)
}

#[tauri::command]
pub async fn open_sample(app: App<'_>) -> Result<OpenProject> {
    app.window.open(&app.engine.create_sample(fettle_assets::sample_files()).await?).await
}

#[tauri::command]
pub async fn close_project(app: App<'_>) -> Result<()> {
    app.window.close().await
}

#[tauri::command]
pub async fn recent_projects(app: App<'_>) -> Result<Vec<RecentProject>> {
    app.engine.recent_projects().await
}

#[tauri::command]
pub async fn forget_project(app: App<'_>, path: PathBuf) -> Result<()> {
    app.engine.forget_project(&path).await
}

#[tauri::command]
pub async fn arrive(app: App<'_>, address: String) -> Result<Route> {
    app.window.arrive(address).await
}

#[tauri::command]
pub async fn offers(app: App<'_>) -> Result<Offers> {
    app.window.offers().await
}

#[tauri::command]
pub async fn choose_setup(app: App<'_>, setup: Setup, in_workspace: bool) -> Result<()> {
    app.window.choose_setup(setup, in_workspace).await
}

#[tauri::command]
pub async fn restart_server(app: App<'_>) -> Result<()> {
    app.window.restart_server().await;
    Ok(())
}

#[tauri::command]
pub async fn server_log(app: App<'_>) -> Result<String> {
    Ok(app.window.server_log())
}

#[tauri::command]
pub async fn installation(app: App<'_>) -> Result<Option<Installation>> {
    Ok(app.window.installation())
}

#[tauri::command]
pub async fn install(app: App<'_>) -> Result<()> {
    app.window.install();
    Ok(())
}

#[tauri::command]
pub async fn dismiss_installation(app: App<'_>) -> Result<()> {
    app.window.dismiss_installation();
    Ok(())
}

#[tauri::command]
pub async fn stuck_address(app: App<'_>) -> Result<Option<String>> {
    app.window.stuck_address().await
}

#[tauri::command]
pub async fn refresh_routes(app: App<'_>) -> Result<()> {
    app.window.refresh_routes().await
}

#[tauri::command]
pub async fn forget_stuck(app: App<'_>) -> Result<()> {
    app.window.forget_stuck().await
}

#[tauri::command]
pub async fn open_in_editor(app: AppHandle, path: ProjectPath) -> Result<()> {
    editor::open(&app, &path).await
}
