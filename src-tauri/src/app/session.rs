//! What lives as long as the app does: the engine, the open project, the tray and the worker.

use std::path::PathBuf;

use fettle_engine::Home;
use fettle_engine::api::tray::Tray;
use fettle_engine::api::{self, Engine, Until, Window};
use fettle_engine::model::{Error, Notice, Result};
use tauri::AppHandle;
use tauri::ipc::Channel;
use tokio::sync::{Mutex, watch};
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use crate::{dialogs, main_window};

pub struct Session {
    pub engine: Engine,
    pub window: Window,
    pub tray: Tray,
    /// Where notices go. An interface that has reloaded puts a new channel in the old one's place.
    pub subscriber: watch::Sender<Option<Channel<Notice>>>,
    /// Why the path given at launch could not be opened, until the interface has asked.
    pub start_error: Mutex<Option<Error>>,
    worker: Mutex<Option<JoinHandle<()>>>,
    stop: CancellationToken,
}

impl Session {
    pub async fn start(app: &AppHandle, home: Home, path: Option<PathBuf>) -> Result<Self> {
        let engine = Engine::open(home).await?;
        engine.recover().await?;
        let (subscriber, subscribed) = watch::channel(None);
        let window = Window::new(engine.clone(), deliver(app.clone(), subscribed));
        let start_error = match path {
            Some(path) => window.open(&path).await.err(),
            None => None,
        };

        let tray = Tray::new(engine.clone(), window.clone()).await?;
        let quitting = app.clone();
        api::on_termination(move || quitting.exit(0))?;
        let stop = CancellationToken::new();
        let worker = Mutex::new(Some(tokio::spawn(work(app.clone(), engine.clone(), stop.clone()))));
        Ok(Self { engine, window, tray, subscriber, start_error: Mutex::new(start_error), worker, stop })
    }

    /// Returns once every runner that the app started is gone.
    pub async fn stop(&self) {
        self.stop.cancel();
        if let Some(worker) = self.worker.lock().await.take() {
            let _ = worker.await;
        }
    }
}

fn deliver(app: AppHandle, subscribed: watch::Receiver<Option<Channel<Notice>>>) -> impl Fn(Notice) {
    move |notice| {
        if let Notice::Project { project } = &notice {
            main_window::name_after(&app, project.as_ref());
        }
        let channel = subscribed.borrow().clone();
        // A notice may be lost while the interface reloads; it reads everything afresh afterwards.
        if let Some(channel) = channel {
            let _ = channel.send(notice);
        }
    }
}

async fn work(app: AppHandle, engine: Engine, stop: CancellationToken) {
    if let Err(error) = engine.work(Until::Stopped, stop).await {
        dialogs::report(&app, "Jobs cannot run until Fettle is restarted", &error);
    }
}
