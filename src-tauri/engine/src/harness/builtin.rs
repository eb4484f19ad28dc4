//! The runner that needs no model.

use crate::model::{Runner, RunnerStatus};

pub fn status() -> RunnerStatus {
    RunnerStatus {
        runner: Runner::Builtin,
        label: Runner::Builtin.label().into(),
        binary: None,
        version: None,
        account: Some("Nobody pays: it uses no model".into()),
        sandbox: None,
        problem: None,
    }
}
