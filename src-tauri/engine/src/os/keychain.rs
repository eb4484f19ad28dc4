//! API keys in the system's keychain, each under the address that it is for.

use keyring::Entry;

use super::blocking;
use crate::model::{Address, Error, ErrorCode, Result};

pub async fn read_key(address: &Address) -> Result<Option<String>> {
    with_entry(address, Entry::get_password).await
}

pub async fn store_key(address: &Address, key: String) -> Result<()> {
    with_entry(address, move |entry| entry.set_password(&key)).await?.ok_or_else(unavailable)
}

pub async fn forget_key(address: &Address) -> Result<()> {
    with_entry(address, Entry::delete_credential).await.map(drop)
}

/// `None` where there is no such entry. The keychain may first ask the person to unlock it.
async fn with_entry<T: Send + 'static>(
    address: &Address,
    work: impl FnOnce(&Entry) -> keyring::Result<T> + Send + 'static,
) -> Result<Option<T>> {
    let address = address.clone();
    blocking(move || match Entry::new("Fettle", address.as_str()).and_then(|entry| work(&entry)) {
        Ok(value) => Ok(Some(value)),
        Err(keyring::Error::NoEntry) => Ok(None),
        Err(_) => Err(unavailable()),
    })
    .await
}

fn unavailable() -> Error {
    Error::new(ErrorCode::RunnerSignedOut, "The system's keychain is locked, or there is none.").with_fix(
        "Unlock it and start Fettle again, or give a variable's name as the key, such as $OPENROUTER_API_KEY.",
    )
}
