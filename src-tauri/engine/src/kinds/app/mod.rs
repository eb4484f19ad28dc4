//! What an agent is told about a page that belongs to a bundled app.

use super::sections::fenced;
use crate::model::{RunSpec, one_line};
use crate::page::{Framework, Language, Page};

/// How to wire knobs in the page's app, to follow the general rules. Empty for a static page.
pub fn wiring(page: Option<&Page>) -> String {
    let Some(app) = page.filter(|page| is_bundled(page)).and_then(|page| page.app.as_ref()) else {
        return String::new();
    };
    let entry = match app.framework {
        Framework::Next => include_str!("next.md"),
        Framework::Astro => include_str!("astro.md"),
        Framework::SvelteKit => include_str!("sveltekit.md"),
        Framework::Nuxt => include_str!("nuxt.md"),
        Framework::ClientRouted => include_str!("client_routed.md"),
    };
    format!("\n{}\n{entry}", include_str!("wiring.md"))
}

/// An HTML file that a framework serves as it is, from `public/` say, is a static page.
fn is_bundled(page: &Page) -> bool {
    page.app.as_ref().is_some_and(|app| app.framework == Framework::ClientRouted)
        || page.sources.first().is_some_and(|source| Language::of(&source.path) != Some(Language::Html))
}

/// A static page's address says no more than its file does.
pub fn route_section(spec: &RunSpec, page: Option<&Page>) -> Option<String> {
    let address = fenced(&one_line(spec.address.as_deref()?, 500));
    let advice = match page {
        Some(page) if page.app.as_ref()?.framework == Framework::ClientRouted => {
            "The app's scripts decide what it shows. Find the component for this route, and work on what is on screen there."
        }
        Some(_) => "Work on what is on screen there.",
        None => "Fettle found no source for it in this project. Look for it, and say so if it is not here.",
    };
    Some(format!("## The route\n\nThe designer is looking at this address. {advice}\n\n{address}"))
}
