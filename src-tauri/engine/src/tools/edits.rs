//! Notices when a built site's sources change, whoever changes them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use crate::model::{Built, ProjectPath, Result};
use crate::os::{self, Stamp};
use crate::project::Project;

/// The writes of one save or one apply are over after this long.
const QUIET: Duration = Duration::from_millis(60);
/// How often the sources are looked at once the system has run out of file watchers.
const BLIND_INTERVAL: Duration = Duration::from_secs(1);

pub struct Edits {
    project: Project,
    built: Built,
    system: Option<RecommendedWatcher>,
    touched: Arc<Notify>,
    stamps: BTreeMap<ProjectPath, Stamp>,
    /// The files that have changed during every build so far. The build writes them, and they start no other.
    products: Option<BTreeSet<ProjectPath>>,
}

impl Edits {
    pub async fn from_now(project: &Project, built: &Built) -> Result<Self> {
        let touched = Arc::new(Notify::new());
        let (bell, config) =
            (touched.clone(), notify::Config::default().with_event_kinds(EventKindMask::CORE));
        let system = RecommendedWatcher::new(move |_| bell.notify_one(), config).ok();
        let (project, built) = (project.clone(), built.clone());
        let mut edits = Self { project, built, system, touched, stamps: BTreeMap::new(), products: None };
        edits.look().await?;
        Ok(edits)
    }

    /// For when a build has ended. Returns once there is reason for another, which may be at once.
    pub async fn next(&mut self) -> Result<()> {
        let known = BTreeSet::from_iter(self.stamps.keys().cloned());
        let mut during = self.look().await?;
        // A build that gives each of its files a new name must not run for ever.
        during.retain(|path| known.contains(path) && self.stamps.contains_key(path));
        let earlier = self.products.take();
        let is_edited = !during.is_subset(earlier.as_ref().unwrap_or(&BTreeSet::new()));
        self.products = Some(earlier.map_or(during.clone(), |earlier| &earlier & &during));
        if is_edited {
            return Ok(());
        }
        loop {
            let patience = if self.system.is_some() { Duration::MAX } else { BLIND_INTERVAL };
            let _ = timeout(patience, self.touched.notified()).await;
            sleep(QUIET).await;
            if !self.look().await?.is_empty() {
                return Ok(());
            }
        }
    }

    /// The sources that changed, came or went since the last look.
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
