//! Finding other programs.

use std::ffi::{OsStr, OsString};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tokio::process::Command;

use super::output_of;

const PATIENCE: Duration = Duration::from_secs(3);

/// The folders in which programs are looked for.
#[derive(Debug, Clone)]
pub struct SearchPath(OsString);

impl SearchPath {
    pub fn inherited() -> Self {
        Self(std::env::var_os("PATH").unwrap_or_default())
    }

    /// Relative folders are passed over: they would let a project supply the program.
    pub fn find(&self, name: &str) -> Option<PathBuf> {
        std::env::split_paths(&self.0)
            .filter(|folder| folder.is_absolute())
            .map(|folder| folder.join(name))
            .find(|file| is_program(file))
    }

    /// Where `name` is missing, adds the login shell's folders, which an app started from a dock is not given.
    /// Nothing else is taken from that shell: an API key in it would change who pays.
    pub async fn find_or_widen(&mut self, name: &str) -> Option<PathBuf> {
        if self.find(name).is_none() {
            let folders = login_shell_path().await?;
            self.0.push(if self.0.is_empty() { folders } else { format!(":{folders}") });
        }
        self.find(name)
    }

    pub fn as_os_str(&self) -> &OsStr {
        &self.0
    }
}

pub fn is_program(file: &Path) -> bool {
    file.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.permissions().mode() & 0o111 != 0)
}

/// Why commands cannot be put in a sandbox with the system's own tools; `None` where they can.
pub async fn sandbox_obstacle(path: &SearchPath) -> Option<&'static str> {
    if cfg!(target_os = "macos") {
        return None;
    }
    let (Some(bubblewrap), Some(_)) = (path.find("bwrap"), path.find("socat")) else {
        return Some("its sandbox needs the packages bubblewrap and socat");
    };
    let mut trial = Command::new(bubblewrap);
    trial.args([
        "--unshare-user",
        "--unshare-net",
        "--unshare-pid",
        "--ro-bind",
        "/",
        "/",
        "--proc",
        "/proc",
    ]);
    trial.args(["/bin/sh", "-c", ":"]);
    let works = output_of(&mut trial, PATIENCE).await.is_ok_and(|output| output.status.success());
    (!works).then_some("this system does not let bubblewrap make a sandbox")
}

async fn login_shell_path() -> Option<String> {
    // Start-up files may print greetings, so the answer follows a mark. `printenv` reads alike in every shell.
    const MARK: &str = "fettle-path";
    let mut shell = Command::new(std::env::var_os("SHELL")?);
    shell.args(["-i", "-l", "-c", &format!("echo {MARK}; printenv PATH")]);
    let output = output_of(&mut shell, PATIENCE).await.ok()?;
    let output = String::from_utf8_lossy(&output.stdout);
    output.lines().skip_while(|line| !line.ends_with(MARK)).nth(1).map(str::to_owned)
}
