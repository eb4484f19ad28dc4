//! Pages that are stuck in a loop, and silences that are no loop.

use fettle_tests::window::{Window, key};
use fettle_tests::{Bed, Runner, page, wait_for, wait_until};
use rustix::process::{Pid, Signal, kill_process};

use crate::window_canvas::{page_with, type_address};
use crate::window_jobs::window_in_mid_job;

const STOPPED: &str = "This page stopped responding";
const IS_EMPTY: &str = "!document.querySelector('iframe').src";

fn web_processes(bed: &Bed) -> Vec<u32> {
    bed.processes().iter().filter(|it| it.command.contains("WebKitWebProcess")).map(|it| it.id).collect()
}

/// The driver gets no answer from a frozen window, so nothing is asked of it until the process has been replaced.
fn see_recovery(bed: &Bed, window: &mut Window, freezing_script: &str) {
    let before = web_processes(bed);
    window.in_preview(&format!("setTimeout(() => {{ {freezing_script} }}, 1000)"));
    wait_until("another web process", || web_processes(bed).iter().any(|id| !before.contains(id)));
    window.attach_again();
    window.see(STOPPED);
}

#[test]
fn a_page_that_loops_later_is_stopped_with_the_rest_intact() {
    let bed = Bed::new(Runner::Claude);
    let (mut window, generating) = window_in_mid_job(&bed);
    window.press(&[key::CONTROL, 'l']);
    window.fill("Message", "Half a thought");
    window.fill("Describe a tweak", "Warmer");

    see_recovery(&bed, &mut window, "for (;;);");
    window.see_value("document.querySelector('[aria-label=Message]').value", "Half a thought");
    window.see_value("document.querySelector('.composer textarea').value", "Warmer");
    window.screenshot("canvas-stuck");

    generating.open();
    window.see_control("slider", "Breathing room");
    assert_eq!(window.evaluate(IS_EMPTY), true);
    window.click("button", "Load it again");
    window.see_in_preview("document.title", "Harbour Bakery");
    window.see_no(STOPPED);
}

#[test]
fn a_page_that_loops_as_it_loads_is_not_loaded_again_unasked_after_a_restart_either() {
    let bed = Bed::without_runner();
    bed.write("loop.html", page_with("<script>for (;;);</script>"));
    let mut window = Window::open(&bed);
    window.see_in_preview("document.title", "Harbour Bakery");
    see_recovery(&bed, &mut window, "location = 'loop.html'");
    window.quit();

    let window = Window::open(&bed);
    window.see(STOPPED);
    window.see_control("button", "Open loop.html in your editor");
    assert_eq!(window.evaluate(IS_EMPTY), true);
    type_address(&window, "index");
    window.press(&[key::ENTER]);
    window.see_in_preview("document.title", "Harbour Bakery");
    window.see_no(STOPPED);
}

#[test]
fn an_alert_slow_work_and_a_process_that_gets_no_time_are_left_alone() {
    let bed = Bed::without_runner();
    let slow = "<script>alert('Hello'); for (const end = Date.now() + 2500; Date.now() < end; );</script>";
    bed.write("index.html", page::HTML.replace("<main>", &format!("{slow}<main>")));
    let window = Window::open(&bed);
    window.see_in_preview("document.querySelector('h1')?.textContent", "Harbour Bakery");
    window.evaluate("window.isSameDocument = true");

    // The silence itself is under test, and outlasts the time after which a loop is stopped.
    let id = wait_for("the web process", || web_processes(&bed).pop());
    let signal = |signal| kill_process(Pid::from_raw(id.cast_signed()).unwrap(), signal).unwrap();
    signal(Signal::STOP);
    std::thread::sleep(std::time::Duration::from_secs(13));
    signal(Signal::CONT);
    window.click("button", "Tweaks");
    assert_eq!(window.evaluate("window.isSameDocument"), true);
}
