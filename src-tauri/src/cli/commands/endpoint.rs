//! Setting up the `api` runner, from flags or by asking.

use console::Term;
use fettle_engine::api::Engine;
use fettle_engine::model::{EndpointChange, Error, ErrorCode, IoContext, Result};

use crate::endpoint_arguments::Endpoint;
use crate::show;
use crate::terminal::{Live, Stream};

/// The address comes first, since the rest belongs to it.
pub fn changes(
    Endpoint { address, model, key_variable, key_stdin }: Endpoint,
) -> Result<Vec<EndpointChange>> {
    let mut key = key_variable.map(|name| format!("${}", name.trim_start_matches('$')));
    if key_stdin {
        let text = std::io::read_to_string(std::io::stdin()).or_cannot("read", "standard input")?;
        if text.trim().is_empty() {
            return Err(Error::new(ErrorCode::BadInput, "No key came on standard input.")
                .with_fix("Pipe it in, or run `fettle setup` to be asked for it."));
        }
        key = Some(text);
    }
    let changes = [
        address.map(EndpointChange::Address),
        key.map(EndpointChange::Key),
        model.map(EndpointChange::Model),
    ];
    Ok(changes.into_iter().flatten().collect())
}

/// Each answer is saved as it is given, since the next question depends on it.
pub async fn interview(engine: &Engine) -> Result<()> {
    let now = engine.api_status().await?.endpoint.unwrap_or_default();
    let (labels, addresses): (Vec<_>, Vec<_>) = (now.local_servers.iter())
        .map(|server| (format!("{} at {}", server.name, server.address), server.address.to_string()))
        .unzip();
    let current = now.address.as_ref().map(|address| address.as_str());
    let address = choose("Which server? Type a number or an address.", &labels, &addresses, current)?;
    engine.change_endpoint(EndpointChange::Address(address)).await?;

    // Servers list their models to anyone, so only a job would show that a key is needed.
    let has_key = engine.api_status().await?.endpoint.is_some_and(|now| now.key.is_some());
    let current = if has_key { "the present one" } else { "it without" };
    ask("Which key? Paste it, unseen, or type $NAME for a variable.", &[], Some(current))?;
    let key = Term::stderr().read_secure_line().or_cannot("use", "the terminal")?;
    if !key.trim().is_empty() {
        engine.change_endpoint(EndpointChange::Key(key)).await?;
    }

    let status = engine.api_status().await?;
    let now = status.endpoint.unwrap_or_default();
    if let Some(problem) = status.problem.filter(|_| now.models.is_empty()) {
        return Err(problem);
    }
    let model =
        choose("Which model? Type a number or a name.", &now.models, &now.models, now.model.as_deref())?;
    engine.change_endpoint(EndpointChange::Model(model)).await
}

fn choose(question: &str, labels: &[String], values: &[String], current: Option<&str>) -> Result<String> {
    ask(question, labels, current)?;
    let mut answer = String::new();
    std::io::stdin().read_line(&mut answer).or_cannot("use", "the terminal")?;
    let answer = answer.trim();
    match answer.parse::<usize>() {
        Ok(number) => values.get(number.wrapping_sub(1)).cloned().ok_or_else(|| {
            Error::new(ErrorCode::BadInput, format!("There is no number {number}."))
                .with_fix("Run `fettle setup` again.")
        }),
        Err(_) => Ok(current.filter(|_| answer.is_empty()).unwrap_or(answer).to_owned()),
    }
}

fn ask(question: &str, options: &[String], current: Option<&str>) -> Result<()> {
    let lines = show::setup::question(question, options, current);
    Live::on(Stream::Aside).show(&lines, &[]).or_cannot("use", "the terminal")
}
