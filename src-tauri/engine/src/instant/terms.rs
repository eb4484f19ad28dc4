//! A CSS value as a tree of terms, each with its place in the file.

use std::ops::Range;

use cssparser::{ParseError, Parser, Token};

use crate::page::css;

#[derive(Debug, Clone)]
pub struct Term {
    pub range: Range<usize>,
    pub form: Form,
}

#[derive(Debug, Clone)]
pub enum Form {
    /// With its unit in lower case, which may be `%` or nothing.
    Number(f64, String),
    /// In lower case, unless it names a custom property.
    Word(String),
    Hash,
    Sign(char),
    /// Plain brackets are a function with no name.
    Function(String, Vec<Term>),
    Other,
}

/// The terms of `text[range]`.
pub fn read(text: &str, range: Range<usize>) -> Vec<Term> {
    read_level(&mut Parser::new(&text[range.clone()]), range.start)
}

fn read_level(parser: &mut Parser, offset: usize) -> Vec<Term> {
    let mut terms = Vec::new();
    loop {
        parser.skip_whitespace();
        let start = parser.position();
        let Ok(token) = parser.next().cloned() else { return terms };
        let mut inside = || {
            let read = parser.parse_nested_block(|inner| Ok::<_, ParseError<()>>(read_level(inner, offset)));
            read.unwrap_or_default()
        };
        let form = match token {
            Token::Function(name) => Form::Function(name.to_ascii_lowercase(), inside()),
            Token::ParenthesisBlock => Form::Function(String::new(), inside()),
            Token::SquareBracketBlock | Token::CurlyBracketBlock => {
                inside();
                Form::Other
            }
            // The tokenizer's own numbers have too few digits to be written back.
            Token::Number { .. } | Token::Percentage { .. } | Token::Dimension { .. } => {
                css::dimension(parser.slice_from(start))
                    .map_or(Form::Other, |(number, unit)| Form::Number(number, unit.to_ascii_lowercase()))
            }
            Token::Ident(name) if name.starts_with("--") => Form::Word(name.to_string()),
            Token::Ident(name) => Form::Word(name.to_ascii_lowercase()),
            Token::Hash(_) | Token::IDHash(_) => Form::Hash,
            Token::Comma => Form::Sign(','),
            Token::Delim(sign) => Form::Sign(sign),
            _ => Form::Other,
        };
        terms
            .push(Term { range: offset + start.byte_index()..offset + parser.position().byte_index(), form });
    }
}

impl Term {
    pub fn word(&self) -> Option<&str> {
        if let Form::Word(word) = &self.form { Some(word) } else { None }
    }

    pub fn function(&self) -> Option<(&str, &[Term])> {
        if let Form::Function(name, arguments) = &self.form { Some((name, arguments)) } else { None }
    }

    /// The custom property, where this is a `var()`.
    pub fn variable(&self) -> Option<&str> {
        self.function().filter(|(name, _)| *name == "var")?.1.first()?.word()
    }

    pub fn is_sign(&self, sign: char) -> bool {
        matches!(self.form, Form::Sign(own) if own == sign)
    }
}

/// Every term, however deep, with a function before its arguments.
pub fn descend(terms: &[Term]) -> impl Iterator<Item = &Term> {
    let mut pending: Vec<&Term> = terms.iter().rev().collect();
    std::iter::from_fn(move || {
        let term = pending.pop()?;
        pending.extend(term.function().into_iter().flat_map(|(_, arguments)| arguments.iter().rev()));
        Some(term)
    })
}

/// From the first term to the last.
pub fn span(terms: &[Term]) -> Option<Range<usize>> {
    Some(terms.first()?.range.start..terms.last()?.range.end)
}

/// A number with no more than `decimals` decimals, and no zeros at its end.
pub fn decimal(number: f64, decimals: i32) -> String {
    let scale = 10_f64.powi(decimals);
    // Adding zero turns −0 into 0.
    ((number * scale).round() / scale + 0.0).to_string()
}
