//! A run is executed in the worker's environment, which need not be that of the command that queued it. That must
//! never make one API key pay where the person gave another.

use std::collections::BTreeMap;

use super::program::variable;
use super::{Launch, claude, codex};
use crate::model::{Error, ErrorCode, Hash, Result};

/// By variable, a few digits of each API key's hash: enough to tell keys apart, and no use for finding one.
pub type KeyMarks = BTreeMap<String, String>;

/// Of this process's environment.
pub fn key_marks() -> KeyMarks {
    let mark =
        |name: &str| Some((name.to_owned(), hex::encode(&Hash::of(variable(name)?.as_bytes()).0[..4])));
    codex::API_KEYS.into_iter().chain([claude::API_KEY]).filter_map(mark).collect()
}

/// `queued` has the marks of the process that queued the run.
pub fn check_payer(launch: &Launch, queued: &KeyMarks) -> Result<()> {
    let Launch::Agent(agent) = launch else { return Ok(()) };
    let differs = |(name, mark): &(String, String)| {
        agent.account == key_account(name) && queued.get(name).is_some_and(|theirs| theirs != mark)
    };
    let Some((name, _)) = key_marks().into_iter().find(differs) else { return Ok(()) };
    let message =
        format!("The Fettle that is running jobs was started with a different {name}, so nothing was sent.");
    Err(Error::new(ErrorCode::RunnerSignedOut, message)
        .with_fix("Quit the app or let the other jobs end, then retry."))
}

/// Who pays, in words, where it is the key in this variable.
pub(super) fn key_account(name: &str) -> String {
    format!("The API key in {name}")
}
