//! Where a dev server says that it is.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::LocalUrl;

static ADDRESS: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let url = r#"(https?://)?(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):\d+(/[^\s'"`)>,]*)?"#;
    Regex::new(&format!(r"(?i)(?<url>{url})|(listen|running|started|serving|ready).*\bport:? (?<port>\d+)"))
        .ok()
});
/// Such a line names somebody else's server.
static ELSEWHERE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let words = r"in use|EADDRINUSE|ECONNREFUSED|already|proxy|proxies|debugger|connect(ed|ing)? to";
    Regex::new(&format!(r"(?i){words}|=https?:|\b(wss?|postgres(ql)?|mysql|redis|mongodb)://")).ok()
});

#[derive(Debug, PartialEq, Eq)]
pub struct Announcement {
    pub url: LocalUrl,
    /// It is labelled as most frameworks label the address to open.
    pub is_labelled: bool,
}

impl Announcement {
    /// `runs` is the script, which package managers print before they run it.
    pub fn in_line(line: &str, runs: &str) -> Option<Self> {
        if line.ends_with(runs.trim()) || ELSEWHERE.as_ref()?.is_match(line) {
            return None;
        }
        let found = ADDRESS.as_ref()?.captures(line)?;
        let url = found.name("url").or(found.name("port"))?.as_str().trim_end_matches('.');
        let is_labelled = line.split(|letter: char| !letter.is_alphabetic()).any(|word| word == "Local");
        Some(Self { url: LocalUrl::new(url).ok()?, is_labelled })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_servers_own_local_address_counts() {
        let runs = "wait-on localhost:9000 && vite";
        for (line, url) in [
            ("  ➜  Local:   http://localhost:5173/", Some("http://localhost:5173/")),
            (" ┃ Local    https://localhost:4321/docs/", Some("https://localhost:4321/docs/")),
            ("ready - started server on 0.0.0.0:3000, url: x", Some("http://localhost:3000/")),
            ("<i> Loopback: http://[::1]:8080/, http://localhost:8080/", Some("http://[::1]:8080/")),
            ("> Ready on http://127.0.0.1:3000.", Some("http://127.0.0.1:3000/")),
            ("Example app listening on port 4000", Some("http://localhost:4000/")),
            ("  ➜  Network: http://192.168.1.4:5173/", None),
            ("Port 5173 is in use, trying another one...", None),
            ("Something is already running on port 3000.", None),
            ("[HPM] Proxy created: /api -> http://localhost:8000", None),
            ("Debugger listening on ws://127.0.0.1:9229/a", None),
            ("API=http://localhost:8000", None),
            ("> wait-on localhost:9000 && vite", None),
        ] {
            let found = Announcement::in_line(line, runs);
            assert_eq!(found.map(|found| found.url.to_string()).as_deref(), url, "{line}");
        }
    }
}
