//! Takes inputs through both phases, and goes on after a bad one.

use crate::inputs::{Input, Observer};
use serde::Serialize;
use warcset_captures::{
    Settings,
    read::{Capture, Captures, Keep, Mapped, map_in_order},
};
use warcset_store::{Error, Result};

const FAILED: &str = "failed";

/// An input that was damaged or could not be read.
#[derive(Clone, Debug, Serialize)]
pub struct Trouble {
    /// The input's name.
    pub warc_filename: String,
    /// `damaged` or `failed`.
    pub status: &'static str,
    /// The first damage, or the cause of the failure.
    pub message: String,
}

impl Trouble {
    pub(crate) fn is_failure(&self) -> bool {
        self.status == FAILED
    }
}

/// `map` gets each capture with its final decision, on any thread. `sink` gets the results in an
/// order that does not depend on the number of threads.
pub(crate) fn read<T: Send>(
    input: &Input,
    settings: &Settings,
    keep: Keep,
    observer: &dyn Observer,
    map: impl Fn(Capture) -> T + Sync,
    mut sink: impl FnMut(T) -> Result<()>,
) -> Result<Option<Trouble>> {
    let trouble =
        |status, message| Trouble { warc_filename: input.name.to_string(), status, message };
    let archive = match input.open(settings) {
        Ok(archive) => archive,
        Err(error) => return Ok(Some(trouble(FAILED, error.to_string()))),
    };
    let mut first_damage = None;
    for item in map_in_order(Captures::new(&archive, &input.name, settings, keep).in_context(), map)
    {
        match item {
            Ok(Mapped::Capture(value)) => sink(value)?,
            Ok(Mapped::Damage(_, damage)) => first_damage = first_damage.or(Some(damage.message)),
            Ok(Mapped::Progress(bytes)) => observer.advance(bytes),
            Err(Error::Read(_, error)) => return Ok(Some(trouble(FAILED, error.to_string()))),
            Err(error) => return Err(error),
        }
    }
    Ok(first_damage.map(|message| trouble("damaged", message)))
}

/// Whether a `warc_filename` is that of this input, or of an archive inside it.
pub(crate) fn is_within(warc_filename: &str, input: &str) -> bool {
    warc_filename.strip_prefix(input).is_some_and(|rest| rest.is_empty() || rest.starts_with('#'))
}
