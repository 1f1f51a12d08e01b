//! Compares two outputs by key, in bounded memory.

mod inputs;
mod partitions;
mod result;
mod rows;

pub use result::{Diff, Example, Setting, Transition};

use inputs::InputComparison;
use partitions::Partitions;
use rows::{Compared, RowComparison};
use std::collections::{BTreeMap, BTreeSet};
use warcset_store::{Error, Output, Result};
use warcset_tables::InputRow;

/// About 100 MB. More rows are compared in several passes, each over some of their keys.
const MOST_HELD_ROWS: u64 = 1 << 20;

impl Diff {
    /// Compares the inputs that are done in either output. Each is a scan's or a merge's.
    pub fn between(a: &Output, b: &Output) -> Result<Self> {
        a.check_whole().and_then(|()| b.check_whole())?;
        compare([a, b], MOST_HELD_ROWS)
    }
}

fn compare(outputs: [&Output; 2], most_held: u64) -> Result<Diff> {
    let (mut inputs, mut rows) = (InputComparison::default(), RowComparison::new(most_held));
    match outputs[0].is_merged()? || outputs[1].is_merged()? {
        true => by_partition(outputs, &mut inputs, &mut rows)?,
        false => by_input(outputs, &mut inputs, &mut rows)?,
    }
    Ok(inputs.finish(rows.finish()))
}

/// Two scans keep an input's rows under the same stem.
fn by_input(
    outputs: [&Output; 2],
    inputs: &mut InputComparison,
    rows: &mut RowComparison,
) -> Result<()> {
    let stems = [outputs[0].stems()?, outputs[1].stems()?];
    for stem in BTreeSet::from_iter(stems.iter().flatten()) {
        let open = |side: usize| -> Result<Option<(InputRow, _)>> {
            if stems[side].binary_search(stem).is_err() {
                return Ok(None);
            }
            let files = outputs[side].snapshot(stem)?;
            Ok(files.rows()?.next().transpose()?.map(|input| (input, files)))
        };
        let sides = [open(0)?, open(1)?];
        inputs.add(sides.each_ref().map(|side| side.as_ref().map(|side| &side.0)));
        match sides {
            [Some((input, a)), Some((_, b))] => {
                rows.add(input.captures.unsigned_abs(), || Ok([a.rows()?, b.rows()?]))?
            }
            lone => rows.add_unpaired(
                lone.map(|side| side.map_or(0, |side| side.0.captures.unsigned_abs())),
            ),
        }
    }
    Ok(())
}

/// A merge sorts its rows by site, so both sides are first dealt out by key to temporary files.
fn by_partition(
    outputs: [&Output; 2],
    inputs: &mut InputComparison,
    rows: &mut RowComparison,
) -> Result<()> {
    let temporary = || Error::output(std::env::temp_dir().display().to_string());
    let mut by_name: BTreeMap<_, [Option<Box<InputRow>>; 2]> = BTreeMap::new();
    let mut deal = |side: usize| -> Result<Partitions> {
        let mut partitions = Partitions::new().map_err(temporary())?;
        for stem in outputs[side].stems()? {
            let files = outputs[side].snapshot(&stem)?;
            for input in files.rows::<InputRow>()? {
                let input = Box::new(input?);
                let name = input.warc_filename.clone();
                by_name.entry(name).or_default()[side] = Some(input);
            }
            for row in files.rows::<Compared>()? {
                partitions.push(&row?).map_err(|error| temporary()(error))?;
            }
        }
        Ok(partitions)
    };
    let (a, b) = (deal(0)?, deal(1)?);
    by_name.into_values().for_each(|sides| inputs.add(sides.each_ref().map(Option::as_deref)));
    for (mut a, mut b) in a.into_iter().zip(b) {
        rows.add(a.len(), || {
            let read = |rows: std::io::Result<_>| rows.map_err(temporary());
            let sides = [read(a.rows())?, read(b.rows())?];
            Ok(sides.map(|rows| rows.map(|row| row.map_err(|error| temporary()(error)))))
        })?;
    }
    Ok(())
}

#[cfg(test)]
mod tests;
