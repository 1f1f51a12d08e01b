//! The inputs of a merge: each archive once, by its latest scan.

use crate::{
    Error, Output, Position, Result, Snapshot, Status,
    collection::scanned::{Whereabouts, member_of},
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, btree_map::Entry},
    io,
    sync::Arc,
};
use twox_hash::XxHash3_64;
use warcset_tables::{InputRow, RecordRow, Row};

/// One run of records: an input, and what follows its name in `warc_filename`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct PartId {
    pub input: u32,
    pub member: Box<str>,
}

/// Records sort by this as they would stand in one file of all the inputs, joined by name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct RecordId {
    pub part: PartId,
    pub index: u64,
}

impl RecordId {
    pub fn hash(&self) -> u64 {
        let part =
            XxHash3_64::oneshot_with_seed(self.part.input.into(), self.part.member.as_bytes());
        XxHash3_64::oneshot_with_seed(part, &self.index.to_le_bytes())
    }

    pub fn at(&self, offset: Option<u64>) -> Position {
        Position { index: self.index, offset }
    }
}

pub(super) struct Scanned<'a> {
    pub row: InputRow,
    output: &'a Output,
    stem: String,
}

/// An archive that was scanned under two names.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Moved {
    /// The name of the earlier scan, which is left out.
    pub from: String,
    /// The name of the later one.
    pub to: String,
}

impl Scanned<'_> {
    pub fn snapshot(&self) -> Result<Snapshot> {
        let snapshot = self.output.snapshot(&self.stem)?;
        let current = snapshot.rows::<InputRow>()?.next().transpose()?;
        if current.is_none_or(|current| current.finished_at != self.row.finished_at) {
            let cause = format!(
                "{} was scanned again during the merge; merge again",
                self.row.warc_filename
            );
            return Err(Error::output(self.output.location())(io::Error::other(cause)));
        }
        Ok(snapshot)
    }

    pub fn rows<R: Row>(&self) -> Result<impl Iterator<Item = Result<R>> + use<R>> {
        self.snapshot()?.rows()
    }

    /// The later of two scans counts, unless it failed.
    fn rank(&self) -> (bool, i64) {
        (self.row.status != Status::Failed.name(), self.row.finished_at.0)
    }

    /// A hash of what the records say of themselves, whatever the file's name and the settings.
    fn content(&self) -> Result<u64> {
        self.rows::<RecordRow>()?.try_fold(0_u64, |sum, row| {
            let row = row?;
            let place = (
                member_of(&row.warc_filename, &self.row),
                row.warc_record_index,
                row.warc_record_offset,
            );
            let facts = (
                place,
                row.warc_record_length,
                &row.warc_record_urn,
                &row.url,
                row.fetch_time,
                row.non_ascii_bytes,
            );
            Ok(sum.wrapping_add(XxHash3_64::oneshot(
                &postcard::to_stdvec(&facts).unwrap_or_default(),
            )))
        })
    }
}

pub(super) struct Catalog<'a> {
    /// Sorted by name.
    pub inputs: Vec<Scanned<'a>>,
}

impl<'a> Catalog<'a> {
    pub fn of(outputs: &'a [Output]) -> Result<Self> {
        let mut by_name: BTreeMap<Arc<str>, Scanned> = BTreeMap::new();
        for output in outputs {
            if output.is_merged()? {
                let location = output.location();
                return Err(Error::Usage(format!(
                    "{location} is a merge; give the scans' own outputs"
                )));
            }
            let read = |stem: String| {
                let row = output.snapshot(&stem)?.rows::<InputRow>()?.next().transpose()?;
                Ok(row.map(|row| Scanned { row, output, stem }))
            };
            let scanned: Vec<_> =
                output.stems()?.into_par_iter().map(read).collect::<Result<_>>()?;
            for scanned in scanned.into_iter().flatten() {
                match by_name.entry(scanned.row.warc_filename.clone()) {
                    Entry::Vacant(entry) => drop(entry.insert(scanned)),
                    Entry::Occupied(mut entry) if entry.get().rank() <= scanned.rank() => {
                        drop(entry.insert(scanned))
                    }
                    Entry::Occupied(_) => {}
                }
            }
        }
        Ok(Self { inputs: by_name.into_values().collect() })
    }

    /// Changes whenever an input is added, removed, scanned again or found elsewhere.
    pub fn hash(&self) -> u64 {
        self.inputs.iter().fold(0, |seed, Scanned { row, .. }| {
            let facts = (&row.warc_filename, row.finished_at, &row.location, &row.fingerprint);
            XxHash3_64::oneshot_with_seed(seed, &postcard::to_stdvec(&facts).unwrap_or_default())
        })
    }

    /// Leaves out the earlier scan of each archive that has moved. Two files with the same records
    /// that are both still there, under different base names, are two archives.
    pub fn drop_moved(&mut self, whereabouts: &Whereabouts) -> Result<Vec<Moved>> {
        let shape = |&at: &usize| {
            let row = &self.inputs[at].row;
            (row.size_bytes, row.records, row.captures)
        };
        let mut candidates =
            Vec::from_iter((0..self.inputs.len()).filter(|&at| self.inputs[at].row.captures > 0));
        candidates.sort_by_key(shape);
        let alike =
            candidates.chunk_by(|a, b| shape(a) == shape(b)).filter(|alike| alike.len() > 1);
        let content =
            |at: usize| Ok(((shape(&at), self.inputs[at].content()?), self.inputs[at].rank(), at));
        let mut alike: Vec<_> = Vec::from_iter(alike.flatten().copied())
            .into_par_iter()
            .map(content)
            .collect::<Result<_>>()?;
        alike.sort_unstable();
        let mut moved = BTreeMap::new();
        for same in alike.chunk_by(|a, b| a.0 == b.0) {
            let [earlier @ .., (_, _, latest)] = same else { continue };
            let to = &self.inputs[*latest].row;
            for &(_, _, at) in earlier {
                let from = &self.inputs[at].row;
                let base_name =
                    |row: &InputRow| row.warc_filename.rsplit('/').next().map(String::from);
                if from.location == to.location
                    || base_name(from) == base_name(to)
                    || whereabouts.has_vanished(from)
                {
                    moved.insert(
                        at,
                        Moved {
                            from: from.warc_filename.to_string(),
                            to: to.warc_filename.to_string(),
                        },
                    );
                }
            }
        }
        let mut places = 0..;
        self.inputs.retain(|_| places.next().is_none_or(|at| !moved.contains_key(&at)));
        Ok(moved.into_values().collect())
    }

    /// Each input with its number.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &Scanned<'a>)> {
        (0..).zip(&self.inputs)
    }

    pub fn input(&self, number: u32) -> &InputRow {
        &self.inputs[number as usize].row
    }

    pub fn id(&self, input: u32, warc_filename: &str, index: i64) -> RecordId {
        let member = member_of(warc_filename, self.input(input)).into();
        RecordId { part: PartId { input, member }, index: index.cast_unsigned() }
    }

    pub fn id_of(&self, input: u32, row: &RecordRow) -> RecordId {
        self.id(input, &row.warc_filename, row.warc_record_index)
    }
}
