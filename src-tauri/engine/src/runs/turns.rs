//! Whose turn it is. This is pure: the worker asks, and carries out the answer.

use std::collections::HashSet;
use std::path::Path;

use crate::model::{Kind, RunRecord, Status};

/// The runs that are not finished, over all projects, each list in queue order.
pub struct Queue {
    pub active: Vec<RunRecord>,
    pub undecided: Vec<RunRecord>,
}

impl Queue {
    /// The turn of the same conversation that a person must decide about before this one can start.
    pub fn blocker(&self, run: &RunRecord) -> Option<&RunRecord> {
        let chat = run.spec.chat.as_ref().filter(|_| run.status == Status::Queued)?;
        self.undecided.iter().find(|other| other.spec.chat.as_ref() == Some(chat))
    }

    /// The runs that will go on with no person's help.
    pub fn moving(&self) -> impl Iterator<Item = &RunRecord> {
        self.active.iter().filter(|run| self.blocker(run).is_none())
    }

    /// Those of them that need a worker, now or once others have ended.
    pub fn pending(&self) -> impl Iterator<Item = &RunRecord> {
        self.moving().filter(|run| !run.status.is_under_way())
    }

    /// Each project's first waiting result, unless a chat turn is under way there.
    pub fn landable(&self) -> Vec<&RunRecord> {
        let mut seen = HashSet::new();
        let first = self.waiting().filter(|run| seen.insert(&run.project));
        first.filter(|run| !self.is_chatting(&run.project)).collect()
    }

    /// The first queued run of each free lane, and the variants that share a turn with it or with a run under way.
    /// Chat neither counts towards `limit` nor is held back by it, but it lets waiting results land first.
    pub fn startable(&self, limit: usize) -> Vec<&RunRecord> {
        let lane = |run: &'_ RunRecord| (run.project.clone(), run.kind.lane());
        let started = || self.active.iter().filter(|run| run.status.is_under_way());
        let queued = || self.pending().filter(|run| run.status == Status::Queued);
        let mut busy: HashSet<_> = started().map(lane).collect();
        let room = limit.saturating_sub(busy.iter().filter(|(_, lane)| *lane != Kind::Chat.lane()).count());
        let first = queued().filter(|run| busy.insert(lane(run)));
        let (mut starting, others): (Vec<_>, Vec<_>) = first.partition(|run| run.kind == Kind::Chat);
        starting.retain(|turn| self.waiting().all(|run| run.project != turn.project));
        starting.extend(others.into_iter().take(room));
        let has_turn =
            |run: &&RunRecord| started().chain(starting.iter().copied()).any(|it| it.is_rival_of(run));
        let rivals: Vec<_> = queued().filter(has_turn).collect();
        [starting, rivals].concat()
    }

    /// The other variants of this run's request that are still open.
    pub fn rivals<'a>(&'a self, run: &'a RunRecord) -> impl Iterator<Item = &'a RunRecord> {
        self.active.iter().chain(&self.undecided).filter(|other| other.is_rival_of(run))
    }

    pub fn is_chatting(&self, project: &Path) -> bool {
        self.active
            .iter()
            .any(|run| run.kind == Kind::Chat && run.status.is_under_way() && run.project == project)
    }

    fn waiting(&self) -> impl Iterator<Item = &RunRecord> {
        self.active.iter().filter(|run| run.status == Status::Waiting)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{ChatId, ProjectPath, RunId, RunSpec, Steer, Variant, VariantsId};

    /// Each run is written as `project kind status`, where a kind other than `tweak` or `variant` names a conversation.
    /// The answer is the positions of the runs that would land, and of those that would start.
    fn next(runs: &[&str], limit: usize) -> (Vec<usize>, Vec<usize>) {
        let (first, second) = (ChatId::random(), ChatId::random());
        let variant = Some(Variant { set: VariantsId::random(), direction: Steer::Bold });
        let tweak = RunSpec::tweak(ProjectPath::new("index.html").unwrap(), None);
        let record = |(position, words): (usize, &&str)| {
            let [project, kind, status] = words.split(' ').collect::<Vec<_>>()[..] else { panic!() };
            let spec = match kind {
                "tweak" => tweak.clone(),
                "variant" => RunSpec { variant: variant.clone(), ..tweak.clone() },
                "chat" => RunSpec::chat(Some(first.clone()), String::new()),
                _ => RunSpec::chat(Some(second.clone()), String::new()),
            };
            let run = serde_json::json!({
                "id": RunId::random(), "kind": spec.kind, "status": status, "title": "", "project": project,
                "spec": spec, "created_at": position, "changes": [], "added_knobs": [], "progress": {},
                "cancelling": false,
            });
            serde_json::from_value::<RunRecord>(run).unwrap()
        };
        let (active, undecided) = runs.iter().enumerate().map(record).partition(|run| run.status.is_active());
        let queue = Queue { active, undecided };
        let positions = |runs: Vec<&RunRecord>| runs.iter().map(|run| run.created_at as usize).collect();
        (positions(queue.landable()), positions(queue.startable(limit)))
    }

    #[test]
    fn each_lane_runs_one_at_a_time_and_the_limit_never_holds_chat_back() {
        let runs = ["a tweak running", "a tweak queued", "b tweak queued", "a chat queued", "a chat queued"];
        assert_eq!(next(&runs, 1), (vec![], vec![3]));
        assert_eq!(next(&runs, 2), (vec![], vec![3, 2]));
        assert_eq!(next(&["a chat running", "a tweak queued"], 1), (vec![], vec![1]));
    }

    #[test]
    fn a_waiting_result_frees_its_lane_and_lands_before_the_next_turn() {
        assert_eq!(next(&["a chat running", "a tweak waiting", "a tweak queued"], 1), (vec![], vec![2]));
        let runs = ["a chat queued", "a tweak waiting", "a tweak waiting", "b other queued"];
        assert_eq!(next(&runs, 1), (vec![1], vec![3]));
    }

    #[test]
    fn variants_share_one_turn() {
        assert_eq!(
            next(&["a variant queued", "a variant queued", "a tweak queued"], 1),
            (vec![], vec![0, 1])
        );
        assert_eq!(next(&["a tweak running", "a variant queued", "a variant queued"], 9), (vec![], vec![]));
        let runs = ["a variant running", "a variant running", "a variant queued", "b tweak queued"];
        assert_eq!(next(&runs, 2), (vec![], vec![3, 2]));
    }

    #[test]
    fn an_undecided_turn_pauses_only_its_own_conversation() {
        assert_eq!(next(&["a chat review", "a chat queued", "a other queued"], 1), (vec![], vec![2]));
        assert_eq!(next(&["a tweak conflict", "a tweak queued", "a chat queued"], 1), (vec![], vec![2, 1]));
    }
}
