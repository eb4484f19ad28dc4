//! Finds the custom properties, imports and addresses in CSS. The parser skips what is nested over 75 deep.

use std::ops::Range;

use cssparser::{
    AtRuleParser, CowRcStr, DeclarationParser, ParseError, Parser, ParserState, QualifiedRuleParser,
    RuleBodyItemParser, RuleBodyParser, StyleSheetParser, Token, parse_important,
};

use super::sass;
use super::source::{Block, Language, Link, Role};

#[derive(Default)]
pub struct Sheet {
    /// In order. Of custom properties only, unless the sheet was read whole.
    pub declarations: Vec<Declaration>,
    pub reads: Vec<Read>,
    pub urls: Vec<String>,
    imports: Vec<Link>,
}

#[derive(Debug, Clone, Default)]
pub struct Declaration {
    pub property: String,
    /// In the file, without the space and comments around it and without `!important`.
    pub value: Range<usize>,
    pub is_important: bool,
    /// The selectors of the rules around it, outermost first. There are several where rules are nested.
    pub selectors: Vec<String>,
    /// The at-rules around it, outermost first.
    pub conditions: Vec<String>,
}

/// One place where a custom property is read.
pub struct Read {
    pub property: String,
    /// The property whose value reads it, which may be a custom one too. Empty for a style query.
    pub by: String,
    /// The innermost selector around it.
    pub selector: String,
    /// The function that its `var()` stands in, such as `hsl`, in lower case.
    pub inside: Option<String>,
}

impl Read {
    /// Whether an ordinary property takes it as it is.
    pub fn is_plain_use(&self) -> bool {
        self.inside.is_none() && !self.by.starts_with("--")
    }
}

impl Sheet {
    pub fn read(block: &Block) -> Self {
        Self::parse_block(block, false)
    }

    /// With its ordinary declarations too.
    pub fn read_whole(block: &Block) -> Self {
        Self::parse_block(block, true)
    }

    fn parse_block(block: &Block, is_whole: bool) -> Self {
        let mut reader = Reader { offset: block.range.start, is_whole, ..Reader::default() };
        if block.language != Language::Sass {
            return Self::parse_with(block.text(), reader);
        }
        // Its top level is like the inside of a rule: statements that end in a semicolon stand between the rules.
        RuleBodyParser::new(&mut Parser::new(&sass::as_css(block.text())), &mut reader).for_each(drop);
        // Its imports go by the compiler's rules, and its addresses start from the compiled file.
        Self { imports: Vec::new(), urls: Vec::new(), ..reader.sheet }
    }

    /// The `style` attribute whose value is `text[range]`, whole.
    pub fn read_attribute(text: &str, range: Range<usize>) -> Self {
        let mut reader = Reader { offset: range.start, is_whole: true, ..Reader::default() };
        RuleBodyParser::new(&mut Parser::new(&text[range]), &mut reader).for_each(drop);
        reader.sheet
    }

    fn parse(text: &str, offset: usize) -> Self {
        Self::parse_with(text, Reader { offset, ..Reader::default() })
    }

    fn parse_with(text: &str, mut reader: Reader) -> Self {
        StyleSheetParser::new(&mut Parser::new(text), &mut reader).for_each(drop);
        reader.sheet
    }
}

pub(super) fn imports(block: &Block) -> Vec<Link> {
    let text = block.text();
    let is_import = |at: usize| text.get(at..at + 7).is_some_and(|word| word.eq_ignore_ascii_case("@import"));
    if text.match_indices('@').any(|(at, _)| is_import(at)) { Sheet::read(block).imports } else { Vec::new() }
}

/// The addresses in a `style` attribute.
pub(super) fn urls(declarations: &str) -> Vec<String> {
    let mut contents = Contents::default();
    contents.read(&mut Parser::new(declarations), false);
    contents.urls
}

/// Whether `text` can stand as a custom property's value and leave all that is around it as it was.
pub fn is_whole_value(text: &str) -> bool {
    let before = "a{--a:";
    let sheet = Sheet::parse(&format!("{before}{text};--b:0}}"), 0);
    let ends_element = text.contains("</") || text.contains("<!--");
    let mut tokens = Parser::new(text);
    let has_bang = std::iter::from_fn(|| tokens.next().ok().cloned()).any(|token| token == Token::Delim('!'));
    let is_whole = |first: &Declaration| first.value == (before.len()..before.len() + text.len());
    matches!(&sheet.declarations[..], [first, _] if is_whole(first))
        && !ends_element
        && !has_bang
        && !text.contains(char::is_control)
        && Parser::new(text).expect_no_error_token().is_ok()
}

/// The custom property that a value only passes on, as `var(--ink)` and `hsl(var(--ink))` do.
pub fn alias(value: &str) -> Option<String> {
    fn read(input: &mut Parser, may_wrap: bool) -> Parsed<String> {
        let function = input.expect_function()?.to_ascii_lowercase();
        input.parse_nested_block(|inner| match function.as_str() {
            "var" => {
                let property = inner.expect_ident()?.to_string();
                while inner.next().is_ok() {}
                Ok(property)
            }
            "rgb" | "rgba" | "hsl" | "hsla" | "oklch" if may_wrap => read(inner, false),
            _ => Err(ParseError::unexpected_token()),
        })
    }
    Parser::new(value).parse_entirely(|input| read(input, true)).ok()
}

/// Splits `1.5rem` into its number and its unit.
pub fn dimension(text: &str) -> Option<(f64, &str)> {
    let digits = text.trim_end_matches(|letter: char| letter.is_ascii_alphabetic() || letter == '%');
    let number = digits.parse().ok().filter(|number: &f64| number.is_finite())?;
    Some((number, &text[digits.len()..]))
}

#[derive(Default)]
struct Reader {
    sheet: Sheet,
    offset: usize,
    is_whole: bool,
    selectors: Vec<String>,
    conditions: Vec<String>,
}

impl Reader {
    fn note_reads(&mut self, reads: Vec<(String, Option<String>)>, by: &str) {
        for (property, inside) in reads {
            let selector = self.selectors.last().cloned().unwrap_or_default();
            self.sheet.reads.push(Read { property, by: by.to_owned(), selector, inside });
        }
    }
}

type Parsed<T> = Result<T, ParseError<()>>;

impl<'i> DeclarationParser<'i> for Reader {
    type Declaration = ();
    type Error = ();

    fn parse_value(&mut self, name: CowRcStr<'i>, input: &mut Parser<'i>, _: &ParserState) -> Parsed<()> {
        let mut contents = Contents::default();
        let value = contents.read(input, false);
        let is_custom = name.starts_with("--");
        if is_custom || (self.is_whole && !contents.has_rule) {
            self.sheet.declarations.push(Declaration {
                property: if is_custom { name.to_string() } else { name.to_ascii_lowercase() },
                value: self.offset + value.start..self.offset + value.end,
                is_important: contents.is_important,
                selectors: self.selectors.clone(),
                conditions: self.conditions.clone(),
            });
        } else if contents.has_rule {
            // It was a nested rule such as `a:hover { … }`, and is read again as one.
            return Err(ParseError::unexpected_token());
        }
        let by = if name.starts_with("--") { name.to_string() } else { name.to_ascii_lowercase() };
        self.note_reads(contents.reads, &by);
        self.sheet.urls.append(&mut contents.urls);
        Ok(())
    }
}

impl<'i> QualifiedRuleParser<'i> for Reader {
    type Prelude = String;
    type QualifiedRule = ();
    type Error = ();

    fn parse_prelude(&mut self, input: &mut Parser<'i>) -> Parsed<String> {
        Ok(Contents::default().read_text(input))
    }

    fn parse_block(&mut self, selector: String, _: &ParserState, input: &mut Parser<'i>) -> Parsed<()> {
        self.selectors.push(selector);
        RuleBodyParser::new(input, self).for_each(drop);
        self.selectors.pop();
        Ok(())
    }
}

impl<'i> AtRuleParser<'i> for Reader {
    type Prelude = String;
    type AtRule = ();
    type Error = ();

    fn parse_prelude(&mut self, name: CowRcStr<'i>, input: &mut Parser<'i>) -> Parsed<String> {
        let name = name.to_ascii_lowercase();
        let import = if name == "import" { Some(input.expect_url_or_string()?.to_string()) } else { None };
        let mut contents = Contents::default();
        let prelude = contents.read_text(input);
        if let Some(url) = import {
            self.sheet.imports.push(Link { url, role: Role::Code, conditions: import_conditions(&prelude) });
        } else if name == "container" {
            self.note_reads(contents.reads, "");
        }
        Ok(format!("@{name} {prelude}").trim_end().to_owned())
    }

    fn parse_block(&mut self, condition: String, _: &ParserState, input: &mut Parser<'i>) -> Parsed<()> {
        self.conditions.push(condition);
        RuleBodyParser::new(input, self).for_each(drop);
        self.conditions.pop();
        Ok(())
    }
}

impl RuleBodyItemParser<'_, (), ()> for Reader {
    fn parse_declarations(&self) -> bool {
        true
    }

    fn parse_qualified(&self) -> bool {
        true
    }
}

/// What follows an import's address, as in `layer(base) print`.
fn import_conditions(prelude: &str) -> Vec<String> {
    let (layer, media) = match prelude.strip_prefix("layer") {
        Some(rest) if rest.starts_with('(') => (true, rest.split_once(')').map_or("", |(_, media)| media)),
        Some(media) => (true, media),
        None => (false, prelude),
    };
    let media = Some(media.trim()).filter(|media| !media.is_empty()).map(|media| format!("@media {media}"));
    layer.then(|| "@layer".to_owned()).into_iter().chain(media).collect()
}

/// What a value or a prelude holds.
#[derive(Default)]
struct Contents {
    /// Each custom property, and the function around its `var()`.
    reads: Vec<(String, Option<String>)>,
    /// The functions that are open, outermost first.
    functions: Vec<String>,
    urls: Vec<String>,
    is_important: bool,
    has_rule: bool,
}

impl Contents {
    /// Reads to the end, and returns the range from the first token to the last. Where `takes_urls`, a string
    /// is an address.
    fn read(&mut self, input: &mut Parser, takes_urls: bool) -> Range<usize> {
        input.skip_whitespace();
        let start = input.position().byte_index();
        let mut end = start;
        loop {
            self.is_important |= input.try_parse(parse_important).is_ok();
            let Ok(token) = input.next() else { return start..end };
            let depth = self.functions.len();
            let inner_takes_urls = match token {
                Token::Function(name) => {
                    Some(name.eq_ignore_ascii_case("url") || name.ends_with("image-set"))
                }
                Token::ParenthesisBlock | Token::SquareBracketBlock => Some(false),
                _ => None,
            };
            match token {
                Token::Ident(name) if name.starts_with("--") => {
                    let inside = self.functions.iter().rfind(|function| *function != "var");
                    self.reads.push((name.to_string(), inside.cloned()));
                }
                Token::Function(name) => self.functions.push(name.to_ascii_lowercase()),
                Token::UnquotedUrl(url) => self.urls.push(url.to_string()),
                Token::QuotedString(url) if takes_urls => self.urls.push(url.to_string()),
                Token::CurlyBracketBlock => {
                    self.has_rule = true;
                    let _ = input.parse_nested_block(|_| Parsed::Ok(()));
                }
                _ => {}
            }
            if let Some(takes_urls) = inner_takes_urls {
                let _ = input.parse_nested_block(|inner| Parsed::Ok(self.read(inner, takes_urls)));
            }
            self.functions.truncate(depth);
            end = input.position().byte_index();
        }
    }

    /// Reads to the end, and returns the text with each run of white space as one space.
    fn read_text(&mut self, input: &mut Parser) -> String {
        input.skip_whitespace();
        let start = input.position();
        let length = self.read(input, false).len();
        input.slice_from(start)[..length].split_whitespace().collect::<Vec<_>>().join(" ")
    }
}
