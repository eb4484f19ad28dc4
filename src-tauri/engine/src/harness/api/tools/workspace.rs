//! The tools at work. Every file is opened through a handle on the shadow, which no path or link leads out of.
//! Errors are worded for the model.

use std::collections::{HashMap, HashSet};
use std::io;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use cap_std::fs::Dir;
use regex::{Regex, RegexBuilder};

use super::Tool;
use crate::model::{Change, Hunk, ProjectPath, Shape, Version, is_text};
use crate::project::PACKAGES;
use crate::{lines, os};

/// In bytes. A local model's context is small, and all that a tool gave stays in it.
const LONGEST_READ: usize = 24_000;
const LONGEST_LISTING: usize = 8_000;
const AROUND_A_MATCH: usize = 100;
const LARGEST_FILE: u64 = 16 << 20;

type Outcome<T = Output> = Result<T, String>;

pub struct Output {
    pub text: String,
    pub diff: Vec<Hunk>,
}

impl From<String> for Output {
    fn from(text: String) -> Self {
        Self { text, diff: Vec::new() }
    }
}

pub struct Workspace {
    root: PathBuf,
    folder: Dir,
    known: Mutex<HashMap<ProjectPath, Known>>,
}

/// How much of a file's text the model has seen.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Known {
    UpTo(usize),
    Whole,
}

impl Workspace {
    pub fn open(folder: &Path) -> io::Result<Self> {
        let root = folder.canonicalize()?;
        Ok(Self {
            folder: Dir::open_ambient_dir(&root, cap_std::ambient_authority())?,
            root,
            known: Mutex::default(),
        })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn apply(&self, tool: Tool) -> Outcome {
        match tool {
            Tool::List { path } => {
                Ok(listing(self.files(path)?.iter().map(ProjectPath::to_string), "No files."))
            }
            Tool::Read { path, line, column } => self.read(inside(&path)?, line, column),
            Tool::Search { pattern, path } => self.search(&pattern, path),
            Tool::Edit { path, old_text, new_text, all } => {
                self.edit(&inside(&path)?, &old_text, &new_text, all)
            }
            Tool::Write { path, content } => self.write(&inside(&path)?, &content),
        }
    }

    fn read(&self, path: ProjectPath, line: usize, column: usize) -> Outcome {
        let text = self.text(&path)?;
        let (range, shown) = part(&text, line, column)?;
        let mut known = self.known();
        let known = known.entry(path).or_insert(Known::UpTo(0));
        if Known::UpTo(range.start) <= *known {
            *known = if range.end == text.len() { Known::Whole } else { Known::UpTo(range.end).max(*known) };
        }
        Ok(shown.into())
    }

    /// Models often search for code such as `var(--gap)` as it stands, so those matches come first.
    fn search(&self, pattern: &str, within: Option<String>) -> Outcome {
        let compile = |pattern: &str| RegexBuilder::new(pattern).case_insensitive(true).build();
        let literal = compile(&regex::escape(pattern)).map_err(|cause| cause.to_string())?;
        let expression = compile(pattern).ok().filter(|_| literal.as_str() != pattern);
        let (files, mut listed) = (self.files(within)?, HashSet::new());
        let matches =
            [&literal].into_iter().chain(&expression).flat_map(|pattern| self.matches(&files, pattern));
        Ok(listing(matches.filter(|row| listed.insert(row.clone())), "No matches."))
    }

    fn matches(&self, files: &[ProjectPath], pattern: &Regex) -> impl Iterator<Item = String> {
        let texts = files.iter().filter_map(|path| Some((path, self.text(path).ok()?)));
        texts.flat_map(move |(path, text)| {
            let places = text.lines().zip(1..).flat_map(|(line, number): (&str, usize)| {
                excerpts(line, pattern)
                    .map(move |(column, excerpt)| format!("{path}:{number}:{column}: {excerpt}"))
            });
            // More than these could not be listed.
            Vec::from_iter(places.take(LONGEST_LISTING / 8))
        })
    }

    fn edit(&self, path: &ProjectPath, old: &str, new: &str, all: bool) -> Outcome {
        let (text, old, new) = (self.text(path)?, plain(old), plain(new));
        match text.matches(&old).count() {
            _ if old.is_empty() => {
                Err("old_text is empty. To add text, replace a line with itself and more.".into())
            }
            0 => Err(format!(
                "old_text is not in {path}. Read the file, and copy the text exactly, spaces included."
            )),
            count @ 2.. if !all => Err(format!(
                "old_text occurs {count} times in {path}. Give more of the text around it, or set all."
            )),
            _ => {
                // A place in the old text says nothing about the new.
                self.known().retain(|other, known| other != path || *known == Known::Whole);
                // With bare line feeds, a stray carriage return would pass for a part of its line's ending.
                self.save(path, &text.replace(&old, &new).replace('\n', "\r\n"))
            }
        }
    }

    fn write(&self, path: &ProjectPath, text: &str) -> Outcome {
        let has_content = self.bytes(path)?.is_some_and(|bytes| !bytes.is_empty());
        if has_content && self.known().get(path) != Some(&Known::Whole) {
            return Err(format!(
                "{path} exists and you have not read all of it, so it was not replaced. Use edit to change it."
            ));
        }
        let output = self.save(path, text)?;
        self.known().insert(path.clone(), Known::Whole);
        Ok(output)
    }

    fn known(&self) -> MutexGuard<'_, HashMap<ProjectPath, Known>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn save(&self, path: &ProjectPath, text: &str) -> Outcome {
        let before = self.bytes(path)?;
        let after = match &before {
            Some(before) => lines::conform(before, text.as_bytes()).ok_or_else(|| {
                format!("{path} is not UTF-8, so a line that you change can hold only ASCII.")
            })?,
            None => text.into(),
        };
        (path.parent().map_or(Ok(()), |parent| self.folder.create_dir_all(parent.as_str())))
            .and_then(|()| self.folder.write(path.as_str(), &after))
            .map_err(|cause| format!("Cannot write {path}: {cause}."))?;
        let [before, after] =
            [before, Some(after)].map(|bytes| Some(Version::new(Shape::File { mode: 0o644 }, bytes?)));
        let diff = lines::show(&Change { path: path.clone(), before, after }).hunks;
        Ok(Output { text: format!("Saved {path}."), diff })
    }

    /// Shallow files come first, so that a listing that is cut still gives an overview. Links are not followed.
    fn files(&self, within: Option<String>) -> Outcome<Vec<ProjectPath>> {
        let within = within.filter(|path| !matches!(path.trim(), "" | "." | "./" | "/"));
        let within = within.as_deref().map(inside).transpose()?;
        let walk = walkdir::WalkDir::new(&self.root).sort_by_file_name().into_iter();
        let entries = walk.filter_entry(|entry| entry.file_name() != PACKAGES).flatten();
        let mut files: Vec<ProjectPath> = entries
            .filter(|entry| !entry.file_type().is_dir())
            .filter_map(|entry| inside(entry.path().strip_prefix(&self.root).ok()?.to_str()?).ok())
            .filter(|path| within.as_ref().is_none_or(|within| path == within || path.is_inside(within)))
            .collect();
        files.sort_by_key(|path| path.ancestors().count());
        Ok(files)
    }

    fn text(&self, path: &ProjectPath) -> Outcome<String> {
        let bytes =
            self.bytes(path)?.ok_or_else(|| format!("There is no {path}. Use list to see the files."))?;
        if !is_text(&bytes) {
            return Err(format!("{path} is not a text file."));
        }
        Ok(plain(&String::from_utf8_lossy(&bytes)))
    }

    fn bytes(&self, path: &ProjectPath) -> Outcome<Option<Vec<u8>>> {
        if self.folder.metadata(path.as_str()).is_ok_and(|file| file.len() > LARGEST_FILE) {
            return Err(format!("{path} is too large to work on."));
        }
        os::if_there(self.folder.read(path.as_str())).map_err(|cause| format!("Cannot open {path}: {cause}."))
    }
}

fn inside(path: &str) -> Outcome<ProjectPath> {
    let parts = Path::new(path).components().filter(|part| *part != Component::CurDir);
    let parts: Vec<_> = parts.map(|part| part.as_os_str().to_string_lossy()).collect();
    ProjectPath::new(parts.join("/")).map_err(|_| {
        format!(
            "“{path}” is not inside the project. Give a relative path with no “..”, such as css/site.css."
        )
    })
}

/// As a model writes text. A file gets its own conventions back when it is written.
fn plain(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n")
}

/// As much as may be read at once, and where it is. The column is what lets a minified file be read to its end.
fn part(text: &str, line: usize, column: usize) -> Outcome<(Range<usize>, String)> {
    if text.is_empty() {
        return Ok((0..0, "[The file is empty.]".to_owned()));
    }
    let line_start: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    let Some((skipped, _)) = text[line_start..].char_indices().nth(column.saturating_sub(1)) else {
        return Err(format!("That is past the end. The file has {} lines.", text.lines().count()));
    };
    let start = line_start + skipped;
    let limit = text.floor_char_boundary(start + LONGEST_READ);
    if limit == text.len() {
        return Ok((start..limit, text[start..].to_owned()));
    }
    let end = text[start..limit].rfind('\n').map_or(limit, |at| start + at + 1);
    let next_line = 1 + text[..end].matches('\n').count();
    let next_column = 1 + text[..end].chars().rev().take_while(|&letter| letter != '\n').count();
    Ok((
        start..end,
        format!(
            "{}\n[The file goes on. Read again with line {next_line} and column {next_column}.]",
            &text[start..end]
        ),
    ))
}

/// The column of each match with the text around it, but for matches that an earlier excerpt shows.
fn excerpts<'a>(line: &'a str, pattern: &'a Regex) -> impl Iterator<Item = (usize, &'a str)> {
    let mut shown = None;
    pattern.find_iter(line).filter_map(move |found| {
        if shown.is_some_and(|shown| found.end() <= shown || found.is_empty()) {
            return None;
        }
        let start = line.floor_char_boundary(found.start().saturating_sub(AROUND_A_MATCH));
        let end = *shown.insert(line.floor_char_boundary(found.start() + 2 * AROUND_A_MATCH));
        Some((1 + line[..found.start()].chars().count(), &line[start..end]))
    })
}

fn listing(rows: impl Iterator<Item = String>, if_none: &str) -> Output {
    let mut text = String::new();
    for row in rows {
        if text.len() + row.len() > LONGEST_LISTING {
            text += "[There is more. Narrow it down with a path.]";
            break;
        }
        text += &(row + "\n");
    }
    if text.is_empty() { if_none.to_owned() } else { text }.into()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// Returns the tool's words and the file `a.css` as it then is.
    fn check(content: &str, call: Value) -> (Outcome<String>, String) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.css"), content).unwrap();
        let outcome = Workspace::open(folder.path()).unwrap().apply(serde_json::from_value(call).unwrap());
        (outcome.map(|output| output.text), std::fs::read_to_string(folder.path().join("a.css")).unwrap())
    }

    #[test]
    fn an_edit_keeps_line_endings_and_needs_one_match() {
        let edit = |old, all| json!({ "edit": { "path": "./a.css", "old_text": old, "new_text": "x\ny", "all": all } });
        let file = "\u{feff}a\r\nb\r\nb\r\n";
        assert_eq!(check(file, edit("a\nb", json!(null))).1, "\u{feff}x\r\ny\r\nb\r\n");
        assert_eq!(check(file, edit("b", json!("true"))).1, "\u{feff}a\r\nx\r\ny\r\nx\r\ny\r\n");
        for (old, complaint) in [("b", "2 times"), ("c", "is not in"), ("", "is empty")] {
            let (outcome, after) = check(file, edit(old, json!(false)));
            assert!(outcome.unwrap_err().contains(complaint) && after == file);
        }
    }

    #[test]
    fn a_minified_file_is_read_in_parts_and_searched_in_excerpts() {
        let file = "é".repeat(20_000) + "var(--gap)";
        let first = check(&file, json!({ "read": { "path": "a.css" } })).0.unwrap();
        assert!(first.len() < LONGEST_READ + 100 && first.ends_with("line 1 and column 12001.]"));
        let rest = check(&file, json!({ "read": { "path": "a.css", "line": "1", "column": 12001 } })).0;
        assert_eq!(rest.unwrap(), file[LONGEST_READ..]);
        let found = check(&file, json!({ "search": { "pattern": "VAR(--gap" } })).0;
        assert_eq!(found.unwrap(), format!("a.css:1:20001: {}var(--gap)\n", "é".repeat(50)));
    }

    #[test]
    fn listings_are_bounded() {
        let found =
            check(&"a\n".repeat(9000), json!({ "search": { "pattern": "a", "path": "a.css" } })).0.unwrap();
        assert!(found.len() < LONGEST_LISTING + 100 && found.ends_with("with a path.]"));
        assert_eq!(check("", json!({ "list": { "path": "." } })).0.unwrap(), "a.css\n");
    }

    #[test]
    fn only_a_file_that_was_read_whole_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.css"), "a\n".repeat(30_000)).unwrap();
        std::fs::write(folder.path().join("a.png"), b"\x89PNG\0").unwrap();
        let workspace = Workspace::open(folder.path()).unwrap();
        let read =
            |path: &str, line| workspace.apply(Tool::Read { path: path.into(), line, column: 1 }).is_ok();
        let write =
            |path: &str| workspace.apply(Tool::Write { path: path.into(), content: "b".into() }).err();
        assert!(!read("a.png", 1) && write("a.png").is_some());
        for line in [1, 24_001, 12_001] {
            assert!(read("a.css", line) && write("a.css").unwrap().contains("Use edit"));
        }
        assert!(read("a.css", 24_001));
        assert_eq!(["a.css", "new.css", "new.css"].map(write), [None, None, None]);
    }

    #[test]
    fn code_is_found_as_it_stands_before_what_it_matches_as_an_expression() {
        let found = check("var--gap\nvar(--gap)\n", json!({ "search": { "pattern": "var(--gap)" } })).0;
        assert_eq!(found.unwrap(), "a.css:2:1: var(--gap)\na.css:1:1: var--gap\n");
    }

    #[test]
    fn an_edit_leaves_a_stray_carriage_return_alone() {
        let edit = json!({ "edit": { "path": "a.css", "old_text": "a", "new_text": "x" } });
        assert_eq!(check("a\nb\r\r\nc\n", edit).1, "x\nb\r\r\nc\n");
    }
}
