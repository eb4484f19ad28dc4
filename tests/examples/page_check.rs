//! What the page check adds to a static page's job.
//!
//!     cargo build --workspace --bins --examples && target/debug/examples/page_check

use std::time::{Duration, Instant};

use fettle_tests::{Bed, Gate, Runner, page};

const ROUNDS: usize = 5;
/// No real model is this quick.
const THINKING: Duration = Duration::from_secs(3);

fn main() {
    let [without, with] = [false, true].map(|is_checked| {
        let mut times = [(); ROUNDS].map(|()| tweak(is_checked));
        times.sort();
        times[ROUNDS / 2]
    });
    println!("{without:.2?} unchecked, {with:.2?} checked, {:.2?} added", with.saturating_sub(without));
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
