//! What steers each variant of a request away from the others.

use crate::model::{RunSpec, Steer};

pub fn section(spec: &RunSpec) -> Option<String> {
    let direction = spec.variant.as_ref()?.direction;
    let brief = match direction {
        Steer::Refined => {
            "Take things away. Work through space, proportion and the finer points of type, with little colour."
        }
        Steer::Bold => {
            "Turn it up. Work through scale, contrast, weight and saturated colour, like a poster."
        }
        Steer::Warm => {
            "Make it feel touched by hand. Work through warm colour, soft shape, light, depth and texture."
        }
        Steer::Unexpected => {
            "Leave the obvious alone. Borrow from another era or medium, and change structure or ornament."
        }
    };
    Some(format!("## Your direction: {direction}\n\n{brief}\n\n{}", include_str!("variant.md").trim_end()))
}
