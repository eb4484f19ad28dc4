//! Results that wait for a person: their knobs can be turned before they are applied.

use super::{Engine, Project};
use crate::landing;
use crate::model::{Knob, KnobValue, Result};
use crate::tuning::HeldKnobs;

impl Engine {
    /// The knobs that the result adds or alters. A variant's are turned to what it suggests.
    pub async fn held_knobs(&self, id: &str) -> Result<Vec<Knob>> {
        Ok(self.read_held(id).await?.knobs())
    }

    /// The value is written when the result is applied, however that is asked for.
    pub async fn set_held_draft(&self, id: &str, name: &str, value: &KnobValue) -> Result<()> {
        self.read_held(id).await?.set_draft(&self.store, name, value).await
    }

    async fn read_held(&self, id: &str) -> Result<HeldKnobs> {
        let run = self.run(id).await?;
        let project = Project::open(&run.project)?;
        let changes = landing::outlook(&self.store, &project, &run).await?;
        HeldKnobs::read(&self.store, &project, &run, &changes).await
    }
}
