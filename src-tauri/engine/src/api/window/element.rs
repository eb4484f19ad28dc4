//! Checks an element that was picked in the preview, and finds its source among the project's files.

use std::path::Path;

use percent_encoding::percent_decode_str;
use url::Url;

use super::{Project, Window};
use crate::model::{PickedElement, ProjectPath, Result, RunRecord, RunSpec, SeenElement};
use crate::os;

const MOST_ORIGINS: usize = 40;

impl Window {
    /// Queues a run with what the person is looking at, and the element that they have picked.
    pub async fn queue(&self, seen: Option<SeenElement>, spec: RunSpec) -> Result<RunRecord> {
        self.0.engine.queue(&self.project()?, self.situated(seen, spec).await?).await
    }

    /// The same in `count` directions.
    pub async fn queue_variants(
        &self,
        seen: Option<SeenElement>,
        spec: RunSpec,
        count: usize,
    ) -> Result<Vec<RunRecord>> {
        self.0.engine.queue_variants(&self.project()?, self.situated(seen, spec).await?, count).await
    }

    async fn situated(&self, seen: Option<SeenElement>, spec: RunSpec) -> Result<RunSpec> {
        let spec = RunSpec { address: self.current().and_then(|shown| shown.address), ..spec };
        let Some(SeenElement { facts, origins }) = seen else { return Ok(spec) };
        let project = self.project()?;
        let app = self.setup(&project).await?.app;
        let find = move || {
            Ok(origins.iter().take(MOST_ORIGINS).find_map(|origin| source_at(&project, app.as_ref(), origin)))
        };
        let element = PickedElement::new(&facts, os::blocking(find).await?)?;
        Ok(RunSpec { element: Some(element), ..spec })
    }
}

/// Frameworks name a file by its place on disk, from the app's folder, or from the workspace's.
fn source_at(project: &Project, app: Option<&ProjectPath>, origin: &str) -> Option<ProjectPath> {
    let path = path_in(origin);
    let relative = path.trim_start_matches('/');
    let in_app = app.and_then(|app| ProjectPath::new(format!("{app}/{relative}")).ok());
    [project.relative(Path::new(&path)), in_app, ProjectPath::new(relative).ok()]
        .iter()
        .flatten()
        .filter_map(|path| project.resolve(path))
        .find(|file| !project.is_generated(file))
}

/// Takes off what Vite, webpack and Turbopack put around a path.
fn path_in(origin: &str) -> String {
    let path = match Url::parse(origin) {
        // A scheme of one letter is a drive.
        Ok(url) if url.scheme().len() > 1 => percent_decode_str(url.path()).decode_utf8_lossy().into_owned(),
        _ => origin.to_owned(),
    };
    // Webpack's prefix is a layer in brackets. Anywhere else, brackets belong to a folder's name.
    let marks: &[&str] = if origin.contains("webpack-internal:") { &[")/"] } else { &["/@fs", "[project]/"] };
    let bare = marks.iter().find_map(|mark| path.split_once(mark));
    bare.map_or(path.as_str(), |(_, rest)| rest).trim_start_matches("./").to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_elements_source_is_a_file_of_the_project_or_nothing() {
        let folder = tempfile::tempdir().unwrap();
        for file in
            ["site/web/src/My Card.tsx", "site/ui/Tag.vue", "site/node_modules/a.js", "site/.env", "b.js"]
        {
            let file = folder.path().join(file);
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(file, "").unwrap();
        }
        let project = Project::open(&folder.path().join("site")).unwrap();
        let (root, app) = (project.root().display(), ProjectPath::new("web").unwrap());
        let card = Some("web/src/My Card.tsx");
        for (origin, wanted) in [
            (format!("{root}/web/src/My Card.tsx"), card),
            ("src/My Card.tsx".into(), card),
            ("http://localhost:5173/src/My%20Card.tsx?t=17".into(), card),
            ("webpack-internal:///(app-pages-browser)/./src/My Card.tsx".into(), card),
            ("rsc://React/Server/webpack-internal:///(rsc)/./src/My%20Card.tsx?4".into(), card),
            ("[project]/web/src/My Card.tsx".into(), card),
            (format!("http://localhost:5173/@fs{root}/ui/Tag.vue"), Some("ui/Tag.vue")),
            (format!("{root}/node_modules/a.js"), None),
            (format!("{root}/../b.js"), None),
            ("../b.js".into(), None),
            (".env".into(), None),
            ("src".into(), None),
            ("src/Missing.tsx".into(), None),
        ] {
            let found = source_at(&project, Some(&app), &origin);
            assert_eq!(found.as_ref().map(ProjectPath::as_str), wanted, "{origin}");
        }
    }
}
