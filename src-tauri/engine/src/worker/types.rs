//! The last step of validation: whether a result adds errors to the project's own type check.

use std::path::PathBuf;

use crate::landing::review;
use crate::model::{Change, ProjectPath, Result, RunRecord, Version, Way};
use crate::page::Language;
use crate::project::Project;
use crate::shadow::{Purpose, Shadow};
use crate::store::{self, Store};
use crate::tools::{TypeCheck, TypeError};
use crate::{kinds, os, runs};

/// A check that cannot be run is only a note, since that says nothing against the result.
pub async fn check(store: &Store, project: &Project, run: &RunRecord, changes: &[Change]) -> Result<()> {
    let setup = store::projects::setup(store, project.root()).await?.unwrap_or_default();
    let has_consent = matches!(setup.way, Way::Serve { .. } | Way::Build { .. });
    let is_script = |change: &Change| Language::of(&change.path).is_some_and(Language::may_have_types);
    let app = setup.app.as_ref().map_or(project.root().to_owned(), |app| app.under(project.root()));
    let Some(check) = TypeCheck::of(&app).filter(|_| has_consent && changes.iter().any(is_script)) else {
        return Ok(());
    };
    let note = |text: String| runs::note(store, &run.id, None, vec![text]);
    if review::may_run_code(project, changes) {
        return note("Types were not checked, because the result changes what tools run.".to_owned()).await;
    }
    note(format!("Checking types with {}", check.command)).await?;

    let trial = Trial { store, project, app: setup.app, check };
    match trial.new_errors(changes).await {
        Ok(errors) if errors.is_empty() => Ok(()),
        Ok(errors) => {
            Err(kinds::rejection(errors.iter().map(|it| format!("A new type error in {it}")).collect())
                .with_fix("Retry, or send it to chat to have the types put right."))
        }
        Err(error) => note(format!("Types were not checked. {}", error.message)).await,
    }
}

struct Trial<'a> {
    store: &'a Store,
    project: &'a Project,
    app: Option<ProjectPath>,
    check: TypeCheck,
}

impl Trial<'_> {
    async fn new_errors(&self, changes: &[Change]) -> Result<Vec<TypeError>> {
        let after = changes.iter().map(|it| (it.path.clone(), it.after.clone())).collect();
        let after = self.errors_with(after).await?;
        if after.is_empty() {
            return Ok(after);
        }
        let before = changes.iter().map(|it| (it.path.clone(), it.before.clone())).collect();
        Ok(TypeError::beyond(self.errors_with(before).await?, after))
    }

    /// A fresh copy has nothing that the agent left outside its result, such as a checker of its own.
    async fn errors_with(&self, files: Vec<(ProjectPath, Option<Version>)>) -> Result<Vec<TypeError>> {
        let (home, project) = (self.store.home().clone(), self.project.clone());
        let app = self.app.clone();
        let (shadow, app): (Shadow, PathBuf) = os::blocking(move || {
            let shadow = Shadow::prepare(&home, &project, Purpose::Trial, None)?;
            shadow.add_generated_types(app.as_ref())?;
            shadow.lay(&files)?;
            let app = app.map_or(shadow.tree().to_owned(), |app| app.under(shadow.tree()));
            Ok((shadow, app))
        })
        .await?;
        self.check.run(shadow.tree(), &app, shadow.claim()?).await
    }
}
