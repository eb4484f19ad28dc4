//! Turning knobs, and presets.

use fettle_engine::model::*;

use super::App;

#[tauri::command]
pub async fn knobs(app: App<'_>, page: ProjectPath, live: Option<serde_json::Value>) -> Result<PageKnobs> {
    app.window.knobs(&page, live).await
}

#[tauri::command]
pub async fn set_draft(
    app: App<'_>,
    page: ProjectPath,
    name: String,
    value: Option<KnobValue>,
) -> Result<()> {
    app.engine.set_draft(&app.window.project()?, &page, &name, value).await
}

#[tauri::command]
pub async fn reset_drafts(app: App<'_>, page: ProjectPath) -> Result<()> {
    app.engine.reset_drafts(&app.window.project()?, &page).await
}

#[tauri::command]
pub async fn save_drafts(app: App<'_>, page: ProjectPath) -> Result<Option<Entry>> {
    app.engine.save_drafts(&app.window.project()?, &page).await
}

#[tauri::command]
pub async fn serve_values(app: App<'_>, page: ProjectPath, values: Vec<(String, KnobValue)>) -> Result<()> {
    app.window.serve_values(&page, &values).await
}

#[tauri::command]
pub async fn presets(app: App<'_>, page: ProjectPath) -> Result<Vec<Preset>> {
    app.engine.presets(&app.window.project()?, &page).await
}

#[tauri::command]
pub async fn save_preset(app: App<'_>, page: ProjectPath, preset: Preset) -> Result<()> {
    app.engine.save_preset(&app.window.project()?, &page, preset).await
}

#[tauri::command]
pub async fn apply_preset(
    app: App<'_>,
    page: ProjectPath,
    name: String,
    live: Option<serde_json::Value>,
) -> Result<Vec<String>> {
    app.engine.apply_preset(&app.window.project()?, &page, &name, live).await
}

#[tauri::command]
pub async fn rename_preset(app: App<'_>, page: ProjectPath, old: String, new: String) -> Result<()> {
    app.engine.rename_preset(&app.window.project()?, &page, &old, &new).await
}

#[tauri::command]
pub async fn delete_preset(app: App<'_>, page: ProjectPath, name: String) -> Result<()> {
    app.engine.delete_preset(&app.window.project()?, &page, &name).await
}
