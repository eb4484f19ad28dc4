//! Chat, in the real window.

use base64::prelude::*;
use fettle_tests::window::{Window, key};
use fettle_tests::{Bed, Gate, Runner, Script, for_each_runner, page};

use crate::window_jobs::window_in_mid_job;

const MESSAGE: &str = "document.querySelector('[aria-label=Message]')?.value";
const HEADING: &str = "document.querySelector('h1')?.textContent";

for_each_runner!(
    a_turn_completes_beside_a_job_which_then_waits_for_the_next,
    the_conversation_is_remembered_after_a_restart,
);

fn write(window: &Window, text: &str) {
    window.press(&[key::CONTROL, 'l']);
    window.fill("Message", text);
}

fn say(window: &Window, text: &str) {
    write(window, text);
    window.press(&[key::ENTER]);
}

fn last_request(bed: &Bed) -> String {
    bed.model.requests().last().unwrap().text()
}

fn retitle() -> Script {
    Script::new().edit("index.html", "<h1>Harbour Bakery</h1>", "<h1>Quay Bakery</h1>")
}

fn a_turn_completes_beside_a_job_which_then_waits_for_the_next(runner: Runner) {
    let bed = Bed::new(runner);
    let (window, generating) = window_in_mid_job(&bed);
    bed.model.play(Script::new().read("style.css").say("It is set in **Georgia**."));
    say(&window, "Which font?");
    window.see("It is set in Georgia.");
    window.wait("the turn to end", || (bed.json(&["jobs"])[0]["status"] == "done").then_some(()));
    assert_eq!(bed.json(&["jobs"])[1]["status"], "running");

    let chatting = Gate::new();
    bed.model.play(Script::new().say("I will note it.").hold(&chatting).write("note.txt", "Georgia\n"));
    say(&window, "Note it down");
    chatting.wait_until_reached();
    generating.open();
    window.see("Waiting for chat…");
    window.screenshot("chat-waiting");
    assert_eq!(bed.read("style.css"), page::CSS);

    chatting.open();
    window.see("Changed note.txt");
    window.see_control("slider", "Breathing room");
    assert_eq!([bed.read("note.txt"), bed.read("style.css")], ["Georgia\n", page::TWEAKED_CSS]);
}

#[test]
fn a_chat_edit_to_the_same_file_raises_the_conflict_pill() {
    let bed = Bed::new(Runner::Claude);
    let (window, generating) = window_in_mid_job(&bed);
    bed.model.play(retitle().say("The heading now reads **Quay Bakery**."));
    say(&window, "Call it Quay");
    window.see_in_preview(HEADING, "Quay Bakery");
    window.click("button", "View changes");
    window.see_control("section", "Changes");
    generating.open();

    window.see("Conflict: Ideas");
    window.screenshot("chat-conflict");
    window.click("button", "Merge both");
    window.see_control("slider", "Breathing room");
    assert!(bed.read("index.html").contains("Quay Bakery"));
}

#[test]
fn a_job_that_failed_on_a_bogus_codex_path_is_sent_to_chat() {
    let bed = Bed::new(Runner::Codex);
    bed.settings("runner = 'codex'\ncodex.binary = '/nowhere/codex'");
    let window = Window::open(&bed);
    window.click("button", "Tweaks");
    window.fill("Describe a tweak", "more air");
    window.press(&[key::ENTER]);
    window.see("Failed: more air");
    window.screenshot("chat-failed-job");

    window.click("button", "Send to chat");
    window.see_value("document.activeElement.value", "more air");
    window.see_no("Failed: more air");
    window.see("Chat needs an agent");
    window.screenshot("chat-no-agent");
    window.click("button", "Open Settings");
    window.click("button", "Close");

    window.click("button", "Send message");
    window.see("/nowhere/codex");
    window.screenshot("chat-failed-turn");
    bed.settings("runner = 'codex'");
    window.click("button", "Retry");
    window.see_control("slider", "Breathing room");
    assert!(last_request(&bed).contains("more air"));
}

fn the_conversation_is_remembered_after_a_restart(runner: Runner) {
    let bed = Bed::new(runner);
    bed.model.play(Script::new().say("A fine name."));
    let window = Window::open(&bed);
    say(&window, "My dog is Rufus");
    window.see("A fine name.");
    window.see_no("Stop");
    window.quit();

    let (window, asked) = (Window::open(&bed), bed.model.requests().len());
    bed.model.play(retitle());
    window.press(&[key::CONTROL, 'l']);
    window.see("A fine name.");
    say(&window, "Rename it");
    window.see_in_preview(HEADING, "Quay Bakery");
    let request = bed.model.requests()[asked].text();
    assert!(request.contains("My dog is Rufus") && request.contains("A fine name."), "{request}");

    window.click("button", "Undo");
    window.see_in_preview(HEADING, "Harbour Bakery");
    window.click("button", "Redo");
    window.see_in_preview(HEADING, "Quay Bakery");
}

#[test]
fn messages_queue_up_and_can_be_withdrawn_and_a_turn_can_be_stopped() {
    let (bed, never) = (Bed::new(Runner::Claude), Gate::new());
    let original = bed.snapshot();
    bed.model.play(retitle().say("Now the footer.").hold(&never));
    let window = Window::open(&bed);
    say(&window, "Rename it");
    never.wait_until_reached();
    window.see("Now the footer.");
    assert!(!window.has_control("img", "Running") && !window.has_control("group", "Job progress"));

    say(&window, "Second thoughts");
    say(&window, "Keep this");
    window.see("2 queued");
    window.screenshot("chat-queue");
    // The second click of a double click comes before the first is answered.
    window.see_control("button", "Withdraw");
    window.evaluate("[1, 2].forEach(() => document.querySelector('.chat-queue button').click())");
    window.see("1 queued");
    window.see_value(MESSAGE, "Second thoughts");

    bed.model.play(Script::new().say("Kept."));
    window.click("button", "Stop");
    window.see("Stopped. Nothing changed.");
    window.see("Kept.");
    assert!(!last_request(&bed).contains("Second thoughts"));
    assert_eq!(bed.snapshot(), original);
}

#[test]
fn a_hidden_turn_that_needs_the_person_gets_a_pill() {
    let bed = Bed::new(Runner::Claude);
    let window = Window::open(&bed);
    bed.model.play(Script::new().refuse(401));
    bed.fettle(&["chat", "Hello"]).success();
    window.see("Failed: Hello");
    assert!(!window.has_control("img", "Failed"));

    bed.model.play(Script::new().write("package.json", "{}\n"));
    bed.fettle(&["chat", "--new", "Add a package"]).success();
    window.see("Review: Add a package");
    window.click("button", "View");
    window.see_no("Review: Add a package");
    window.see("Needs review");
    window.screenshot("chat-review");
    window.click("button", "Apply");
    window.see("Changed package.json");

    window.click("button", "Chats");
    window.screenshot("chat-menu");
    window.click("menuitemradio", "Hello");
    window.see_control("button", "Retry");
    window.click("button", "New chat");
    window.see("Ask anything");
    window.screenshot("chat-empty");
}

#[test]
fn a_draft_outlives_a_reload_and_all_text_stays_text() {
    let (bed, markup) = (Bed::new(Runner::Claude), "<img src=x onerror=\"document.title='ran'\">");
    bed.model.play(Script::new().say(markup));
    let window = Window::open(&bed);
    write(&window, "<b>one</b>");
    window.press(&[key::SHIFT, key::ENTER]);
    window.press(&['2']);
    window.evaluate(
        "document.activeElement.dispatchEvent(
            new KeyboardEvent('keydown', { key: 'Enter', isComposing: true, bubbles: true }))",
    );
    window.click("tab", "History");
    window.evaluate("(document.body.replaceChildren(), location.reload())");
    window.click("tab", "Chat");
    window.see_value(MESSAGE, "<b>one</b>\n2");

    window.click("button", "Send message");
    window.see(markup);
    window.see("<b>one</b>\n2");
    assert_eq!(window.evaluate("document.querySelectorAll('.chat :is(img, b)').length"), 0);
}

#[test]
fn a_pasted_picture_reaches_the_model_scaled_down() {
    let bed = Bed::new(Runner::Claude);
    bed.model.play(Script::new().say("I see it."));
    let window = Window::open(&bed);
    // The next key puts a picture on the desktop's clipboard, which takes a gesture.
    window.evaluate(
        "addEventListener('keydown', () => {
            const canvas = Object.assign(document.createElement('canvas'), { width: 4000, height: 1000 });
            Object.assign(canvas.getContext('2d'), { fillStyle: 'coral' }).fillRect(0, 0, 4000, 1000);
            const picture = new ClipboardItem({ 'image/png': new Promise((done) => canvas.toBlob(done)) });
            navigator.clipboard.write([picture]).then(() => (window.isCopied = true));
        }, { once: true })",
    );
    window.press(&['c']);
    window.see_value("window.isCopied", true);

    write(&window, "Like this");
    for place in 1..=2 {
        window.press(&[key::CONTROL, 'v']);
        window.see_control("button", &format!("Remove picture {place}"));
    }
    window.screenshot("chat-pictures");
    window.click("button", "Remove picture 2");
    window.press(&[key::ENTER]);
    window.see("I see it.");
    window.see_value("document.querySelector('.turn canvas').width", 320);
    window.screenshot("chat-picture-sent");

    let start =
        [&b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"[..], &2000_u32.to_be_bytes(), &500_u32.to_be_bytes()].concat();
    assert_eq!(last_request(&bed).matches(&BASE64_STANDARD.encode(start)).count(), 1);
}

#[test]
fn the_chat_builds_a_first_page_in_an_empty_folder() {
    let bed = Bed::new(Runner::Claude);
    for file in ["index.html", "style.css"] {
        std::fs::remove_file(bed.project.join(file)).unwrap();
    }
    bed.model.play(Script::new().write("index.html", "<h1>Kiln</h1>\n"));
    let window = Window::open(&bed);
    window.click("button", "Not now");
    window.click("button", "Ask for a first page");
    window.click("button", "Build a landing page");
    window.screenshot("chat-first-page");
    window.press(&[key::ENTER]);
    window.see_in_preview(HEADING, "Kiln");
}

#[test]
fn a_long_chat_draws_only_what_is_near_the_view() {
    let bed = Bed::without_runner();
    for turn in 0..40 {
        bed.fettle(&["chat", &format!("Message {turn:02}")]).success();
    }
    let window = Window::open(&bed);
    window.press(&[key::CONTROL, 'l']);
    window.see_control("article", "Message 39");
    assert!(window.evaluate("document.querySelectorAll('.turn').length").as_u64().unwrap() < 20);

    window.evaluate("document.querySelector('[aria-label=Conversation]').scrollTo(0, 0)");
    window.see_control("article", "Message 00");
    assert!(!window.has_control("article", "Message 39"));
    window.click("button", "Latest");
    window.see_control("article", "Message 39");
}

#[test]
fn a_long_turn_is_followed_to_its_end_and_opens_with_its_latest_steps() {
    let bed = Bed::new(Runner::Codex);
    let looks = (0..40).fold(Script::new(), |script, n| script.say(&format!("Look {n:02}")).shell("true"));
    bed.model.play(looks.say("Seen it all."));
    let window = Window::open(&bed);
    window.click_in_preview("h1");
    say(&window, "Look around");
    window.see("Seen it all.");
    let list = "document.querySelector('[aria-label=Conversation]')";
    window.see_value(&format!("{list}.scrollHeight - {list}.scrollTop - {list}.clientHeight < 2"), true);
    window.screenshot("chat-long-turn");

    window.click("tab", "History");
    window.click("tab", "Chat");
    window.see("earlier steps");
    window.see_no("Look 00");
    window.evaluate("document.querySelector('.turn-earlier').click()");
    window.see_control("section", "Steps");
}

#[test]
fn a_turn_does_not_hide_a_failed_job_which_jobs_also_sends_to_chat() {
    let bed = Bed::new(Runner::Claude);
    bed.model.play(Script::new().refuse(401));
    assert_eq!(bed.tweak()["status"], "failed");
    bed.model.play(Script::new().say("Hello to you."));
    let window = Window::open(&bed);
    say(&window, "Hello");
    window.see("Hello to you.");
    window.see_control("img", "Failed");

    window.click("button", "View");
    window.see_no("Failed: Ideas");
    window.screenshot("chat-failed-in-jobs");
    window.click("button", "Send to chat");
    window.see_value(MESSAGE, "Add a few new knobs to index.html that change the design’s feel.");
}

#[test]
fn a_chosen_file_that_is_no_picture_is_refused_by_name() {
    let bed = Bed::without_runner();
    let window = Window::open(&bed);
    write(&window, "Like this");
    window.evaluate(
        "(() => {
            const [chosen, chooser] = [new DataTransfer(), document.querySelector('input[type=file]')];
            chosen.items.add(new File(['Only words'], 'notes.png'));
            chooser.files = chosen.files;
            chooser.dispatchEvent(new Event('change', { bubbles: true }));
        })()",
    );
    window.see("notes.png could not be read as a picture.");
    window.see_control("button", "Send message");
}

#[test]
fn a_draft_whose_picture_is_gone_is_kept_and_pasted_text_is_let_through() {
    let bed = Bed::new(Runner::Api);
    let window = Window::open(&bed);
    write(&window, "Like this");
    window.evaluate(
        "(() => {
            const drafts = JSON.parse(localStorage['chat-drafts']);
            Object.values(drafts.state)[0].images = ['0123456789ab'];
            localStorage['chat-drafts'] = JSON.stringify(drafts);
            setTimeout(() => location.reload());
        })()",
    );
    window.see_control("button", "Remove picture 1");
    window.click("button", "Send message");
    window.see("A picture of this message is no longer stored.");
    window.see_value(MESSAGE, "Like this");
    assert_eq!(bed.json(&["jobs"]), serde_json::json!([]));

    let is_let_through = "document.querySelector('[aria-label=Message]').dispatchEvent(Object.assign(
        new Event('paste', { bubbles: true, cancelable: true }),
        { clipboardData: { files: [new File([], 'image.png')], getData: () => 'A caption' } }))";
    assert_eq!(window.evaluate(is_let_through), true);
}

#[test]
fn a_chat_that_is_left_while_a_message_is_sent_stays_left() {
    let bed = Bed::new(Runner::Api);
    bed.model.always(Script::new().say("Noted."));
    let window = Window::open(&bed);
    say(&window, "First");
    window.see("Noted.");
    write(&window, "Second");
    window.evaluate(
        "['Send message', 'New chat'].forEach((name) => document.querySelector(`[aria-label='${name}']`).click())",
    );
    window.wait("the second turn", || (bed.model.requests().len() == 2).then_some(()));
    say(&window, "Third");
    window.wait("the third turn", || (bed.model.requests().len() == 3).then_some(()));
    let jobs = bed.json(&["jobs"]);
    let [third, second, first] = [0, 1, 2].map(|place| &jobs[place]["spec"]["chat"]);
    assert!(first == second && second != third, "{jobs:#}");
}
