//! What a runner is told of a conversation's earlier turns.
//!
//! An agent that answered the last turn resumes its own session, which also holds what it read. Any other runner,
//! and one whose session is lost, is given the words of the latest turns from Fettle's transcripts.

use crate::model::{EarlierTurn, RunRecord, Runner, Status, Usage, name_paths, one_line};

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

pub fn session(earlier: &[EarlierTurn], runner: Runner) -> Session {
    let last = earlier.iter().rfind(|turn| was_heard(turn)).filter(|turn| turn.run.runner == Some(runner));
    let Some(id) = last.and_then(|turn| turn.session.clone()) else { return Session::New };
    let usages = || {
        earlier.iter().filter(|turn| turn.session.as_ref() == Some(&id)).map(|turn| &turn.run.progress.usage)
    };
    let spent = Usage {
        input_tokens: Some(usages().filter_map(|usage| usage.input_tokens).sum()),
        output_tokens: Some(usages().filter_map(|usage| usage.output_tokens).sum()),
        cost_usd: Some(usages().filter_map(|usage| usage.cost_usd).sum()),
        ..Usage::default()
    };
    Session::Resumed { id, spent }
}

/// The latest messages with their answers, oldest first.
pub fn exchanges(earlier: &[EarlierTurn]) -> Vec<(String, String)> {
    let cut = |text: &str| text[..text.floor_char_boundary(EACH)].to_owned();
    let mut room = RECAP;
    let latest = earlier.iter().rev().filter(|turn| was_heard(turn)).map(|turn| {
        let answer = if turn.answer.is_empty() { "(No answer.)" } else { &turn.answer };
        (cut(message(&turn.run)), cut(answer))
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
    let heard = || earlier.iter().filter(|turn| was_heard(turn)).map(|turn| &turn.run);
    if heard().all(|run| run.status == Status::Done) {
        return String::new();
    }
    let mut lost: Vec<String> = heard().rev().filter_map(loss).take(MOST_NEWS).collect();
    lost.reverse();
    let state = match lost.concat() {
        lost if lost.is_empty() => "All your earlier edits were applied.\n".to_owned(),
        lost => {
            format!("These edits of yours are not in the project. Make them again only if asked.\n{lost}")
        }
    };
    format!(
        "<since-your-last-turn>\n{state}The files may have changed in other ways too.\n</since-your-last-turn>\n\n"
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
