use fettle_engine::api::{Engine, Project};
use fettle_engine::model::{ProjectPath, Result};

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
        None => Reply::new(&found.knobs, show::knobs::list(&found.knobs, page, project.root())),
    }
}

pub async fn set(
    engine: &Engine,
    project: &Project,
    page: &ProjectPath,
    values: Vec<(String, String)>,
) -> Result<Reply> {
    let entry = engine.set_knobs(project, page, values).await?;
    Reply::new(&entry, show::history::saved(entry.as_ref(), project.root()))
}
