//! Shows a project's files to the window, and says when the ones that it showed change.

mod candidate;
mod content;
mod framing;
mod proxy;
mod server;
mod substitutes;
#[cfg(test)]
mod tests;
mod watcher;

use std::io::ErrorKind;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::sync::Arc;

pub use candidate::Candidate;
pub use proxy::Upstream;
use substitutes::Substitutes;
use tokio::net::TcpListener;
use tokio::sync::{mpsc, watch};
use tokio::task::JoinSet;
use tokio_util::sync::{CancellationToken, DropGuard};
pub use watcher::Changes;
use watcher::Watcher;

use crate::model::{IoContext, ProjectPath, Result, SlotValue, Version};
use crate::os;
use crate::project::Project;

const PORTS_TRIED: usize = 20;

/// Serves until it is dropped.
pub struct Preview {
    port: u16,
    watcher: Option<Arc<Watcher>>,
    substitutes: Arc<Substitutes>,
    upstream: watch::Sender<Option<Upstream>>,
    servers: JoinSet<std::io::Result<()>>,
    _connections: DropGuard,
}

impl Preview {
    /// Takes `port` if it is free, since a page's cookies and storage belong to its port.
    pub async fn start(
        project: &Project,
        port: Option<u16>,
    ) -> Result<(Self, mpsc::UnboundedReceiver<Changes>)> {
        let (sender, changes) = mpsc::unbounded_channel();
        let watched = project.clone();
        let watcher = os::blocking(move || Watcher::start(watched, sender)).await?;
        Ok((Self::serve(project, port, Some(watcher), Substitutes::default()).await?, changes))
    }

    /// Shows these files in place of the project's own, and watches nothing. `None` takes a file away.
    pub async fn with_files(project: &Project, files: Vec<(ProjectPath, Option<Version>)>) -> Result<Self> {
        Self::serve(project, None, None, Substitutes::of_files(files)).await
    }

    async fn serve(
        project: &Project,
        port: Option<u16>,
        watcher: Option<Arc<Watcher>>,
        substitutes: Substitutes,
    ) -> Result<Self> {
        let (port, listeners) = listen(port).await.or_cannot("open", "a local port for the preview")?;
        let substitutes = Arc::new(substitutes);
        let stop = CancellationToken::new();
        let (upstream, forwarding) = watch::channel(None);
        let mut servers = JoinSet::new();
        for listener in listeners {
            let router = server::router(
                project.clone(),
                watcher.clone(),
                substitutes.clone(),
                port,
                forwarding.clone(),
                stop.clone(),
            );
            let listener =
                axum::serve::ListenerExt::tap_io(listener, |stream| drop(stream.set_nodelay(true)));
            servers.spawn(
                axum::serve(listener, router)
                    .with_graceful_shutdown(stop.clone().cancelled_owned())
                    .into_future(),
            );
        }
        Ok(Self { port, watcher, substitutes, upstream, servers, _connections: stop.drop_guard() })
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    pub fn origin(&self) -> String {
        format!("http://localhost:{}", self.port)
    }

    /// From now on this server answers in place of the files.
    pub fn forward_to(&self, upstream: Option<Upstream>) {
        self.upstream.send_replace(upstream);
    }

    pub fn upstream(&self) -> Option<Upstream> {
        self.upstream.borrow().clone()
    }

    /// Where another server answers, a function that has a file watched as if it had been served.
    pub fn follower(&self) -> Option<impl Fn(&ProjectPath) + Clone + Send + use<>> {
        let watcher = self.watcher.clone()?;
        self.upstream.borrow().is_some().then_some(move |path: &ProjectPath| watcher.follow(path, false))
    }

    /// Stops following the files that only earlier pages loaded.
    pub fn show(&self, page: &ProjectPath) {
        self.watcher.iter().for_each(|watcher| watcher.forget_before(page));
    }

    /// From now on the files are served with these values, and no others, in place of their own.
    pub fn substitute(&self, values: Vec<SlotValue>) {
        self.substitutes.replace(values);
    }

    /// Returns once the port is free again.
    pub async fn stop(mut self) {
        self.servers.shutdown().await;
    }
}

async fn listen(remembered: Option<u16>) -> std::io::Result<(u16, Vec<TcpListener>)> {
    let mut outcome = listen_on(remembered.unwrap_or(0)).await;
    for _ in 1..PORTS_TRIED {
        if outcome.is_ok() {
            break;
        }
        outcome = listen_on(0).await;
    }
    outcome
}

/// `localhost` may mean either loopback address, so the port has to be ours on both.
async fn listen_on(port: u16) -> std::io::Result<(u16, Vec<TcpListener>)> {
    let v4 = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
    let port = v4.local_addr()?.port();
    match TcpListener::bind((Ipv6Addr::LOCALHOST, port)).await {
        Ok(v6) => Ok((port, vec![v4, v6])),
        Err(cause) if cause.kind() == ErrorKind::AddrInUse => Err(cause),
        // This machine has no IPv6.
        Err(_) => Ok((port, vec![v4])),
    }
}
