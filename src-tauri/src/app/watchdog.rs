//! Gets the window back from a page that is stuck in a loop, which shares its web process with the interface.
//!
//! Silence alone proves nothing: a busy machine or a sleeping one is silent too. What counts is the processor time
//! that the web process's main thread uses up while it leaves a question unanswered.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use tauri::{Manager, WebviewWindow};
use tokio::sync::{mpsc, watch};
use webkit2gtk::glib::object::Cast;
use webkit2gtk::{ResponsePolicyDecision, ResponsePolicyDecisionExt, URIResponseExt, WebViewExt};

use crate::session::Session;

const BEAT: Duration = Duration::from_secs(1);
/// Five seconds, in the kernel's hundredths. A page that compiles its own scripts takes one or two.
const MOST_TICKS: u64 = 500;

/// The last document that any frame received, and when.
type Received = Option<(String, Instant)>;

pub fn start(window: &WebviewWindow) -> tauri::Result<()> {
    let (receive, received) = watch::channel(None);
    let (end, ends) = mpsc::unbounded_channel();
    window.with_webview(move |webview| {
        webview.inner().connect_decide_policy(move |_, decision, _| {
            let response = decision.downcast_ref::<ResponsePolicyDecision>().and_then(|it| it.response());
            if let Some(url) = response.and_then(|response| response.uri()) {
                receive.send_replace(Some((url.into(), Instant::now())));
            }
            false
        });
        // A loop that fills the memory gets its process ended by the system first, and is recovered alike.
        webview.inner().connect_web_process_terminated(move |_, _| {
            let _ = end.send(());
        });
    })?;
    tauri::async_runtime::spawn(keep_watch(window.clone(), received, ends));
    Ok(())
}

async fn keep_watch(
    window: WebviewWindow,
    received: watch::Receiver<Received>,
    mut ends: mpsc::UnboundedReceiver<()>,
) {
    loop {
        let last_sign_of_life = Instant::now();
        tokio::time::sleep(BEAT).await;
        tokio::select! {
            biased;
            Some(()) = ends.recv() => {}
            () = answer(&window) => continue,
            () = spinning() => {
                let _ = window.with_webview(|webview| webview.inner().terminate_web_process());
                ends.recv().await;
            }
        }
        let loading = received.borrow().clone().filter(|(_, at)| *at + BEAT > last_sign_of_life);
        let session = window.state::<Session>();
        // Where that cannot be stored the page is loaded again, and caught again.
        let _ = session.window.mark_stuck(loading.as_ref().map(|(url, _)| url.as_str())).await;
        let _ = window.reload();
    }
}

/// The question comes from outside, since a hidden window's own timers all but stop.
async fn answer(window: &WebviewWindow) {
    let (answer, mut answers) = mpsc::unbounded_channel();
    let _ = window.eval_with_callback("0", move |_| {
        let _ = answer.send(());
    });
    answers.recv().await;
}

async fn spinning() {
    tokio::time::sleep(BEAT).await;
    let mut first_seen = HashMap::new();
    while !web_processes().any(|(id, ticks)| ticks >= *first_seen.entry(id).or_insert(ticks) + MOST_TICKS) {
        tokio::time::sleep(BEAT).await;
    }
}

/// The id of each web process that the app started, and the processor time that its main thread has used.
fn web_processes() -> impl Iterator<Item = (u32, u64)> {
    std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(|entry| {
        let id: u32 = entry.file_name().to_str()?.parse().ok()?;
        let status = std::fs::read_to_string(format!("/proc/{id}/task/{id}/stat")).ok()?;
        // The kernel cuts a name to fifteen letters. proc_pid_stat(5) lists the fields after it.
        let fields: Vec<&str> = status.split_once("(WebKitWebProces) ")?.1.split(' ').collect();
        let number = |place: usize| fields.get(place)?.parse::<u64>().ok();
        let (parent, user_ticks, system_ticks) = (number(1)?, number(11)?, number(12)?);
        (parent == u64::from(std::process::id())).then_some((id, user_ticks + system_ticks))
    })
}
