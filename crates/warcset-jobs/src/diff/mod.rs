//! Compares two outputs by key, in bounded memory.

mod inputs;
mod result;
mod rows;

pub use result::{Diff, Example, Setting, Transition};

use inputs::InputComparison;
use rows::RowComparison;
use std::collections::{BTreeMap, BTreeSet};
use warcset_store::{Output, Result};
use warcset_tables::InputRow;

/// For the rows of each side. More are sorted in a temporary file.
const MOST_HELD_BYTES: usize = 48 << 20;

impl Diff {
    /// Compares the inputs that are done in either output. Each is a scan's or a merge's.
    pub fn between(a: &Output, b: &Output) -> Result<Self> {
        a.check_whole().and_then(|()| b.check_whole())?;
        compare([a, b], MOST_HELD_BYTES)
    }
}

fn compare(outputs: [&Output; 2], most_held: usize) -> Result<Diff> {
    let (mut inputs, mut rows) = (InputComparison::default(), RowComparison::new(most_held));
    match outputs[0].is_merged()? || outputs[1].is_merged()? {
        true => as_wholes(outputs, &mut inputs, &mut rows)?,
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
            [Some((_, a)), Some((_, b))] => {
                let mut sides = rows.sides();
                sides[0].add(&a)?;
                sides[1].add(&b)?;
                rows.join(sides)?;
            }
            lone => rows.add_unpaired(
                lone.map(|side| side.map_or(0, |side| side.0.captures.unsigned_abs())),
            ),
        }
    }
    Ok(())
}

/// A merge sorts its rows by site, so any of its files may hold any key.
fn as_wholes(
    outputs: [&Output; 2],
    inputs: &mut InputComparison,
    rows: &mut RowComparison,
) -> Result<()> {
    let mut by_name: BTreeMap<_, [Option<Box<InputRow>>; 2]> = BTreeMap::new();
    let mut sides = rows.sides();
    for (side, output) in outputs.into_iter().enumerate() {
        for stem in output.stems()? {
            let files = output.snapshot(&stem)?;
            for input in files.rows::<InputRow>()? {
                let input = Box::new(input?);
                let name = input.warc_filename.clone();
                by_name.entry(name).or_default()[side] = Some(input);
            }
            sides[side].add(&files)?;
        }
    }
    by_name.into_values().for_each(|sides| inputs.add(sides.each_ref().map(Option::as_deref)));
    rows.join(sides)
}

#[cfg(test)]
mod tests;
