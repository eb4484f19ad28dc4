//! Installing after a change to `package.json`, with the real npm and a package on the disk.

use fettle_tests::window::Window;
use fettle_tests::{Bed, Runner, Script};

#[test]
fn a_changed_package_json_is_installed_only_when_asked() {
    let bed = Bed::new(Runner::Claude);
    bed.write(bed.home.join(".npmrc"), "offline=true\naudit=false\nupdate-notifier=false\n");
    let window = Window::open(&bed);
    let package = r#"{"dependencies": {"confetti": "file:../confetti.tgz"}}"#;
    bed.model.play(Script::new().write("package.json", package));
    let turn = bed.json(&["chat", "Add confetti", "--wait"]);
    let applied = bed.fettle(&["jobs", "resolve", turn["id"].as_str().unwrap(), "apply"]).success();
    assert!(applied.stdout.contains("npm install"), "{applied:#?}");

    window.see("package.json has changed");
    window.screenshot("install-offer");
    assert!(!bed.project.join("package-lock.json").exists());
    window.click("button", "Run npm install");
    window.see("The packages were not installed");
    window.see("ENOENT");
    window.screenshot("install-failed");

    bed.write(bed.root.join("package/package.json"), r#"{"name": "confetti", "version": "1.0.0"}"#);
    let packed = bed.command("tar").current_dir(&bed.root).args(["czf", "confetti.tgz", "package"]).status();
    assert!(packed.unwrap().success());
    window.click("button", "Try again");
    window.see("Installed the packages");
    assert!(bed.read("node_modules/confetti/package.json").contains("1.0.0"));
}
