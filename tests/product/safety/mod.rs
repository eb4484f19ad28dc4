//! The first two promises, against real processes that are killed, crowded and starved.

mod crashes;
mod crowding;
mod limits;

use std::process::{Child, Stdio};

use fettle_tests::{Bed, Runner, Script, Snapshot, built_program, page, wait_until};

/// Long runs that CI cuts short: `FETTLE_SOAK=1` gives them their full size.
fn rounds(quick: u32, full: u32) -> u32 {
    if std::env::var_os("FETTLE_SOAK").is_some() { full } else { quick }
}

/// A result that waits for review, so that a command of the test's own applies it.
struct Held {
    bed: Bed,
    id: String,
    before: Snapshot,
    after: Snapshot,
}

impl Held {
    /// It edits `count` stylesheets and the page, deletes a file, and turns a file and a folder into each other.
    fn new(count: u32) -> Self {
        let bed = Bed::new(Runner::Codex);
        for number in 0..count {
            bed.write(format!("parts/{number}.css"), "a { top: 0 }\n\nb { top: 0 }\n");
        }
        for name in ["old.txt", "file", "folder/inner.txt"] {
            bed.write(name, name);
        }
        let reshape = "sed -i '1s/top/left/' parts/* && rm -r old.txt file folder && mkdir file && echo new | tee folder file/new.txt";
        bed.model.play(page::edits().then(Script::new().shell(reshape)));
        let job = bed.tweak();
        assert_eq!(job["status"], "review", "{job:#}");
        wait_until("the worker to end", || bed.processes().is_empty());
        bed.fettle(&["gc"]).success();

        let mut held = Self {
            id: job["id"].as_str().unwrap().into(),
            before: bed.snapshot(),
            after: Snapshot::new(),
            bed,
        };
        held.checkpoint();
        held.bed.fettle(&held.apply()).success();
        held.after = held.bed.snapshot();
        held.rewind();
        held
    }

    fn apply(&self) -> [&str; 4] {
        ["jobs", "resolve", &self.id, "apply"]
    }

    fn start(&self, args: &[&str], kill_at: Option<u32>) -> Child {
        let mut command = self.bed.command(built_program("fettle"));
        command.args(args).envs(kill_at.map(|step| ("FETTLE_KILL_AT", step.to_string())));
        command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    }

    /// Returns whether the command lasted long enough to be killed.
    fn kill_at(&self, args: &[&str], step: u32) -> bool {
        let status = self.start(args, Some(step)).wait().unwrap();
        assert!(matches!(status.code(), None | Some(0)), "{args:?} ended with {status}");
        !status.success()
    }

    fn status(&self) -> String {
        self.bed.json(&["jobs", "show", &self.id])["status"].as_str().unwrap().to_owned()
    }

    /// Starts Fettle again, and checks that the project is wholly what the job's status says.
    #[track_caller]
    fn check_whole(&self, when: &str) -> String {
        let status = self.status();
        let expected = if status == "applied" { &self.after } else { &self.before };
        assert_eq!(self.bed.snapshot(), *expected, "{when}, with the job {status}");
        status
    }

    /// Notes the project and the data folder as they are, for `rewind`.
    fn checkpoint(&self) {
        self.shell("rm -rf kept && mkdir kept && cp -a site data kept");
    }

    fn rewind(&self) {
        self.shell("rm -rf site data && cp -a kept/site kept/data .");
    }

    fn shell(&self, script: &str) {
        assert!(
            self.bed
                .command("sh")
                .current_dir(&self.bed.root)
                .args(["-c", script])
                .status()
                .unwrap()
                .success()
        );
    }
}
