//! The pipeline on a real disk and database, with a closure where the runner would be.

mod conflicts;
mod files;
mod races;
mod scope;
mod sequences;
mod space;
mod undo;

use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::pipeline;
use crate::api::{Engine, Project};
use crate::model::*;
use crate::runs::{self, Next};
use crate::shadow::Shadow;
use crate::store::Store;
use crate::{Home, os};

const PAGE: &str = r#"<!doctype html>
<link rel="stylesheet" href="style.css">
<h1>Title</h1>
<p>One</p>
<p>Two</p>
<script>
window.dc_set_props ||= (knobs) => knobs;
dc_set_props({
  air: { type: "slider", min: 0, max: 9, step: 1, value: 1, css: "--air" },
  loud: { type: "toggle", value: false },
});
</script>
"#;
const CSS: &str = ":root {\n  --air: 1;\n}\nh1 { margin: calc(var(--air) * 1em); }\n";

/// Long runs that CI cuts short: `FETTLE_SOAK=1` gives them their full size.
fn rounds(quick: u64, full: u64) -> u64 {
    if std::env::var_os("FETTLE_SOAK").is_some() { full } else { quick }
}

struct Rig {
    engine: Engine,
    store: Store,
    project: Project,
    site: Folder,
    folder: tempfile::TempDir,
}

/// A run whose runner is at work.
struct Working {
    run: RunRecord,
    shadow: Shadow,
    tree: Folder,
}

impl Rig {
    async fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(&folder.path().join("data")).unwrap();
        let (project, site) = new_site(&folder.path().join("site"));
        Self {
            store: Store::open(&home).await.unwrap(),
            engine: Engine::open(home).await.unwrap(),
            project,
            site,
            folder,
        }
    }

    async fn start(&self) -> Working {
        let spec = RunSpec::tweak(path("index.html"), Some("Anything".into()));
        let run = self.engine.queue(&self.project, spec).await.unwrap();
        for status in [Status::Preparing, Status::Running] {
            runs::advance(&self.store, &run.id, Next::stage(status, "")).await.unwrap();
        }
        let (shadow, _) = pipeline::prepare_shadow(&self.store, &self.project, &run.spec).await.unwrap();
        Working { tree: Folder(shadow.tree().to_owned()), run, shadow }
    }

    async fn finish(&self, Working { run, shadow, .. }: Working) -> RunRecord {
        let settings = self.engine.settings().unwrap();
        let rest = async {
            let judged =
                super::judge::judge(&self.store, &run, &shadow.into(), None, &Default::default()).await?;
            pipeline::conclude(&self.store, &self.project, &run, judged, &settings).await
        };
        if let Err(error) = rest.await {
            runs::advance(&self.store, &run.id, Next::Failed(error)).await.unwrap();
        }
        self.engine.run(run.id.as_str()).await.unwrap()
    }

    async fn run(&self, edit: impl FnOnce(&Folder)) -> RunRecord {
        let working = self.start().await;
        edit(&working.tree);
        self.finish(working).await
    }

    /// Runs, passes the review if there is one, and expects the result to land.
    async fn apply(&self, edit: impl FnOnce(&Folder)) -> RunRecord {
        let mut run = self.run(edit).await;
        if run.status == Status::Review {
            run = self.resolve(&run, Resolution::Apply).await;
        }
        assert_eq!(run.status, Status::Applied, "{run:#?}");
        run
    }

    async fn resolve(&self, run: &RunRecord, resolution: Resolution) -> RunRecord {
        self.engine.resolve(run.id.as_str(), resolution).await.unwrap()
    }

    async fn undo(&self, id: impl ToString) -> Result<Reversal> {
        self.engine.undo(&self.project, Some(&id.to_string()), false).await
    }

    async fn redo(&self, id: impl ToString) -> Result<Reversal> {
        self.engine.redo(&self.project, Some(&id.to_string()), false).await
    }

    async fn save(&self, name: &str, value: &str) -> EntryId {
        let values = vec![(name.into(), value.into())];
        self.engine.set_knobs(&self.project, &path("index.html"), values, None).await.unwrap().unwrap().id
    }

    async fn value(&self, name: &str) -> Option<String> {
        let knobs = self.engine.knobs(&self.project, &path("index.html"), None).await.unwrap().knobs;
        Some(
            serde_json::to_string(&knobs.into_iter().find(|knob| knob.name == name)?.value)
                .unwrap()
                .replace(".0", ""),
        )
    }
}

fn new_site(root: &Path) -> (Project, Folder) {
    let site = Folder(root.to_owned());
    site.write("index.html", PAGE);
    site.write("style.css", CSS);
    (Project::open(root).unwrap(), site)
}

fn path(text: &str) -> ProjectPath {
    ProjectPath::new(text).unwrap()
}

/// A project or a shadow, as an editor or an agent handles it.
#[derive(Clone)]
struct Folder(PathBuf);

/// Every path with its mode, and a file's bytes or a link's target.
type Snapshot = BTreeMap<String, (u32, String)>;

impl Folder {
    fn at(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.at(name).parent().unwrap()).unwrap();
        std::fs::write(self.at(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.at(name)).unwrap()
    }

    fn remove(&self, name: &str) {
        os::remove_all(&self.at(name)).unwrap();
    }

    fn link(&self, name: &str, target: impl AsRef<Path>) {
        std::os::unix::fs::symlink(target, self.at(name)).unwrap();
    }

    fn chmod(&self, name: &str, mode: u32) {
        os::set_mode(&self.at(name), mode).unwrap();
    }

    #[track_caller]
    fn replace(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "{old} is not in {text}");
        self.write(name, text.replacen(old, new, 1));
    }

    /// On the line after the last knob.
    fn add_knob(&self, name: &str) {
        self.replace(
            "index.html",
            "});\n",
            &format!("  {name}: {{ type: \"toggle\", value: false }},\n}});\n"),
        );
    }

    fn snapshot(&self) -> Snapshot {
        let describe = |entry: walkdir::DirEntry| {
            let bytes =
                os::read_link(entry.path()).or_else(|_| std::fs::read(entry.path())).unwrap_or_default();
            let name = entry.path().strip_prefix(&self.0).unwrap().to_string_lossy().into_owned();
            (
                name,
                (
                    entry.path().symlink_metadata().unwrap().permissions().mode(),
                    bytes.escape_ascii().to_string(),
                ),
            )
        };
        walkdir::WalkDir::new(&self.0).min_depth(1).into_iter().map(Result::unwrap).map(describe).collect()
    }
}
