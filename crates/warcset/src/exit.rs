//! The exit codes that the manual lists.

use crate::terminal;
use std::io;
use warcset_store::Error;

#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    Success = 0,
    Failure = 1,
    Usage = 2,
    BadInput = 3,
    GateFailed = 4,
}

impl Exit {
    /// Says what went wrong.
    pub fn after(error: anyhow::Error) -> Self {
        if let Some(error) = error.downcast_ref::<clap::Error>() {
            if error.use_stderr() {
                terminal::refuse(error);
                return Self::Usage;
            }
            // Help and the version come this way too.
            let _ = error.print();
            return Self::Success;
        }
        // Whoever was reading has seen enough.
        if error
            .downcast_ref::<io::Error>()
            .is_some_and(|it| it.kind() == io::ErrorKind::BrokenPipe)
        {
            return Self::Success;
        }
        terminal::warn(format_args!("{error:#}"));
        match error.downcast_ref() {
            Some(Error::Usage(_)) => Self::Usage,
            Some(Error::Read(..)) => Self::BadInput,
            _ => Self::Failure,
        }
    }
}
