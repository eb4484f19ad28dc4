use super::*;

#[tokio::test]
async fn the_store_prunes_oldest_first_and_spares_what_is_needed() {
    let rig = Rig::new().await;
    let bulk = |seed: u8| vec![seed; 600_000];
    let undecided = rig.run(|tree| tree.write("package.json", bulk(1))).await;
    let working = rig.start().await;
    working.tree.write("overwritten.bin", "agent");
    rig.site.write("overwritten.bin", bulk(2));
    let pinned = rig.resolve(&rig.finish(working).await, Resolution::Apply).await;
    let mut plain = Vec::new();
    for seed in 10..16 {
        plain.push(rig.apply(|tree| tree.write(&format!("{seed}.bin"), bulk(seed))).await);
    }
    let kept = async || {
        let history = rig.engine.history(&rig.project, 99).await.unwrap();
        plain
            .iter()
            .map(|run| history.iter().any(|entry| entry.id == EntryId::from(&run.id)))
            .collect::<Vec<_>>()
    };

    std::fs::write(&rig.engine.home().settings_file, "store_limit_mb = 3").unwrap();
    let space = rig.engine.gc().await.unwrap();
    assert!(space.store <= space.store_limit, "{space:?}");
    assert_eq!(kept().await, [false, false, false, false, true, true]);
    assert_eq!(rig.engine.run(plain[0].id.as_str()).await.unwrap_err().code, ErrorCode::NotFound);

    std::fs::write(&rig.engine.home().settings_file, "store_limit_mb = 0").unwrap();
    rig.engine.gc().await.unwrap();
    assert_eq!(kept().await, [false, false, false, false, false, true]);
    rig.undo(&pinned.id).await.unwrap();
    assert_eq!(rig.resolve(&undecided, Resolution::Apply).await.status, Status::Applied);
    assert!(
        ["overwritten.bin", "package.json"].map(|name| std::fs::read(rig.site.at(name)).unwrap())
            == [bulk(2), bulk(1)]
    );
}

#[tokio::test]
async fn a_project_past_the_limit_is_refused_with_its_biggest_folders() {
    let rig = Rig::new().await;
    for (name, gigabytes) in [("video/raw.mov", 9), ("photos/all.zip", 2)] {
        rig.site.write(name, "");
        std::fs::File::create(rig.site.at(name)).unwrap().set_len(gigabytes << 30).unwrap();
    }
    let error = Shadow::prepare(rig.engine.home(), &rig.project, Kind::Tweak.into(), None).err().unwrap();
    assert!(error.message.contains("holds more than 8 GB. Biggest folders: video/ (9216+ MB)"), "{error}");
    assert_eq!((error.code, rig.engine.space().await.unwrap().shadows), (ErrorCode::TooLarge, 0));
}

#[tokio::test]
async fn the_data_folder_is_private() {
    let rig = Rig::new().await;
    assert_eq!(rig.engine.home().data.metadata().unwrap().permissions().mode() & 0o777, 0o700);
}

#[tokio::test]
async fn a_data_folder_with_other_uses_is_respected() {
    let folder = tempfile::tempdir().unwrap();
    let shared = Folder(folder.path().to_owned());
    shared.write("shadows/card.css", "mine");
    shared.chmod("", 0o755);
    Engine::open(Home::at(&shared.0).unwrap()).await.unwrap().gc().await.unwrap();
    let mode = |name| shared.at(name).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(""), mode("fettle.db"), shared.read("shadows/card.css")), (0o755, 0o600, "mine".into()));
}

#[tokio::test]
async fn pruning_spares_the_next_undo_the_next_redo_and_a_fresh_failure() {
    let rig = Rig::new().await;
    let [kept, undone] = [rig.save("air", "2").await, rig.save("loud", "true").await];
    rig.undo(&undone).await.unwrap();
    let failed = rig.run(|_| {}).await;
    std::fs::write(&rig.engine.home().settings_file, "store_limit_mb = 0").unwrap();
    rig.engine.gc().await.unwrap();
    rig.undo(kept).await.unwrap();
    rig.redo(undone).await.unwrap();
    assert_eq!(rig.engine.run(failed.id.as_str()).await.unwrap(), failed);
}
