//! Keeps the tray and the notifications up to date, carries out what is chosen in them, and ends the app.

use std::time::Duration;

use fettle_engine::api::tray::{Action, Update};
use fettle_engine::model::Result;
use tauri::{AppHandle, Manager};
use tokio::sync::{Mutex, mpsc};

use crate::desktop::Desktop;
use crate::session::Session;
use crate::tray_icon::TrayIcon;
use crate::{dialogs, main_window};

/// What happens within this long after an update goes into the next one.
const BATCH: Duration = Duration::from_millis(250);
/// How long to wait before asking again where the database could not be read.
const RETRY: Duration = Duration::from_secs(1);

/// Held from the question until the answer, so that Quit chosen twice asks once.
static QUITTING: Mutex<()> = Mutex::const_new(());

/// Where no icon can be made, as without a session bus, the app carries on as it does with no tray host.
pub fn start(app: &AppHandle) {
    let (chosen, choices) = mpsc::unbounded_channel();
    let icon = TrayIcon::new(app, chosen.clone()).ok();
    let app = app.clone();
    tauri::async_runtime::spawn(async move {
        let desktop = Desktop::connect(chosen).await;
        tokio::join!(follow(&app, icon, &desktop), obey(&app, choices, &desktop));
    });
}

async fn follow(app: &AppHandle, icon: Option<TrayIcon>, desktop: &Desktop) {
    let session = app.state::<Session>().inner();
    let tray = &session.tray;
    loop {
        // Read first, so that a job asked for just before the window closed is in the update.
        let was_closed = tray.is_window_closed();
        let Ok(Update { view, alerts, is_idle }) = tray.update().await else {
            tokio::time::sleep(RETRY).await;
            continue;
        };
        if let Some(icon) = &icon {
            icon.show(view);
        }
        for alert in alerts {
            desktop.notify(alert).await;
        }
        let is_in_tray = async || icon.is_some() && desktop.has_tray_host().await;
        if was_closed && is_idle && !is_in_tray().await && session.retire(app).await {
            return app.exit(0);
        }
        tokio::time::sleep(BATCH).await;
        tokio::select! {
            () = tray.changed() => {}
            () = desktop.tray_host_changed() => {}
        }
    }
}

async fn obey(app: &AppHandle, mut choices: mpsc::UnboundedReceiver<Action>, desktop: &Desktop) {
    while let Some(action) = choices.recv().await {
        let (app, desktop) = (app.clone(), desktop.clone());
        tokio::spawn(async move { perform(&app, &desktop, action).await });
    }
}

async fn perform(app: &AppHandle, desktop: &Desktop, action: Action) {
    let Session { tray, .. } = app.state::<Session>().inner();
    let (verb, outcome) = match action {
        Action::Open => return main_window::bring_forward(app),
        Action::Show(id) => {
            main_window::bring_forward(app);
            ("show that job", tray.show(&id).await)
        }
        Action::Cancel(id) => ("cancel that job", tray.cancel(&id).await),
        Action::Undo(root, entry) => match tray.undo(&root, &entry).await {
            Ok(alert) => return desktop.notify(alert).await,
            Err(error) => ("undo that", Err(error)),
        },
        Action::Quit => match quit(app).await {
            Ok(()) => return,
            Err(error) => return dialogs::report_and_quit(app, "Fettle cannot stop every job", &error),
        },
    };
    if let Err(error) = outcome {
        dialogs::report(app, &format!("Fettle cannot {verb}"), &error);
    }
}

async fn quit(app: &AppHandle) -> Result<()> {
    let Ok(_quitting) = QUITTING.try_lock() else { return Ok(()) };
    let session = app.state::<Session>();
    if let Some(question) = session.tray.quit_question().await? {
        if !dialogs::confirm_quit(app, &question).await {
            return Ok(());
        }
        session.tray.end_runs(session.stop()).await?;
    }
    app.exit(0);
    Ok(())
}
