//! The worker that executes jobs when the app is not there to.

use fettle_engine::api::{self, Engine, Until};
use fettle_engine::model::Result;
use tokio_util::sync::CancellationToken;

use crate::reply::Reply;

/// Mends what a crash left, and starts a detached worker if jobs are queued with nobody to execute them.
pub async fn start_if_needed(engine: &Engine) -> Result<()> {
    if engine.recover().await? {
        api::spawn_detached(&api::this_program()?, ["worker"])?;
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
