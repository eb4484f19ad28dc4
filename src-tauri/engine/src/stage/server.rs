//! A project's dev server, run in a workshop.

use std::collections::HashSet;
use std::time::Duration;

use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::sleep;

use super::workshop::Workshop;
use super::{PATIENCE, too_slow};
use crate::model::{LocalUrl, Result};
use crate::os;
use crate::preview::{Candidate, Upstream};
use crate::project::package_scripts;
use crate::tools::{Announcement, Task};

/// A server may say where it will be before it is there.
const LOOK_AGAIN: Duration = Duration::from_millis(200);

/// Returns once the server answers. It runs until the set is dropped.
pub async fn start(workshop: &Workshop, script: &str) -> Result<(Upstream, JoinSet<()>)> {
    let busy = os::busy_ports();
    let mut task = workshop.run(script).await?;
    let (candidates, mut announced) = watch::channel(Vec::new());
    let outcome = tokio::select! {
        found = Candidate::first_to_answer(&mut announced) => Ok(found.upstream),
        ended = announce(workshop, script, &busy, &mut task, &candidates) => Err(ended.err().unwrap_or_else(|| task.stopped())),
        () = sleep(PATIENCE) => Err(too_slow(&task)),
    };
    let upstream = outcome.map_err(|error| workshop.explain(error, task.log()))?;
    // A server whose output nobody reads comes to a halt.
    let mut reading = JoinSet::new();
    reading.spawn(async move { while task.next_line().await.is_some() {} });
    Ok((upstream, reading))
}

/// Passes on the addresses that the script prints, until it ends.
async fn announce(
    workshop: &Workshop,
    script: &str,
    busy: &HashSet<u16>,
    task: &mut Task,
    candidates: &watch::Sender<Vec<Candidate>>,
) -> Result<()> {
    let runs = package_scripts(&workshop.app).remove(script).unwrap_or_default();
    let mut heard = Vec::new();
    loop {
        tokio::select! {
            line = task.next_line() => match line {
                Some(line) => heard.extend(Announcement::in_line(line, &runs)),
                None => return Ok(()),
            },
            () = sleep(LOOK_AGAIN) => {}
        }
        for Announcement { url, is_labelled } in &heard {
            // What was there before is somebody else's, such as the server that shows the real project.
            let own = given_for(workshop, url).or((!busy.contains(&url.port())).then(|| url.clone()));
            own.map_or(Ok(()), |url| Candidate::add(candidates, url, *is_labelled, false))?;
        }
    }
}

fn given_for(workshop: &Workshop, asked: &LocalUrl) -> Option<LocalUrl> {
    let note = std::fs::read_to_string(workshop.ports.join(asked.port().to_string())).ok()?;
    asked.with_port(note.parse().ok()?)
}
