//! Turning knobs: drafts, Reset and Save.

mod built;
mod held;
pub mod presets;
#[cfg(test)]
mod tests;

pub use held::HeldKnobs;

use crate::knobs::{self, Found, Reading};
use crate::model::{
    Entry, Error, ErrorCode, Knob, KnobValue, PageKnobs, ProjectPath, Result, SlotValue, one_line,
};
use crate::page::{Page, origin};
use crate::project::Project;
use crate::store::Store;
use crate::store::drafts::{self, Draft};
use crate::{history, os, tools};

const MOST_NAMES_SHOWN: usize = 20;

/// A page's knobs and drafts as they stand at one moment, and the one thing that is then done with them.
pub struct Tuning<'a> {
    store: &'a Store,
    project: &'a Project,
    page: ProjectPath,
    reading: Reading,
    /// Those of this page's files.
    drafts: Vec<Draft>,
}

impl<'a> Tuning<'a> {
    /// Also drops the drafts that no longer mean anything.
    pub async fn open(
        store: &'a Store,
        project: &'a Project,
        page: &ProjectPath,
        live: Option<serde_json::Value>,
    ) -> Result<Self> {
        // Drafts come first: one that is set in between then cannot be judged by older files.
        let drafts = drafts::list(store, project.root()).await?;
        let (owned, path) = (project.clone(), page.clone());
        let built = tools::build::of(store, project).await?;
        let (home, site) = (store.home().clone(), built.clone().filter(|built| built.makes(page)));
        let read = move || match site {
            Some(built) => built::read(&home, &owned, &built, &path, live.as_ref()),
            None => read(&owned, &path, live.as_ref()),
        };
        let (files, reading) = os::blocking(read).await?;
        // A build takes its files away for a moment.
        let is_gone = |file: &ProjectPath| {
            project.resolve(file).is_none() && !built.as_ref().is_some_and(|it| it.is_output(file))
        };

        let mut tuning = Self { store, project, page: page.clone(), reading, drafts: Vec::new() };
        let mut stale = Vec::new();
        for draft in drafts {
            let is_ours = files.contains(&draft.file);
            if (is_ours && tuning.is_stale(&draft)) || is_gone(&draft.file) {
                stale.push(draft);
            } else if is_ours {
                tuning.drafts.push(draft);
            }
        }
        drafts::remove(store, project.root(), &stale).await?;
        Ok(tuning)
    }

    pub fn knobs(&self) -> PageKnobs {
        let knobs = self.reading.knobs.iter().map(|found| {
            let draft = self.draft(&found.knob.name).map(|draft| draft.value.clone());
            Knob { draft, ..found.knob.clone() }
        });
        PageKnobs {
            knobs: knobs.collect(),
            problems: self.reading.problems.iter().map(|it| it.to_error()).collect(),
        }
    }

    /// `None` turns the knob back to its saved value. The draft of a knob that only the running page knows is
    /// checked when that page next reports it.
    pub async fn set_draft(self, name: &str, value: Option<KnobValue>) -> Result<()> {
        let Some(mut value) = value else { return self.forget(self.draft(name)).await };
        if let Some(found) = self.reading.find(name) {
            value = knobs::check(&found.knob, &value)?;
        }
        drafts::put(self.store, self.project.root(), self.new_draft(name, value)).await
    }

    /// The text that would give knobs these values. Those that no knob takes are passed over.
    pub fn slot_values(&self, values: &[(String, KnobValue)]) -> Vec<SlotValue> {
        let texts =
            values.iter().filter_map(|(name, value)| self.reading.find(name)?.slot_values(value).ok());
        texts.flatten().collect()
    }

    pub async fn reset(self) -> Result<()> {
        self.forget(&self.drafts).await
    }

    /// Drafts that cannot be saved stay as they are. Where there are only such, it says why.
    pub async fn save(self) -> Result<Option<Entry>> {
        let turned =
            self.reading.knobs.iter().filter_map(|it| Some((it, self.draft(&it.knob.name)?.value.clone())));
        let (savable, unsavable): (Vec<_>, Vec<_>) =
            turned.partition(|(found, _)| found.knob.unsavable.is_none());
        if !savable.is_empty() {
            return self.write(savable).await;
        }
        match self.drafts.first() {
            Some(draft) if unsavable.is_empty() => Err(self.unknown(&draft.name)),
            _ => self.write(unsavable).await,
        }
    }

    /// Saves values as a person types them: all of them, or none. `scope` names a theme or a breakpoint.
    pub async fn set(self, typed: Vec<(String, String)>, scope: Option<&str>) -> Result<Option<Entry>> {
        let mut values: Vec<(&Found, KnobValue)> = Vec::new();
        for (name, text) in typed {
            let found = self.reading.meant(&name, scope)?.ok_or_else(|| self.unknown(&name))?;
            values.retain(|(earlier, _)| earlier.knob.name != found.knob.name);
            values.push((found, knobs::parse(&found.knob, &text)?));
        }
        self.write(values).await
    }

    async fn write(&self, mut values: Vec<(&Found, KnobValue)>) -> Result<Option<Entry>> {
        let settled: Vec<&Draft> =
            values.iter().filter_map(|(found, _)| self.draft(&found.knob.name)).collect();
        values.retain(|(found, value)| !found.holds(value));
        let mut slots = Vec::new();
        for (found, value) in &values {
            slots.extend(found.writes(value)?);
        }
        for slot in &mut slots {
            slot.path = real_path(self.project, &slot.path);
        }
        let entry = history::save(self.store, self.project, title(&values), slots).await?;
        self.forget(settled).await?;
        Ok(entry)
    }

    async fn forget(&self, drafts: impl IntoIterator<Item = &Draft>) -> Result<()> {
        let drafts: Vec<Draft> = drafts.into_iter().cloned().collect();
        drafts::remove(self.store, self.project.root(), &drafts).await
    }

    fn new_draft(&self, name: &str, value: KnobValue) -> Draft {
        let in_source = self.declaring_file(name).is_some();
        Draft { file: self.draft_file(name).clone(), name: name.to_owned(), value, in_source }
    }

    fn draft(&self, name: &str) -> Option<&Draft> {
        self.drafts.iter().find(|draft| draft.name == name && draft.file == *self.draft_file(name))
    }

    fn draft_file(&self, name: &str) -> &ProjectPath {
        self.declaring_file(name).unwrap_or(&self.page)
    }

    fn declaring_file(&self, name: &str) -> Option<&ProjectPath> {
        match self.reading.find(name) {
            Some(found) => found.knob.file.as_ref(),
            None => self.reading.problem(name)?.file(),
        }
    }

    fn is_stale(&self, draft: &Draft) -> bool {
        match self.reading.find(&draft.name).filter(|_| draft.file == *self.draft_file(&draft.name)) {
            Some(Found { knob, .. }) => {
                knobs::check(knob, &draft.value).is_err()
                    || knobs::is_same(&knob.control, &knob.value, &draft.value)
            }
            // A script that is broken while someone edits it must not cost them their drafts.
            None => draft.in_source && self.reading.problems.iter().all(|it| it.file() != Some(&draft.file)),
        }
    }

    fn unknown(&self, name: &str) -> Error {
        if let Some(problem) = self.reading.problem(name) {
            return problem.to_error();
        }
        let names: Vec<&str> = self.reading.knobs.iter().map(|found| found.knob.name.as_str()).collect();
        let fix = match self.reading.problems.iter().find(|problem| problem.knob.is_none()) {
            Some(problem) => problem.to_error().message,
            None if names.is_empty() => "It has none yet. Ask for some with `fettle tweak`.".to_owned(),
            None if names.len() > MOST_NAMES_SHOWN => {
                format!("List its {} knobs with `fettle knobs`.", names.len())
            }
            None => format!("Its knobs are: {}.", names.join(", ")),
        };
        Error::new(ErrorCode::NotFound, format!("{} declares no knob “{name}”.", self.page)).with_fix(fix)
    }
}

/// The page's files, and its knobs.
fn read(
    project: &Project,
    path: &ProjectPath,
    live: Option<&serde_json::Value>,
) -> Result<(Vec<ProjectPath>, Reading)> {
    let page = Page::read(project, path)?;
    let mut reading = knobs::read_with_tokens(&page, live);
    protect_generated_tokens(project, &page, &mut reading);
    for found in reading.knobs.iter_mut().filter(|found| found.knob.token.is_none()) {
        let files = found.knob.file.iter().chain(found.knob.css.as_ref().map(|css| &css.file));
        if let Some(file) = files.map(|file| real_path(project, file)).find(|file| project.is_generated(file))
        {
            found.forbid_saving(generated(&file));
        }
    }
    Ok((page.sources.iter().map(|source| source.path.clone()).collect(), reading))
}

/// A declared knob was put in its file on purpose. A token was not, so its file is judged by more signs.
fn protect_generated_tokens(project: &Project, page: &Page, reading: &mut Reading) {
    for source in &page.sources {
        let in_file =
            |found: &&mut Found| found.knob.token.is_some() && found.knob.file.as_ref() == Some(&source.path);
        let tokens: Vec<&mut Found> = reading.knobs.iter_mut().filter(in_file).collect();
        if tokens.is_empty() {
            continue;
        }
        let file = real_path(project, &source.path);
        let reason = if origin::is_library(source) {
            format!("{file} belongs to a package, so its next update would erase the change.")
        } else if project.is_generated(&file) || origin::is_compiled(source, project) {
            generated(&file)
        } else {
            continue;
        };
        for found in tokens {
            found.forbid_saving(reason.clone());
            found.knob.token.iter_mut().for_each(|token| token.is_generated = true);
        }
    }
}

fn generated(file: &ProjectPath) -> String {
    format!(
        "{file} is generated, so the next build or install would erase the change. Make it in the source."
    )
}

/// Where a file is a link, Save writes what it leads to.
fn real_path(project: &Project, path: &ProjectPath) -> ProjectPath {
    project.resolve(path).unwrap_or_else(|| path.clone())
}

fn title(values: &[(&Found, KnobValue)]) -> String {
    match values {
        [(a, _), (b, _), (c, _)] => format!("Set {}, {} and {}", label(a), label(b), label(c)),
        [(a, _), (b, _), rest @ ..] if !rest.is_empty() => {
            format!("Set {}, {} and {} more knobs", label(a), label(b), rest.len())
        }
        _ => format!("Set {}", settings(values).join(" and ")),
    }
}

/// Each such as "Air to 1.5".
fn settings(values: &[(&Found, KnobValue)]) -> Vec<String> {
    let setting = |(found, value): &(&Found, KnobValue)| {
        format!("{} to {}", label(found), knobs::describe(&found.knob, value))
    };
    values.iter().map(setting).collect()
}

fn label(Found { knob, .. }: &Found) -> String {
    match knob.token.as_ref().and_then(|token| token.scope.as_ref()) {
        Some(scope) => format!("{} ({})", one_line(&knob.label, 40), one_line(scope, 40)),
        None => one_line(&knob.label, 40),
    }
}
