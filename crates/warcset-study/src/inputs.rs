//! Reads inputs one after another, each on every thread, and goes on after a bad one.

use serde::Serialize;
use warcset_pipeline::{Capture, Decided, Error, Found, Input, Observer, Result, Settings, decide};
use warcset_tables::RecordRow;

/// An input that was damaged or could not be read.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Trouble {
    /// The input's name.
    pub warc_filename: String,
    /// `damaged` or `failed`.
    pub status: &'static str,
    /// The first damage, or the cause of the failure.
    pub message: String,
}

pub(crate) fn read<T: Send>(
    inputs: &[Input],
    settings: &Settings,
    observer: &dyn Observer,
    wants: impl Fn(&RecordRow) -> bool + Sync,
    derive: impl Fn(&Decided) -> T + Sync,
    mut sink: impl FnMut(RecordRow, T) -> Result<()> + Send,
) -> Result<Vec<Trouble>> {
    let mut troubled = Vec::new();
    for input in inputs {
        let mut trouble = None;
        let take = |found: Found<T>| {
            match found {
                Found::Capture(capture) => {
                    let Capture { row, value, .. } = *capture;
                    return value.map_or(Ok(()), |value| sink(row, value));
                }
                Found::Damage(_, damage) if trouble.is_none() => {
                    trouble = Some(("damaged", damage.message))
                }
                Found::Progress(bytes) => observer.advance(bytes),
                _ => {}
            }
            Ok(())
        };
        let archive = input.open(settings).map_err(Error::read(&input.name));
        match archive.and_then(|it| decide(&it, &input.name, settings, &wants, &derive, take)) {
            Ok(_) => {}
            Err(Error::Read(_, error)) => trouble = Some(("failed", error.to_string())),
            Err(error) => return Err(error),
        }
        troubled.extend(trouble.map(|(status, message)| Trouble {
            warc_filename: input.name.to_string(),
            status,
            message,
        }));
    }
    Ok(troubled)
}
