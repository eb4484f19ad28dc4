//! The command line's grammar and its help.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, Styles, TypedValueParser};
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};
use clap_complete::Shell;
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
  fettle tweak --variants 3
  fettle tweak --runner builtin
  fettle tweak --runner codex --guidance \"leave the logo alone\"")]
    Tweak {
        /// What you want to turn [default: Ideas, two or three knobs that the agent chooses]
        description: Option<String>,
        /// Try this many directions at once, from 1 to 4, and keep one
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=4))]
        variants: Option<u8>,
        #[command(flatten)]
        page: PageOption,
        #[command(flatten)]
        options: JobOptions,
    },
    /// Remove a page's knobs and their wiring, and keep its saved look
    #[command(after_help = "Examples:\n  fettle bake --wait\n  fettle bake --page pricing.html")]
    Bake {
        #[command(flatten)]
        page: PageOption,
        #[command(flatten)]
        options: JobOptions,
    },
    /// Ask an agent about the project, or to change it; it remembers the conversation
    #[command(after_help = "\
Examples:
  fettle chat \"why does the header jump on phones?\" --wait
  fettle chat \"make the footer look like this\" --image footer.png
  fettle chat --new \"build a page for a pottery studio\"")]
    Chat {
        #[command(flatten)]
        message: Message,
        #[command(flatten)]
        page: PageOption,
        #[command(flatten)]
        options: JobOptions,
    },
    /// Start the almanac, the project's design memory, and have an agent write it
    #[command(
        after_help = "Examples:\n  fettle init --wait\n  fettle init --guidance \"dwell on the voice\""
    )]
    Init(JobOptions),
    /// Have an agent fold files or folders, from anywhere, into the almanac
    #[command(after_help = "Examples:\n  fettle ingest DESIGN.md\n  fettle ingest ~/brand notes.txt --wait")]
    Ingest {
        /// Relative to the current folder
        #[arg(required = true, value_name = "INPUT")]
        inputs: Vec<PathBuf>,
        #[command(flatten)]
        options: JobOptions,
    },
    /// Have an agent mend the almanac's stale, repeated or unlinked pages
    #[command(after_help = "Examples:\n  fettle garden\n  fettle garden --wait")]
    Garden(JobOptions),
    /// Have an agent fold the chats and changes since the last sync into the almanac
    #[command(after_help = "Examples:\n  fettle sync\n  fettle sync --wait")]
    Sync(JobOptions),
    /// List jobs, look into one, or decide what becomes of it
    #[command(after_help = "\
Examples:
  fettle jobs
  fettle jobs attach 3f2a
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
    /// Choose the runner that does your jobs
    #[command(
        after_help = "Examples:\n  fettle setup\n  fettle setup --yes\n  fettle setup --runner codex\n  fettle setup --address localhost:11434 --model qwen3"
    )]
    Setup {
        /// Ask nothing: keep the chosen runner, or take the first that is ready
        #[arg(long, short)]
        yes: bool,
        /// Ask nothing: take this runner, if it is ready
        #[arg(long, value_parser = runner_parser())]
        runner: Option<Runner>,
        #[command(flatten)]
        endpoint: crate::endpoint_arguments::Endpoint,
    },
    /// Check the runners and the settings, and say how to fix what is wrong
    #[command(after_help = "\
Examples:
  fettle doctor
  fettle doctor --json

It exits with 1 if a job could not run now.")]
    Doctor,
    /// Watch jobs in a browser on this computer, read-only
    #[command(after_help = "\
Examples:
  fettle serve
  fettle serve -C ~/sites/studio --port 4800

Without -C it shows the jobs of every project.")]
    Serve {
        /// The port to listen on [default: a free one]
        #[arg(long)]
        port: Option<u16>,
    },
    /// Print the script that lets a shell complete Fettle's commands
    #[command(after_help = "\
Examples:
  fettle completions bash > ~/.local/share/bash-completion/completions/fettle
  fettle completions zsh > ~/.zfunc/_fettle
  fettle completions fish > ~/.config/fish/completions/fettle.fish")]
    Completions { shell: Shell },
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
    #[command(after_help = "Examples:\n  fettle jobs list\n  fettle jobs list --all --json")]
    List {
        /// List the jobs of every project
        #[arg(long)]
        all: bool,
    },
    /// Show a job's status, its result and what can be done with it
    #[command(after_help = "Examples:\n  fettle jobs show 3f2a\n  fettle jobs show 3f2a --json")]
    Show(JobId),
    /// Print a job's steps so far
    #[command(after_help = "Examples:\n  fettle jobs logs 3f2a\n  fettle jobs logs 3f2a --json")]
    Logs(JobId),
    /// Print a job's steps as they come; Ctrl-C leaves it running
    #[command(after_help = "\
Examples:
  fettle jobs attach 3f2a
  fettle jobs attach 3f2a --json

It exits with 0 if the job succeeds, 1 if it fails or is cancelled, and 3 if it needs you.")]
    Attach(JobId),
    /// Show the changes that a job made or proposes
    #[command(after_help = "Examples:\n  fettle jobs diff 3f2a")]
    Diff(JobId),
    /// End a job and its agent
    #[command(after_help = "Examples:\n  fettle jobs cancel 3f2a")]
    Cancel(JobId),
    /// Queue the same request as a new job
    #[command(after_help = "Examples:\n  fettle jobs retry 3f2a --wait")]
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
        after_help = "Examples:\n  fettle knobs set air=1.2 accent='#d9480f' grain=false headline='Hello'\n  fettle knobs set --accent='#ffa94d' --where dark"
    )]
    Set {
        #[arg(required = true, value_name = "NAME=VALUE", value_parser = name_and_value)]
        values: Vec<(String, String)>,
        /// For tokens: whose value to set, such as dark or 768px [default: the base value]
        #[arg(long = "where", value_name = "THEME-OR-BREAKPOINT")]
        scope: Option<String>,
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

#[derive(Args)]
pub struct Message {
    /// What you want to know or to have changed
    pub message: String,
    /// Start a new chat [default: carry on with the latest]
    #[arg(long)]
    pub new: bool,
    /// A picture to send along; may be given several times
    #[arg(long = "image", value_name = "FILE")]
    pub images: Vec<PathBuf>,
}

/// What every command that queues a job takes.
#[derive(Args)]
pub struct JobOptions {
    /// An agent, or builtin for Instant ideas with no model [default: the one in the settings, or the first that is ready]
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
    /// Show its steps until the job ends or needs you; Ctrl-C leaves it running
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

pub fn completions(shell: Shell) -> Vec<u8> {
    // The generator would offer hidden commands too.
    let all = Arguments::command();
    let mut offered = clap::Command::new("fettle")
        .version(env!("CARGO_PKG_VERSION"))
        .args(all.get_arguments())
        .subcommands(all.get_subcommands().filter(|command| !command.is_hide_set()));
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut offered, "fettle", &mut script);
    script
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_examples_that_parse() {
        let mut commands = vec![Arguments::command()];
        while let Some(command) = commands.pop() {
            commands.extend(command.get_subcommands().filter(|inner| !inner.is_hide_set()).cloned());
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let examples: Vec<&str> = help.lines().filter(|line| line.starts_with("  fettle")).collect();
            assert!(!examples.is_empty(), "{} has no examples", command.get_name());
            for example in examples {
                let words = shlex::split(example).unwrap().into_iter().take_while(|word| word != ">");
                let words = crate::token_arguments::as_values(words.map(Into::into));
                assert!(Arguments::try_parse_from(words).is_ok(), "{example}");
            }
        }
    }
}
