//! Notices when a built site's sources change, whoever changes them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use crate::model::{Built, Files, Hash, ProjectPath, Result};
use crate::os::{self, Stamp};
use crate::project::Project;

/// The writes of one save or one apply are over after this long.
const QUIET: Duration = Duration::from_millis(60);
/// How often the sources are looked at once the system has run out of file watchers.
const BLIND_INTERVAL: Duration = Duration::from_secs(1);
/// A build that writes something new among the sources each time, such as the date, must not run for ever.
const MOST_IN_A_ROW: u32 = 3;

pub struct Edits {
    project: Project,
    built: Built,
    system: Option<RecommendedWatcher>,
    touched: Arc<Notify>,
    stamps: BTreeMap<ProjectPath, Stamp>,
    /// Of the files that have been written. A build that writes one of them again, alike, starts no other.
    contents: BTreeMap<ProjectPath, Option<Hash>>,
    /// How many builds have followed one another with no pause.
    in_a_row: u32,
}

impl Edits {
    pub async fn from_now(project: &Project, built: &Built) -> Result<Self> {
        let touched = Arc::new(Notify::new());
        let (bell, config) =
            (touched.clone(), notify::Config::default().with_event_kinds(EventKindMask::CORE));
        let system = RecommendedWatcher::new(move |_| bell.notify_one(), config).ok();
        let (project, built) = (project.clone(), built.clone());
        let mut edits = Self {
            project,
            built,
            system,
            touched,
            stamps: BTreeMap::new(),
            contents: BTreeMap::new(),
            in_a_row: 0,
        };
        edits.look().await?;
        Ok(edits)
    }

    /// For when a build has ended. Returns once there is reason for another, which may be at once.
    pub async fn next(&mut self) -> Result<()> {
        let is_edited = self.has_news().await?;
        self.in_a_row = if is_edited && self.in_a_row < MOST_IN_A_ROW { self.in_a_row + 1 } else { 0 };
        if self.in_a_row > 0 {
            return Ok(());
        }
        loop {
            let patience = if self.system.is_some() { Duration::MAX } else { BLIND_INTERVAL };
            let _ = timeout(patience, self.touched.notified()).await;
            sleep(QUIET).await;
            if self.has_news().await? {
                return Ok(());
            }
        }
    }

    /// Whether a source has changed, come or gone since the last look.
    async fn has_news(&mut self) -> Result<bool> {
        let (written, project) = (self.look().await?, self.project.clone());
        let content = move |path| (project.read(&path).ok().flatten().map(|bytes| Hash::of(&bytes)), path);
        let contents: Vec<_> = os::blocking(move || Ok(written.into_iter().map(content).collect())).await?;
        let news = contents
            .into_iter()
            .filter(|(hash, path)| self.contents.insert(path.clone(), *hash) != Some(*hash));
        Ok(news.count() > 0)
    }

    /// The sources that were written, came or went since the last look.
    async fn look(&mut self) -> Result<BTreeSet<ProjectPath>> {
        let project = self.project.clone();
        let (_, scan) = os::blocking(move || project.scan(None)).await?;
        let is_source = |path: &ProjectPath| !self.built.is_output(path) && !is_editors(path);
        let folders = scan.folders.iter().filter(|it| is_source(it)).map(|it| it.under(self.project.root()));
        for folder in folders.chain([self.project.root().to_owned()]) {
            let watched =
                self.system.as_mut().map(|system| system.watch(&folder, RecursiveMode::NonRecursive));
            if let Some(Err(notify::Error { kind: notify::ErrorKind::MaxFilesWatch, .. })) = watched {
                self.system = None;
            }
        }
        let stamps = scan.files.into_iter().filter(|it| is_source(&it.path)).map(|it| (it.path, it.stamp));
        let old = std::mem::replace(&mut self.stamps, stamps.collect());
        let all = old.keys().chain(self.stamps.keys());
        Ok(all.filter(|path| old.get(path) != self.stamps.get(path)).cloned().collect())
    }
}

/// The swap and backup files that editors write while a person types.
fn is_editors(path: &ProjectPath) -> bool {
    path.name().ends_with('~') || path.name().starts_with(".#") || path.extension() == "swp"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn what_a_build_writes_alike_is_no_news_and_what_comes_meanwhile_is() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| {
            // A new file, so that its stamp differs however coarse the clock is.
            std::fs::write(folder.path().join("new~"), text).unwrap();
            std::fs::rename(folder.path().join("new~"), folder.path().join(name)).unwrap();
        };
        let built = Built { command: String::new(), app: None, output: None };
        let mut edits = Edits::from_now(&Project::open(folder.path()).unwrap(), &built).await.unwrap();
        for (name, text, is_news) in
            [("out.css", "a", true), ("out.css", "a", false), ("in.scss", "b", true), ("in.scss", "c", true)]
        {
            write(name, text);
            assert_eq!(edits.has_news().await.unwrap(), is_news, "{name}: {text}");
        }
    }
}
