use std::collections::BTreeMap;
use std::path::Path;

use super::*;
use crate::model::Shape;
use crate::os::Home;

const SECRET: &str = "harbour-key-4711";
/// It names a fixed port, and tries to write everywhere that it should not.
const SERVER: &str = r#"
const fs = require("node:fs");
for (const file of ["made.txt", ".env", "node_modules/kit/index.js", "node_modules/.cache", "../outside.txt"])
  try { fs.writeFileSync(file, "written"); } catch {}
const page = ["page.txt", ".env", "generated/part.txt"].map((file) => fs.readFileSync(file, "utf8")).join(" ");
if (page.startsWith("broken")) throw new Error(page);
const port = Number(process.argv[2]);
require("node:http")
  .createServer((_, reply) => reply.writeHead(200, { "content-type": "text/html" }).end(`${page} ${require("kit")}`))
  .listen(port, () => console.log(`Local: http://localhost:${port}/`));
"#;

struct Bench {
    folder: tempfile::TempDir,
    store: Store,
    project: Project,
}

impl Bench {
    async fn new(way: Option<Way>, files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let file = folder.path().join("work/site").join(name);
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(file, text).unwrap();
        }
        let store = Store::open(&Home::at(&folder.path().join("home")).unwrap()).await.unwrap();
        let project = Project::open(&folder.path().join("work/site")).unwrap();
        projects::opened(&store, project.root()).await.unwrap();
        if let Some(way) = way {
            projects::set_setup(&store, project.root(), &Setup { app: None, way }).await.unwrap();
        }
        Self { folder, store, project }
    }

    async fn with_server(way: Option<Way>, port: u16) -> Self {
        let package = format!(r#"{{ "scripts": {{ "dev": "node server.js {port}" }} }}"#);
        let files = [
            ("package.json", package.as_str()),
            ("server.js", SERVER),
            ("page.txt", "today"),
            (".env", &format!("KEY={SECRET}")),
            (".gitignore", "generated"),
            ("generated/part.txt", "part"),
            ("node_modules/kit/index.js", "module.exports = 'kit'"),
        ];
        Self::new(way, &files).await
    }

    async fn stage(&self, files: &[(&str, Option<&str>)]) -> Result<Stage> {
        let version = |text: &str| Version::new(Shape::File { mode: 0o644 }, text.as_bytes());
        let files = files.iter().map(|(path, text)| (ProjectPath::new(*path).unwrap(), text.map(version)));
        Stage::start(&self.store, &self.project, None, files.collect()).await
    }

    fn disk(&self) -> BTreeMap<String, Option<Vec<u8>>> {
        let entries = walkdir::WalkDir::new(self.folder.path().join("work")).into_iter().flatten();
        entries.map(|it| (it.path().display().to_string(), std::fs::read(it.path()).ok())).collect()
    }

    fn shadows(&self) -> usize {
        Path::read_dir(&self.store.home().shadows()).map_or(0, Iterator::count)
    }
}

fn serving() -> Option<Way> {
    Some(Way::Serve { script: "dev".into() })
}

async fn get(stage: &Stage, address: &str) -> Option<String> {
    os::prepare_tls();
    let client = reqwest::Client::builder().no_proxy().build().unwrap();
    let reply = client.get(stage.origin() + address).send().await.unwrap();
    reply.error_for_status().ok()?.text().await.ok()
}

#[tokio::test]
async fn files_are_laid_over_a_static_site_without_a_copy() {
    let bench = Bench::new(None, &[("index.html", "old"), ("a.css", "kept"), ("b.css", "gone")]).await;
    let laid = [("index.html", Some("new")), ("b.css", None), ("shop/index.html", Some("shop"))];
    let stage = bench.stage(&laid).await.unwrap();
    for (address, wanted) in
        [("/", Some("new")), ("/a.css", Some("kept")), ("/b.css", None), ("/shop", Some("shop"))]
    {
        assert_eq!(get(&stage, address).await.as_deref(), wanted, "{address}");
    }
    assert_eq!(bench.shadows(), 0);
}

#[tokio::test]
async fn servers_run_side_by_side_on_a_taken_port_and_leave_nothing() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let bench = Bench::with_server(serving(), taken.local_addr().unwrap().port()).await;
    let before = bench.disk();

    let (one, other) = tokio::join!(bench.stage(&[]), bench.stage(&[("page.txt", Some("tomorrow"))]));
    let (one, other) = (one.unwrap(), other.unwrap());
    assert_eq!(get(&one, "/").await.unwrap(), format!("today KEY={SECRET} part kit"));
    assert_eq!(get(&other, "/").await.unwrap(), format!("tomorrow KEY={SECRET} part kit"));

    let servers = [&one, &other].map(|stage| stage.preview.upstream().unwrap());
    one.stop().await;
    assert_eq!(bench.shadows(), 1);
    drop(other);
    let cleared = async {
        while bench.shadows() > 0 {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    tokio::time::timeout(PATIENCE, cleared).await.unwrap();
    assert!(!servers[0].is_listening().await && !servers[1].is_listening().await);
    assert_eq!(bench.disk(), before);
}

#[tokio::test]
async fn a_server_that_will_not_start_gives_its_log_without_env_values() {
    let bench = Bench::with_server(serving(), 0).await;
    let error = bench.stage(&[("page.txt", Some("broken"))]).await.err().unwrap();
    assert_eq!(error.code, ErrorCode::ToolFailed);
    assert!(error.log.as_ref().unwrap().contains("Error: broken KEY=••• part"), "{error:?}");
    assert_eq!(bench.shadows(), 0);
}

#[tokio::test]
async fn nothing_runs_without_consent_nor_what_an_agent_chose() {
    let attached = Some(Way::Attach { url: "http://localhost:3000".into() });
    for (way, file, cause) in [
        (None, "page.txt", "has not been allowed"),
        (attached, "page.txt", "did not start"),
        (serving(), "server.js", "server.js, which tools run"),
    ] {
        let bench = Bench::with_server(way, 0).await;
        let error = bench.stage(&[(file, Some(""))]).await.err().unwrap();
        assert!(error.code == ErrorCode::CannotStage && error.message.contains(cause), "{error:?}");
    }
}

#[tokio::test]
async fn a_build_runs_on_the_laid_files() {
    let package = r#"{ "scripts": { "build": "mkdir -p www && cp look.txt www/look.css" } }"#;
    for (output, address) in [(Some("www"), "/look.css"), (None, "/www/look.css")] {
        let way =
            Way::Build { script: "build".into(), output: output.map(|it| ProjectPath::new(it).unwrap()) };
        let bench = Bench::new(Some(way), &[("package.json", package), ("look.txt", "old")]).await;
        let before = bench.disk();
        let stage = bench.stage(&[("look.txt", Some("new"))]).await.unwrap();
        assert_eq!(get(&stage, address).await.as_deref(), Some("new"));
        stage.stop().await;

        let error = bench.stage(&[("look.txt", None)]).await.err().unwrap();
        assert!(error.log.unwrap().contains("look.txt"));
        assert_eq!((bench.disk(), bench.shadows()), (before, 0));
    }
}
