//! Finds the model servers that are running on this computer.

use std::time::Duration;

use super::{Client, Key, Trouble};
use crate::model::{Address, LocalServer};

const USUAL: &str = "Ollama=127.0.0.1:11434,LM Studio=127.0.0.1:1234,llama.cpp=127.0.0.1:8080";
const PATIENCE: Duration = Duration::from_secs(2);

/// `FETTLE_LOCAL_SERVERS` replaces the usual places.
pub async fn local_servers() -> Vec<LocalServer> {
    let places = std::env::var("FETTLE_LOCAL_SERVERS").unwrap_or_else(|_| USUAL.to_owned());
    let probes: Vec<_> = places.split(',').map(probe).collect();
    futures_util::future::join_all(probes).await.into_iter().flatten().collect()
}

/// Other programs use these ports too, so a probe carries no key, and only a list of models or a request for a
/// key counts as an answer.
async fn probe(place: &str) -> Option<LocalServer> {
    let (name, address) = place.split_once('=')?;
    let client = Client::new(Address::new(address).ok()?, Key::default()).ok()?;
    let is_server = match tokio::time::timeout(PATIENCE, client.offers()).await.ok()? {
        Ok(_) => true,
        Err(Trouble::Refused { status: 401, words, .. }) => {
            ["api key", "api token"].iter().any(|phrase| words.to_lowercase().contains(phrase))
        }
        Err(_) => false,
    };
    is_server.then(|| LocalServer { name: name.trim().to_owned(), address: client.address })
}
