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
    /// Where dropped files go.
    pub drops: watch::Sender<Option<Channel>>,
    /// Why the path given at launch could not be opened, until the interface has asked.
    pub start_error: Mutex<Option<Error>>,
    worker: Mutex<Option<Worker>>,
    stop: CancellationToken,
}

struct Worker {
    task: JoinHandle<()>,
    retire: CancellationToken,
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
        let worker = Mutex::new(Some(Worker::start(app, &engine, &stop)));
        let drops = watch::Sender::new(None);
        Ok(Self {
            engine,
            window,
            tray,
            subscriber,
            drops,
            start_error: Mutex::new(start_error),
            worker,
            stop,
        })
    }

    /// Returns once every runner that the app started is gone.
    pub async fn stop(&self) {
        self.stop.cancel();
        if let Some(worker) = self.worker.lock().await.take() {
            let _ = worker.task.await;
        }
    }

    /// Lets the worker finish the queue and give up its lock, so that leaving strands no job that a command has
    /// just queued. Returns whether the window is still closed; if not, a new worker carries on.
    pub async fn retire(&self, app: &AppHandle) -> bool {
        let mut place = self.worker.lock().await;
        if let Some(worker) = place.take() {
            worker.retire.cancel();
            let _ = worker.task.await;
        }
        if !self.tray.is_window_closed() {
            *place = Some(Worker::start(app, &self.engine, &self.stop));
        }
        place.is_none()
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

impl Worker {
    fn start(app: &AppHandle, engine: &Engine, stop: &CancellationToken) -> Self {
        let retire = CancellationToken::new();
        let (app, engine, until, stop) =
            (app.clone(), engine.clone(), Until::Retired(retire.clone()), stop.clone());
        let task = tokio::spawn(async move {
            if let Err(error) = engine.work(until, stop).await {
                dialogs::report(&app, "Jobs cannot run until Fettle is restarted", &error);
            }
        });
        Self { task, retire }
    }
}
