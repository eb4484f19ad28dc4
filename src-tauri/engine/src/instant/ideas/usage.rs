//! How much a rule matters, judged by whether the names in its selector occur in the page.

use std::collections::{HashMap, HashSet};

use cssparser::{ParseError, Parser, Token};

use crate::instant::Site;
use crate::instant::styles::Style;
use crate::page::outline::{Element, Outline};
use crate::page::{Language, Page};

/// What a rule counts for when it holds only at times: on hover, once a script adds a class, in the dark.
pub const AT_TIMES: f32 = 0.05;
const STATES: [&str; 9] = [
    "hover",
    "focus",
    "focus-visible",
    "focus-within",
    "active",
    "visited",
    "disabled",
    "checked",
    "selection",
];
/// More pages than this add few names that the first ones lack.
const MOST_OTHER_PAGES: usize = 40;

#[derive(Debug, Clone, Copy, Default)]
pub struct Use {
    /// About how many elements of this page show it.
    pub weight: f32,
    /// It may apply here, or on a page that shares the stylesheet.
    pub is_live: bool,
}

/// Names are spelled as in a selector: `p`, `.card`, `#top`, `[type`, `[type=text`.
pub struct Vocabulary<'a> {
    /// The elements that bear each name, by their places in the page, in order.
    bearers: HashMap<String, Vec<usize>>,
    elsewhere: HashSet<String>,
    script_words: HashSet<&'a str>,
}

impl<'a> Vocabulary<'a> {
    pub fn new(site: Site, page: &'a Page, outline: &Outline) -> Self {
        let mut bearers: HashMap<_, Vec<_>> = HashMap::new();
        for (index, element) in outline.elements.iter().enumerate() {
            names(element).for_each(|name| bearers.entry(name).or_default().push(index));
        }
        // A browser makes these two where the page leaves them out.
        for name in ["html", "body"] {
            bearers.entry(name.to_owned()).or_default().resize(1, usize::MAX);
        }
        let sheets = page.sources.iter().filter(|source| Language::of(&source.path) == Some(Language::Css));
        let pages =
            site.code.iter().filter(|it| *it != site.page && Language::of(it) == Some(Language::Html));
        let sharers = (pages.filter_map(|path| String::from_utf8(site.files.read(path).ok()??).ok()))
            .filter(|text| sheets.clone().any(|sheet| text.contains(sheet.path.name())));
        let mut elsewhere = HashSet::new();
        sharers
            .take(MOST_OTHER_PAGES)
            .for_each(|text| elsewhere.extend(Outline::read(&text).elements.iter().flat_map(names)));

        let scripts = page.blocks.iter().filter(|block| !block.is_style());
        let words = scripts.flat_map(|script| script.text().split([' ', '"', '\'', '`', '\n']));
        Self { bearers, elsewhere, script_words: words.collect() }
    }

    pub fn use_of(&self, style: &Style) -> Use {
        if style.block.is_none() {
            return Use { weight: 1.0, is_live: true };
        }
        let is_under = |words: &str| style.conditions.iter().any(|condition| condition.contains(words));
        if is_under("keyframes") || is_under("@media print") || is_under("@media not all") {
            return Use { weight: 0.0, is_live: is_under("keyframes") };
        }
        let levels = style.selectors.iter().map(|list| self.use_of_list(list));
        let mut found = levels.reduce(Use::both).unwrap_or(Use { weight: 1.0, is_live: true });
        if ["dark", "max-width", "width <"].into_iter().any(is_under) {
            found.weight *= AT_TIMES;
        }
        found
    }

    fn use_of_list(&self, list: &str) -> Use {
        let mut total = Use::default();
        for Demands { names, subject, values, is_state } in demands(list) {
            let is_state = is_state || values.iter().any(|value| !self.bearers.contains_key(value));
            let found = names.iter().map(|name| self.use_of_name(name)).reduce(Use::both);
            let mut found = found.unwrap_or(Use { weight: 1.0, is_live: true });
            if let together @ [_, _, ..] = &names[subject..] {
                found.weight = found.weight.min(self.bearers_of_all(together).max(AT_TIMES));
            }
            total.weight += found.weight * if is_state { AT_TIMES } else { 1.0 };
            total.is_live |= found.is_live;
        }
        total
    }

    fn bearers_of_all(&self, names: &[String]) -> f32 {
        let bearers = |name| self.bearers.get(name).map_or(&[][..], Vec::as_slice);
        let fewest = names.iter().map(bearers).min_by_key(|it| it.len()).unwrap_or_default();
        fewest.iter().filter(|it| names.iter().all(|name| bearers(name).binary_search(it).is_ok())).count()
            as f32
    }

    fn use_of_name(&self, name: &str) -> Use {
        let bare = name.trim_start_matches(['.', '#', '[']);
        match self.bearers.get(name) {
            Some(bearers) => Use { weight: bearers.len() as f32, is_live: true },
            None if self.script_words.contains(bare) => Use { weight: AT_TIMES, is_live: true },
            // Plain elements are a design's foundation, and the next page that is written will have them.
            None => Use { weight: 0.0, is_live: bare == name || self.elsewhere.contains(name) },
        }
    }
}

impl Use {
    fn both(self, other: Self) -> Self {
        Self { weight: self.weight.min(other.weight), is_live: self.is_live && other.is_live }
    }
}

fn names(element: &Element) -> impl Iterator<Item = String> {
    let classes = element.attribute("class").unwrap_or_default().split_whitespace();
    (classes.map(|class| format!(".{class}")))
        .chain(element.attribute("id").map(|id| format!("#{id}")))
        .chain(element.attributes.iter().map(|attribute| format!("[{}", attribute.name)))
        .chain(element.attributes.iter().map(|it| format!("[{}={}", it.name, it.value)))
        .chain([element.name.clone()])
}

/// What one selector needs in order to match. What is inside `:not()` and its like is never needed.
#[derive(Default)]
struct Demands {
    names: Vec<String>,
    /// Where in `names` those of the element that is styled begin. The earlier ones are of elements around it.
    subject: usize,
    values: Vec<String>,
    is_state: bool,
}

fn demands(list: &str) -> Vec<Demands> {
    let (mut parser, mut all, mut one) = (Parser::new(list), Vec::new(), Demands::default());
    let mut previous = Token::Comma;
    while let Ok(token) = parser.next_including_whitespace().cloned() {
        if matches!(previous, Token::WhiteSpace(_) | Token::Delim('>' | '+' | '~')) && token != Token::Comma {
            one.subject = one.names.len();
        }
        match (&previous, &token) {
            (_, Token::Comma) => all.push(std::mem::take(&mut one)),
            (Token::Delim('.'), Token::Ident(class)) => one.names.push(format!(".{class}")),
            (Token::Colon, Token::Ident(state)) => one.is_state |= STATES.contains(&state.as_ref()),
            (_, Token::Ident(element)) => one.names.push(element.to_ascii_lowercase()),
            (_, Token::IDHash(id)) => one.names.push(format!("#{id}")),
            (_, Token::SquareBracketBlock) => {
                let _ = parser.parse_nested_block(|inner| {
                    let name = inner.expect_ident()?.to_ascii_lowercase();
                    one.names.push(format!("[{name}"));
                    inner.expect_delim('=')?;
                    // A script may set any value, so one that is not there only makes the rule a state.
                    one.values.push(format!("[{name}={}", inner.expect_ident_or_string()?));
                    Ok::<_, ParseError<()>>(())
                });
            }
            _ => {}
        }
        previous = token;
    }
    all.push(one);
    all
}
