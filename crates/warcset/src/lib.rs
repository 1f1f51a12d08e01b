//! The command line: arguments, progress and messages.

mod commands;
mod config;
mod options;
mod progress;
mod terminal;

use std::{io, process::ExitCode};
use warcset_pipeline::Error;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The exit codes that the manual lists.
#[derive(Clone, Copy, PartialEq)]
enum Exit {
    Success = 0,
    Failure = 1,
    Usage = 2,
    BadInput = 3,
    GateFailed = 4,
}

fn main() -> ExitCode {
    let exit = config::parse().and_then(commands::run).unwrap_or_else(|error| {
        // Whoever was reading has seen enough.
        if error
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
        {
            return Exit::Success;
        }
        terminal::warn(format_args!("{error:#}"));
        match error.downcast_ref() {
            Some(Error::Usage(_)) => Exit::Usage,
            Some(Error::Read(..)) => Exit::BadInput,
            _ => Exit::Failure,
        }
    });
    ExitCode::from(exit as u8)
}
