//! Random sequences of edits, runs, decisions, saves, undos and redos, against a simple model: the lines that
//! the person wrote and has not removed themselves. Every line is unique, so it can be followed.

use std::collections::BTreeSet;

use super::*;
use crate::store::changes::{self, Owner};

const FILES: [&str; 3] = ["a.txt", "b.txt", "deep/c.txt"];

type Lines = BTreeSet<String>;

#[test]
fn nothing_that_the_person_wrote_is_ever_unrecoverable() {
    const WORKERS: u64 = 4;
    let play = async |worker| {
        let seeds: Vec<u64> = (worker..rounds(200, 100_000)).step_by(WORKERS as usize).collect();
        for seeds in seeds.chunks(200) {
            let mut rig = Rig::new().await;
            for &seed in seeds {
                (rig.project, rig.site) = new_site(&rig.folder.path().join(format!("seed-{seed}")));
                Game {
                    rig: &rig,
                    seed,
                    random: fastrand::Rng::with_seed(seed),
                    count: 0,
                    mine: Lines::new(),
                    working: None,
                }
                .play()
                .await;
            }
        }
    };
    std::thread::scope(|threads| {
        for worker in 0..WORKERS {
            threads.spawn(move || {
                tokio::runtime::Builder::new_current_thread()
                    .enable_all()
                    .build()
                    .unwrap()
                    .block_on(play(worker))
            });
        }
    });
}

struct Game<'a> {
    rig: &'a Rig,
    seed: u64,
    random: fastrand::Rng,
    count: u32,
    mine: Lines,
    /// With the lines that its agent removed.
    working: Option<(Working, Lines)>,
}

impl Game<'_> {
    async fn play(mut self) {
        for _ in 0..5 {
            self.edit_by_hand();
        }
        for _ in 0..self.random.u32(4..16) {
            match self.random.u32(0..10) {
                0..2 => self.edit_by_hand(),
                2..6 => self.advance_run().await,
                6 => self.save().await,
                _ => self.reverse().await,
            }
        }
        for line in self.mine.clone() {
            self.recover(&line).await;
        }
        let litter = self.rig.site.snapshot().into_keys().find(|name| name.starts_with('.'));
        assert_eq!(litter, None, "seed {}", self.seed);
    }

    fn edit_by_hand(&mut self) {
        let (added, removed) = self.edit(&self.rig.site.clone(), "mine");
        self.mine = &(&self.mine - &removed) | &added;
    }

    /// Returns the lines added and removed.
    fn edit(&mut self, folder: &Folder, author: &str) -> (Lines, Lines) {
        let (before, name) = (lines(folder), FILES[self.random.usize(..FILES.len())]);
        let text = std::fs::read_to_string(folder.at(name)).unwrap_or_default();
        let mut text: Vec<String> = text.split_inclusive('\n').map(Into::into).collect();
        let start = self.random.usize(..=text.len());
        let end = text.len().min(start + self.random.usize(..2));
        self.count += 1;
        text.splice(
            start..end,
            (0..self.random.u32(1..4)).map(|line| format!("{author} {} {line}\n", self.count)),
        );
        if self.random.u32(..12) == 0 {
            folder.remove(name)
        } else {
            folder.write(name, text.concat())
        }
        (&lines(folder) - &before, &before - &lines(folder))
    }

    /// Starts a run, or ends the one that is working and decides on it.
    async fn advance_run(&mut self) {
        let Some((working, mut may_go)) = self.working.take() else {
            let working = self.rig.start().await;
            let removed =
                (0..self.random.u32(1..3)).flat_map(|_| self.edit(&working.tree, "agent").1).collect();
            working.tree.add_knob(&format!("knob{}", self.count));
            self.working = Some((working, removed));
            return;
        };
        let (mut before, air) = (self.rig.site.snapshot(), self.rig.value("air").await);
        let mut present = lines(&self.rig.site);
        let mut run = self.rig.finish(working).await;
        while run.status.needs_person() {
            assert_eq!(self.rig.site.snapshot(), before, "seed {}", self.seed);
            if self.random.bool() {
                self.edit_by_hand();
                (before, present) = (self.rig.site.snapshot(), lines(&self.rig.site));
            }
            use Resolution::*;
            let resolution = [Merge, Merge, Apply, Apply, Discard, Regenerate][self.random.usize(..6)];
            let overwrites = resolution == Apply && run.status == Status::Conflict;
            run = self.rig.resolve(&run, resolution).await;
            if overwrites && run.status == Status::Applied {
                may_go = present.clone();
            }
        }
        assert_eq!((&run.error, self.rig.value("air").await), (&None, air), "seed {}", self.seed);
        assert!((&present - &lines(&self.rig.site)).is_subset(&may_go), "seed {}", self.seed);
        if run.status == Status::Applied {
            self.check_round_trip(&EntryId::from(&run.id), false, before).await;
        } else {
            assert_eq!(self.rig.site.snapshot(), before, "seed {}", self.seed);
        }
    }

    async fn save(&mut self) {
        let now: u32 = self.rig.value("air").await.unwrap().parse().unwrap();
        let value = ((now + self.random.u32(1..9)) % 10).to_string();
        self.rig.save("air", &value).await;
        assert_eq!(self.rig.value("air").await, Some(value), "seed {}", self.seed);
    }

    /// Undoes or redoes any entry, sometimes by force.
    async fn reverse(&mut self) {
        let history = self.rig.engine.history(&self.rig.project, 999).await.unwrap();
        let Some(entry) = self.random.choice(&history) else { return };
        let (before, present, force) =
            (self.rig.site.snapshot(), lines(&self.rig.site), self.random.u32(..3) == 0);
        match self.toggle(&entry.id, entry.undone, force).await {
            Err(error) => {
                assert_eq!((error.code, force), (ErrorCode::Conflict, false), "seed {}", self.seed);
                assert_eq!(
                    (entry.kind == EntryKind::Save, self.rig.site.snapshot()),
                    (false, before),
                    "seed {}",
                    self.seed
                );
            }
            Ok(Reversal { forced: Some(forced), .. }) => self.check_round_trip(&forced, false, before).await,
            // Going back on a forced step reverses that step's lines, not the entry's own.
            Ok(_) if history.iter().any(|entry| entry.kind == EntryKind::Forced) => {}
            Ok(_) => {
                let [old, new] = self.sides(entry).await;
                let may_go = if entry.undone { &old - &new } else { &new - &old };
                assert!((&present - &lines(&self.rig.site)).is_subset(&may_go), "seed {}", self.seed);
            }
        }
    }

    /// Straight after a write, reversing it gives the files back byte for byte, and so does reversing that.
    async fn check_round_trip(&mut self, id: &EntryId, undone: bool, before: Snapshot) {
        if self.random.u32(..3) == 0 {
            let after = self.rig.site.snapshot();
            for (undone, mut expected) in [(undone, before), (!undone, after)] {
                self.toggle(id, undone, false).await.unwrap();
                let mut found = self.rig.site.snapshot();
                // An empty folder is not content.
                found.remove("deep");
                expected.remove("deep");
                assert_eq!(found, expected, "seed {}", self.seed);
            }
        }
    }

    /// Brings a line back as a person would: by reversing an entry whose diff shows it.
    async fn recover(&self, line: &String) {
        if lines(&self.rig.site).contains(line) {
            return;
        }
        for entry in self.rig.engine.history(&self.rig.project, 999).await.unwrap() {
            if self.sides(&entry).await.iter().any(|side| side.contains(line)) {
                for _ in 0..2 {
                    if lines(&self.rig.site).contains(line) {
                        return;
                    }
                    let undone =
                        crate::store::entries::get(&self.rig.store, &entry.id).await.unwrap().entry.undone;
                    self.toggle(&entry.id, undone, true).await.unwrap();
                }
            }
        }
        assert!(lines(&self.rig.site).contains(line), "seed {}: {line} is lost", self.seed);
    }

    async fn toggle(&self, id: &EntryId, undone: bool, force: bool) -> Result<Reversal> {
        let (engine, project, id) = (&self.rig.engine, &self.rig.project, Some(id.as_str()));
        if undone { engine.redo(project, id, force).await } else { engine.undo(project, id, force).await }
    }

    /// The lines of an entry's files before and after it.
    async fn sides(&self, entry: &Entry) -> [Lines; 2] {
        let changes = changes::get(&self.rig.store, Owner::Entry(&entry.id)).await.unwrap();
        let nothing = BTreeMap::new();
        [Overlay::before, Overlay::after]
            .map(|side| lines_of(|name| side(&nothing, &changes).read(&path(name)).unwrap()))
    }
}

fn lines(folder: &Folder) -> Lines {
    lines_of(|name| std::fs::read(folder.at(name)).ok())
}

fn lines_of(read: impl Fn(&str) -> Option<Vec<u8>>) -> Lines {
    let text = FILES.map(|name| read(name).unwrap_or_default()).concat();
    String::from_utf8(text).unwrap().lines().map(Into::into).collect()
}
