//! The processes that a test bed started, however they detached themselves.

use std::path::Path;

use rustix::process::{Pid, Signal};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Process {
    pub id: u32,
    /// Its arguments, with spaces between them.
    pub command: String,
}

impl Process {
    pub fn is_fettle(&self) -> bool {
        self.command.starts_with(crate::built_program("fettle").to_str().unwrap())
    }
}

/// Everything that a bed starts inherits its `FETTLE_HOME`, which no other process has.
pub fn with_fettle_home(home: &Path) -> Vec<Process> {
    let mark = format!("FETTLE_HOME={}", home.display());
    let processes = std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(|entry| {
        let id = entry.file_name().to_str()?.parse().ok()?;
        let environment = std::fs::read(entry.path().join("environ")).ok()?;
        environment.split(|&byte| byte == 0).find(|variable| *variable == mark.as_bytes())?;
        let command = std::fs::read(entry.path().join("cmdline")).ok()?;
        Some(Process {
            id,
            command: String::from_utf8_lossy(&command).replace('\0', " ").trim_end().to_owned(),
        })
    });
    processes.collect()
}

/// SIGKILL. A process that has already gone is no error.
pub fn kill(id: u32) {
    let _ = rustix::process::kill_process(Pid::from_raw(id.cast_signed()).unwrap(), Signal::KILL);
}
