//! What Fettle wrote, and the room that it takes.

use fettle_engine::model::*;

use super::App;

#[tauri::command]
pub async fn history(app: App<'_>, limit: u32) -> Result<Vec<Entry>> {
    app.engine.history(&app.window.project()?, limit).await
}

#[tauri::command]
pub async fn entry_diff(app: App<'_>, id: String) -> Result<Vec<FileDiff>> {
    app.engine.entry_diff(&id).await
}

#[tauri::command]
pub async fn stage_entry(app: App<'_>, id: StageId, entry: String, side: Side) -> Result<String> {
    app.window.stage_entry(id, &entry, side).await
}

#[tauri::command]
pub async fn close_stage(app: App<'_>, id: StageId) -> Result<()> {
    app.window.close_stage(id).await;
    Ok(())
}

#[tauri::command]
pub async fn undo(app: App<'_>, id: Option<String>, force: bool) -> Result<Reversal> {
    app.engine.undo(&app.window.project()?, id.as_deref(), force).await
}

#[tauri::command]
pub async fn redo(app: App<'_>, id: Option<String>, force: bool) -> Result<Reversal> {
    app.engine.redo(&app.window.project()?, id.as_deref(), force).await
}

#[tauri::command]
pub async fn space(app: App<'_>) -> Result<Space> {
    app.engine.space().await
}

#[tauri::command]
pub async fn gc(app: App<'_>) -> Result<Space> {
    app.engine.gc().await
}
