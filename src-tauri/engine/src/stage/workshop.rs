//! Where a project's scripts run on other files than its own.
//!
//! In the sandbox a shadow lies at the project's own path, so tools find everything where they expect it, and the
//! project itself cannot be reached. Packages and env files show through, read-only: neither is ever in the shadow.

use std::path::{Path, PathBuf};

use super::secrets::Secrets;
use super::{Replacements, cannot_stage};
use crate::model::{Change, Error, IoContext, ProjectPath, Result, Setup, name_paths, same_content};
use crate::os::{self, Home, Janitor, Sandbox};
use crate::project::{PACKAGES, Project, is_env_file};
use crate::shadow::{Purpose, Shadow};
use crate::tools::{Task, runnable};

const SETTINGS: [(&str, &str); 4] = [
    // These would write in the home folder.
    ("npm_config_logs_max", "0"),
    ("npm_config_update_notifier", "false"),
    ("NEXT_TELEMETRY_DISABLED", "1"),
    ("ASTRO_TELEMETRY_DISABLED", "1"),
];
/// How the names of caches among the packages begin. Other dot-folders, such as `.pnpm` and `.prisma`, hold code.
const CACHES: [&str; 5] = [".cache", ".vite", ".astro", ".tmp", ".nitro"];

/// The shadow goes when this is dropped and its tasks have ended, since a build copies env values into its output.
pub struct Workshop {
    /// The app's folder, in the project and in the sandbox alike.
    pub app: PathBuf,
    /// The shadow's files.
    pub tree: PathBuf,
    /// Where `ports.cjs` notes the ports that it gives out.
    pub ports: PathBuf,
    env_files: Vec<PathBuf>,
    sandbox: Sandbox,
    janitor: Janitor,
}

impl Workshop {
    pub async fn open(
        home: &Home,
        project: &Project,
        setup: &Setup,
        page: Option<&ProjectPath>,
        files: Replacements,
    ) -> Result<Self> {
        let mut sandbox = Sandbox::new().await.ok_or_else(|| {
            let error =
                cannot_stage("Fettle cannot run a second copy of this project safely on this system.");
            if cfg!(target_os = "linux") {
                error.with_fix("Install bubblewrap, and allow it to make a sandbox.")
            } else {
                error
            }
        })?;
        let (home, project, setup, page) = (home.clone(), project.clone(), setup.clone(), page.cloned());
        os::blocking(move || {
            refuse_programs(&project, &files)?;
            let shadow = Shadow::prepare(&home, &project, Purpose::Stage, page.as_ref())?;
            let (tree, folder) = (shadow.tree().to_owned(), shadow.folder().to_owned());
            let left_out = project.scan(page.as_ref())?.1.left_out;
            let filled = shadow.add_ignored(&left_out, setup.output()).and_then(|()| shadow.lay(&files));
            let ports = filled.and_then(|()| shadow.put_beside("ports.cjs", include_str!("ports.cjs")));
            let janitor = Janitor::start(&folder, shadow.claim()?, shadow).or_cannot("start", "a shell")?;
            let ports = ports?;

            let app = project.folder(setup.app.as_ref());
            let named = |is_wanted: fn(&str) -> bool| -> Vec<_> {
                let wanted = left_out.iter().filter(|path| is_wanted(path.name()));
                wanted.map(|path| path.under(project.root())).collect()
            };
            let mut env_files = named(is_env_file);
            env_files.retain(|file| file.is_file());
            sandbox.writable(&tree, project.root());
            env_files.iter().for_each(|file| sandbox.readable(file));
            // Tools keep their caches in the nearest folder of packages, which must not be one above the project.
            sandbox.blank(&app.join(PACKAGES));
            named(|name| name == PACKAGES).iter().for_each(|folder| show_packages(&mut sandbox, folder));
            SETTINGS.iter().for_each(|(name, value)| sandbox.set_variable(name, value));
            give_out_ports(&mut sandbox, &ports);
            Ok(Self { app, tree, ports, env_files, sandbox, janitor })
        })
        .await
    }

    pub async fn run(&self, script: &str) -> Result<Task> {
        let hold = self.janitor.hold().or_cannot("keep", self.tree.display())?;
        Task::start_confined(&self.app, script, &self.sandbox, hold.into()).await
    }

    /// Adds a log to an error, without the values in the env files: an agent may come to read it.
    pub fn explain(&self, error: Error, log: String) -> Error {
        error.with_log(self.secrets().mask(&log))
    }

    pub fn secrets(&self) -> Secrets {
        Secrets::in_env_files(self.env_files.iter().flat_map(std::fs::read_to_string))
    }

    /// Returns once its tasks and the shadow are gone.
    pub async fn close(self) {
        self.janitor.finish().await;
    }
}

fn refuse_programs(project: &Project, files: &Replacements) -> Result<()> {
    let mut changes = Vec::new();
    for (path, after) in files {
        let before = project.version(path)?;
        if !same_content(before.as_ref(), after.as_ref()) {
            changes.push(Change { path: path.clone(), before, after: after.clone() });
        }
    }
    let paths = runnable::among(project, &changes);
    if paths.is_empty() {
        return Ok(());
    }
    let message =
        format!("This changes {}, which tools run or obey, so Fettle will not start it.", name_paths(&paths));
    Err(cannot_stage(message).with_fix("Read its changes instead.").with_paths(paths))
}

/// Each package is shown by itself, so that the folder around them can take caches.
fn show_packages(sandbox: &mut Sandbox, folder: &Path) {
    sandbox.blank(folder);
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let path = entry.path();
        match path.read_link() {
            _ if CACHES.iter().any(|cache| entry.file_name().to_string_lossy().starts_with(cache)) => {}
            Ok(target) => sandbox.link(&path, &target),
            Err(_) => sandbox.readable(&path),
        }
    }
}

fn give_out_ports(sandbox: &mut Sandbox, ports: &Path) {
    let inside = format!("{}/fettle", Sandbox::TEMPORARY);
    sandbox.writable(ports, Path::new(&inside));
    let options = std::env::var("NODE_OPTIONS").unwrap_or_default();
    sandbox.set_variable("NODE_OPTIONS", &format!("{options} --require {inside}/ports.cjs"));
}
