use tokio::signal::unix::{SignalKind, signal};

use crate::model::{Error, Result};

/// Calls `stop`, instead of dying, when the system asks this process to end or its terminal goes away.
pub fn on_termination(stop: impl FnOnce() + Send + 'static) -> Result<()> {
    let listen = |kind| signal(kind).map_err(Error::internal);
    let mut terminate = listen(SignalKind::terminate())?;
    let mut interrupt = listen(SignalKind::interrupt())?;
    let mut hang_up = listen(SignalKind::hangup())?;
    tokio::spawn(async move {
        tokio::select! {
            _ = terminate.recv() => (),
            _ = interrupt.recv() => (),
            _ = hang_up.recv() => (),
        }
        stop();
    });
    Ok(())
}
