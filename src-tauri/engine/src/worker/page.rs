//! The last step of validation: whether the page works in the real web engine.

use crate::check::{Claim, Claims, Finding, PageCheck};
use crate::landing::review;
use crate::model::{Change, Event, Files, Kind, Knob, Overlay, ProjectPath, Result, RunRecord, Way};
use crate::page::{Language, has_word};
use crate::project::Project;
use crate::store::{self, Store};
use crate::transcript::Recorder;
use crate::{kinds, os, runs};

/// A check that cannot be made is only a note, since that says nothing against the result.
pub async fn check(
    store: &Store,
    project: &Project,
    run: &RunRecord,
    changes: &[Change],
    page_check: &mut PageCheck,
) -> Result<()> {
    let note = |texts| runs::note(store, &run.id, None, texts);
    let unchecked = |why: &str| note(vec![format!("The page was not checked. {why}")]);
    let setup = store::projects::setup(store, project.root()).await?.unwrap_or_default();
    if matches!(setup.way, Way::Serve { .. } | Way::Build { .. }) && review::may_run_code(project, changes) {
        return unchecked("The result changes what tools run.").await;
    }
    let judging = async {
        page_check.judge(changes, &claims(project, run, changes, setup.way == Way::Files).await?).await
    };
    let verdict = match judging.await {
        Ok(verdict) => verdict,
        Err(error) => return unchecked(&error.message).await,
    };
    note(verdict.notes).await?;
    if verdict.findings.is_empty() {
        return note(vec!["The page passed its check.".to_owned()]).await;
    }
    let sentences = verdict.findings.iter().map(|finding| finding.text.clone()).collect();
    for finding in verdict.findings {
        record(store, run, finding).await?;
    }
    Err(kinds::rejection(sentences).with_fix("Retry, or look at the findings and apply it anyway."))
}

async fn claims(project: &Project, run: &RunRecord, changes: &[Change], is_static: bool) -> Result<Claims> {
    let (project, spec, changes) = (project.clone(), run.spec.clone(), changes.to_vec());
    os::blocking(move || {
        let (before, after) = (Overlay::before(&project, &changes), Overlay::after(&project, &changes));
        let changed: Vec<_> = changes.iter().map(|change| change.path.clone()).collect();
        let old = kinds::declared_knobs(&spec, &before, &changed)?;
        let own = kinds::declared_knobs(&spec, &after, &[])?;
        // The running page may load a changed file in a way that its source does not show.
        let mut others = kinds::declared_knobs(&spec, &after, &changed)?;
        others.retain(|other| own.iter().all(|knob| knob.name != other.name));
        let claim = |knob: &Knob, is_on_page| {
            let is_same =
                |it: &Knob| (&it.name, &it.control, &it.css) == (&knob.name, &knob.control, &knob.css);
            Claim { knob: knob.clone(), is_new: !old.iter().any(is_same), is_on_page }
        };
        // Only a bundler loads files that nothing names. So on a static site, a script that no other file names is
        // this page's or nobody's.
        let is_elsewhere = |knob: &Knob| {
            let Some(file) = knob.file.as_ref().filter(|it| !it.extension().starts_with("htm")) else {
                return true;
            };
            let names_it = |path: &ProjectPath| {
                let code = Language::of(path).and_then(|_| after.read(path).ok()?).unwrap_or_default();
                has_word(&String::from_utf8_lossy(&code), file.name())
            };
            after.paths().unwrap_or_default().iter().any(|it| Some(it) != spec.page.as_ref() && names_it(it))
        };
        let knobs = own
            .iter()
            .map(|it| claim(it, true))
            .chain(others.iter().map(|it| claim(it, is_static && !is_elsewhere(it))));
        let keeps_look = spec.kind == Kind::Bake || kinds::is_ideas(&spec);
        Ok(Claims { knobs: knobs.collect(), keeps_look })
    })
    .await
}

async fn record(store: &Store, run: &RunRecord, Finding { text, pictures }: Finding) -> Result<()> {
    let pictures = match os::blocking(move || pictures.map(|it| it.encode()).transpose()).await? {
        Some([before, after]) => Some([
            store::chats::add_image(store, &before, Some(&run.id)).await?,
            store::chats::add_image(store, &after, Some(&run.id)).await?,
        ]),
        None => None,
    };
    Recorder::new(store, &run.id).record(vec![Event::Finding { text, pictures }]).await
}
