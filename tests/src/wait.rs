//! Waiting for conditions, never for time.

use std::time::{Duration, Instant};

/// Generous, since it is only ever reached by a test that fails.
const DEADLINE: Duration = Duration::from_secs(90);

/// `what` completes "Gave up waiting for …".
#[track_caller]
pub fn wait_for<T>(what: &str, look: impl FnMut() -> Option<T>) -> T {
    let Some(found) = poll(look) else { panic!("Gave up waiting for {what}.") };
    found
}

/// `None` once the deadline has passed, for a caller that has more to say about a failure.
pub fn poll<T>(mut look: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        match look() {
            None if start.elapsed() < DEADLINE => std::thread::sleep(Duration::from_millis(25)),
            found => return found,
        }
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    wait_for(what, || holds().then_some(()));
}
