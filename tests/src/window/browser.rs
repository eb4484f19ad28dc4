//! A page in a real browser: the small one that comes with WebKitGTK, driven as the window is.

use std::path::PathBuf;
use std::process::Stdio;

use serde_json::json;

use super::desktop::Process;
use super::driver::{self, Driver};
use super::{Desktop, Window};
use crate::Bed;

impl Window {
    pub fn browser(bed: &Bed, url: &str) -> Self {
        let (mut browser, desktop, inspector) =
            (bed.command(mini_browser()), Desktop::start(), driver::free_address());
        desktop.admit(&mut browser).env("WEBKIT_INSPECTOR_SERVER", inspector.to_string());
        browser.args(["--automation", "--geometry=1280x860"]).stdout(Stdio::null());
        let app = Process::start(&mut browser);
        let driver = Driver::attach(inspector);
        driver.post("/url", json!({ "url": url })).unwrap();
        Self { driver, inspector, app, desktop }
    }
}

/// Distributions keep it off the PATH, each in a folder of its own choice.
fn mini_browser() -> PathBuf {
    let architecture = format!("/usr/lib/{}-linux-gnu", std::env::consts::ARCH);
    let places = [&architecture, "/usr/libexec", "/usr/lib"]
        .map(|folder| format!("{folder}/webkit2gtk-4.1/MiniBrowser"));
    places
        .into_iter()
        .map(PathBuf::from)
        .find(|file| file.is_file())
        .expect("WebKitGTK's MiniBrowser is missing")
}
