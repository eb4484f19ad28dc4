//! Where the accent is written that no knob can reach: a picture is a document of its own, which sees none of the
//! page's properties, and a script may paint with the colour in any way.

use std::collections::BTreeSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;

use super::palette;
use crate::instant::Site;
use crate::model::Result;
use crate::page::color::Color;
use crate::page::{self, Page, origin};

const EMBEDDED: &str = "data:image/svg+xml";

/// A line of Markdown for each place.
pub fn places(site: Site, page: &Page, accent: Color) -> Result<Vec<String>> {
    let is_tinted = |svg: &[u8]| {
        colors_in(&String::from_utf8_lossy(svg)).any(|color| palette::is_vivid_tint(color, accent))
    };
    let mut places = Vec::new();
    for path in page::loads(site.files, site.page)? {
        let is_svg = path.name().to_ascii_lowercase().ends_with(".svg");
        if is_svg && site.files.read(&path).ok().flatten().is_some_and(|svg| is_tinted(&svg)) {
            places.push(format!("- The picture `{path}`"));
        }
    }
    for source in &page.sources {
        let starts = source.text.match_indices(EMBEDDED).map(|(at, _)| at);
        let tinted = starts.filter(|at| embedded(&source.text, *at).is_some_and(|svg| is_tinted(&svg)));
        places.extend(tinted.map(|at| format!("- A picture embedded in `{}`", source.place(at))));
    }
    places.dedup();
    // Only the accent itself counts here, since a script's other colours are often data.
    let scripts = page.blocks.iter().filter(|it| !it.is_style() && !origin::is_library(&it.source));
    let painters = scripts.filter(|it| colors_in(it.text()).any(|it| it.rgba()[..3] == accent.rgba()[..3]));
    let paths: BTreeSet<_> = painters.map(|script| &script.source.path).collect();
    places.extend(paths.into_iter().map(|path| format!("- What a script in `{path}` paints")));
    Ok(places)
}

/// The picture whose `data:` address starts at `text[at]`.
fn embedded(text: &str, at: usize) -> Option<Vec<u8>> {
    let closing = text[..at].chars().next_back().filter(|it| matches!(it, '"' | '\'')).unwrap_or(')');
    let (kind, content) = text[at..].split(closing).next()?.split_once(',')?;
    let content: Vec<u8> = percent_decode_str(content).collect();
    if kind.ends_with("base64") { BASE64_STANDARD.decode(content).ok() } else { Some(content) }
}

/// Whatever reads as a hex, `rgb()` or `hsl()` colour.
fn colors_in(text: &str) -> impl Iterator<Item = Color> {
    let hashes = text.match_indices('#').filter_map(|(at, _)| {
        let digits = text[at + 1..].split(|it: char| !it.is_ascii_alphanumeric()).next()?;
        Color::read(&text[at..=at + digits.len()])
    });
    let starts = text.match_indices("rgb").chain(text.match_indices("hsl"));
    hashes.chain(starts.filter_map(|(at, _)| Color::read(text[at..].split_inclusive(')').next()?)))
}
