//! The process that loads pages, as the worker sees it.

use std::collections::BTreeSet;
use std::process::Stdio;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdin, ChildStdout, Command};

use super::picture::Picture;
use crate::model::probe::{Answer, Order};
use crate::model::{Error, ErrorCode, IoContext, Result, Timestamp};
use crate::os::{self, Guarded, Pipes};

/// A page that is silent for this long is stuck, unless it has been slow all along.
const SILENCE: Duration = Duration::from_secs(10);
/// A dev server may compile a page when it is first asked for.
const FIRST_BYTE: Duration = Duration::from_secs(90);

/// An error with the code [`ErrorCode::InvalidResult`] is the page's own fault.
pub struct Probe {
    /// `None` after one was stuck. The next order starts another.
    process: Option<Process>,
    slowest: Duration,
    /// What every page is told that the time is.
    pub now: Timestamp,
    /// Requests that never ended, and are not waited for again.
    pub stalled: BTreeSet<String>,
}

struct Process {
    _guard: Guarded,
    orders: ChildStdin,
    answers: BufReader<ChildStdout>,
}

impl Probe {
    pub fn start(now: Timestamp) -> Result<Self> {
        Ok(Self { process: Some(Process::start()?), slowest: Duration::ZERO, now, stalled: BTreeSet::new() })
    }

    pub async fn load(&mut self, order: Order) -> Result<()> {
        let silent = Error::new(ErrorCode::TimedOut, "Its server did not answer.");
        match self.ask(&order, FIRST_BYTE, silent).await?.0 {
            Answer::Loaded(status @ 400..) => {
                Err(fault(format!("The page answers with HTTP status {status}.")))
            }
            _ => Ok(()),
        }
    }

    /// Calls a function of `ui/bridge/check/main.ts`. It also gives what the page is still loading.
    pub async fn call<T: DeserializeOwned>(
        &mut self,
        name: &str,
        arguments: Value,
    ) -> Result<(T, Vec<String>)> {
        let script = format!("return JSON.stringify(await __fettleCheck.{name}(...{arguments}) ?? null)");
        match self.ask_page(Order::Run { script }).await?.0 {
            Answer::Ran { json, loading } => {
                Ok((serde_json::from_str(&json).map_err(Error::internal)?, loading))
            }
            answer => Err(Error::internal(format!("a script was answered with {answer:?}"))),
        }
    }

    pub async fn picture(&mut self, most_rows: Option<usize>) -> Result<Picture> {
        match self.ask_page(Order::Picture { most_rows }).await? {
            (Answer::Picture { width: width @ 1.., height: 1.. }, pixels) => Ok(Picture::new(width, pixels)),
            (answer, _) => Err(Error::internal(format!("a picture was answered with {answer:?}"))),
        }
    }

    async fn ask_page(&mut self, order: Order) -> Result<(Answer, Vec<u8>)> {
        let (asked, stuck) = (Instant::now(), fault("The page hangs, as it would in an endless loop."));
        let answer = self.ask(&order, SILENCE.max(self.slowest * 5), stuck).await?;
        self.slowest = self.slowest.max(asked.elapsed());
        Ok(answer)
    }

    /// The process is put back only once it has answered, so one that is given up on is ended.
    async fn ask(&mut self, order: &Order, patience: Duration, silent: Error) -> Result<(Answer, Vec<u8>)> {
        let mut process = self.process.take().map_or_else(Process::start, Ok)?;
        let answer = tokio::time::timeout(patience, process.ask(order)).await.map_err(|_| silent)?;
        let ended = |_| Error::new(ErrorCode::NotFound, "The web engine ended without an answer.");
        let answer = answer.map_err(ended)?;
        self.process = Some(process);
        match answer {
            (Answer::Crashed, _) => Err(fault("The page crashes the web engine.")),
            (Answer::Failed(cause), _) => {
                Err(Error::new(ErrorCode::Interrupted, format!("The web engine said: {cause}.")))
            }
            answer => Ok(answer),
        }
    }
}

pub fn fault(message: impl Into<String>) -> Error {
    Error::new(ErrorCode::InvalidResult, message)
}

impl Process {
    fn start() -> Result<Self> {
        if !cfg!(target_os = "linux") {
            return Err(Error::new(ErrorCode::NotFound, "Fettle can do that only on Linux."));
        }
        os::need_display().map_err(|error| Error::new(error.code, "There is no display to load it on."))?;
        let app = os::app_program()?;
        let mut command = Command::new(&app);
        // Painting on the processor gives the same pixels each time. The desktop's theme must not show through.
        command.arg("--probe").env_remove("GTK_THEME").env_remove("WEBKIT_INSPECTOR_SERVER");
        for switch in ["WEBKIT_SKIA_ENABLE_CPU_RENDERING", "WEBKIT_DISABLE_DMABUF_RENDERER", "NO_AT_BRIDGE"] {
            command.env(switch, "1");
        }
        let (guard, Pipes { stdin, stdout, mut stderr }) =
            Guarded::spawn(&mut command, Stdio::null()).or_cannot("start", app.display())?;
        tokio::spawn(async move { tokio::io::copy(&mut stderr, &mut tokio::io::sink()).await });
        Ok(Self { _guard: guard, orders: stdin, answers: BufReader::new(stdout) })
    }

    async fn ask(&mut self, order: &Order) -> std::io::Result<(Answer, Vec<u8>)> {
        self.orders.write_all((serde_json::to_string(order)? + "\n").as_bytes()).await?;
        let mut line = String::new();
        self.answers.read_line(&mut line).await?;
        let answer = serde_json::from_str(&line)?;
        let mut pixels = match answer {
            Answer::Picture { width, height } => vec![0; width * height * 4],
            _ => Vec::new(),
        };
        self.answers.read_exact(&mut pixels).await?;
        Ok((answer, pixels))
    }
}
