//! `fettle`: the command line. It turns arguments into calls of the engine, and their results into text.

mod arguments;
mod commands;
mod endpoint_arguments;
mod reply;
mod show;
mod terminal;
mod token_arguments;
mod viewer;

use std::process::ExitCode;

use clap::Parser;

use crate::arguments::Arguments;
use crate::reply::Reply;

#[tokio::main]
async fn main() -> ExitCode {
    match Arguments::try_parse_from(token_arguments::as_values(std::env::args_os())) {
        Ok(Arguments { project, json, command }) => {
            commands::run(project, command, json).await.unwrap_or_else(Reply::from).deliver(json)
        }
        Err(mistake) if mistake.use_stderr() => {
            Reply::wrong_usage(&mistake).deliver(arguments::ask_for_json())
        }
        Err(help) => {
            let _ = help.print();
            ExitCode::SUCCESS
        }
    }
}
