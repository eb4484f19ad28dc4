//! Dev servers in the real window, with the real node and npm.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Stdio;

use fettle_tests::window::{Window, key};
use fettle_tests::{Bed, built_program, kill, wait_until};
use serde_json::{Value, json};

const SERVER: &str = include_str!("window_servers.mjs");
const QUESTION: &str = "How should Fettle show";

fn bed_with_app() -> Bed {
    let bed = Bed::with_knobs();
    bed.write(bed.home.join(".npmrc"), "offline=true\naudit=false\nupdate-notifier=false\n");
    add_app(&bed, ".", "bakery", json!({}));
    bed
}

/// Its pages end with its name.
fn add_app(bed: &Bed, folder: &str, name: &str, dependencies: Value) {
    let scripts = json!({ "dev": format!("node server.mjs {name}") });
    let package = json!({ "name": name, "scripts": scripts, "dependencies": dependencies });
    bed.write(format!("{folder}/package.json"), package.to_string());
    bed.write(format!("{folder}/server.mjs"), SERVER);
    for file in ["index.html", "style.css"] {
        bed.write(format!("{folder}/{file}"), bed.read(file));
    }
}

fn see_app(window: &Window, name: &str) {
    window.see_in_preview("document.querySelector('#server')?.textContent", name);
}

fn start_app(bed: &Bed) -> Window {
    let window = Window::open(bed);
    window.click("button", "Run npm run dev");
    see_app(&window, "bakery");
    window
}

fn from_menu(window: &Window, item: &str) {
    window.click("button", "Project:");
    window.click("menuitem", item);
}

fn starts(bed: &Bed) -> Vec<String> {
    std::fs::read_to_string(bed.home.join("starts")).unwrap_or_default().lines().map(str::to_owned).collect()
}

fn servers(bed: &Bed) -> usize {
    bed.processes()
        .iter()
        .filter(|it| it.command.contains("server.mjs") || it.command.contains("npm"))
        .count()
}

#[test]
fn consent_is_asked_once_and_the_server_ends_with_the_project_or_the_app() {
    let bed = bed_with_app();
    let window = Window::open(&bed);
    window.see("node server.mjs bakery");
    window.screenshot("server-consent");
    window.click("button", "Sidebar");
    window.fill("Message", "Half a thought");
    assert_eq!((starts(&bed).len(), servers(&bed)), (0, 0));

    window.click("button", "Run npm run dev");
    see_app(&window, "bakery");
    assert_eq!(window.evaluate("document.querySelector('textarea').value"), "Half a thought");
    assert_eq!(starts(&bed), ["BROWSER=none"]);
    let origin = window.in_preview("location.origin");
    from_menu(&window, "Close project");
    wait_until("the server to end with the project", || servers(&bed) == 0);

    window.click("button", "site");
    see_app(&window, "bakery");
    assert_eq!(window.in_preview("location.origin"), origin);
    window.quit();
    wait_until("the server to end with the app", || servers(&bed) == 0);

    let window = Window::open(&bed);
    see_app(&window, "bakery");
    kill(window.process_id());
    wait_until("the server to end with a crash", || servers(&bed) == 0);
    assert_eq!(starts(&bed).len(), 3);
}

#[test]
fn sockets_streams_cookies_and_redirects_pass_through() {
    let bed = bed_with_app();
    let window = start_app(&bed);
    let socket = "new Promise((done) => {
        const socket = new WebSocket(`ws://${location.host}/hot`);
        socket.onopen = () => socket.send('hi');
        socket.onmessage = ({ data }) => done(data) })";
    assert_eq!(window.in_preview(socket), "hello");
    let stream = "new Promise((done) => new EventSource('/events').onmessage = ({ data }) => done(data))";
    assert_eq!(window.in_preview(stream), "streamed");
    let status = |path| window.in_preview(&format!("fetch('{path}').then((reply) => reply.status)"));
    assert_eq!(["/anything", "/.env", "/a/%2Egit/config"].map(status), [200, 404, 404]);
    let login = "fetch('/login', { method: 'POST', body: 'user=ada' })
        .then(async (reply) => [reply.url === `${location.origin}/account`, await reply.text()])";
    assert_eq!(window.in_preview(login), json!([true, "user=ada"]));

    window.click_in_preview("#server");
    window.see_in_preview("document.body.textContent", "user=ada");

    let host = window.in_preview("location.host");
    let mut stream = TcpStream::connect(host.as_str().unwrap()).unwrap();
    stream.write_all(b"GET / HTTP/1.1\r\nHost: other.test\r\nConnection: close\r\n\r\n").unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    assert!(reply.starts_with("HTTP/1.1 403") && !reply.contains("Bakery"), "{reply}");
}

#[test]
fn knobs_are_read_again_and_the_page_is_left_to_hot_reload() {
    let bed = bed_with_app();
    let window = start_app(&bed);
    window.click("button", "Tweaks");
    window.see_control("slider", "Breathing room");
    window.in_preview("window.isSameDocument = true");
    bed.write("index.html", bed.read("index.html").replace("Breathing room", "Elbow room") + "<p>More</p>");
    window.drag("Elbow room", 1.0);
    window.see_in_preview("getComputedStyle(document.querySelector('main')).paddingTop", "64px");
    assert_eq!(window.in_preview("window.isSameDocument"), true);

    // This server has no hot reload, so a reload is offered after a write of Fettle's own.
    bed.fettle(&["knobs", "set", "accent=#0000ff"]).success();
    window.see("This page has changed");
    assert_eq!(window.in_preview("window.isSameDocument"), true);
}

#[test]
fn a_failure_shows_the_log_at_the_start_or_later() {
    let bed = bed_with_app();
    bed.write("broken", "");
    let window = Window::open(&bed);
    window.click("button", "Run npm run dev");
    window.see("has stopped");
    window.see("Error: <b>The oven is cold</b>");
    window.screenshot("server-failed");
    window.click("button", "Send to chat");
    let has_log = "document.querySelector('textarea').value.includes('The oven is cold')";
    window.wait("the log in the chat", || (window.evaluate(has_log) == true).then_some(()));

    std::fs::remove_file(bed.project.join("broken")).unwrap();
    window.click("button", "Try again");
    see_app(&window, "bakery");
    from_menu(&window, "Dev server log");
    window.see("Local: http://localhost:");
    window.screenshot("server-log");
    window.press(&[key::ESCAPE]);

    window.in_preview("void fetch('/crash')");
    window.see("Out of flour");
    from_menu(&window, "Restart the dev server");
    see_app(&window, "bakery");
}

#[test]
fn missing_packages_are_installed_when_asked_and_then_it_starts() {
    let bed = bed_with_app();
    bed.write(bed.root.join("flour/package.json"), r#"{"name": "flour", "version": "1.0.0"}"#);
    add_app(&bed, ".", "bakery", json!({ "flour": "file:../flour" }));
    let window = Window::open(&bed);
    window.click("button", "Run npm run dev");
    window.see("This project needs flour.");
    window.screenshot("server-packages");
    assert!(starts(&bed).is_empty() && !bed.project.join("node_modules").exists());
    window.click("button", "Run npm install");
    see_app(&window, "bakery");
    assert!(bed.project.join("node_modules/flour/package.json").is_file());
}

#[test]
fn a_workspace_is_offered_for_its_package_and_the_chosen_app_is_remembered() {
    let bed = bed_with_app();
    bed.write("package.json", r#"{"workspaces": ["apps/*"]}"#);
    for name in ["admin", "shop"] {
        add_app(&bed, &format!("apps/{name}"), name, json!({}));
    }
    let window = Window::start(&bed, &["apps/shop"]);
    window.see("Open all of site");
    window.screenshot("server-workspace");
    window.click("button", "Run npm run dev");
    window.see_control("button", "Project: site");
    see_app(&window, "shop");

    from_menu(&window, "Show it another way");
    window.click("radio", "apps/admin");
    window.screenshot("server-apps");
    window.click("button", "Run npm run dev");
    see_app(&window, "admin");
    assert!(!bed.processes().iter().any(|process| process.command.contains("server.mjs shop")));
    window.quit();
    see_app(&Window::open(&bed), "admin");
}

#[test]
fn declining_shows_the_files_and_a_silent_server_can_be_given_up() {
    let bed = bed_with_app();
    bed.write("server.mjs", "console.log('Warming the oven'); setInterval(() => {}, 1000)");
    let window = Window::open(&bed);
    window.click("button", "Run npm run dev");
    window.see("Warming the oven");
    window.screenshot("server-starting");
    window.click("button", "Show it another way");
    window.click("radio", "Show the files");
    window.click("button", "Show the files");
    window.see_in_preview("document.title", "Harbour Bakery");
    assert_eq!(servers(&bed), 0);
    window.quit();

    let window = Window::open(&bed);
    window.see_in_preview("document.title", "Harbour Bakery");
    window.see_no(QUESTION);
    assert_eq!(servers(&bed), 0);
}

#[test]
fn a_running_server_is_attached_followed_and_never_ended() {
    let bed = bed_with_app();
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
    let serve = |name| {
        let mut node = bed.command("node");
        node.args(["server.mjs", name]).env("PORT", &port).stdout(Stdio::null()).spawn().unwrap()
    };
    let mut first = serve("first");
    let window = Window::open(&bed);
    window.click("radio", "Use a server");
    window.fill("Server address", "bakery.invalid");
    window.click("button", "Connect");
    window.see("is not a web address on this computer");
    window.screenshot("server-attach");
    window.fill("Server address", &port);
    window.press(&[key::ENTER]);
    see_app(&window, "first");

    first.kill().and_then(|()| first.wait()).unwrap();
    window.see(&format!("Nothing answers at localhost:{port}"));
    window.screenshot("server-silent");
    let mut second = serve("second");
    see_app(&window, "second");
    window.quit();
    assert_eq!(second.try_wait().unwrap(), None);
    second.kill().and_then(|()| second.wait()).unwrap();
}

#[test]
fn fettle_open_takes_an_app_that_has_no_html_file() {
    let bed = bed_with_app();
    std::fs::remove_file(bed.project.join("index.html")).unwrap();
    let window = Window::start(&bed, &[]);
    let mut open = bed.command(built_program("fettle"));
    assert!(window.desktop.admit(open.arg("open")).output().unwrap().status.success());
    window.see(QUESTION);
}
