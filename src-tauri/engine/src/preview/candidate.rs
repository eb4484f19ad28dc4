//! Choosing the server to show among those that a script announces.

use std::time::Duration;

use futures_util::future::select_all;
use tokio::sync::watch;
use tokio::time::sleep;

use super::Upstream;
use crate::model::{LocalUrl, Result};

const KNOCK: Duration = Duration::from_millis(100);
/// A script may start several servers. One that is not labelled as the one to open, and one that answers with
/// no page, such as an API, let the others go first for this long.
const UNLABELLED: Duration = Duration::from_millis(400);
const PAGELESS: Duration = Duration::from_secs(8);
/// A server prints its address early, and later ones are mostly those of requests.
const MOST_CANDIDATES: usize = 8;

#[derive(Clone)]
pub struct Candidate {
    pub upstream: Upstream,
    /// There is reason to doubt that it is the one to show.
    pub is_guess: bool,
}

impl Candidate {
    pub fn add(
        all: &watch::Sender<Vec<Self>>,
        url: LocalUrl,
        is_labelled: bool,
        has_hot_reload: bool,
    ) -> Result<()> {
        let is_known = all.borrow().iter().any(|known| known.upstream.url.port() == url.port());
        if !is_known && (all.borrow().len() < MOST_CANDIDATES || is_labelled) {
            let new = Self { upstream: Upstream::new(url, has_hot_reload)?, is_guess: !is_labelled };
            all.send_modify(|all| all.push(new));
        }
        Ok(())
    }

    /// Takes in those that are added meanwhile.
    pub async fn first_to_answer(candidates: &mut watch::Receiver<Vec<Self>>) -> Self {
        loop {
            let mut known = candidates.borrow_and_update().clone();
            if Self::has_sure_one(&known) {
                known.retain(|candidate| !candidate.is_guess);
            }
            let knocks = known.iter().map(|candidate| Box::pin(candidate.answer()));
            tokio::select! {
                (first, ..) = async { select_all(knocks).await }, if !known.is_empty() => return first.clone(),
                _ = candidates.changed() => {}
            }
        }
    }

    pub fn has_sure_one(candidates: &[Self]) -> bool {
        candidates.iter().any(|candidate| !candidate.is_guess)
    }

    async fn answer(&self) -> &Self {
        let is_page = loop {
            match self.upstream.answers_with_page().await {
                Some(is_page) => break is_page,
                None => sleep(KNOCK).await,
            }
        };
        if self.is_guess {
            sleep(if is_page { UNLABELLED } else { PAGELESS }).await;
        }
        self
    }
}
