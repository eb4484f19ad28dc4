//! Files as they really are.

use super::*;

type Make = fn(&Folder, &str);

const KINDS: [(&str, Make); 10] = [
    ("nothing", |_, _| {}),
    ("text", |at, name| at.write(name, "text\n")),
    ("other text", |at, name| at.write(name, "other")),
    ("empty", |at, name| at.write(name, "")),
    ("binary", |at, name| at.write(name, b"\x89PNG\0\r\n\xff")),
    ("large", |at, name| at.write(name, [0, 1, 2].repeat(100_000))),
    ("script", |at, name| (at.write(name, "text\n"), at.chmod(name, 0o755)).0),
    ("link", |at, name| at.link(name, "style.css")),
    ("dangling link", |at, name| at.link(name, "../nowhere")),
    ("folder", |at, name| (at.write(&format!("{name}/a"), "a"), at.write(&format!("{name}/b/c"), "c")).0),
];

#[tokio::test]
async fn every_kind_of_entry_becomes_every_other_and_goes_back() {
    let rig = Rig::new().await;
    let names = ["thing", "two words.txt", "größe 🎨.css", "-rf", "it's \"quoted\" $(x)\n.txt"];
    let files = |snapshot: Snapshot| {
        Snapshot::from_iter(snapshot.into_iter().filter(|(_, (mode, _))| mode & 0o170000 != 0o040000))
    };
    for ((old, make_old), name) in KINDS.into_iter().zip(names.into_iter().cycle()) {
        for (new, make_new) in KINDS.into_iter().filter(|(new, _)| *new != old) {
            make_old(&rig.site, name);
            let (before, mut wanted) = (rig.site.snapshot(), Snapshot::new());
            let run = rig.apply(|tree| {
                tree.remove(name);
                make_new(tree, name);
                wanted = tree.snapshot();
            });
            let run = run.await;
            let after = rig.site.snapshot();
            assert!(files(after.clone()) == files(wanted), "{old} to {new}");
            rig.undo(&run.id).await.unwrap();
            assert!(rig.site.snapshot() == before, "{old} to {new}, undone");
            rig.redo(&run.id).await.unwrap();
            assert!(rig.site.snapshot() == after, "{old} to {new}, redone");
            rig.site.remove(name);
        }
    }
}

#[tokio::test]
async fn a_file_keeps_its_line_endings_mark_and_mode() {
    let rig = Rig::new().await;
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    rig.site.write("index.html", windows(PAGE));
    rig.site.chmod("index.html", 0o600);
    rig.site.write("latin.css", b"/* caf\xe9 */\n");
    rig.site.chmod("latin.css", 0o775);
    let before = rig.site.snapshot();
    let run = rig.apply(|tree| {
        tree.remove("index.html");
        tree.write("index.html", PAGE.replace("One", "One\nand more"));
        tree.write("latin.css", "/* caf\u{fffd} */\na {}\n");
    });
    let run = run.await;
    let after = rig.site.snapshot();
    assert_eq!(rig.site.read("index.html"), windows(&PAGE.replace("One", "One\nand more")));
    assert_eq!(
        (after["index.html"].0, &after["latin.css"]),
        (0o100600, &(0o100775, r"/* caf\xe9 */\na {}\n".into()))
    );
    rig.undo(&run.id).await.unwrap();
    assert_eq!(rig.site.snapshot(), before);
}

#[tokio::test]
async fn a_read_only_file_gives_a_clear_error_and_the_result_can_land_later() {
    let rig = Rig::new().await;
    rig.site.chmod("style.css", 0o444);
    let before = rig.site.snapshot();
    let run = rig.run(|tree| (tree.add_knob("new"), tree.replace("style.css", "1em", "2em")).0).await;
    assert_eq!(run.error.as_ref().unwrap().message, "style.css is read-only, so nothing was changed.");
    assert_eq!((run.status, rig.site.snapshot()), (Status::Failed, before));
    rig.site.chmod("style.css", 0o644);
    assert_eq!(rig.resolve(&run, Resolution::Apply).await.status, Status::Applied);
}

#[tokio::test]
async fn nothing_is_written_through_a_linked_folder() {
    let rig = Rig::new().await;
    let outside = Folder(rig.folder.path().join("outside"));
    outside.write("a.css", "a");
    rig.site.write("css/a.css", "a");
    let run = rig.run(|tree| (tree.remove("css/a.css"), tree.write("css/b.css", "b")).0).await;
    rig.site.remove("css");
    rig.site.link("css", &outside.0);
    let before = (rig.site.snapshot(), outside.snapshot());
    let error = rig.resolve(&run, Resolution::Apply).await.error.unwrap();
    assert_eq!(error.message, "css is a file or a link where a folder is needed, so nothing was changed.");
    assert_eq!((rig.site.snapshot(), outside.snapshot()), before);
}

#[tokio::test]
async fn a_folder_with_other_files_in_it_does_not_give_way() {
    let rig = Rig::new().await;
    rig.site.write("thing/a", "a");
    rig.site.write("thing/.env", "secret");
    let before = rig.site.snapshot();
    let run = rig.run(|tree| (tree.remove("thing"), tree.write("thing", "file")).0).await;
    assert_eq!(
        (rig.resolve(&run, Resolution::Apply).await.status, rig.site.snapshot()),
        (Status::Failed, before)
    );
}

#[tokio::test]
async fn names_that_differ_only_in_case_are_refused_but_a_rename_works() {
    let rig = Rig::new().await;
    rig.site.write("art/logo.svg", "logo");
    for twin in ["art/Logo.svg", "Art/new.svg"] {
        let error = rig.run(|tree| tree.write(twin, "twin")).await.error.unwrap();
        assert!(error.message.contains("only in case"), "{error}");
    }
    rig.apply(|tree| std::fs::rename(tree.at("art/logo.svg"), tree.at("art/Logo.svg")).unwrap()).await;
    assert_eq!(rig.site.read("art/Logo.svg"), "logo");
}

#[tokio::test]
async fn a_project_is_the_same_through_a_link() {
    let rig = Rig::new().await;
    let beside = Folder(rig.folder.path().to_owned());
    beside.link("shortcut", "site");
    rig.apply(|tree| tree.add_knob("new")).await;
    rig.engine.undo(&Project::open(&beside.at("shortcut")).unwrap(), None, false).await.unwrap();
    assert_eq!(rig.site.read("index.html"), PAGE);
}

#[tokio::test]
async fn a_project_that_moves_away_is_not_made_again() {
    let rig = Rig::new().await;
    let moved = rig.folder.path().join("moved");
    let working = rig.start().await;
    working.tree.add_knob("new");
    std::fs::rename(&rig.site.0, &moved).unwrap();
    let run = rig.finish(working).await;
    assert_eq!(
        (run.status, run.error.as_ref().unwrap().code, rig.site.0.exists()),
        (Status::Failed, ErrorCode::NotFound, false)
    );
    std::fs::rename(&moved, &rig.site.0).unwrap();
    assert_eq!(rig.resolve(&run, Resolution::Apply).await.status, Status::Applied);
}

#[tokio::test]
async fn a_binary_file_that_begins_like_text_is_applied_byte_for_byte() {
    for (start, end) in [("%PDF-1.7\n", "\r\n"), ("", "\r\n\0")] {
        let rig = Rig::new().await;
        let header = start.to_owned() + &"text\n".repeat(3000);
        rig.site.write("file", &header);
        rig.apply(|tree| tree.write("file", header.clone() + end)).await;
        assert!(rig.site.read("file") == header + end);
    }
}

#[tokio::test]
async fn attributes_survive_and_nothing_that_a_job_does_blocks_its_own_undo() {
    let rig = Rig::new().await;
    let has_attributes = xattr::set(rig.site.at("index.html"), "user.tag", b"red").is_ok();
    ["logo.svg", "Logo.svg"].into_iter().for_each(|name| rig.site.write(name, name));
    let before = rig.site.snapshot();
    let run = rig
        .apply(|tree| {
            (tree.add_knob("new"), tree.remove("Logo.svg"), tree.write("a", "a"), tree.chmod("a", 0o444)).0
        })
        .await;
    rig.undo(&run.id).await.unwrap();
    assert_eq!(rig.site.snapshot(), before);
    assert_eq!(xattr::get(rig.site.at("index.html"), "user.tag").ok().flatten().is_some(), has_attributes);
}
