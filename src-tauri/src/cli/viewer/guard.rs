//! What every request must pass, and what every response carries.

use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use fettle_engine::model::{Error, ErrorCode};
use subtle::ConstantTimeEq;

use super::api::Refusal;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; \
                      connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const HEADERS: [(&str, &str); 6] = [
    ("content-security-policy", POLICY),
    // The address holds the token, and agents write links.
    ("referrer-policy", "no-referrer"),
    ("cache-control", "no-store"),
    ("x-content-type-options", "nosniff"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
];

#[derive(Clone)]
pub struct Guard {
    port: u16,
    token: String,
}

pub async fn check(State(guard): State<Guard>, request: Request, next: Next) -> Response {
    let mut response = match guard.refusal(&request) {
        Some(refusal) => refusal.into_response(),
        None => next.run(request).await,
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

impl Guard {
    pub fn new(port: u16) -> Self {
        Self { port, token: uuid::Uuid::new_v4().simple().to_string() }
    }

    pub fn base(&self) -> String {
        format!("/{}/", self.token)
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}{}", self.port, self.base())
    }

    fn refusal(&self, request: &Request) -> Option<Refusal> {
        // A site that points its own name at this machine still sends that name. The port is free to differ, as
        // it does through a tunnel.
        let host =
            request.headers().get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
        let name = host.rsplit_once(':').map_or(host, |(name, _port)| name);
        let token = request.uri().path().split('/').nth(1).unwrap_or_default();
        let (status, message) = if !matches!(name, "127.0.0.1" | "localhost") {
            (StatusCode::FORBIDDEN, "The viewer answers only as 127.0.0.1 or localhost.")
        } else if !bool::from(token.as_bytes().ct_eq(self.token.as_bytes())) {
            (StatusCode::FORBIDDEN, "This address lacks the viewer's token, which is new at each start.")
        } else if !matches!(*request.method(), Method::GET | Method::HEAD) {
            (StatusCode::METHOD_NOT_ALLOWED, "The viewer only reads.")
        } else {
            return None;
        };
        let fix = "Open the address that `fettle serve` printed.";
        Some(Refusal(status, Error::new(ErrorCode::BadInput, message).with_fix(fix)))
    }
}
