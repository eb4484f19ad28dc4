//! Jobs that go well.

use fettle_tests::{Bed, Runner, Script, for_each_runner, page, pinned_cli};

use super::{assert_applied, changed_paths, told};

for_each_runner!(with api: a_tweak_is_applied);
for_each_runner!(
    edits_through_the_shell_count_and_litter_does_not,
    a_prompt_longer_than_a_command_line_arrives,
    the_chosen_model_is_asked,
    noise_from_the_runner_is_ignored,
    a_runner_on_the_login_shells_path_is_found,
);

fn a_tweak_is_applied(runner: Runner) {
    let bed = Bed::new(runner);
    let job = bed.tweak();
    assert_applied(&job);
    assert_eq!(job["runner"], runner.to_string());
    assert_eq!(changed_paths(&job), ["index.html", "style.css"]);
    assert_eq!(bed.read("style.css"), page::TWEAKED_CSS);
    assert!(bed.read("index.html").contains(r#""air": { "label": "Breathing room""#));
    assert!(told(&bed).contains("dc_set_props"));
    let usage = &job["progress"]["usage"];
    for figure in ["input_tokens", "output_tokens", "context_tokens", "context_window"] {
        assert!(usage[figure].as_u64() > Some(0), "{usage:#}");
    }
}

fn edits_through_the_shell_count_and_litter_does_not(runner: Runner) {
    let bed = Bed::new(runner);
    // The project's own files have names that the sandboxes also litter with.
    bed.write(".gitmodules", "");
    bed.write(".vscode/settings.json", "{}");
    bed.write(".agents/notes.md", "");
    bed.model.play(page::edits().shell("echo 'p { margin: 0; }' >> style.css; touch empty.css"));

    let job = bed.tweak();

    assert_applied(&job);
    assert_eq!(changed_paths(&job), ["empty.css", "index.html", "style.css"]);
    assert_eq!(bed.read("style.css"), format!("{}p {{ margin: 0; }}\n", page::TWEAKED_CSS));
}

fn a_prompt_longer_than_a_command_line_arrives(runner: Runner) {
    let bed = Bed::new(runner);
    // Each fits in one argument of Fettle's, but together they would not fit in one of the runner's.
    let [request, guidance] = ["airy", "calm"].map(|word| format!("{word} ").repeat(20_000) + "— please");
    assert_applied(&bed.json(&["tweak", &request, "--guidance", &guidance, "--wait"]));
    let told = bed.model.requests()[0].text();
    assert!(told.contains(&request) && told.contains(&guidance));
}

fn the_chosen_model_is_asked(runner: Runner) {
    let bed = Bed::new(runner);
    bed.settings(&format!("{runner}.model = 'from-settings'"));
    bed.model.always(Script::new());
    bed.tweak();
    bed.json(&["tweak", "--model", "from-the-job", "--wait"]);
    let models: Vec<_> = bed.model.requests().iter().map(|request| request.body["model"].clone()).collect();
    assert_eq!(models, ["from-settings", "from-the-job"]);
}

fn noise_from_the_runner_is_ignored(runner: Runner) {
    let bed = Bed::new(runner);
    let noise = r#"printf 'Update available!\n\377\n[]\n{"type":"new","method":"new/event","params":7}\n'"#;
    let wrapper = format!("[ \"$1\" = auth ] || {noise}\nexec '{}' \"$@\"", pinned_cli(runner).display());
    bed.settings(&format!("{runner}.binary = '{}'", bed.program("wrapper", &wrapper).display()));
    assert_applied(&bed.tweak());
}

fn a_runner_on_the_login_shells_path_is_found(runner: Runner) {
    let mut bed = Bed::new(runner);
    let name = runner.to_string();
    std::fs::rename(bed.bin.join(&name), bed.home.join(&name)).unwrap();
    // The system's own profile could add a folder with another agent CLI in it, so this shell reads none.
    let shell = r#"echo Welcome; export PATH="$HOME:$PATH" ONLY_IN_THE_SHELL=leaked; shift 2; exec sh "$@""#;
    bed.set_env("SHELL", bed.program("profile", shell));
    bed.model.play(page::edits().shell("echo \"imported:${ONLY_IN_THE_SHELL:-nothing}\""));
    assert_applied(&bed.tweak());
    assert!(told(&bed).contains("imported:nothing"));
}
