//! The command line runs none of a project's code, so it says when a build is due.

use fettle_engine::api::{Engine, Project};
use fettle_engine::model::{Result, RunRecord, Status};

use crate::terminal::{self, Line};

/// For after the project's files were written.
pub async fn remind(engine: &Engine, project: &Project) -> Result<()> {
    if let Some(built) = engine.unattended_build(project).await? {
        let place = built.app.map(|app| format!(" in {app}")).unwrap_or_default();
        let text = format!("This site is built. Run `{}`{place} to see the change.", built.command);
        terminal::print_aside(&[Line::prose().plain(text)]);
    }
    Ok(())
}

pub async fn remind_if_applied(engine: &Engine, run: &RunRecord) -> Result<()> {
    if run.status == Status::Applied { remind(engine, &Project::open(&run.project)?).await } else { Ok(()) }
}
