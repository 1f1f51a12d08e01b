//! The commands, each in a file of its own.

mod cat;
mod detect;
mod diff;
mod eval;
mod explain;
mod export;
mod manual;
mod merge;
mod other_inputs;
mod patch;
mod prune;
mod reference;
mod report;
mod review;
mod scan;
mod verify;

pub use scan::Scan;

use crate::{Exit, logging, progress::Progress, terminal};
use anyhow::Result;
use clap::{ArgAction, Parser, Subcommand};
use warcset_jobs::inputs::{Input, Outcome};

/// Decides the character encoding of every capture in web archives, and writes Parquet
#[derive(Parser)]
#[command(name = "warcset", version, max_term_width = 100, after_help = AFTER_HELP)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Say why each input is done, what is read again and what is retried; -vv says more
    #[arg(long, short, global = true, action = ArgAction::Count, display_order = 1000)]
    verbose: u8,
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
pub enum Command {
    Scan(scan::Scan),
    Merge(merge::Merge),
    Cat(cat::Cat),
    Explain(explain::Explain),
    Detect(detect::Detect),
    Export(export::Export),
    Patch(patch::Patch),
    Review(review::Review),
    Report(report::Report),
    Eval(eval::Eval),
    Diff(diff::Diff),
    Prune(prune::Prune),
    Verify(verify::Verify),
    Encodings(reference::Encodings),
    Locales(reference::Locales),
    Columns(reference::Columns),
    Completions(manual::Completions),
    Man(manual::Man),
}

pub fn run(cli: Cli) -> Result<Exit> {
    logging::start(cli.verbose);
    match cli.command {
        Command::Scan(command) => command.run(),
        Command::Merge(command) => command.run(),
        Command::Cat(command) => command.run(),
        Command::Explain(command) => command.run(),
        Command::Detect(command) => command.run(),
        Command::Export(command) => command.run(),
        Command::Patch(command) => command.run(),
        Command::Review(command) => command.run(),
        Command::Report(command) => command.run(),
        Command::Eval(command) => command.run(),
        Command::Diff(command) => command.run(),
        Command::Prune(command) => command.run(),
        Command::Verify(command) => command.run(),
        Command::Encodings(command) => command.run(),
        Command::Locales(command) => command.run(),
        Command::Columns(command) => command.run(),
        Command::Completions(command) => command.run(),
        Command::Man(command) => command.run(),
    }
}

/// Progress through inputs that are all to be read. Only local ones have a size beforehand.
fn progress(inputs: &[Input]) -> Progress {
    let size = |input: &Input| Some(input.location.path()?.metadata().ok()?.len());
    Progress::new(inputs.iter().filter_map(size).sum())
}

/// Names the damaged and failed inputs, and gives the exit code for them.
fn warn_of(troubled: &[Outcome]) -> Exit {
    troubled.iter().for_each(terminal::warn);
    if troubled.is_empty() { Exit::Success } else { Exit::BadInput }
}
