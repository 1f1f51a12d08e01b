//! The command line: arguments, progress and messages. It is a library so that the Python package
//! can have the command inside; other programs should use `warcset-jobs`.

mod commands;
mod config;
mod embed;
mod exit;
mod logging;
mod options;
mod progress;
mod secrets;
mod terminal;

use exit::Exit;
use std::{ffi::OsString, io::Write};

#[doc(hidden)]
pub use {
    embed::{EvalArgs, ScanArgs},
    terminal::message as printable,
};

/// Runs a command line, the program's name first, and gives the exit code. Call it once in a
/// process, as it sizes rayon's global pool.
pub fn main(args: Vec<OsString>) -> u8 {
    let exit = config::parse_from(args).and_then(commands::run).unwrap_or_else(Exit::after);
    // Only a Rust program does this by itself as it ends.
    let _ = std::io::stdout().flush();
    exit as u8
}
