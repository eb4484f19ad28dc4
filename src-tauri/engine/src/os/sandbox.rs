//! Running a program that can read the disk and reach the network, but writes only where it is told that it may.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::io::{self, PipeWriter};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use tokio::process::Command;
use tokio::sync::oneshot;

use super::{SearchPath, output_of};

const PATIENCE: Duration = Duration::from_secs(10);
#[rustfmt::skip]
const WALLS: [&str; 14] = [
    "--unshare-user", "--unshare-pid", "--cap-drop", "ALL", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc",
    "--setenv", "TMPDIR", Sandbox::TEMPORARY,
];

/// What is said later lies over what was said earlier.
pub struct Sandbox {
    bubblewrap: PathBuf,
    arguments: Vec<OsString>,
}

impl Sandbox {
    /// A folder in memory that only the program sees.
    pub const TEMPORARY: &str = "/dev/shm";

    /// `None` where this system cannot make one.
    pub async fn new() -> Option<Self> {
        let bubblewrap = SearchPath::inherited().find("bwrap")?;
        let sandbox = Self { bubblewrap, arguments: WALLS.map(OsString::from).into() };
        let mut trial = sandbox.command(Path::new("/bin/sh"), Path::new("/"));
        output_of(trial.args(["-c", ":"]), PATIENCE).await.ok()?.status.success().then_some(sandbox)
    }

    pub fn writable(&mut self, folder: &Path, at: &Path) {
        self.add("--bind", &[folder.as_ref(), at.as_ref()]);
    }

    /// Shows what is really at this path, if anything.
    pub fn readable(&mut self, path: &Path) {
        self.add("--ro-bind-try", &[path.as_ref(), path.as_ref()]);
    }

    /// An empty folder in memory.
    pub fn blank(&mut self, at: &Path) {
        self.add("--tmpfs", &[at.as_ref()]);
    }

    pub fn link(&mut self, at: &Path, target: &Path) {
        self.add("--symlink", &[target.as_ref(), at.as_ref()]);
    }

    pub fn set_variable(&mut self, name: &str, value: &str) {
        self.add("--setenv", &[name.as_ref(), value.as_ref()]);
    }

    pub fn command(&self, program: &Path, folder: &Path) -> Command {
        let mut command = Command::new(&self.bubblewrap);
        command.args(&self.arguments).arg("--chdir").arg(folder).arg("--").arg(program);
        command
    }

    fn add(&mut self, option: &str, values: &[&OsStr]) {
        self.arguments.push(option.into());
        self.arguments.extend(values.iter().map(OsString::from));
    }
}

/// Removes a folder once this value and all of its holds are gone, even if that is because Fettle was killed.
pub struct Janitor {
    hold: PipeWriter,
    done: oneshot::Receiver<()>,
}

impl Janitor {
    /// `keep_open` stays open, and `keep` is kept, until the folder is gone.
    pub fn start(folder: &Path, keep_open: std::fs::File, keep: impl Send + 'static) -> io::Result<Self> {
        let ((holds, hold), (finished, done)) = (io::pipe()?, oneshot::channel());
        let mut child = std::process::Command::new("/bin/sh")
            .args(["-c", r#"read -r _; PATH=$PATH:/usr/bin:/bin; rm -rf -- "$1""#, "fettle-janitor"])
            .arg(folder)
            .process_group(0)
            .stdin(holds)
            .stdout(keep_open)
            .stderr(Stdio::null())
            .spawn()?;
        std::thread::spawn(move || {
            let _ = child.wait();
            drop((keep, finished));
        });
        Ok(Self { hold, done })
    }

    pub fn hold(&self) -> io::Result<PipeWriter> {
        self.hold.try_clone()
    }

    /// Returns once the folder is gone.
    pub async fn finish(self) {
        drop(self.hold);
        let _ = self.done.await;
    }
}

/// The TCP ports on which anything on this machine listens.
pub fn busy_ports() -> HashSet<u16> {
    const LISTENING: &str = "0A";
    let tables =
        ["/proc/net/tcp", "/proc/net/tcp6"].map(|file| std::fs::read_to_string(file).unwrap_or_default());
    let port_in = |row: &str| match row.split_whitespace().collect::<Vec<_>>()[..] {
        [_, local, _, LISTENING, ..] => u16::from_str_radix(local.rsplit(':').next()?, 16).ok(),
        _ => None,
    };
    tables.iter().flat_map(|table| table.lines()).filter_map(port_in).collect()
}
