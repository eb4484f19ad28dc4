use fettle_engine::api::{Engine, Project};
use fettle_engine::model::{Knob, ProjectPath, Result};
use serde::Serialize;

use crate::reply::Reply;
use crate::{show, terminal};

/// One bad entry does not hide the rest, but a page whose every entry is bad has not simply got no knobs.
pub async fn list(engine: &Engine, project: &Project, page: &ProjectPath) -> Result<Reply> {
    let mut found = engine.knobs(project, page, None).await?;
    let failure = if found.knobs.is_empty() { found.problems.pop() } else { None };
    for problem in &found.problems {
        terminal::print_aside(&show::error(problem));
    }
    match failure {
        Some(problem) => Err(problem),
        None => Reply::new(&by_name(&found.knobs), show::knobs::list(&found.knobs, page, project.root())),
    }
}

pub async fn set(
    engine: &Engine,
    project: &Project,
    page: &ProjectPath,
    values: Vec<(String, String)>,
    scope: Option<&str>,
) -> Result<Reply> {
    let entry = engine.set_knobs(project, page, values, scope).await?;
    if entry.is_some() {
        super::build::remind(engine, project).await?;
    }
    Reply::new(&entry, show::history::saved(entry.as_ref(), project.root()))
}

/// A knob as the command line knows it: a token is listed once, under its name in the CSS.
#[derive(Serialize)]
struct Listed {
    #[serde(flatten)]
    knob: Knob,
    /// The same token in its other themes and breakpoints.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    elsewhere: Vec<Knob>,
}

fn by_name(knobs: &[Knob]) -> Vec<Listed> {
    let mut listed: Vec<Listed> = Vec::new();
    for knob in knobs {
        let mut knob = Knob { name: show::knobs::name(knob).to_owned(), ..knob.clone() };
        let Some(first) = listed.iter_mut().find(|first| first.knob.name == knob.name) else {
            listed.push(Listed { knob, elsewhere: Vec::new() });
            continue;
        };
        if knob.token.as_ref().is_some_and(|token| token.scope.is_none()) {
            std::mem::swap(&mut first.knob, &mut knob);
        }
        first.elsewhere.push(knob);
    }
    listed
}
