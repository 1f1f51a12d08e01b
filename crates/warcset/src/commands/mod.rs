//! The commands, each in a file of its own.

mod cat;
mod manual;
mod prune;
mod reference;
mod scan;

use crate::Exit;
use anyhow::Result;
use clap::{Parser, Subcommand};

/// Decides the character encoding of every capture in web archives, and writes Parquet
#[derive(Parser)]
#[command(name = "warcset", version, max_term_width = 100, after_help = AFTER_HELP)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Example:
  warcset scan crawl/ -o out

Exit codes:
  0  done
  1  the run could not go on
  2  bad usage
  3  done, but an input was damaged or failed
  4  a gate of eval or diff did not hold";

#[derive(Subcommand)]
enum Command {
    Scan(scan::Scan),
    Cat(cat::Cat),
    Prune(prune::Prune),
    Encodings(reference::Encodings),
    Locales(reference::Locales),
    Columns(reference::Columns),
    Completions(manual::Completions),
    Man(manual::Man),
}

pub fn run(cli: Cli) -> Result<Exit> {
    match cli.command {
        Command::Scan(command) => command.run(),
        Command::Cat(command) => command.run(),
        Command::Prune(command) => command.run(),
        Command::Encodings(command) => command.run(),
        Command::Locales(command) => command.run(),
        Command::Columns(command) => command.run(),
        Command::Completions(command) => command.run(),
        Command::Man(command) => command.run(),
    }
}
