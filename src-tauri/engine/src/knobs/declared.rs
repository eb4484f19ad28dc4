//! Knobs that a page declares by calling `dc_set_props`.

use std::ops::Range;

use crate::page::Block;
use crate::page::script::{self, Literal, Node};

pub const FUNCTION: &str = "dc_set_props";

/// Each entry's name and the range of its `value`, where that is written out, sound or not.
pub(super) fn literals(block: &Block) -> Vec<(String, Range<usize>)> {
    let calls = script::uses(block, FUNCTION).unwrap_or_default().calls;
    let entries = calls.iter().filter_map(|call| call.argument.as_ref()).flat_map(members);
    entries.filter_map(|(name, entry)| Some((name.clone()?, literal(entry)?))).collect()
}

fn members(node: &Node) -> &[(Option<String>, Node)] {
    match &node.literal {
        Literal::Object(members) => members,
        _ => &[],
    }
}

fn literal(entry: &Node) -> Option<Range<usize>> {
    let (_, value) = members(entry).iter().rfind(|(key, _)| key.as_deref() == Some("value"))?;
    matches!(value.literal, Literal::Flag(_) | Literal::Number(_) | Literal::Text(_))
        .then(|| value.range.clone())
}
