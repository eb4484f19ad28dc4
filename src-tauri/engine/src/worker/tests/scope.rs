//! What a shadow holds, and what a diff sees.

use std::time::Duration;

use super::*;

fn files(folder: &Folder) -> Vec<String> {
    folder
        .snapshot()
        .into_keys()
        .filter(|name| !folder.at(name).symlink_metadata().unwrap().is_dir())
        .collect()
}

#[tokio::test]
async fn a_shadow_is_the_working_state_without_secrets_history_or_ignored_files() {
    let rig = Rig::new().await;
    rig.site.write(".gitignore", "\u{feff}*.log\r\n/built\r\nstyle.css\r\n");
    rig.site.write("inner/.gitignore", "!kept.log\n");
    rig.site.replace("index.html", "<h1>", "<script src=built/app.js></script><h1>");
    let left_out = [
        ".git/HEAD",
        "inner/.git",
        ".env",
        "inner/.ENV.local",
        "tls.pem",
        ".codex/config.toml",
        ".next/a",
        "a.log",
        "built/other.js",
    ];
    for name in left_out.into_iter().chain([".editorconfig", "built/app.js", "inner/built", "inner/kept.log"])
    {
        rig.site.write(name, "1");
    }
    let expected = [
        ".editorconfig",
        ".gitignore",
        "built/app.js",
        "index.html",
        "inner/.gitignore",
        "inner/built",
        "inner/kept.log",
        "style.css",
    ];
    assert_eq!(files(&rig.start().await.tree), expected);
}

#[tokio::test]
async fn an_edit_out_of_scope_is_named_and_not_applied_whatever_the_agent_does_to_the_rule() {
    let rig = Rig::new().await;
    rig.site.write(".gitignore", "*.log\n");
    rig.site.write(".git/HEAD", "mine");
    let run = rig.apply(|tree| {
        tree.write(".gitignore", "*.txt\n");
        ["a.log", "a.txt", ".env", ".git/HEAD"].into_iter().for_each(|name| tree.write(name, "agent"));
    });
    let run = run.await;
    assert_eq!(files(&rig.site), [".git/HEAD", ".gitignore", "a.txt", "index.html", "style.css"]);
    assert_eq!(rig.site.read(".git/HEAD"), "mine");
    let steps =
        rig.engine.steps(run.id.as_str(), StepQuery { from: 0, limit: 99, changed_after: 0 }).await.unwrap();
    assert!(format!("{steps:?}").contains("alone: .env, .git and a.log"), "{steps:#?}");
}

#[tokio::test]
async fn a_reused_shadow_forgets_the_last_run_and_follows_no_link() {
    let rig = Rig::new().await;
    let canaries = Folder(rig.folder.path().join("canaries"));
    canaries.write("deep/canary", "alive");
    rig.site.write("deep/a.css", "a");
    let alive = canaries.snapshot();
    for clean_up in ["sync", "gc"] {
        let tree = rig.start().await.tree;
        tree.write("style.css", "agent");
        tree.write("stray/.env", "agent");
        tree.remove("deep");
        ["deep", "linked", ".cache", "node_modules"]
            .into_iter()
            .for_each(|name| tree.link(name, &canaries.0));
        if clean_up == "gc" {
            assert_eq!(rig.engine.gc().await.unwrap().shadows, 0);
        }
        let again = rig.start().await.tree;
        assert_eq!(
            (&again.0, again.snapshot(), canaries.snapshot()),
            (&tree.0, rig.site.snapshot(), alive.clone())
        );
    }
}

#[tokio::test]
async fn a_shadow_in_use_is_neither_shared_nor_collected() {
    let rig = Rig::new().await;
    let working = rig.start().await;
    working.tree.add_knob("new");
    assert_ne!(rig.start().await.tree.0, working.tree.0);
    rig.engine.gc().await.unwrap();
    assert_eq!(rig.finish(working).await.status, Status::Applied);
}

#[tokio::test]
async fn a_same_size_edit_is_seen_at_once_and_with_its_time_restored() {
    let sly_edit = |folder: &Folder, text: String| {
        let modified = folder.at("a.txt").metadata().unwrap().modified().unwrap();
        folder.write("a.txt", text);
        std::fs::File::open(folder.at("a.txt")).unwrap().set_modified(modified).unwrap();
    };
    let rig = Rig::new().await;
    rig.site.write("a.txt", "start ..");
    for round in 0..20 {
        if round == 19 {
            // Once a file is a few seconds old its stamp is trusted, which is the other path to test.
            let age = || rig.site.at("a.txt").metadata().unwrap().modified().unwrap().elapsed().unwrap();
            while age() < Duration::from_millis(2200) {
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
        }
        drop(rig.start().await);
        sly_edit(&rig.site, format!("mine. {round:02}"));
        let run = rig.apply(|tree| {
            assert_eq!(tree.read("a.txt"), format!("mine. {round:02}"));
            sly_edit(tree, format!("agent {round:02}"));
        });
        assert_eq!(run.await.changes.len(), 1);
    }
}

#[tokio::test]
async fn a_damaged_shadow_is_rebuilt() {
    let rig = Rig::new().await;
    for damaged in ["../pack", "../manifest-1"] {
        rig.start().await.tree.write(damaged, "garbage");
        let working = rig.start().await;
        working.tree.replace("style.css", "h1", "h1, h2");
        rig.site.replace("style.css", "--air: 1", "--air:  1");
        let run = rig.finish(working).await;
        assert_eq!(rig.resolve(&run, Resolution::Merge).await.status, Status::Applied);
        rig.site.write("style.css", CSS);
    }
}

#[tokio::test]
async fn packages_are_readable_and_workspace_packages_lead_into_the_shadow() {
    let rig = Rig::new().await;
    rig.site.write("node_modules/@kit/icons/a.js", "icons");
    rig.site.write("node_modules/.vite/cache", "cache");
    rig.site.write("node_modules/.pnpm/checker/run.js", "checker");
    rig.site.write("packages/ui/a.js", "mine");
    rig.site.link("node_modules/@kit/ui", "../../packages/ui");
    let run = rig.apply(|tree| {
        assert_eq!(
            (tree.read("node_modules/@kit/icons/a.js"), tree.at("node_modules/.vite").exists()),
            ("icons".into(), false)
        );
        assert_eq!(tree.read("node_modules/.pnpm/checker/run.js"), "checker");
        tree.write("node_modules/.vite/cache", "private");
        tree.write("node_modules/@kit/ui/a.js", "agent");
        assert_eq!(rig.site.read("packages/ui/a.js"), "mine");
    });
    assert_eq!(
        run.await.changes,
        [ChangedFile { path: path("packages/ui/a.js"), kind: ChangeKind::Modified }]
    );
    assert_eq!(rig.site.read("node_modules/.vite/cache"), "cache");
}

#[tokio::test]
async fn a_repository_around_the_project_has_its_say() {
    let rig = Rig::new().await;
    let repository = Folder(rig.folder.path().to_owned());
    repository.write(".git/info/exclude", "private.txt\n");
    repository.write(".gitignore", "/site/secrets.json\n*.log\n");
    rig.site.write(".gitignore", "!kept.log\n");
    ["private.txt", "secrets.json", "a.log", "kept.log"]
        .into_iter()
        .for_each(|name| rig.site.write(name, "1"));
    assert_eq!(files(&rig.start().await.tree), [".gitignore", "index.html", "kept.log", "style.css"]);

    // Such as a home folder that is a repository of dot-files.
    repository.write(".gitignore", "*\n");
    assert!(files(&rig.start().await.tree).contains(&"a.log".to_owned()));
}
