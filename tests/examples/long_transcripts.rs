//! Measures how Fettle copes with a job of 100,000 events and with a tool output of 50 MB.
//!
//! ```sh
//! cargo build --workspace --bins --example long_transcripts
//! target/debug/examples/long_transcripts [FOLDER]
//! ```
//!
//! No real runner would pass on that much, so a script stands in for Claude Code and prints its protocol. All after
//! that is the product: the worker, the database and the command line. With a folder, the data and the project stay
//! there, to be opened in the window.

use std::path::Path;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use fettle_engine::Home;
use fettle_engine::api::Engine;
use fettle_engine::model::StepQuery;
use fettle_tests::{Bed, built_program, page, wait_for};
use serde_json::{Value, json};

const REPEATS: usize = 5;

fn main() {
    let mut bed = Bed::without_runner();
    let kept = std::env::args_os().nth(1).map(|folder| std::path::absolute(folder).unwrap());
    if let Some(folder) = &kept {
        (bed.data, bed.project) = (folder.join("data"), folder.join("site"));
        bed.set_env("FETTLE_HOME", bed.data.clone());
        bed.write("index.html", page::HTML);
        bed.write("style.css", page::CSS);
    }
    let stream = bed.root.join("stream");
    let answers = format!(
        r#"case "$1" in --version) echo 0 ;; auth) echo '{{"loggedIn":true}}' ;; *) cat '{}'; cat >/dev/null ;; esac"#,
        stream.display()
    );
    bed.program("claude", &answers);

    println!(
        "| Job | Steps | Storing | Worker's peak | Opening | `jobs logs` | Its peak | With `--json` | Its peak |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    let huge = "One of very many lines of output from this tool.\n".repeat(50_000_000 / 49);
    let jobs: [(&str, Vec<Value>); 3] = [
        ("1,000 events", (0..200).flat_map(five_events).collect()),
        ("100,000 events", (0..20_000).flat_map(five_events).collect()),
        ("50 MB tool output", tool(0, &huge).into()),
    ];
    for (title, messages) in jobs {
        let end = json!({ "type": "result" });
        bed.write(&stream, messages.iter().chain([&end]).map(|line| format!("{line}\n")).collect::<String>());
        measure(&bed, title);
    }
    if kept.is_some() {
        let app = built_program("fettle-app");
        println!("\nFETTLE_HOME={} {} {}", bed.data.display(), app.display(), bed.project.display());
    }
}

fn measure(bed: &Bed, title: &str) {
    let start = Instant::now();
    let id = bed.json(&["tweak", "--title", title])["id"].as_str().unwrap().to_owned();
    let worker = || bed.processes().into_iter().find(|process| process.command.ends_with("fettle worker"));
    let worker_peak = peak_until_gone(wait_for("the worker", worker).id);
    let stored = start.elapsed();

    let (opened, steps) = median(|| open(&bed.data, &id));
    let logs = |options: &[&str]| {
        let (time, peak) = median(|| {
            let mut command = bed.command(built_program("fettle"));
            finish(command.args(["jobs", "logs", &id]).args(options).stdout(Stdio::null()).spawn().unwrap())
        });
        format!("{time:.0?} | {peak} MB")
    };
    println!(
        "| {title} | {steps} | {stored:.1?} | {worker_peak} MB | {opened:.0?} | {} | {} |",
        logs(&[]),
        logs(&["--json"])
    );
}

/// What a panel needs before it can draw, from a closed database: the job, its length and its last 200 steps.
fn open(data: &Path, id: &str) -> u32 {
    let read = async {
        let engine = Engine::open(Home::at(data)?).await?;
        let page = |from, limit| engine.steps(id, StepQuery { from, limit, changed_after: 0 });
        page(page(0, 0).await?.total.saturating_sub(200), 200).await
    };
    tokio::runtime::Runtime::new().unwrap().block_on(read).unwrap().total
}

fn median<T>(mut action: impl FnMut() -> T) -> (Duration, T) {
    let timed = |_| {
        let (start, result) = (Instant::now(), action());
        (start.elapsed(), result)
    };
    let mut runs: Vec<_> = (0..REPEATS).map(timed).collect();
    runs.sort_by_key(|(time, _)| *time);
    runs.swap_remove(REPEATS / 2)
}

fn finish(mut child: Child) -> u64 {
    let peak = peak_until_gone(child.id());
    assert!(child.wait().unwrap().success());
    peak
}

/// The kernel's high-water mark of resident memory in MB, as last seen before the process ended.
fn peak_until_gone(process: u32) -> u64 {
    let look = || {
        std::thread::sleep(Duration::from_millis(2));
        let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
        status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<u64>().ok()
    };
    std::iter::from_fn(look).last().unwrap_or(0) * 1024 / 1_000_000
}

/// Two deltas, their text, a tool use and its result, which make two steps.
fn five_events(number: usize) -> Vec<Value> {
    let halves = [format!("Looking at section {number}, "), "whose **spacing** is tight.".to_owned()];
    let delta = |text| json!({ "type": "stream_event", "event": { "delta": { "type": "text_delta", "text": text } } });
    let text = message("assistant", json!({ "type": "text", "text": halves.concat() }));
    halves
        .iter()
        .map(delta)
        .chain([text])
        .chain(tool(number, "main { padding: 32px; }\nh1 { margin: 0; }"))
        .collect()
}

fn tool(number: usize, output: &str) -> [Value; 2] {
    let (id, input) = (format!("tool_{number}"), json!({ "command": format!("cat section-{number}.css") }));
    [
        message("assistant", json!({ "type": "tool_use", "id": id, "name": "Bash", "input": input })),
        message("user", json!({ "type": "tool_result", "tool_use_id": id, "content": output })),
    ]
}

fn message(role: &str, block: Value) -> Value {
    json!({ "type": role, "message": { "content": [block] } })
}
