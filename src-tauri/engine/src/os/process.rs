//! Starting other programs, and making sure that they end.

use std::ffi::OsStr;

use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{ExitStatus, Output, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};

use crate::model::{IoContext, Result};

/// A program that cannot outlive this value, nor this process. A small shell script stands guard over it: a
/// parent-death signal would do that on Linux alone, and only while the spawning thread lives.
pub struct Guarded {
    child: Child,
    guard: Child,
}

pub struct Pipes {
    pub stdin: ChildStdin,
    pub stdout: ChildStdout,
    pub stderr: ChildStderr,
}

impl Guarded {
    /// `keep_open` stays open until the program and its descendants are gone, even if Fettle is killed.
    pub fn spawn(command: &mut Command, keep_open: impl Into<Stdio>) -> io::Result<(Self, Pipes)> {
        let mut child = command
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let (Some(group), Some(stdin), Some(stdout), Some(stderr)) =
            (child.id(), child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        let guard = Command::new("/bin/sh")
            .args(["-c", include_str!("guard.sh"), "fettle-guard", &group.to_string()])
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(keep_open)
            .stderr(Stdio::null())
            .spawn()
            .inspect_err(|_| kill_group(group))?;
        Ok((Self { child, guard }, Pipes { stdin, stdout, stderr }))
    }

    /// Waits for the program itself. Follow it with [`Guarded::end`] at once, since its id is now free for another.
    pub async fn exited(&mut self) {
        let _ = self.child.wait().await;
    }

    /// Returns once the program and its descendants are gone.
    pub async fn end(mut self) -> io::Result<ExitStatus> {
        // Waiting closes the guard's stdin. The child is reaped last, so that no stranger is given its id meanwhile.
        self.guard.wait().await?;
        self.child.start_kill()?;
        self.child.wait().await
    }
}

/// Runs a short command to its end, away from the terminal. It is killed, with its children, if it takes longer
/// than `patience` or the caller stops waiting.
pub async fn output_of(command: &mut Command, patience: Duration) -> io::Result<Output> {
    in_new_session(command.as_std_mut());
    let child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let mut unfinished = KillOnDrop(child.id());
    let output = tokio::time::timeout(patience, child.wait_with_output()).await;
    let output = output.map_err(|_| io::Error::new(io::ErrorKind::TimedOut, "it did not answer"))?;
    unfinished.0 = None;
    output
}

/// A process group.
struct KillOnDrop(Option<u32>);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        self.0.into_iter().for_each(kill_group);
    }
}

/// Starts a program that carries on when this one ends or its terminal closes.
pub fn spawn_detached(program: &Path, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<()> {
    let mut command = std::process::Command::new(program);
    command.args(args).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    in_new_session(&mut command);
    let mut child = command.spawn().or_cannot("start", program.display())?;
    // If it ends first, it must not linger as a zombie.
    std::thread::spawn(move || child.wait());
    Ok(())
}

#[expect(unsafe_code, reason = "the standard library has no stable way to start a session")]
fn in_new_session(command: &mut std::process::Command) {
    // SAFETY: `setsid` is one async-signal-safe system call, and nothing here allocates or locks.
    unsafe { command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?)) };
}

fn kill_group(group: u32) {
    if let Some(group) = Pid::from_raw(group.cast_signed()) {
        // The only failure is that the group has already gone.
        let _ = rustix::process::kill_process_group(group, Signal::KILL);
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncBufReadExt, BufReader};

    use super::*;

    #[tokio::test]
    async fn ends_a_stubborn_child_in_another_group_and_only_then_lets_go_of_the_lock() {
        let lock = tempfile::NamedTempFile::new().unwrap();
        let held = lock.reopen().unwrap();
        held.lock().unwrap();
        let mut command = Command::new("bash");
        command.args(["-c", "trap '' TERM; set -m; sleep 300 & echo started; wait"]);
        let (process, pipes) = Guarded::spawn(&mut command, held).unwrap();
        let mut lines = BufReader::new(pipes.stdout).lines();
        assert_eq!(lines.next_line().await.unwrap().as_deref(), Some("started"));
        assert!(lock.as_file().try_lock().is_err());

        process.end().await.unwrap();

        // The pipe closes only when `sleep`, which shares it, has gone too.
        let rest = tokio::time::timeout(Duration::from_secs(20), lines.next_line()).await;
        assert_eq!(rest.unwrap().unwrap(), None);
        lock.as_file().lock().unwrap();
    }

    #[tokio::test]
    async fn gives_up_on_a_command_that_does_not_answer() {
        let result = output_of(Command::new("sleep").arg("300"), Duration::from_millis(20)).await;
        assert_eq!(result.unwrap_err().kind(), io::ErrorKind::TimedOut);
    }
}
