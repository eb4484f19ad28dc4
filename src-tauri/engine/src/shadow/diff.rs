//! What a run changed: the shadow against its manifest, whatever tool made the edit.

use std::time::Duration;

use rayon::prelude::*;

use super::Shadow;
use super::manifest::Record;
use crate::lines;
use crate::model::{Change, Error, ErrorCode, IoContext, ProjectPath, Result, Shape, Version, same_content};
use crate::project::{self, Found, PACKAGES, Project};

#[derive(Debug)]
pub struct Difference {
    /// Sorted by path.
    pub changes: Vec<Change>,
    /// Files and folders that the run made out of scope. They are never applied.
    pub outside: Vec<ProjectPath>,
}

impl Shadow {
    pub fn diff(&self) -> Result<Difference> {
        let scan = self.scope.scan(&self.tree)?;
        let is_touched =
            |file: &&Found| self.manifest.get(&file.path).is_none_or(|record| record.copy != file.stamp);
        let touched: Vec<&Found> = scan.files.par_iter().filter(is_touched).collect();
        // A file in a folder that can no longer be listed is not known to be gone.
        let is_gone = |record: &&Record| {
            scan.file(&record.path).is_none()
                && !scan.left_out.iter().any(|folder| record.path.is_inside(folder))
        };
        let gone: Vec<&Record> = self.manifest.records.par_iter().filter(is_gone).collect();
        let sizes =
            touched.iter().map(|file| file.stamp.size).chain(gone.iter().map(|record| record.copy.size));
        project::check_result_size(&sizes.collect::<Vec<_>>())?;

        let edits = touched.into_par_iter().filter_map(|file| self.edit(file).transpose());
        let deletions = (gone.into_par_iter()).map(|record| {
            Ok(Change { path: record.path.clone(), before: Some(self.base(record)), after: None })
        });
        let mut changes: Vec<Change> = edits.chain(deletions).collect::<Result<_>>()?;
        changes.sort_by(|a, b| a.path.cmp(&b.path));

        let is_empty_folder = |path: &ProjectPath| {
            path.under(&self.tree).read_dir().is_ok_and(|mut inside| inside.next().is_none())
        };
        let outside =
            scan.left_out.into_iter().filter(|path| path.name() != PACKAGES && !is_empty_folder(path));
        Ok(Difference { changes, outside: outside.collect() })
    }

    /// `None` where the file was written again as it was.
    fn edit(&self, file: &Found) -> Result<Option<Change>> {
        let path = file.path.clone();
        let before = self.manifest.get(&path).map(|record| self.base(record));
        let mut after =
            project::read_version(&path.under(&self.tree), Duration::ZERO).or_cannot("read", &path)?;
        if let (Some(before), Some(after)) = (&before, &mut after) {
            after.shape = before.shape.carrying(before.shape, after.shape);
            if let Some((original, edited)) = before.text().zip(after.text()) {
                *after = Version::new(
                    after.shape,
                    lines::conform(original, edited).ok_or_else(|| garbled(&path))?,
                );
            }
        }
        if let (None, Some(Version { shape: Shape::File { mode }, .. })) = (&before, &mut after) {
            // A new file that its owner could not write could not be undone either.
            *mode = *mode & 0o777 | 0o600;
        }
        let shape = |version: &Option<Version>| version.as_ref().map(|version| version.shape);
        let is_same = same_content(before.as_ref(), after.as_ref()) && shape(&before) == shape(&after);
        Ok((!is_same).then_some(Change { path, before, after }))
    }

    /// What the pack does not keep, the project usually still has.
    fn base(&self, record: &Record) -> Version {
        let bytes = self.pack.read(record).map(Into::into).or_else(|| {
            self.project.version(&record.path).ok()?.filter(|version| version.hash == record.hash)?.bytes
        });
        Version { shape: record.shape, hash: record.hash, bytes }
    }

    /// The shadow's files, read with the same care as a project's.
    pub fn files(&self) -> Result<Project> {
        Project::open(&self.tree)
    }
}

fn garbled(path: &ProjectPath) -> Error {
    Error::new(
        ErrorCode::InvalidResult,
        format!("{path} is not UTF-8, and the agent's edit would garble its text."),
    )
    .with_fix("Save that file as UTF-8 in your editor, then retry.")
    .with_paths(vec![path.clone()])
}
