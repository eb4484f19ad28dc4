//! The two things that Instant ideas adds: a `:root` rule with the knobs' properties, and the call.

use std::sync::Arc;

use cssparser::{Parser, Token};

use crate::instant::edits::Edits;
use crate::knobs::FUNCTION;
use crate::page::outline::Outline;
use crate::page::{Block, Source};

/// `home` is where the rule goes. Without one, it gets a `<style>` of its own.
pub fn declare(
    edits: &mut Edits,
    (page, outline): (&Arc<Source>, &Outline),
    home: Option<&Block>,
    declarations: &[String],
    entries: &[String],
) {
    let mut elements = Vec::new();
    if !declarations.is_empty() {
        let rule = nest(":root {", declarations, "}");
        match home {
            Some(block) => add_rule(edits, block, &rule),
            None => elements = nest("<style>", &rule, "</style>"),
        }
    }
    elements.extend(nest("<script>", &nest(&format!("{FUNCTION}({{"), entries, "});"), "</script>"));

    // A minifier may drop `</head>`, and an element at the end of the body would take another's `:last-child`.
    let body = outline.elements.iter().find(|element| element.name == "body").map(|body| body.range.start);
    let end = outline.head_end.into_iter().chain(body).min().unwrap_or(page.text.len());
    let before = page.text[..end].trim_end();
    let last_line = before.rsplit('\n').next().unwrap_or_default();
    let text = lay_out(&elements, &page.text, indent_of(last_line));
    edits.replace(page, before.len()..before.len(), text);
}

fn add_rule(edits: &mut Edits, block: &Block, rule: &[String]) {
    let (text, at) = (block.text(), preamble_length(block.text()));
    let next_line = text[at..].lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let is_file = block.range.end == block.source.text.len();
    let mut added = lay_out(rule, &block.source.text, if is_file { "" } else { indent_of(next_line) });
    if is_file {
        let ending = line_ending(text);
        added = if at == 0 {
            format!("{}{ending}{ending}", added.trim_start())
        } else {
            format!("{ending}{added}")
        };
    }
    edits.replace(&block.source, block.range.start + at..block.range.start + at, added);
}

/// What must stay first: `@charset`, `@import` and their like, or else a licence.
fn preamble_length(text: &str) -> usize {
    let (mut parser, mut length) = (Parser::new(text), 0);
    while let Ok(token) = parser.next_including_whitespace_and_comments().cloned() {
        let at = parser.position().byte_index();
        match token {
            Token::Semicolon => length = at,
            Token::Comment(_) if length == 0 && text[..at].starts_with("/*!") => length = at,
            Token::CurlyBracketBlock => break,
            _ => {}
        }
    }
    length
}

/// One level of indentation is a tab until the lines are laid out.
fn nest(opening: &str, lines: &[String], closing: &str) -> Vec<String> {
    let inside = lines.iter().map(|line| format!("\t{line}"));
    [opening.to_owned()].into_iter().chain(inside).chain([closing.to_owned()]).collect()
}

/// Each line after a line break, in the file's own conventions.
fn lay_out(lines: &[String], file: &str, indent: &str) -> String {
    let step = if file.contains("\n\t") { "\t" } else { "  " };
    let ending = line_ending(file);
    lines.iter().flat_map(|line| [ending.to_owned(), indent.to_owned(), line.replace('\t', step)]).collect()
}

fn line_ending(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
