//! A real Secret Service, on the bus of one test's desktop.

use std::io::Write;
use std::process::{Child, Stdio};

use crate::window::Desktop;
use crate::{Bed, wait_until};

pub struct Keychain(Child);

impl Keychain {
    pub fn start(bed: &Bed, desktop: &Desktop) -> Self {
        let mut daemon = bed.command("gnome-keyring-daemon");
        desktop.admit(&mut daemon).args(["--foreground", "--unlock", "--components=secrets"]);
        let daemon = daemon.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let mut keychain = Self(daemon.expect("gnome-keyring is missing; `./dev test` installs it"));
        keychain.0.stdin.take().unwrap().write_all(b"made-up-password").unwrap();

        let bus =
            zbus::blocking::connection::Builder::address(desktop.bus.as_str()).unwrap().build().unwrap();
        let (service, path) = (Some("org.freedesktop.secrets"), "/org/freedesktop/secrets/aliases/default");
        let (interface, question) =
            (Some("org.freedesktop.DBus.Properties"), ("org.freedesktop.Secret.Collection", "Locked"));
        wait_until("the keychain", || bus.call_method(service, path, interface, "Get", &question).is_ok());
        keychain
    }
}

impl Drop for Keychain {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}
