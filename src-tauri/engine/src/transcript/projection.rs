//! The fold from events to steps. It remembers only the steps that can still change.

use std::collections::{BTreeMap, HashMap};

use super::message::Message;
use crate::model::{Error, Event, Status, Step, StepBody, StepStatus, Timestamp};

/// A runner that never reports results must not fill the memory.
const MOST_OPEN_STEPS: usize = 500;

/// A helper's id, or `None` for the main agent.
type Actor = Option<String>;

#[derive(Default)]
pub struct Projection {
    total: u32,
    /// The steps that can still change, by index.
    open: BTreeMap<u32, Open>,
    /// The newest step, if it is an error row, which the next error may fold into.
    last_error: Option<Step>,
    changes: BTreeMap<u32, Step>,
}

struct Open {
    step: Step,
    subject: Subject,
    message: Option<Message>,
    changed: bool,
}

/// What later events know an open step by.
#[derive(Clone, PartialEq)]
enum Subject {
    Speech(Actor),
    Tool(String),
    Helper(String),
    /// Another recorder began it, so it can only be settled.
    Unknown,
}

impl Projection {
    /// Carries on from what is stored: `total` steps, of which `loose_ends` are the last and the unfinished.
    pub fn resume(&mut self, total: u32, loose_ends: Vec<Step>) {
        let mut known: HashMap<u32, Open> = std::mem::take(&mut self.open).into_iter().collect();
        let last_error =
            loose_ends.last().filter(|step| matches!(step.body, StepBody::ErrorRow { .. })).cloned();
        let open = loose_ends.into_iter().filter(|step| settled(&step.body).is_some()).map(|step| {
            let index = step.index;
            let unknown = Open { step, subject: Subject::Unknown, message: None, changed: false };
            (index, known.remove(&index).unwrap_or(unknown))
        });
        *self = Self { total, open: open.collect(), last_error, changes: BTreeMap::new() };
    }

    pub fn apply(&mut self, event: &Event, at: Timestamp) {
        match event {
            Event::TextDelta { agent, message, text } => self.speak(agent, text, at, |so_far| {
                so_far.add_delta(message, text);
            }),
            Event::Text { agent, text, .. } => self.speak(agent, text, at, |so_far| so_far.add_text(text)),
            Event::ToolUse { agent, id, kind, name, target } => {
                let card = StepBody::ToolCard {
                    kind: *kind,
                    title: name.clone(),
                    target: target.clone(),
                    preview: None,
                    diff: Vec::new(),
                    status: StepStatus::Running,
                };
                self.begin(Subject::Tool(id.clone()), agent, card, at);
            }
            Event::ToolSummary { id, summary } => {
                if let Some(StepBody::ToolCard { title, .. }) = self.body(&Subject::Tool(id.clone())) {
                    title.clone_from(summary);
                }
            }
            Event::ToolResult { id, output, is_error, diff: hunks } => {
                let tool = Subject::Tool(id.clone());
                if let Some(StepBody::ToolCard { preview, diff, status, .. }) = self.body(&tool) {
                    *preview = Some(output.trim_end().to_owned()).filter(|output| !output.is_empty());
                    diff.clone_from(hunks);
                    *status = outcome(*is_error);
                }
                self.close(&tool);
            }
            Event::AgentSpawned { agent, task } => {
                let row = StepBody::AgentRow {
                    task: task.clone(),
                    summary: None,
                    waited_for: false,
                    status: StepStatus::Running,
                };
                self.begin(Subject::Helper(agent.clone()), &None, row, at);
            }
            Event::AgentWaitStarted { agents } => {
                self.close(&Subject::Speech(None));
                for agent in agents {
                    if let Some(StepBody::AgentRow { waited_for, .. }) =
                        self.body(&Subject::Helper(agent.clone()))
                    {
                        *waited_for = true;
                    }
                }
            }
            Event::AgentCompleted { agent, summary: report, is_error } => {
                let helper = Subject::Helper(agent.clone());
                if let Some(StepBody::AgentRow { summary, status, .. }) = self.body(&helper) {
                    summary.clone_from(report);
                    *status = outcome(*is_error);
                }
                self.close(&Subject::Speech(Some(agent.clone())));
                self.close(&helper);
            }
            Event::Error { error, retrying } => self.fail(error, *retrying, at),
            Event::Done { error } => {
                self.close_all();
                if let Some(error) = error {
                    self.fail(error, false, at);
                }
            }
            Event::Status { status, text } => self.report(*status, text, at),
            Event::Finding { text, pictures } => {
                self.add_row(StepBody::Finding { text: text.clone(), pictures: pictures.clone() }, at);
            }
            Event::ContextUsage { .. } | Event::ProviderSession { .. } => {}
        }
    }

    /// The steps that were made or changed since the last call, in order.
    pub fn take_changes(&mut self) -> Vec<Step> {
        for open in self.open.values_mut().filter(|open| open.changed) {
            open.changed = false;
            if let Some(message) = &open.message {
                open.step.body = message.body(true);
            }
            self.changes.insert(open.step.index, open.step.clone());
        }
        std::mem::take(&mut self.changes).into_values().collect()
    }

    fn speak(&mut self, actor: &Actor, text: &str, at: Timestamp, add: impl FnOnce(&mut Message)) {
        let speech = Subject::Speech(actor.clone());
        if self.index_of(&speech).is_none() && !text.trim().is_empty() {
            self.begin(speech.clone(), actor, Message::default().body(true), at);
        }
        let Some(open) = self.touch(&speech) else { return };
        let message = open.message.get_or_insert_default();
        add(message);
        if message.is_full() {
            self.close(&speech);
        }
    }

    /// Retries in a row are one row, which their final failure takes over. A message stays open across them.
    fn fail(&mut self, error: &Error, retrying: bool, at: Timestamp) {
        let body = StepBody::ErrorRow { error: error.clone(), retrying };
        let folds = |last: &Step| match &last.body {
            StepBody::ErrorRow { error: earlier, retrying: true } => retrying || earlier.code == error.code,
            earlier => *earlier == body,
        };
        let row = match self.last_error.take().filter(folds) {
            Some(last) => Step { body, ..last },
            None => self.next_step(&None, body, at),
        };
        self.changes.insert(row.index, row.clone());
        self.last_error = Some(row);
    }

    fn report(&mut self, status: Option<Status>, text: &str, at: Timestamp) {
        if status.is_some_and(|status| !status.is_active()) {
            self.close_all();
        }
        self.add_row(StepBody::StatusRow { status, text: text.to_owned() }, at);
    }

    fn add_row(&mut self, body: StepBody, at: Timestamp) {
        self.close(&Subject::Speech(None));
        let row = self.next_step(&None, body, at);
        self.changes.insert(row.index, row);
    }

    fn begin(&mut self, subject: Subject, actor: &Actor, body: StepBody, at: Timestamp) {
        if self.index_of(&subject).is_some() {
            return;
        }
        self.close(&Subject::Speech(actor.clone()));
        let step = self.next_step(actor, body, at);
        self.open.insert(step.index, Open { step, subject, message: None, changed: true });
        if self.open.len() > MOST_OPEN_STEPS
            && let Some((_, oldest)) = self.open.pop_first()
        {
            self.settle(oldest);
        }
    }

    fn next_step(&mut self, actor: &Actor, body: StepBody, at: Timestamp) -> Step {
        let agent = actor.clone().map(|helper| match self.body(&Subject::Helper(helper)) {
            Some(StepBody::AgentRow { task, .. }) => task.clone(),
            _ => "Helper".to_owned(),
        });
        self.last_error = None;
        self.total += 1;
        Step { body, index: self.total - 1, at, agent }
    }

    fn index_of(&self, subject: &Subject) -> Option<u32> {
        self.open.values().rev().find(|open| open.subject == *subject).map(|open| open.step.index)
    }

    fn touch(&mut self, subject: &Subject) -> Option<&mut Open> {
        let open = self.open.get_mut(&self.index_of(subject)?)?;
        open.changed = true;
        Some(open)
    }

    fn body(&mut self, subject: &Subject) -> Option<&mut StepBody> {
        self.touch(subject).map(|open| &mut open.step.body)
    }

    fn close(&mut self, subject: &Subject) {
        if let Some(open) = self.index_of(subject).and_then(|index| self.open.remove(&index)) {
            self.settle(open);
        }
    }

    fn close_all(&mut self) {
        std::mem::take(&mut self.open).into_values().for_each(|open| self.settle(open));
    }

    fn settle(&mut self, Open { step, message, .. }: Open) {
        let body = message.map(|message| message.body(false)).or_else(|| settled(&step.body));
        self.changes.insert(step.index, Step { body: body.unwrap_or(step.body), ..step });
    }
}

/// What an unfinished step becomes when nothing more will come; `None` for one that has finished.
fn settled(body: &StepBody) -> Option<StepBody> {
    let mut body = body.clone();
    match &mut body {
        StepBody::AssistantMessage { streaming: streaming @ true, .. } => *streaming = false,
        StepBody::ToolCard { status: status @ StepStatus::Running, .. }
        | StepBody::AgentRow { status: status @ StepStatus::Running, .. } => *status = StepStatus::Stopped,
        _ => return None,
    }
    Some(body)
}

fn outcome(is_error: bool) -> StepStatus {
    if is_error { StepStatus::Failed } else { StepStatus::Done }
}
