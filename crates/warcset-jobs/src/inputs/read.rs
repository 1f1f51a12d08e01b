//! Takes inputs through both phases, and goes on after a bad one.

use super::{Input, Observer, Outcome, Status};
use warcset_captures::{
    Settings,
    read::{Capture, Captures, Keep, Mapped, map_in_order},
};
use warcset_store::{Error, Result};

/// `map` gets each capture with its final decision, on any thread. `sink` gets the results in an
/// order that does not depend on the number of threads. Gives an outcome only for an input that is
/// damaged or failed.
pub(crate) fn read<T: Send>(
    input: &Input,
    settings: &Settings,
    keep: Keep,
    observer: &dyn Observer,
    map: impl Fn(Capture) -> T + Sync,
    mut sink: impl FnMut(T) -> Result<()>,
) -> Result<Option<Outcome>> {
    log::info!("{}: reading", input.name);
    let archive = match input.open(settings) {
        Ok(archive) => archive,
        Err(error) => return Ok(Some(Outcome::failed(&input.name, error))),
    };
    let (mut problems, mut message) = (0, None);
    for item in map_in_order(Captures::new(&archive, &input.name, settings, keep).in_context(), map)
    {
        match item {
            Ok(Mapped::Capture(value)) => sink(value)?,
            Ok(Mapped::Damage(_, damage)) => {
                problems += 1;
                message.get_or_insert(damage.message);
            }
            Ok(Mapped::Progress(bytes)) => observer.advance(bytes),
            Err(Error::Read(_, error)) => return Ok(Some(Outcome::failed(&input.name, error))),
            Err(error) => return Err(error),
        }
    }
    let warc_filename = input.name.to_string();
    Ok((problems > 0).then_some(Outcome {
        warc_filename,
        status: Status::Damaged,
        problems,
        message,
    }))
}

/// Whether a `warc_filename` is that of this input, or of an archive inside it.
pub(crate) fn is_within(warc_filename: &str, input: &str) -> bool {
    warc_filename.strip_prefix(input).is_some_and(|rest| rest.is_empty() || rest.starts_with('#'))
}
