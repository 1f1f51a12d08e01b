//! Where an export's captures come from: an archive, decided as it is read, or tables.

use crate::{
    find::Collection,
    inputs::{Input, Observer, Outcome, Status, read},
};
use std::{cell::RefCell, io, sync::Arc};
use twox_hash::XxHash3_64;
use warcset_captures::{
    Settings,
    context::originals::is_revisit,
    read::{Capture, Keep},
};
use warcset_store::{
    Error, Result,
    sorter::{Budget, Cursor, Sorted, Sorter},
};
use warcset_tables::{InputRow, RecordRow};

/// How many rows wait to be read, so that each archive is opened for many of them.
const BATCH: usize = 8 << 10;
const SORT_BYTES: usize = 64 << 20;

/// A row's input, `warc_filename` and index.
type Order = (Arc<str>, Arc<str>, i64);
pub(super) type Rows<'a> = RefCell<Cursor<'a, Order, RecordRow>>;

pub(super) enum Source<'a> {
    Archive(&'a Input),
    /// The inputs of tables share their rows, and so are read in the order of their names.
    Tables(&'a Collection, &'a InputRow, &'a Rows<'a>),
}

pub(super) fn sorting(error: io::Error) -> Error {
    Error::output(std::env::temp_dir().display())(error)
}

/// The rows with a text of their own, in the order of their archives. A merge has them by site.
pub(super) fn sorted_rows(collection: &Collection) -> Result<Sorted<Order, RecordRow>> {
    let mut rows = Sorter::new(&Budget { bytes: SORT_BYTES, folder: std::env::temp_dir() });
    collection.each_row(|row| {
        if row.charset.is_none() || is_revisit(&row) {
            return Ok(());
        }
        let input = collection.input(&row.warc_filename)?.warc_filename.clone();
        rows.push((input, row.warc_filename.clone(), row.warc_record_index), &row).map_err(sorting)
    })?;
    rows.finish().map_err(sorting)
}

/// The next row of an input, once those of earlier ones are passed.
fn next(rows: &Rows, input: &str, is_wanted: impl Fn(&Order) -> bool) -> Result<Option<RecordRow>> {
    let mut rows = rows.borrow_mut();
    while rows.pop_if(|order| *order.0 < *input).map_err(sorting)?.is_some() {}
    let found = rows.pop_if(|order| *order.0 == *input && is_wanted(order));
    Ok(found.map_err(sorting)?.map(|it| it.1))
}

/// A hash of an input's rows.
pub(super) fn answers(rows: &Rows, input: &str) -> Result<u64> {
    let mut hash = 0;
    while let Some(row) = next(rows, input, |_| true)? {
        let bytes = postcard::to_stdvec(&row).map_err(io::Error::other).map_err(sorting)?;
        hash = XxHash3_64::oneshot_with_seed(hash, &bytes);
    }
    Ok(hash)
}

/// The tables' row, unless a curator's rule that they lack has changed the answer.
fn row_of(capture: &Capture, tabled: RecordRow) -> RecordRow {
    let own = capture.to_row();
    if own.charset != tabled.charset {
        return own;
    }
    let mut flags = tabled.flags;
    flags.extend(Vec::from_iter(own.flags.into_iter().filter(|flag| !flags.contains(flag))));
    RecordRow {
        flags,
        role: own.role,
        repair: own.repair,
        repair_confidence: own.repair_confidence,
        text_language: tabled.text_language.or(own.text_language),
        ..tabled
    }
}

impl Source<'_> {
    pub fn name(&self) -> &str {
        match self {
            Self::Archive(input) => &input.name,
            Self::Tables(_, input, _) => &input.warc_filename,
        }
    }

    /// `map` gets each capture on any thread, with its row if it is text, and `sink` the results in
    /// the archive's order. With tables, only the overrides, language and repair of `given` count.
    pub fn read<T: Send>(
        &self,
        given: &Settings,
        observer: &dyn Observer,
        map: impl Fn(&Capture, Option<RecordRow>) -> T + Sync,
        mut sink: impl FnMut(T) -> Result<()>,
    ) -> Result<Option<Outcome>> {
        let (collection, input, rows) = match *self {
            Self::Tables(collection, input, rows) => (collection, input, rows),
            Self::Archive(input) => {
                let map = |it: Capture| map(&it, it.text().map(|_| it.to_row()));
                return read(input, given, Keep::Texts, observer, map, sink);
            }
        };
        let name = self.name();
        let mut settings = collection.settings(name)?;
        settings.overrides = given.overrides.clone();
        settings.charset.repair = given.charset.repair;
        settings.charset.language |= given.charset.language;
        while let Some(first) = next(rows, name, |_| true)? {
            let (part, mut batch) = (first.warc_filename.clone(), vec![(first, ())]);
            while batch.len() < BATCH
                && let Some(row) = next(rows, name, |order| order.1 == part)?
            {
                batch.push((row, ()));
            }
            let read = collection.read_again(
                &part,
                batch,
                |row, (), record| {
                    let capture = Capture::of_row(record, &row, &settings);
                    map(&capture, Some(row_of(&capture, row)))
                },
                &mut sink,
            );
            match read {
                Err(Error::Read(_, cause)) => return Ok(Some(Outcome::failed(name, cause))),
                read => read?,
            }
        }
        observer.advance(input.size_bytes.unwrap_or(0).cast_unsigned());
        let has_failed = input.status == Status::Failed.name();
        Ok(has_failed.then(|| Outcome::failed(name, "the scan could not read it")))
    }
}
