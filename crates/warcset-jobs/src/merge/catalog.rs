//! The inputs of a merge, and the ids of their records.

use crate::find::scanned::member_of;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::io;
use twox_hash::XxHash3_64;
use warcset_captures::Position;
use warcset_store::{Error, Output, Result, Snapshot, identity::Digest};
use warcset_tables::{InputRow, RecordRow, Row};

/// An archive that was scanned under two names.
#[derive(Clone, Debug, Serialize)]
pub struct Moved {
    /// The name that is left out.
    pub from: String,
    /// The name that counts.
    pub to: String,
}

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
}

pub(super) struct Catalog<'a> {
    /// Sorted by name.
    pub inputs: Vec<Scanned<'a>>,
}

/// Every input of these outputs, with its digest.
pub(super) fn scans_of(outputs: &[Output]) -> Result<Vec<Scanned<'_>>> {
    let mut all = Vec::new();
    for output in outputs {
        if output.is_merged()? {
            let location = output.location();
            return Err(Error::Usage(format!(
                "{location} is a merge; give the scans' own outputs"
            )));
        }
        let read = |stem: String| {
            let snapshot = output.snapshot(&stem)?;
            let Some(mut row) = snapshot.rows::<InputRow>()?.next().transpose()? else {
                return Ok(None);
            };
            if row.digest.is_none() && row.captures > 0 {
                row.digest = Digest::of(snapshot.held()?)?.map(Into::into);
            }
            Ok(Some(Scanned { row, output, stem }))
        };
        let scanned: Vec<_> = output.stems()?.into_par_iter().map(read).collect::<Result<_>>()?;
        all.extend(scanned.into_iter().flatten());
    }
    Ok(all)
}

impl<'a> Catalog<'a> {
    /// Changes whenever an input is added, removed, scanned again or found elsewhere.
    pub fn hash(&self) -> u64 {
        self.inputs.iter().fold(0, |seed, Scanned { row, .. }| {
            let facts = (&row.warc_filename, row.finished_at, &row.location, &row.fingerprint);
            XxHash3_64::oneshot_with_seed(seed, &postcard::to_stdvec(&facts).unwrap_or_default())
        })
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
