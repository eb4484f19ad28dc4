//! Measures the Jobs panel in the real window, on the jobs that `long_transcripts` has left in a folder.
//!
//! ```sh
//! cargo build --workspace --bins --examples
//! target/debug/examples/long_transcripts FOLDER
//! target/debug/examples/long_transcripts_window FOLDER
//! ```

use std::time::Duration;

use fettle_tests::Bed;
use fettle_tests::window::Window;
use serde_json::Value;

const MEASURES: &str = include_str!("long_transcripts_window.js");

fn main() {
    let folder = std::path::absolute(std::env::args_os().nth(1).expect("Name the folder.")).unwrap();
    let mut bed = Bed::without_runner();
    (bed.data, bed.project) = (folder.join("data"), folder.join("site"));
    bed.set_env("FETTLE_HOME", bed.data.clone());
    let window = Window::open(&bed);
    let measure =
        |call: &str| -> Value { window.evaluate(&format!("(() => {{ {MEASURES} return {call} }})()")) };
    if window.evaluate("document.querySelector('.sidebar')").is_null() {
        window.click("button", "Sidebar");
    }
    window.click("tab", "Jobs");

    // On a busy machine the clock mostly measures the others, so the main thread's own time is given too.
    let timed = |call: &str, count: u32| {
        let (before, result) = (main_thread_time(&bed), measure(call));
        format!("{result}; main thread {:.1?} each", (main_thread_time(&bed) - before) / count)
    };

    for title in ["1,000 events", "100,000 events"] {
        window.see_control("button", title);
        println!("{title}\n  opening and closing: {}", timed(&format!("timeOpenings('{title}', 7)"), 7));
        window.click("button", title);
        window.see_control("section", "Steps");
        println!("  scrolling: {}", timed("timeScrolling(200, 40)", 200));
        print!("  MB in the web process, at first and after each 50 screens: {}", memory(&bed));
        for round in 0..12 {
            measure(&format!("leapAbout({}, 50)", round * 50));
            print!(", {}", memory(&bed));
        }
        println!();
        window.click("button", "All jobs");
    }
}

fn main_thread_time(bed: &Bed) -> Duration {
    Duration::from_nanos(web_process_figure(bed, "schedstat", ""))
}

fn memory(bed: &Bed) -> u64 {
    web_process_figure(bed, "status", "VmRSS:") * 1024 / 1_000_000
}

/// The number after `label` in one of the kernel's files on the process that runs the interface.
fn web_process_figure(bed: &Bed, file: &str, label: &str) -> u64 {
    let read = |process: u32| {
        let text = std::fs::read_to_string(format!("/proc/{process}/{file}")).ok()?;
        text.split_once(label)?.1.split_whitespace().next()?.parse::<u64>().ok()
    };
    let web = bed.processes().into_iter().filter(|process| process.command.contains("WebKitWebProcess"));
    web.filter_map(|process| read(process.id)).sum()
}
