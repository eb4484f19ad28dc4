use url::{Host, Position, Url};

use super::{Error, ErrorCode, Result};

/// The address of a web server on this computer.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct LocalUrl(Url);

impl LocalUrl {
    /// Takes what people type and servers print: `3000`, `localhost:3000/shop`, `http://0.0.0.0:3000`.
    pub fn new(text: &str) -> Result<Self> {
        let text = text.trim();
        let whole = match text.parse::<u16>() {
            Ok(port) => format!("http://localhost:{port}"),
            Err(_) if text.contains("://") => text.to_owned(),
            Err(_) => format!("http://{text}"),
        };
        let local = Url::parse(&whole).ok().and_then(|mut url| {
            // A server that listens everywhere listens here too.
            if matches!(url.host_str()?, "0.0.0.0" | "[::]") {
                url.set_host(Some("localhost")).ok()?;
            }
            let is_local = match url.host()? {
                Host::Domain(name) => name == "localhost",
                Host::Ipv4(address) => address.is_loopback(),
                Host::Ipv6(address) => address.is_loopback(),
            };
            (is_local && matches!(url.scheme(), "http" | "https")).then_some(Self(url))
        });
        local.ok_or_else(|| {
            Error::new(ErrorCode::BadInput, format!("“{text}” is not a web address on this computer."))
                .with_fix("Give the one that your server prints when it starts, such as localhost:3000.")
        })
    }

    /// Such as `http://localhost:3000`.
    pub fn origin(&self) -> String {
        self.0.origin().ascii_serialization()
    }

    /// Such as `localhost:3000`, with the port even where it goes without saying.
    pub fn authority(&self) -> String {
        format!("{}:{}", self.0.host_str().unwrap_or_default(), self.port())
    }

    pub fn port(&self) -> u16 {
        self.0.port_or_known_default().unwrap_or_default()
    }

    pub fn with_port(&self, port: u16) -> Option<Self> {
        let mut url = self.0.clone();
        url.set_port(Some(port)).ok().map(|()| Self(url))
    }

    /// From its path on.
    pub fn address(&self) -> &str {
        &self.0[Position::BeforePath..]
    }
}

impl std::fmt::Display for LocalUrl {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_computer_is_local() {
        for (text, url) in [
            (" 3000 ", "http://localhost:3000/"),
            ("LOCALHOST:3000/shop?a", "http://localhost:3000/shop?a"),
            ("https://[::1]:3000", "https://[::1]:3000/"),
            ("0.0.0.0:8000", "http://localhost:8000/"),
        ] {
            assert_eq!(LocalUrl::new(text).unwrap().to_string(), url);
        }
        for text in ["", "a.test", "localhost.a.test", "localhost:80@a.test", "192.0.2.1", "ftp://localhost"]
        {
            assert!(LocalUrl::new(text).is_err(), "{text}");
        }
    }
}
