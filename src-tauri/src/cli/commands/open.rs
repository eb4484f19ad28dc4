use std::path::Path;

use fettle_engine::api::{self, Project};
use fettle_engine::model::Result;

use crate::reply::Reply;
use crate::show;

/// Starts `fettle-app`, which hands the project to a window that is already open.
pub fn open(folder: Option<&Path>, path: Option<&Path>) -> Result<Reply> {
    let project = match (folder, path) {
        (Some(folder), Some(path)) => Some(Project::open(&folder.join(path))?),
        (Some(only), None) | (None, Some(only)) => Some(Project::open(only)?),
        (None, None) => Project::open(Path::new(".")).ok().filter(api::has_pages),
    };
    let root = project.as_ref().map(Project::root);

    let app = api::app_program()?;
    // A detached app has no terminal to complain to.
    api::need_display()?;
    api::spawn_detached(&app, root)?;

    let opening = project.as_ref().map_or("Fettle".into(), |project| project.name().to_string());
    Reply::new(
        &serde_json::json!({ "project": root.map(Path::to_string_lossy) }),
        vec![show::done(format_args!("Opening {opening}"))],
    )
}
