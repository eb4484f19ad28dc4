//! The system's own dialogs, for what the interface cannot show.

use std::path::PathBuf;

use fettle_engine::model::Error;
use tauri::{AppHandle, WebviewWindow, Wry};
use tauri_plugin_dialog::{DialogExt, MessageDialogBuilder, MessageDialogButtons, MessageDialogKind};

/// `None` where the person backs out.
pub async fn pick_folder(window: &WebviewWindow) -> Option<PathBuf> {
    let (answer, answered) = tokio::sync::oneshot::channel();
    window.dialog().file().set_title("Open a project").set_parent(window).pick_folder(|folder| {
        let _ = answer.send(folder);
    });
    answered.await.ok()??.into_path().ok()
}

/// None where the person backs out.
pub async fn pick_inputs(window: &WebviewWindow, folders: bool) -> Vec<PathBuf> {
    let (answer, answered) = tokio::sync::oneshot::channel();
    let dialog = window.dialog().file().set_title("Add to the almanac").set_parent(window);
    let tell = |picked| drop(answer.send(picked));
    if folders {
        dialog.pick_folders(tell)
    } else {
        dialog.pick_files(tell)
    }
    answered.await.into_iter().flatten().flatten().filter_map(|path| path.into_path().ok()).collect()
}

pub async fn confirm_quit(app: &AppHandle, question: &str) -> bool {
    let (answer, answered) = tokio::sync::oneshot::channel();
    let buttons = MessageDialogButtons::OkCancelCustom("Stop and quit".into(), "Keep running".into());
    let dialog = app.dialog().message(question).title("Quit Fettle?").kind(MessageDialogKind::Warning);
    dialog.buttons(buttons).show(|is_sure| {
        let _ = answer.send(is_sure);
    });
    answered.await.unwrap_or(false)
}

pub fn report(app: &AppHandle, title: &str, error: &Error) {
    error_dialog(app, title, error).show(|_| ());
}

pub fn report_and_quit(app: &AppHandle, title: &str, error: &Error) {
    eprintln!("{title}: {:?}", error.message);
    let quitting = app.clone();
    error_dialog(app, title, error).show(move |_| quitting.exit(1));
}

fn error_dialog(app: &AppHandle, title: &str, error: &Error) -> MessageDialogBuilder<Wry> {
    let text = format!("{error}\n\n{}", error.fix.as_deref().unwrap_or_default());
    app.dialog().message(text.trim_end()).title(title).kind(MessageDialogKind::Error)
}
