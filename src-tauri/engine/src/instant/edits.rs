//! Replacements in several files, gathered and then made at once.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use crate::knobs::splice;
use crate::model::ProjectPath;
use crate::page::Source;

#[derive(Default)]
pub struct Edits(BTreeMap<ProjectPath, FileEdits>);

struct FileEdits {
    source: Arc<Source>,
    replacements: Vec<(Range<usize>, String)>,
}

impl Edits {
    pub fn replace(&mut self, source: &Arc<Source>, range: Range<usize>, text: impl Into<String>) {
        let empty = || FileEdits { source: source.clone(), replacements: Vec::new() };
        self.0.entry(source.path.clone()).or_insert_with(empty).replacements.push((range, text.into()));
    }

    /// Where nothing else is on its lines, they go too.
    pub fn remove(&mut self, source: &Arc<Source>, range: Range<usize>) {
        let text = &source.text;
        let before = text[..range.start].trim_end_matches([' ', '\t']);
        let after = text[range.end..].trim_start_matches([' ', '\t', '\r']).strip_prefix('\n');
        let lines = after.filter(|_| before.is_empty() || before.ends_with('\n'));
        self.replace(source, lines.map_or(range, |after| before.len()..text.len() - after.len()), "");
    }

    /// Of two replacements that overlap, the one that starts first is made.
    pub fn into_files(self) -> Vec<(ProjectPath, Vec<u8>)> {
        let files = self.0.into_iter().map(|(path, FileEdits { source, mut replacements })| {
            replacements.sort_by_key(|(range, _)| (range.start, !range.is_empty(), usize::MAX - range.end));
            replacements.dedup_by(|(later, _), (earlier, _)| later.start < earlier.end);
            let edits = replacements.iter().map(|(range, text)| (range.clone(), text.as_bytes()));
            (path, splice(source.text.as_bytes(), edits.collect()))
        });
        files.collect()
    }
}
