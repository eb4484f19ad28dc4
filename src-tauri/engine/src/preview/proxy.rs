//! Passes the preview's requests on to a local server.
//!
//! `Host`, `Origin` and `Referer` go through as they came. The server therefore takes the preview's origin for
//! its own: its checks that they match pass, and the absolute URLs that it makes lead back here.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::extract::Request;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use tokio_util::sync::CancellationToken;

use super::framing;
use crate::model::{Error, LocalUrl, Result};

/// These are about one connection, and each side of the proxy has its own.
const HOP_BY_HOP: [&str; 6] = ["connection", "keep-alive", "proxy-connection", "te", "trailer", "upgrade"];

/// A server that makes a project's pages.
#[derive(Clone)]
pub struct Upstream {
    pub url: LocalUrl,
    client: reqwest::Client,
    /// It is known for that, or a page has opened a socket or an event stream to it.
    has_hot_reload: Arc<AtomicBool>,
}

impl Upstream {
    pub fn new(url: LocalUrl, has_hot_reload: bool) -> Result<Self> {
        crate::os::prepare_tls();
        let loopback = [SocketAddr::from((Ipv4Addr::LOCALHOST, 0)), (Ipv6Addr::LOCALHOST, 0).into()];
        let client = reqwest::Client::builder()
            .no_proxy()
            .resolve_to_addrs("localhost", &loopback)
            .redirect(reqwest::redirect::Policy::none())
            // A dev server signs its own certificate, and nothing lies between it and Fettle.
            .tls_danger_accept_invalid_certs(true)
            // Node drops an idle connection after five seconds, and a request that is just setting out with it.
            .pool_idle_timeout(Duration::from_secs(2));
        Ok(Self {
            url,
            client: client.build().map_err(Error::internal)?,
            has_hot_reload: Arc::new(has_hot_reload.into()),
        })
    }

    pub fn has_hot_reload(&self) -> bool {
        self.has_hot_reload.load(Ordering::Relaxed)
    }

    /// Whether its answer is a page or leads to one. `None` where it gives no answer.
    pub async fn answers_with_page(&self) -> Option<bool> {
        let visit = self.client.get(self.url.to_string()).header(header::ACCEPT, "text/html");
        let reply = visit.send().await.ok()?;
        let is_page = is_of_type(reply.headers(), "text/html") && reply.status() != StatusCode::NOT_FOUND;
        Some(is_page || reply.status().is_redirection())
    }

    /// Unlike a request, this leaves no line in the server's log.
    pub async fn is_listening(&self) -> bool {
        TcpStream::connect(self.url.authority()).await.is_ok()
    }

    /// A WebSocket is joined up until either side closes it, or until `stop`.
    pub(super) async fn forward(&self, mut request: Request, stop: CancellationToken) -> Response {
        let near = hyper::upgrade::on(&mut request);
        let (mut head, body) = request.into_parts();
        let host = head.headers.get(header::HOST).cloned();
        if !head.headers.contains_key(header::UPGRADE) {
            remove_hop_by_hop(&mut head.headers);
        }
        let target = head.uri.path_and_query().map_or("", |target| target.as_str()).strip_prefix('/');
        let url = format!("{}/{}", self.url.origin(), target.unwrap_or_default());
        let mut onward = self.client.request(head.method, url).headers(head.headers);
        if !body.is_end_stream() {
            onward = onward.body(reqwest::Body::wrap_stream(body.into_data_stream()));
        }
        let Ok(reply) = onward.send().await else {
            return (StatusCode::BAD_GATEWAY, Html(include_str!("no_answer.html"))).into_response();
        };

        let (status, mut headers) = (reply.status(), reply.headers().clone());
        let is_socket = status == StatusCode::SWITCHING_PROTOCOLS;
        self.has_hot_reload
            .fetch_or(is_socket || is_of_type(&headers, "text/event-stream"), Ordering::Relaxed);
        if is_socket {
            tokio::spawn(stop.run_until_cancelled_owned(async move {
                let (mut near, mut far) = (TokioIo::new(near.await.ok()?), reply.upgrade().await.ok()?);
                tokio::io::copy_bidirectional(&mut near, &mut far).await.ok()
            }));
            return (status, headers).into_response();
        }
        remove_hop_by_hop(&mut headers);
        headers.remove(header::TRANSFER_ENCODING);
        framing::admit_window(&mut headers);
        if let Some(here) = headers.get(header::LOCATION).and_then(|to| self.through_proxy(to, &host?)) {
            headers.insert(header::LOCATION, here);
        }
        let mut response = Response::new(Body::new(reqwest::Body::from(reply)));
        (*response.status_mut(), *response.headers_mut()) = (status, headers);
        response
    }

    /// For a URL that names the server's own port, as one from its settings does, or that has the server's
    /// scheme with the preview's port.
    fn through_proxy(&self, url: &HeaderValue, host: &HeaderValue) -> Option<HeaderValue> {
        let (url, host) = (url.to_str().ok().filter(|url| url.starts_with("http"))?, host.to_str().ok()?);
        let url =
            LocalUrl::new(url).ok().filter(|url| url.port() == self.url.port() || url.authority() == host)?;
        format!("http://{host}{}", url.address()).try_into().ok()
    }
}

fn is_of_type(headers: &HeaderMap, kind: &str) -> bool {
    headers.get(header::CONTENT_TYPE).is_some_and(|given| given.as_bytes().starts_with(kind.as_bytes()))
}

fn remove_hop_by_hop(headers: &mut HeaderMap) {
    for name in HOP_BY_HOP {
        headers.remove(name);
    }
}
