//! Asking for knobs, following runs and deciding on them.

use fettle_engine::model::*;

use super::App;

#[tauri::command]
pub async fn tweak(
    app: App<'_>,
    page: ProjectPath,
    request: Option<String>,
    element: Option<SeenElement>,
) -> Result<RunRecord> {
    app.window.queue(element, RunSpec::tweak(page, request)).await
}

#[tauri::command]
pub async fn try_directions(
    app: App<'_>,
    page: ProjectPath,
    request: Option<String>,
    element: Option<SeenElement>,
    count: usize,
) -> Result<Vec<RunRecord>> {
    app.window.queue_variants(element, RunSpec::tweak(page, request), count).await
}

#[tauri::command]
pub async fn stage_result(app: App<'_>, id: StageId, run: String) -> Result<String> {
    app.window.stage_result(id, &run).await
}

#[tauri::command]
pub async fn held_knobs(app: App<'_>, id: String) -> Result<Vec<Knob>> {
    app.engine.held_knobs(&id).await
}

#[tauri::command]
pub async fn set_held_draft(app: App<'_>, id: String, name: String, value: KnobValue) -> Result<()> {
    app.engine.set_held_draft(&id, &name, &value).await
}

#[tauri::command]
pub async fn instant_ideas(app: App<'_>, page: ProjectPath) -> Result<RunRecord> {
    let spec = RunSpec { runner: Some(Runner::Builtin), ..RunSpec::tweak(page, None) };
    app.window.queue(None, spec).await
}

#[tauri::command]
pub async fn bake(app: App<'_>, page: ProjectPath) -> Result<RunRecord> {
    app.window.queue(None, RunSpec::bake(page)).await
}

#[tauri::command]
pub async fn runs(app: App<'_>, limit: u32) -> Result<Vec<RunRecord>> {
    app.engine.runs(Some(&app.window.project()?), limit).await
}

#[tauri::command]
pub async fn run_diff(app: App<'_>, id: String) -> Result<Vec<FileDiff>> {
    app.engine.run_diff(&id).await
}

#[tauri::command]
pub async fn steps(app: App<'_>, id: String, query: StepQuery) -> Result<StepPage> {
    app.engine.steps(&id, query).await
}

#[tauri::command]
pub async fn cancel(app: App<'_>, id: String) -> Result<RunRecord> {
    app.engine.cancel(&id).await
}

#[tauri::command]
pub async fn retry(app: App<'_>, id: String) -> Result<RunRecord> {
    app.engine.retry(&id).await
}

#[tauri::command]
pub async fn resolve(app: App<'_>, id: String, resolution: Resolution) -> Result<RunRecord> {
    app.engine.resolve(&id, resolution).await
}
