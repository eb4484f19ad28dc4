use fettle_engine::api::{Engine, Project};
use fettle_engine::model::{ErrorCode, FileDiff, Result, Reversal};

use super::NO_LIMIT;
use crate::arguments::Reverse;
use crate::reply::Reply;
use crate::show;

pub async fn list(engine: &Engine, project: &Project) -> Result<Reply> {
    let entries = engine.history(project, NO_LIMIT).await?;
    Reply::new(&entries, show::history::list(&entries))
}

pub fn diff(diffs: Vec<FileDiff>) -> Result<Reply> {
    Reply::new(&diffs, show::diff::files(&diffs))
}

pub async fn undo(engine: &Engine, project: &Project, which: Reverse) -> Result<Reply> {
    reply(engine, engine.undo(project, which.id.as_deref(), which.force).await, "undo", project, &which).await
}

pub async fn redo(engine: &Engine, project: &Project, which: Reverse) -> Result<Reply> {
    reply(engine, engine.redo(project, which.id.as_deref(), which.force).await, "redo", project, &which).await
}

pub async fn gc(engine: &Engine) -> Result<Reply> {
    let before = engine.space().await?;
    let after = engine.gc().await?;
    Reply::new(&after, show::history::freed(before, after))
}

/// The engine says that force is needed; only the command line knows how that is spelled here.
async fn reply(
    engine: &Engine,
    result: Result<Reversal>,
    command: &str,
    project: &Project,
    which: &Reverse,
) -> Result<Reply> {
    match result {
        Ok(reversal) => {
            super::build::remind(engine, project).await?;
            Reply::new(&reversal, show::history::reversal(&reversal, project.root()))
        }
        Err(error) if error.code == ErrorCode::Conflict && !which.force => {
            let id = which.id.as_ref().map(|id| format!(" {id}")).unwrap_or_default();
            let forced = format!("{} {command}{id} --force", show::fettle_in(project.root()));
            Err(error.with_fix(format!("To overwrite those edits, run `{forced}`. History keeps them.")))
        }
        Err(error) => Err(error),
    }
}
