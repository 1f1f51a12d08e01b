//! How the reading of an input went.

use serde::Serialize;
use std::fmt::{self, Display};

/// How the reading of an input ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    /// It was read whole.
    Complete,
    /// It was salvaged.
    Damaged,
    /// There was no archive, or it could not be read. Earlier results stay, and the next run
    /// tries again.
    Failed,
}

impl Status {
    /// The name in lower case.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// How one input went.
#[derive(Clone, Debug, Serialize)]
pub struct Outcome {
    /// The input's name.
    pub warc_filename: String,
    /// How its reading ended.
    pub status: Status,
    /// Its rows in `problems`.
    pub problems: u64,
    /// The first of their messages.
    pub message: Option<String>,
}

impl Outcome {
    /// Of an input that could not be read.
    pub(crate) fn failed(name: &str, cause: impl Display) -> Self {
        Self {
            warc_filename: name.into(),
            status: Status::Failed,
            problems: 0,
            message: Some(cause.to_string()),
        }
    }

    pub(crate) fn is_failure(&self) -> bool {
        self.status == Status::Failed
    }
}

/// Its name, its status and any message.
impl Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.warc_filename, self.status.name())?;
        self.message.iter().try_for_each(|message| write!(f, ": {message}"))
    }
}
