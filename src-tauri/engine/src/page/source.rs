//! One file, cut into its scripts, its styles and its links.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::{html, links, template};
use crate::model::ProjectPath;

pub struct Source {
    pub path: ProjectPath,
    pub text: String,
    /// Where this is false, the file can be read but not edited: ranges in `text` are not ranges in its bytes.
    pub is_utf8: bool,
    /// The attribute values that may read a custom property, as in `style="gap: var(--air)"`.
    pub styled_attributes: Vec<String>,
    /// Where the value of a Design Component's `data-props` is written.
    pub component_props: Option<Range<usize>>,
    /// Where a standalone export holds its page, as a JSON string.
    pub bundled_page: Option<Range<usize>>,
    pub(super) parts: Vec<Part>,
    base: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Language {
    Html,
    /// HTML-like source that a build turns into a page.
    Component,
    /// HTML with the tags of a template engine in it.
    Template,
    Pug,
    Css,
    /// SCSS, and Less, which reads alike.
    Sass,
    /// Indented Sass and Stylus, which are searched but not parsed.
    IndentedStyle,
    /// With or without JSX.
    JavaScript,
    TypeScript,
    Tsx,
}

/// One script or stylesheet: a whole file, or the inside of one element.
#[derive(Clone)]
pub struct Block {
    pub source: Arc<Source>,
    pub range: Range<usize>,
    pub language: Language,
    /// What the way in which it is loaded makes it depend on, written as at-rules: `@media print`.
    pub conditions: Vec<String>,
    /// It is a `<script type="module">` or the like, which runs after the plain scripts below it.
    pub is_deferred: bool,
}

pub(super) enum Part {
    Code(Code),
    Link(Link),
}

pub(super) struct Code {
    pub range: Range<usize>,
    pub language: Language,
    pub conditions: Vec<String>,
    pub is_deferred: bool,
}

#[derive(Clone)]
pub(super) struct Link {
    pub url: String,
    pub role: Role,
    pub conditions: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// A script or a stylesheet, by its address.
    Code,
    /// What an `import` names, which a bundler lets go without its extension.
    Module,
    /// A module that a framework loads unasked, if it is there.
    Implied,
    /// Anything that holds no code of this page's, such as an image or a frame.
    Asset,
}

impl Source {
    pub fn new(path: &ProjectPath, bytes: &[u8]) -> Arc<Self> {
        let text = String::from_utf8_lossy(bytes);
        let mut markup = match Language::of(path) {
            None | Some(Language::IndentedStyle) => html::Markup::default(),
            Some(Language::Template) => template::read(&text),
            Some(Language::Pug) => template::read_pug(&text),
            Some(language @ (Language::Html | Language::Component)) => {
                html::read(&text, language, path.extension() == "astro")
            }
            Some(language) => {
                let start = text.len() - text.trim_start_matches('\u{feff}').len();
                let code =
                    Code { range: start..text.len(), language, conditions: Vec::new(), is_deferred: false };
                html::Markup { parts: vec![Part::Code(code)], ..Default::default() }
            }
        };
        // What a compiler does with a variable or an argument is not followed, so any mention may be a use.
        if Language::of(path).is_some_and(Language::is_compiled) {
            let uses =
                text.lines().filter(|line| line.contains("(--") && !line.trim_start().starts_with("//"));
            markup.styled_attributes.extend(uses.map(String::from));
        }
        Arc::new(Self {
            path: path.clone(),
            is_utf8: matches!(text, Cow::Borrowed(_)),
            text: text.into_owned(),
            styled_attributes: markup.styled_attributes,
            component_props: markup.component_props,
            bundled_page: markup.bundled_page,
            parts: markup.parts,
            base: markup.base,
        })
    }

    /// The scripts and styles that are written in this file itself.
    pub fn blocks(self: &Arc<Self>) -> impl Iterator<Item = Block> {
        self.parts.iter().filter_map(|part| match part {
            Part::Code(code) => Some(Block::new(self, code, &[])),
            Part::Link(_) => None,
        })
    }

    /// Names a position in a sentence: "index.html, line 12".
    pub fn place(&self, offset: usize) -> String {
        let breaks = self.text.bytes().take(offset).filter(|byte| *byte == b'\n').count();
        format!("{}, line {}", self.path, breaks + 1)
    }

    pub fn resolve(&self, url: &str) -> Option<ProjectPath> {
        links::resolve(&self.path, self.base.as_deref(), url)
    }
}

impl Language {
    pub fn of(path: &ProjectPath) -> Option<Self> {
        Self::named(&path.extension())
    }

    pub fn may_have_types(self) -> bool {
        matches!(self, Self::Component | Self::JavaScript | Self::TypeScript | Self::Tsx)
    }

    fn is_compiled(self) -> bool {
        matches!(self, Self::Template | Self::Pug | Self::Sass | Self::IndentedStyle)
    }

    /// By a file's extension or an element's `lang`.
    pub(super) fn named(name: &str) -> Option<Self> {
        match name {
            "html" | "htm" => Some(Self::Html),
            "vue" | "svelte" | "astro" => Some(Self::Component),
            "njk" | "liquid" | "hbs" | "handlebars" | "mustache" | "ejs" | "twig" | "webc" => {
                Some(Self::Template)
            }
            "pug" | "jade" => Some(Self::Pug),
            "css" | "postcss" => Some(Self::Css),
            "scss" | "less" => Some(Self::Sass),
            "sass" | "styl" => Some(Self::IndentedStyle),
            "js" | "mjs" | "cjs" | "jsx" => Some(Self::JavaScript),
            "ts" | "mts" | "cts" | "typescript" => Some(Self::TypeScript),
            "tsx" => Some(Self::Tsx),
            _ => None,
        }
    }
}

impl Block {
    pub(super) fn new(source: &Arc<Source>, code: &Code, outer: &[String]) -> Self {
        let conditions = [outer, &code.conditions].concat();
        Self {
            source: source.clone(),
            range: code.range.clone(),
            language: code.language,
            conditions,
            is_deferred: code.is_deferred,
        }
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.range.clone()]
    }

    pub fn is_style(&self) -> bool {
        matches!(self.language, Language::Css | Language::Sass)
    }

    /// Whether `word` is in the text and not as part of a longer name. It is far quicker than parsing, and
    /// rules out nearly every vendor file.
    pub fn mentions(&self, word: &str) -> bool {
        has_word(self.text(), word)
    }
}

pub fn has_word(text: &str, word: &str) -> bool {
    let joins = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '-');
    text.match_indices(word)
        .any(|(at, _)| !text[..at].ends_with(joins) && !text[at + word.len()..].starts_with(joins))
}

impl Link {
    pub fn new(url: impl Into<String>, role: Role) -> Self {
        Self { url: url.into(), role, conditions: Vec::new() }
    }

    pub fn is_code(&self) -> bool {
        self.role != Role::Asset
    }
}
