use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::KnobValue;

/// A look of one page, kept under a name.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, sqlx::FromRow)]
pub struct Preset {
    pub name: String,
    /// By the knob's name.
    #[sqlx(json, rename = "values_json")]
    pub values: BTreeMap<String, KnobValue>,
}
