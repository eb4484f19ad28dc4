//! History's before and after, in the real window.

use fettle_tests::window::{Window, key};
use fettle_tests::{Bed, Script, kill, page, wait_until};

use crate::window_frameworks::{HERO, bed_with_app, serve};

const PADDING: &str = "((main) => main && getComputedStyle(main).paddingTop)(document.querySelector('main'))";
const SPLIT: &str = "Math.round(document.querySelector('.divider input').value)";
const FRAMES: &str = "document.querySelectorAll('iframe').length";

fn open_history(window: &Window) {
    window.click("button", "Sidebar");
    window.click("tab", "History");
}

fn see_sides(window: &Window, expression: &str, [before, after]: [&str; 2]) {
    window.see_in_frame("Before", expression, before);
    window.see_in_frame("After", expression, after);
}

fn shadows(bed: &Bed) -> Vec<std::path::PathBuf> {
    bed.data.join("shadows").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn both_sides_move_together_and_the_preview_stays_as_it_was() {
    let bed = Bed::with_knobs();
    let more = "<p>Rye, spelt and sourdough, from a stone oven by the harbour.</p>".repeat(80);
    let link = "<a href='more.html' style='position: fixed; top: 60px; right: 24px'>More</a>";
    bed.write("index.html", bed.read("index.html").replace("</main>", &format!("{more}{link}</main>")));
    bed.write("more.html", page::HTML);
    bed.fettle(&["knobs", "set", "air=2"]).success();
    let window = Window::open(&bed);
    window.see_in_preview(PADDING, "64px");
    window.in_preview("(window.isUntouched = true, scrollTo(0, 40))");
    open_history(&window);

    window.click("button", "Not now");
    window.click("button", "Before and after");
    window.see_control("slider", "Divider");
    window.press(&[key::RIGHT]);
    window.see_value(SPLIT, 51);
    see_sides(&window, PADDING, ["32px", "64px"]);
    see_sides(&window, "`${scrollY}`", ["40", "40"]);
    window.screenshot("before-after");
    window.drag_sideways(".before-after", -300);
    window.see_value(&format!("{SPLIT} < 30"), true);
    window.in_frame("Before", "scrollTo(0, 500)");
    window.see_in_frame("After", "scrollY", 500);
    window.in_frame("After", "scrollTo(0, 200)");
    window.see_in_frame("Before", "scrollY", 200);

    window.drag_sideways(".before-after", 0);
    window.in_frame("After", "document.querySelector('a').click()");
    see_sides(&window, "location.pathname", ["/more.html", "/more.html"]);

    let host = window.in_frame("Before", "location.host");
    window.drag_sideways(".before-after", 0);
    window.press(&[key::ESCAPE]);
    window.see_value(FRAMES, 1);
    window.see_in_preview("`${window.isUntouched} ${scrollY}`", "true 40");
    wait_until("the stage to end", || std::net::TcpStream::connect(host.as_str().unwrap()).is_err());

    bed.fettle(&["undo"]).success();
    window.see_in_preview(PADDING, "32px");
    window.click("button", "Before and after");
    see_sides(&window, PADDING, ["32px", "64px"]);
    window.click("button", "Done");
    window.see_value(FRAMES, 1);
}

#[test]
fn a_dev_server_reads_env_files_writes_nothing_and_leaves_nothing() {
    let bed = bed_with_app();
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let fixed = format!("\"dev\": \"vite --port {port} --strictPort\"");
    bed.write("package.json", bed.read("package.json").replace("\"dev\": \"vite\"", &fixed));
    bed.write(".env", "VITE_HARBOUR=whitby-4711\n");
    bed.write("index.html", bed.read("index.html").replace(">Tides<", ">%VITE_HARBOUR%<"));
    bed.model.play(Script::new().read(HERO).edit(HERO, ">Tides<", ">Neap tides<").say("Renamed it."));
    bed.fettle(&["chat", "Rename it"]).success();
    bed.model.play(Script::new().read(HERO).edit(HERO, ">Neap tides<", ">Tides<").say("It is back."));
    bed.fettle(&["chat", "Name it back"]).success();
    let window = serve(&bed);
    let (before, warm) = (bed.snapshot(), shadows(&bed));
    let servers = || bed.processes().iter().filter(|it| it.command.contains("bwrap")).count();
    open_history(&window);

    let heading = "`${document.title} ${document.querySelector('h1')?.textContent}`";
    window.click("button", "Before and after Name it back");
    window.screenshot("before-after-starting");
    see_sides(&window, heading, ["whitby-4711 Neap tides", "whitby-4711 Tides"]);
    window.screenshot("before-after-vite");
    assert!(bed.snapshot() == before && servers() > 0);
    let on_disk =
        shadows(&bed).iter().map(|it| format!("{:?}", fettle_tests::snapshot(it))).collect::<String>();
    assert!(!on_disk.contains("whitby"));
    window.evaluate("setTimeout(() => location.reload())");
    wait_until("the stages to end", || servers() == 0 && shadows(&bed).len() == warm.len());

    let config = bed.read("vite.config.ts");
    window.see_in_preview(heading, "whitby-4711 Tides");
    bed.write("vite.config.ts", "throw new Error('No tide tables');");
    window.click("button", "Before and after Name it back");
    window.see("This change can’t be shown");
    window.see("No tide tables");
    window.screenshot("before-after-failed");

    bed.write("vite.config.ts", config);
    window.click("button", "Try again");
    see_sides(&window, heading, ["whitby-4711 Neap tides", "whitby-4711 Tides"]);
    kill(window.process_id());
    wait_until("the stages to end", || servers() == 0 && shadows(&bed).len() == warm.len());
}
