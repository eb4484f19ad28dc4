//! How the app was started, and what happens when it is started again.

use std::path::{Path, PathBuf};

use clap::Parser;
use fettle_engine::Home;
use fettle_engine::model::Hash;
use tauri::plugin::TauriPlugin;
use tauri::{AppHandle, Manager, Wry};

use crate::session::Session;
use crate::{dialogs, main_window};

/// Fettle's window. The command line is `fettle`.
#[derive(Parser)]
#[command(name = "fettle-app", version)]
pub struct Launch {
    /// The project folder to open
    pub path: Option<PathBuf>,
    /// Load pages off screen for a worker's page check
    #[cfg(target_os = "linux")]
    #[arg(long, hide = true)]
    pub probe: bool,
}

/// Makes a second launch hand its project to the first. On Linux, only launches that share a data folder meet.
pub fn single_instance(home: &Home) -> TauriPlugin<Wry> {
    let folder = Hash::of(home.data.as_os_str().as_encoded_bytes());
    tauri_plugin_single_instance::Builder::new()
        .dbus_id(format!("app.fettle.home_{folder:?}"))
        .callback(|app, arguments, folder| {
            let path = Launch::try_parse_from(arguments).ok().and_then(|launch| launch.path);
            let (app, path) = (app.clone(), path.map(|path| Path::new(&folder).join(path)));
            // The first launch may still be starting, and the main thread is free only once it has.
            let _ = app.clone().run_on_main_thread(move || {
                tauri::async_runtime::spawn(take_over(app, path));
            });
        })
        .build()
}

async fn take_over(app: AppHandle, path: Option<PathBuf>) {
    main_window::bring_forward(&app);
    if let (Some(path), Some(session)) = (path, app.try_state::<Session>())
        && let Err(error) = session.window.open(&path).await
    {
        dialogs::report(&app, "Fettle cannot open that project", &error);
    }
}
