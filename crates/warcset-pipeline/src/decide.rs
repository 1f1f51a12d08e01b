//! The callbacks that release 0.1.0 offered, on top of the two phases.
#![allow(deprecated)]

use crate::{
    Result, Settings,
    read::{self, Captures, Decided, Keep, Mapped, map_in_order},
};
use std::sync::Arc;
use warcset_archive::{Archive, Damage};
use warcset_tables::RecordRow;

/// A capture's final row, and what the caller derived from it.
#[derive(Debug)]
#[non_exhaustive]
#[deprecated = "use `read::Capture`"]
pub struct Capture<T> {
    /// Its row of `records`.
    pub row: RecordRow,
    /// `None` if the row was not wanted.
    pub value: Option<T>,
}

/// What [`decide`] reports.
#[derive(Debug)]
#[non_exhaustive]
#[deprecated = "use `read::Item`"]
pub enum Found<T> {
    /// A capture. Their order is the same for any number of threads, but is not the file's.
    Capture(Box<Capture<T>>),
    /// Damage, with the `warc_filename` that it is in.
    Damage(Arc<str>, Damage),
    /// This many more bytes of the input have been read.
    Progress(u64),
}

/// Decides every capture of an archive on the current rayon pool, and gives the number of records.
///
/// `derive` runs on any thread, for the rows that `wants` accepts, and sees the answer that the
/// row has.
#[deprecated = "use `read::Captures::resolved`"]
pub fn decide<T: Send>(
    archive: &Archive,
    name: &str,
    settings: &Settings,
    wants: impl Fn(&RecordRow) -> bool + Sync,
    derive: impl Fn(&Decided) -> T + Sync,
    mut sink: impl FnMut(Found<T>) -> Result<()> + Send,
) -> Result<u64> {
    let map = |capture: read::Capture| {
        let row = capture.to_row();
        let record = capture.record().filter(|_| wants(&row));
        let value = record.map(|record| Decided::with(record, &capture.context, settings, &derive));
        Box::new(Capture { row, value })
    };
    let mut resolved = Captures::new(archive, name, settings, Keep::Records).resolved();
    for item in map_in_order(&mut resolved, map) {
        sink(match item? {
            Mapped::Capture(capture) => Found::Capture(capture),
            Mapped::Damage(name, damage) => Found::Damage(name, damage),
            Mapped::Progress(bytes) => Found::Progress(bytes),
        })?;
    }
    Ok(resolved.records())
}
