//! One turn of a runner, with its events stored and its time bounded.

use std::time::Duration;

use tokio_util::sync::CancellationToken;

use crate::harness::{self, Launch, Turn};
use crate::model::{Error, ErrorCode, Event, Prompt, Result, RunRecord};
use crate::runs;
use crate::shadow::Shadow;
use crate::store::{self, Store};
use crate::transcript::Recorder;

/// Runs the runner and stores its events as they come. It is gone when this returns, however that happens.
pub async fn drive(
    store: &Store,
    run: &RunRecord,
    launch: &Launch,
    shadow: &Shadow,
    prompt: Prompt,
    limit: Duration,
    stop: &CancellationToken,
) -> Result<()> {
    const BATCH: usize = 1024;
    let mut images = Vec::new();
    for image in &run.spec.images {
        images.push(store::chats::image(store, image).await?);
    }
    let turn = Turn {
        folder: shadow.tree().to_owned(),
        prompt,
        images,
        earlier: runs::earlier_turns(store, run).await?,
        spec: run.spec.clone(),
        keep_open: shadow.claim()?,
    };
    let halt = stop.child_token();
    let (sender, mut receiver) = tokio::sync::mpsc::channel(BATCH);
    let runner = async {
        let mut running = std::pin::pin!(harness::run(launch, turn, sender, halt.clone()));
        if let Ok(ended) = tokio::time::timeout(limit, &mut running).await {
            return ended;
        }
        halt.cancel();
        running.await.and(Err(timed_out(launch, limit)))
    };
    let recorder = async {
        let (mut recorder, mut batch, mut recorded) = (Recorder::new(store, &run.id), Vec::new(), Ok(()));
        while receiver.recv_many(&mut batch, BATCH).await > 0 {
            for event in &mut batch {
                // A repair turn's figures come on top of the first turn's.
                if let Event::ContextUsage { usage } = event {
                    usage.add(&run.progress.usage);
                }
            }
            if let Err(error) = recorder.record(std::mem::take(&mut batch)).await {
                halt.cancel();
                recorded = Err(error);
            }
        }
        recorded
    };
    let (ran, recorded) = tokio::join!(runner, recorder);
    if stop.is_cancelled() { Err(super::interrupted()) } else { recorded.and(ran) }
}

fn timed_out(launch: &Launch, limit: Duration) -> Error {
    let limit = match limit.as_secs() {
        seconds @ ..120 => format!("{seconds} seconds"),
        seconds => format!("{} minutes", seconds / 60),
    };
    Error::new(
        ErrorCode::TimedOut,
        format!("{} had not finished after {limit}, so it was stopped.", launch.name()),
    )
    .with_fix("Retry, ask for something smaller, or allow more time in Settings.")
}
