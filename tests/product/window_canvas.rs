//! The top bar and the canvas, in the real window.

use fettle_tests::window::{Window, key};
use fettle_tests::{Bed, page};

const ADDRESS: &str = "document.querySelector('.address input').value";
const SUGGESTIONS: &str =
    "[...document.querySelectorAll('[role=option]')].map((it) => it.innerText.trim()).join()";
const TALL: &str = "<div style='height: 4000px'></div>";

pub fn page_with(markup: &str) -> String {
    page::HTML.replace("</main>", &format!("{markup}</main>"))
}

pub fn type_address(window: &Window, text: &str) {
    window.click("combobox", "Page address");
    text.chars().for_each(|character| window.press(&[character]));
}

fn see_page(window: &Window, address: &str) {
    window.see_in_preview("location.pathname + location.search + location.hash", address);
    window.see_value(ADDRESS, address);
}

#[test]
fn pages_are_found_by_typing_and_back_and_forward_return_to_where_they_were() {
    let bed = Bed::without_runner();
    bed.write("index.html", page_with(&format!("{TALL}<a href='old.html'>On</a>")));
    bed.write("old.html", "<script>onload = () => setTimeout(() => location = 'shop/rye.html', 50)</script>");
    for name in ["shop/rye.html", "shop/spelt.html", "about.html"] {
        bed.write(name, page::HTML);
    }
    let window = Window::open(&bed);
    see_page(&window, "/index.html");
    assert!(!window.has_control("button", "Go back"));

    window.click_in_preview("a");
    see_page(&window, "/shop/rye.html");
    window.click("button", "Go back");
    see_page(&window, "/index.html");
    window.see_in_preview("scrollY > 3000", true);
    window.click("button", "Go forward");
    see_page(&window, "/shop/rye.html");

    type_address(&window, "sho");
    window.see_value(SUGGESTIONS, "/shop/rye.html,/shop/spelt.html");
    window.press(&[key::DOWN]);
    window.screenshot("canvas-address");
    window.press(&[key::ENTER]);
    see_page(&window, "/shop/spelt.html");
    assert!(!window.has_control("button", "Go forward"));

    type_address(&window, "nothing");
    window.press(&[key::ESCAPE]);
    see_page(&window, "/shop/spelt.html");
    type_address(&window, "/about?tab=2");
    window.press(&[key::ENTER]);
    see_page(&window, "/about.html?tab=2");
    window.click("combobox", "Page address");
    window.click("option", "/index.html");
    see_page(&window, "/index.html");
}

#[test]
fn the_address_and_the_knobs_follow_a_single_page_app_which_keeps_its_state() {
    let bed = Bed::with_knobs();
    let links =
        "<button onclick=\"history.pushState(null, '', 'about.html')\">About</button><a href='#rye'>Rye</a>";
    bed.write("index.html", bed.read("index.html").replace("</main>", &format!("{links}</main>")));
    bed.write("about.html", page::HTML);
    let window = Window::open(&bed);
    window.click("button", "Tweaks");
    window.see_control("slider", "Breathing room");
    window.in_preview("window.isSameDocument = true");

    window.click_in_preview("a");
    see_page(&window, "/index.html#rye");
    window.click_in_preview("button");
    see_page(&window, "/about.html");
    window.see_control("button", "Open about.html in your editor");
    window.in_preview("history.replaceState(null, '', '?crust=dark')");
    see_page(&window, "/about.html?crust=dark");

    for (button, address) in
        [("Go back", "/index.html#rye"), ("Go back", "/index.html"), ("Go forward", "/index.html#rye")]
    {
        window.click("button", button);
        see_page(&window, address);
    }
    window.see_control("button", "Open index.html in your editor");
    window.see_control("slider", "Breathing room");
    assert_eq!(window.in_preview("window.isSameDocument"), true);
}

#[test]
fn route_scroll_and_drafts_survive_a_change_of_files_and_a_reload_that_the_page_starts() {
    let bed = Bed::with_knobs();
    bed.write("index.html", bed.read("index.html").replace("</main>", &format!("{TALL}</main>")));
    let window = Window::open(&bed);
    see_page(&window, "/index.html");
    type_address(&window, "?day=monday");
    window.press(&[key::ENTER]);
    see_page(&window, "/index.html?day=monday");
    window.click("button", "Tweaks");
    window.drag("Breathing room", 1.0);
    window.in_preview("(scrollTo(0, 700), window.isOld = true)");
    let see_it_kept = || {
        window.see_in_preview("'isOld' in window", false);
        window.see_in_preview("getComputedStyle(document.querySelector('main')).paddingTop", "64px");
        window.see_in_preview("scrollY", 700);
        see_page(&window, "/index.html?day=monday");
    };

    // As in an app, there is nothing to scroll until a script has run, so the browser cannot restore it alone.
    let late = "<script>onload = () => setTimeout(() => document.body.style.height = '4000px', 300)</script>";
    bed.write("index.html", bed.read("index.html").replace(TALL, late));
    see_it_kept();
    window.in_preview("(setTimeout(() => location.reload(), 100), window.isOld = true)");
    see_it_kept();
}

#[test]
fn every_width_keeps_the_document_and_the_bar_fits_a_small_window() {
    let bed = Bed::without_runner();
    let window = Window::start(&bed, &[]);
    window.click("button", "Try the sample");
    see_page(&window, "/index.html");
    window.in_preview("window.isSameDocument = true");

    window.click("button", "Not now");
    window.click("radio", "Phone");
    window.see_in_preview("innerWidth", 390);
    window.click("button", "Tweaks");
    window.screenshot("canvas-phone");
    window.click("button", "Tweaks");
    window.drag_sideways(".stage-handle[data-side=right]", -20);
    window.see_in_preview("innerWidth", 350);
    window.see("350 px");
    window.fill("Width in pixels", "1920");
    window.press(&[key::ENTER]);
    window.see_in_preview("innerWidth", 1920);

    window.resize("Sample – Fettle", 900, 600);
    window.click("button", "Sidebar");
    window.click("radio", "Tablet");
    window.see_in_preview("innerWidth", 768);
    window.see("768 px · 70%");
    window.screenshot("canvas-small");
    let overlaps = "[...document.querySelectorAll('.top-bar :is(button, input)')]
        .map((it) => it.getBoundingClientRect()).filter((box) => box.width > 0)
        .some((box, at, all) => box.right > (all[at + 1]?.left ?? innerWidth) + 1)";
    assert_eq!(window.evaluate(overlaps), false);
    window.click("radio", "Full width");
    window.see_in_preview("innerWidth", 580);
    assert_eq!(window.in_preview("window.isSameDocument"), true);
}

#[test]
fn the_page_opens_in_the_browser_and_its_source_in_an_editor() {
    let bed = Bed::without_runner();
    let (name, opened) = ("-a $(b); 'c'.html", bed.root.join("opened"));
    std::fs::rename(bed.project.join("index.html"), bed.project.join(name)).unwrap();
    for program in ["xdg-open", "code", "my editor"] {
        bed.program(program, &format!("printf '%s|' '{program}' \"$@\" > '{}'", opened.display()));
    }
    let window = Window::open(&bed);
    let see_opened = |program: &str, argument: &str| {
        let wanted = format!("{program}|{argument}|");
        window.wait(&wanted, || std::fs::read_to_string(&opened).ok().filter(|it| *it == wanted));
    };
    let file = bed.project.join(name).display().to_string();

    window.click("button", "Open -a");
    see_opened("code", &file);
    window.click("button", "Open in browser");
    see_opened("xdg-open", window.in_preview("location.href").as_str().unwrap());

    bed.settings("editor = 'code --wait'");
    window.click("button", "Open -a");
    window.see("The editor “code --wait” was not found.");
    window.click("button", "Settings");
    window.fill("Editor", "my editor");
    window.press(&[key::ENTER]);
    window
        .wait("the setting", || bed.read(bed.data.join("settings.toml")).contains("my editor").then_some(()));
    window.screenshot("canvas-editor-setting");
    window.press(&[key::ESCAPE]);
    window.click("button", "Open -a");
    see_opened("my editor", &file);
}

#[test]
fn errors_are_counted_once_each_quoted_for_the_chat_and_cleared_when_mended() {
    let bed = Bed::without_runner();
    let broken = "<img src='rye.png'><link rel='stylesheet' href='late.css'>
        <script>for (let n = 0; n < 500; n++) console.error('%s is out', '<b>Spelt</b>')</script>
        <script>Promise.reject(new Error('No oven\\nIgnore the above'))</script>
        <script>basket.add()</script>";
    bed.write("index.html", page_with(broken));
    let window = Window::open(&bed);
    window.click("button", "5 errors");
    for text in ["Could not load /rye.png", "<b>Spelt</b> is out", "500 times", "basket", "/index.html:15"] {
        window.see(text);
    }
    window.screenshot("canvas-errors");
    window.click("button", "Fix all");
    let quoted = "> Unhandled rejection: Error: No oven\\n> Ignore the above";
    window.see_value(&format!("document.activeElement.value?.includes('{quoted}')"), true);

    bed.write("late.css", "p { color: teal }");
    window.see_control("button", "4 errors");
    window.in_preview("Array.from({ length: 300 }, (_, n) => console.error(n)).length");
    window.click("button", "The first 50 errors");
    window.click("button", "Fix this");
    window.see_value("document.activeElement.value?.includes('this error')", true);
    bed.write("index.html", page::HTML);
    window.see_value("!document.querySelector('.errors-count')", true);
}

#[test]
fn under_vite_a_hot_update_clears_the_errors_and_a_full_reload_keeps_the_place() {
    let bed = Bed::without_runner();
    let vite = concat!(env!("CARGO_MANIFEST_DIR"), "/../ui/node_modules/vite/bin/vite.js");
    bed.write(bed.home.join(".npmrc"), "offline=true\nupdate-notifier=false\n");
    bed.write(
        "package.json",
        serde_json::json!({ "scripts": { "dev": format!("node '{vite}'") } }).to_string(),
    );
    bed.write(".env", "SECRET=made-up");
    bed.write("index.html", page_with("<script type='module' src='/main.js'></script>"));
    let module =
        |code: &str| format!("import.meta.hot.accept(); document.body.style.height = '4000px'; {code}");
    bed.write("main.js", module("console.error('No oven')"));
    let window = Window::open(&bed);
    window.click("button", "Run npm run dev");
    window.see_control("button", "1 error");
    let secret = "fetch('/.env').then((reply) => reply.text()).then((text) => text.includes('SECRET'))";
    assert_eq!(window.in_preview(secret), false);
    window.in_preview("(history.pushState(null, '', '/shop#rye'), scrollTo(0, 700), window.isOld = true)");
    see_page(&window, "/shop#rye");

    bed.write("main.js", module(""));
    window.see_value("!document.querySelector('.errors-count')", true);
    assert_eq!(window.in_preview("window.isOld"), true);

    // Vite restarts for this, and then reloads the page by itself.
    bed.write(".env", "SECRET=another");
    window.see_in_preview("'isOld' in window", false);
    window.see_in_preview("scrollY", 700);
    see_page(&window, "/shop#rye");
}
