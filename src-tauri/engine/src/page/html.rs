//! Finds the scripts, styles and links in HTML.

use std::ops::Range;

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::css;
use super::source::{Code, Language, Link, Part, Role};

/// The types of script that run once the page has been read.
const DEFERRED: [&str; 3] = ["module", "text/babel", "text/jsx"];

#[derive(Default)]
pub struct Markup {
    pub(super) parts: Vec<Part>,
    /// What `<base href>` says.
    pub base: Option<String>,
    pub styled_attributes: Vec<String>,
    pub component_props: Option<Range<usize>>,
    pub bundled_page: Option<Range<usize>>,
}

pub fn read(text: &str, language: Language, is_astro: bool) -> Markup {
    let mut reader =
        Reader { text, language, is_astro, markup: Markup::default(), open: None, templates: 0, svgs: 0 };
    let front = front_matter(text).filter(|_| is_astro);
    let mut start = Some(front.as_ref().map_or(0, |range| range.end));
    let code =
        |range| Code { range, language: Language::TypeScript, conditions: Vec::new(), is_deferred: true };
    reader.markup.parts.extend(front.map(code).map(Part::Code));
    while let Some(offset) = start {
        start = reader.read_from(offset);
    }
    reader.close(text.len());
    reader.markup
}

/// The script between the two `---` lines at the top.
fn front_matter(text: &str) -> Option<Range<usize>> {
    let rest = text.trim_start_matches('\u{feff}').trim_start().strip_prefix("---")?;
    let start = text.len() - rest.len();
    Some(start..start + rest.find("\n---")? + 1)
}

struct Reader<'a> {
    text: &'a str,
    language: Language,
    is_astro: bool,
    markup: Markup,
    /// The script or style whose end tag is still to come.
    open: Option<Code>,
    /// How many of each are open. What is in a template does nothing until a script copies it out.
    templates: usize,
    svgs: usize,
}

impl Reader<'_> {
    /// Returns where to go on, if it stopped early. The tokenizer builds no tree, so it would take all that
    /// follows an icon's `<title/>` for that title's text; it is started afresh behind such a tag.
    fn read_from(&mut self, offset: usize) -> Option<usize> {
        let mut emitter = DefaultEmitter::<usize>::new_with_span();
        emitter.naively_switch_states(true);
        for token in Tokenizer::new_with_emitter(&self.text[offset..], emitter).flatten() {
            match token {
                Token::StartTag(tag) => {
                    let end = offset + tag.span.end;
                    let is_empty =
                        tag.self_closing && (self.svgs > 0 || self.language == Language::Component);
                    self.start(&tag, end, is_empty);
                    self.note_component(&tag, offset);
                    if is_empty && html5gum::naive_next_state(&tag.name).is_some() {
                        self.close(end);
                        return Some(end);
                    }
                }
                Token::EndTag(tag) => match tag.name.as_slice() {
                    b"template" => self.templates = self.templates.saturating_sub(1),
                    b"svg" => self.svgs = self.svgs.saturating_sub(1),
                    _ => self.close(offset + tag.span.start),
                },
                _ => {}
            }
        }
        None
    }

    fn start(&mut self, tag: &StartTag<usize>, end: usize, is_empty: bool) {
        let values = tag.attributes.values().map(|value| String::from_utf8_lossy(&value.value));
        self.markup.styled_attributes.extend(values.filter(|value| value.contains("(--")).map(String::from));
        self.markup.parts.extend(assets(tag).into_iter().map(|url| Part::Link(Link::new(url, Role::Asset))));

        // Astro compiles a script that has no attributes as a TypeScript module.
        let is_compiled = self.is_astro && tag.attributes.is_empty();
        let is_deferred =
            is_compiled || keyword(tag, "type").is_some_and(|kind| DEFERRED.contains(&kind.as_str()));
        let code = |language| Code { range: end..end, language, conditions: conditions(tag), is_deferred };
        let lang = keyword(tag, "lang").filter(|_| self.language == Language::Component);
        match tag.name.as_slice() {
            b"template" if !is_empty => self.templates += 1,
            b"svg" if !tag.self_closing => self.svgs += 1,
            _ if self.templates > 0 => {}
            b"base" if self.markup.base.is_none() => self.markup.base = attribute(tag, "href"),
            b"script" => match (script_language(tag), attribute(tag, "src")) {
                (Some(_), Some(url)) => self.markup.parts.push(Part::Link(Link::new(url, Role::Code))),
                (Some(_), None) if is_compiled => self.open = Some(code(Language::TypeScript)),
                (Some(language), None) => self.open = lang.map_or(Some(language), named).map(code),
                (None, _) => {}
            },
            b"style" if keyword(tag, "type").is_none_or(|kind| kind.is_empty() || kind.ends_with("css")) => {
                self.open = lang.map_or(Some(Language::Css), named).map(code);
            }
            b"link" => self.markup.parts.extend(link(tag).map(Part::Link)),
            _ => {}
        }
    }

    /// The runtime takes the first script of each kind.
    fn note_component(&mut self, tag: &StartTag<usize>, offset: usize) {
        if tag.name.as_slice() != b"script" || self.templates > 0 {
            return;
        }
        if self.markup.component_props.is_none() && attribute(tag, "data-dc-script").is_some() {
            let props = tag.attributes.get(b"data-props".as_slice());
            self.markup.component_props =
                props.and_then(|it| quoted_value(self.text, offset + it.span.start));
        }
        if self.markup.bundled_page.is_none()
            && keyword(tag, "type").is_some_and(|it| it == "__bundler/template")
        {
            let start = offset + tag.span.end;
            let length = self.text.get(start..).and_then(|rest| rest.to_ascii_lowercase().find("</script"));
            self.markup.bundled_page = length.map(|length| start..start + length);
        }
    }

    fn close(&mut self, end: usize) {
        if let Some(code) = self.open.take().filter(|code| self.text.get(code.range.start..end).is_some()) {
            self.markup.parts.push(Part::Code(Code { range: code.range.start..end, ..code }));
        }
    }
}

/// What is between the quotes of the attribute whose name starts at `start`.
fn quoted_value(text: &str, start: usize) -> Option<Range<usize>> {
    let after_name = text.get(start..)?.trim_start_matches(|it: char| it.is_alphanumeric() || it == '-');
    let value = after_name.trim_start().strip_prefix('=')?.trim_start();
    let quote = value.chars().next().filter(|first| matches!(first, '"' | '\''))?;
    let inside = text.len() - value.len() + 1;
    Some(inside..inside + text[inside..].find(quote)?)
}

fn named(lang: String) -> Option<Language> {
    Language::named(&lang).filter(|language| *language != Language::IndentedStyle)
}

/// `None` for data, such as JSON or a template.
fn script_language(tag: &StartTag<usize>) -> Option<Language> {
    match keyword(tag, "type").unwrap_or_default().as_str() {
        kind if kind.is_empty() || DEFERRED.contains(&kind) => Some(Language::JavaScript),
        kind if kind.ends_with("javascript") || kind.ends_with("ecmascript") => Some(Language::JavaScript),
        _ => None,
    }
}

fn link(tag: &StartTag<usize>) -> Option<Link> {
    // A preloaded stylesheet is there to be switched on by its `onload`.
    let is_style = has_relation(tag, "stylesheet") || keyword(tag, "as").is_some_and(|kind| kind == "style");
    let is_asset = ["icon", "apple-touch-icon", "manifest", "preload", "modulepreload"]
        .iter()
        .any(|relation| has_relation(tag, relation));
    let role = if is_style { Role::Code } else { is_asset.then_some(Role::Asset)? };
    Some(Link { url: attribute(tag, "href")?, role, conditions: conditions(tag) })
}

fn assets(tag: &StartTag<usize>) -> Vec<String> {
    let names: &[&str] = match tag.name.as_slice() {
        b"script" => &[],
        b"use" | b"image" => &["href", "xlink:href"],
        b"object" => &["data"],
        _ => &["src", "poster", "data-src"],
    };
    let mut urls: Vec<String> = names.iter().filter_map(|name| attribute(tag, name)).collect();
    if let Some(set) = attribute(tag, "srcset").filter(|set| !set.contains("data:")) {
        urls.extend(set.split(',').filter_map(|choice| choice.split_whitespace().next()).map(String::from));
    }
    urls.extend(attribute(tag, "style").iter().flat_map(|style| css::urls(style)));
    urls
}

fn conditions(tag: &StartTag<usize>) -> Vec<String> {
    if has_relation(tag, "alternate") || attribute(tag, "disabled").is_some() {
        return vec!["@media not all".to_owned()];
    }
    let media = keyword(tag, "media").filter(|media| !media.is_empty());
    media.map(|media| format!("@media {media}")).into_iter().collect()
}

fn has_relation(tag: &StartTag<usize>, relation: &str) -> bool {
    keyword(tag, "rel").is_some_and(|rel| rel.split_whitespace().any(|word| word == relation))
}

fn keyword(tag: &StartTag<usize>, name: &str) -> Option<String> {
    attribute(tag, name).map(|value| value.trim().to_ascii_lowercase())
}

fn attribute(tag: &StartTag<usize>, name: &str) -> Option<String> {
    tag.attributes.get(name.as_bytes()).map(|value| String::from_utf8_lossy(&value.value).into_owned())
}
