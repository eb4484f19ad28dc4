//! Which program opens a source file for the person.

use std::path::PathBuf;

use super::{Engine, Project};
use crate::model::{Error, ErrorCode, ProjectPath, Result};
use crate::os::{SearchPath, is_program};
use crate::page::sources::Sources;
use crate::tools::build;

/// Editors with a window of their own. The system's choice is never asked for: it would hand a page to the browser,
/// and might run a script.
const USUAL_EDITORS: [&str; 16] = [
    "code",
    "cursor",
    "zed",
    "zeditor",
    "windsurf",
    "codium",
    "subl",
    "webstorm",
    "idea",
    "nova",
    "bbedit",
    "kate",
    "gnome-text-editor",
    "gedit",
    "xed",
    "mousepad",
];

impl Engine {
    /// The editor, and its one argument. That is an absolute path, so no file's name can pass for an option. For a
    /// built page it is the source.
    pub async fn editor_for(&self, project: &Project, path: &ProjectPath) -> Result<(PathBuf, PathBuf)> {
        let (built, files, page) = (build::of(&self.store, project).await?, project.clone(), path.clone());
        let template = crate::os::blocking(move || {
            let Some(built) = built.filter(|built| built.is_output(&page)) else { return Ok(None) };
            Ok(Sources::of(&files, &built, &page)?.paths.into_iter().next())
        });
        let file = project.locate(template.await?.as_ref().unwrap_or(path)).ok_or_else(|| {
            Error::new(ErrorCode::NotFound, format!("{path} is not in the project."))
                .with_fix("Check that it was not moved or deleted.")
        })?;
        let editor = match self.settings()?.editor {
            Some(name) => {
                chosen_editor(&name).await.ok_or_else(|| format!("The editor “{name}” was not found."))
            }
            None => first_of(&USUAL_EDITORS).await.ok_or_else(|| "No editor was found.".to_owned()),
        };
        let fix = "In Settings, give your editor’s command or its full path, with no options after it.";
        Ok((editor.map_err(|cause| Error::new(ErrorCode::NotFound, cause).with_fix(fix))?, file))
    }
}

async fn chosen_editor(name: &str) -> Option<PathBuf> {
    let program = PathBuf::from(name);
    if program.is_absolute() { is_program(&program).then_some(program) } else { first_of(&[name]).await }
}

/// The login shell is slow, so it is asked once at most.
async fn first_of(names: &[&str]) -> Option<PathBuf> {
    let mut path = SearchPath::inherited();
    path.find_or_widen(names.first()?).await;
    names.iter().find_map(|name| path.find(name))
}
