//! The runner for any OpenAI-compatible endpoint. Here Fettle is the agent itself: it asks the model, carries out
//! the file tools that it calls, and asks again.

mod client;
mod context;
mod conversation;
mod discovery;
mod key;
mod reply;
mod speech;
mod stream;
mod tools;
mod trouble;

pub use conversation::run;

use super::failure;
use crate::model::{
    Address, EndpointChange, EndpointStatus, Error, ErrorCode, KeySource, LocalServer, Result, Runner,
    RunnerStatus,
};
use crate::os;
use crate::settings::ApiSettings;
use client::{Client, Offer};
use key::Key;
use trouble::Trouble;

/// A model that is ready to be asked.
pub struct Endpoint {
    client: Client,
    pub(super) model: String,
    /// In tokens, where the server's list of models tells it.
    context_window: Option<u64>,
    /// Who will pay, in words.
    pub(super) account: String,
}

/// `model` comes before the one in the settings.
pub async fn prepare(settings: &ApiSettings, model: Option<String>) -> Result<Endpoint> {
    let address = address_in_use(settings).await?;
    let (client, offers) = connect(settings, address).await?;
    choose_model(settings, client, &offers, model)
}

pub async fn status(settings: &ApiSettings) -> RunnerStatus {
    let local_servers = discovery::local_servers().await;
    let address = settings.address.clone().or_else(|| first_address(&local_servers));
    let mut models = Vec::new();
    let endpoint = async {
        let (client, offers) = connect(settings, address.clone().ok_or_else(no_server)?).await?;
        models = offers.iter().map(|offer| offer.model.clone()).collect();
        choose_model(settings, client, &offers, None)
    };
    let endpoint = endpoint.await;
    let ready = endpoint.as_ref().ok();
    let model = ready.map(|endpoint| endpoint.model.clone()).or(settings.model.clone());
    let key = address.as_ref().and_then(|address| settings.keys.get(address)).cloned();
    RunnerStatus {
        runner: Runner::Api,
        label: Runner::Api.label().into(),
        binary: None,
        version: None,
        account: ready.map(|endpoint| endpoint.account.clone()),
        sandbox: ready.map(|_| "File tools only, inside a copy of the project".to_owned()),
        endpoint: Some(EndpointStatus { address, model, key, models, local_servers }),
        problem: endpoint.err(),
    }
}

/// The settings as they should be after `change`. A key goes to the keychain at once.
pub async fn change(mut settings: ApiSettings, change: EndpointChange) -> Result<ApiSettings> {
    let given = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
    match change {
        EndpointChange::Address(text) => {
            let address = given(&text).as_deref().map(Address::new).transpose()?;
            // A model's name means nothing to another server.
            settings.model = settings.model.filter(|_| address == settings.address);
            settings.address = address;
        }
        EndpointChange::Model(text) => {
            settings.address = Some(address_in_use(&settings).await?);
            settings.model = given(&text);
        }
        EndpointChange::Key(text) => {
            let address = address_in_use(&settings).await?;
            let source = match given(&text) {
                Some(text) if text.starts_with('$') => Some(KeySource::try_from(text)?),
                Some(text) => {
                    Key::new(&text)?;
                    os::store_key(&address, text).await?;
                    Some(KeySource::Keychain)
                }
                None => None,
            };
            if settings.keys.remove(&address) == Some(KeySource::Keychain)
                && source != Some(KeySource::Keychain)
            {
                // A keychain that is out of reach must not stand in the way of doing without it.
                let _ = os::forget_key(&address).await;
            }
            settings.keys.extend(source.map(|source| (address.clone(), source)));
            settings.address = Some(address);
        }
    }
    Ok(settings)
}

async fn address_in_use(settings: &ApiSettings) -> Result<Address> {
    match &settings.address {
        Some(address) => Ok(address.clone()),
        None => first_address(&discovery::local_servers().await).ok_or_else(no_server),
    }
}

fn first_address(servers: &[LocalServer]) -> Option<Address> {
    servers.first().map(|server| server.address.clone())
}

fn no_server() -> Error {
    Error::new(ErrorCode::RunnerMissing, "No model server is running on this computer.")
        .with_fix("Start Ollama, LM Studio or llama.cpp, or give any OpenAI-compatible address in Settings.")
}

async fn connect(settings: &ApiSettings, address: Address) -> Result<(Client, Vec<Offer>)> {
    let key = Key::find(&address, settings.keys.get(&address)).await?;
    let client = Client::new(address, key)?;
    match client.offers().await {
        Ok(offers) => Ok((client, offers)),
        // Not every server lists its models, nor to every key, and a model that is named needs no list.
        Err(Trouble::Refused { status, .. }) if status != 401 && settings.model.is_some() => {
            Ok((client, Vec::new()))
        }
        Err(trouble) => Err(trouble.explain(&client, None)),
    }
}

fn choose_model(
    settings: &ApiSettings,
    client: Client,
    offers: &[Offer],
    model: Option<String>,
) -> Result<Endpoint> {
    let address = &client.address;
    let model = match (model.or(settings.model.clone()), offers) {
        (Some(model), _) => model,
        (None, [only]) => only.model.clone(),
        (None, []) => {
            return Err(Error::new(
                ErrorCode::RunnerMissing,
                format!("The server at {address} has no models."),
            )
            .with_fix("Download one that can use tools, then try again."));
        }
        (None, _) => {
            let fix = format!("Choose one in Settings, or with `{}`.", failure::install_command(Runner::Api));
            let cause = format!("The server at {address} has {} models, and none is chosen.", offers.len());
            return Err(Error::new(ErrorCode::Settings, cause).with_fix(fix));
        }
    };
    let account = match settings.keys.get(address) {
        Some(KeySource::Keychain) => "The API key in your keychain".to_owned(),
        Some(KeySource::Variable(name)) => super::payer::key_account(name),
        None => "Nobody. No key is sent".to_owned(),
    };
    let context_window =
        offers.iter().find(|offer| offer.model == model).and_then(|offer| offer.context_window);
    Ok(Endpoint { client, model, context_window, account })
}
