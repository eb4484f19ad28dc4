//! The runner that needs no model: it carries out in a shadow what `instant` works out, and tells of it in the
//! events that an agent would.

use std::path::Path;

use tokio::sync::mpsc::Sender;

use super::Turn;
use crate::instant::{self, Outcome, Site};
use crate::model::{
    Change, Error, ErrorCode, Event, Files, Hunk, IoContext, Kind, ProjectPath, Result, RunSpec, Runner,
    RunnerStatus, ToolKind, Version,
};
use crate::page::Language;
use crate::page::sources::Sources;
use crate::project::Project;
use crate::{lines, os};

/// `no_agent` says why no agent follows. Where one does, what takes a model is left to it.
pub async fn run(turn: &Turn, no_agent: Option<&Error>, events: &Sender<Event>) -> Result<()> {
    let (folder, spec, no_agent) = (turn.folder.clone(), turn.spec.clone(), no_agent.cloned());
    for event in os::blocking(move || work(&folder, &spec, no_agent)).await? {
        // Nobody is listening only once the run has been stopped.
        let _ = events.send(event).await;
    }
    Ok(())
}

/// Why no agent is at hand where this runner was asked for by name.
pub fn was_chosen() -> Error {
    Error::new(ErrorCode::RunnerMissing, "The built-in runner was chosen, and it uses no model.")
        .with_fix("Choose another runner in Settings, or set one up with `fettle setup`.")
}

pub fn needs_an_agent(task: &str, no_agent: &Error) -> Error {
    Error { message: format!("{task} needs an agent. {}", no_agent.message), ..no_agent.clone() }
}

pub fn status() -> RunnerStatus {
    RunnerStatus {
        runner: Runner::Builtin,
        label: Runner::Builtin.label().into(),
        binary: None,
        version: None,
        account: Some("Nobody. It uses no model, for Instant ideas and Bake only".into()),
        sandbox: None,
        endpoint: None,
        problem: None,
    }
}

fn work(folder: &Path, spec: &RunSpec, no_agent: Option<Error>) -> Result<Vec<Event>> {
    let files = Project::open(folder)?;
    let page = spec.page.as_ref().ok_or_else(|| Error::internal("the job names no page"))?;
    // Instant ideas measure finished CSS, so only a bake can work on a built site's sources.
    let sources = spec.built.as_ref().filter(|_| spec.kind == Kind::Bake);
    let sources = sources.map(|built| Sources::of(&files, built, page)).transpose()?;
    let written = sources.as_ref().map_or(&files as &dyn Files, |sources| sources);
    let all = files.scan(spec.static_page())?.1.files.into_iter().map(|file| file.path);
    let all = all.filter(|path| !sources.as_ref().is_some_and(|sources| sources.is_generated(path)));
    let code: Vec<ProjectPath> = all.filter(|path| Language::of(path).is_some()).collect();
    let site = Site { files: written, page, code: &code };

    let mut events = Vec::new();
    if let Some(no_agent) = no_agent {
        let task = match spec.kind {
            _ if spec.variant.is_some() => Some("Trying several directions"),
            Kind::Tweak if spec.static_page().is_none() => Some("Adding knobs to a built site"),
            Kind::Tweak if spec.request.is_some() => Some("A described tweak"),
            Kind::Bake => (!instant::leftovers(&instant::after_bake(written, page)?).is_empty())
                .then_some("Baking a knob that a script drives"),
            _ => spec.element.is_some().then_some("Ideas for one element"),
        };
        if let Some(task) = task {
            return Err(needs_an_agent(task, &no_agent));
        }
        let ignored = spec.guidance.as_ref().map(|_| "Guidance is for an agent, so it was not followed.");
        events.extend(ignored.map(|text| Event::Status { status: None, text: text.to_owned() }));
    }
    let Outcome { files: edited, report } =
        if spec.kind == Kind::Bake { instant::bake(site)? } else { instant::ideas(site)? };
    if edited.is_empty() {
        return Ok(events);
    }
    events.extend(step(
        ToolKind::Read,
        "Read",
        page,
        "With its stylesheets and scripts".to_owned(),
        Vec::new(),
    ));
    for (path, bytes) in edited {
        let diff = lines::show(&write(&files, &path, bytes)?).hunks;
        events.extend(step(ToolKind::Edit, "Edit", &path, String::new(), diff));
    }
    events.push(Event::Text { agent: None, message: "builtin".to_owned(), text: report });
    Ok(events)
}

/// Where the file is a link, what it leads to is written.
fn write(files: &Project, path: &ProjectPath, bytes: Vec<u8>) -> Result<Change> {
    let path =
        files.resolve(path).ok_or_else(|| Error::internal(format_args!("{path} has left the shadow")))?;
    let before = files.version(&path)?;
    std::fs::write(path.under(files.root()), &bytes).or_cannot("write", &path)?;
    let after = before.as_ref().map(|before| Version::new(before.shape, bytes));
    Ok(Change { path, before, after })
}

fn step(kind: ToolKind, name: &str, path: &ProjectPath, output: String, diff: Vec<Hunk>) -> [Event; 2] {
    let (id, target) = (format!("{name} {path}"), Some(path.to_string()));
    [
        Event::ToolUse { agent: None, id: id.clone(), kind, name: name.to_owned(), target },
        Event::ToolResult { id, output, is_error: false, diff },
    ]
}
