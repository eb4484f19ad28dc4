//! What the window is told, with a second engine standing for the command line.

use std::path::{Path, PathBuf};
use std::time::Duration;

use fettle_engine::Home;
use fettle_engine::api::{Engine, Window};
use fettle_engine::model::{ErrorCode, Notice, ProjectPath, Route, RunSpec};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::sync::mpsc;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

const PAGE: &str = "<style>:root { --air: 1 }</style>
<script>dc_set_props({ air: { type: 'slider', min: 0, max: 2, value: 1, css: '--air' } })</script>";

struct Desk {
    folder: tempfile::TempDir,
    site: PathBuf,
    window: Window,
    notices: mpsc::UnboundedReceiver<Notice>,
}

impl Desk {
    async fn new() -> Outcome<Self> {
        let folder = tempfile::tempdir()?;
        let site = folder.path().join("site");
        std::fs::create_dir(&site)?;
        for page in ["about.html", "index.html"] {
            std::fs::write(site.join(page), PAGE)?;
        }
        let (sender, notices) = mpsc::unbounded_channel();
        let window = Window::new(engine(folder.path()).await?, move |notice| drop(sender.send(notice)));
        Ok(Self { folder, site, window, notices })
    }

    /// Waits until each of `expected` has come, in any order. Any other notice is a failure.
    async fn hear(&mut self, mut expected: Vec<Notice>) -> Outcome {
        while !expected.is_empty() {
            let notice = tokio::time::timeout(Duration::from_secs(30), self.notices.recv()).await?;
            let at = expected.iter().position(|wanted| Some(wanted) == notice.as_ref());
            expected.remove(at.ok_or_else(|| format!("heard {notice:?} in place of {expected:?}"))?);
        }
        Ok(())
    }
}

async fn engine(folder: &Path) -> Outcome<Engine> {
    Ok(Engine::open(Home::at(&folder.join("home"))?).await?)
}

async fn visit(origin: &str) -> Outcome {
    let host = origin.trim_start_matches("http://");
    let mut stream = tokio::net::TcpStream::connect(host).await?;
    stream
        .write_all(format!("GET / HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").as_bytes())
        .await?;
    let mut reply = String::new();
    stream.read_to_string(&mut reply).await?;
    assert!(reply.ends_with(PAGE), "{reply}");
    Ok(())
}

#[tokio::test]
async fn a_project_opens_again_where_it_was_left() -> Outcome {
    let Desk { folder, site, window, .. } = &Desk::new().await?;
    let first = window.open(site).await?;
    assert_eq!(first.address.as_deref(), Some("/index.html"));
    assert_eq!(window.arrive("/about.html#team".into()).await?.page, Some(ProjectPath::new("about.html")?));

    assert_eq!(window.open(&folder.path().join("gone")).await.unwrap_err().code, ErrorCode::NotFound);
    assert_eq!(window.open(site).await?.origin, first.origin);
    window.close().await?;
    assert!(window.current().is_none() && window.project().is_err());

    let again = window.open(site).await?;
    assert_eq!((&again.origin, again.address.as_deref()), (&first.origin, Some("/about.html#team")));
    visit(&again.origin).await
}

#[tokio::test]
async fn the_window_hears_of_what_happens_elsewhere() -> Outcome {
    let mut desk = Desk::new().await?;
    let mut shown = desk.window.open(&desk.site).await?;
    desk.hear(vec![Notice::Project { project: Some(shown.clone()) }]).await?;
    visit(&shown.origin).await?;

    let (other, project) = (engine(desk.folder.path()).await?, desk.window.project()?);
    let page = ProjectPath::new("index.html")?;
    let saved = vec![Notice::History, Notice::Files { reload: false, stylesheets: Vec::new() }];
    other.set_knobs(&project, &page, vec![("air".into(), "2".into())], None).await?;
    desk.hear(saved.clone()).await?;
    other.undo(&project, None, false).await?;
    desk.hear(saved).await?;

    let run = other.queue(&project, RunSpec::tweak(page, None)).await?;
    desk.hear(vec![Notice::Runs { runs: vec![run] }]).await?;

    std::fs::write(desk.site.join("new.html"), "")?;
    shown.routes.push(Route { address: "/new.html".into(), page: Some(ProjectPath::new("new.html")?) });
    desk.hear(vec![Notice::Project { project: Some(shown) }]).await
}
