use std::path::Path;

use fettle_tests::{Bed, Runner, built_program, page};

use super::{Held, rounds};

/// Runs a script with `folder` copied onto a small disk of its own, which `fill` then fills to the last byte.
fn on_a_small_disk(bed: &Bed, folder: &Path, script: &str) -> String {
    let copy = bed.root.join("copy");
    let script = format!(
        "cp -a \"$1\"/. \"$2\"; cd \"$3\"; disk=$2; fill() {{ cat /dev/zero > \"$disk/fill\"; }} 2>/dev/null; {script}"
    );
    let mut command = bed.command("bwrap");
    command
        .args(["--dev-bind", "/", "/", "--bind"])
        .args([folder, &copy])
        .args(["--size", "4000000", "--tmpfs"])
        .arg(folder);
    command
        .args(["sh", "-c", &script, "sh"])
        .args([&copy, folder, &bed.project])
        .env("fettle", built_program("fettle"));
    let output = command.output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn a_full_project_disk_gives_a_clear_error_and_an_unchanged_project() {
    let held = Held::new(3);
    let script =
        format!("fill; $fettle jobs resolve {} apply; rm fill; diff -r . \"$1\" && echo unchanged", held.id);
    let output = on_a_small_disk(&held.bed, &held.bed.project, &script);
    assert!(output.contains("the disk is full") && output.contains("unchanged\n"), "{output}");
    held.bed.fettle(&held.apply()).success();
    assert_eq!(held.check_whole("with room again"), "applied");
}

#[test]
fn with_no_room_for_the_backup_the_apply_does_not_start() {
    let held = Held::new(3);
    let output = on_a_small_disk(
        &held.bed,
        &held.bed.data,
        &format!("fill; $fettle jobs resolve {} apply; echo exit $?", held.id),
    );
    assert!(output.contains("disk") && output.contains("exit 1"), "{output}");
    assert_eq!(held.bed.snapshot(), held.before);
}

#[test]
fn a_home_folder_is_refused_with_its_biggest_folders() {
    let bed = Bed::without_runner();
    for name in ["index.html", "Pictures/a.jpg", "Pictures/b.jpg", "Pictures/c.jpg", "Code/a.js", "Code/b.js"]
    {
        bed.write(bed.home.join(name), "");
    }
    let error = bed.json(&["-C", bed.home.to_str().unwrap(), "tweak"]);
    let message = error["message"].as_str().unwrap();
    assert!(
        message.contains("is your home folder, not a project. Biggest folders: Pictures/ (3+ files), Code/"),
        "{error}"
    );
    assert_eq!(bed.json(&["-C", bed.root.to_str().unwrap(), "tweak"])["code"], "too_large");
    assert!(!bed.data.join("shadows").exists());
}

#[test]
fn a_large_project_takes_a_job_and_its_undo() {
    let bed = Bed::new(Runner::Codex);
    for number in 0..rounds(2000, 200_000) {
        bed.write(format!("content/{}/{number}.md", number / 100), number.to_string());
    }
    assert_eq!(bed.tweak()["status"], "applied");
    bed.fettle(&["undo"]).success();
    assert_eq!(bed.read("index.html"), page::HTML);
}

#[test]
fn a_git_repository_is_never_written_to() {
    let bed = Bed::new(Runner::Codex);
    let git =
        "git init -q && git add . && git -c user.name=Test -c user.email=test@example.com commit -qm Start";
    assert!(bed.command("sh").args(["-c", git]).status().unwrap().success());
    bed.write("index.html", page::HTML.replace("seven", "six"));
    let before = bed.snapshot();
    assert_eq!(bed.tweak()["status"], "applied");
    assert!(bed.read("index.html").contains("six"));
    bed.fettle(&["undo"]).success();
    assert_eq!(bed.snapshot(), before);
}
