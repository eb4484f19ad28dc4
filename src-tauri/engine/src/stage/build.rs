//! A project's build, run in a workshop.

use walkdir::WalkDir;

use super::workshop::Workshop;
use super::{PATIENCE, Replacements, too_slow};
use crate::model::{Error, ErrorCode, ProjectPath, Result, same_content};
use crate::project::{PACKAGES, Project};

pub async fn run(workshop: &Workshop, script: &str) -> Result<()> {
    let mut task = workshop.run(script).await?;
    task.close_input();
    let ended = tokio::time::timeout(PATIENCE, async { while task.next_line().await.is_some() {} }).await;
    let log = task.log();
    let outcome = if ended.is_ok() { task.end().await } else { Err(too_slow(&task)) };
    outcome.map_err(|error| workshop.explain(error, log))
}

/// The site that the build wrote into a folder of its own.
pub fn site(built: &Project, output: &ProjectPath) -> Result<Project> {
    built
        .inner(output)
        .ok_or_else(|| Error::new(ErrorCode::ToolFailed, format!("The build wrote nothing into {output}.")))
}

/// The files that differ from the project's, after a build that writes among its sources.
pub fn written(built: &Project, project: &Project) -> Result<Replacements> {
    let entries = WalkDir::new(built.root()).into_iter().filter_entry(|entry| entry.file_name() != PACKAGES);
    let paths = entries.flatten().filter_map(|entry| built.resolve(&built.relative(entry.path())?));
    let mut files = Vec::new();
    for path in paths {
        // Only a file that is too large to be a build's cannot be read.
        if let Ok(version) = built.version(&path)
            && !same_content(version.as_ref(), project.version(&path)?.as_ref())
        {
            files.push((path, version));
        }
    }
    Ok(files)
}
