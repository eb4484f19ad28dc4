//! Finding a project, and a page in it.

use std::path::{Path, PathBuf};

use super::{Engine, Project};
use crate::history::Writer;
use crate::model::{Built, Error, ErrorCode, IoContext, ProjectPath, RecentProject, Result, name_paths};
use crate::store::{journals, projects};
use crate::tools::build;
use crate::{os, project, routes, tools};

impl Engine {
    /// Opens a folder. If it was moved since Fettle last saw it, its jobs and history follow it, and a write that
    /// a kill cut short in its old place is mended.
    pub async fn project(&self, folder: &Path) -> Result<Project> {
        let folder = folder.to_owned();
        let project = os::blocking(move || Project::open(&folder)).await?;
        if let Some(identity) = os::identity(project.root()) {
            projects::recognise(&self.store, project.root(), &identity).await?;
        }
        if !journals::all(&self.store).await?.is_empty() {
            Writer::lock(&self.store, &project).await?;
        }
        Ok(project)
    }

    /// The page that was asked for, relative to the project or absolute, or else the project's default.
    pub async fn page(&self, project: &Project, asked: Option<&Path>) -> Result<ProjectPath> {
        // A built site's front page has its knobs in the sources, so it need not be built yet.
        if asked.is_none()
            && let Some(Built { output: Some(output), .. }) = build::of(&self.store, project).await?
        {
            return Ok(output.with_inner(&ProjectPath::new("index.html")?));
        }
        let setup = projects::setup(&self.store, project.root()).await?.unwrap_or_default();
        let (project, asked) = (project.clone(), asked.map(Path::to_owned));
        os::blocking(move || match asked {
            Some(asked) => find_page(&project, &asked),
            None => match routes::front_page(&project, &setup) {
                Some(front) => Ok(front),
                None => find_page(&project, Path::new("index.html")).or_else(|_| default_page(&project)),
            },
        })
        .await
    }

    /// The project's build, where it has one and no window is seeing to it.
    pub async fn unattended_build(&self, project: &Project) -> Result<Option<Built>> {
        let Some(built) = build::of(&self.store, project).await? else { return Ok(None) };
        Ok(build::try_lock(self.home(), project)?.map(|_| built))
    }

    pub async fn recent_projects(&self) -> Result<Vec<RecentProject>> {
        let recent = projects::recent(&self.store).await?.into_iter();
        let describe = |(root, opened_at): (PathBuf, _)| RecentProject {
            name: project::folder_name(&root),
            missing: !root.is_dir(),
            root,
            opened_at,
        };
        Ok(recent.map(describe).collect())
    }

    /// Takes it off the list of recent projects. Its history stays.
    pub async fn forget_project(&self, root: &Path) -> Result<()> {
        projects::forget(&self.store, root).await
    }

    /// Makes a fresh copy of the sample and returns its folder. Earlier copies are left as they are.
    pub async fn create_sample(&self, files: Vec<(PathBuf, &'static [u8])>) -> Result<PathBuf> {
        let samples = self.home().data.join("samples");
        let create = move || {
            std::fs::create_dir_all(&samples)?;
            let (mut folder, mut copies) = (samples.join("Sample"), 1);
            while folder.exists() {
                copies += 1;
                folder = samples.join(format!("Sample {copies}"));
            }
            for (path, bytes) in files {
                let file = folder.join(path);
                std::fs::create_dir_all(file.parent().unwrap_or(&folder))?;
                std::fs::write(file, bytes)?;
            }
            Ok(folder)
        };
        os::blocking(move || create().or_cannot("copy", "the sample")).await
    }
}

/// Whether the window would have something to show for this project.
pub fn has_pages(project: &Project) -> bool {
    project.pages().is_ok_and(|pages| !pages.is_empty())
        || tools::offers(project).is_ok_and(|(offers, _)| !offers.scripts.is_empty())
}

fn find_page(project: &Project, asked: &Path) -> Result<ProjectPath> {
    let real = project.root().join(asked).canonicalize().ok();
    real.and_then(|real| project.resolve(&project.relative(&real)?)).ok_or_else(|| {
        Error::new(ErrorCode::NotFound, format!("{} is not a page of {}.", asked.display(), project.name()))
            .with_fix("Give `--page` a file inside the project.")
    })
}

fn default_page(project: &Project) -> Result<ProjectPath> {
    let pages = project.pages()?;
    project::default_page(&pages).ok_or_else(|| match pages.as_slice() {
        [] => Error::new(ErrorCode::NotFound, format!("{} has no HTML page.", project.root().display()))
            .with_fix("Run this in the project's folder, or name that folder with `-C`."),
        _ => Error::new(ErrorCode::BadInput, format!("{} has no index.html.", project.name()))
            .with_fix(format!("Choose from {} with `--page`.", name_paths(&pages))),
    })
}
