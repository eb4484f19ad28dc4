//! Measures the Jobs panel in the real window, on the jobs that `long_transcripts` has left in a folder.
//!
//! ```sh
//! cargo build --workspace --bins --examples
//! target/debug/examples/long_transcripts FOLDER
//! target/debug/examples/long_transcripts_window FOLDER
//! ```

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
    if !window.has_control("tab", "Jobs") {
        window.click("button", "Sidebar");
    }

    for title in ["1,000 events", "100,000 events"] {
        window.see_control("button", title);
        println!("{title}\n  opening, in ms: {}", measure(&format!("timeOpenings('{title}', 7)")));
        window.click("button", title);
        window.see_control("section", "Steps");
        println!("  scrolling: {}", measure("timeScrolling(300, 40)"));
        print!(
            "  memory of the web process in MB, at first and after each 200 screens: {}",
            web_memory(&bed)
        );
        for round in 0..8 {
            measure(&format!("leapAbout({}, 200)", round * 200));
            print!(", {}", web_memory(&bed));
        }
        println!();
        window.click("button", "All jobs");
    }
}

fn web_memory(bed: &Bed) -> u64 {
    let resident = |process: u32| {
        let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
        status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse::<u64>().ok()
    };
    let web = bed.processes().into_iter().filter(|process| process.command.contains("WebKitWebProcess"));
    web.filter_map(|process| resident(process.id)).sum::<u64>() * 1024 / 1_000_000
}
