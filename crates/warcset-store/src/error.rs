//! What ends a run. A damaged or unreadable input does not.

use std::{fmt::Display, io};

/// A result with this crate's error.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a command cannot go on.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The request makes no sense as it stands.
    #[error("{0}")]
    Usage(String),
    /// An input could not be read.
    #[error("{0}: {1}")]
    Read(String, io::Error),
    /// A prefix could not be listed, or a list of inputs could not be fetched.
    #[error("{0}: cannot list the inputs: {1}")]
    List(String, io::Error),
    /// The output could not be written or read back.
    #[error("{0}: {1}")]
    Output(String, io::Error),
    /// No record is as the selector says.
    #[error("{0}")]
    NotFound(String),
}

impl Error {
    /// Makes an [`Error::Read`] of an I/O error, for `map_err`.
    pub fn read(name: impl Display) -> impl FnOnce(io::Error) -> Self {
        move |error| Self::Read(name.to_string(), error)
    }

    /// Makes an [`Error::Output`] of an I/O error, for `map_err`.
    pub fn output(name: impl Display) -> impl FnOnce(io::Error) -> Self {
        move |error| Self::Output(name.to_string(), error)
    }
}
