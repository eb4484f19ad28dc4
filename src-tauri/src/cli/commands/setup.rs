//! `setup` and `doctor`. Neither knows of the queue.

use std::io::IsTerminal;

use console::{Key, Term};
use fettle_engine::api::Engine;
use fettle_engine::model::{Error, ErrorCode, IoContext, Result, Runner, RunnerStatus};

use super::endpoint;
use crate::endpoint_arguments::Endpoint;
use crate::reply::{Exit, Reply};
use crate::show;
use crate::terminal::{Live, Stream};

pub async fn setup(engine: &Engine, yes: bool, mut runner: Option<Runner>, flags: Endpoint) -> Result<Reply> {
    for change in endpoint::changes(flags)? {
        engine.change_endpoint(change).await?;
        runner.get_or_insert(Runner::Api);
    }
    if !yes && runner.is_none() {
        let mut live = Live::on(Stream::Aside);
        if !live.can_redraw() || !std::io::stdin().is_terminal() {
            let error = Error::new(ErrorCode::BadInput, "There is no terminal to ask which runner you want.")
                .with_fix("Run `fettle setup --yes`, or name one, as in `fettle setup --runner claude`.");
            return Ok(Reply::from(error).exiting(Exit::WrongUsage));
        }
        let runners = engine.runners().await?;
        runner = pick(&mut live, &runners, engine.settings()?.runner)?;
        drop(live);
        if runner == Some(Runner::Api) {
            endpoint::interview(engine).await?;
        }
        if runner.is_none() {
            return Reply::new(&(), show::setup::unchanged()).map(|reply| reply.exiting(Exit::Failed));
        }
    }
    let chosen = engine.choose_runner(runner).await?;
    Reply::new(&chosen, show::setup::chosen(&chosen))
}

pub async fn doctor(engine: &Engine) -> Result<Reply> {
    let checkup = engine.checkup().await;
    let exit = if checkup.problem.is_none() { Exit::Success } else { Exit::Failed };
    Ok(Reply::new(&checkup, show::setup::checkup(&checkup))?.exiting(exit))
}

/// The pointer stops only at runners that are ready, as the builtin one always is, and at the one that is set up here.
/// `None` where the person leaves without choosing.
fn pick(live: &mut Live, runners: &[RunnerStatus], current: Option<Runner>) -> Result<Option<Runner>> {
    let stops: Vec<_> =
        runners.iter().filter(|status| status.problem.is_none() || status.runner == Runner::Api).collect();
    let at = stops.iter().position(|status| Some(status.runner) == current);
    let mut at = at.or(stops.iter().position(|status| status.problem.is_none())).unwrap_or(0);
    loop {
        let shown = live.show(&[], &show::setup::picker(runners, stops[at].runner));
        match shown.and_then(|()| Term::stderr().read_key_raw()).or_cannot("use", "the terminal")? {
            Key::ArrowDown | Key::Tab | Key::Char('j') => at = (at + 1) % stops.len(),
            Key::ArrowUp | Key::BackTab | Key::Char('k') => at = (at + stops.len() - 1) % stops.len(),
            Key::Enter => return Ok(Some(stops[at].runner)),
            Key::Escape | Key::CtrlC | Key::Char('q') => return Ok(None),
            _ => {}
        }
    }
}
