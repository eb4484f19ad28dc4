//! Named presets: a page's values, kept to be turned to again.

use super::Tuning;
use crate::knobs;
use crate::model::{Error, ErrorCode, Preset, ProjectPath, Result, one_line};
use crate::project::Project;
use crate::store::{Store, drafts, presets};

const LONGEST_NAME: usize = 80;

/// One of the same name is overwritten.
pub async fn save(store: &Store, project: &Project, page: &ProjectPath, preset: Preset) -> Result<()> {
    presets::put(store, project.root(), page, Preset { name: tidy(&preset.name)?, ..preset }).await
}

pub async fn rename(
    store: &Store,
    project: &Project,
    page: &ProjectPath,
    old: &str,
    new: &str,
) -> Result<()> {
    let new = tidy(new)?;
    if new != old && presets::list(store, project.root(), page).await?.iter().any(|it| it.name == new) {
        let message = format!("This page already has a preset “{new}”.");
        return Err(Error::new(ErrorCode::BadInput, message).with_fix("Choose another name."));
    }
    presets::rename(store, project.root(), page, old, &new).await
}

impl Tuning<'_> {
    /// Makes drafts of a preset's values, and returns the knobs that are gone or no longer take theirs. Knobs
    /// that were added since stay as they are.
    pub async fn apply_preset(self, name: &str) -> Result<Vec<String>> {
        let all = presets::list(self.store, self.project.root(), &self.page).await?;
        let preset = all.into_iter().find(|preset| preset.name == name).ok_or_else(|| {
            Error::new(ErrorCode::NotFound, format!("{} has no preset “{name}”.", self.page))
                .with_fix("Choose another preset.")
        })?;
        let (mut skipped, mut turned_back) = (Vec::new(), Vec::new());
        for (name, value) in preset.values {
            let Some(knob) = self.reading.find(&name).map(|found| &found.knob) else {
                skipped.push(name);
                continue;
            };
            if knobs::is_same(&knob.control, &knob.value, &value) {
                turned_back.extend(self.draft(&name));
            } else if let Ok(value) = knobs::check(knob, &value) {
                drafts::put(self.store, self.project.root(), self.new_draft(&name, value)).await?;
            } else {
                skipped.push(knob.label.clone());
            }
        }
        self.forget(turned_back).await?;
        Ok(skipped)
    }
}

fn tidy(name: &str) -> Result<String> {
    let name = one_line(name, usize::MAX);
    if (1..=LONGEST_NAME).contains(&name.chars().count()) {
        return Ok(name);
    }
    Err(Error::new(ErrorCode::BadInput, format!("A preset needs a name of up to {LONGEST_NAME} characters."))
        .with_fix("Type a short name for it."))
}
