//! Output that grows, with a few rows at its foot that are drawn again as things change.

use std::io::{self, IsTerminal};

use terminal_size::{Height, Width};

use super::{Line, Stream};

/// With the terminal's own wrapping off, a row is one row whatever is in it, and can be found again.
const WRAPPING_OFF: &str = "\x1b[?7l";
const WRAPPING_ON: &str = "\x1b[?7h";
/// Row by row, since some terminals take erasing from the top as a reason to keep the screen in their history.
const ERASE_ROW: &str = "\r\x1b[2K";
const UP: &str = "\x1b[A";

/// A pipe gets only the lines that stay. Dropping it erases the foot.
pub struct Live {
    stream: Stream,
    foot_rows: usize,
}

impl Live {
    pub fn on(stream: Stream) -> Self {
        Self { stream, foot_rows: 0 }
    }

    pub fn can_redraw(&self) -> bool {
        let is_terminal = match self.stream {
            Stream::Output => io::stdout().is_terminal(),
            Stream::Aside => io::stderr().is_terminal(),
        };
        is_terminal && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
    }

    /// Adds `lines` for good, and puts `foot` in the place of the last one. It is one write, so nothing flickers.
    pub fn show(&mut self, lines: &[Line], foot: &[Line]) -> io::Result<()> {
        let mut text = match std::mem::take(&mut self.foot_rows) {
            0 => String::new(),
            rows => vec![ERASE_ROW; rows + 1].join(UP),
        };
        text += &self.stream.render(lines);
        if self.can_redraw() && !foot.is_empty() {
            let (_, Height(height)) = self.stream.size().unwrap_or((Width(80), Height(24)));
            let foot = self.stream.render(foot);
            let rows: Vec<&str> = foot.split_inclusive('\n').collect();
            // Rows that scroll off the top are out of the cursor's reach.
            self.foot_rows = rows.len().min(usize::from(height).saturating_sub(1));
            text += &[WRAPPING_OFF, &rows[rows.len() - self.foot_rows..].concat(), WRAPPING_ON].concat();
        }
        self.stream.write(&text)
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        let _ = self.show(&[], &[]);
    }
}
