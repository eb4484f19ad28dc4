//! What the page check adds to a static page's job. Pass a folder with an `index.html` to measure Instant ideas on it.
//!
//!     cargo build --release --workspace && cargo run --release --example page_check

use std::path::Path;
use std::time::{Duration, Instant};

use fettle_tests::{Bed, Gate, Runner, page};

const ROUNDS: usize = 5;
/// No real model is this quick.
const THINKING: Duration = Duration::from_secs(3);

fn main() {
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("../src-tauri/assets/sample");
    let site = std::env::args_os().nth(1).map_or(sample, Into::into);
    compare("An agent's tweak", &tweak);
    compare("Instant ideas, with no model's time to hide in", &|is_checked| instant(&site, is_checked));
}

fn compare(name: &str, job: &dyn Fn(bool) -> Duration) {
    let [without, with] = [false, true].map(|is_checked| {
        let mut times = [(); ROUNDS].map(|()| job(is_checked));
        times.sort();
        times[ROUNDS / 2]
    });
    println!(
        "{name}: {without:.2?} unchecked, {with:.2?} checked, {:.2?} added",
        with.saturating_sub(without)
    );
}

/// From the model's last word to the job's end.
fn tweak(is_checked: bool) -> Duration {
    let (mut bed, gate) = (Bed::new(Runner::Claude), Gate::new());
    let _desktop = bed.add_display();
    bed.model.play(page::edits().hold(&gate));
    std::thread::scope(|scope| {
        let job = scope.spawn(|| run(&bed, &["tweak", "--wait"], is_checked));
        gate.wait_until_reached();
        std::thread::sleep(THINKING);
        let answered = Instant::now();
        gate.open();
        job.join().map_or(Duration::MAX, |ended| ended - answered)
    })
}

fn instant(site: &Path, is_checked: bool) -> Duration {
    let mut bed = Bed::without_runner();
    let _desktop = bed.add_display();
    assert!(bed.command("cp").arg("-R").arg(site.join(".")).arg(".").status().is_ok_and(|it| it.success()));
    let began = Instant::now();
    run(&bed, &["tweak", "--runner", "builtin", "--wait"], is_checked) - began
}

/// Gives the moment at which the job ended.
fn run(bed: &Bed, command: &[&str], is_checked: bool) -> Instant {
    bed.settings(&format!("check_pages = {is_checked}"));
    let (job, ended) = (bed.json(command), Instant::now());
    let transcript = bed.fettle(&["jobs", "logs", job["id"].as_str().unwrap_or_default()]).stdout;
    assert!(
        job["status"] == "applied" && transcript.contains("passed its check") == is_checked,
        "{transcript}"
    );
    ended
}
