//! Building a site whenever its sources change, one build at a time.

use std::path::Path;

use super::Project;
use super::serving::Reporter;
use crate::model::{Built, Error, ErrorCode, Notice, Rebuild, Result, Route, Serving, Setup};
use crate::os::{self, Home};
use crate::routes;
use crate::shadow::OutputCopy;
use crate::tools::{Edits, Task, build};

/// What the preview serves: the project itself, or a copy of what its build writes.
pub(super) fn served(home: &Home, project: &Project, setup: &Setup) -> Result<Project> {
    match setup.output() {
        Some(_) => Ok(OutputCopy::open(home, project)?.site),
        None => Ok(project.clone()),
    }
}

/// Whether the last build's page can be shown while the first one runs.
pub(super) fn has_page(home: &Home, project: &Project, setup: &Setup) -> bool {
    let has_front_page = |copy: Project| copy.root().join("index.html").is_file();
    setup.output().is_none() || OutputCopy::existing(home, project).is_some_and(has_front_page)
}

/// Runs until it is stopped.
pub(super) async fn keep_built(reporter: &Reporter, folder: &Path, script: &str) -> Result<()> {
    let mut chosen = None;
    reporter.change(|window, open| chosen = Some((window.0.engine.home().clone(), open.shown.setup.clone())));
    let Some((home, setup)) = chosen else { return Ok(()) };
    let Some(built) = build::of_setup(&reporter.project, setup.clone()) else { return Ok(()) };
    let builds = async {
        // A command holds it for a moment to see whether it is free.
        let _lock = loop {
            match build::try_lock(&home, &reporter.project)? {
                Some(lock) => break lock,
                None => tokio::time::sleep(super::BATCH).await,
            }
        };
        let mut edits = Edits::from_now(&reporter.project, &built).await?;
        loop {
            reporter.change(|window, open| {
                open.shown.rebuild = Some(Rebuild::Running);
                if matches!(open.shown.serving, Serving::Failed { .. }) {
                    open.shown.serving = Serving::Starting { command: built.command.clone() };
                }
                window.announce(open);
            });
            let outcome = match run(reporter, folder, script).await {
                Ok(()) => take_output(&home, &reporter.project, &setup, &built).await,
                Err(error) => Err(error),
            };
            show(reporter, outcome);
            edits.next().await?;
        }
    };
    reporter.stop.run_until_cancelled(builds).await.unwrap_or(Ok(()))
}

async fn run(reporter: &Reporter, folder: &Path, script: &str) -> Result<()> {
    let mut task = Task::start(folder, &["run", script]).await?;
    while task.next_line().await.is_some() {
        reporter.log(task.log());
    }
    task.end().await
}

/// Gives the preview what the build wrote, and lists its pages.
async fn take_output(home: &Home, project: &Project, setup: &Setup, built: &Built) -> Result<Vec<Route>> {
    let (home, project, setup, built) = (home.clone(), project.clone(), setup.clone(), built.clone());
    os::blocking(move || {
        let routes = routes::list(&project, &setup)?;
        let Some(output) = &built.output else { return Ok(routes) };
        let site = project.inner(output).filter(|_| !routes.is_empty()).ok_or_else(|| {
            Error::new(ErrorCode::ToolFailed, format!("`{}` wrote no page into {output}.", built.command))
                .with_fix("Mend the build, or choose another way to show the project.")
        })?;
        OutputCopy::open(&home, &project)?.update(&site)?;
        Ok(routes)
    })
    .await
}

fn show(reporter: &Reporter, outcome: Result<Vec<Route>>) {
    reporter.change(|window, open| {
        open.shown.rebuild = None;
        match outcome {
            Ok(routes) => {
                open.set_routes(routes);
                open.shown.serving = Serving::Ready { url: None };
            }
            Err(error) if matches!(open.shown.serving, Serving::Ready { .. }) => {
                open.shown.rebuild = Some(Rebuild::Failed { error: error.into() });
            }
            Err(error) => open.shown.serving = Serving::Failed { error },
        }
        window.announce(open);
        // The knobs are read from the sources, which may have changed though the output has not.
        (window.0.notify)(Notice::Files { reload: false, stylesheets: Vec::new() });
    });
}
