use serde::{Deserialize, Serialize};
use ts_rs::TS;
use url::{Host, Url};

use super::{Error, ErrorCode, Result};

/// The base of an OpenAI-compatible API, in one spelling, so that a key can be tied to it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(try_from = "String")]
pub struct Address(String);

impl Address {
    /// Takes what people paste. A refusal never repeats it, since it may hold a key.
    pub fn new(text: &str) -> Result<Self> {
        let refusal = |cause| {
            Error::new(ErrorCode::BadInput, cause).with_fix(
                "Give one such as http://localhost:11434/v1 or https://openrouter.ai/api/v1, and any key apart from it.",
            )
        };
        let (text, has_scheme) = (text.trim(), text.contains("://"));
        let url = if has_scheme { Url::parse(text).ok() } else { with_scheme(text) };
        let url = url
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .ok_or_else(|| refusal("That is not a web address."))?;
        if !url.username().is_empty() || url.password().is_some() || url.query().is_some() {
            return Err(refusal("An address cannot hold a password or a question mark."));
        }
        let path = url.path().trim_end_matches('/').trim_end_matches("/chat/completions");
        Ok(Self(url.origin().ascii_serialization() + if path.is_empty() { "/v1" } else { path }))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_on_this_computer(&self) -> bool {
        Url::parse(&self.0).is_ok_and(|url| is_loopback(&url))
    }
}

/// Only a server on this computer, or at a port on the local network, is taken to go without encryption.
fn with_scheme(text: &str) -> Option<Url> {
    let plain = Url::parse(&format!("http://{text}")).ok()?;
    let has_port = text.split('/').next()?.contains(':');
    let is_nearby = match plain.host()? {
        _ if is_loopback(&plain) => true,
        Host::Ipv4(address) => has_port && (address.is_private() || address.is_link_local()),
        Host::Ipv6(address) => address.is_unique_local() || address.is_unicast_link_local(),
        Host::Domain(name) if !has_port && !is_like_a_site(name) => return None,
        Host::Domain(name) => {
            let is_local =
                [".local", ".lan", ".internal", ".home.arpa"].iter().any(|end| name.ends_with(end));
            has_port && (is_local || !name.contains('.'))
        }
    };
    if is_nearby && !matches!(plain.port(), Some(443 | 8443)) {
        return Some(plain);
    }
    Url::parse(&format!("https://{text}")).ok()
}

/// Anything else is more likely a key in the wrong field, which looking it up would give away.
fn is_like_a_site(name: &str) -> bool {
    let is_ending =
        |end: &str| (2..=10).contains(&end.len()) && end.bytes().all(|byte| byte.is_ascii_alphabetic());
    name.rsplit_once('.').is_some_and(|(_, end)| is_ending(end))
        && name.split('.').all(|part| part.len() < 32 && !part.contains('_'))
        && !name.starts_with("sk-")
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback() || address.is_unspecified(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}

impl TryFrom<String> for Address {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        Self::new(&text)
    }
}

impl std::fmt::Display for Address {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

/// Where an address's key is kept. It is written `keychain` or `$NAME`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(try_from = "String", into = "String")]
#[ts(type = "string")]
pub enum KeySource {
    Keychain,
    Variable(String),
}

impl KeySource {
    pub fn variable(&self) -> Option<&str> {
        match self {
            Self::Keychain => None,
            Self::Variable(name) => Some(name),
        }
    }
}

impl TryFrom<String> for KeySource {
    type Error = Error;

    /// Only capitals make a name, which keeps a key that was given in its place out of the settings.
    fn try_from(text: String) -> Result<Self> {
        let is_name = |name: &&str| {
            !name.is_empty() && name.chars().all(|letter| matches!(letter, 'A'..='Z' | '0'..='9' | '_'))
        };
        match text.strip_prefix('$').filter(is_name) {
            Some(name) => Ok(Self::Variable(name.to_owned())),
            None if text == "keychain" => Ok(Self::Keychain),
            None => Err(Error::new(
                ErrorCode::BadInput,
                "A key's place is the keychain, or a variable in capitals such as $OPENROUTER_API_KEY.",
            )
            .with_fix("Give the variable's name, and not the key itself.")),
        }
    }
}

impl From<KeySource> for String {
    fn from(source: KeySource) -> Self {
        source.variable().map_or("keychain".to_owned(), |name| format!("${name}"))
    }
}

/// What the `api` runner would use now, and what else it could.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct EndpointStatus {
    pub address: Option<Address>,
    pub model: Option<String>,
    pub key: Option<KeySource>,
    /// Those that the address offers.
    pub models: Vec<String>,
    pub local_servers: Vec<LocalServer>,
}

/// A server that answered on this computer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct LocalServer {
    pub name: String,
    pub address: Address,
}

/// One answer in setting up the `api` runner. Empty text takes the setting back. It may hold a key, so it has no
/// `Debug`.
#[derive(Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum EndpointChange {
    Address(String),
    Model(String),
    /// A key for the keychain, or `$NAME` for the one in that variable.
    Key(String),
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_has_one_spelling() {
        for (typed, meant) in [
            (" localhost:11434 ", "http://localhost:11434/v1"),
            ("HTTP://Localhost:1234/v1/", "http://localhost:1234/v1"),
            ("studio.local:1234", "http://studio.local:1234/v1"),
            ("openrouter.ai/api/v1/chat/completions", "https://openrouter.ai/api/v1"),
            ("192.168.1.9:8080", "http://192.168.1.9:8080/v1"),
            ("studio.local:8443", "https://studio.local:8443/v1"),
            ("llm.example.com:443", "https://llm.example.com/v1"),
            ("llm.example.com:8000", "https://llm.example.com:8000/v1"),
            ("203.0.113.9:8080", "https://203.0.113.9:8080/v1"),
            ("http://llm.example.com:8000", "http://llm.example.com:8000/v1"),
            ("http://[::1]:8080", "http://[::1]:8080/v1"),
        ] {
            assert_eq!(Address::new(typed).unwrap().as_str(), meant);
        }
    }

    #[test]
    fn a_key_in_the_wrong_place_is_refused_and_not_repeated() {
        let addresses = [
            "sk-secret",
            "sk-secret.abc",
            "0f3a9c.secret4Zx81Qp",
            "https://me:secret@a.test",
            "https://a.test/v1?key=secret",
            "ftp://secret.test",
        ];
        let sources =
            ["sk-secret", "$gsk_secret", "$"].map(|text| KeySource::try_from(text.to_owned()).unwrap_err());
        for error in addresses.map(|text| Address::new(text).unwrap_err()).into_iter().chain(sources) {
            assert!(!format!("{error:?}").contains("secret"));
        }
    }
}
