//! Carries the `text` table into a merge, and keeps it true.

use super::{
    catalog::{Catalog, RecordId},
    filter::Filter,
    settings::Shard,
};
use crate::find::scanned::settings_of;
use serde::{Deserialize, Serialize};
use std::io;
use warcset_captures::address::Address;
use warcset_store::{
    Error, Result,
    sorter::{Budget, Sorter},
};
use warcset_tables::{RecordRow, TextRow};

/// What becomes of one record's text. They are applied in this order.
#[derive(Serialize, Deserialize)]
enum Step {
    Replace(TextRow),
    Scanned(TextRow),
    /// For a revisit: its row, less the text.
    Copy(TextRow),
}

pub(super) struct Texts {
    steps: Sorter<(RecordId, u8), Step>,
    /// The records that have a step.
    records: Filter,
}

pub(super) fn has_text(catalog: &Catalog, input: u32) -> bool {
    settings_of(catalog.input(input)).text.is_some()
}

fn text_row(row: &RecordRow, text: String) -> TextRow {
    let mut new = TextRow::default();
    (new.warc_filename, new.warc_record_index) = (row.warc_filename.clone(), row.warc_record_index);
    (new.url, new.fetch_time, new.text) = (row.url.clone(), row.fetch_time, text.into());
    new
}

impl Texts {
    pub fn new(budget: &Budget) -> Self {
        Self { steps: Sorter::new(budget), records: Filter::new() }
    }

    pub fn replace(&mut self, id: &RecordId, row: &RecordRow, text: String) -> io::Result<()> {
        self.records.insert(id.hash());
        self.steps.push((id.clone(), 0), &Step::Replace(text_row(row, text)))
    }

    pub fn copy(&mut self, original: &RecordId, revisit: &RecordRow) -> io::Result<()> {
        self.records.insert(original.hash());
        self.steps.push((original.clone(), 2), &Step::Copy(text_row(revisit, String::new())))
    }

    /// Texts are large and no query asks them for a site, so most pass straight through, unsorted.
    pub fn write(
        mut self,
        catalog: &Catalog,
        shard: Shard,
        error: impl Fn(io::Error) -> Error,
        mut write: impl FnMut(&TextRow) -> io::Result<()>,
    ) -> Result<()> {
        let is_in_shard = |row: &TextRow| {
            shard == Shard::WHOLE || {
                let address = row.url.as_deref().and_then(Address::parse);
                shard.has_site(address.as_ref().and_then(Address::site))
            }
        };
        for (input, scanned) in catalog.iter().filter(|(input, _)| has_text(catalog, *input)) {
            for row in
                scanned.rows::<TextRow>()?.filter(|row| row.as_ref().map_or(true, is_in_shard))
            {
                let row = row?;
                let id = catalog.id(input, &row.warc_filename, row.warc_record_index);
                match self.records.may_hold(id.hash()) {
                    true => self.steps.push((id, 1), &Step::Scanned(row)),
                    false => write(&row),
                }
                .map_err(&error)?;
            }
        }
        self.apply(write).map_err(error)
    }

    fn apply(self, mut write: impl FnMut(&TextRow) -> io::Result<()>) -> io::Result<()> {
        let steps = self.steps.finish()?;
        let (mut steps, mut current) = (steps.cursor()?, None::<(RecordId, TextRow)>);
        while let Some(((id, _), step)) = steps.pop()? {
            match (step, current.as_mut().filter(|current| current.0 == id)) {
                (Step::Replace(row) | Step::Scanned(row), None) => {
                    write(&row)?;
                    current = Some((id, row));
                }
                (Step::Copy(mut row), Some((_, original))) => {
                    std::mem::swap(&mut row.text, &mut original.text);
                    write(&row)?;
                    original.text = row.text;
                }
                _ => {}
            }
        }
        Ok(())
    }
}
