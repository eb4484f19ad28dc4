//! A world of its own for one test.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use fettle_engine::Home;
use fettle_engine::api::Engine;
use fettle_engine::model::{Status, Step, StepQuery};
use serde_json::Value;

use crate::window::Desktop;
use crate::{Model, Process, Runner, Snapshot, page, processes, wait_for, wait_until};

/// A temporary home, data folder and project, with the standard page in it. Dropping it ends what it started.
pub struct Bed {
    pub model: Model,
    pub root: PathBuf,
    pub project: PathBuf,
    /// `HOME`.
    pub home: PathBuf,
    /// `FETTLE_HOME`.
    pub data: PathBuf,
    /// All of `PATH`: links to the system's programs and to the pinned runner, and never to another agent CLI.
    pub bin: PathBuf,
    /// The whole environment of what the bed starts.
    pub env: BTreeMap<String, OsString>,
    _folder: tempfile::TempDir,
}

/// How a run of `fettle` ended.
#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Bed {
    /// The made-up key that the runners are given.
    pub const API_KEY: &str = "made-up-key";

    /// With `runner` installed and ready. The model answers with the standard tweak until it is given a script.
    pub fn new(runner: Runner) -> Self {
        let mut bed = Self::without_runner();
        bed.install(runner);
        bed
    }

    /// With no runner, and the standard tweak already in the page.
    pub fn with_knobs() -> Self {
        let bed = Self::without_runner();
        bed.write("index.html", page::HTML.replace("</body>", &format!("{}</body>", page::KNOBS)));
        bed.write("style.css", page::TWEAKED_CSS);
        bed
    }

    pub fn without_runner() -> Self {
        let folder = tempfile::Builder::new().prefix("fettle-").tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        // With a temporary folder of its own, nothing else in the bed lies where a sandbox allows writes.
        let [project, home, data, bin, temporary] = ["site", "home", "data", "bin", "tmp"].map(|name| {
            std::fs::create_dir(root.join(name)).unwrap();
            root.join(name)
        });
        link_system_programs(&bin);
        let env = [("HOME", &home), ("FETTLE_HOME", &data), ("PATH", &bin), ("TMPDIR", &temporary)];
        let mut env: BTreeMap<_, _> = env.map(|(name, folder)| (name.to_owned(), folder.into())).into();
        // A model server that really runs on this machine is never looked for.
        env.insert("FETTLE_LOCAL_SERVERS".to_owned(), OsString::new());
        let bed =
            Self { model: Model::start(page::tweak()), root, project, home, data, bin, env, _folder: folder };
        bed.write("index.html", page::HTML);
        bed.write("style.css", page::CSS);
        bed
    }

    /// Puts the pinned CLI on the PATH, pointed at the scripted model, with its telemetry off. For `api` it
    /// writes the settings.
    pub fn install(&mut self, runner: Runner) {
        if Runner::AGENTS.contains(&runner) {
            symlink(pinned_cli(runner), self.bin.join(runner.to_string())).unwrap();
        }
        let url = self.model.url();
        // Should a runner call home after all, it reaches only the scripted server, which turns it away.
        self.set_env("HTTPS_PROXY", &url);
        self.set_env("NO_PROXY", "127.0.0.1,localhost");
        match runner {
            Runner::Builtin => {}
            Runner::Api => {
                self.set_env("SCRIPTED_KEY", Self::API_KEY);
                self.settings(&format!(
                    "api = {{ address = '{url}', keys = {{ '{url}' = '$SCRIPTED_KEY' }} }}"
                ));
            }
            Runner::Claude => {
                self.set_env("ANTHROPIC_BASE_URL", url);
                self.set_env("ANTHROPIC_API_KEY", Self::API_KEY);
                self.set_env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
            }
            Runner::Codex => {
                self.set_env("SCRIPTED_KEY", Self::API_KEY);
                self.configure_codex(&format!(
                    "model_provider = 'scripted'\n\
                     model_providers.scripted = {{ name = 'Scripted', base_url = '{url}/v1', env_key = 'SCRIPTED_KEY' }}"
                ));
            }
        }
    }

    /// Replaces the user's Codex configuration, but for the lines that keep it off the network.
    pub fn configure_codex(&self, toml: &str) {
        let quiet = "check_for_update_on_startup = false\nanalytics.enabled = false\nfeedback.enabled = false\n\
                     features.plugins = false\nfeatures.apps = false";
        self.write(self.home.join(".codex/config.toml"), format!("{quiet}\n{toml}\n"));
    }

    /// Gives what the bed starts a display, for as long as the value is kept.
    pub fn add_display(&mut self) -> Desktop {
        let desktop = Desktop::start();
        self.set_env("DISPLAY", &desktop.display);
        desktop
    }

    pub fn set_env(&mut self, name: &str, value: impl AsRef<OsStr>) {
        self.env.insert(name.to_owned(), value.as_ref().to_owned());
    }

    /// Replaces Fettle's settings file.
    pub fn settings(&self, toml: &str) {
        self.write(self.data.join("settings.toml"), toml);
    }

    /// `path` is absolute, or inside the project. Missing folders are made.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let file = self.project.join(path);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, content).unwrap();
    }

    /// Puts the Node that runs the tests on the PATH, wherever a version manager keeps it.
    pub fn link_node(&self) {
        for name in ["node", "npm"] {
            let path = std::env::var_os("PATH").unwrap();
            let program =
                std::env::split_paths(&path).map(|folder| folder.join(name)).find(|it| it.is_file());
            let _ = std::fs::remove_file(self.bin.join(name));
            symlink(program.unwrap(), self.bin.join(name)).unwrap();
        }
    }

    /// Puts a shell script on the PATH.
    pub fn program(&self, name: &str, script: &str) -> PathBuf {
        // A child writes it. Were it open here, another test's fork could hold it open, and it could not be run.
        let (file, write) =
            (self.bin.join(name), r#"rm -f "$1"; printf '#!/bin/sh\n%s\n' "$2" > "$1"; chmod +x "$1""#);
        assert!(
            self.command("sh").args(["-c", write, "sh"]).arg(&file).arg(script).status().unwrap().success()
        );
        file
    }

    #[track_caller]
    pub fn read(&self, path: impl AsRef<Path>) -> String {
        std::fs::read_to_string(self.project.join(path)).unwrap()
    }

    pub fn snapshot(&self) -> Snapshot {
        crate::snapshot(&self.project)
    }

    /// Whether `text` is in any file of the data folder or the home.
    pub fn has_stored(&self, text: &str) -> bool {
        let entries = [&self.data, &self.home].into_iter().flat_map(walkdir::WalkDir::new).flatten();
        let mut files =
            entries.filter(|entry| entry.file_type().is_file()).flat_map(|file| std::fs::read(file.path()));
        files.any(|bytes| String::from_utf8_lossy(&bytes).contains(text))
    }

    /// Any program, in the project, with the bed's environment and nothing else.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(&self.env).current_dir(&self.project).stdin(Stdio::null());
        command
    }

    pub fn fettle(&self, args: &[&str]) -> Outcome {
        let output = self.command(built_program("fettle")).args(args).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { code: output.status.code(), stdout, stderr }
    }

    /// What `fettle … --json` prints, whatever its exit status.
    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        self.fettle(&[args, &["--json"]].concat()).json()
    }

    /// Runs Ideas until it ends or needs a person, and gives the job.
    #[track_caller]
    pub fn tweak(&self) -> Value {
        self.json(&["tweak", "--wait"])
    }

    /// Queues Ideas, and gives the job's id.
    #[track_caller]
    pub fn start_tweak(&self) -> String {
        self.json(&["tweak"])["id"].as_str().unwrap().to_owned()
    }

    /// Waits until the job ends or needs a person, and gives it.
    #[track_caller]
    pub fn finished(&self, id: &str) -> Value {
        let is_active =
            |job: &Value| serde_json::from_value::<Status>(job["status"].clone()).unwrap().is_active();
        wait_for("the job to finish", || Some(self.json(&["jobs", "show", id])).filter(|job| !is_active(job)))
    }

    /// The job's transcript so far.
    pub fn steps(&self, id: &str) -> Vec<Step> {
        let read = async {
            let engine = Engine::open(Home::at(&self.data)?).await?;
            engine.steps(id, StepQuery { from: 0, limit: u32::MAX, changed_after: 0 }).await
        };
        tokio::runtime::Runtime::new().unwrap().block_on(read).unwrap().steps
    }

    /// The living processes that the bed started, directly or not.
    pub fn processes(&self) -> Vec<Process> {
        processes::with_fettle_home(&self.data)
    }
}

impl Drop for Bed {
    fn drop(&mut self) {
        wait_until("the bed's processes to end", || {
            let left = self.processes();
            left.iter().for_each(|process| processes::kill(process.id));
            left.is_empty()
        });
    }
}

impl Outcome {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("Not JSON ({error}): {self:#?}"))
    }

    #[track_caller]
    pub fn success(self) -> Self {
        assert_eq!(self.code, Some(0), "{self:#?}");
        self
    }
}

/// `fettle` or `fettle-app`, which Cargo builds one folder above tests and examples.
pub fn built_program(name: &str) -> PathBuf {
    let program = std::env::current_exe().unwrap().ancestors().nth(2).unwrap().join(name);
    assert!(program.is_file(), "{} is missing. Run `./dev test`.", program.display());
    program
}

/// The platform's own binary, since the launchers need install scripts or `node`.
pub fn pinned_cli(runner: Runner) -> PathBuf {
    let scope = match runner {
        Runner::Claude => "node_modules/@anthropic-ai",
        Runner::Codex => "node_modules/@openai",
        Runner::Api | Runner::Builtin => panic!("The {runner} runner has no CLI."),
    };
    let files = walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join(scope)).sort_by_file_name();
    let binary = files
        .into_iter()
        .flatten()
        .find(|entry| entry.file_type().is_file() && entry.file_name() == runner.to_string().as_str());
    binary.expect("The pinned agent CLIs are missing. Run `npm ci --ignore-scripts` in tests/.").into_path()
}

fn link_system_programs(bin: &Path) {
    let programs = ["/usr/bin", "/bin"].into_iter().flat_map(std::fs::read_dir).flatten().flatten();
    for program in programs {
        let link = bin.join(program.file_name());
        if !Runner::AGENTS.iter().any(|runner| link.ends_with(runner.to_string())) && !link.is_symlink() {
            symlink(program.path(), link).unwrap();
        }
    }
}
