//! The project's own instructions to agents. Confined, a runner does not read them all by itself.

use std::path::Path;

use super::{Opening, Session};

const FILES: [&str; 3] = ["AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md"];

impl Opening<'_> {
    /// A session that is resumed has them already, as they are now.
    pub fn add_guidance(&mut self, read_by_runner: &[&str]) {
        if !matches!(self.session, Session::Resumed { .. }) {
            self.prompt.user = with_guidance(&self.prompt.user, self.folder, read_by_runner);
        }
    }
}

/// `request`, after those instructions that the runner does not find alone.
pub fn with_guidance(request: &str, folder: &Path, read_by_runner: &[&str]) -> String {
    // One file is often a link to another, or a copy of it.
    let mut seen: Vec<String> = read_by_runner.iter().filter_map(|name| read_inside(folder, name)).collect();
    let mut message = String::new();
    for name in FILES {
        if let Some(text) = read_inside(folder, name).filter(|text| !seen.contains(text)) {
            message +=
                &format!("<project-instructions file=\"{name}\">\n{text}\n</project-instructions>\n\n");
            seen.push(text);
        }
    }
    message + request
}

/// A link that leaves the folder is not followed: it could send any of the user's files to the model.
fn read_inside(folder: &Path, name: &str) -> Option<String> {
    let file =
        folder.join(name).canonicalize().ok().filter(|file| file.starts_with(folder) && file.is_file())?;
    let bytes = std::fs::read(file).ok()?;
    Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_owned())
}
