//! Reads a built page's knobs from its sources, which is where Save writes them.

use std::sync::Arc;

use super::generated;
use crate::knobs::{self, Reading};
use crate::model::{Built, Either, Files, ProjectPath, Result};
use crate::os::Home;
use crate::page::sources::Sources;
use crate::page::{Page, origin};
use crate::project::Project;
use crate::shadow::OutputCopy;

/// The page's sources, and its knobs.
pub fn read(
    home: &Home,
    project: &Project,
    built: &Built,
    path: &ProjectPath,
    live: Option<&serde_json::Value>,
) -> Result<(Vec<ProjectPath>, Reading)> {
    let output = read_output(home, project, built, path);
    let in_project =
        |file: &ProjectPath| built.output.as_ref().map_or(file.clone(), |it| it.with_inner(file));
    let modified =
        |file: &ProjectPath| file.under(project.root()).metadata().and_then(|it| it.modified()).ok();
    let mut sources = Sources::of(project, built, path)?;
    let shown = output.sources.iter().map(|it| in_project(&it.path));
    let products = shown.filter(|it| sources.is_generated(it) || (it != path && !sources.paths.contains(it)));
    // A build that is under way has written only some of them, so the oldest counts, and a missing one as never.
    let built_at = products.map(|file| modified(&file)).min().flatten();
    let is_unbuilt = |file: &ProjectPath| modified(file) >= built_at;
    sources.paths.retain(|file| is_unbuilt(file) || !is_for_other_pages(project, file, &output));

    let page = Page::read(&sources, path)?;
    let mut reading = knobs::read_built(&page, &output, live, is_unbuilt);
    for found in &mut reading.knobs {
        let Some(source) = found.source() else { continue };
        let is_written = page.sources.iter().any(|it| Arc::ptr_eq(it, &source));
        let file = if is_written { source.path.clone() } else { in_project(&source.path) };
        if !is_written || origin::is_library(&source) || project.is_generated(&file) {
            found.forbid_saving(generated(&file));
            found.knob.token.iter_mut().for_each(|token| token.is_generated = true);
            found.knob.file = Some(file);
        }
    }
    let files = page.sources.iter().map(|it| it.path.clone());
    Ok((files.chain(output.sources.iter().map(|it| in_project(&it.path))).collect(), reading))
}

/// The page as it was last built, with paths as its addresses spell them. It is blank before the first build.
fn read_output(home: &Home, project: &Project, built: &Built, path: &ProjectPath) -> Page {
    let Some(output) = &built.output else { return Page::read(project, path).unwrap_or_default() };
    // The copy has what a build that is under way, or has failed, took away.
    let folders = [project.inner(output), OutputCopy::existing(home, project)];
    let page = |files: &dyn Files| Page::read(files, &path.within(output)?).ok();
    let found = match &folders {
        [Some(folder), Some(copy)] => page(&Either(folder, copy)),
        [Some(only), None] | [None, Some(only)] => page(only),
        [None, None] => None,
    };
    found.unwrap_or_default()
}

/// Whether the file declares knobs, and the build put none of them into this page.
fn is_for_other_pages(project: &Project, file: &ProjectPath, output: &Page) -> bool {
    let knobs = knobs::read_declared(&Page::of_file(project, file)).knobs;
    let mut scripts = output.blocks.iter().filter(|block| block.mentions(knobs::FUNCTION));
    !knobs.is_empty() && !scripts.any(|block| knobs.iter().any(|found| block.mentions(&found.knob.name)))
}
