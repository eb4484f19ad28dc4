//! An editor saving at the same moment as Fettle.

use std::io::Write;
use std::time::Instant;

use super::*;
use crate::history::Writer;

type Save = fn(&Folder, &str);

/// The three ways in which editors save.
const EDITORS: [Save; 3] = [
    |site, text| site.write("b.txt", text),
    |site, text| {
        site.write("b.txt~", text);
        std::fs::rename(site.at("b.txt~"), site.at("b.txt")).unwrap();
    },
    |site, text| {
        let mut file = std::fs::File::options().write(true).open(site.at("b.txt")).unwrap();
        std::thread::yield_now();
        file.set_len(0).unwrap();
        file.write_all(text.as_bytes()).unwrap();
    },
];

/// The editor stops at a random instant of each apply, so that a lost save is not hidden by the next one.
/// It falls quiet for part of the way there, or the apply would never get past its first check.
#[tokio::test(flavor = "multi_thread")]
async fn an_editor_saving_in_a_tight_loop_never_loses_a_save() {
    let rig = Rig::new().await;
    let mut random = fastrand::Rng::with_seed(1);
    let (mut lasted, mut applied, mut refused) = (std::time::Duration::from_millis(5), 0, 0);
    let run = rig.start().await.run;
    for round in 0..rounds(500, 20_000) {
        ["a.txt", "b.txt", "c.txt"].into_iter().for_each(|name| rig.site.write(name, "start\n"));
        let writer = Writer::lock(&rig.store, &rig.project).await.unwrap();
        let changes = ["a.txt", "b.txt", "c.txt"].map(|name| {
            let before = rig.project.version(&path(name)).unwrap().unwrap();
            Change {
                path: path(name),
                after: Some(Version::new(before.shape, &b"start\napplied\n"[..])),
                before: Some(before),
            }
        });

        let (site, save, started) = (rig.site.clone(), EDITORS[round as usize % 3], Instant::now());
        let from = lasted.mul_f64(random.f64() * 1.2);
        let until = from + lasted.mul_f64(random.f64().powi(3));
        let editor = std::thread::spawn(move || {
            std::thread::sleep(from);
            (0..)
                .map(|count| format!("save {count}\n"))
                .inspect(|text| save(&site, text))
                .find(|_| started.elapsed() > until)
        });
        let outcome = writer.apply(&RunId::random(), run.title.clone(), changes.into(), false).await;
        if outcome.is_ok() {
            lasted = (lasted * 3 + started.elapsed()) / 4;
        }

        let last_save = editor.join().unwrap().unwrap();
        assert_eq!(rig.site.read("b.txt"), last_save, "round {round}, {outcome:?}");
        let others = match outcome {
            Ok(()) => (applied += 1, "start\napplied\n").1,
            Err(error) => (refused += 1, assert_eq!(error.code, ErrorCode::Conflict), "start\n").2,
        };
        assert_eq!([rig.site.read("a.txt"), rig.site.read("c.txt")], [others; 2], "round {round}");
        assert_eq!(rig.site.snapshot().len(), 5, "round {round}");
    }
    println!("{applied} applied, {refused} refused");
}
