use std::path::PathBuf;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::*;
use crate::page::tests::path;

struct Served {
    folder: tempfile::TempDir,
    project: Project,
    preview: Preview,
    changes: mpsc::UnboundedReceiver<Changes>,
}

struct Reply {
    status: u16,
    /// In lower case.
    head: String,
    body: String,
}

impl Served {
    async fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("site")).unwrap();
        let project = Project::open(&folder.path().join("site")).unwrap();
        files.iter().for_each(|(name, text)| write(project.root().join(name), text));
        let (preview, changes) = Preview::start(&project, None).await.unwrap();
        Self { folder, project, preview, changes }
    }

    fn at(&self, name: &str) -> PathBuf {
        self.project.root().join(name)
    }

    /// Saves as editors do, by putting a new file in the old one's place.
    fn save(&self, name: &str, text: &str) {
        write(self.folder.path().join("next"), text);
        std::fs::rename(self.folder.path().join("next"), self.at(name)).unwrap();
    }

    async fn get(&self, target: &str) -> Reply {
        self.send(&format!("GET {target}"), "Host: localhost:PORT").await
    }

    async fn send(&self, request: &str, headers: &str) -> Reply {
        let port = self.preview.port();
        let mut stream = TcpStream::connect(("localhost", port)).await.unwrap();
        let headers = headers.replace("PORT", &port.to_string());
        stream
            .write_all(format!("{request} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n").as_bytes())
            .await
            .unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).await.unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        Reply { status: head[9..12].parse().unwrap(), head: head.to_lowercase(), body: body.to_owned() }
    }

    /// The next change to followed files is to this one alone.
    async fn expect(&mut self, file: &str, reload: bool) -> Changes {
        loop {
            let changes =
                tokio::time::timeout(Duration::from_secs(30), self.changes.recv()).await.unwrap().unwrap();
            if !changes.files.is_empty() {
                assert_eq!((&changes.files, changes.reload), (&vec![path(file)], reload));
                return changes;
            }
        }
    }
}

fn write(file: PathBuf, text: &str) {
    std::fs::create_dir_all(file.parent().unwrap()).unwrap();
    std::fs::write(file, text).unwrap();
}

#[tokio::test]
async fn files_are_served_unchanged_and_never_cached() {
    let page = "\u{feff}<HTML>\r\né";
    let served = Served::new(&[
        ("index.html", page),
        ("my css/größe.css", "a{}"),
        ("a.js", "0123456789"),
        ("docs/index.htm", "docs"),
    ])
    .await;
    let front = served.get("/").await;
    assert_eq!((front.status, front.body.as_str()), (200, page));
    for header in [
        "content-type: text/html",
        "cache-control: no-store",
        "resource-policy: same-origin",
        "frame-ancestors 'self'",
    ] {
        assert!(front.head.contains(header), "{}", front.head);
    }
    assert!(served.get("/my%20css//gr%C3%B6%C3%9Fe.css?v=2").await.head.contains("content-type: text/css"));
    assert_eq!(served.get("/docs/").await.body, "docs");
    assert!(served.get("//docs?a=1").await.head.contains("location: /docs/?a=1"));
    assert!(served.get("/index").await.head.contains("location: /index.html"));

    let part = served.send("GET /a.js", "Host: 127.0.0.1:PORT\r\nRange: bytes=2-4").await;
    assert_eq!((part.status, part.body.as_str()), (206, "234"));
    let head = served
        .send("HEAD /a.js", "Host: localhost:PORT\r\nIf-Modified-Since: Fri, 01 Jan 2100 00:00:00 GMT")
        .await;
    assert_eq!((head.status, head.body.as_str()), (200, ""));
    let missing = served.get("/my%20css/").await;
    assert!(missing.status == 404 && missing.body.contains("Nothing here"));
}

#[cfg(unix)]
#[tokio::test]
async fn nothing_private_or_outside_is_served() {
    let files =
        ["../outside.txt", ".env", ".git/config", "sub/.git/HEAD", "deploy.pem"].map(|name| (name, "canary"));
    let served = Served::new(&files).await;
    for (link, target) in [("out.txt", "../outside.txt"), ("up", ".."), ("env.txt", ".env")] {
        std::os::unix::fs::symlink(target, served.at(link)).unwrap();
    }
    let linked = [
        "out.txt",
        "up/outside.txt",
        "env.txt",
        "%2e%2e/outside.txt",
        "..%2foutside.txt",
        "%2eenv",
        ".git",
        "a%00",
        "%ff",
    ];
    for name in files.map(|(name, _)| name).into_iter().chain(linked) {
        let reply = served.get(&format!("/{name}")).await;
        assert!(reply.status == 404 && !reply.body.contains("canary"), "{name}");
    }
}

#[tokio::test]
async fn only_reading_as_localhost_is_answered() {
    let served = Served::new(&[("index.html", "canary")]).await;
    for (request, headers, status) in [
        ("GET /", "Host: other.test:PORT", 403),
        ("GET /", "Host: localhost.other.test:PORT", 403),
        ("GET /", "Host: localhost:PORT\r\nService-Worker: script", 403),
        ("PUT /index.html", "Host: localhost:PORT", 405),
    ] {
        let reply = served.send(request, headers).await;
        assert!(reply.status == status && !reply.body.contains("canary"), "{request} {headers}");
    }
}

#[tokio::test]
async fn a_remembered_port_is_taken_only_where_all_of_localhost_is_free() {
    let Served { project, preview, folder: _folder, .. } = Served::new(&[]).await;
    let port = preview.port();
    assert_ne!(Preview::start(&project, Some(port)).await.unwrap().0.port(), port);

    if let Ok(other) = TcpListener::bind((Ipv6Addr::LOCALHOST, 0)).await {
        let taken = other.local_addr().unwrap().port();
        assert_ne!(Preview::start(&project, Some(taken)).await.unwrap().0.port(), taken);
    }

    // A child that another test is starting holds this process's sockets for an instant.
    preview.stop().await;
    let reopening = async { while Preview::start(&project, Some(port)).await.unwrap().0.port() != port {} };
    tokio::time::timeout(Duration::from_secs(30), reopening).await.unwrap();
}

#[tokio::test]
async fn only_more_than_stylesheets_and_knob_values_reloads() {
    let page = "<style>:root { --air: 1; --other: 1 }</style><link rel=stylesheet href=a.css><script src=a.js></script>";
    let script = "dc_set_props({ air: { type: 'slider', min: 0, max: 9, value: 1, css: '--air' } })";
    let mut served =
        Served::new(&[("index.html", page), ("a.js", script), ("a.css", ""), ("a.png", "")]).await;
    for target in ["/", "/a.js", "/a.css", "/a.png"] {
        served.get(target).await;
    }
    served.save("a.css", "a {}");
    assert_eq!(served.expect("a.css", false).await.stylesheets, [path("a.css")]);
    for (file, text, reload) in [
        ("a.js", script.replace("value: 1", "value: 2.5"), false),
        ("index.html", page.replace("--air: 1", "--air: 2.5"), false),
        ("index.html", page.to_owned(), false),
        // A token is a knob too.
        ("index.html", page.replace("--other: 1", "--other: 2"), false),
        ("index.html", page.replace("--other: 1", "--other: 2; margin: 0"), true),
        ("a.js", script.replace("max: 9", "max: 8"), true),
        ("a.png", "new".to_owned(), true),
    ] {
        served.save(file, &text);
        assert_eq!(served.expect(file, reload).await.stylesheets, []);
    }
}

#[tokio::test]
async fn what_the_page_cannot_see_is_not_reported() {
    let mut served =
        Served::new(&[("old.html", ""), ("old.js", ""), ("index.html", "same"), ("a.css", "")]).await;
    for request in ["GET /old.html", "GET /old.js", "GET /", "GET /a.css"] {
        served.send(request, "Host: localhost:PORT\r\nAccept: text/html").await;
    }
    served.preview.show(&path("index.html"));
    for (file, text) in
        [("index.html", "same"), ("never-loaded.js", "new"), ("old.js", "new"), ("a.css", "new")]
    {
        served.save(file, text);
    }
    served.expect("a.css", false).await;
}

#[tokio::test]
async fn a_missing_file_is_seen_to_arrive_and_a_replaced_folder_is_still_watched() {
    let mut served = Served::new(&[]).await;
    assert_eq!(served.get("/new/deep/a.css").await.status, 404);
    write(served.folder.path().join("built/deep/a.css"), "first");
    std::fs::rename(served.folder.path().join("built"), served.at("new")).unwrap();
    served.expect("new/deep/a.css", true).await;

    for folder in ["new", ""] {
        std::fs::remove_dir_all(served.at(folder)).unwrap();
        served.expect("new/deep/a.css", true).await;
        std::fs::create_dir_all(served.at("new/deep")).unwrap();
        served.save("new/deep/a.css", "second");
        served.expect("new/deep/a.css", true).await;
        served.save("new/deep/a.css", "third");
        served.expect("new/deep/a.css", false).await;
    }
}

#[cfg(unix)]
#[tokio::test]
async fn a_linked_file_is_watched_where_it_really_is() {
    let mut served = Served::new(&[("shared/real.css", "")]).await;
    std::os::unix::fs::symlink("shared/real.css", served.at("a.css")).unwrap();
    served.get("/a.css").await;
    served.save("shared/real.css", "a {}");
    served.expect("a.css", false).await;
}
