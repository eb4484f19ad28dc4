//! `fettle serve`: the Jobs panel in a browser. It only reads, and answers only whoever has its address.

mod api;
mod guard;

use std::net::Ipv4Addr;
use std::path::Path;

use axum::Router;
use axum::http::{Uri, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use fettle_engine::api::{Engine, Project};
use fettle_engine::model::{Error, ErrorCode, IoContext, Result};
use tokio::net::TcpListener;

use self::api::Refusal;
use self::guard::Guard;

pub struct Viewer {
    listener: TcpListener,
    guard: Guard,
}

impl Viewer {
    /// With no port, the system picks a free one.
    pub async fn bind(port: Option<u16>) -> Result<Self> {
        let listener =
            TcpListener::bind((Ipv4Addr::LOCALHOST, port.unwrap_or(0))).await.map_err(|cause| {
                let port = port.map_or("a port".into(), |port| format!("port {port}"));
                Error::new(ErrorCode::BadInput, format!("Could not listen on {port}: {}.", cause.kind()))
                    .with_fix("Choose another with `--port`, or leave that out to get a free one.")
            })?;
        let port = listener.local_addr().or_cannot("find", "the viewer's port")?.port();
        Ok(Self { listener, guard: Guard::new(port) })
    }

    pub fn url(&self) -> String {
        self.guard.url()
    }

    /// Shows one project's jobs, or those of all.
    pub async fn serve(self, engine: Engine, project: Option<Project>) -> Result<()> {
        let base = self.guard.base();
        let site = Router::new().nest("/api", api::routes(engine, project)).fallback(interface_file);
        let router = Router::new()
            // The page's relative addresses need the closing slash.
            .route(base.trim_end_matches('/'), get(Redirect::temporary(&base)))
            .nest_service(&base, site)
            .layer(axum::middleware::from_fn_with_state(self.guard, guard::check));
        axum::serve(self.listener, router).await.or_cannot("serve", "the viewer")
    }
}

async fn interface_file(uri: Uri) -> Result<Response, Refusal> {
    let path = Path::new(if uri.path() == "/" { "viewer.html" } else { uri.path().trim_start_matches('/') });
    let bytes = fettle_assets::interface_file(path)
        .ok_or_else(|| Error::new(ErrorCode::NotFound, "There is nothing at this address."))?;
    let kind = mime_guess::from_path(path).first_or_octet_stream();
    Ok(([(header::CONTENT_TYPE, kind.as_ref())], bytes).into_response())
}
