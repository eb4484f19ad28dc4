use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::model::{
    DiffLine, Error, ErrorCode, Hunk, LineKind, Progress, Status, Step, StepBody, ToolKind, Usage,
};
use crate::os::Home;

#[test]
fn deltas_and_their_text_appear_once() {
    check(&[delta("1", "Hel"), delta("1", "lo")], &["Hello…"]);
    check(&[delta("1", "Hel"), delta("1", "lo"), text("Hello")], &["Hello"]);
    check(&[delta("1", "\n"), text(" ")], &[]);
}

#[test]
fn consecutive_text_from_one_actor_is_one_message() {
    check(&[text("One"), delta("2", "Tw"), text("Two")], &["One\n\nTwo"]);
    check(&[text("One"), tool("a"), text("Two")], &["One", "Edit Running", "Two"]);
    let aside = Event::Text { agent: Some("h".into()), message: "9".into(), text: "Aside".into() };
    check(
        &[spawn("h"), delta("1", "On"), aside, text("One")],
        &["helper Running", "One", "[Look around] Aside"],
    );
}

#[test]
fn text_resent_after_a_dropped_stream_appears_once() {
    check(
        &[delta("1", "Hel"), retry("Lost"), delta("2", "Hello"), text("Hello")],
        &["Hello", "Lost, retrying"],
    );
    check(&[text("Hello"), retry("Lost"), delta("2", "Hel")], &["Hello…", "Lost, retrying"]);
    check(&[text("Hello"), retry("Lost"), text("Hello")], &["Hello", "Lost, retrying"]);
}

#[test]
fn a_tool_use_and_its_result_are_one_card() {
    let summary = Event::ToolSummary { id: "a".into(), summary: "Widen".into() };
    check(
        &[tool("a"), summary, tool("b"), result("b", true), result("a", false)],
        &["Widen Done", "Edit Failed"],
    );
    check(&[result("unknown", false)], &[]);
}

#[test]
fn a_helper_is_one_row() {
    let wait = Event::AgentWaitStarted { agents: vec!["h".into()] };
    check(&[spawn("h"), wait, complete("h")], &["helper Done, waited for: Fine"]);
}

#[test]
fn retries_and_their_failure_are_one_row() {
    let failed = Event::Done { error: Some(error("Down")) };
    let repeated = Event::Error { error: error("Down"), retrying: false };
    check(&[retry("Lost"), retry("Slow")], &["Slow, retrying"]);
    check(&[retry("Lost"), failed, repeated], &["Down"]);
    check(&[retry("Lost"), tool("a"), retry("Lost")], &["Lost, retrying", "Edit Running", "Lost, retrying"]);
}

#[test]
fn the_end_of_a_run_settles_every_step() {
    check(
        &[spawn("h"), tool("a"), delta("1", "Hel"), status(Status::Cancelled)],
        &["helper Stopped", "Edit Stopped", "Hel", "cancelled"],
    );
}

#[test]
fn progress_keeps_the_latest_activity_and_every_figure() {
    let usage = |usage| Event::ContextUsage { usage };
    let mut progress = Progress::default();
    for event in [
        usage(Usage { context_tokens: Some(7), ..Usage::default() }),
        tool("a"),
        result("a", false),
        usage(Usage { cost_usd: Some(0.5), ..Usage::default() }),
    ] {
        progress::advance(&mut progress, &event);
    }
    let usage = Usage { context_tokens: Some(7), cost_usd: Some(0.5), ..Usage::default() };
    assert_eq!(progress, Progress { activity: Some("Editing index.html".into()), usage });
}

#[test]
fn a_long_run_leaves_little_to_remember() {
    let mut projection = Projection::default();
    for number in 0..100_000 {
        let event = match number {
            ..2_000 => tool(&format!("never answered {number}")),
            2_000..50_000 => text(&format!("Paragraph {number}")),
            _ => delta("endless", "word "),
        };
        projection.apply(&event, 0);
    }
    projection.take_changes();
    projection.apply(&Event::Done { error: None }, 0);
    let remembered = serde_json::to_string(&projection.take_changes()).unwrap();
    assert!(remembered.len() < 300_000, "{} bytes", remembered.len());
}

#[tokio::test]
async fn a_huge_result_is_stored_capped_with_a_note() {
    let (_folder, store, run) = store_with_run().await;
    let lines = vec![DiffLine { kind: LineKind::Added, text: "é".repeat(1_000) }; 1_000];
    let diff = vec![Hunk { old_start: 1, new_start: 1, lines }];
    let huge =
        Event::ToolResult { id: "a".into(), output: "€".repeat(50_000_000 / 3), is_error: false, diff };
    Recorder::new(&store, &run).record(vec![tool("a"), huge]).await.unwrap();

    let page = steps(&store, &run, ALL).await.unwrap();
    let StepBody::ToolCard { preview: Some(preview), diff, .. } = &page.steps[0].body else {
        panic!("{page:?}")
    };
    assert!(preview.ends_with("€… (over 1 MB more not shown)"));
    assert_eq!(diff[0].lines.last().unwrap().text, "… (700 more lines not shown)");
    let stored = sqlx::query_scalar("SELECT sum(octet_length(event_json)) FROM run_events");
    let stored: i64 = stored.fetch_one(store.pool()).await.unwrap();
    assert!(stored < 200_000, "{stored} bytes");
}

#[tokio::test]
async fn recorders_take_turns_and_settle_what_another_began() {
    let (_folder, store, run) = store_with_run().await;
    let mut worker = Recorder::new(&store, &run);
    let mut other = Recorder::new(&store, &run);
    worker.record(vec![tool("a"), tool("b")]).await.unwrap();
    other.record(vec![status(Status::Running)]).await.unwrap();
    worker.record(vec![result("a", false), delta("1", "Hel")]).await.unwrap();
    let before = steps(&store, &run, ALL).await.unwrap();
    assert_eq!(describe(&before.steps), ["Edit Done", "Edit Running", "running", "Hel…"]);

    other.record(vec![status(Status::Failed)]).await.unwrap();

    let news = steps(&store, &run, StepQuery { changed_after: before.revision, ..ALL }).await.unwrap();
    assert_eq!(describe(&news.steps), ["Edit Stopped", "Hel", "failed"]);
    let page = steps(&store, &run, StepQuery { from: 2, limit: 2, ..ALL }).await.unwrap();
    assert_eq!((describe(&page.steps), page.total), (vec!["running".to_owned(), "Hel".to_owned()], 5));
}

#[tokio::test]
async fn a_reader_calls_each_step_final_once_and_only_when_it_is() {
    let (_folder, store, run) = store_with_run().await;
    let aside = |text: &str| Event::Text { agent: Some("h".into()), message: "9".into(), text: text.into() };
    let pieces: [(Vec<Event>, &[&str]); 7] = [
        (vec![text("One"), retry("Lost")], &[]),
        (vec![text("Two"), retry("Slow")], &[]),
        (vec![tool("a"), tool("b"), result("b", false)], &["One\n\nTwo", "Slow, retrying", "Edit Done"]),
        (vec![result("a", true), spawn("h"), aside("Hm")], &["Edit Failed"]),
        (vec![aside("Ah")], &[]),
        (vec![complete("h")], &["helper DoneFine", "[Look around] Hm\n\nAh"]),
        (vec![delta("1", "By"), status(Status::Failed)], &["By", "failed"]),
    ];
    let (mut recorder, mut reader) = (Recorder::new(&store, &run), StepReader::new(&store, &run));
    for (events, expected) in pieces {
        recorder.record(events).await.unwrap();
        let read = reader.read(false).await.unwrap().steps.into_iter();
        let finished: Vec<Step> = read.filter(|read| read.is_final).map(|read| read.step).collect();
        assert_eq!(describe(&finished), expected);
    }

    recorder.record(vec![status(Status::Running); 300]).await.unwrap();
    let (first, second) = (reader.read(false).await.unwrap(), reader.read(false).await.unwrap());
    assert_eq!((first.has_more, second.has_more, first.steps.len() + second.steps.len()), (true, false, 300));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn projecting_in_pieces_equals_projecting_at_once(
        pieces in prop::collection::vec(prop::collection::vec(any_event(), 0..6), 0..16),
    ) {
        let steps = project(pieces.iter().map(Vec::as_slice));
        prop_assert!(steps.iter().zip(0..).all(|(step, index)| step.index == index));
        prop_assert_eq!(steps, project([pieces.concat().as_slice()]));
    }
}

fn any_event() -> impl Strategy<Value = Event> {
    let id = || prop::sample::select(["a", "b", "c"].as_slice());
    let agent = || prop::option::of(id().prop_map(String::from));
    prop_oneof![
        4 => (agent(), "[12]", "[ab ]{0,2}").prop_map(|(agent, message, text)| Event::TextDelta { agent, message, text }),
        3 => (agent(), "[12]", "[ab ]{0,2}").prop_map(|(agent, message, text)| Event::Text { agent, message, text }),
        2 => id().prop_map(tool),
        2 => (id(), any::<bool>()).prop_map(|(id, is_error)| result(id, is_error)),
        1 => id().prop_map(|id| Event::ToolSummary { id: id.into(), summary: "Widen".into() }),
        1 => id().prop_map(spawn),
        1 => id().prop_map(|id| Event::AgentWaitStarted { agents: vec![id.into()] }),
        1 => id().prop_map(complete),
        2 => id().prop_map(retry),
        1 => prop::option::of(id().prop_map(error)).prop_map(|error| Event::Done { error }),
        1 => prop::sample::select([Status::Running, Status::Failed].as_slice()).prop_map(status),
    ]
}

const ALL: StepQuery = StepQuery { from: 0, limit: 100, changed_after: 0 };

#[track_caller]
fn check(events: &[Event], expected: &[&str]) {
    assert_eq!(describe(&project(events.chunks(1))), expected);
}

fn project<'a>(pieces: impl IntoIterator<Item = &'a [Event]>) -> Vec<Step> {
    let (mut projection, mut steps) = (Projection::default(), BTreeMap::new());
    for piece in pieces {
        piece.iter().for_each(|event| projection.apply(event, 0));
        steps.extend(projection.take_changes().into_iter().map(|step| (step.index, step)));
    }
    steps.into_values().collect()
}

fn describe(steps: &[Step]) -> Vec<String> {
    let suffix = |holds: &bool, words| if *holds { words } else { "" };
    let body = |body: &StepBody| match body {
        StepBody::Finding { text, .. } => format!("finding {text}"),
        StepBody::AssistantMessage { text, streaming } => format!("{text}{}", suffix(streaming, "…")),
        StepBody::ToolCard { title, status, .. } => format!("{title} {status:?}"),
        StepBody::StatusRow { text, .. } => text.clone(),
        StepBody::ErrorRow { error, retrying } => format!("{error}{}", suffix(retrying, ", retrying")),
        StepBody::AgentRow { summary, waited_for, status, .. } => {
            format!(
                "helper {status:?}{}{}",
                suffix(waited_for, ", waited for: "),
                summary.as_deref().unwrap_or("")
            )
        }
    };
    let actor = |step: &Step| step.agent.as_ref().map_or(String::new(), |task| format!("[{task}] "));
    steps.iter().map(|step| actor(step) + &body(&step.body)).collect()
}

async fn store_with_run() -> (tempfile::TempDir, Store, RunId) {
    let (folder, run) = (tempfile::tempdir().unwrap(), RunId::random());
    let store = Store::open(&Home::at(folder.path()).unwrap()).await.unwrap();
    let sql = "INSERT INTO runs (id, project, status, title, spec_json, created_at)
               VALUES (?, '', 'running', '', '{}', 0)";
    sqlx::query(sql).bind(&run).execute(store.pool()).await.unwrap();
    (folder, store, run)
}

fn delta(message: &str, text: &str) -> Event {
    Event::TextDelta { agent: None, message: message.into(), text: text.into() }
}

fn text(text: &str) -> Event {
    Event::Text { agent: None, message: "final".into(), text: text.into() }
}

fn tool(id: &str) -> Event {
    let target = Some("index.html".into());
    Event::ToolUse { agent: None, id: id.into(), kind: ToolKind::Edit, name: "Edit".into(), target }
}

fn result(id: &str, is_error: bool) -> Event {
    Event::ToolResult { id: id.into(), output: "Output".into(), is_error, diff: Vec::new() }
}

fn spawn(agent: &str) -> Event {
    Event::AgentSpawned { agent: agent.into(), task: "Look around".into() }
}

fn complete(agent: &str) -> Event {
    Event::AgentCompleted { agent: agent.into(), summary: Some("Fine".into()), is_error: false }
}

fn error(message: &str) -> Error {
    Error::new(ErrorCode::RunnerFailed, message)
}

fn retry(message: &str) -> Event {
    Event::Error { error: error(message), retrying: true }
}

fn status(status: Status) -> Event {
    Event::Status { status: Some(status), text: status.to_string() }
}
