//! `fettle serve`.

use fettle_tests::window::Window;
use fettle_tests::{Bed, Gate, Runner, Script, page};
use serde_json::{Value, json};
use ureq::http::{Request, Response};

use super::Running;

#[test]
fn a_browser_shows_a_job_live_and_offers_no_action() {
    let (bed, last) = (Bed::new(Runner::Claude), Gate::new());
    let (server, url) = serve(&bed, &[]);
    let browser = Window::browser(&bed, &url);
    browser.see("No jobs yet");
    browser.evaluate(
        "(window.refused = [], addEventListener('securitypolicyviolation', (event) => refused.push(event.blockedURI)))",
    );

    let script = Script::new().say("I will add <b>two</b> knobs.").then(page::edits());
    bed.model.play(script.hold(&last).say("Both are in."));
    let id = bed.json(&["tweak", "--title", "Calmer hero"])["id"].as_str().unwrap().to_owned();
    browser.click("button", "Calmer hero");
    browser.see("I will add <b>two</b> knobs.");
    browser.see("style.css");
    assert!(!browser.has_control("button", "Cancel"));
    browser.screenshot("serve");
    last.open();
    browser.see("Both are in.");
    assert_eq!(bed.finished(&id)["status"], "applied");
    assert_eq!(browser.evaluate("refused"), json!([]));
    assert_eq!(browser.evaluate("fetch('api/runs', { method: 'POST' }).then(({ status }) => status)"), 405);
    assert_eq!(browser.evaluate("fetch('/wrong/api/runs').then(({ status }) => status)"), 403);

    server.interrupt();
    assert_eq!(server.finish().0, Some(0));
    browser.see("Disconnected");
}

#[test]
fn only_a_read_with_the_token_and_a_local_host_is_answered() {
    let bed = Bed::without_runner();
    let (_server, url) = serve(&bed, &[]);
    let (origin, token) = url.trim_end_matches('/').rsplit_once('/').unwrap();
    assert!(origin.starts_with("http://127.0.0.1:") && token.len() == 32, "{url}");
    assert!(!serve(&bed, &[]).1.contains(token));

    let (wrong, short) = ("0".repeat(32), &token[..31]);
    let cases = [
        ("GET", format!("/{token}/"), "127.0.0.1", 200),
        ("GET", format!("/{token}"), "127.0.0.1", 307),
        ("GET", format!("/{token}/api/runs"), "localhost:4800", 200),
        ("GET", "/".into(), "127.0.0.1", 403),
        ("GET", "/api/runs".into(), "127.0.0.1", 403),
        ("GET", format!("/{wrong}/api/events"), "127.0.0.1", 403),
        ("GET", format!("/{short}/"), "127.0.0.1", 403),
        ("GET", format!("/{token}/api/runs"), "example.test", 403),
        ("GET", format!("/{token}/"), "localhost.example.test:80", 403),
        ("POST", format!("/{token}/api/runs"), "127.0.0.1", 405),
        ("DELETE", format!("/{token}/"), "127.0.0.1", 405),
        ("GET", format!("/{token}/../settings.toml"), "127.0.0.1", 404),
        ("GET", format!("/{token}/api/nothing"), "127.0.0.1", 404),
        ("GET", format!("/{token}/api/runs/abc/steps"), "127.0.0.1", 404),
        ("GET", format!("/{token}/api/runs?limit=many"), "127.0.0.1", 400),
    ];
    for (method, path, host, status) in cases {
        let response = ask(method, &format!("{origin}{path}"), host);
        assert_eq!(response.status(), status, "{method} {path} as {host}");
        assert_eq!(response.headers()["referrer-policy"], "no-referrer");
        assert!(
            response.headers()["content-security-policy"].to_str().unwrap().starts_with("default-src 'none'")
        );
        if status >= 400 {
            assert!(serde_json::from_str::<Value>(response.body()).unwrap()["code"].is_string());
            assert!(!response.body().contains(token));
        }
    }

    let taken = bed.fettle(&["serve", "--port", origin.rsplit_once(':').unwrap().1]);
    assert!(taken.code == Some(1) && taken.stderr.contains("address in use"), "{taken:?}");
}

#[test]
fn a_viewer_of_one_project_keeps_to_it() {
    let bed = Bed::new(Runner::Claude);
    std::fs::create_dir(bed.root.join("other")).unwrap();
    let job = bed.tweak();
    let id = job["id"].as_str().unwrap();
    let read = |url: &str, path: &str| -> Value {
        serde_json::from_str(ask("GET", &format!("{url}api/{path}"), "localhost").body()).unwrap()
    };

    let (_server, own) = serve(&bed, &["-C", "."]);
    assert_eq!(read(&own, "runs?limit=5"), json!([job]));
    assert_eq!(read(&own, &format!("runs/{id}/steps?from=1&limit=2"))["steps"], json!(bed.steps(id)[1..3]));
    assert_eq!(read(&own, &format!("runs/{id}/diff")), bed.json(&["jobs", "diff", id]));

    let (_server, other) = serve(&bed, &["-C", "../other"]);
    assert_eq!(read(&other, "runs"), json!([]));
    for part in ["steps", "diff"] {
        assert_eq!(read(&other, &format!("runs/{id}/{part}"))["code"], "not_found");
    }
}

fn serve(bed: &Bed, arguments: &[&str]) -> (Running, String) {
    let mut server = Running::start(bed, &[&["serve", "--json"], arguments].concat());
    server.see("url");
    let url = serde_json::from_str::<Value>(&server.printed).unwrap()["url"].as_str().unwrap().to_owned();
    (server, url)
}

fn ask(method: &str, url: &str, host: &str) -> Response<String> {
    let config = ureq::Agent::config_builder().proxy(None).http_status_as_error(false).max_redirects(0);
    let request = Request::builder().method(method).uri(url).header("host", host).body(()).unwrap();
    ureq::Agent::from(config.build()).run(request).unwrap().map(|mut body| body.read_to_string().unwrap())
}
