//! A run is executed in the worker's environment, which need not be that of the command that queued it. That must
//! never make one API key pay where the person gave another.

use std::collections::BTreeMap;

use super::program::variable;
use super::{Launch, claude, codex};
use crate::Settings;
use crate::model::{Error, ErrorCode, Hash, KeySource, Result};

/// By variable, a few digits of each API key's hash: enough to tell keys apart, and no use for finding one.
pub type KeyMarks = BTreeMap<String, String>;

/// Of this process's environment.
pub fn key_marks(settings: &Settings) -> KeyMarks {
    let named = settings.api.keys.values().filter_map(KeySource::variable);
    let names = named.chain(codex::API_KEYS).chain([claude::API_KEY]);
    names.filter_map(|name| Some((name.to_owned(), mark(name)?))).collect()
}

fn mark(name: &str) -> Option<String> {
    Some(hex::encode(&Hash::of(variable(name)?.as_bytes()).0[..4]))
}

/// `queued` has the marks of the process that queued the run.
pub fn check_payer(launch: &Launch, queued: &KeyMarks) -> Result<()> {
    let account = match launch {
        Launch::Agent(agent) => &agent.account,
        Launch::Api(endpoint) => &endpoint.account,
        Launch::Builtin(_) => return Ok(()),
    };
    let differs = |(name, theirs): &(&String, &String)| {
        *account == key_account(name) && mark(name).is_some_and(|ours| ours != **theirs)
    };
    let Some((name, _)) = queued.iter().find(differs) else { return Ok(()) };
    let message =
        format!("The Fettle that is running jobs was started with a different {name}, so nothing was sent.");
    Err(Error::new(ErrorCode::RunnerSignedOut, message)
        .with_fix("Quit the app or let the other jobs end, then retry."))
}

/// Who pays, in words, where it is the key in this variable.
pub(super) fn key_account(name: &str) -> String {
    format!("The API key in {name}")
}
