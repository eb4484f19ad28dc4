use super::*;

fn conflict(paths: &[&str], run: &RunRecord) -> Option<String> {
    let Some(Hold::Conflict { paths: named, merge_obstacle }) = run.hold.clone() else { panic!("{run:#?}") };
    assert_eq!((run.status, named), (Status::Conflict, paths.iter().copied().map(path).collect()));
    merge_obstacle
}

/// The agent rewrites the title and the stylesheet while the person replaces `mine` in the page.
async fn crossed(rig: &Rig, mine: &str) -> RunRecord {
    let working = rig.start().await;
    working.tree.replace("index.html", "Title", "Agent's title");
    working.tree.replace("style.css", "1em", "2em");
    rig.site.replace("index.html", mine, "Mine");
    let before = rig.site.snapshot();
    let run = rig.finish(working).await;
    assert_eq!(rig.site.snapshot(), before);
    run
}

#[tokio::test]
async fn edits_to_other_files_never_disturb_a_run() {
    let rig = Rig::new().await;
    let working = rig.start().await;
    working.tree.add_knob("new");
    rig.site.replace("style.css", "1em", "3em");
    rig.site.write("notes.txt", "mine");
    assert_eq!(rig.finish(working).await.status, Status::Applied);
    assert_eq!(
        (rig.site.read("style.css"), rig.site.read("notes.txt")),
        (CSS.replace("1em", "3em"), "mine".into())
    );
}

#[tokio::test]
async fn merge_keeps_both_and_its_undo_keeps_mine() {
    let rig = Rig::new().await;
    let run = crossed(&rig, "One").await;
    assert_eq!(conflict(&["index.html"], &run), None);
    assert_eq!(rig.resolve(&run, Resolution::Merge).await.status, Status::Applied);
    assert_eq!(rig.site.read("index.html"), PAGE.replace("One", "Mine").replace("Title", "Agent's title"));
    rig.undo(&run.id).await.unwrap();
    assert_eq!(
        (rig.site.read("index.html"), rig.site.read("style.css")),
        (PAGE.replace("One", "Mine"), CSS.into())
    );
}

#[tokio::test]
async fn a_setting_merges_clean_cases_unasked() {
    let rig = Rig::new().await;
    std::fs::write(&rig.engine.home().settings_file, "merge_when_clean = true").unwrap();
    let working = rig.start().await;
    working.tree.add_knob("new");
    rig.site.replace("index.html", "One", "Mine");
    assert_eq!(rig.finish(working).await.status, Status::Applied);
    assert!(conflict(&["index.html"], &crossed(&rig, "Title").await).is_some());
}

#[tokio::test]
async fn the_same_lines_cannot_be_merged_but_can_be_overwritten_and_brought_back() {
    let rig = Rig::new().await;
    let run = crossed(&rig, "Title").await;
    let mine = rig.site.snapshot();
    assert!(conflict(&["index.html"], &rig.resolve(&run, Resolution::Merge).await).is_some());
    assert_eq!(rig.site.snapshot(), mine);

    assert_eq!(rig.resolve(&run, Resolution::Apply).await.status, Status::Applied);
    assert_eq!(rig.site.read("index.html"), PAGE.replace("Title", "Agent's title"));
    assert!(rig.undo(&run.id).await.unwrap().entry.pinned);
    assert_eq!(rig.site.snapshot(), mine);
}

#[tokio::test]
async fn a_clean_merge_that_would_not_validate_is_not_offered() {
    let rig = Rig::new().await;
    let working = rig.start().await;
    working.tree.add_knob("twin");
    rig.site.write(
        "index.html",
        format!("{PAGE}<script>dc_set_props({{ twin: {{ type: 'text', value: '' }} }})</script>\n"),
    );
    assert!(conflict(&["index.html"], &rig.finish(working).await).unwrap().contains("twin"));
}

#[tokio::test]
async fn discard_and_regenerate_leave_the_project_alone() {
    for (resolution, status) in
        [(Resolution::Discard, Status::Cancelled), (Resolution::Regenerate, Status::Queued)]
    {
        let rig = Rig::new().await;
        let run = crossed(&rig, "One").await;
        let mine = rig.site.snapshot();
        let answer = rig.resolve(&run, resolution).await;
        assert_eq!((answer.status, answer.spec, rig.site.snapshot()), (status, run.spec, mine));
        assert_eq!(rig.engine.run(run.id.as_str()).await.unwrap().status, Status::Cancelled);
        let again = rig.engine.resolve(run.id.as_str(), Resolution::Apply).await;
        assert_eq!(again.unwrap_err().code, ErrorCode::WrongStatus);
    }
}

#[tokio::test]
async fn a_decision_survives_a_restart_and_drift_is_checked_again() {
    let mut rig = Rig::new().await;
    let run = crossed(&rig, "One").await;
    rig.engine = Engine::open(rig.engine.home().clone()).await.unwrap();
    assert!(!rig.engine.recover().await.unwrap());
    rig.engine.gc().await.unwrap();

    // Apply anyway was said of the page. The stylesheet has changed since, unseen.
    rig.site.replace("style.css", "1em", "5em");
    let mine = rig.site.snapshot();
    conflict(&["index.html", "style.css"], &rig.resolve(&run, Resolution::Apply).await);
    assert_eq!(rig.site.snapshot(), mine);

    rig.site.write("index.html", PAGE);
    rig.site.write("style.css", CSS);
    assert_eq!(rig.resolve(&run, Resolution::Merge).await.status, Status::Applied);
}

#[tokio::test]
async fn a_file_appearing_or_vanishing_is_drift() {
    let rig = Rig::new().await;
    rig.site.write("old.txt", "old");
    let working = rig.start().await;
    working.tree.write("new.txt", "agent");
    working.tree.write("old.txt", "agent");
    rig.site.write("new.txt", "mine");
    rig.site.remove("old.txt");
    assert!(conflict(&["new.txt", "old.txt"], &rig.finish(working).await).is_some());
}

#[tokio::test]
async fn knob_values_saved_during_a_run_carry_over_unasked() {
    let rig = Rig::new().await;
    let working = rig.start().await;
    // On the very lines that the saves change.
    working.tree.replace("index.html", "max: 9", "max: 20");
    working.tree.replace("style.css", "--air: 1;", "--air: 1; --unused: 0;");
    working.tree.add_knob("new");
    let saves = [rig.save("air", "4").await, rig.save("loud", "true").await];
    let run = rig.finish(working).await;
    assert_eq!(run.status, Status::Applied);
    assert!(rig.site.read("index.html").contains("max: 20, step: 1, value: 4"));
    assert!(rig.site.read("style.css").contains("--air: 4; --unused: 0;"));
    assert_eq!(rig.value("loud").await.unwrap(), "true");

    for save in saves {
        rig.undo(save).await.unwrap();
    }
    rig.undo(&run.id).await.unwrap();
    assert_eq!((rig.site.read("index.html"), rig.site.read("style.css")), (PAGE.into(), CSS.into()));
}

#[tokio::test]
async fn risky_results_wait_for_review() {
    type Edit = fn(&Folder);
    let cases: [(Edit, &str); 8] = [
        (|tree| tree.write("tools/make.js", "1"), "It changes tools/make.js, which tools run or obey."),
        (|tree| tree.remove("notes.txt"), "It deletes notes.txt."),
        (|tree| tree.link("shortcut", "notes.txt"), "It adds a link at shortcut."),
        (|tree| tree.write("package.json", "{}"), "It changes package.json, which tools run or obey."),
        (
            |tree| tree.write("app/vite.config.ts", ""),
            "It changes app/vite.config.ts, which tools run or obey.",
        ),
        (
            |tree| tree.write(".github/workflows/a.yml", "on"),
            "It changes .github/workflows/a.yml, which tools run or obey.",
        ),
        (|tree| tree.chmod("notes.txt", 0o755), "It changes notes.txt, which tools run or obey."),
        (|tree| tree.write("dist/a.css", "a{}"), "It edits dist/a.css, which the next build will overwrite."),
    ];
    for (edit, reason) in cases {
        let rig = Rig::new().await;
        rig.site.write("notes.txt", "notes");
        rig.site.write("package.json", r#"{"scripts":{"build":"node ./tools/make.js"}}"#);
        let before = rig.site.snapshot();
        let run = rig.run(edit).await;
        assert_eq!(
            (&run.hold, rig.site.snapshot()),
            (&Some(Hold::Review { reasons: vec![reason.into()] }), before)
        );
        assert_eq!(rig.resolve(&run, Resolution::Apply).await.status, Status::Applied);
    }
}

#[tokio::test]
async fn passing_a_review_does_not_overwrite_later_edits() {
    let rig = Rig::new().await;
    rig.site.write("notes.txt", "notes");
    let run = rig.run(|tree| tree.remove("notes.txt")).await;
    rig.site.write("notes.txt", "more notes");
    conflict(&["notes.txt"], &rig.resolve(&run, Resolution::Apply).await);
    assert_eq!(rig.site.read("notes.txt"), "more notes");
}

#[tokio::test]
async fn a_person_may_insist_on_a_result_that_failed_validation() {
    let rig = Rig::new().await;
    let run = rig.run(|tree| tree.write("index.html", "<h1>No knobs</h1>")).await;
    assert_eq!((run.status, rig.site.read("index.html")), (Status::Failed, PAGE.into()));
    assert_eq!(rig.engine.run_diff(run.id.as_str()).await.unwrap().len(), 1);
    let run = rig.resolve(&run, Resolution::Apply).await;
    assert_eq!(
        (run.status, run.error, rig.site.read("index.html")),
        (Status::Applied, None, "<h1>No knobs</h1>".into())
    );
}

#[tokio::test]
async fn a_saved_value_that_cannot_carry_over_is_asked_about() {
    for (old, new) in [("max: 9", "max: 2"), ("air: {", "renamed: {")] {
        let rig = Rig::new().await;
        let working = rig.start().await;
        working.tree.replace("index.html", old, new);
        rig.save("air", "4").await;
        let run = rig.finish(working).await;
        assert!(conflict(&["index.html"], &run).is_some());
        rig.resolve(&run, Resolution::Apply).await;
        assert_eq!(rig.site.read("index.html"), PAGE.replace(old, new));
    }
}

#[tokio::test]
async fn a_failed_result_says_what_a_review_would() {
    let rig = Rig::new().await;
    let run =
        rig.run(|tree| (tree.write("index.html", "No knobs"), tree.write("package.json", "{}")).0).await;
    assert!(run.error.unwrap().message.ends_with(" It changes package.json, which tools run or obey."));
}
