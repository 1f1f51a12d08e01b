//! What an earlier export holds, which a new one must not lose for want of a good read.

use super::format::Format;
use flate2::read::MultiGzDecoder;
use serde::Deserialize;
use std::{
    io::{self, BufReader, Read},
    ops::ControlFlow,
    sync::Arc,
};
use warcset_archive::{Archive, Event, Record, writer as warc};
use warcset_store::Location;
use warcset_tables::{Reader, table};

table! {
    /// The one column of an export that is read back.
    #[derive(Deserialize)]
    struct Source as "texts" {
        /// As in `records`.
        warc_filename: Arc<str>,
    }
}

/// Whether the file has a capture whose `warc_filename` passes the test. One that is missing, or is
/// no export, has none.
pub(super) fn holds(
    file: &Location,
    format: Format,
    test: impl Fn(&str) -> bool + Sync,
) -> io::Result<bool> {
    let found = match format {
        Format::Warc | Format::Wet => in_warc(file, test),
        Format::Parquet => file.open().and_then(Reader::new).and_then(|rows| in_rows(rows, test)),
        Format::Jsonl => file.open().and_then(|file| in_json(file, test)),
        Format::JsonlGzip => file.open().and_then(|file| in_json(MultiGzDecoder::new(file), test)),
    };
    use io::ErrorKind::{InvalidData, InvalidInput, NotFound, UnexpectedEof};
    found.or_else(|error| match error.kind() {
        NotFound | InvalidData | InvalidInput | UnexpectedEof => Ok(false),
        _ => Err(error),
    })
}

fn in_warc(file: &Location, test: impl Fn(&str) -> bool + Sync) -> io::Result<bool> {
    let passes = |record: &Record| {
        let name = record.fields().get(warc::SOURCE_FILENAME);
        name.is_some_and(|name| test(&String::from_utf8_lossy(name)))
    };
    let mut is_found = false;
    for part in Archive::open(file.source()?)?.parts() {
        part.read(passes, |event| {
            is_found |= matches!(event, Event::Record { value: true, .. });
            if is_found { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
    }
    Ok(is_found)
}

fn in_json(lines: impl Read, test: impl Fn(&str) -> bool) -> io::Result<bool> {
    let rows = serde_json::Deserializer::from_reader(BufReader::new(lines)).into_iter();
    in_rows(rows.map(|row| Ok(row?)), test)
}

fn in_rows(
    rows: impl Iterator<Item = io::Result<Source>>,
    test: impl Fn(&str) -> bool,
) -> io::Result<bool> {
    for row in rows {
        if test(&row?.warc_filename) {
            return Ok(true);
        }
    }
    Ok(false)
}
