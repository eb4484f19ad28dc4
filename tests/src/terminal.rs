//! A real terminal: a shell in a tmux server that belongs to one bed, and ends with it.

use crate::wait::poll;
use crate::{Bed, built_program};

pub struct Terminal<'a>(&'a Bed);

impl<'a> Terminal<'a> {
    /// Runs `fettle` with these shell words. Once it ends, the screen says `exit` and its status.
    pub fn run(bed: &'a Bed, columns: u16, arguments: &str) -> Self {
        let terminal = Self(bed);
        // The trap keeps the shell alive through a Ctrl-C, and `cat` keeps the screen.
        let script = format!("trap : INT; \"$0\" {arguments}; echo \"exit $?\"; cat");
        let (columns, fettle) = (columns.to_string(), built_program("fettle"));
        let session = ["new-session", "-d", "-x", &columns, "-y", "30"];
        terminal.tmux(&[&session[..], &["sh", "-c", &script, fettle.to_str().unwrap()]].concat());
        terminal
    }

    /// By tmux's names, such as `Down`, `Enter` and `C-c`.
    pub fn press(&self, key: &str) {
        self.tmux(&["send-keys", key]);
    }

    /// Waits for `text`, and gives all that the terminal shows, with what has scrolled away.
    #[track_caller]
    pub fn see(&self, text: &str) -> String {
        let screen = || self.tmux(&["capture-pane", "-p", "-S", "-"]);
        let Some(shown) = poll(|| Some(screen()).filter(|shown| shown.contains(text))) else {
            panic!("Gave up waiting for “{text}”. The terminal shows:\n{}", screen())
        };
        shown
    }

    fn tmux(&self, arguments: &[&str]) -> String {
        let mut tmux = self.0.command("tmux");
        tmux.env("LC_ALL", "C.UTF-8").args(["-u", "-f", "/dev/null", "-S"]).arg(self.0.root.join("tmux"));
        let output = tmux.args(arguments).output().expect("tmux is missing; `./dev test` installs it");
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }
}
