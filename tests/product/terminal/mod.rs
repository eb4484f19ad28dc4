//! Watching jobs and setting up, from a terminal and from a browser.

mod serve;
mod setup;
mod watching;

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};

use fettle_tests::{Bed, built_program, wait_for, wait_until};
use rustix::process::{Pid, Signal, kill_process};

/// A `fettle` that is still printing into a pipe. The bed ends it if the test does not.
struct Running {
    child: Child,
    lines: Receiver<String>,
    printed: String,
}

impl Running {
    fn start(bed: &Bed, arguments: &[&str]) -> Self {
        let mut command = bed.command(built_program("fettle"));
        let mut child = command.args(arguments).stdout(Stdio::piped()).spawn().unwrap();
        let (output, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        std::thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap() + "\n")));
        Self { child, lines, printed: String::new() }
    }

    #[track_caller]
    fn see(&mut self, text: &str) {
        wait_until(&format!("“{text}” to be printed"), || {
            self.printed.extend(self.lines.try_iter());
            self.printed.contains(text)
        });
    }

    fn interrupt(&self) {
        kill_process(Pid::from_child(&self.child), Signal::INT).unwrap();
    }

    /// Its exit status, and all that it printed.
    #[track_caller]
    fn finish(mut self) -> (Option<i32>, String) {
        let status = wait_for("fettle to end", || self.child.try_wait().unwrap());
        self.printed.extend(self.lines.iter());
        (status.code(), self.printed)
    }
}
