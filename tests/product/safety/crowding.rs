use super::{Held, rounds};

#[test]
fn undo_and_gc_from_other_processes_during_an_apply_harm_nothing() {
    let held = Held::new(200);
    held.bed.settings("store_limit_mb = 0");
    held.checkpoint();
    for round in 0..rounds(3, 50) {
        let mut apply = held.start(&held.apply(), None);
        let mut was_undone = false;
        while apply.try_wait().unwrap().is_none() {
            let mut gc = held.start(&["gc"], None);
            let undo = held.bed.json(&["undo"]);
            assert!(undo["entry"]["undone"] == true || undo["code"] == "not_found", "{undo}");
            was_undone |= undo["entry"]["undone"] == true;
            assert!(gc.wait().unwrap().success());
        }
        assert!(apply.wait().unwrap().success() || was_undone);
        assert_eq!(
            held.check_whole(&format!("round {round}")),
            if was_undone { "undone" } else { "applied" }
        );
        held.bed.fettle(&[if was_undone { "redo" } else { "undo" }]).success();
        held.check_whole(&format!("round {round}, reversed"));
        held.rewind();
    }
}

#[test]
fn a_decision_made_twice_at_once_is_carried_out_once() {
    let held = Held::new(20);
    let applies = [(); 4].map(|()| held.start(&held.apply(), None));
    let successes =
        applies.into_iter().filter_map(|mut apply| apply.wait().unwrap().success().then_some(())).count();
    assert_eq!((successes, held.check_whole("raced").as_str()), (1, "applied"));
    assert_eq!(held.bed.json(&["history"]).as_array().unwrap().len(), 1);
}
