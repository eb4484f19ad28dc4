//! The main job on a real app: Vite with React, Tailwind and strict TypeScript.

use std::os::unix::fs::symlink;
use std::path::Path;

use fettle_tests::window::{Window, key};
use fettle_tests::{Bed, Runner, Script, wait_until};

pub const HERO: &str = "src/sections/Hero.tsx";
const KNOBS: &str = r#"import { useSyncExternalStore } from "react";

const knobs = globalThis.dc_set_props({
  "air": { "label": "Air", "type": "slider", "min": 0.5, "max": 2, "step": 0.05, "value": 1, "css": "--air" },
  "title": { "label": "Title", "type": "text", "value": "Tides" },
});

function subscribe(onChange: () => void) {
  window.addEventListener("dc:propschange", onChange);
  return () => window.removeEventListener("dc:propschange", onChange);
}

export default function Hero() {
  const title: string = useSyncExternalStore(subscribe, () => knobs.title);"#;
const WIRING: &str =
    ":root {\n  --air: 1;\n}\n\n@theme {\n  --spacing: calc(0.25rem * var(--air));\n}\n\nbody {";
const LOOK: &str = "((main) => main && `${main.textContent} ${getComputedStyle(main).paddingTop}`)(document.querySelector('main'))";
const BRAND: &str = "getComputedStyle(document.querySelector('h1')).color";

/// The app's packages are linked one by one, so that caches in `node_modules` are the test's own.
pub fn bed_with_app() -> Bed {
    let (bed, app) = (Bed::new(Runner::Claude), Path::new(env!("CARGO_MANIFEST_DIR")).join("apps/vite"));
    std::fs::remove_file(bed.project.join("style.css")).unwrap();
    let entries = walkdir::WalkDir::new(&app).into_iter().filter_entry(|it| it.file_name() != "node_modules");
    for file in entries.flatten().filter(|entry| entry.file_type().is_file()) {
        bed.write(file.path().strip_prefix(&app).unwrap(), std::fs::read(file.path()).unwrap());
    }
    let packages = bed.project.join("node_modules");
    std::fs::create_dir(&packages).unwrap();
    let installed = app.join("node_modules").read_dir().expect("The app is not installed. Run `./dev test`.");
    installed.flatten().for_each(|it| symlink(it.path(), packages.join(it.file_name())).unwrap());
    bed.write(bed.home.join(".npmrc"), "offline=true\nupdate-notifier=false\n");
    bed.link_node();
    bed
}

pub fn serve(bed: &Bed) -> Window {
    let window = Window::open(bed);
    window.click("button", "Run npm run dev");
    window.see_in_preview(LOOK, "Tides 40px");
    window
}

fn ideas(knobs: &str) -> Script {
    Script::new()
        .read(HERO)
        .edit(HERO, "export default function Hero() {", knobs)
        .edit(HERO, ">Tides<", ">{title}<")
        .read("src/index.css")
        .edit("src/index.css", "body {", WIRING)
        .say("Added two knobs.")
}

fn enter(window: &Window, name: &str, text: &str) {
    window.fill(name, text);
    window.press(&[key::ENTER]);
}

#[test]
fn a_component_is_instrumented_tuned_through_hot_reload_saved_built_and_undone() {
    let bed = bed_with_app();
    let window = serve(&bed);
    window.in_preview("window.wasNeverReloaded = true");
    bed.model.play(ideas(KNOBS));
    window.click("button", "Tweaks");
    window.click("button", "Ideas");
    window.see_control("slider", "Air");
    let job = bed.json(&["jobs"])[0]["id"].as_str().unwrap().to_owned();
    let transcript = bed.fettle(&["jobs", "logs", &job]).stdout;
    for step in [format!("The new knobs are in {HERO}"), "Checking types with tsc".to_owned()] {
        assert!(transcript.contains(&step), "{transcript}");
    }

    enter(&window, "Air value", "1.5");
    enter(&window, "Title", "Spring tides");
    window.see_in_preview(LOOK, "Spring tides 60px");
    bed.write("src/theme.css", bed.read("src/theme.css").replace("#0b7285", "#ff0000"));
    window.see_in_preview(BRAND, "rgb(255, 0, 0)");
    bed.write(HERO, bed.read(HERO).replace("{title}<", "{title}!<"));
    window.see_in_preview(LOOK, "Spring tides! 60px");
    window.screenshot("vite-knobs");

    let unsaved = [HERO, "src/index.css"].map(|file| bed.read(file));
    window.click("button", "Save");
    window.see("Saved 2 knobs");
    let saved = [HERO, "src/index.css"].map(|file| bed.read(file));
    window.click("button", "Undo");
    window.see_in_preview(LOOK, "Tides! 40px");
    wait_until("the undo", || [HERO, "src/index.css"].map(|file| bed.read(file)) == unsaved);
    bed.fettle(&["redo"]).success();
    window.see_in_preview(LOOK, "Spring tides! 60px");
    assert_eq!([HERO, "src/index.css"].map(|file| bed.read(file)), saved);
    assert_eq!(window.in_preview("window.wasNeverReloaded"), true);
    window.quit();

    let build = bed.command("npm").args(["run", "build"]).output().unwrap();
    assert!(build.status.success(), "{}", String::from_utf8_lossy(&build.stdout));
    let assets = bed.project.join("dist/assets").read_dir().unwrap().flatten();
    let built: String = assets.map(|asset| bed.read(asset.path())).collect();
    assert!(built.contains("--air:1.5") && built.contains("Spring tides"));
}

#[test]
fn only_a_new_type_error_fails_a_job_and_only_with_consent() {
    let bed = bed_with_app();
    bed.write("src/old.ts", "export const old: number = 'wrong';\n");
    let mistaken = || ideas(&KNOBS.replace("subscribe(onChange: () => void)", "subscribe(onChange: number)"));
    bed.model.play(mistaken());
    assert_eq!(bed.tweak()["status"], "applied");
    bed.fettle(&["undo"]).success();

    serve(&bed).quit();
    let before = bed.snapshot();
    bed.model.play(mistaken());
    bed.model.play(Script::new().say("The types are fine."));
    let job = bed.tweak();
    let message = job["error"]["message"].as_str().unwrap();
    assert!(
        message.contains(&format!("A new type error in {HERO}")) && !message.contains("old.ts"),
        "{message}"
    );
    assert!(bed.snapshot() == before);

    bed.model.play(mistaken().write("tsconfig.more.json", "{}"));
    assert_eq!(bed.tweak()["status"], "review");
    bed.model.play(ideas(KNOBS));
    let job = bed.tweak();
    assert_eq!((&job["status"], job["changes"].as_array().unwrap().len()), (&"applied".into(), 2));
}

#[test]
fn an_address_with_no_source_leads_to_chat() {
    let bed = Bed::new(Runner::Claude);
    let window = Window::open(&bed);
    window.click("button", "Tweaks");
    window.see_control("button", "Ideas");
    window.in_preview("setTimeout(() => location.assign('/elsewhere/'))");
    window.see("This page has no source here");
    window.screenshot("no-source");
    window.click("button", "Send to chat");
    window.see_value("document.activeElement.value", "On the page at /elsewhere/, ");
}

#[test]
fn a_page_added_in_a_folder_that_nothing_loads_is_in_the_address_list() {
    let bed = bed_with_app();
    let window = serve(&bed);
    bed.write("public/help/tides/new.html", "<h1>New</h1>");
    window.click("combobox", "Page address");
    window.click("option", "/help/tides/new.html");
    window.see_in_preview("document.querySelector('h1')?.textContent", "New");
}

#[test]
fn variants_of_an_app_get_a_server_each_unless_they_change_what_it_runs() {
    let bed = bed_with_app();
    let window = serve(&bed);
    let serving = bed.processes().len();
    let knobs = KNOBS.replace("\"value\": 1,", "\"value\": 1, \"suggested\": 2,");
    bed.model.play_for("direction: Warm", ideas(&knobs).shell("echo >> vite.config.ts"));
    bed.model.always(ideas(&knobs));
    window.click("button", "Tweaks");
    window.click("button", "Try 3 directions");
    window.see("This changes vite.config.ts, which tools run or obey");
    for (frame, look) in [("Now", "Tides 40px"), ("Refined", "Tides 80px"), ("Bold", "Tides 80px")] {
        window.see_in_frame(frame, LOOK, look);
    }
    enter(&window, "Title", "Spring tides");
    window.see_in_frame("Refined", LOOK, "Spring tides 80px");
    window.see_in_frame("Bold", LOOK, "Tides 80px");
    window.screenshot("vite-variants");

    window.click("button", "Keep Refined");
    window.see_in_preview(LOOK, "Spring tides 80px");
    wait_until("the variants' servers to end", || bed.processes().len() <= serving);
}

#[test]
fn a_type_checker_writes_only_to_its_copy_and_ends_with_a_killed_worker() {
    let bed = bed_with_app();
    serve(&bed).quit();
    let (escape, programs) = (bed.project.join("escaped"), bed.project.join("node_modules/.bin"));
    let checker = bed.program("tsc", &format!("touch {}; sleep 300", escape.display()));
    std::fs::remove_file(&programs).unwrap();
    bed.write(programs.join(".keep"), "");
    symlink(checker, programs.join("tsc")).unwrap();
    bed.model.play(ideas(KNOBS));
    bed.start_tweak();
    wait_until("the checker", || bed.processes().iter().any(|process| process.command == "sleep 300"));

    bed.processes().iter().filter(|process| process.is_fettle()).for_each(|it| fettle_tests::kill(it.id));

    wait_until("every process to end", || bed.processes().is_empty());
    assert!(!escape.exists());
}

#[test]
fn the_page_check_runs_the_apps_server_and_finds_what_types_cannot() {
    let bed = bed_with_app();
    let window = serve(&bed);
    let throws = KNOBS
        .replace("function subscribe(", "setTimeout(() => JSON.parse(\"{\"), 500);\n\nfunction subscribe(");
    bed.model.play(ideas(&throws));
    bed.model.play(Script::new().edit(HERO, "JSON.parse(\"{\")", "JSON.parse(\"{}\")"));

    let job = bed.tweak();

    let transcript = bed.fettle(&["jobs", "logs", job["id"].as_str().unwrap()]).stdout;
    let said = ["the page has a new error", "JSON Parse error", "The page passed its check."];
    assert!(job["status"] == "applied" && said.iter().all(|it| transcript.contains(it)), "{transcript}");
    window.see_in_preview(LOOK, "Tides 40px");
}
