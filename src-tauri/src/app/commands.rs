//! What the interface may ask for. Commands act on the open project, and are async to stay off the main thread.

use std::path::PathBuf;

use fettle_engine::Settings;
use fettle_engine::model::*;
use tauri::ipc::{Channel, Invoke, InvokeBody, Request, Response};
use tauri::{AppHandle, State, WebviewWindow};

use crate::session::Session;
use crate::{dialogs, editor};

type App<'a> = State<'a, Session>;

pub fn handler() -> impl Fn(Invoke) -> bool {
    tauri::generate_handler![
        subscribe,
        start_error,
        current_project,
        open_project,
        pick_project,
        open_sample,
        close_project,
        recent_projects,
        forget_project,
        arrive,
        offers,
        choose_setup,
        restart_server,
        server_log,
        installation,
        install,
        dismiss_installation,
        refresh_routes,
        stuck_address,
        forget_stuck,
        open_in_editor,
        knobs,
        set_draft,
        reset_drafts,
        save_drafts,
        serve_values,
        presets,
        save_preset,
        apply_preset,
        rename_preset,
        delete_preset,
        tweak,
        try_directions,
        stage_result,
        held_knobs,
        set_held_draft,
        instant_ideas,
        bake,
        chat,
        chats,
        chat_turns,
        almanac,
        almanac_page,
        start_almanac,
        ingest,
        garden,
        pick_inputs,
        add_image,
        image,
        follow_drops,
        runs,
        run_diff,
        steps,
        cancel,
        retry,
        resolve,
        history,
        entry_diff,
        stage_entry,
        close_stage,
        undo,
        redo,
        space,
        gc,
        settings,
        save_settings,
        runners,
        choose_runner,
        change_endpoint,
    ]
}

#[tauri::command]
async fn subscribe(app: App<'_>, channel: Channel<Notice>) -> Result<()> {
    app.subscriber.send_replace(Some(channel));
    // An interface that was loaded again knows nothing of what the last one showed.
    app.window.close_stages().await;
    Ok(())
}

#[tauri::command]
async fn start_error(app: App<'_>) -> Result<Option<Error>> {
    Ok(app.start_error.lock().await.take())
}

#[tauri::command]
async fn current_project(app: App<'_>) -> Result<Option<OpenProject>> {
    Ok(app.window.current())
}

#[tauri::command]
async fn open_project(app: App<'_>, path: PathBuf) -> Result<OpenProject> {
    app.window.open(&path).await
}

#[tauri::command]
async fn pick_project(app: App<'_>, parent: WebviewWindow) -> Result<Option<OpenProject>> {
    let Some(folder) = dialogs::pick_folder(&parent).await else { return Ok(None) };
    app.window.open(&folder).await.map(Some)
}

#[tauri::command]
async fn open_sample(app: App<'_>) -> Result<OpenProject> {
    app.window.open(&app.engine.create_sample(fettle_assets::sample_files()).await?).await
}

#[tauri::command]
async fn close_project(app: App<'_>) -> Result<()> {
    app.window.close().await
}

#[tauri::command]
async fn recent_projects(app: App<'_>) -> Result<Vec<RecentProject>> {
    app.engine.recent_projects().await
}

#[tauri::command]
async fn forget_project(app: App<'_>, path: PathBuf) -> Result<()> {
    app.engine.forget_project(&path).await
}

#[tauri::command]
async fn arrive(app: App<'_>, address: String) -> Result<Route> {
    app.window.arrive(address).await
}

#[tauri::command]
async fn offers(app: App<'_>) -> Result<Offers> {
    app.window.offers().await
}

#[tauri::command]
async fn choose_setup(app: App<'_>, setup: Setup, in_workspace: bool) -> Result<()> {
    app.window.choose_setup(setup, in_workspace).await
}

#[tauri::command]
async fn restart_server(app: App<'_>) -> Result<()> {
    app.window.restart_server().await;
    Ok(())
}

#[tauri::command]
async fn server_log(app: App<'_>) -> Result<String> {
    Ok(app.window.server_log())
}

#[tauri::command]
async fn installation(app: App<'_>) -> Result<Option<Installation>> {
    Ok(app.window.installation())
}

#[tauri::command]
async fn install(app: App<'_>) -> Result<()> {
    app.window.install();
    Ok(())
}

#[tauri::command]
async fn dismiss_installation(app: App<'_>) -> Result<()> {
    app.window.dismiss_installation();
    Ok(())
}

#[tauri::command]
async fn stuck_address(app: App<'_>) -> Result<Option<String>> {
    app.window.stuck_address().await
}

#[tauri::command]
async fn refresh_routes(app: App<'_>) -> Result<()> {
    app.window.refresh_routes().await
}

#[tauri::command]
async fn forget_stuck(app: App<'_>) -> Result<()> {
    app.window.forget_stuck().await
}

#[tauri::command]
async fn open_in_editor(app: AppHandle, path: ProjectPath) -> Result<()> {
    editor::open(&app, &path).await
}

#[tauri::command]
async fn knobs(app: App<'_>, page: ProjectPath, live: Option<serde_json::Value>) -> Result<PageKnobs> {
    app.window.knobs(&page, live).await
}

#[tauri::command]
async fn set_draft(app: App<'_>, page: ProjectPath, name: String, value: Option<KnobValue>) -> Result<()> {
    app.engine.set_draft(&app.window.project()?, &page, &name, value).await
}

#[tauri::command]
async fn reset_drafts(app: App<'_>, page: ProjectPath) -> Result<()> {
    app.engine.reset_drafts(&app.window.project()?, &page).await
}

#[tauri::command]
async fn save_drafts(app: App<'_>, page: ProjectPath) -> Result<Option<Entry>> {
    app.engine.save_drafts(&app.window.project()?, &page).await
}

#[tauri::command]
async fn serve_values(app: App<'_>, page: ProjectPath, values: Vec<(String, KnobValue)>) -> Result<()> {
    app.window.serve_values(&page, &values).await
}

#[tauri::command]
async fn presets(app: App<'_>, page: ProjectPath) -> Result<Vec<Preset>> {
    app.engine.presets(&app.window.project()?, &page).await
}

#[tauri::command]
async fn save_preset(app: App<'_>, page: ProjectPath, preset: Preset) -> Result<()> {
    app.engine.save_preset(&app.window.project()?, &page, preset).await
}

#[tauri::command]
async fn apply_preset(
    app: App<'_>,
    page: ProjectPath,
    name: String,
    live: Option<serde_json::Value>,
) -> Result<Vec<String>> {
    app.engine.apply_preset(&app.window.project()?, &page, &name, live).await
}

#[tauri::command]
async fn rename_preset(app: App<'_>, page: ProjectPath, old: String, new: String) -> Result<()> {
    app.engine.rename_preset(&app.window.project()?, &page, &old, &new).await
}

#[tauri::command]
async fn delete_preset(app: App<'_>, page: ProjectPath, name: String) -> Result<()> {
    app.engine.delete_preset(&app.window.project()?, &page, &name).await
}

#[tauri::command]
async fn tweak(
    app: App<'_>,
    page: ProjectPath,
    request: Option<String>,
    element: Option<SeenElement>,
) -> Result<RunRecord> {
    app.window.queue(element, RunSpec::tweak(page, request)).await
}

#[tauri::command]
async fn try_directions(
    app: App<'_>,
    page: ProjectPath,
    request: Option<String>,
    element: Option<SeenElement>,
    count: usize,
) -> Result<Vec<RunRecord>> {
    app.window.queue_variants(element, RunSpec::tweak(page, request), count).await
}

#[tauri::command]
async fn stage_result(app: App<'_>, id: StageId, run: String) -> Result<String> {
    app.window.stage_result(id, &run).await
}

#[tauri::command]
async fn held_knobs(app: App<'_>, id: String) -> Result<Vec<Knob>> {
    app.engine.held_knobs(&id).await
}

#[tauri::command]
async fn set_held_draft(app: App<'_>, id: String, name: String, value: KnobValue) -> Result<()> {
    app.engine.set_held_draft(&id, &name, &value).await
}

#[tauri::command]
async fn instant_ideas(app: App<'_>, page: ProjectPath) -> Result<RunRecord> {
    let spec = RunSpec { runner: Some(Runner::Builtin), ..RunSpec::tweak(page, None) };
    app.window.queue(None, spec).await
}

#[tauri::command]
async fn bake(app: App<'_>, page: ProjectPath) -> Result<RunRecord> {
    app.window.queue(None, RunSpec::bake(page)).await
}

#[tauri::command]
async fn chat(
    app: App<'_>,
    chat: Option<ChatId>,
    message: String,
    images: Vec<ImageId>,
    page: Option<ProjectPath>,
    element: Option<SeenElement>,
) -> Result<RunRecord> {
    app.window.queue(element, RunSpec { page, images, ..RunSpec::chat(chat, message) }).await
}

#[tauri::command]
async fn chats(app: App<'_>) -> Result<Vec<Chat>> {
    app.engine.chats(&app.window.project()?).await
}

#[tauri::command]
async fn chat_turns(app: App<'_>, chat: ChatId) -> Result<Vec<RunRecord>> {
    app.engine.chat_turns(&app.window.project()?, &chat).await
}

#[tauri::command]
async fn almanac(app: App<'_>) -> Result<Option<Almanac>> {
    app.engine.almanac(&app.window.project()?).await
}

#[tauri::command]
async fn almanac_page(app: App<'_>, path: ProjectPath) -> Result<String> {
    app.engine.almanac_page(&app.window.project()?, &path).await
}

#[tauri::command]
async fn start_almanac(app: App<'_>, guidance: String) -> Result<RunRecord> {
    let project = app.window.project()?;
    app.engine.start_almanac(&project).await?;
    app.engine.queue(&project, RunSpec { guidance: Some(guidance), ..RunSpec::of(Kind::Build) }).await
}

/// With no inputs it is a sync. A relative one is in the project.
#[tauri::command]
async fn ingest(app: App<'_>, inputs: Vec<PathBuf>) -> Result<RunRecord> {
    let project = app.window.project()?;
    let inputs = inputs.iter().map(|input| project.root().join(input)).collect();
    app.engine.queue(&project, RunSpec { inputs, ..RunSpec::of(Kind::Ingest) }).await
}

#[tauri::command]
async fn garden(app: App<'_>) -> Result<RunRecord> {
    app.engine.queue(&app.window.project()?, RunSpec::of(Kind::Garden)).await
}

#[tauri::command]
async fn pick_inputs(parent: WebviewWindow, folders: bool) -> Result<Vec<PathBuf>> {
    Ok(dialogs::pick_inputs(&parent, folders).await)
}

/// The request's body is the picture itself.
#[tauri::command]
async fn add_image(app: App<'_>, request: Request<'_>) -> Result<ImageId> {
    let InvokeBody::Raw(bytes) = request.body() else {
        return Err(Error::internal("the picture has no bytes"));
    };
    app.engine.add_image("That file", bytes.clone()).await
}

#[tauri::command]
async fn image(app: App<'_>, id: ImageId) -> Result<Response> {
    Ok(Response::new(app.engine.image(&id).await?.bytes))
}

#[tauri::command]
async fn follow_drops(app: App<'_>, channel: Channel) -> Result<()> {
    app.drops.send_replace(Some(channel));
    Ok(())
}

#[tauri::command]
async fn runs(app: App<'_>, limit: u32) -> Result<Vec<RunRecord>> {
    app.engine.runs(Some(&app.window.project()?), limit).await
}

#[tauri::command]
async fn run_diff(app: App<'_>, id: String) -> Result<Vec<FileDiff>> {
    app.engine.run_diff(&id).await
}

#[tauri::command]
async fn steps(app: App<'_>, id: String, query: StepQuery) -> Result<StepPage> {
    app.engine.steps(&id, query).await
}

#[tauri::command]
async fn cancel(app: App<'_>, id: String) -> Result<RunRecord> {
    app.engine.cancel(&id).await
}

#[tauri::command]
async fn retry(app: App<'_>, id: String) -> Result<RunRecord> {
    app.engine.retry(&id).await
}

#[tauri::command]
async fn resolve(app: App<'_>, id: String, resolution: Resolution) -> Result<RunRecord> {
    app.engine.resolve(&id, resolution).await
}

#[tauri::command]
async fn history(app: App<'_>, limit: u32) -> Result<Vec<Entry>> {
    app.engine.history(&app.window.project()?, limit).await
}

#[tauri::command]
async fn entry_diff(app: App<'_>, id: String) -> Result<Vec<FileDiff>> {
    app.engine.entry_diff(&id).await
}

#[tauri::command]
async fn stage_entry(app: App<'_>, id: StageId, entry: String, side: Side) -> Result<String> {
    app.window.stage_entry(id, &entry, side).await
}

#[tauri::command]
async fn close_stage(app: App<'_>, id: StageId) -> Result<()> {
    app.window.close_stage(id).await;
    Ok(())
}

#[tauri::command]
async fn undo(app: App<'_>, id: Option<String>, force: bool) -> Result<Reversal> {
    app.engine.undo(&app.window.project()?, id.as_deref(), force).await
}

#[tauri::command]
async fn redo(app: App<'_>, id: Option<String>, force: bool) -> Result<Reversal> {
    app.engine.redo(&app.window.project()?, id.as_deref(), force).await
}

#[tauri::command]
async fn space(app: App<'_>) -> Result<Space> {
    app.engine.space().await
}

#[tauri::command]
async fn gc(app: App<'_>) -> Result<Space> {
    app.engine.gc().await
}

#[tauri::command]
async fn settings(app: App<'_>) -> Result<Settings> {
    app.engine.settings()
}

#[tauri::command]
async fn save_settings(app: App<'_>, settings: Settings) -> Result<()> {
    app.engine.save_settings(&settings)
}

#[tauri::command]
async fn choose_runner(app: App<'_>, runner: Runner) -> Result<RunnerStatus> {
    app.engine.choose_runner(Some(runner)).await
}

#[tauri::command]
async fn change_endpoint(app: App<'_>, change: EndpointChange) -> Result<()> {
    app.engine.change_endpoint(change).await
}

#[tauri::command]
async fn runners(app: App<'_>) -> Result<Vec<RunnerStatus>> {
    app.engine.runners().await
}
