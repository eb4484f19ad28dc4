//! The settings, and the choice of a runner.

use fettle_engine::Settings;
use fettle_engine::model::*;

use super::App;

#[tauri::command]
pub async fn settings(app: App<'_>) -> Result<Settings> {
    app.engine.settings()
}

#[tauri::command]
pub async fn save_settings(app: App<'_>, settings: Settings) -> Result<()> {
    app.engine.save_settings(&settings)
}

#[tauri::command]
pub async fn choose_runner(app: App<'_>, runner: Runner) -> Result<RunnerStatus> {
    app.engine.choose_runner(Some(runner)).await
}

#[tauri::command]
pub async fn change_endpoint(app: App<'_>, change: EndpointChange) -> Result<()> {
    app.engine.change_endpoint(change).await
}

#[tauri::command]
pub async fn runners(app: App<'_>) -> Result<Vec<RunnerStatus>> {
    app.engine.runners().await
}
