//! Reads some records of a part again.

use crate::{Error, Result};
use rayon::prelude::*;
use std::{io, ops::ControlFlow};
use warcset_archive::{Event, Part, Record};

/// How many records are worked on before their results are handed over.
const BATCH: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub index: u64,
    pub offset: Option<u64>,
}

/// The record at `offset`, if one starts there.
pub(crate) fn record_at(part: &Part, offset: u64) -> io::Result<Option<Record<'static>>> {
    let mut found = None;
    part.read_from(
        offset,
        |record| record.to_static(),
        |event| match event {
            Event::Record { index: 0, value, .. } => {
                found = Some(value);
                ControlFlow::Break(())
            }
            _ => ControlFlow::Continue(()),
        },
    )?;
    Ok(found)
}

/// Gives `sink` what `map` makes of each of `places`, which are sorted by index.
pub(super) fn reread<T: Send>(
    part: &Part,
    name: &str,
    places: &[Place],
    map: impl Fn(usize, &Record) -> T + Sync,
    mut sink: impl FnMut(usize, T) -> Result<()>,
) -> Result<()> {
    let changed = || Error::read(name)(io::Error::other("the file changed while it was read"));
    if let Some(offsets) = places.iter().map(|place| place.offset).collect::<Option<Vec<u64>>>() {
        for (batch, offsets) in offsets.chunks(BATCH).enumerate() {
            let read = |(at, &offset)| match record_at(part, offset) {
                Ok(record) => Ok(map(batch * BATCH + at, &record.ok_or_else(changed)?)),
                Err(error) => Err(Error::read(name)(error)),
            };
            let values: Vec<T> = offsets.par_iter().enumerate().map(read).collect::<Result<_>>()?;
            values
                .into_iter()
                .enumerate()
                .try_for_each(|(at, value)| sink(batch * BATCH + at, value))?;
        }
        return Ok(());
    }
    // Records that share a member can only be reached from the start.
    let (mut left, mut result) = (places.len(), Ok(()));
    let visit = |event| {
        if let Event::Record { index, value, .. } = event
            && let Ok(at) = places.binary_search_by_key(&index, |place| place.index)
        {
            (left, result) = (left - 1, sink(at, map(at, &value)));
        }
        if left == 0 || result.is_err() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    part.read_from(0, |record| record.to_static(), visit).map_err(Error::read(name))?;
    result.and_then(|()| if left == 0 { Ok(()) } else { Err(changed()) })
}
