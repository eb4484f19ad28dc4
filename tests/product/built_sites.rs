//! Sites that a script of their own builds, with the real node and npm.

use fettle_tests::window::{Window, key};
use fettle_tests::{Bed, Runner, Script, wait_until};
use serde_json::json;

/// It empties its folder first, and then waits for as long as the file `hold` is in the home folder.
const BUILD: &str = r#"import fs from "node:fs";
import { compile } from "./compile.mjs";
fs.rmSync("dist", { recursive: true, force: true });
while (fs.existsSync(`${process.env.HOME}/hold`)) await new Promise((done) => setTimeout(done, 20));
const read = (name) => fs.readFileSync(`src/${name}`, "utf8");
fs.mkdirSync("dist/css", { recursive: true });
fs.writeFileSync("dist/index.html", read("index.njk").replace("{{ title }}", "Tides"));
fs.writeFileSync("dist/css/site.css", compile(read("site.scss")));
"#;
const COMPILE: &str = r#"export function compile(sass) {
  if (sass.includes("@error")) throw new Error("The stylesheet is broken");
  return sass.replace(/^(\$|\/\/).*\n/gm, "").replaceAll("$ink", "navy").replace(/\n\s*/g, "");
}"#;
const TEMPLATE: &str = "<!doctype html><link rel=stylesheet href=/css/site.css><h1>{{ title }}</h1>\n";
const SASS: &str = "$ink: navy;\n// It's the look.\n:root { --edge: 4px; }\n\
    h1 { color: $ink; height: 300vh; margin: var(--edge); padding: 20px; }\n";
const KNOBS: &str = r#"<script>
dc_set_props({
  gap: { label: "Gutter", type: "slider", min: 0, max: 100, step: 1, value: 20, css: "--gap" },
});
</script>"#;
const PADDING: &str = "getComputedStyle(document.querySelector('h1')).paddingTop";

fn built_site() -> Bed {
    let bed = Bed::new(Runner::Claude);
    ["index.html", "style.css"].iter().for_each(|it| std::fs::remove_file(bed.project.join(it)).unwrap());
    bed.write(bed.home.join(".npmrc"), "offline=true\nupdate-notifier=false\n");
    bed.write("package.json", json!({ "scripts": { "build": "node tools/build.mjs" } }).to_string());
    bed.write(".gitignore", "dist\n");
    bed.write("tools/build.mjs", BUILD);
    bed.write("tools/compile.mjs", COMPILE);
    bed.write("src/index.njk", TEMPLATE);
    bed.write("src/site.scss", SASS);
    bed
}

fn wired(sass: &str) -> String {
    sass.replace("padding: 20px", "padding: var(--gap)").replace(":root {", ":root { --gap: 20px;")
}

fn add_knob(bed: &Bed) -> String {
    let template = format!("{TEMPLATE}{KNOBS}");
    bed.model.play(
        Script::new()
            .read("src/index.njk")
            .write("src/index.njk", &template)
            .read("src/site.scss")
            .write("src/site.scss", &wired(SASS)),
    );
    bed.fettle(&["tweak", "--wait"]).success().stderr
}

fn build(bed: &Bed) {
    assert!(
        bed.command("npm")
            .current_dir(&bed.project)
            .args(["run", "build"])
            .output()
            .unwrap()
            .status
            .success()
    );
}

#[test]
fn a_built_site_is_tuned_in_its_sources_and_rebuilt_behind_its_last_good_page() {
    let bed = built_site();
    let window = Window::open(&bed);
    window.see("node tools/build.mjs");
    assert!(!bed.project.join("dist").exists());
    window.click("button", "Run npm run build");
    window.see_in_preview(PADDING, "20px");
    window.in_preview("scrollTo(0, 300)");

    assert!(!add_knob(&bed).contains("npm run build"));
    window.see_in_preview("window.props?.gap", 20);
    window.see_in_preview("scrollY", 300);
    window.click("button", "Tweaks");
    window.fill("Gutter value", "48");
    window.press(&[key::ENTER]);
    window.see_in_preview(PADDING, "48px");

    window.in_preview("window.isSameDocument = true");
    bed.write(bed.home.join("hold"), "");
    window.click("button", "Save");
    wait_until("the output is emptied", || !bed.project.join("dist").exists());
    window.see("Building…");
    window.screenshot("building");
    window.see_in_preview(PADDING, "48px");
    assert_eq!(bed.read("src/site.scss"), wired(SASS).replace("20px", "48px"));
    assert!(bed.read("src/index.njk").contains("value: 48"));
    std::fs::remove_file(bed.home.join("hold")).unwrap();
    window.see_no("Building…");
    assert!(bed.read("dist/css/site.css").contains("--gap: 48px"));

    bed.fettle(&["undo"]).success();
    window.see_in_preview(PADDING, "20px");
    window.fill("Gutter value", "7");
    window.press(&[key::ENTER]);
    bed.write("src/site.scss", format!("@error;\n{}", wired(SASS)));
    window.see("The stylesheet is broken");
    window.screenshot("build-failed");
    window.see_in_preview(PADDING, "7px");
    bed.write("src/site.scss", wired(SASS).replace("$ink;", "red;"));
    window.see_in_preview("getComputedStyle(document.querySelector('h1')).color", "rgb(255, 0, 0)");
    window.see_no("Showing the last good build");
    window.see_in_preview(PADDING, "7px");
    window.see_in_preview("window.isSameDocument", true);
}

#[test]
fn the_command_line_works_on_the_sources_and_leaves_the_build_to_the_person() {
    let bed = built_site();
    assert!(add_knob(&bed).contains("Run `npm run build`"));
    let sent = bed.model.requests().last().unwrap().text();
    assert!(sent.contains("This site is built") && sent.contains("src/site.scss (1 KB)"), "{sent}");
    assert!(sent.contains("index.html (compiled: do not edit)"), "{sent}");
    assert!(!sent.contains("compile.mjs"));
    assert!(bed.fettle(&["knobs", "set", "gap=30"]).success().stderr.contains("Run `npm run build`"));
    assert!(!bed.project.join("dist").exists());

    build(&bed);
    let output = bed.read("dist/css/site.css");
    bed.fettle(&["knobs", "set", "gap=31", "--edge=9px"]).success();
    assert_eq!(bed.read("src/site.scss"), wired(SASS).replace("20px", "31px").replace("4px", "9px"));
    let knobs = bed.json(&["knobs"]);
    let seen = |at: usize| (knobs[at]["file"].as_str().unwrap(), knobs[at]["value"].as_f64().unwrap());
    assert_eq!([seen(0), seen(1)], [("src/index.njk", 31.0), ("src/site.scss", 9.0)]);
    assert_eq!(bed.read("dist/css/site.css"), output);

    bed.fettle(&["bake", "--wait"]).success();
    assert!(
        !bed.read("src/index.njk").contains("dc_set_props") && bed.read("src/site.scss").contains("31px")
    );
}

#[test]
fn an_edit_to_the_output_is_refused_and_one_to_the_build_waits_for_review() {
    let bed = built_site();
    bed.write(".gitignore", "");
    build(&bed);
    let before = bed.snapshot();
    bed.settings("repair_turns = 0");
    bed.model.play(Script::new().shell("echo 'h1 { top: 0 }' >> dist/css/site.css"));
    let refused = bed.tweak();
    assert!(
        refused["error"]["message"].as_str().unwrap().contains("It edits only dist/css/site.css"),
        "{refused}"
    );

    bed.model.play(Script::new().shell("echo '// More' >> tools/compile.mjs"));
    assert_eq!(bed.fettle(&["chat", "Change the build", "--wait", "--json"]).json()["status"], "review");
    assert_eq!(bed.snapshot(), before);
}

#[test]
fn a_page_written_by_hand_saves_past_its_compiled_stylesheet() {
    let bed = Bed::without_runner();
    let compiled = "/*! tailwindcss v3 */:root{--gap:20px;--edge:4px}h1{padding:var(--gap)}";
    bed.write(
        "package.json",
        json!({ "scripts": { "build": "tailwindcss -i src/in.css -o out.css" } }).to_string(),
    );
    bed.write("index.html", format!("<link rel=stylesheet href=out.css>{KNOBS}"));
    bed.write("src/in.css", "@tailwind base;\n:root { --gap: 20px; --edge: 4px }");
    bed.write("out.css", compiled);
    bed.fettle(&["knobs", "set", "gap=5", "--edge=6px"]).success();
    assert_eq!(bed.read("src/in.css"), "@tailwind base;\n:root { --gap: 5px; --edge: 6px }");
    assert!(bed.read("index.html").contains("value: 5"));
    assert_eq!(bed.read("out.css"), compiled);
}

#[test]
fn a_property_that_two_sources_declare_is_not_saved_by_guesswork() {
    let bed = built_site();
    add_knob(&bed);
    bed.write("src/theme.scss", ":root { --gap: 3px; }\n");
    build(&bed);
    let before = bed.snapshot();
    assert_eq!(bed.json(&["knobs"])[0]["value"], 20.0);
    let refused = bed.fettle(&["knobs", "set", "gap=50"]);
    assert!(refused.code == Some(1) && refused.stderr.contains("--gap more than once"), "{refused:#?}");
    assert_eq!(bed.snapshot(), before);
}

#[test]
fn a_variant_is_built_aside_and_kept_in_the_sources() {
    let bed = built_site();
    let window = Window::open(&bed);
    window.click("button", "Run npm run build");
    window.see_in_preview(PADDING, "20px");
    let template = TEMPLATE.to_owned() + &KNOBS.replace("value: 20,", "value: 20, suggested: 64,");
    let edits = Script::new().read("src/index.njk").write("src/index.njk", &template);
    bed.model.always(edits.read("src/site.scss").write("src/site.scss", &wired(SASS)));
    bed.fettle(&["tweak", "--variants", "2"]).success();

    window.click("button", "Compare");
    for (frame, padding) in [("Refined", "64px"), ("Bold", "64px"), ("Now", "20px")] {
        window.see_in_frame(frame, PADDING, padding);
    }
    window.click("button", "Keep Bold");
    window.see_in_preview(PADDING, "64px");
    assert_eq!(bed.read("src/site.scss"), wired(SASS).replace("20px", "64px"));
    assert!(bed.read("src/index.njk").contains("value: 64"));
}
