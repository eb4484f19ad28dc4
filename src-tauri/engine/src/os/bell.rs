use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use notify::{EventKind, RecursiveMode, Watcher};
use tokio::sync::watch;

/// How Fettle's processes tell each other that the database changed: by touching a watched file.
#[derive(Clone)]
pub struct Bell(Arc<Shared>);

struct Shared {
    file: PathBuf,
    rings: watch::Sender<()>,
    /// Started by the first listener, since most commands never listen.
    watcher: OnceLock<Option<notify::RecommendedWatcher>>,
}

pub struct Listener {
    rings: watch::Receiver<()>,
    is_watched: bool,
    _bell: Bell,
}

impl Bell {
    pub fn new(file: PathBuf) -> Self {
        Self(Arc::new(Shared { file, rings: watch::Sender::new(()), watcher: OnceLock::new() }))
    }

    pub fn ring(&self) {
        self.0.rings.send_replace(());
        // The folder is missing only where no process has ever listened.
        let _ = std::fs::write(&self.0.file, []);
    }

    /// Hears every ring from now on. Listen first and read the database second, and no change is missed.
    pub fn listen(&self) -> Listener {
        let is_watched = self.0.watcher.get_or_init(|| self.watch().ok()).is_some();
        Listener { rings: self.0.rings.subscribe(), is_watched, _bell: self.clone() }
    }

    fn watch(&self) -> notify::Result<notify::RecommendedWatcher> {
        let rings = self.0.rings.clone();
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if !event.is_ok_and(|event| matches!(event.kind, EventKind::Access(_))) {
                rings.send_replace(());
            }
        })?;
        let folder = self.0.file.parent().unwrap_or(&self.0.file);
        std::fs::create_dir_all(folder)?;
        watcher.watch(folder, RecursiveMode::NonRecursive)?;
        Ok(watcher)
    }
}

impl Listener {
    /// Returns once the database may have changed since the last call. Cancelling it loses nothing.
    pub async fn next(&mut self) {
        if self.is_watched {
            let _ = self.rings.changed().await;
        } else {
            // The system has run out of file watchers.
            let _ = tokio::time::timeout(Duration::from_millis(250), self.rings.changed()).await;
        }
    }
}
