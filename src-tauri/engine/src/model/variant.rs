use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::VariantsId;

/// What makes a run one of several answers to the same request.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Variant {
    /// Shared by all of them.
    pub set: VariantsId,
    pub direction: Steer,
}

/// The direction in which a variant is steered.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
pub enum Steer {
    Refined,
    Bold,
    Warm,
    Unexpected,
}

impl Steer {
    /// Fewer variants take the first of these.
    pub const ALL: [Self; 4] = [Self::Refined, Self::Bold, Self::Warm, Self::Unexpected];
}

impl std::fmt::Display for Steer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}
