//! The command line's grammar and its help.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, Styles, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use fettle_engine::model::{Resolution, Runner};

use crate::terminal::style;

/// Tune a web design by hand. Agents add the knobs in the background, and every change can be undone.
#[derive(Parser)]
#[command(
    name = "fettle",
    version,
    max_term_width = 110,
    styles = Styles::plain().header(style::STRONG).usage(style::STRONG).literal(style::ACCENT),
    after_help = "\
Examples:
  fettle open ~/sites/studio
  fettle tweak \"make the hero calmer\" --wait
  fettle knobs set air=1.2
  fettle undo

Exit status: 0 success, 1 failed or cancelled, 2 wrong usage, 3 a person must decide.
FETTLE_HOME overrides the folder for data and settings."
)]
pub struct Arguments {
    /// The project folder [default: the current folder]
    #[arg(short = 'C', global = true, value_name = "PROJECT", display_order = 100)]
    pub project: Option<PathBuf>,
    /// Print JSON, errors included
    #[arg(long, global = true, display_order = 101)]
    pub json: bool,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Open the window
    #[command(after_help = "Examples:\n  fettle open\n  fettle open ~/sites/studio")]
    Open {
        /// The project folder [default: the current folder if it has pages, or else the start screen]
        path: Option<PathBuf>,
    },
    /// Have an agent add knobs to a page, in the background
    #[command(after_help = "\
Examples:
  fettle tweak
  fettle tweak \"let me try rounder cards\" --page pricing.html --wait
  fettle tweak --runner codex --guidance \"leave the logo alone\"")]
    Tweak {
        /// What you want to turn [default: Ideas, two or three knobs that the agent chooses]
        description: Option<String>,
        #[command(flatten)]
        page: PageOption,
        #[command(flatten)]
        options: JobOptions,
    },
    /// List jobs, look into one, or decide what becomes of it
    #[command(after_help = "\
Examples:
  fettle jobs
  fettle jobs diff 3f2a
  fettle jobs resolve 3f2a merge

Any unique part of an id will do.")]
    Jobs {
        #[command(subcommand)]
        command: Option<JobsCommand>,
    },
    /// List a page's knobs, or set them
    #[command(after_help = "Examples:\n  fettle knobs --page about.html\n  fettle knobs set air=1.2")]
    Knobs {
        #[command(flatten)]
        page: PageOption,
        #[command(subcommand)]
        command: Option<KnobsCommand>,
    },
    /// List what Fettle wrote to the project, or show one entry's changes
    #[command(after_help = "Examples:\n  fettle history\n  fettle history 3f2a")]
    History {
        /// The entry, or the job that made it
        id: Option<String>,
    },
    /// Take back one history entry, keeping later edits
    #[command(after_help = "Examples:\n  fettle undo\n  fettle undo 3f2a --force")]
    Undo(Reverse),
    /// Bring back an entry that was undone
    #[command(after_help = "Examples:\n  fettle redo\n  fettle redo 3f2a")]
    Redo(Reverse),
    /// Free the space that Fettle can do without, and show what is left
    #[command(after_help = "Examples:\n  fettle gc\n  fettle gc --json")]
    Gc,
    /// Execute queued jobs until there are none
    #[command(hide = true)]
    Worker,
}

#[derive(Subcommand)]
pub enum JobsCommand {
    /// List the project's jobs, newest first
    List {
        /// List the jobs of every project
        #[arg(long)]
        all: bool,
    },
    /// Show a job's status, its result and what can be done with it
    Show(JobId),
    /// Show the changes that a job made or proposes
    Diff(JobId),
    /// End a job and its agent
    Cancel(JobId),
    /// Queue the same request as a new job
    Retry {
        #[command(flatten)]
        job: JobId,
        #[command(flatten)]
        wait: WaitOption,
    },
    /// Decide about a job that met a conflict or awaits review
    #[command(
        after_help = "Examples:\n  fettle jobs resolve 3f2a merge\n  fettle jobs resolve 3f2a regenerate --wait"
    )]
    Resolve {
        #[command(flatten)]
        job: JobId,
        decision: Decision,
        #[command(flatten)]
        wait: WaitOption,
    },
}

#[derive(Subcommand)]
pub enum KnobsCommand {
    /// Write values into the source, as one history entry
    #[command(
        after_help = "Examples:\n  fettle knobs set air=1.2 accent='#d9480f' grain=false headline='Hello'"
    )]
    Set {
        #[arg(required = true, value_name = "NAME=VALUE", value_parser = name_and_value)]
        values: Vec<(String, String)>,
    },
}

#[derive(Args)]
pub struct JobId {
    /// Any unique part of the job's id
    pub id: String,
}

#[derive(Args)]
pub struct PageOption {
    /// The page, relative to the project [default: index.html, or the only page]
    #[arg(long, global = true, value_name = "FILE")]
    pub page: Option<PathBuf>,
}

/// What every command that queues a job takes.
#[derive(Args)]
pub struct JobOptions {
    /// The agent that does the work [default: the one in the settings, or the first that is ready]
    #[arg(long, value_parser = runner_parser())]
    pub runner: Option<Runner>,
    /// The model, by the runner's name for it
    #[arg(long)]
    pub model: Option<String>,
    /// What to call the job in lists
    #[arg(long)]
    pub title: Option<String>,
    /// More instructions for the agent
    #[arg(long)]
    pub guidance: Option<String>,
    #[command(flatten)]
    pub wait: WaitOption,
}

#[derive(Args)]
pub struct WaitOption {
    /// Show progress until the job ends or needs you; Ctrl-C leaves it running
    #[arg(long)]
    pub wait: bool,
}

#[derive(Args)]
pub struct Reverse {
    /// The history entry, or the job that made it [default: the newest]
    pub id: Option<String>,
    /// Overwrite later edits to the same lines; history keeps them
    #[arg(long)]
    pub force: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Decision {
    /// Keep both your edits and the job's
    Merge,
    /// Start again on the latest files
    Regenerate,
    /// Write the job's result; undo brings back what it overwrites
    Apply,
    /// Drop the job's result
    Discard,
}

impl From<Decision> for Resolution {
    fn from(decision: Decision) -> Self {
        match decision {
            Decision::Merge => Self::Merge,
            Decision::Regenerate => Self::Regenerate,
            Decision::Apply => Self::Apply,
            Decision::Discard => Self::Discard,
        }
    }
}

/// Whether `--json` is among arguments that did not parse.
pub fn ask_for_json() -> bool {
    std::env::args_os().take_while(|argument| argument != "--").any(|argument| argument == "--json")
}

fn runner_parser() -> impl TypedValueParser<Value = Runner> {
    let names = Runner::ALL.map(|runner| -> &str { runner.to_string().leak() });
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value::<Runner>(name.into()))
}

fn name_and_value(argument: &str) -> Result<(String, String), &'static str> {
    match argument.split_once('=') {
        Some((name, value)) if !name.is_empty() => Ok((name.to_owned(), value.to_owned())),
        _ => Err("write it as NAME=VALUE, as in air=1.2"),
    }
}
