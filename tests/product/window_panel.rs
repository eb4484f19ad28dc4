//! The Jobs panel, in the real window.

use fettle_tests::window::Window;
use fettle_tests::{Bed, Gate, Runner, Script, for_each_runner, page};

const STEPS: &str = "document.querySelector('[aria-label=Steps]')";

for_each_runner!(a_job_from_the_terminal_shows_its_steps_while_the_model_is_still_answering);

fn a_job_from_the_terminal_shows_its_steps_while_the_model_is_still_answering(runner: Runner) {
    let (bed, thinking, last_reply) = (Bed::new(runner), Gate::new(), Gate::new());
    let original = bed.snapshot();
    let script = Script::new().hold(&thinking).say("I will add **two knobs**.").then(page::edits());
    bed.model.play(script.hold(&last_reply).say("Both are in."));
    let window = Window::open(&bed);
    window.click("button", "Sidebar");
    window.click("tab", "Jobs");
    window.see("No jobs yet");

    bed.fettle(&["tweak", "more air"]).success();
    window.click("button", "more air");
    window.see(&format!("{} is working", runner.label()));
    thinking.open();
    last_reply.wait_until_reached();
    window.see("I will add two knobs.");
    window.see_control("article", "Edit");
    window.see("--air: 1;");
    window.see_no("Both are in.");
    window.screenshot("job-live");
    assert_eq!(bed.snapshot(), original);

    last_reply.open();
    window.see("Both are in.");
    window.click("tab", "Changes");
    window.see_control("section", "Changes");
    window.see("Applied");
    let tweaked = bed.snapshot();
    window.click("button", "Undo");
    window.see("Its changes were taken out");
    assert_eq!(bed.snapshot(), original);
    window.click("button", "Redo");
    window.see("Redid");
    assert_eq!(bed.snapshot(), tweaked);
}

#[test]
fn markup_from_the_agent_stays_text() {
    let image = "<img src=x onerror=\"window.ran = true\">";
    let script = "<script>window.ran = true</script>";
    let links = "[one](javascript:window.ran=true) [two](file:///notes) ![three](http://localhost:1/a.png)";
    let bed = Bed::new(Runner::Claude);
    let opened = bed.root.join("opened");
    bed.program("xdg-open", &format!("printf %s \"$1\" > '{}'", opened.display()));
    let talk = Script::new().say(&format!("{} deep", ">".repeat(1500))).shell("echo '<iframe src=x>'");
    bed.model.play(talk.say(&format!("{image}\n\n{script}\n\n{links}")));
    bed.json(&["tweak", "<u>title</u>", "--wait"]);

    let window = Window::open(&bed);
    window.click("button", "View");
    for text in ["<u>title</u>", "<iframe src=x>", image, script, "one two three"] {
        window.see(text);
    }
    let active = "[...document.querySelectorAll('.sidebar :is(a, img, script, iframe, u)')]";
    assert_eq!(window.evaluate(&format!("{active}.map(String).join()")), "http://localhost:1/a.png");
    assert_eq!(window.evaluate("'ran' in window"), false);

    window.click("link", "three");
    let is_opened = || std::fs::read_to_string(&opened).ok().filter(|to| to == "http://localhost:1/a.png");
    window.wait("the link to reach the system's browser", is_opened);
    window.see("one two three");
}

#[test]
fn the_steps_follow_their_end_unless_the_person_has_scrolled_up() {
    let (bed, first, second) = (Bed::new(Runner::Claude), Gate::new(), Gate::new());
    let long = |name: &str| format!("{}End of the {name}.", "A paragraph.\n\n".repeat(60));
    let script = Script::new().say(&long("first")).read("style.css").hold(&first);
    bed.model.play(script.say(&long("second")).hold(&second).say(&long("third")).hold(&Gate::new()));
    let window = Window::open(&bed);
    let see_end = || {
        let left = format!("{STEPS}.scrollHeight - {STEPS}.scrollTop - {STEPS}.clientHeight < 4");
        window.wait("the end of the steps", || (window.evaluate(&left) == true).then_some(()));
    };
    bed.start_tweak();
    window.click("button", "View");
    window.see("End of the first.");
    first.open();
    window.see("End of the second.");
    see_end();

    window.evaluate(&format!("{STEPS}.scrollTop = 2000"));
    window.see_control("button", "Latest");
    second.open();
    window.see("End of the third.");
    assert_eq!(window.evaluate(&format!("{STEPS}.scrollTop")), 2000);
    window.click("button", "Latest");
    see_end();

    window.click("button", "Cancel");
    window.see_control("button", "Retry");
}

#[test]
fn a_failed_job_explains_itself_and_its_result_can_be_applied_anyway() {
    let bed = Bed::new(Runner::Claude);
    bed.settings("repair_turns = 0");
    bed.model.play(Script::new().edit("style.css", "32px", "40px"));
    let job = bed.tweak();
    assert_eq!(job["status"], "failed");
    let window = Window::open(&bed);

    window.click("button", "View");
    window.see_no("Failed: ");
    window.see(job["error"]["message"].as_str().unwrap().split('`').next().unwrap());
    window.screenshot("job-failed");
    window.click("button", "Apply anyway");
    window.see("Changed style.css");
    assert_eq!(bed.read("style.css"), page::CSS.replace("32px", "40px"));
}

#[test]
fn a_conflict_is_decided_in_the_panel_which_then_shows_the_new_job() {
    let bed = Bed::new(Runner::Claude);
    let (window, edited) = crate::window_jobs::window_in_mid_job(&bed);
    window.click("button", "View");
    bed.write("index.html", page::HTML.replace("<title>Harbour Bakery", "<title>Mine"));
    edited.open();

    window.see("index.html changed while this job was working");
    window.screenshot("job-conflict");
    window.click("button", "Regenerate on latest");
    window.see_control("slider", "Breathing room");
    window.see(&bed.json(&["jobs"])[0]["id"].as_str().unwrap()[..8]);
    window.click("button", "All jobs");
    window.see("Applied · Added 2 knobs");
    window.see("Cancelled");
}
