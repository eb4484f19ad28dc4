//! Finding a server that makes the project's pages, and following it as it comes and goes.

use std::path::Path;
use std::time::Duration;

use futures_util::future::select_all;
use tokio::sync::watch;
use tokio::time::sleep;

use super::serving::Reporter;
use crate::model::{Error, ErrorCode, LocalUrl, Result, Serving};
use crate::preview::Upstream;
use crate::project::package_scripts;
use crate::tools::{Announcement, Manager, Task, has_hot_reload};

const KNOCK: Duration = Duration::from_millis(100);
const PULSE: Duration = Duration::from_secs(1);
/// A script may start several servers. One that is not labelled as the one to open, and one that answers with
/// no page, such as an API, let the others go first for this long.
const UNLABELLED: Duration = Duration::from_millis(400);
const PAGELESS: Duration = Duration::from_secs(8);
/// A server prints its address early, and later ones are mostly those of requests.
const MOST_CANDIDATES: usize = 8;

#[derive(Clone)]
struct Candidate {
    upstream: Upstream,
    /// There is reason to doubt that it is the one to show.
    is_guess: bool,
}

/// Runs a dev server until it ends by itself, which is an error, or until it is stopped and gone.
pub(super) async fn serve(reporter: &Reporter, folder: &Path, script: &str) -> Result<()> {
    let command = Manager::of(folder).run_command(script);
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
                let upstream = Upstream::new(url, has_hot_reload(&runs))?;
                candidates.send_if_modified(|all| add(all, Candidate { upstream, is_guess: !is_labelled }));
            }
            reporter.log(task.log());
        }
        Err(Error::new(ErrorCode::ToolFailed, format!("`{command}` has stopped."))
            .with_fix("Its log should say why. Put that right, then try again."))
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

fn add(all: &mut Vec<Candidate>, new: Candidate) -> bool {
    let is_known = all.iter().any(|known| known.upstream.url.port() == new.upstream.url.port());
    let is_wanted = !is_known && (all.len() < MOST_CANDIDATES || !new.is_guess);
    all.extend(is_wanted.then_some(new));
    is_wanted
}

/// A server may restart, on another port too, while the script that started it carries on.
async fn follow(reporter: &Reporter, mut candidates: watch::Receiver<Vec<Candidate>>) {
    let mut is_new = true;
    loop {
        let mut known = candidates.borrow_and_update().clone();
        if has_sure_one(&known) {
            known.retain(|candidate| !candidate.is_guess);
        }
        let knocks = known.iter().map(|candidate| Box::pin(candidate.answer()));
        let shown = tokio::select! {
            (shown, ..) = async { select_all(knocks).await }, if !known.is_empty() => shown,
            _ = candidates.changed() => continue,
        };
        reporter.forward_to(&shown.upstream, is_new);
        is_new = tokio::select! {
            () = silence(&shown.upstream) => false,
            _ = candidates.wait_for(|all| shown.is_guess && has_sure_one(all)) => true,
        };
        if !is_new {
            reporter.show(Serving::Silent { url: shown.upstream.url.origin() });
        }
    }
}

fn has_sure_one(candidates: &[Candidate]) -> bool {
    candidates.iter().any(|candidate| !candidate.is_guess)
}

/// One miss may be a quick restart, which the page sees to by itself.
async fn silence(upstream: &Upstream) {
    let mut misses = 0;
    while misses < 2 {
        sleep(PULSE).await;
        misses = if upstream.is_listening().await { 0 } else { misses + 1 };
    }
}

impl Candidate {
    async fn answer(&self) -> &Self {
        let is_page = loop {
            match self.upstream.answers_with_page().await {
                Some(is_page) => break is_page,
                None => sleep(KNOCK).await,
            }
        };
        if self.is_guess {
            sleep(if is_page { UNLABELLED } else { PAGELESS }).await;
        }
        self
    }
}
