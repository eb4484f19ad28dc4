/// A place where tests kill the process: `FETTLE_KILL_AT=n` picks the nth one passed. Release builds have none.
pub fn fail_point() {
    #[cfg(debug_assertions)]
    {
        use std::sync::LazyLock;
        use std::sync::atomic::{AtomicU32, Ordering};

        use rustix::process::{Signal, getpid, kill_process};

        static CHOSEN: LazyLock<Option<u32>> =
            LazyLock::new(|| std::env::var("FETTLE_KILL_AT").ok()?.parse().ok());
        static PASSED: AtomicU32 = AtomicU32::new(0);
        if *CHOSEN == Some(PASSED.fetch_add(1, Ordering::Relaxed) + 1) {
            let _ = kill_process(getpid(), Signal::KILL);
        }
    }
}
