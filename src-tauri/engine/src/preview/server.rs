//! Answers the preview's requests with the project's files, or has its server answer them.

use std::path::PathBuf;
use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{HeaderName, HeaderValue, Method, StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use percent_encoding::percent_decode_str;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use tower_http::services::ServeFile;

use super::Upstream;
use super::substitutes::{Found, Substitutes};
use super::watcher::Watcher;
use crate::model::ProjectPath;
use crate::os;
use crate::project::{Project, is_private};

const HEADERS: [(HeaderName, &str); 3] = [
    (header::CACHE_CONTROL, "no-store"),
    // These two stop a site in the person's browser from loading the files as its own, or framing them.
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
    (header::CONTENT_SECURITY_POLICY, "frame-ancestors 'self' tauri: http://tauri.localhost"),
];

struct Site {
    project: Project,
    watcher: Option<Arc<Watcher>>,
    substitutes: Arc<Substitutes>,
    port: u16,
    upstream: watch::Receiver<Option<Upstream>>,
    stop: CancellationToken,
}

enum Target {
    File(PathBuf),
    Content(ProjectPath, Vec<u8>),
    /// The same address with this added to its path.
    Longer(&'static str),
    Nothing,
}

pub fn router(
    project: Project,
    watcher: Option<Arc<Watcher>>,
    substitutes: Arc<Substitutes>,
    port: u16,
    upstream: watch::Receiver<Option<Upstream>>,
    stop: CancellationToken,
) -> Router {
    Router::new().fallback(answer).with_state(Arc::new(Site {
        project,
        watcher,
        substitutes,
        port,
        upstream,
        stop,
    }))
}

async fn answer(State(site): State<Arc<Site>>, request: Request) -> Response {
    let upstream = site.upstream.borrow().clone();
    let mut response = if !site.is_addressed(&request) {
        (StatusCode::FORBIDDEN, "The preview answers only as localhost.").into_response()
    } else if names_a_secret(request.uri()) {
        not_found()
    } else if let Some(upstream) = upstream {
        return upstream.forward(request, site.stop.clone()).await;
    } else if !matches!(*request.method(), Method::GET | Method::HEAD) {
        let allow = [(header::ALLOW, "GET, HEAD")];
        (StatusCode::METHOD_NOT_ALLOWED, allow, "The preview only shows files.").into_response()
    } else if request.headers().contains_key("service-worker") {
        (StatusCode::FORBIDDEN, "A service worker would show the preview old files.").into_response()
    } else {
        serve(site, request).await
    };
    response.headers_mut().extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

/// Plain file servers hand out whatever is in their folder. A name with no dot may be one of an app's routes.
fn names_a_secret(uri: &Uri) -> bool {
    let path = percent_decode_str(uri.path()).decode_utf8_lossy();
    path.split(['/', '\\']).any(|name| name.contains('.') && is_private(name))
}

async fn serve(site: Arc<Site>, mut request: Request) -> Response {
    let uri = request.uri().clone();
    let is_visit =
        request.headers().get(header::ACCEPT).is_some_and(|it| it.as_bytes().starts_with(b"text/html"));
    match os::blocking(move || Ok(site.find(uri.path(), is_visit))).await {
        Ok(Target::File(file)) => {
            // Two saves within a second have one date, so it proves nothing about a browser's copy.
            request.headers_mut().remove(header::IF_MODIFIED_SINCE);
            let response = ServeFile::new(file).try_call(request).await;
            response.map_or_else(|_| not_found(), |response| response.map(Body::new))
        }
        Ok(Target::Content(path, content)) => {
            let kind = mime_guess::from_path(path.name()).first_or_octet_stream();
            ([(header::CONTENT_TYPE, kind.to_string())], content).into_response()
        }
        Ok(Target::Longer(ending)) => redirect(request.uri(), ending),
        Ok(Target::Nothing) | Err(_) => not_found(),
    }
}

impl Site {
    /// A site that points its own name at this machine still sends that name.
    fn is_addressed(&self, request: &Request) -> bool {
        let host =
            request.headers().get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
        ["localhost", "127.0.0.1", "[::1]"]
            .iter()
            .any(|name| host.eq_ignore_ascii_case(&format!("{name}:{}", self.port)))
    }

    fn find(&self, url_path: &str, is_visit: bool) -> Target {
        let decoded = percent_decode_str(url_path).decode_utf8_lossy();
        let parts: Vec<&str> = decoded.split('/').filter(|part| !part.is_empty()).collect();
        let path = |parts: &[&str]| ProjectPath::new(parts.join("/")).ok();
        let names = match decoded.ends_with('/') {
            true => ["index.html", "index.htm"].map(|index| path(&[&parts[..], &[index]].concat())),
            false => [path(&parts), None],
        };
        for name in names.into_iter().flatten() {
            // It is watched before it is read, so that no change falls between the two.
            self.watcher.iter().for_each(|watcher| watcher.follow(&name, is_visit));
            match self.substitutes.find(&self.project, &name) {
                Some(Found::File(file)) => return Target::File(file),
                Some(Found::Content(content)) => return Target::Content(name, content),
                Some(Found::Folder) if !decoded.ends_with('/') => return Target::Longer("/"),
                _ => {}
            }
        }
        // Many hosts let a link leave the extension out.
        let page =
            ProjectPath::new(format!("{}.html", parts.join("/"))).ok().filter(|_| !decoded.ends_with('/'));
        match page.and_then(|page| self.substitutes.find(&self.project, &page)) {
            Some(Found::File(_) | Found::Content(_)) => Target::Longer(".html"),
            Some(Found::Folder) | None => Target::Nothing,
        }
    }
}

/// The address is rebuilt with one leading slash, since two would name another site.
fn redirect(uri: &Uri, ending: &str) -> Response {
    let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
    let path = uri.path().trim_start_matches('/').replace('\\', "%5C");
    Redirect::temporary(&format!("/{path}{ending}{query}")).into_response()
}

fn not_found() -> Response {
    (StatusCode::NOT_FOUND, Html(include_str!("not_found.html"))).into_response()
}
