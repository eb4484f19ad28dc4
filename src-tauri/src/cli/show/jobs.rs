use std::path::Path;

use anstyle::Style;
use fettle_engine::api::Manager;
use fettle_engine::model::{Hold, RunRecord, Status, Usage, name_paths, now};

use super::history::undo_suggestion;
use super::{
    ago, cell, changed_file, facts, fettle_in, indented, minutes_and_seconds, paragraphs, suggestion,
    with_commands,
};
use crate::terminal::{Line, style, table};

/// `project` is `None` for the jobs of every project.
pub fn list(runs: &[RunRecord], project: Option<&Path>) -> Vec<Line> {
    if runs.is_empty() {
        let fettle = project.map_or("fettle".into(), fettle_in);
        return vec![with_commands(&format!("There are no jobs yet. Start one with `{fettle} tweak`."))];
    }
    let mut lines = table(runs.iter().map(|run| {
        let mut title = cell(style::PLAIN, &run.title);
        if project.is_none() {
            title = title.plain("  ").with(style::QUIET, run.project.display());
        }
        [
            cell(style::ACCENT, run.id.short()),
            status(run.status),
            cell(style::QUIET, ago(run.created_at)),
            title,
        ]
    }));
    let undecided = runs.iter().filter(|run| run.status.needs_person());
    for (index, run) in undecided.enumerate() {
        lines.extend((index == 0).then(Line::default));
        lines.push(suggestion(format_args!("fettle jobs show {}", run.id.short()), "this one needs you"));
    }
    lines
}

/// Everything about one job, ending with the commands that take it further.
pub fn one(run: &RunRecord) -> Vec<Line> {
    let facts =
        facts(origin(run).into_iter().chain([("Queued", Some(ago(run.created_at)))]).chain(outcome(run)));
    paragraphs([
        [vec![heading(run)], facts].concat(),
        run.changes.iter().map(changed_file).collect(),
        run.error.as_ref().map(super::error).unwrap_or_default(),
        reasons(run),
        next_steps(run),
    ])
}

/// What stands above a job's steps.
pub fn header(run: &RunRecord) -> Vec<Line> {
    [vec![heading(run)], facts(origin(run)), vec![Line::default()]].concat()
}

/// What stands below them. An error is left out, since it is one of the steps.
pub fn summary(run: &RunRecord) -> Vec<Line> {
    let changes = run.changes.iter().map(changed_file).collect();
    let totals = [vec![heading(run)], facts(outcome(run))].concat();
    [vec![Line::default()], paragraphs([totals, changes, reasons(run), next_steps(run)])].concat()
}

pub fn blocked_by(turn: &RunRecord) -> Vec<Line> {
    vec![suggestion(
        format_args!("fettle jobs show {}", turn.id.short()),
        "this earlier turn needs you first",
    )]
}

pub fn served(url: &str, project: Option<&Path>) -> Vec<Line> {
    let whose = project.map_or("every project".into(), |project| project.display().to_string());
    vec![
        Line::prose().plain(format_args!("The jobs of {whose} are at")),
        cell(style::ACCENT, format_args!("  {url}")),
        Line::prose().with(style::QUIET, "Only this computer can open it. Ctrl-C stops it."),
    ]
}

/// What an unfinished job is doing now.
fn stage(run: &RunRecord) -> &str {
    match run.status {
        _ if run.cancelling => "Cancelling",
        Status::Queued => "Waiting for its turn",
        Status::Preparing => "Copying the project",
        Status::Validating => "Checking the result",
        Status::Waiting => "Waiting for chat…",
        Status::Applying => "Applying the result",
        _ => run.progress.activity.as_deref().unwrap_or("Thinking"),
    }
}

pub fn progress(run: &RunRecord) -> Line {
    let elapsed = minutes_and_seconds(run.created_at, now());
    cell(style::ACCENT, "◌ ").with(style::QUIET, elapsed).plain("  ").wrapping_here().plain(stage(run))
}

pub fn status_style(status: Status) -> Style {
    match status {
        Status::Failed => style::BAD,
        Status::Undone | Status::Cancelled => style::QUIET,
        _ if status.needs_person() => style::NOTICE,
        _ if status.is_active() => style::ACCENT,
        _ => style::GOOD,
    }
}

fn status(status: Status) -> Line {
    cell(status_style(status), status)
}

fn heading(run: &RunRecord) -> Line {
    let start = cell(style::ACCENT, run.id.short()).plain("  ").then(&status(run.status)).plain("  ");
    start.wrapping_here().with(style::STRONG, &run.title)
}

fn origin(run: &RunRecord) -> [(&'static str, Option<String>); 5] {
    let runner = run.runner.map(|runner| match &run.model {
        Some(model) => format!("{}, {model}", runner.label()),
        None => runner.label().to_owned(),
    });
    [
        ("Kind", serde_json::json!(run.kind).as_str().map(str::to_owned)),
        ("Project", Some(run.project.display().to_string())),
        ("Page", run.spec.page.as_ref().map(ToString::to_string)),
        ("Element", run.spec.element.as_ref().map(ToString::to_string)),
        ("Runner", runner.or_else(|| run.status.is_active().then(|| "Chosen when the job starts".into()))),
    ]
}

fn outcome(run: &RunRecord) -> [(&'static str, Option<String>); 5] {
    let Usage { input_tokens, output_tokens, cost_usd, .. } = run.progress.usage;
    let dollars = |cost| if cost < 0.005 { "under $0.01".into() } else { format!("${cost:.2}") };
    [
        ("Now", run.status.is_active().then(|| stage(run).to_owned())),
        ("Took", run.started_at.zip(run.finished_at).map(|(from, to)| minutes_and_seconds(from, to))),
        (
            "Tokens",
            input_tokens.zip(output_tokens).map(|(read, written)| format!("{read} in, {written} out")),
        ),
        ("Cost", cost_usd.filter(|&cost| cost > 0.0).map(dollars)),
        ("Knobs", (!run.added_knobs.is_empty()).then(|| run.added_knobs.join(", "))),
    ]
}

fn reasons(run: &RunRecord) -> Vec<Line> {
    let Some(hold) = run.hold.as_ref().filter(|_| run.status.needs_person()) else { return Vec::new() };
    let (summary, details) = match hold {
        Hold::Conflict { paths, merge_obstacle } => {
            (format!("{} changed while this job was working.", name_paths(paths)), merge_obstacle.as_slice())
        }
        Hold::Review { reasons } => ("Look at this result before it is applied.".into(), reasons.as_slice()),
    };
    let summary = cell(style::NOTICE, "! ").wrapping_here().plain(summary);
    std::iter::once(summary).chain(details.iter().map(|detail| indented().plain(detail))).collect()
}

fn next_steps(run: &RunRecord) -> Vec<Line> {
    let id = run.id.short();
    let jobs = |command: &str, purpose| suggestion(format_args!("fettle jobs {command} {id}"), purpose);
    let resolve = |word: &str, purpose| suggestion(format_args!("fettle jobs resolve {id} {word}"), purpose);
    let diff = jobs("diff", "see the changes");
    match run.status {
        Status::Queued
        | Status::Preparing
        | Status::Running
        | Status::Validating
        | Status::Waiting
        | Status::Applying => {
            vec![jobs("attach", "watch it"), jobs("cancel", "stop it")]
        }
        Status::Conflict => {
            let mut steps = vec![diff];
            if matches!(run.hold, Some(Hold::Conflict { merge_obstacle: None, .. })) {
                steps.push(resolve("merge", "keep both"));
            }
            steps.extend([
                resolve("regenerate", "start again on the latest files"),
                resolve("apply", "overwrite; undo brings your edits back"),
                resolve("discard", "drop the result"),
            ]);
            steps
        }
        Status::Review => vec![diff, resolve("apply", "write it"), resolve("discard", "drop it")],
        Status::Applied => [diff, undo_suggestion(&run.project, id, "take it back")]
            .into_iter()
            .chain(installs(run))
            .collect(),
        Status::Undone => {
            vec![suggestion(format_args!("{} redo {id}", fettle_in(&run.project)), "bring it back")]
        }
        Status::Done => vec![jobs("logs", "read it again")],
        Status::Failed if !run.changes.is_empty() => {
            vec![diff, jobs("retry", "try again"), resolve("apply", "write it anyway")]
        }
        Status::Failed | Status::Cancelled => vec![jobs("retry", "try again")],
    }
}

fn installs(run: &RunRecord) -> impl Iterator<Item = Line> {
    let packages = run.changes.iter().filter(|change| change.path.name() == "package.json");
    packages.filter_map(|change| {
        let command = Manager::of(change.path.under(&run.project).parent()?).install_command();
        Some(suggestion(format_args!("{command}"), &format!("beside {}, which changed", change.path)))
    })
}
