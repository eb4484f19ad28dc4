//! The only way out to the terminal. Whatever passes through is made plain text first, so that nothing a
//! person, a file or an agent wrote can move the cursor, set the title or fake a line.

mod live;

use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::Style;
pub use live::Live;
use serde::Serialize;
use terminal_size::{Height, Width, terminal_size_of};
use textwrap::core::display_width;

/// Where a clipped line ends in a pipe, so that one minified file does not fill a log.
const WIDEST_CLIPPED: usize = 200;

pub mod style {
    use anstyle::{AnsiColor, Style};

    pub const PLAIN: Style = Style::new();
    pub const STRONG: Style = Style::new().bold();
    pub const QUIET: Style = Style::new().dimmed();
    pub const ACCENT: Style = AnsiColor::Blue.on_default();
    pub const RULE: Style = ACCENT.dimmed();
    pub const GOOD: Style = AnsiColor::Green.on_default();
    pub const NOTICE: Style = AnsiColor::Yellow.on_default();
    pub const BAD: Style = AnsiColor::Red.on_default();
}

pub fn print(lines: &[Line]) -> io::Result<()> {
    Stream::Output.write(&Stream::Output.render(lines))
}

pub fn print_aside(lines: &[Line]) {
    let _ = Stream::Aside.write(&Stream::Aside.render(lines));
}

/// One value on one line. JSON's own escapes stop at U+001F, so the other controls are escaped here.
pub fn print_json(value: &impl Serialize) -> io::Result<()> {
    let json = serde_json::to_string(value)?;
    writeln!(io::stdout(), "{}", replace_controls(&json, |control| format!("\\u{:04x}", u32::from(control))))
}

#[derive(Clone, Copy)]
pub enum Stream {
    Output,
    /// Standard error, for progress and errors. A failure to write there has nowhere to be reported.
    Aside,
}

impl Stream {
    /// Colour follows the stream, `NO_COLOR` and `CLICOLOR_FORCE`. Only a terminal has a width to wrap at.
    fn render(self, lines: &[Line]) -> String {
        let width = self.size().map(|(Width(columns), _)| usize::from(columns));
        let text: String = lines.iter().map(|line| line.render(width) + "\n").collect();
        let colour = match self {
            Self::Output => AutoStream::choice(&io::stdout()),
            Self::Aside => AutoStream::choice(&io::stderr()),
        };
        if colour == ColorChoice::Never { anstream::adapter::strip_str(&text).to_string() } else { text }
    }

    fn size(self) -> Option<(Width, Height)> {
        match self {
            Self::Output => terminal_size_of(io::stdout()),
            Self::Aside => terminal_size_of(io::stderr()),
        }
    }

    fn write(self, text: &str) -> io::Result<()> {
        match self {
            Self::Output => io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()),
            Self::Aside => io::stderr().write_all(text.as_bytes()).or(Ok(())),
        }
    }
}

/// Styled text that stays on one line, unless the terminal is too narrow for it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    styled: String,
    overflow: Overflow,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Overflow {
    /// For code and commands, so that they can be copied.
    #[default]
    Whole,
    /// It continues at this column.
    WrapAt(usize),
    Clip,
}

impl Line {
    pub fn prose() -> Self {
        Self::default().wrapping_here()
    }

    pub fn with(mut self, style: Style, text: impl std::fmt::Display) -> Self {
        let text = replace_controls(&text.to_string(), |control| control.escape_default().to_string());
        self.styled += &format!("{style}{text}{style:#}");
        self
    }

    pub fn plain(self, text: impl std::fmt::Display) -> Self {
        self.with(style::PLAIN, text)
    }

    pub fn then(mut self, rest: &Line) -> Self {
        self.styled += &rest.styled;
        self
    }

    pub fn wrapping_here(self) -> Self {
        Self { overflow: Overflow::WrapAt(self.width()), ..self }
    }

    pub fn clipped(self) -> Self {
        Self { overflow: Overflow::Clip, ..self }
    }

    pub fn moved_in(&self, columns: usize) -> Self {
        let overflow = match self.overflow {
            Overflow::WrapAt(column) => Overflow::WrapAt(column + columns),
            other => other,
        };
        let margin = " ".repeat(if self.styled.is_empty() { 0 } else { columns });
        Self { styled: margin + &self.styled, overflow }
    }

    fn width(&self) -> usize {
        display_width(&self.styled)
    }

    fn render(&self, width: Option<usize>) -> String {
        let (width, column) = match (self.overflow, width) {
            (Overflow::WrapAt(column), Some(width)) => (width, column),
            (Overflow::Clip, _) => {
                return console::truncate_str(&self.styled, width.unwrap_or(WIDEST_CLIPPED), "…")
                    .into_owned();
            }
            _ => return self.styled.clone(),
        };
        let indent = " ".repeat(if column < width * 2 / 3 { column } else { 2 });
        let options = textwrap::Options::new(width)
            .subsequent_indent(&indent)
            .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit)
            .word_separator(textwrap::WordSeparator::AsciiSpace)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        textwrap::fill(&self.styled, options)
    }
}

/// Aligns cells in columns. The last column is the one that wraps.
pub fn table<const COLUMNS: usize>(rows: impl IntoIterator<Item = [Line; COLUMNS]>) -> Vec<Line> {
    let rows: Vec<_> = rows.into_iter().collect();
    let widths: [usize; COLUMNS] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    let join = |row: &[Line; COLUMNS]| {
        let (last, first) = row.split_last()?;
        let line = first.iter().zip(widths).fold(Line::default(), |line, (cell, width)| {
            line.then(cell).plain(" ".repeat(width - cell.width() + 2))
        });
        Some(line.wrapping_here().then(last))
    };
    rows.iter().filter_map(join).collect()
}

/// Besides escape codes, the marks that reorder text can make a diff say something that it does not.
fn replace_controls(text: &str, spell: impl Fn(char) -> String) -> String {
    let mut plain = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if reorders || (character.is_control() && character != '\t') {
            plain += &spell(character);
        } else {
            plain.push(character);
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_are_spelled_out() {
        let line = Line::default().plain("a\u{1b}[2J\r\n\u{9b}\u{202e}\tgröße");
        assert_eq!(line.render(None), "a\\u{1b}[2J\\r\\n\\u{9b}\\u{202e}\tgröße");
    }

    #[test]
    fn a_table_aligns_wide_letters_and_wraps_its_last_column() {
        let rows = [["余白", "room between the sections"], ["air", "short"]];
        let lines = table(rows.map(|row| row.map(|cell| Line::default().plain(cell))));
        let shown: Vec<_> = lines.iter().map(|line| line.render(Some(20))).collect();
        assert_eq!(shown, ["余白  room between\n      the sections", "air   short"]);
    }

    #[test]
    fn code_is_never_wrapped() {
        let command = "fettle jobs resolve 3f2a merge";
        assert_eq!(Line::default().plain(command).render(Some(10)), command);
    }
}
