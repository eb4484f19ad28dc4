//! One command of a package manager, and what it prints.

use std::collections::VecDeque;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use futures_util::stream::{self, BoxStream, StreamExt};
use tokio::io::AsyncRead;
use tokio::process::{ChildStdin, Command};
use tokio_util::codec::{AnyDelimiterCodec, FramedRead};

use super::Manager;
use crate::model::{Error, ErrorCode, IoContext, Result};
use crate::os::{Guarded, Pipes, Sandbox, SearchPath};

const LAST_WORDS: Duration = Duration::from_millis(20);
const LINES_KEPT: usize = 200;
const LONGEST_LINE: usize = 1_000;

/// The command and all that it started end when this is dropped.
pub struct Task {
    /// As a person would type it.
    pub command: String,
    process: Guarded,
    input: Option<ChildStdin>,
    lines: BoxStream<'static, String>,
    log: VecDeque<String>,
}

impl Task {
    /// Nobody can answer a question, so its input is closed.
    pub async fn start(folder: &Path, arguments: &[&str]) -> Result<Self> {
        let mut task = Self::spawn(folder, arguments, None, Stdio::null()).await?;
        task.close_input();
        Ok(task)
    }

    /// Its input stays open, since Vite and others take the end of that as the word to stop.
    pub async fn start_server(folder: &Path, script: &str) -> Result<Self> {
        Self::spawn(folder, &["run", script], None, Stdio::null()).await
    }

    /// Its input stays open. So does `keep_open`, until all that it started is gone.
    pub async fn start_confined(
        folder: &Path,
        script: &str,
        sandbox: &Sandbox,
        keep_open: Stdio,
    ) -> Result<Self> {
        Self::spawn(folder, &["run", script], Some(sandbox), keep_open).await
    }

    async fn spawn(
        folder: &Path,
        arguments: &[&str],
        sandbox: Option<&Sandbox>,
        keep_open: Stdio,
    ) -> Result<Self> {
        let (name, mut search_path) = (Manager::of(folder).program(), SearchPath::inherited());
        let program = search_path.find_or_widen(name).await.ok_or_else(|| missing(name))?;
        let mut command = sandbox.map_or_else(|| Command::new(&program), |it| it.command(&program, folder));
        command.args(arguments).current_dir(folder).env("PATH", search_path.as_os_str());
        command.env("NO_COLOR", "1").env("BROWSER", "none");
        let (process, Pipes { stdin, stdout, stderr }) =
            Guarded::spawn(&mut command, keep_open).or_cannot("start", name)?;
        let lines = stream::select(lines_of(stdout), lines_of(stderr)).fuse().boxed();
        Ok(Self {
            command: format!("{name} {}", arguments.join(" ")),
            process,
            input: Some(stdin),
            lines,
            log: VecDeque::new(),
        })
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// For a server, which is not meant to end at all.
    pub fn stopped(&self) -> Error {
        Error::new(ErrorCode::ToolFailed, format!("`{}` has stopped.", self.command))
            .with_fix("Its log should say why. Put that right, then try again.")
    }

    /// `None` once it has ended. Cancelling this loses nothing.
    pub async fn next_line(&mut self) -> Option<&str> {
        // Something that it left running may hold its output open for ever.
        let ended = async {
            self.process.exited().await;
            tokio::time::sleep(LAST_WORDS).await;
        };
        let line = tokio::select! {
        biased;
        Some(line) = self.lines.next() => line,
        () = ended => return None,
        };
        if self.log.len() == LINES_KEPT {
            self.log.pop_front();
        }
        self.log.push_back(line);
        self.log.back().map(String::as_str)
    }

    /// The last lines that were read.
    pub fn log(&self) -> String {
        self.log.iter().map(String::as_str).collect::<Vec<_>>().join("\n")
    }

    /// Stops it where it is still running, and returns once all that it started is gone.
    pub async fn end(self) -> Result<()> {
        if self.process.end().await.or_cannot("wait for", &self.command)?.success() {
            return Ok(());
        }
        Err(Error::new(ErrorCode::ToolFailed, format!("`{}` failed.", self.command))
            .with_fix("Its log says why. Put that right, then try again."))
    }
}

/// Without colours or blank lines. A progress bar redraws itself after a carriage return.
fn lines_of(pipe: impl AsyncRead + Send + 'static) -> impl futures_util::Stream<Item = String> + Send {
    let lines = FramedRead::new(pipe, AnyDelimiterCodec::new(b"\r\n".into(), Vec::new()));
    lines.filter_map(async |line| {
        let line = anstream::adapter::strip_str(&String::from_utf8_lossy(&line.ok()?)).to_string();
        let line = line[..line.floor_char_boundary(LONGEST_LINE)].trim_end();
        (!line.is_empty()).then(|| line.to_owned())
    })
}

fn missing(name: &str) -> Error {
    let fix = match name {
        "npm" => "Install Node.js from https://nodejs.org, then try again.".to_owned(),
        _ => format!("Install it with `npm install --global {name}`, then try again."),
    };
    Error::new(ErrorCode::ToolFailed, format!("This project uses {name}, which is not installed."))
        .with_fix(fix)
}
