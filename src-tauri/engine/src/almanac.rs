//! Reads the almanac: Markdown pages under `almanac/`, sorted into topics by `topics.yaml`.

use std::collections::HashSet;

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, LinkType, Parser, Tag, TagEnd};
use serde::Deserialize;

use crate::model::{Almanac, AlmanacPage, Files, ProjectPath, Result, Topic, one_line};

pub const FOLDER: &str = "almanac";
pub const FRONT_PAGE: &str = "almanac/README.md";
pub const TOPICS: &str = "almanac/topics.yaml";

/// What `init` writes.
pub const SEED: [(&str, &str); 2] = [
    (
        FRONT_PAGE,
        "# Almanac\n\nWhat this project knows about its own design. `topics.yaml` lists the pages.\n",
    ),
    (TOPICS, "# Each topic has a name, a line about it, and its pages.\ntopics: []\n"),
];

#[derive(Deserialize)]
struct WrittenTopics {
    topics: Vec<WrittenTopic>,
}

#[derive(Deserialize)]
struct WrittenTopic {
    name: String,
    #[serde(default)]
    about: String,
    pages: Vec<String>,
}

/// `None` where the project has none.
pub fn read(files: &dyn Files) -> Result<Option<Almanac>> {
    let mut all: Vec<ProjectPath> = files.paths()?.into_iter().filter(holds).collect();
    if all.is_empty() {
        return Ok(None);
    }
    all.sort_by_key(|path| (path.as_str() != FRONT_PAGE, path.clone()));
    let mut almanac = Almanac::default();
    if all[0].as_str() != FRONT_PAGE {
        almanac.faults.push(format!("{FRONT_PAGE} is missing."));
    }
    for path in all.iter().filter(|path| is_page(path)) {
        let (title, links) = outline(&text(files, path)?.unwrap_or_default());
        // A link into the rest of the project is not judged, since those files change without the almanac.
        let targets = links.iter().filter_map(|link| target(path, link)).filter(holds);
        let broken = targets.filter(|to| !all.iter().any(|file| file == to || file.is_inside(to)));
        almanac.faults.extend(broken.map(|to| format!("{path} links to {to}, which is not there.")));
        almanac
            .pages
            .push(AlmanacPage { title: title.unwrap_or_else(|| path.name().into()), path: path.clone() });
    }
    match topics(files) {
        Ok(topics) => {
            almanac.faults.extend(topic_faults(&topics, &almanac.pages));
            almanac.topics = topics;
        }
        Err(fault) => almanac.faults.push(fault),
    }
    Ok(Some(almanac))
}

/// The error is a sentence on why they cannot be read.
pub fn topics(files: &dyn Files) -> Result<Vec<Topic>, String> {
    let path = ProjectPath::new(TOPICS).map_err(|error| error.message)?;
    let yaml = text(files, &path).map_err(|error| error.message)?.ok_or(format!("{TOPICS} is missing."))?;
    let written: WrittenTopics =
        serde_yaml_ng::from_str(&yaml).map_err(|cause| format!("{TOPICS} cannot be read: {cause}."))?;
    let topic = |WrittenTopic { name, about, pages }| {
        let page = |name: &String| {
            ProjectPath::join(path.parent().as_ref(), name)
                .filter(holds)
                .ok_or(format!("{TOPICS} lists “{name}”, which is outside the almanac."))
        };
        Ok(Topic { name, about, pages: pages.iter().map(page).collect::<Result<_, String>>()? })
    };
    written.topics.into_iter().map(topic).collect()
}

pub fn holds(path: &ProjectPath) -> bool {
    path.ancestors().any(|folder| folder.as_str() == FOLDER)
}

pub fn is_page(path: &ProjectPath) -> bool {
    holds(path) && path.extension() == "md"
}

pub fn text(files: &dyn Files, path: &ProjectPath) -> Result<Option<String>> {
    Ok(files.read(path)?.map(|bytes| String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').into()))
}

fn topic_faults(topics: &[Topic], pages: &[AlmanacPage]) -> Vec<String> {
    let (mut faults, mut names) = (Vec::new(), HashSet::new());
    for Topic { name, pages: listed, .. } in topics {
        if !names.insert(name.to_lowercase()) {
            faults.push(format!("{TOPICS} has the topic “{name}” twice."));
        }
        let missing = listed.iter().filter(|path| pages.iter().all(|page| page.path != **path));
        faults.extend(missing.map(|path| format!("{TOPICS} lists {path}, which is not a page.")));
    }
    let is_listed = |path: &ProjectPath| topics.iter().any(|topic| topic.pages.contains(path));
    let strays = pages.iter().map(|page| &page.path).filter(|it| it.as_str() != FRONT_PAGE && !is_listed(it));
    faults.extend(strays.map(|path| format!("{path} is in no topic of {TOPICS}.")));
    faults
}

/// The first heading, and where the links and pictures lead.
fn outline(markdown: &str) -> (Option<String>, Vec<String>) {
    let (mut title, mut heading, mut links) = (None, None::<String>, Vec::new());
    for event in Parser::new(markdown) {
        match event {
            Event::Start(Tag::Heading { .. }) if title.is_none() => heading = Some(String::new()),
            Event::Text(text) | Event::Code(text) => heading.iter_mut().for_each(|it| it.push_str(&text)),
            Event::End(TagEnd::Heading(_)) => title = title.or(heading.take().map(|it| one_line(&it, 100))),
            Event::Start(Tag::Link { link_type: LinkType::Email, .. }) => {}
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                links.push(dest_url.into_string());
            }
            _ => {}
        }
    }
    (title, links)
}

/// `None` for a link to the web or to a place in the same page.
fn target(from: &ProjectPath, link: &str) -> Option<ProjectPath> {
    let file = link.split(['#', '?']).next().filter(|file| !file.is_empty() && !file.contains(':'))?;
    let folder = from.parent().filter(|_| !file.starts_with('/'));
    ProjectPath::join(folder.as_ref(), &percent_decode_str(file).decode_utf8_lossy())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::page::tests::site;

    const LISTING: &str = "topics:\n  - name: Look\n    pages: [look/type.md]\n";

    #[track_caller]
    fn check(listing: &str, page: &str, faults: &[&str]) {
        let files =
            site(&[(FRONT_PAGE, "[Type](look/type.md)"), (TOPICS, listing), ("almanac/look/type.md", page)]);
        let found = read(&files).unwrap().unwrap().faults;
        assert!(
            found.len() == faults.len() && found.iter().zip(faults).all(|(it, words)| it.contains(words)),
            "{found:?}"
        );
    }

    #[test]
    fn only_links_between_pages_are_judged() {
        let fine = "[a](../README.md#x) [b](#top) [c](https://a.test/b.md) [d](../../gone.css) [e](./) <a@b.test> `[f](no.md)`";
        check(LISTING, fine, &[]);
        check(
            LISTING,
            "![a](gone@2x.png) [b][r]\n\n[r]: /almanac/old%20one.md",
            &["look/gone@2x.png", "old one.md"],
        );
    }

    #[test]
    fn topics_must_be_readable_and_hold_every_page() {
        check(&format!("\u{feff}{}", LISTING.replace('\n', "\r\n")), "", &[]);
        check("topics:\n  - name: [", "", &["cannot be read"]);
        check("topics: []", "", &["type.md is in no topic"]);
        check(
            &format!("{LISTING}  - name: look\n    pages: [no.md]"),
            "",
            &["twice", "no.md, which is not a page"],
        );
        check(&LISTING.replace("look/", "../"), "", &["outside the almanac"]);
    }

    #[test]
    fn a_page_is_called_by_its_first_heading() {
        let almanac =
            read(&site(&[(FRONT_PAGE, "Text"), ("almanac/A.md", "\u{feff}# The `--ink`\r\n## More")]));
        let titles: Vec<_> = almanac.unwrap().unwrap().pages.into_iter().map(|page| page.title).collect();
        assert_eq!(titles, ["README.md", "The --ink"]);
        assert_eq!(read(&site(&[("almanacs/a.md", "")])).unwrap(), None);
    }
}
