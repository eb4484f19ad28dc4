//! The rules that would take a real runner long to reach. The whole-product tests read the real tray.

use super::*;
use crate::Home;
use crate::model::{Error, ProjectPath, RunSpec};

struct Desk {
    folder: tempfile::TempDir,
    tray: Tray,
}

impl Desk {
    async fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let engine = Engine::open(Home::at(&folder.path().join("home")).unwrap()).await.unwrap();
        let tray = Tray::new(engine.clone(), Window::new(engine, drop)).await.unwrap();
        Self { folder, tray }
    }

    async fn queue(&self, project: &str, title: &str) -> RunRecord {
        let root = self.folder.path().join(project);
        std::fs::create_dir_all(&root).unwrap();
        let page = ProjectPath::new("index.html").unwrap();
        let spec = RunSpec { title: Some(title.into()), ..RunSpec::tweak(page, None) };
        self.tray.engine.queue(&Project::open(&root).unwrap(), spec).await.unwrap()
    }

    async fn advance(&self, run: &RunRecord, next: Next) {
        runs::advance(&self.tray.engine.store, &run.id, next).await.unwrap();
    }

    async fn fail(&self, project: &str) -> RunRecord {
        let run = self.queue(project, "Doomed").await;
        self.advance(&run, Next::Failed(Error::new(ErrorCode::RunnerFailed, "It broke."))).await;
        run
    }

    async fn view(&self) -> View {
        self.tray.update().await.unwrap().view
    }

    async fn alerts(&self) -> Vec<String> {
        let alerts = self.tray.update().await.unwrap().alerts;
        alerts.into_iter().map(|alert| format!("{} / {}", alert.title, alert.body)).collect()
    }
}

#[tokio::test]
async fn a_long_queue_is_cut_short_and_hides_nothing_that_is_under_way() {
    let desk = Desk::new().await;
    for _ in 0..9 {
        desk.queue("busy", "Queued one").await;
    }
    let started = desk.queue("quiet", &format!("Two\nlines\u{1b} {}", "é".repeat(99))).await;
    desk.advance(&started, Next::stage(Status::Preparing, "Preparing")).await;

    let View { badge, tooltip, menu } = desk.view().await;
    assert_eq!((badge, tooltip.as_str()), (Badge::Running(10), "10 jobs running"));
    assert_eq!(menu[0][0].label, format!("Two lines {}… · quiet · Preparing", "é".repeat(30)));
    assert_eq!(menu[0][1].action, Some(Action::Cancel(started.id)));
    assert_eq!((menu[0].len(), menu[0][12].label.as_str()), (13, "and 4 more"));
}

#[tokio::test]
async fn an_ending_is_told_once_and_only_to_a_person_who_is_not_watching() {
    let desk = Desk::new().await;
    let run = desk.fail("site").await;
    assert_eq!(desk.alerts().await, ["Failed: Doomed / site · It broke."]);
    desk.advance(&run, Next::stage(Status::Applying, "Applying")).await;
    desk.advance(&run, Next::stage(Status::Applied, "Applied")).await;
    assert!(desk.alerts().await.is_empty());
    assert_eq!(desk.view().await.badge, Badge::Idle);

    desk.tray.set_window_focused(true);
    desk.fail("site").await;
    assert!(desk.alerts().await.is_empty());
    desk.tray.set_window_closed(true);
    assert!(desk.alerts().await.is_empty());
    desk.fail("site").await;
    assert_eq!(desk.alerts().await.len(), 1);
}

#[tokio::test]
async fn a_failure_shows_until_it_is_seen_or_its_project_gets_another_job() {
    let desk = Desk::new().await;
    let [shown, chosen, _] =
        [desk.fail("shown").await, desk.fail("chosen").await, desk.fail("retried").await];
    desk.tray.window.open(&shown.project).await.unwrap();
    desk.tray.set_window_focused(false);
    assert_eq!(desk.view().await.tooltip, "3 jobs failed");

    desk.tray.set_window_focused(true);
    assert_eq!(desk.view().await.tooltip, "2 jobs failed");
    desk.queue("retried", "Again").await;
    assert_eq!(desk.view().await.tooltip, "1 job running, 1 job failed");
    desk.tray.show(&chosen.id).await.unwrap();
    assert_eq!(desk.view().await.tooltip, "1 job running");
}

#[tokio::test]
async fn a_paused_turn_is_not_running_and_quitting_keeps_a_waiting_result() {
    let desk = Desk::new().await;
    let engine = &desk.tray.engine;
    let validate = async |run: &RunRecord| {
        for status in [Status::Preparing, Status::Running, Status::Validating] {
            desk.advance(run, Next::stage(status, "")).await;
        }
    };
    let (project, spec) = (Project::open(desk.folder.path()).unwrap(), RunSpec::chat(None, "Hello".into()));
    let held = engine.queue(&project, spec.clone()).await.unwrap();
    validate(&held).await;
    desk.advance(&held, Next::Held(crate::model::Hold::Review { reasons: Vec::new() })).await;
    engine.queue(&project, spec).await.unwrap();
    assert!(desk.tray.update().await.unwrap().is_idle);

    let waiting = desk.queue("site", "Ready").await;
    validate(&waiting).await;
    desk.advance(&waiting, Next::stage(Status::Waiting, "")).await;
    desk.tray.end_runs(async {}).await.unwrap();
    assert!(engine.run(waiting.id.as_str()).await.unwrap().status.may_become(Status::Applying));
}

#[tokio::test]
async fn a_set_of_variants_is_one_row_and_one_notification() {
    let desk = Desk::new().await;
    let (engine, root) = (&desk.tray.engine, desk.folder.path().join("site"));
    std::fs::create_dir(&root).unwrap();
    let spec = RunSpec::tweak(ProjectPath::new("index.html").unwrap(), Some("Warmer".into()));
    let set = engine.queue_variants(&Project::open(&root).unwrap(), spec, 4).await.unwrap();
    assert_eq!(desk.view().await.tooltip, "1 job running");
    for run in &set[..2] {
        for status in [Status::Preparing, Status::Running, Status::Validating] {
            desk.advance(run, Next::stage(status, "")).await;
        }
        desk.advance(run, Next::Held(crate::model::Hold::Review { reasons: Vec::new() })).await;
    }
    desk.advance(&set[3], Next::Failed(Error::new(ErrorCode::RunnerFailed, "It broke."))).await;
    let Update { view, alerts, .. } = desk.tray.update().await.unwrap();
    assert_eq!((view.tooltip.as_str(), alerts), ("1 job running", vec![]));

    let Some(Action::Cancel(id)) = &view.menu[0][1].action else { panic!("{view:?}") };
    desk.tray.cancel(id).await.unwrap();
    assert_eq!(desk.alerts().await, ["Needs you: Directions: Warmer / site · Compare them, and keep one"]);
    let View { tooltip, menu, .. } = desk.view().await;
    assert_eq!((tooltip.as_str(), menu[0].len()), ("1 job waiting for you", 1));
    engine.cancel(set[0].id.as_str()).await.unwrap();
    assert!(desk.alerts().await.is_empty());
}
