//! The page check: loads a page before and after a result in the real web engine, and says what got worse.
//! What cannot be decided is a note, never a finding.

mod errors;
mod knobs;
mod look;
mod picture;
mod probe;
mod visit;
mod wiring;

use std::sync::Arc;
use std::time::Duration;

pub use picture::Pictures;
use tokio::task::JoinSet;

use crate::model::{
    Change, Error, ErrorCode, Knob, Overlay, ProjectPath, Result, RunSpec, Version, one_line,
};
use crate::project::Project;
use crate::stage::Stage;
use crate::store::Store;
use probe::Probe;
use visit::{SCENES, Scene, Sight};

/// For the whole check of one result, a dev server's start included.
const PATIENCE: Duration = Duration::from_secs(240);

/// What a result must live up to.
pub struct Claims {
    pub knobs: Vec<Claim>,
    pub keeps_look: bool,
}

/// A knob that the sources declare.
pub struct Claim {
    pub knob: Knob,
    /// The result adds or changes it.
    pub is_new: bool,
    /// It is meant for this page, and not perhaps for another.
    pub is_on_page: bool,
}

#[derive(Default)]
pub struct Verdict {
    pub findings: Vec<Finding>,
    pub notes: Vec<String>,
}

pub struct Finding {
    pub text: String,
    pub pictures: Option<Pictures>,
}

/// One run's check. Dropping it ends every process and server that it started.
pub struct PageCheck {
    subject: Subject,
    preparing: JoinSet<Result<Bench>>,
    bench: Option<Result<Bench>>,
}

#[derive(Clone)]
struct Subject {
    store: Store,
    project: Project,
    spec: Arc<RunSpec>,
}

struct Bench {
    /// Two load pages side by side, and each keeps to one theme, since changing it is slow.
    probes: [Probe; 2],
    /// The unchanged page, in each of the scenes.
    before: Vec<Sight>,
}

/// A staged project, and where its page is.
struct Shown {
    stage: Stage,
    url: String,
}

impl PageCheck {
    /// Starts on the unchanged page at once, so that this is done by the time that there is a result.
    pub fn begin(store: &Store, project: &Project, spec: &RunSpec) -> Self {
        let subject =
            Subject { store: store.clone(), project: project.clone(), spec: Arc::new(spec.clone()) };
        let mut preparing = JoinSet::new();
        preparing.spawn(Bench::prepare(subject.clone()));
        Self { subject, preparing, bench: None }
    }

    /// An error says why the page could not be checked, and nothing against the result.
    pub async fn judge(&mut self, changes: &[Change], claims: &Claims) -> Result<Verdict> {
        let judging = async {
            if let Some(prepared) = self.preparing.join_next().await {
                self.bench = Some(prepared.map_err(Error::internal).flatten());
            }
            match &mut self.bench {
                Some(Ok(bench)) => bench.judge(&self.subject, changes, claims).await,
                Some(Err(error)) => Err(error.clone()),
                None => Err(Error::internal("the page check was not prepared")),
            }
        };
        let too_long = |_| Error::new(ErrorCode::TimedOut, "The check took too long.");
        tokio::time::timeout(PATIENCE, judging).await.map_err(too_long)?
    }
}

impl Subject {
    async fn show(&self, files: Vec<(ProjectPath, Option<Version>)>) -> Result<Shown> {
        let Self { store, project, spec } = self;
        let no_address = || Error::new(ErrorCode::CannotStage, "Fettle does not know its address.");
        let address = Stage::address(store, project, spec).await?.ok_or_else(no_address)?;
        let stage = Stage::start(store, project, spec.static_page(), files).await?;
        Ok(Shown { url: stage.origin() + &address, stage })
    }
}

impl Bench {
    async fn prepare(subject: Subject) -> Result<Self> {
        let now = crate::model::now();
        let mut probes = [Probe::start(now)?, Probe::start(now)?];
        let unchanged = |error: Error| match error.code {
            ErrorCode::CannotStage | ErrorCode::NotFound => error,
            _ => Error { message: format!("It does not start even without this result. {error}"), ..error },
        };
        let shown = subject.show(Vec::new()).await.map_err(unchanged)?;
        let before = tour(&mut probes, &shown.url, &[]).await;
        shown.stage.stop().await;
        Ok(Self { probes, before: before.map_err(|(_, error)| unchanged(error))?.0 })
    }

    async fn judge(&mut self, subject: &Subject, changes: &[Change], claims: &Claims) -> Result<Verdict> {
        let files = changes.iter().map(|it| (it.path.clone(), it.after.clone())).collect();
        let after = match subject.show(files).await {
            Err(error) if error.code == ErrorCode::ToolFailed => {
                let log = error.log.as_deref().unwrap_or_default();
                let end = &log[log.floor_char_boundary(log.len().saturating_sub(1200))..];
                return Ok(Verdict::of(format!(
                    "The project no longer starts. {error} {}",
                    one_line(end, 1200)
                )));
            }
            shown => shown?,
        };
        let mut trial = Trial { subject, changes, claims, after, before: None, verdict: Verdict::default() };
        let outcome = trial.run(self).await;
        // A page's errors may quote its server, and the agent is about to read them.
        let Verdict { findings, notes } = &mut trial.verdict;
        for text in findings.iter_mut().map(|finding| &mut finding.text).chain(notes) {
            *text = trial.after.stage.masked(text);
        }
        for shown in trial.before.into_iter().chain([trial.after]) {
            shown.stage.stop().await;
        }
        // What was found stands, even where the rest could not be looked at.
        if trial.verdict.findings.is_empty() { outcome.map(|()| trial.verdict) } else { Ok(trial.verdict) }
    }
}

/// The check of one result.
struct Trial<'a> {
    subject: &'a Subject,
    changes: &'a [Change],
    claims: &'a Claims,
    after: Shown,
    before: Option<Shown>,
    verdict: Verdict,
}

impl Trial<'_> {
    /// A fault of one kind tends to cause the later kinds, so only the first is reported.
    async fn run(&mut self, Bench { probes, before }: &mut Bench) -> Result<()> {
        let (after, turns) = match tour(probes, &self.after.url, &self.claims.knobs).await {
            Ok(seen) => seen,
            Err((situation, error)) if error.code == ErrorCode::InvalidResult => {
                self.verdict = Verdict::of(format!("{situation}: {error}"));
                return Ok(());
            }
            Err((_, error)) => return Err(error),
        };
        let is_suspect = |(before, after): (&Sight, &Sight)| {
            !errors::beyond(&before.report.errors, &after.report).faults.is_empty()
                || look::is_blank(before, after)
        };
        // The person may have edited the project since the run began.
        if before.iter().zip(&after).any(is_suspect) {
            let url = self.before_url().await?;
            *before = tour(probes, &url, &[]).await.map_err(|(_, error)| error)?.0;
        }
        self.find_errors(before, &after);
        if self.verdict.findings.is_empty() {
            self.find_blank(before, &after);
        }
        if self.verdict.findings.is_empty() {
            self.find_changed_look(probes, before, &after).await?;
            self.find_dead_knobs(probes, before, &after, turns).await?;
        }
        Ok(())
    }

    /// The project as it is now but for the result. It is staged only once something looks wrong.
    async fn before_url(&mut self) -> Result<String> {
        let shown = match self.before.take() {
            Some(shown) => shown,
            None => {
                let files = self.changes.iter().map(|it| (it.path.clone(), it.before.clone()));
                self.subject.show(files.collect()).await?
            }
        };
        Ok(self.before.insert(shown).url.clone())
    }

    fn files(&self) -> Overlay<'_> {
        Overlay::after(&self.subject.project, self.changes)
    }
}

impl Verdict {
    fn of(text: String) -> Self {
        Self { findings: vec![Finding { text, pictures: None }], notes: Vec::new() }
    }

    fn find(&mut self, text: String, pictures: Pictures) {
        self.findings.push(Finding { text, pictures: Some(pictures) });
    }
}

/// An error, with the words for what was going on.
type Mishap = (String, Error);

/// Sees the page in every scene, and gives each knob a first turn.
async fn tour(
    probes: &mut [Probe; 2],
    url: &str,
    knobs: &[Claim],
) -> Result<(Vec<Sight>, Vec<knobs::FirstTurn>), Mishap> {
    async fn see(probe: &mut Probe, url: &str, scene: Scene) -> Result<Sight, Mishap> {
        probe.see(url, scene, 0).await.map_err(|error| (scene.to_string(), error))
    }
    let [light, dark] = probes;
    let [desktop, phone, others @ ..] = SCENES;
    let first = async {
        let (phone, desktop) = (see(light, url, phone).await?, see(light, url, desktop).await?);
        let mut turns = Vec::new();
        for Claim { knob, .. } in knobs.iter().filter(|it| desktop.report.declared.contains(&it.knob.name)) {
            let turning = |error| (format!("When “{}” is turned", knob.name), error);
            turns.push(knobs::turn(light, knob).await.map_err(turning)?);
        }
        Ok((vec![desktop, phone], turns))
    };
    let second = async {
        let mut sights = Vec::new();
        for scene in others {
            sights.push(see(dark, url, scene).await?);
        }
        Ok(sights)
    };
    let ((mut sights, turns), others) = tokio::try_join!(first, second)?;
    sights.extend(others);
    Ok((sights, turns))
}
