//! What an outside detector is asked, and what it may reply.

use serde::Serialize;
use std::{fmt::Debug, time::Duration};

/// What a detector may be told besides the bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Hint {
    /// The Content-Type.
    Header,
    /// The host's last label.
    Tld,
    /// The referrer, and the encodings of the site's other pages.
    Site,
}

/// One case, as every detector gets it.
#[derive(Clone, Copy, Debug)]
pub struct Question<'a> {
    /// The bytes.
    pub body: &'a [u8],
    /// The Content-Type.
    pub content_type: Option<&'a str>,
    /// The host's last label.
    pub tld: Option<&'a str>,
    /// How long an answer is waited for.
    pub time_limit: Duration,
}

/// Why there is no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Fault {
    /// It could not be started, crashed, raised, or ended with a status other than 0.
    Failed,
    /// It passed the time limit.
    TimedOut,
    /// It named an encoding that has no decoder here.
    UnknownName,
    /// It named none.
    Silent,
}

/// What an outside detector made of a question.
#[derive(Clone, Debug)]
pub struct Reply {
    /// The encoding as it spells it, or a fault with its cause.
    pub encoding: Result<String, (Fault, String)>,
    /// Its confidence, which counts only from 0 to 1.
    pub confidence: Option<f32>,
    /// How long it took.
    pub time: Duration,
}

/// A detector that is not built in. It is asked from many threads at once.
pub trait Outside: Debug + Send + Sync {
    /// How it is run, for the record.
    fn command(&self) -> String;
    /// The hints that it takes.
    fn hints(&self) -> Vec<Hint>;
    /// Returns within about the question's time limit.
    fn ask(&self, question: &Question) -> Reply;
}
