//! A token's name starts with two hyphens, so `knobs set --accent=red` would be read as an unknown option.

use std::ffi::OsString;

use clap::{Arg, CommandFactory};

use crate::arguments::Arguments;

/// Moves such settings behind `--`, where they are values. Everything else stays as it is.
pub fn as_values(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut arguments: Vec<OsString> = arguments.collect();
    let end = arguments.iter().position(|word| word == "--").unwrap_or(arguments.len());
    let after = |start: usize, name: &str| {
        arguments[start..end].iter().position(|word| word == name).map(|at| start + at + 1)
    };
    let Some(start) = after(0, "knobs").and_then(|start| after(start, "set")) else { return arguments };

    let mut command = Arguments::command();
    command.build();
    let set = command.find_subcommand("knobs").and_then(|knobs| knobs.find_subcommand("set"));
    let options: Vec<&str> =
        set.into_iter().flat_map(|set| set.get_arguments()).filter_map(Arg::get_long).collect();
    let is_token = |word: &mut OsString| {
        let setting = word.to_str().and_then(|word| word.strip_prefix("--")?.split_once('='));
        setting.is_some_and(|(name, _)| !options.contains(&name))
    };
    if end == arguments.len() {
        arguments.push("--".into());
    }
    let tokens: Vec<OsString> = arguments.extract_if(start..end, is_token).collect();
    arguments.extend(tokens);
    arguments
}
