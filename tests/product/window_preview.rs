//! Starting the app, and the preview with its knobs, in the real window.

use std::os::unix::fs::PermissionsExt;

use fettle_tests::window::{Window, key};
use fettle_tests::{Bed, built_program, page};
use serde_json::json;

fn style_of(selector: &str, property: &str) -> String {
    format!("getComputedStyle(document.querySelector('{selector}')).getPropertyValue('{property}')")
}

#[test]
fn the_start_screen_offers_a_sample_with_every_type_of_knob() {
    let bed = Bed::without_runner();
    let window = Window::start(&bed, &[]);
    window.see_control("button", "Open folder");
    window.screenshot("start");
    window.click("button", "Try the sample");
    window.click("button", "Tweaks");
    window.see_control("slider", "Dip");
    window.screenshot("sample");

    window.fill("Glaze", "#b5532a");
    window.press(&[key::ENTER]);
    window.drag("Softness", 0.0);
    window.click("switch", "Iron speckle");
    window.click("radio", "poster");
    window.fill("Studio name", "<Mud> & \"Co\"");
    window.see("5 changed");
    let see_the_new_look = || {
        window.see_in_preview(&style_of("html", "--glaze"), "#b5532a");
        window.see_in_preview(&style_of(".button", "border-top-left-radius"), "0px");
        window.see_in_preview("getComputedStyle(document.querySelector('.pot'), '::after').content", "none");
        window.see_in_preview(&style_of("h1", "text-transform"), "uppercase");
        window.see_in_preview("document.querySelector('.studio').textContent", "<Mud> & \"Co\"");
    };
    see_the_new_look();
    window.screenshot("sample-turned");

    window.click("button", "Save");
    window.see("Saved");
    window.click_in_preview("main a[href='classes.html']");
    window.see_in_preview("location.pathname", "/classes.html");
    see_the_new_look();
}

#[test]
fn drafts_outlive_a_restart_and_reset_drops_them() {
    let bed = Bed::with_knobs();
    let original = bed.snapshot();
    let padding = style_of("main", "padding-top");
    let window = Window::open(&bed);
    window.click("button", "Tweaks");
    window.drag("Breathing room", 1.0);
    window.wait("the draft to be kept", || (bed.json(&["knobs"])[0]["draft"] == 2.0).then_some(()));
    window.quit();

    let window = Window::start(&bed, &[]);
    window.see("Recent");
    window.screenshot("start-with-recent");
    window.click("button", "site");
    window.see_in_preview(&padding, "64px");
    window.click("button", "Tweaks");
    window.click("button", "Reset");
    window.see_in_preview(&padding, "32px");
    assert_eq!(bed.snapshot(), original);
}

#[test]
fn an_edited_stylesheet_is_swapped_in_and_an_edited_page_reloads() {
    let bed = Bed::without_runner();
    let window = Window::open(&bed);
    window.see_in_preview(&style_of("h1", "color"), "rgb(217, 72, 15)");
    window.in_preview("window.isSameDocument = true");

    bed.write("style.css", page::CSS.replace("#d9480f", "#010203"));
    window.see_in_preview(&style_of("h1", "color"), "rgb(1, 2, 3)");
    assert_eq!(window.in_preview("window.isSameDocument"), true);

    bed.write("index.html", page::HTML.replace("at seven", "at six"));
    window.see_in_preview("document.querySelector('p').textContent", "Today's bread is out at six.");
}

#[test]
fn a_hostile_page_gets_nowhere() {
    let bed = Bed::without_runner();
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/hostile")).unwrap().flatten()
    {
        bed.write(file.file_name(), std::fs::read(file.path()).unwrap());
    }
    bed.write(".env", "SECRET=made-up");
    std::os::unix::fs::symlink(".env", bed.project.join("linked.txt")).unwrap();
    let window = Window::open(&bed);
    window.evaluate("window.isSameDocument = true");
    window.see_in_preview("window.gains", json!([]));
    window.click_in_preview("#out");

    assert_eq!(window.evaluate("document.querySelector('.address input').value"), "/index.html");
    assert_eq!(window.evaluate("document.querySelector('.errors-count')"), json!(null));
    // The bridge still has its line.
    window.in_preview("console.error('Genuine')");
    window.see_control("button", "1 error");

    // Even the interface itself may not leave. The server's answer to a later request shows that it had time to.
    window.evaluate("void (location.href = document.querySelector('iframe').src)");
    window.in_preview("fetch('index.html').then((reply) => reply.ok)");
    window.click("button", "Tweaks");
    window.see("No knobs on this page yet");
    assert_eq!(window.evaluate("window.isSameDocument"), true);
    assert_eq!(bed.json(&["jobs"]), json!([]));
}

#[test]
fn a_link_to_another_site_opens_in_the_browser() {
    let bed = Bed::without_runner();
    let (elsewhere, opened) = (format!("{}/elsewhere", bed.model.url()), bed.root.join("opened"));
    let ways_out =
        format!("<a href='{elsewhere}'>Out</a><button onclick=\"window.open('{elsewhere}/2')\">Out</button>");
    bed.write("index.html", page::HTML.replace("</main>", &format!("{ways_out}</main>")));
    // The bed's programs are links to the system's, which must not be written through.
    let browser = bed.bin.join("xdg-open");
    let _ = std::fs::remove_file(&browser);
    bed.write(&browser, format!("#!/bin/sh\nprintf %s \"$1\" > '{}'\n", opened.display()));
    std::fs::set_permissions(&browser, PermissionsExt::from_mode(0o755)).unwrap();
    let window = Window::open(&bed);

    for (control, wanted) in [("a", elsewhere.clone()), ("button", format!("{elsewhere}/2"))] {
        window.click_in_preview(control);
        window.wait("the browser", || {
            std::fs::read_to_string(&opened).ok().filter(|address| *address == wanted)
        });
    }
    window.see_in_preview("document.title", "Harbour Bakery");
}

#[test]
fn a_path_that_cannot_be_opened_is_explained_and_a_second_launch_opens_its_project_in_the_first() {
    let bed = Bed::without_runner();
    bed.write(bed.root.join("other/index.html"), "<title>The other one</title>");
    let window = Window::start(&bed, &["nowhere"]);
    window.see("nowhere");
    window.screenshot("start-error");

    let mut second = bed.command(built_program("fettle-app"));
    assert!(window.desktop.admit(second.arg("../other")).status().unwrap().success());
    window.see_in_preview("document.title", "The other one");

    let mut open = bed.command(built_program("fettle"));
    assert!(window.desktop.admit(open.arg("open")).output().unwrap().status.success());
    window.see_in_preview("document.title", "Harbour Bakery");
}
