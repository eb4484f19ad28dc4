//! Finding a server that makes the project's pages, and following it as it comes and goes.

use std::path::Path;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::sleep;

use super::serving::Reporter;
use crate::model::{LocalUrl, Result, Serving};
use crate::preview::{Candidate, Upstream};
use crate::project::package_scripts;
use crate::tools::{Announcement, Task, has_hot_reload};

const PULSE: Duration = Duration::from_secs(1);
/// Runs a dev server until it ends by itself, which is an error, or until it is stopped and gone.
pub(super) async fn serve(reporter: &Reporter, folder: &Path, script: &str) -> Result<()> {
    let runs = package_scripts(folder).remove(script).unwrap_or_default();
    let mut own_port = 0;
    reporter.change(|_, open| own_port = open.preview.port());
    let mut task = Task::start_server(folder, script).await?;
    let (candidates, announced) = watch::channel(Vec::<Candidate>::new());
    let read = async {
        while let Some(line) = task.next_line().await {
            // A server that logs its requests prints the preview's own address too.
            let announced = Announcement::in_line(line, &runs).filter(|it| it.url.port() != own_port);
            if let Some(Announcement { url, is_labelled }) = announced {
                Candidate::add(&candidates, url, is_labelled, has_hot_reload(&runs))?;
            }
            reporter.log(task.log());
        }
        Err(task.stopped())
    };
    let outcome = tokio::select! {
        outcome = read => outcome,
        () = follow(reporter, announced) => Ok(()),
        () = reporter.stop.cancelled() => Ok(()),
    };
    // How it ended adds nothing, since a server is not meant to end at all.
    let _ = task.end().await;
    outcome
}

/// Shows a server that somebody else runs, whenever it is there.
pub(super) async fn attach(reporter: &Reporter, url: &str) -> Result<()> {
    let upstream = Upstream::new(LocalUrl::new(url)?, false)?;
    if !upstream.is_listening().await {
        reporter.show(Serving::Silent { url: upstream.url.origin() });
    }
    let (_candidates, only) = watch::channel(vec![Candidate { upstream, is_guess: false }]);
    reporter.stop.run_until_cancelled(follow(reporter, only)).await;
    Ok(())
}

/// A server may restart, on another port too, while the script that started it carries on.
async fn follow(reporter: &Reporter, mut candidates: watch::Receiver<Vec<Candidate>>) {
    let mut is_new = true;
    loop {
        let shown = Candidate::first_to_answer(&mut candidates).await;
        reporter.forward_to(&shown.upstream, is_new);
        is_new = tokio::select! {
            () = silence(&shown.upstream) => false,
            _ = candidates.wait_for(|all| shown.is_guess && Candidate::has_sure_one(all)) => true,
        };
        if !is_new {
            reporter.show(Serving::Silent { url: shown.upstream.url.origin() });
        }
    }
}

/// One miss may be a quick restart, which the page sees to by itself.
async fn silence(upstream: &Upstream) {
    let mut misses = 0;
    while misses < 2 {
        sleep(PULSE).await;
        misses = if upstream.is_listening().await { 0 } else { misses + 1 };
    }
}
