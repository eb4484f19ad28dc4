//! Conversations and their pictures.

use fettle_engine::model::*;
use tauri::ipc::{Channel, InvokeBody, Request, Response};

use super::App;

#[tauri::command]
pub async fn chat(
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
pub async fn chats(app: App<'_>) -> Result<Vec<Chat>> {
    app.engine.chats(&app.window.project()?).await
}

#[tauri::command]
pub async fn chat_turns(app: App<'_>, chat: ChatId) -> Result<Vec<RunRecord>> {
    app.engine.chat_turns(&app.window.project()?, &chat).await
}

/// The request's body is the picture itself.
#[tauri::command]
pub async fn add_image(app: App<'_>, request: Request<'_>) -> Result<ImageId> {
    let InvokeBody::Raw(bytes) = request.body() else {
        return Err(Error::internal("the picture has no bytes"));
    };
    app.engine.add_image("That file", bytes.clone()).await
}

#[tauri::command]
pub async fn image(app: App<'_>, id: ImageId) -> Result<Response> {
    Ok(Response::new(app.engine.image(&id).await?.bytes))
}

#[tauri::command]
pub async fn follow_drops(app: App<'_>, channel: Channel) -> Result<()> {
    app.drops.send_replace(Some(channel));
    Ok(())
}
