//! All platform code.

mod bell;
mod display;
mod fail_point;
mod files;
mod home;
mod keychain;
mod lock;
mod process;
mod programs;
mod sandbox;
mod signals;
mod tls;

pub use bell::*;
pub use display::*;
pub use fail_point::*;
pub use files::*;
pub use home::*;
pub use keychain::*;
pub use lock::*;
pub use process::*;
pub use programs::*;
pub use sandbox::*;
pub use signals::*;
pub use tls::*;

use crate::model::{Error, Result};

/// Runs disk-bound work off the async threads.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(Error::internal)?
}
