//! The connection to one address. Its key goes nowhere else: redirects are not followed.

use std::time::Duration;

use async_openai::config::Config;
use async_openai::error::OpenAIError;
use async_openai::middleware::HttpRequestFactory;
use futures_util::{Stream, TryStreamExt};
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderMap, RETRY_AFTER};
use reqwest::{Method, Response, redirect};
use secrecy::SecretString;
use serde_json::Value;

use super::{Key, Trouble, stream};
use crate::harness::protocol::Lenient;
use crate::model::{Address, Error, ErrorCode, Result};

/// For connecting and for quick questions. A reply may take as long as the job, since a model may have to load.
const PATIENCE: Duration = Duration::from_secs(15);

pub struct Client {
    pub address: Address,
    pub key: Key,
    /// Lets a router keep one turn's requests with one provider, and so with its cache.
    pub session: String,
    http: reqwest::Client,
}

/// A model that a server lists.
pub struct Offer {
    pub model: String,
    pub context_window: Option<u64>,
}

impl Client {
    pub fn new(address: Address, key: Key) -> Result<Self> {
        // This fails only where it has been done already.
        crate::os::prepare_tls();
        let mut http =
            reqwest::Client::builder().redirect(redirect::Policy::none()).connect_timeout(PATIENCE);
        if address.is_on_this_computer() {
            http = http.no_proxy();
            if address.as_str().starts_with("http:") {
                // Reading the system's certificates takes time, and fails where there are none.
                http = http.tls_certs_only([]);
            }
        }
        let http = http.build().map_err(|_| {
            Error::new(ErrorCode::RunnerFailed, "This system's certificates could not be read.")
                .with_fix("Install the package `ca-certificates`, then try again.")
        })?;
        Ok(Self { address, key, session: uuid::Uuid::new_v4().to_string(), http })
    }

    /// Sorted by name, without the models that say that they cannot do a job.
    pub async fn offers(&self) -> Result<Vec<Offer>, Trouble> {
        let library = self.library();
        let list = tokio::time::timeout(PATIENCE, library.models().list_byot::<Value>()).await;
        let list = list.map_err(|_| Trouble::Unreachable)??;
        // With no models, Ollama's `data` is null.
        let models = list.get("data").ok_or(Trouble::NotAnApi)?.items().iter().filter(|model| {
            let abilities = model["supported_parameters"].as_array();
            !model["id"].text().contains("embed") && abilities.is_none_or(|all| all.contains(&"tools".into()))
        });
        let offer = |model: &Value| {
            let windows = ["/context_length", "/meta/n_ctx", "/max_model_len"];
            let context_window = windows.iter().find_map(|at| model.pointer(at)?.as_u64());
            Some(Offer { model: self.key.hide_in(&model["id"].string()?), context_window })
        };
        let mut offers: Vec<Offer> = models.filter_map(offer).collect();
        offers.sort_by(|a, b| a.model.cmp(&b.model));
        Ok(offers)
    }

    /// The chunks of the reply. Dropping the stream hangs up, which makes a server stop working.
    pub async fn ask(
        &self,
        request: Value,
    ) -> Result<impl Stream<Item = Result<Value, Trouble>> + Unpin, Trouble> {
        let chunks = self.library().chat().create_stream_byot::<Value, Value>(request).await?;
        Ok(chunks.map_err(Trouble::from))
    }

    /// The context that Ollama gave a model that it has loaded. It tells this only in its own API.
    pub async fn ollama_window(&self, model: &str) -> Option<u64> {
        let url = format!("{}/api/ps", self.address.as_str().strip_suffix("/v1")?);
        let loaded: Value = self.http.get(url).timeout(PATIENCE).send().await.ok()?.json().await.ok()?;
        let is_ours = |entry: &&Value| [model, &format!("{model}:latest")].contains(&entry["name"].text());
        loaded["models"].items().iter().find(is_ours)?["context_length"].as_u64().filter(|&window| window > 0)
    }

    fn library(&self) -> async_openai::Client<Target> {
        let mut headers = HeaderMap::from_iter(self.key.header().map(|key| (AUTHORIZATION, key)));
        if let Ok(session) = self.session.parse() {
            headers.insert("x-session-id", session);
        }
        let target = Target { address: self.address.clone(), key: self.key.clone(), headers };
        let http = self.http.clone();
        async_openai::Client::build(http.clone(), target)
            .with_http_service(tower::service_fn(move |request| send(http.clone(), request)))
    }
}

/// Left to itself, the library retries unseen, and loses the status of any error that is not shaped like OpenAI's.
async fn send(http: reqwest::Client, request: HttpRequestFactory) -> Result<Response, OpenAIError> {
    let request = request.build().await?;
    let wants_stream = request.method() == Method::POST;
    let response = http.execute(request).await?;
    let header =
        |name| response.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let is_document =
        ["application/json", "text/html"].iter().any(|kind| header(CONTENT_TYPE).starts_with(kind));
    if response.status().is_success() && !(wants_stream && is_document) {
        return Ok(if wants_stream { stream::mended(response) } else { response });
    }
    let (status, wait) =
        (response.status().as_u16(), header(RETRY_AFTER).parse().ok().map(Duration::from_secs));
    Err(OpenAIError::Boxed(Box::new(Trouble::refusal(status, &response.text().await?, wait))))
}

/// The library's own configuration would send what it finds in the `OPENAI_…` variables.
struct Target {
    address: Address,
    key: Key,
    headers: HeaderMap,
}

impl Config for Target {
    fn headers(&self) -> HeaderMap {
        self.headers.clone()
    }

    fn url(&self, path: &str) -> String {
        format!("{}{path}", self.address)
    }

    fn query(&self) -> Vec<(&str, &str)> {
        Vec::new()
    }

    fn api_base(&self) -> &str {
        self.address.as_str()
    }

    fn api_key(&self) -> &SecretString {
        &self.key.0
    }
}
