//! The knobs of a result that is not applied yet. What they are turned to is written together with the result.

use std::collections::{BTreeMap, HashMap};

use super::{generated, real_path, settings};
use crate::knobs::{self, Found, Reading};
use crate::model::{
    Change, Error, ErrorCode, Files, Knob, KnobValue, Overlay, ProjectPath, Result, RunId, RunRecord,
    RunSpec, Version,
};
use crate::os;
use crate::page::Page;
use crate::page::sources::Sources;
use crate::project::Project;
use crate::store::{Store, drafts};

/// A result's own knobs, each with the draft that it is turned to.
pub struct HeldKnobs {
    run: RunId,
    knobs: Vec<Found>,
}

impl HeldKnobs {
    /// `changes` are the run's result as it comes to against today's files.
    pub async fn read(store: &Store, project: &Project, run: &RunRecord, changes: &[Change]) -> Result<Self> {
        let mut turned = drafts::of_run(store, &run.id).await?;
        let (project, spec, changes) = (project.clone(), run.spec.clone(), changes.to_vec());
        let mut knobs = os::blocking(move || own_knobs(&project, &spec, &changes)).await?;
        for Found { knob, suggested, .. } in &mut knobs {
            let draft = turned.remove(&knob.name).or(suggested.take());
            knob.draft = draft.filter(|draft| !knobs::is_same(&knob.control, &knob.value, draft));
        }
        Ok(Self { run: run.id.clone(), knobs })
    }

    pub fn knobs(self) -> Vec<Knob> {
        self.knobs.into_iter().map(|found| found.knob).collect()
    }

    /// A knob's default is kept like any other value, since it overrules the suggested one.
    pub async fn set_draft(&self, store: &Store, name: &str, value: &KnobValue) -> Result<()> {
        let found = self.knobs.iter().find(|found| found.knob.name == name);
        let found = found
            .ok_or_else(|| Error::new(ErrorCode::NotFound, format!("This result has no knob “{name}”.")))?;
        drafts::put_for_run(store, &self.run, name, knobs::check(&found.knob, value)?).await
    }

    /// Writes the drafts into `changes`, and says which they were. One that does not fit refuses them all.
    pub fn write_into(&self, project: &Project, changes: &mut Vec<Change>) -> Result<Option<String>> {
        let savable = self.knobs.iter().filter(|found| found.knob.unsavable.is_none());
        let values: Vec<_> = savable.filter_map(|found| Some((found, found.knob.draft.clone()?))).collect();
        let mut files = BTreeMap::<ProjectPath, Vec<_>>::new();
        for (found, value) in &values {
            for slot in found.writes(value)? {
                files.entry(real_path(project, &slot.path)).or_default().push(slot);
            }
        }
        for (path, slots) in files {
            // A new knob may drive a property in a stylesheet that the result leaves alone.
            if changes.iter().all(|change| change.path != path) {
                let current = project.version(&path)?;
                changes.push(Change { path: path.clone(), before: current.clone(), after: current });
            }
            let texts: HashMap<_, _> = slots.iter().map(|it| (it.slot.clone(), it.text.as_bytes())).collect();
            for after in changes.iter_mut().filter(|it| it.path == path).flat_map(|it| &mut it.after) {
                if let Some(text) = after.text() {
                    *after = Version::new(after.shape, knobs::with_values(&path, text, &texts));
                }
            }
        }
        Ok((!values.is_empty()).then(|| format!("Set {}", settings(&values).join(", "))))
    }
}

/// The knobs that the changes add or alter. Where they only rewire some, it is all that the page declares.
fn own_knobs(project: &Project, spec: &RunSpec, changes: &[Change]) -> Result<Vec<Found>> {
    let changed: Vec<_> = changes.iter().map(|change| change.path.clone()).collect();
    let (before, after) = (Overlay::before(project, changes), Overlay::after(project, changes));
    let differing = |components| -> Result<Vec<Found>> {
        let old = read(&before, spec, components)?;
        let mut new = read(&after, spec, components)?.knobs;
        new.retain(|found| old.find(&found.knob.name).is_none_or(|old| is_altered(old, found)));
        for found in &mut new {
            // A suggestion counts once: for the variant that makes it.
            let earlier = old.find(&found.knob.name).and_then(|old| old.suggested.as_ref());
            found.suggested.take_if(|suggested| spec.variant.is_none() || earlier == Some(suggested));
        }
        Ok(new)
    };
    let mut own = differing(&[])?;
    if own.is_empty() {
        own = differing(&changed)?;
    }
    if own.is_empty() {
        own = read(&after, spec, &[])?.knobs;
        own.iter_mut().for_each(|found| found.suggested = None);
    }
    for found in &mut own {
        let files = found.knob.file.iter().chain(found.knob.css.as_ref().map(|css| &css.file));
        let is_protected = |file: &ProjectPath| !changed.contains(file) && project.is_generated(file);
        if let Some(file) = files.map(|file| real_path(project, file)).find(is_protected) {
            found.forbid_saving(generated(&file));
        }
    }
    Ok(own)
}

fn is_altered(old: &Found, new: &Found) -> bool {
    (&old.knob.label, &old.knob.control, &old.default, &old.property, &old.suggested)
        != (&new.knob.label, &new.knob.control, &new.default, &new.property, &new.suggested)
}

/// A page that is not there has no knobs.
fn read(files: &dyn Files, spec: &RunSpec, components: &[ProjectPath]) -> Result<Reading> {
    let Some(path) = &spec.page else { return Ok(Reading::default()) };
    let sources = spec.built.as_ref().map(|built| Sources::of(files, built, path)).transpose()?;
    let files = sources.as_ref().map_or(files, |sources| sources);
    let mut page = Page::read(files, path).unwrap_or_default();
    components.iter().for_each(|component| page.include(files, component));
    Ok(knobs::read_declared(&page))
}
