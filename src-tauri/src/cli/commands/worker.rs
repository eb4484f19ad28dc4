//! The worker that executes jobs when the app is not there to.

use std::path::PathBuf;

use fettle_engine::api::{self, Engine, Until};
use fettle_engine::model::{IoContext, Result};
use tokio_util::sync::CancellationToken;

use crate::reply::Reply;

/// Mends what a crash left, and starts a detached worker if jobs are queued with nobody to execute them.
pub async fn start_if_needed(engine: &Engine) -> Result<()> {
    if engine.recover().await? {
        api::spawn_detached(&this_program()?, ["worker"])?;
    }
    Ok(())
}

pub async fn work(engine: &Engine) -> Result<Reply> {
    let stop = CancellationToken::new();
    let stopping = stop.clone();
    api::on_termination(move || stopping.cancel())?;
    engine.work(Until::Idle, stop).await?;
    Reply::new(&(), Vec::new())
}

/// With links resolved, so that its folder is the one that Fettle is installed in.
pub fn this_program() -> Result<PathBuf> {
    std::env::current_exe().and_then(std::fs::canonicalize).or_cannot("find", "the fettle program")
}
