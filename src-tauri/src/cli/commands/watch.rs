//! `jobs logs`, `jobs attach` and `--wait`: a job's steps, printed as they stand or as they come.

use std::collections::BTreeMap;
use std::io;
use std::time::Duration;

use fettle_engine::api::{Engine, ReadStep, StepReader};
use fettle_engine::model::{Result, RunRecord, Step};

use super::worker;
use crate::reply::{self, Exit, Reply};
use crate::show;
use crate::show::steps::Transcript;
use crate::terminal::{self, Line, Live, Stream};

/// What happens within this long is drawn together.
const FRAME: Duration = Duration::from_millis(30);

pub async fn logs(engine: &Engine, id: &str, as_json: bool) -> Result<Reply> {
    let run = engine.run(id).await?;
    let mut printer = Printer::with_header(&run, as_json);
    printer.catch_up(&mut engine.read_steps(&run.id), &run, true).await?;
    printer.close(&run, Exit::Success)
}

pub async fn attach(engine: &Engine, id: &str, as_json: bool) -> Result<Reply> {
    let run = engine.run(id).await?;
    let mut printer = Printer::with_header(&run, as_json);
    let (run, exit) = follow(engine, &run, &mut printer).await?;
    printer.close(&run, exit)
}

/// The steps go to standard error, which leaves standard output to the job.
pub async fn wait(engine: &Engine, run: &RunRecord) -> Result<(RunRecord, Exit)> {
    let mut printer = Printer::new(Form::text(Stream::Aside, Vec::new()));
    let outcome = follow(engine, run, &mut printer).await?;
    printer.end_with(&[Line::default()]);
    Ok(outcome)
}

/// Prints steps until Fettle has no more to do for the job, or until Ctrl-C.
async fn follow(engine: &Engine, run: &RunRecord, printer: &mut Printer) -> Result<(RunRecord, Exit)> {
    let id = run.id.as_str();
    let to_the_end = async {
        let (mut changes, mut reader) = (engine.listen(), engine.read_steps(&run.id));
        // A worker that dies tells nobody, so it is looked for now and then. This also moves the clock on.
        let mut patrol = tokio::time::interval(Duration::from_secs(1));
        patrol.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                biased;
                _ = patrol.tick() => worker::start_if_needed(engine).await?,
                () = changes.next() => (),
            }
            let run = engine.run(id).await?;
            let has_ended = engine.has_last_step(&run).await?;
            printer.catch_up(&mut reader, &run, has_ended).await?;
            if has_ended || printer.failure.is_some() {
                return Ok((Exit::after(&run), run));
            }
            if let Some(blocker) = engine.blocker(&run).await? {
                printer.end_with(&show::jobs::blocked_by(&blocker));
                return Ok((Exit::PersonMustDecide, run));
            }
            tokio::time::sleep(FRAME).await;
        }
    };
    // Ctrl-C is listened for before the first line is printed, and never costs the job its worker.
    tokio::select! {
        biased;
        _ = tokio::signal::ctrl_c() => {
            worker::start_if_needed(engine).await?;
            Ok((engine.run(id).await?, Exit::Interrupted))
        }
        ended = to_the_end => ended.map(|(exit, run)| (run, exit)),
    }
}

struct Printer {
    form: Form,
    /// Why standard output takes no more.
    failure: Option<io::Error>,
}

enum Form {
    Text {
        live: Live,
        header: Vec<Line>,
        transcript: Transcript,
    },
    /// Each step once and in order, so a finished step waits for an unfinished one before it.
    Json {
        next: u32,
        waiting: BTreeMap<u32, Step>,
    },
}

impl Form {
    fn text(stream: Stream, header: Vec<Line>) -> Self {
        Self::Text { live: Live::on(stream), header, transcript: Transcript::default() }
    }
}

impl Printer {
    fn new(form: Form) -> Self {
        Self { form, failure: None }
    }

    fn with_header(run: &RunRecord, as_json: bool) -> Self {
        Self::new(match as_json {
            true => Form::Json { next: 0, waiting: BTreeMap::new() },
            false => Form::text(Stream::Output, show::jobs::header(run)),
        })
    }

    async fn catch_up(&mut self, reader: &mut StepReader, run: &RunRecord, is_last: bool) -> Result<()> {
        loop {
            let reading = reader.read(is_last).await?;
            self.failure = self.print(reading.steps, run).err();
            if !reading.has_more || self.failure.is_some() {
                return Ok(());
            }
        }
    }

    fn print(&mut self, steps: Vec<ReadStep>, run: &RunRecord) -> io::Result<()> {
        match &mut self.form {
            Form::Text { live, header, transcript } => {
                let mut lines = transcript.add(&steps);
                if run.status.is_active() {
                    lines.passing.extend([Line::default(), show::jobs::progress(run)]);
                }
                live.show(&[std::mem::take(header), lines.settled].concat(), &lines.passing)
            }
            Form::Json { next, waiting } => {
                let finished = steps.into_iter().filter(|read| read.is_final);
                waiting.extend(finished.map(|read| (read.step.index, read.step)));
                while let Some(step) = waiting.remove(next) {
                    terminal::print_json(&step)?;
                    *next += 1;
                }
                Ok(())
            }
        }
    }

    fn end_with(&mut self, lines: &[Line]) {
        if let (Form::Text { live, .. }, None) = (&mut self.form, &self.failure) {
            self.failure = live.show(lines, &[]).err();
        }
    }

    fn close(mut self, run: &RunRecord, exit: Exit) -> Result<Reply> {
        self.end_with(&show::jobs::summary(run));
        reply::check_output(self.failure.map_or(Ok(()), Err))?;
        Ok(Reply::nothing_more().exiting(exit))
    }
}
