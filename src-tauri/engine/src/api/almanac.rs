//! Starting the almanac and reading it. Its runs are queued like any other.

use super::{Engine, Project};
use crate::history::Writer;
use crate::model::{
    Almanac, Change, Error, ErrorCode, Files, Kind, ProjectPath, Result, RunSpec, Shape, Version,
};
use crate::{almanac, kinds, os, project};

impl Engine {
    /// `None` where the project has none.
    pub async fn almanac(&self, project: &Project) -> Result<Option<Almanac>> {
        let project = project.clone();
        os::blocking(move || almanac::read(&project)).await
    }

    pub async fn almanac_page(&self, project: &Project, path: &ProjectPath) -> Result<String> {
        let text = almanac::text(project, path)?.filter(|_| almanac::is_page(path));
        text.ok_or_else(|| Error::new(ErrorCode::NotFound, format!("{path} is not a page of the almanac.")))
    }

    /// Writes the first two files, as an entry of their own. Follow it with a `build` run.
    pub async fn start_almanac(&self, project: &Project) -> Result<()> {
        let writer = Writer::lock(&self.store, project).await?;
        if project.root().join(almanac::FOLDER).symlink_metadata().is_ok() {
            let message = format!("{} has an `{}` already.", project.name(), almanac::FOLDER);
            return Err(Error::new(ErrorCode::BadInput, message)
                .with_fix("Add to it with `fettle ingest`, or mend it with `fettle garden`."));
        }
        let file = |(name, text): (&str, &str)| {
            let after = Some(Version::new(Shape::File { mode: 0o644 }, text.as_bytes()));
            Ok(Change { path: ProjectPath::new(name)?, before: None, after })
        };
        writer.create("Start the almanac", almanac::SEED.into_iter().map(file).collect::<Result<_>>()?).await
    }
}

/// What would only fail later is refused at once. The runner is not among that.
pub(super) async fn check(project: &Project, spec: &RunSpec) -> Result<()> {
    let (project, inputs, kind) = (project.clone(), spec.inputs.clone(), spec.kind);
    os::blocking(move || {
        project::inputs::list(&inputs)?;
        let is_there = kind == Kind::Build || project.paths()?.iter().any(almanac::holds);
        if is_there { Ok(()) } else { Err(kinds::no_almanac()) }
    })
    .await
}
