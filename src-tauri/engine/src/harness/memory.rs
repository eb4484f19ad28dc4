//! What a runner is told of a conversation's earlier turns.
//!
//! An agent that answered the last turn resumes its own session, which also holds what it read. Any other runner,
//! and one whose session is lost, is given the words of the latest turns from Fettle's transcripts.

use crate::model::{EarlierTurn, Hash, RunRecord, Runner, Status, Usage, name_paths, one_line};

/// Bytes of earlier turns that are repeated, and of any one message or answer among them.
const RECAP: usize = 40_000;
const EACH: usize = 8_000;
const MOST_NEWS: usize = 8;

/// Whether a runner keeps the conversation that a turn is part of.
#[derive(Debug, Clone, PartialEq)]
pub enum Session {
    Passing,
    New,
    /// Runners count usage from the start of a session, so what was `spent` before is taken off.
    Resumed {
        id: String,
        spent: Usage,
    },
}

impl Session {
    pub fn spent(&self) -> Usage {
        match self {
            Self::Resumed { spent, .. } => spent.clone(),
            Self::Passing | Self::New => Usage::default(),
        }
    }
}

/// A session keeps the runner, the model and the instructions that it began with. So its id is stored behind a
/// mark of those, and it is resumed only while they are the same.
pub fn mark(runner: Runner, model: Option<&str>, instructions: &[&str]) -> String {
    let terms = serde_json::json!([runner, model, instructions]).to_string();
    format!("{} ", hex::encode(&Hash::of(terms.as_bytes()).0[..8]))
}

pub fn session(earlier: &[EarlierTurn], mark: &str) -> Session {
    let last = earlier.iter().rfind(|turn| was_heard(turn)).and_then(|turn| turn.session.as_deref());
    let Some(id) = last.and_then(|session| session.strip_prefix(mark)) else { return Session::New };
    let usages =
        || earlier.iter().filter(|turn| turn.session.as_deref() == last).map(|turn| &turn.run.progress.usage);
    let spent = Usage {
        input_tokens: Some(usages().filter_map(|usage| usage.input_tokens).sum()),
        output_tokens: Some(usages().filter_map(|usage| usage.output_tokens).sum()),
        cost_usd: Some(usages().filter_map(|usage| usage.cost_usd).sum()),
        ..Usage::default()
    };
    Session::Resumed { id: id.to_owned(), spent }
}

/// The latest messages with their answers, oldest first.
pub fn exchanges(earlier: &[EarlierTurn]) -> Vec<(String, String)> {
    let cut = |text: &str| text[..text.floor_char_boundary(EACH)].to_owned();
    let mut room = RECAP;
    let latest = earlier.iter().rev().filter(|turn| was_heard(turn)).map(|turn| {
        let answer = if turn.answer.is_empty() { "(No answer.)" } else { &turn.answer };
        let picked = turn.run.spec.element.as_ref().map(ToString::to_string);
        let about = picked.map(|element| format!("\n(With an element picked: {element:?})"));
        (cut(message(&turn.run)) + &about.unwrap_or_default(), cut(answer))
    });
    let fitting = latest.take_while(|(message, answer)| {
        room = room.saturating_sub(message.len() + answer.len());
        room > 0
    });
    let mut exchanges: Vec<_> = fitting.collect();
    exchanges.reverse();
    exchanges
}

/// The same as one text, to stand before a message.
pub fn recap(earlier: &[EarlierTurn]) -> String {
    let exchange =
        |(message, answer)| format!("<designer>\n{message}\n</designer>\n<you>\n{answer}\n</you>\n");
    let exchanges: String = exchanges(earlier).into_iter().map(exchange).collect();
    if exchanges.is_empty() { exchanges } else { format!("<earlier-turns>\n{exchanges}</earlier-turns>\n\n") }
}

/// What became of the earlier turns' edits, to stand before a message. It is said whole each time, since an undo
/// may have been redone.
pub fn news(earlier: &[EarlierTurn]) -> String {
    let heard = || earlier.iter().rev().filter(|turn| was_heard(turn));
    let notes = heard().take(1).flat_map(|last| &last.notes);
    let notes: String = notes.map(|note| format!("Of your last turn, Fettle noted: {note}\n")).collect();
    if notes.is_empty() && heard().all(|turn| turn.run.status == Status::Done) {
        return String::new();
    }
    let mut lost: Vec<String> = heard().filter_map(|turn| loss(&turn.run)).take(MOST_NEWS).collect();
    lost.reverse();
    let state = match lost.concat() {
        lost if lost.is_empty() => "None of your earlier changes has been undone or discarded.\n".to_owned(),
        lost => format!(
            "These changes of yours are not in the project. Make one again only if asked again.\n{lost}"
        ),
    };
    format!(
        "<since-your-last-turn>\n{state}{notes}The files may have changed in other ways too.\n</since-your-last-turn>\n\n"
    )
}

fn loss(run: &RunRecord) -> Option<String> {
    let paths: Vec<_> = run.changes.iter().map(|change| change.path.clone()).collect();
    let what = match (run.status, paths.is_empty()) {
        (Status::Undone, _) => format!("the designer undid your change to {}.", name_paths(&paths)),
        (Status::Cancelled, false) => {
            format!("the designer discarded your change to {}.", name_paths(&paths))
        }
        (Status::Cancelled, true) => "the designer stopped you, and nothing was kept.".to_owned(),
        (Status::Failed, _) => format!("it failed, and nothing was kept. {}", run.error.as_ref()?),
        _ => return None,
    };
    Some(format!("- For “{}”: {what}\n", one_line(message(run), 100)))
}

/// A turn that ended before its runner began is no part of the conversation.
fn was_heard(turn: &EarlierTurn) -> bool {
    turn.session.is_some() || !turn.answer.is_empty() || !turn.run.changes.is_empty()
}

fn message(run: &RunRecord) -> &str {
    run.spec.request.as_deref().unwrap_or("(A picture.)")
}
