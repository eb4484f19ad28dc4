//! A display and a session bus that belong to one test, so that windows never meet.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

/// A bus that starts no services: the machine's portals and accessibility daemons stay out of the tests.
const BUS: &str = r#"<busconfig>
  <type>session</type>
  <listen>unix:tmpdir=/tmp</listen>
  <policy context="default">
    <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
  </policy>
</busconfig>"#;

pub struct Desktop {
    pub(crate) display: String,
    pub(crate) bus: String,
    _servers: [Process; 2],
}

impl Desktop {
    pub fn start() -> Self {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-screen", "0", "1440x900x24", "-nolisten", "tcp", "-noreset"]);
        let (xvfb, display) = Process::announcing(&mut xvfb);

        let config = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&config, BUS).unwrap();
        let mut dbus = Command::new("dbus-daemon");
        dbus.args(["--nofork", "--print-address", "--config-file"]).arg(config.path());
        let (dbus, bus) = Process::announcing(&mut dbus);

        Self { display: format!(":{display}"), bus, _servers: [xvfb, dbus] }
    }

    /// Puts a program on this desktop. `FETTLE_TEST_THEME=dark` turns the desktop dark.
    pub fn admit<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command
            .env("DISPLAY", &self.display)
            .env("DBUS_SESSION_BUS_ADDRESS", &self.bus)
            .env("GTK_THEME", format!("Adwaita:{}", theme()))
            .env("NO_AT_BRIDGE", "1")
    }
}

pub fn theme() -> String {
    std::env::var("FETTLE_TEST_THEME").unwrap_or("light".into())
}

/// A child that is asked to end when it is dropped, so that it can tidy up after itself.
pub struct Process(pub Child);

impl Process {
    pub fn start(command: &mut Command) -> Self {
        let child = command.stdin(Stdio::null()).spawn();
        Self(
            child.unwrap_or_else(|error| {
                panic!("{:?}: {error}; `./dev test` installs it", command.get_program())
            }),
        )
    }

    /// Starts a server that prints its address once it is ready.
    fn announcing(command: &mut Command) -> (Self, String) {
        let mut process = Self::start(command.stdout(Stdio::piped()).stderr(Stdio::null()));
        let address = BufReader::new(process.0.stdout.as_mut().unwrap()).lines().next();
        (process, address.unwrap_or_else(|| panic!("{command:?} did not start")).unwrap())
    }

    /// `None` where it had to be killed.
    pub fn end(&mut self) -> Option<std::process::ExitStatus> {
        if self.0.try_wait().unwrap().is_none() {
            let _ = kill_process(Pid::from_child(&self.0), Signal::TERM);
        }
        let status = crate::wait::poll(|| self.0.try_wait().unwrap());
        if status.is_none() {
            let _ = self.0.kill().and_then(|()| self.0.wait());
        }
        status
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}
