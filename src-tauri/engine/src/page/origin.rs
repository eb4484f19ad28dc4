//! Signs that a file is not written by hand in this project.

use super::Source;
use crate::model::{Files, ProjectPath};

/// Marks the text that is read in place of a generated file.
pub(super) const STAND_IN: &str = "Stands for what the build makes of these sources";

/// Whether it is a copy of a package's file, which an update would replace.
pub fn is_library(source: &Source) -> bool {
    let is_shelf = |part: &str| matches!(part, "vendor" | "vendors" | "node_modules" | "bower_components");
    let has_licence = || source.text.chars().take(200).collect::<String>().contains("/*!");
    source.path.as_str().split('/').any(is_shelf) || (source.path.name().contains(".min.") && has_licence())
}

/// Whether a build writes it, and would erase an edit.
pub fn is_compiled(source: &Source, files: &dyn Files) -> bool {
    ["# sourceMappingURL=", "! tailwindcss v"].iter().any(|mark| source.text.contains(mark))
        || is_stand_in(source)
        || has_source(&source.path, files)
}

/// Whether its text is not the file's own, but a list of what the file is built from.
pub fn is_stand_in(source: &Source) -> bool {
    source.text.contains(STAND_IN)
}

/// Templates often ship `css/main.css` with `scss/main.scss` and no source map.
fn has_source(stylesheet: &ProjectPath, files: &dyn Files) -> bool {
    let Some(name) = stylesheet.as_str().strip_suffix(".css") else { return false };
    let stem = name.strip_suffix(".min").unwrap_or(name);
    let in_sass = ["css/", "scss/", "sass/"].map(|folder| stem.replace("css/", folder) + ".scss");
    let beside = ["css", "sass", "less"].map(|extension| format!("{stem}.{extension}"));
    let mut sources = in_sass.into_iter().chain(beside).filter_map(|source| ProjectPath::new(source).ok());
    sources.any(|source| source != *stylesheet && matches!(files.read(&source), Ok(Some(_))))
}
