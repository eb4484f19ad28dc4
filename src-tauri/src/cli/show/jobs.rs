use std::path::Path;

use fettle_engine::model::{Hold, RunRecord, Status, name_paths, now};

use super::history::undo_suggestion;
use super::{ago, cell, changed_file, fettle_in, indented, minutes_and_seconds, suggestion, with_commands};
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
    let heading = cell(style::ACCENT, run.id.short()).plain("  ").then(&status(run.status)).plain("  ");
    let mut header = vec![heading.wrapping_here().with(style::STRONG, &run.title)];
    header.extend(facts(run));
    let paragraphs = [
        header,
        run.changes.iter().map(changed_file).collect(),
        run.error.as_ref().map(super::error).unwrap_or_default(),
        run.hold.as_ref().filter(|_| run.status.needs_person()).map(reasons).unwrap_or_default(),
        next_steps(run),
    ];
    paragraphs.into_iter().filter(|lines| !lines.is_empty()).collect::<Vec<_>>().join(&Line::default())
}

/// What an unfinished job is doing now.
pub fn stage(run: &RunRecord) -> &str {
    match run.status {
        _ if run.cancelling => "Cancelling",
        Status::Queued => "Waiting for its turn",
        Status::Preparing => "Copying the project",
        Status::Validating => "Checking the result",
        Status::Applying => "Applying the result",
        _ => run.progress.activity.as_deref().unwrap_or("Thinking"),
    }
}

pub fn progress(run: &RunRecord) -> Line {
    let elapsed = minutes_and_seconds(run.created_at, now());
    cell(style::ACCENT, "◌ ").with(style::QUIET, elapsed).plain("  ").wrapping_here().plain(stage(run))
}

fn status(status: Status) -> Line {
    let style = match status {
        Status::Applied => style::GOOD,
        Status::Failed => style::BAD,
        Status::Undone | Status::Cancelled => style::QUIET,
        Status::Conflict | Status::Review => style::NOTICE,
        Status::Queued | Status::Preparing | Status::Running | Status::Validating | Status::Applying => {
            style::ACCENT
        }
    };
    cell(style, status)
}

fn facts(run: &RunRecord) -> Vec<Line> {
    let runner = run.runner.map(|runner| match &run.model {
        Some(model) => format!("{}, {model}", runner.label()),
        None => runner.label().to_owned(),
    });
    let took = run.started_at.zip(run.finished_at).map(|(from, to)| minutes_and_seconds(from, to));
    let facts = [
        ("Project", Some(run.project.display().to_string())),
        ("Page", run.spec.page.as_ref().map(ToString::to_string)),
        ("Runner", runner),
        ("Queued", Some(ago(run.created_at))),
        ("Now", run.status.is_active().then(|| stage(run).to_owned())),
        ("Took", took),
        ("Knobs", (!run.added_knobs.is_empty()).then(|| run.added_knobs.join(", "))),
    ];
    table(
        facts.into_iter().filter_map(|(name, value)| {
            Some([indented().with(style::QUIET, name), cell(style::PLAIN, value?)])
        }),
    )
}

fn reasons(hold: &Hold) -> Vec<Line> {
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
        Status::Queued | Status::Preparing | Status::Running | Status::Validating | Status::Applying => {
            vec![jobs("show", "see how it is going"), jobs("cancel", "stop it")]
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
        Status::Applied => vec![diff, undo_suggestion(&run.project, id, "take it back")],
        Status::Undone => {
            vec![suggestion(format_args!("{} redo {id}", fettle_in(&run.project)), "bring it back")]
        }
        Status::Failed | Status::Cancelled => vec![jobs("retry", "try again")],
    }
}
