use super::*;

#[tokio::test]
async fn any_entry_is_undone_and_redone_alone_in_any_order() {
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        let rig = Rig::new().await;
        let (names, mut runs) = (["first", "second", "third"], Vec::new());
        for name in names {
            runs.push(
                rig.apply(|tree| (tree.add_knob(name), tree.write(&format!("{name}/a.css"), name)).0).await,
            );
        }
        rig.site.replace("index.html", "Two", "Mine");
        rig.site.write("second/mine.txt", "mine");
        for (done, index) in order.into_iter().enumerate() {
            rig.undo(&runs[index].id).await.unwrap();
            for (index, name) in names.into_iter().enumerate() {
                let stays = !order[..=done].contains(&index);
                assert_eq!(
                    (rig.value(name).await.is_some(), rig.site.at(name).join("a.css").exists()),
                    (stays, stays)
                );
                let status = rig.engine.run(runs[index].id.as_str()).await.unwrap().status;
                assert_eq!(status, if stays { Status::Applied } else { Status::Undone });
            }
        }
        assert_eq!(rig.site.read("index.html"), PAGE.replace("Two", "Mine"));
        assert_eq!(
            Vec::from_iter(rig.site.snapshot().into_keys()),
            ["index.html", "second", "second/mine.txt", "style.css"]
        );
        for index in order {
            rig.redo(&runs[index].id).await.unwrap_or_else(|error| panic!("{order:?} {index}: {error}"));
        }
        for name in names {
            assert!(rig.value(name).await.is_some());
        }
    }
}

#[tokio::test]
async fn without_an_id_undo_and_redo_walk_the_history_like_a_stack() {
    let rig = Rig::new().await;
    let mut states = vec![rig.site.snapshot()];
    rig.apply(|tree| tree.add_knob("new")).await;
    states.push(rig.site.snapshot());
    for (name, value) in [("new", "true"), ("air", "3")] {
        rig.save(name, value).await;
        states.push(rig.site.snapshot());
    }
    for state in states.iter().rev().skip(1) {
        rig.engine.undo(&rig.project, None, false).await.unwrap();
        assert_eq!(rig.site.snapshot(), *state);
    }
    assert_eq!(rig.engine.undo(&rig.project, None, false).await.unwrap_err().code, ErrorCode::NotFound);
    for state in &states[1..] {
        rig.engine.redo(&rig.project, None, false).await.unwrap();
        assert_eq!(rig.site.snapshot(), *state);
    }
}

#[tokio::test]
async fn the_same_lines_need_force_and_force_is_undoable() {
    for by_redo in [false, true] {
        let rig = Rig::new().await;
        let run = rig
            .apply(|tree| {
                (tree.replace("index.html", "One", "Agent"), tree.replace("style.css", "1em", "2em")).0
            })
            .await;
        rig.site.replace("index.html", "Agent", "Mine");
        let mine = rig.site.snapshot();
        let error = rig.undo(&run.id).await.unwrap_err();
        assert_eq!(
            (error.code, error.paths, rig.site.snapshot()),
            (ErrorCode::Conflict, vec![path("index.html")], mine.clone())
        );

        let forced = rig.engine.undo(&rig.project, None, true).await.unwrap();
        assert_eq!(
            (forced.entry.undone, rig.site.read("index.html"), rig.site.read("style.css")),
            (true, PAGE.into(), CSS.into())
        );
        if by_redo { rig.redo(&run.id).await } else { rig.undo(forced.forced.unwrap()).await }.unwrap();
        assert_eq!(
            (rig.site.snapshot(), rig.engine.run(run.id.as_str()).await.unwrap().status),
            (mine, Status::Applied)
        );
    }
}

#[tokio::test]
async fn a_created_file_that_was_edited_since_is_not_deleted_unasked() {
    let rig = Rig::new().await;
    let run = rig.apply(|tree| tree.write("new.css", "a {}\n")).await;
    rig.site.write("new.css", "a {}\nmine {}\n");
    assert_eq!(rig.undo(&run.id).await.unwrap_err().paths, [path("new.css")]);
}

#[tokio::test]
async fn an_undo_that_changes_nothing_says_so() {
    let rig = Rig::new().await;
    let run = rig.apply(|tree| tree.add_knob("new")).await;
    rig.site.write("index.html", PAGE);
    assert_eq!(rig.undo(&run.id).await.unwrap().changes, []);
    assert_eq!(rig.undo(&run.id).await.unwrap_err().code, ErrorCode::WrongStatus);
}

#[tokio::test]
async fn saves_of_one_knob_never_conflict() {
    let rig = Rig::new().await;
    let [two, three] = [rig.save("air", "2").await, rig.save("air", "3").await];
    assert_eq!(rig.undo(&two).await.unwrap().changes, []);
    rig.undo(&three).await.unwrap();
    assert_eq!((rig.site.read("index.html"), rig.site.read("style.css")), (PAGE.into(), CSS.into()));
    rig.redo(&three).await.unwrap();
    rig.redo(&two).await.unwrap();
    assert_eq!(rig.value("air").await.unwrap(), "3");
    rig.undo(&three).await.unwrap();
    assert_eq!(rig.value("air").await.unwrap(), "2");

    rig.site.replace("style.css", "--air: 2", "--air: 7");
    assert_eq!(rig.undo(&two).await.unwrap_err().paths, [path("style.css")]);
}

#[tokio::test]
async fn a_job_is_undone_past_saves_of_its_knobs_and_redone_with_them() {
    let rig = Rig::new().await;
    let run = rig.apply(|tree| tree.add_knob("new")).await;
    rig.save("new", "true").await;
    rig.save("loud", "true").await;
    let tuned = rig.site.snapshot();
    rig.undo(&run.id).await.unwrap();
    assert_eq!(rig.site.read("index.html"), PAGE.replace("false", "true"));
    rig.redo(&run.id).await.unwrap();
    assert_eq!(rig.site.snapshot(), tuned);
}

#[tokio::test]
async fn a_lost_or_damaged_backup_is_an_error_and_nothing_is_touched() {
    for damage in ["DELETE FROM blobs WHERE bytes = ?", "UPDATE blobs SET bytes = x'00' WHERE bytes = ?"] {
        let rig = Rig::new().await;
        let run = rig.apply(|tree| (tree.add_knob("new"), tree.replace("style.css", "1em", "2em")).0).await;
        rig.store.execute(sqlx::query(damage).bind(CSS.as_bytes())).await.unwrap();
        let before = rig.site.snapshot();
        for force in [false, true] {
            let error = rig.engine.undo(&rig.project, Some(run.id.as_str()), force).await.unwrap_err();
            assert_eq!(
                error.message,
                "style.css has lost its saved copy in Fettle's data folder, so nothing was changed."
            );
        }
        assert_eq!(rig.site.snapshot(), before);
    }
}

#[tokio::test]
async fn if_the_backup_cannot_be_saved_the_apply_does_not_start() {
    let rig = Rig::new().await;
    let before = rig.site.snapshot();
    let refuse = "CREATE TRIGGER refuse BEFORE INSERT ON changes WHEN NEW.owner LIKE 'journal %' BEGIN SELECT RAISE(ABORT, 'no room'); END";
    rig.store.execute(sqlx::query(refuse)).await.unwrap();
    let run = rig.run(|tree| tree.add_knob("new")).await;
    assert_eq!(
        (run.status, run.error.unwrap().code, rig.site.snapshot()),
        (Status::Failed, ErrorCode::Database, before)
    );
}

#[tokio::test]
async fn if_the_entry_cannot_be_recorded_the_files_go_back() {
    let rig = Rig::new().await;
    rig.site.write("thing", "file");
    let before = rig.site.snapshot();
    let refuse = "CREATE TRIGGER refuse BEFORE INSERT ON entries BEGIN SELECT RAISE(ABORT, 'no room'); END";
    rig.store.execute(sqlx::query(refuse)).await.unwrap();
    let run = rig
        .run(|tree| (tree.add_knob("new"), tree.remove("thing"), tree.write("thing/deep/a.css", "a")).0)
        .await;
    assert_eq!(
        (rig.resolve(&run, Resolution::Apply).await.status, rig.site.snapshot()),
        (Status::Failed, before)
    );
}

#[tokio::test]
async fn an_undo_never_leaves_a_script_that_does_not_parse() {
    let rig = Rig::new().await;
    rig.site.replace("index.html", "false },", "false }");
    let with_comma =
        rig.apply(|tree| (tree.replace("index.html", "false }", "false },"), tree.add_knob("first")).0).await;
    rig.apply(|tree| tree.add_knob("second")).await;
    assert_eq!(rig.undo(&with_comma.id).await.unwrap_err().paths, [path("index.html")]);
}

#[tokio::test]
async fn an_undo_leaves_the_fallback_that_a_later_job_relies_on() {
    let rig = Rig::new().await;
    rig.site.write("index.html", "<head>\n</head>\n<body>\n</body>\n");
    let script = |name: &str| {
        format!(
            "<script>\ndc_set_props({{ {name}: {{ type: 'toggle', value: true }} }});\n</script>\n</{name}>"
        )
    };
    let first = rig.apply(|tree| tree.replace("index.html", "</head>", &script("head"))).await;
    rig.apply(|tree| tree.replace("index.html", "</body>", &script("body"))).await;
    rig.undo(&first.id).await.unwrap();
    assert_eq!(
        (rig.value("head").await, rig.site.read("index.html").matches("dc_set_props ||=").count()),
        (None, 1)
    );
}

#[tokio::test]
async fn undoing_a_job_and_then_a_save_over_its_value_gives_the_original() {
    let rig = Rig::new().await;
    let before = rig.site.snapshot();
    let run = rig.apply(|tree| tree.replace("index.html", "false", "true")).await;
    let other = rig
        .apply(|tree| {
            (tree.replace("index.html", "value: 1", "value: 3"), tree.replace("style.css", ": 1", ": 3")).0
        })
        .await;
    let save = rig.save("air", "4").await;
    for id in [other.id.to_string(), save.to_string(), run.id.to_string()] {
        rig.undo(id).await.unwrap();
    }
    assert_eq!(rig.site.snapshot(), before);
}
