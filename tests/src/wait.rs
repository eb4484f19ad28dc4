//! Waiting for conditions, never for time.

use std::time::{Duration, Instant};

/// Generous, since it is only ever reached by a test that fails.
const DEADLINE: Duration = Duration::from_secs(90);

/// `what` completes "Gave up waiting for …".
#[track_caller]
pub fn wait_for<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(start.elapsed() < DEADLINE, "Gave up waiting for {what}.");
        std::thread::sleep(Duration::from_millis(25));
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    wait_for(what, || holds().then_some(()));
}
