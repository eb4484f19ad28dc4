//! The wire: one session of the W3C WebDriver protocol with WebKit's driver.

use std::net::{SocketAddr, TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use super::desktop::Process;
use crate::wait::poll;

pub struct Driver {
    http: ureq::Agent,
    session: String,
    process: Process,
}

impl Driver {
    /// Attaches to an app whose inspector listens, or soon will, at `inspector`.
    pub fn attach(inspector: SocketAddr) -> Self {
        poll(|| TcpStream::connect(inspector).ok()).expect("the app did not start");
        let address = free_address();
        let mut command = Command::new("WebKitWebDriver");
        command.arg(format!("--port={}", address.port())).arg(format!("--target={inspector}"));
        let process = Process::start(command.stdout(Stdio::null()).stderr(Stdio::null()));
        poll(|| TcpStream::connect(address).ok()).expect("WebKitWebDriver did not start");

        let config = ureq::Agent::config_builder().proxy(None).http_status_as_error(false);
        let http = config.timeout_global(Some(Duration::from_secs(60))).build().into();
        let mut driver = Self { http, session: format!("http://{address}/session"), process };
        let session = driver.post("", json!({ "capabilities": {} })).expect("the app refused a session");
        driver.session += &format!("/{}", session["sessionId"].as_str().unwrap());
        driver
    }

    pub fn end(&mut self) {
        self.process.end();
    }

    pub fn post(&self, path: &str, body: Value) -> Result<Value, String> {
        read(self.http.post(format!("{}{path}", self.session)).send_json(body))
    }

    pub fn get(&self, path: &str) -> Result<Value, String> {
        read(self.http.get(format!("{}{path}", self.session)).call())
    }
}

/// Neither the inspector nor the driver can report a port of the system's choosing.
pub fn free_address() -> SocketAddr {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap()
}

fn read(response: Result<ureq::http::Response<ureq::Body>, ureq::Error>) -> Result<Value, String> {
    let mut response = response.map_err(|error| error.to_string())?;
    let mut body: Value = response.body_mut().read_json().map_err(|error| error.to_string())?;
    if response.status().is_success() { Ok(body["value"].take()) } else { Err(body["value"].to_string()) }
}
