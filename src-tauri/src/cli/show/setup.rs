use fettle_engine::api::Checkup;
use fettle_engine::model::{EndpointStatus, Runner, RunnerStatus};

use super::{cell, done, facts, indented, paragraphs, with_commands};
use crate::terminal::{Line, style};

pub fn picker(runners: &[RunnerStatus], pointed_at: Runner) -> Vec<Line> {
    let question = Line::prose().with(style::STRONG, "Which runner should do your jobs?");
    let keys = Line::prose().with(style::QUIET, "↑↓ move · Enter choose · Esc leave");
    [vec![question, Line::default()], choices(runners, pointed_at), vec![keys]].concat()
}

/// Each is followed by an empty line.
fn choices(runners: &[RunnerStatus], pointed_at: Runner) -> Vec<Line> {
    let choice = |status: &RunnerStatus| {
        let name = match pointed_at == status.runner {
            true => cell(style::ACCENT.bold(), format_args!("› {}", status.label)),
            false => indented().plain(&status.label),
        };
        let mut lines = match &status.problem {
            Some(problem) if status.runner == Runner::Api => {
                let reason = Line::prose().with(style::QUIET, &problem.message);
                vec![name.plain("  ").with(style::QUIET, "choose it to set it up"), reason.moved_in(4)]
            }
            Some(problem) => {
                let name = indented().with(style::QUIET, format_args!("{}  not ready", status.label));
                let reason = Line::prose().with(style::QUIET, &problem.message);
                let details = std::iter::once(reason).chain(problem.fix.as_deref().map(with_commands));
                std::iter::once(name).chain(details.map(|line| line.moved_in(4))).collect()
            }
            None => vec![name.plain("  ").with(style::GOOD, "ready"), payer(status).moved_in(4)],
        };
        lines.push(Line::default());
        lines
    };
    runners.iter().flat_map(choice).collect()
}

pub fn chosen(status: &RunnerStatus) -> Vec<Line> {
    let model =
        status.endpoint.as_ref().and_then(|endpoint| endpoint.model.as_ref().zip(endpoint.address.as_ref()));
    let name = model.map_or(status.label.clone(), |(model, address)| format!("{model} at {address}"));
    vec![done(format_args!("{name} will do your jobs.")), payer(status).moved_in(2)]
}

/// The answers that a number stands for, and then the question.
pub fn question(text: &str, options: &[String], current: Option<&str>) -> Vec<Line> {
    let options = options.iter().zip(1..).map(|(option, number): (_, usize)| {
        indented().with(style::QUIET, format_args!("{number:>3}  ")).plain(option)
    });
    let mut question = Line::prose().with(style::STRONG, text);
    if let Some(current) = current {
        question = question.with(style::QUIET, format_args!(" Enter keeps {current}."));
    }
    std::iter::once(Line::default()).chain(options).chain([question]).collect()
}

pub fn unchanged() -> Vec<Line> {
    vec![Line::prose().plain("Nothing was changed.")]
}

pub fn checkup(checkup: &Checkup) -> Vec<Line> {
    let mut own = vec![cell(style::STRONG, "Fettle").plain("  ").with(style::QUIET, checkup.version)];
    own.extend(facts([
        ("Settings", Some(checkup.settings_file.display().to_string())),
        ("Data", Some(checkup.data_folder.display().to_string())),
    ]));
    let verdict = match (&checkup.problem, checkup.runner) {
        (Some(problem), _) => super::error(problem),
        (None, Some(Runner::Builtin)) => {
            vec![done("Jobs will use the built-in runner. Describing a tweak needs an agent.")]
        }
        (None, runner) => {
            Vec::from_iter(runner.map(|runner| done(format_args!("Jobs will use {}.", runner.label()))))
        }
    };
    paragraphs(std::iter::once(own).chain(checkup.runners.iter().map(runner)).chain([verdict]))
}

fn runner(status: &RunnerStatus) -> Vec<Line> {
    let state =
        if status.problem.is_none() { cell(style::GOOD, "ready") } else { cell(style::NOTICE, "not ready") };
    let mut lines = vec![cell(style::STRONG, &status.label).plain("  ").then(&state)];
    let EndpointStatus { address, model, models, local_servers, .. } =
        status.endpoint.clone().unwrap_or_default();
    let found = local_servers.iter().map(|server| format!("{} at {}", server.name, server.address));
    lines.extend(facts([
        ("Found", some_of(&Vec::from_iter(found))),
        ("Address", address.map(|address| address.to_string())),
        ("Model", model),
        ("Models", some_of(&models)),
        ("Version", status.version.clone()),
        ("Program", status.binary.as_ref().map(|binary| binary.display().to_string())),
        ("Paid by", status.account.clone()),
        ("Sandbox", status.sandbox.clone()),
    ]));
    if let Some(problem) = &status.problem {
        lines.push(indented().plain(&problem.message));
        lines.extend(problem.fix.as_deref().map(|fix| with_commands(fix).moved_in(2)));
    }
    lines
}

/// A router lists hundreds of models.
fn some_of(names: &[String]) -> Option<String> {
    const MOST: usize = 12;
    match names.len() {
        0 => None,
        1..=MOST => Some(names.join(", ")),
        count => Some(format!("{} and {} more", names[..MOST].join(", "), count - MOST)),
    }
}

fn payer(status: &RunnerStatus) -> Line {
    let account = status.account.as_deref().unwrap_or("Nobody");
    Line::prose().with(style::QUIET, "Paid by: ").plain(account)
}
