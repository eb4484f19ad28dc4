//! Jobs through the real agent CLIs.

use fettle_tests::{Bed, Runner, for_each_runner, page};

for_each_runner!(a_tweak_is_applied);

fn a_tweak_is_applied(runner: Runner) {
    let bed = Bed::new(runner);
    let job = bed.tweak();
    assert_eq!(job["status"], "applied", "{job:#}");
    assert_eq!(bed.read("style.css"), page::TWEAKED_CSS);
}
