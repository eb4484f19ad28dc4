//! The elements of an HTML page, as a flat list.

use std::ops::Range;

use html5gum::{DefaultEmitter, Token, Tokenizer};

#[derive(Default)]
pub struct Outline {
    pub elements: Vec<Element>,
    /// Where `</head>` starts or, in a page without one, `</body>`.
    pub head_end: Option<usize>,
}

pub struct Element {
    pub name: String,
    /// Of its start tag.
    pub range: Range<usize>,
    pub attributes: Vec<Attribute>,
}

pub struct Attribute {
    pub name: String,
    pub value: String,
    /// `None` unless the value stands between quotes letter for letter, and so can be edited in place.
    pub range: Option<Range<usize>>,
}

impl Outline {
    pub fn read(text: &str) -> Self {
        let mut outline = Self::default();
        let mut emitter = DefaultEmitter::<usize>::new_with_span();
        emitter.naively_switch_states(true);
        for token in Tokenizer::new_with_emitter(text, emitter).flatten() {
            match token {
                Token::StartTag(tag) => {
                    let attributes = tag.attributes.iter().map(|(name, value)| {
                        let (start, value) = (value.span.start, lossy(&value.value));
                        let range = quoted(text, start + name.len()..tag.span.end, &value);
                        Attribute { name: lossy(name), value, range }
                    });
                    outline.elements.push(Element {
                        name: lossy(&tag.name),
                        range: tag.span.start..tag.span.end,
                        attributes: attributes.collect(),
                    });
                }
                Token::EndTag(tag) if matches!(tag.name.as_slice(), b"head" | b"body") => {
                    outline.head_end.get_or_insert(tag.span.start);
                }
                _ => {}
            }
        }
        outline
    }
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|attribute| attribute.name == name).map(|it| it.value.as_str())
    }
}

/// `rest` is what follows the attribute's name in its tag.
fn quoted(text: &str, rest: Range<usize>, value: &str) -> Option<Range<usize>> {
    let opening = text.get(rest.clone())?.trim_start().strip_prefix('=')?.trim_start();
    let (written, _) = opening.strip_prefix(['"', '\''])?.split_once(&opening[..1])?;
    let start = rest.end - opening.len() + 1;
    // The tokenizer has made every line ending a line feed.
    (written.replace("\r\n", "\n") == value).then_some(start..start + written.len())
}

fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
