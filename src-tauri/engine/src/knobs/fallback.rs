//! Keeps a page working in a browser where nothing defines `dc_set_props`.

use std::ops::Range;
use std::sync::Arc;

use super::{FUNCTION, splice};
use crate::page::script::{self, Uses};
use crate::page::{Block, Language, Source};

const COMMENT: &str = "// Outside Fettle, knobs keep their saved values.";

/// Save keeps each `value` up to date, so a script that applies what the call returns paints the saved look.
const SCRIPT: &str = "\
GLOBAL.dc_set_props ||= (knobs) => {
  const props = (GLOBAL.props ||= {});
  for (const name in knobs) props[name] = knobs[name].value;
  return props;
};";

/// Several files may each declare these, since they declare them alike. Linters refuse `var` and `any`.
const TYPED_SCRIPT: &str = r#"declare global {
  function dc_set_props(knobs: Record<string, { value?: unknown; [key: string]: unknown }>): Window["props"];
  interface Window { props: Record<string, ReturnType<typeof JSON.parse>> }
  interface WindowEventMap { "dc:propschange": CustomEvent<{ name: string; value: Window["props"][string]; props: Window["props"] }> }
}
globalThis.dc_set_props ||= (knobs: Record<string, { value?: unknown }>) => {
  const props = ((globalThis as { props?: Window["props"] }).props ||= {});
  for (const [name, knob] of Object.entries(knobs)) props[name] = knob.value;
  return props;
};"#;

/// The file with a fallback before each script's first call. `None` where no script lacks one.
pub fn with_fallback(source: &Arc<Source>) -> Option<Vec<u8>> {
    let mut additions = Vec::new();
    for block in source.blocks().filter(|_| source.is_utf8) {
        let uses = script::uses(&block, FUNCTION).unwrap_or_default();
        let is_defined = uses.assigned_at.is_some() || uses.declared_at.is_some();
        let prologue = uses.calls.iter().map(|call| call.prologue).min().filter(|_| !is_defined);
        // Only a module may declare what is global.
        let needs_export = !uses.is_module
            && matches!(Language::of(&source.path), Some(Language::TypeScript | Language::Tsx));
        let lines = if needs_export { "export {};\n" } else { "" }.to_owned() + &fallback(&block, &uses);
        additions.extend(prologue.map(|at| (at, lay_out(&lines, &source.text, at))));
        // A deferred script runs too late to define the function for the scripts below it.
        if (is_defined || prologue.is_some()) && !block.is_deferred {
            break;
        }
    }
    let edits: Vec<_> = additions.iter().map(|(at, text)| (*at..*at, text.as_bytes())).collect();
    (!edits.is_empty()).then(|| splice(source.text.as_bytes(), edits))
}

/// Where a script has its fallback: the assignment, and the comment and the types that came with it.
pub fn fallback_in(block: &Block) -> Vec<Range<usize>> {
    let uses = script::uses(block, FUNCTION).unwrap_or_default();
    let Some(assignment) = uses.assignment.clone() else { return Vec::new() };
    let above = &block.source.text[block.range.start..assignment.start];
    let Some(comment) = above.rfind(COMMENT).map(|at| block.range.start + at) else {
        return vec![assignment];
    };
    let bare = |text: &str| text.split_whitespace().collect::<String>();
    if bare(&fallback(block, &uses)).starts_with(&bare(&block.source.text[comment..assignment.start])) {
        std::iter::once(comment..assignment.end).collect()
    } else {
        vec![comment..comment + COMMENT.len(), assignment]
    }
}

fn fallback(block: &Block, uses: &Uses) -> String {
    let is_component = Language::of(&block.source.path) == Some(Language::Component);
    // A module may also be run on a server, which has no window.
    let is_module = uses.is_module || is_component || block.mentions("globalThis");
    let script = match block.language {
        Language::JavaScript => SCRIPT.replace("GLOBAL", if is_module { "globalThis" } else { "window" }),
        _ => TYPED_SCRIPT.to_owned(),
    };
    format!("{COMMENT}\n{script}\n")
}

/// `lines` as they go in at `at`: with the file's line endings, and indented like what stands there.
fn lay_out(lines: &str, file: &str, at: usize) -> String {
    let ending = if file.contains("\r\n") { "\r\n" } else { "\n" };
    let before = file[..at].rsplit('\n').next().unwrap_or_default();
    let indent = if before.trim().is_empty() { before } else { "" };
    let step = if indent.starts_with('\t') { "\t" } else { "  " };
    lines.replace("  ", step).replace('\n', &format!("{ending}{indent}"))
}
