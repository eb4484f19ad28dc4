//! File-based routers: which addresses each file of Next.js, Astro, SvelteKit and Nuxt answers.

use crate::model::ProjectPath;
use crate::page::{App, Framework};
use crate::project::Project;

const NEXT_PAGES: &[&str] = &["tsx", "jsx", "js", "ts", "mdx"];
/// The app's own code usually leaves its main language out of the address.
const LANGUAGE_PARAMETERS: [&str; 3] = ["[locale]", "[lang]", "[lng]"];

/// A folder of routes.
struct Router {
    folders: &'static [&'static str],
    extensions: &'static [&'static str],
    /// What a page's file is called, where folders alone make the address.
    page_name: Option<&'static str>,
}

pub struct Pattern {
    segments: Vec<Segment>,
    pub page: ProjectPath,
}

/// The more exact comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Segment {
    Fixed(String),
    /// A parameter with text around it, such as `post-[id]`.
    Between(String, String),
    One,
    Optional,
    Rest {
        least: usize,
    },
}

/// The most exact first.
pub fn patterns(project: &Project, app: &App) -> Vec<Pattern> {
    let mut patterns = Vec::new();
    for router in routers(app.framework) {
        let mut folders = router.folders.iter().filter_map(|folder| app.path(folder));
        let Some(folder) = folders.find(|folder| project.is_folder(folder)) else { continue };
        let entries =
            walkdir::WalkDir::new(folder.under(project.root())).sort_by_file_name().into_iter().flatten();
        let pages =
            entries.filter(|it| !it.file_type().is_dir()).filter_map(|it| project.relative(it.path()));
        patterns.extend(pages.filter_map(|page| {
            let segments = router.segments(app.framework, &page.as_str()[folder.as_str().len() + 1..])?;
            Some(Pattern { segments, page })
        }));
    }
    let fixed = |it: &Pattern| it.segments.iter().filter(|it| matches!(it, Segment::Fixed(_))).count();
    patterns.sort_by(|a, b| fixed(b).cmp(&fixed(a)).then_with(|| a.segments.cmp(&b.segments)));
    patterns
}

fn routers(framework: Framework) -> &'static [Router] {
    match framework {
        Framework::Next => &[
            Router { folders: &["app", "src/app"], extensions: NEXT_PAGES, page_name: Some("page") },
            Router { folders: &["pages", "src/pages"], extensions: NEXT_PAGES, page_name: None },
        ],
        Framework::Astro => &[Router {
            folders: &["src/pages"],
            extensions: &["astro", "md", "mdx", "html"],
            page_name: None,
        }],
        Framework::SvelteKit => &[Router {
            folders: &["src/routes"],
            extensions: &["svelte", "md", "svx"],
            page_name: Some("+page"),
        }],
        Framework::Nuxt => {
            &[Router { folders: &["app/pages", "pages", "src/pages"], extensions: &["vue"], page_name: None }]
        }
        Framework::ClientRouted => &[],
    }
}

impl Router {
    /// `None` for a file that is no page.
    fn segments(&self, framework: Framework, file: &str) -> Option<Vec<Segment>> {
        let (stem, _) = file.rsplit_once('.').filter(|(_, extension)| self.extensions.contains(extension))?;
        let mut parts: Vec<&str> = stem.split('/').collect();
        match self.page_name {
            // SvelteKit's `+page@` only chooses another layout.
            Some(name) if parts.pop()?.split('@').next() != Some(name) => return None,
            None if parts.last() == Some(&"index") => parts.truncate(parts.len() - 1),
            Some(_) | None => {}
        }
        let is_hidden = |part: &&str| match framework {
            Framework::Next => part.starts_with(['_', '@']) || part.starts_with("(."),
            Framework::Astro => part.starts_with('_'),
            Framework::SvelteKit | Framework::Nuxt | Framework::ClientRouted => false,
        };
        let is_api =
            framework == Framework::Next && self.page_name.is_none() && parts.first() == Some(&"api");
        if is_api || parts.iter().any(is_hidden) {
            return None;
        }
        parts.retain(|part| !(part.starts_with('(') && part.ends_with(')')));
        Some(parts.into_iter().map(|part| Segment::of(part, framework)).collect())
    }
}

impl Segment {
    fn of(part: &str, framework: Framework) -> Self {
        let Some(((before, _), (_, after))) = part.split_once('[').zip(part.rsplit_once(']')) else {
            return Self::Fixed(part.to_owned());
        };
        if part.contains("[...") {
            Self::Rest { least: usize::from(framework == Framework::Next && !part.starts_with("[[")) }
        } else if part.starts_with("[[") || LANGUAGE_PARAMETERS.contains(&part) {
            Self::Optional
        } else if before.is_empty() && after.is_empty() {
            Self::One
        } else {
            Self::Between(before.to_owned(), after.to_owned())
        }
    }
}

impl Pattern {
    /// Not encoded. `None` where it needs a parameter.
    pub fn address(&self) -> Option<String> {
        let parts =
            self.segments.iter().filter(|it| **it != Segment::Optional).map(|segment| match segment {
                Segment::Fixed(name) => Some(name.as_str()),
                _ => None,
            });
        Some(format!("/{}", parts.collect::<Option<Vec<_>>>()?.join("/")))
    }

    pub fn matches(&self, parts: &[&str]) -> bool {
        matches(&self.segments, parts)
    }
}

fn matches(segments: &[Segment], parts: &[&str]) -> bool {
    let Some((segment, rest)) = segments.split_first() else { return parts.is_empty() };
    let first = parts.first().copied().unwrap_or_default();
    let mut lengths = match segment {
        Segment::Fixed(name) if name != first => return false,
        Segment::Between(start, end) if !(first.starts_with(start) && first.ends_with(end)) => return false,
        Segment::Fixed(_) | Segment::Between(..) | Segment::One => 1..=1,
        Segment::Optional => 0..=1,
        Segment::Rest { least } => *least..=parts.len(),
    };
    lengths.any(|length| parts.get(length..).is_some_and(|parts| matches(rest, parts)))
}
