//! The way back from a scan's rows to its archives.

use crate::inputs::Input;
use std::io;
use warcset_archive::{Archive, Part, Record};
use warcset_captures::{Settings, read::url_of};
use warcset_store::{Error, Location, Result, Storage, location::REDACTED};
use warcset_tables::{InputRow, RecordRow};

/// The settings that an input was scanned with, less its overrides, of which only a hash is kept.
pub(crate) fn settings_of(input: &InputRow) -> Settings {
    let settings: Settings = serde_json::from_str(&input.settings).unwrap_or_default();
    Settings { overrides: Default::default(), ..settings }
}

/// Where archives are sought.
#[derive(Clone)]
pub(crate) struct Whereabouts {
    pub base: Option<Location>,
    pub storage: Storage,
}

impl Whereabouts {
    /// Under the base, and then where it was scanned.
    fn candidates(&self, input: &InputRow) -> Vec<Location> {
        let at = |name: &str, base| Location::of_name_in(name.as_ref(), base, &self.storage).ok();
        let scanned = input.location.as_deref().filter(|location| !location.ends_with(REDACTED));
        let by_name = (self.base.is_some() || scanned.is_none())
            .then(|| at(&input.warc_filename, self.base.as_ref()));
        let mut all = Vec::from_iter(
            by_name.flatten().into_iter().chain(scanned.and_then(|it| at(it, None))),
        );
        all.dedup();
        all
    }

    pub fn open(&self, input: &InputRow) -> Result<Archive> {
        let (settings, mut failure) = (settings_of(input), None);
        for location in self.candidates(input) {
            let candidate = Input { name: input.warc_filename.clone(), location };
            match candidate.open(&settings) {
                Ok(archive) => return Ok(archive),
                Err(error) => drop(failure.get_or_insert(Error::read(candidate.location)(error))),
            }
        }
        Err(failure
            .unwrap_or_else(|| Error::read(&input.warc_filename)(io::ErrorKind::NotFound.into())))
    }
}

/// What follows the input's name in a `warc_filename`: nothing, or `#` and a WACZ's member.
pub(crate) fn member_of<'a>(warc_filename: &'a str, input: &InputRow) -> &'a str {
    warc_filename.get(input.warc_filename.len()..).unwrap_or_default()
}

pub(crate) fn part_of<'a>(archive: &'a Archive, member: &str) -> io::Result<&'a Part> {
    let part = archive.parts().iter().find(|part| part.name() == member.strip_prefix('#'));
    part.ok_or_else(warcset_captures::read::changed)
}

/// Whether `record` is still the one that `row` was made from.
pub(crate) fn is_record_of(row: &RecordRow, record: &Record) -> bool {
    let length = record.span().map(|span| span.length.cast_signed());
    url_of(record) == row.url
        // An earlier version could not read every date.
        && (record.timestamp() == row.fetch_time.map(|time| time.0) || row.unreadable_date.is_some())
        && (length == row.warc_record_length || row.warc_record_length.is_none())
}
