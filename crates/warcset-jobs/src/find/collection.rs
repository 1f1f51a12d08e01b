//! Tables with their inputs.

use super::scanned::{Whereabouts, is_record_of, member_of, part_of, settings_of};
use crate::inputs::Memory;
use crate::inputs::Status;
use std::{collections::BTreeMap, path::Path, sync::Arc};
use warcset_archive::{Part, Record};
use warcset_captures::{
    Position, Settings,
    read::{Reread, changed},
};
use warcset_store::{Error, Location, Output, Result};
use warcset_tables::{InputRow, RecordRow, Row};

/// Tables, with the archives that they were made from.
pub struct Collection {
    tables: Output,
    inputs: BTreeMap<Arc<str>, InputRow>,
    whereabouts: Whereabouts,
}

impl Collection {
    /// Archives will be sought under `base`, and then where they were scanned.
    pub fn open(tables: Output, base: Option<Location>) -> Result<Self> {
        tables.check_whole()?;
        let mut inputs = BTreeMap::new();
        for stem in tables.stems()? {
            for input in tables.read::<InputRow>(&stem)? {
                let input = input?;
                inputs.insert(input.warc_filename.clone(), input);
            }
        }
        // What is made from no archive would replace what was made from some.
        if inputs.values().all(|input| input.status == Status::Failed.name()) {
            return Err(Error::Usage(format!("{}: no input has been read", tables.location())));
        }
        let base = match base {
            None if tables.is_merged()? => Memory::recall(&tables)?.base,
            given => given,
        };
        let whereabouts = Whereabouts { base, storage: tables.location().storage().clone() };
        Ok(Self { tables, inputs, whereabouts })
    }

    /// Whether a command's argument names tables, and not an archive or a plain file.
    pub fn is_named_by(location: &Location) -> bool {
        match location.path() {
            Some(path) => path.join(InputRow::TABLE).is_dir(),
            None => {
                let name = location.to_string();
                let has_extension = Path::new(&name).extension().is_some();
                (name.ends_with('/') || !has_extension)
                    && Output::existing(location.clone()).is_ok()
            }
        }
    }

    /// The tables.
    pub fn tables(&self) -> &Output {
        &self.tables
    }

    /// The rows of `inputs`, by name.
    pub fn inputs(&self) -> impl Iterator<Item = &InputRow> {
        self.inputs.values()
    }

    /// The row of `inputs` that a `warc_filename` belongs to.
    pub fn input(&self, warc_filename: &str) -> Result<&InputRow> {
        let in_wacz = warc_filename.rmatch_indices('#').map(|(at, _)| &warc_filename[..at]);
        let found =
            [warc_filename].into_iter().chain(in_wacz).find_map(|name| self.inputs.get(name));
        found.ok_or_else(|| {
            Error::NotFound(format!("{}: no input {warc_filename}", self.tables.location()))
        })
    }

    /// The settings that a `warc_filename` was scanned with, less any overrides.
    pub fn settings(&self, warc_filename: &str) -> Result<Settings> {
        self.input(warc_filename).map(settings_of)
    }

    /// Goes through `records`.
    pub(crate) fn each_row(&self, mut visit: impl FnMut(RecordRow) -> Result<()>) -> Result<()> {
        for stem in self.tables.stems()? {
            self.tables.snapshot(&stem)?.rows()?.try_for_each(|row| visit(row?))?;
        }
        Ok(())
    }

    /// Opens the records of a `warc_filename`.
    pub(crate) fn part(&self, warc_filename: &str) -> Result<Part> {
        let input = self.input(warc_filename)?;
        let archive = self.whereabouts.open(input)?;
        part_of(&archive, member_of(warc_filename, input))
            .cloned()
            .map_err(Error::read(warc_filename))
    }

    /// Reads the records of some rows of one `warc_filename`, each position once. `map` runs on the
    /// current rayon pool, and `sink` gets its values in the file's order. An archive that is out
    /// of reach, or has changed, is an [`Error::Read`].
    pub fn read_again<W: Send, T: Send>(
        &self,
        warc_filename: &str,
        wanted: impl IntoIterator<Item = (RecordRow, W)>,
        map: impl Fn(RecordRow, W, &Record) -> T + Sync,
        mut sink: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let part = self.part(warc_filename)?;
        let mut records =
            Reread::new(&part, wanted.into_iter().map(|it| (Position::of(&it.0), it)));
        loop {
            let read = |(row, wanted): (RecordRow, W), record: &Record| {
                is_record_of(&row, record).then(|| map(row, wanted, record)).ok_or_else(changed)
            };
            let batch = records.next_batch(read).map_err(Error::read(warc_filename))?;
            if batch.is_empty() {
                return Ok(());
            }
            batch.into_iter().try_for_each(|it| sink(it.map_err(Error::read(warc_filename))?))?;
        }
    }
}
