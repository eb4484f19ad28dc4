//! Drives the real window as a person would, on a desktop of its own.
//!
//! Everything waits for its condition. `FETTLE_SCREENSHOTS=FOLDER` keeps a picture at each
//! [`Window::screenshot`] and at each failure.

mod browser;
mod desktop;
mod driver;
mod panel;
mod pointer;
mod screen;

use std::fmt::Display;
use std::path::PathBuf;
use std::process::Stdio;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

pub use self::desktop::Desktop;
use self::desktop::Process;
use self::driver::Driver;
pub use self::panel::Panel;
pub use self::screen::Screen;
use crate::wait::poll;
use crate::{Bed, built_program};

/// WebDriver's names for keys, to be joined with the text that [`Window::press`] takes.
pub mod key {
    pub const ENTER: char = '\u{e007}';
    pub const SHIFT: char = '\u{e008}';
    pub const CONTROL: char = '\u{e009}';
    pub const ALT: char = '\u{e00a}';
    pub const UP: char = '\u{e013}';
    pub const RIGHT: char = '\u{e014}';
    pub const DOWN: char = '\u{e015}';
    pub const ESCAPE: char = '\u{e00c}';
}

const FIND: &str = include_str!("find.js");
const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";

pub struct Window {
    driver: Driver,
    inspector: std::net::SocketAddr,
    app: Process,
    pub desktop: Desktop,
}

impl Window {
    /// Starts the app on the bed's project.
    pub fn open(bed: &Bed) -> Self {
        Self::start(bed, &["."])
    }

    /// Starts the app with these arguments, and returns once the interface shows something.
    pub fn start(bed: &Bed, arguments: &[&str]) -> Self {
        let mut app = bed.command(built_program("fettle-app"));
        let desktop = Desktop::start();
        let inspector = driver::free_address();
        desktop.admit(&mut app).args(arguments).env("TAURI_WEBVIEW_AUTOMATION", "true");
        app.env("WEBKIT_INSPECTOR_SERVER", inspector.to_string()).stdout(Stdio::null());
        let app = Process::start(&mut app);
        let window = Self { driver: Driver::attach(inspector), inspector, app, desktop };
        window.wait("the interface", || window.text().ok().filter(|text| !text.is_empty()));
        window
    }

    /// Asks the app to end as the system does at log-out, and checks that it did so cleanly.
    pub fn quit(mut self) {
        let status = self.app.end();
        assert!(status.is_some_and(|status| status.success()), "the app ended with {status:?}");
    }

    /// Waits for the app to end by itself, and checks that it did so cleanly.
    pub fn see_exit(&mut self) {
        let status = crate::wait_for("the app to end", || self.app.0.try_wait().unwrap());
        assert!(status.success(), "the app ended with {status:?}");
    }

    /// The driver's session ends with the web process that it was in.
    pub fn attach_again(&mut self) {
        self.driver.end();
        self.driver = Driver::attach(self.inspector);
    }

    pub fn resize(&self, title: &str, width: u32, height: u32) {
        Screen::of(&self.desktop).resize(title, width, height);
        self.see_value("innerWidth", width);
    }

    pub fn start_keychain(&self, bed: &Bed) -> crate::Keychain {
        crate::Keychain::start(bed, &self.desktop)
    }

    pub fn process_id(&self) -> u32 {
        self.app.0.id()
    }

    /// Clicks the control with this role whose accessible name starts with `name`.
    pub fn click(&self, role: &str, name: &str) {
        self.wait(&format!("a {role} “{name}” to click"), || {
            let element = self.find(role, name)?;
            self.driver.post(&format!("/element/{}/click", element[ELEMENT].as_str()?), json!({})).ok()
        });
    }

    /// Replaces what a text box holds.
    pub fn fill(&self, name: &str, text: &str) {
        self.click("textbox", name);
        self.press(&[key::CONTROL, 'a']);
        text.chars().for_each(|character| self.press(&[character]));
    }

    /// Holds these keys down in order, then lets them go.
    pub fn press(&self, keys: &[char]) {
        let down = keys.iter().map(|key| json!({ "type": "keyDown", "value": key }));
        let up = keys.iter().rev().map(|key| json!({ "type": "keyUp", "value": key }));
        self.act(json!({ "type": "key", "id": "keys", "actions": down.chain(up).collect::<Vec<_>>() }));
    }

    pub fn holding_key(&self, key: char, meanwhile: impl FnOnce()) {
        let act = |kind| {
            self.act(json!({ "type": "key", "id": "keys", "actions": [{ "type": kind, "value": key }] }))
        };
        act("keyDown");
        meanwhile();
        act("keyUp");
    }

    pub fn holding_button(&self, name: &str, meanwhile: impl FnOnce()) {
        let act = |actions| self.act(json!({ "type": "pointer", "id": "mouse", "actions": actions }));
        let go = json!({ "type": "pointerMove", "origin": self.see_control("button", name), "x": 0, "y": 0 });
        act(json!([go, { "type": "pointerDown", "button": 0 }]));
        meanwhile();
        act(json!([{ "type": "pointerUp", "button": 0 }]));
    }

    /// Drags a slider by its thumb to a place on its track, from 0 at the left to 1 at the right.
    pub fn drag(&self, name: &str, to: f64) {
        let slider = self.see_control("slider", name);
        let measure = "const [{ value, min, max, offsetWidth }] = arguments;
            return [(value - min) / (max - min), offsetWidth]";
        let [from, width]: [f64; 2] =
            serde_json::from_value(self.script(measure, json!([slider])).unwrap()).unwrap();
        let go = |place: f64| {
            let x = ((place - 0.5) * (width - 2.0)) as i32;
            json!({ "type": "pointerMove", "origin": slider, "x": x, "y": 0 })
        };
        let [press, release] = ["pointerDown", "pointerUp"].map(|kind| json!({ "type": kind, "button": 0 }));
        let actions = [go(from), press, go(from.midpoint(to)), go(to), release];
        self.act(json!({ "type": "pointer", "id": "mouse", "actions": actions }));
    }

    pub fn drag_sideways(&self, selector: &str, by: i32) {
        let element = self.evaluate(&format!("document.querySelector('{selector}')"));
        let go = json!({ "type": "pointerMove", "origin": element, "x": 0, "y": 0 });
        let step = json!({ "type": "pointerMove", "origin": "pointer", "x": by / 2, "y": 0 });
        let [press, release] = ["pointerDown", "pointerUp"].map(|kind| json!({ "type": kind, "button": 0 }));
        self.act(json!({ "type": "pointer", "id": "mouse", "actions": [go, press, step, step, release] }));
    }

    /// Waits until an expression in the interface has this value.
    pub fn see_value(&self, expression: &str, wanted: impl Into<Value>) {
        self.see_answer(expression, wanted, || self.script(&format!("return {expression}"), json!([])));
    }

    /// Waits until the interface shows `text`.
    pub fn see(&self, text: &str) {
        self.wait(&format!("“{text}”"), || self.text().ok().filter(|shown| shown.contains(text)));
    }

    pub fn see_no(&self, text: &str) {
        self.wait(&format!("“{text}” to go"), || self.text().ok().filter(|shown| !shown.contains(text)));
    }

    /// Waits for a control that is enabled and has stopped moving, and returns it as a script's argument.
    pub fn see_control(&self, role: &str, name: &str) -> Value {
        self.wait(&format!("a {role} “{name}”"), || self.find(role, name))
    }

    pub fn has_control(&self, role: &str, name: &str) -> bool {
        self.find(role, name).is_some()
    }

    /// The value of a JavaScript expression in the interface. A promise is awaited.
    pub fn evaluate(&self, expression: &str) -> Value {
        self.script(&format!("return {expression}"), json!([])).unwrap()
    }

    /// The same in the previewed page.
    pub fn in_preview(&self, expression: &str) -> Value {
        self.wait(&format!("a preview that answers {expression}"), || self.preview(expression).ok())
    }

    /// Waits until an expression in the previewed page has this value.
    pub fn see_in_preview(&self, expression: &str, wanted: impl Into<Value>) {
        self.see_answer(expression, wanted, || self.preview(expression));
    }

    /// The same in the frame with this title.
    pub fn in_frame(&self, title: &str, expression: &str) -> Value {
        self.wait(&format!("{title} to answer {expression}"), || self.frame(title, expression).ok())
    }

    pub fn see_in_frame(&self, title: &str, expression: &str, wanted: impl Into<Value>) {
        self.see_answer(&format!("{expression} in {title}"), wanted, || self.frame(title, expression));
    }

    fn see_answer(&self, what: &str, wanted: impl Into<Value>, ask: impl Fn() -> Result<Value, String>) {
        let wanted = Ok(wanted.into());
        if poll(|| (ask() == wanted).then_some(())).is_none() {
            self.give_up(format!("{what} to be {wanted:?}; it is {:?}", ask()));
        }
    }

    /// Clicks an element of the previewed page.
    pub fn click_in_preview(&self, selector: &str) {
        self.wait(&format!("{selector} in the preview"), || {
            let click = || {
                let element =
                    self.driver.post("/element", json!({ "using": "css selector", "value": selector }))?;
                self.driver.post(&format!("/element/{}/click", element[ELEMENT].as_str().unwrap()), json!({}))
            };
            self.inside(0.into(), click).ok()
        });
    }

    /// Waits for anything else, such as a file's content. A failure reports what the window shows.
    pub fn wait<T>(&self, what: &str, condition: impl FnMut() -> Option<T>) -> T {
        poll(condition).unwrap_or_else(|| self.give_up(what))
    }

    pub fn screenshot(&self, name: &str) {
        let Some(folder) = std::env::var_os("FETTLE_SCREENSHOTS").map(PathBuf::from) else { return };
        poll(|| {
            self.script(&format!("{FIND} return isSettled()"), json!([])).ok().filter(|still| still == true)
        });
        self.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))");
        let picture = self.driver.get("/screenshot").unwrap();
        let picture = BASE64_STANDARD.decode(picture.as_str().unwrap()).unwrap();
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join(format!("{name}-{}.png", desktop::theme())), picture).unwrap();
    }

    fn give_up(&self, what: impl Display) -> ! {
        let shown = self.text().unwrap_or_else(|error| error);
        self.screenshot(&format!("failed-{}", std::thread::current().name().unwrap_or_default()));
        panic!("Gave up waiting for {what}. The window shows:\n{shown}");
    }

    fn text(&self) -> Result<String, String> {
        Ok(self.script("return document.body.innerText", json!([]))?.as_str().unwrap_or_default().to_owned())
    }

    fn find(&self, role: &str, name: &str) -> Option<Value> {
        let script = format!("{FIND} return isSettled() && find(...arguments)");
        self.script(&script, json!([role, name])).ok().filter(Value::is_object)
    }

    fn preview(&self, expression: &str) -> Result<Value, String> {
        self.inside(0.into(), || self.script(&format!("return {expression}"), json!([])))
    }

    fn frame(&self, title: &str, expression: &str) -> Result<Value, String> {
        let find = "return [...document.querySelectorAll('iframe')].find((it) => it.title === arguments[0])";
        let frame =
            Some(self.script(find, json!([title]))?).filter(Value::is_object).ok_or("no such frame")?;
        self.inside(frame, || self.script(&format!("return {expression}"), json!([])))
    }

    fn inside(&self, frame: Value, action: impl FnOnce() -> Result<Value, String>) -> Result<Value, String> {
        self.driver.post("/frame", json!({ "id": frame }))?;
        let result = action();
        self.driver.post("/frame", json!({ "id": null }))?;
        result
    }

    fn script(&self, script: &str, arguments: Value) -> Result<Value, String> {
        self.driver.post("/execute/sync", json!({ "script": script, "args": arguments }))
    }

    fn act(&self, source: Value) {
        self.driver.post("/actions", json!({ "actions": [source] })).unwrap();
    }
}
