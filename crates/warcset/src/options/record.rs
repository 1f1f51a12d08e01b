//! The arguments that name one record, or a plain file.

use super::inputs::RemoteArgs;
use anyhow::Result;
use clap::{ArgGroup, Args};
use jiff::{ToSpan, civil::DateTime, tz::Offset};
use std::{ffi::OsString, io, ops::RangeInclusive, path::Path, sync::Arc};
use warcset_archive::{Archive, FileSource};
use warcset_pipeline::{Error, Selector, Settings, is_archive_name, lookup, read::Capture};
use warcset_study::PlainFile;

/// One record of an archive or a collection, or a plain file.
#[derive(Args)]
#[command(group(ArgGroup::new("record").args(["index", "offset", "url"])))]
pub struct RecordArgs {
    /// An archive or any warc_filename; the tables of a scan or merge; a plain file, or - for stdin
    #[arg(value_name = "SOURCE")]
    archive: OsString,
    /// The record's warc_record_index
    #[arg(long, value_name = "N")]
    index: Option<u64>,
    /// The record's warc_record_offset, which needs no search
    #[arg(long, value_name = "N")]
    offset: Option<u64>,
    /// The latest capture of this URL, or where a plain file is from
    #[arg(long)]
    url: Option<String>,
    /// With --url, the capture nearest to a date: 2004, 2004-05-06, or a prefix of YYYYMMDDhhmmss
    #[arg(long, value_name = "DATE", requires = "url", conflicts_with_all = ["index", "offset"], value_parser = period)]
    at: Option<RangeInclusive<i64>>,
    /// The header that a plain file was served with [default: by its extension, or sniffed]
    #[arg(long, value_name = "TYPE", conflicts_with_all = ["index", "offset", "at"])]
    content_type: Option<String>,
    /// The prefix that a scan left out of the name
    #[arg(long, value_name = "PREFIX")]
    base: Option<OsString>,
    /// Never read the rest of the archive for a referrer or the site's other pages
    #[arg(long)]
    alone: bool,
    #[command(flatten)]
    remote: RemoteArgs,
}

/// What the arguments name.
pub struct Selected {
    /// With its payload, and its record if it has one.
    pub capture: Capture,
    /// Its `warc_filename`, or the plain file's name.
    pub name: String,
    /// Unknown for a record that was reached by a seek.
    pub index: Option<u64>,
}

impl RecordArgs {
    /// The rest of an archive is read only if `needs_context` says so of the lone capture.
    pub fn find(
        &self,
        settings: &Settings,
        needs_context: impl FnOnce(&Capture) -> bool,
    ) -> Result<Selected> {
        let location = self.remote.location(&self.archive)?;
        let usage = |cause: &dyn std::fmt::Display| Error::Usage(format!("{location}: {cause}"));
        let by_position = self.index.map(Selector::Index).or(self.offset.map(Selector::Offset));
        let needs_archive = by_position.is_some() || self.at.is_some();
        if self.archive == "-" {
            if needs_archive {
                return Err(usage(&"stdin is read as a plain file; name an archive").into());
            }
            let file =
                PlainFile::read(io::stdin().lock(), settings).map_err(Error::read("stdin"))?;
            return Ok(self.decide(&file, settings));
        }
        if let Some(path) = location.path().filter(|_| !needs_archive) {
            // With a URL alone, this may be a warc_filename that only --base leads to.
            if self.url.is_none() || self.content_type.is_some() {
                let is_member = self.content_type.is_none() && location.to_string().contains('#');
                path.metadata().map(drop).or_else(|error| {
                    match is_member || self.base.is_some() {
                        true => Ok(()),
                        false => Err(usage(&error)),
                    }
                })?;
            }
            if self.content_type.is_some() || is_plain_file(path) {
                return Ok(self.decide(&PlainFile::open(path, settings)?, settings));
            }
        } else if self.content_type.is_some() {
            return Err(usage(&"--content-type is for a local plain file").into());
        }
        let by_url = self.url.clone().map(|url| Selector::Url(url, self.at.clone()));
        let selector = by_position.or(by_url).ok_or_else(|| usage(&NO_SELECTOR))?;
        let base = self.base.as_ref().map(|base| self.remote.location(base)).transpose()?;
        let find = |alone| -> Result<Selected> {
            let found = lookup(&self.archive, base.as_ref(), &selector, settings, alone)?;
            let capture = found.capture(settings);
            Ok(Selected { capture, name: found.warc_filename, index: found.index })
        };
        let lone = find(true)?;
        if self.alone || !needs_context(&lone.capture) { Ok(lone) } else { find(false) }
    }

    fn decide(&self, file: &PlainFile, settings: &Settings) -> Selected {
        let capture = file.decide(self.url.as_deref(), self.content_type.as_deref(), settings);
        Selected { capture, name: self.archive.to_string_lossy().into(), index: None }
    }
}

const NO_SELECTOR: &str = "name a record with --index, --offset or --url";

/// What is named as an archive is one, however damaged.
fn is_plain_file(path: &Path) -> bool {
    if is_archive_name(&path.to_string_lossy()) || path.is_dir() {
        return false;
    } else if !path.is_file() {
        // A pipe can be read only once.
        return path.exists();
    }
    let archive = FileSource::open(path).and_then(|source| Archive::open(Arc::new(source)));
    archive.is_err_and(|error| error.kind() == io::ErrorKind::InvalidData)
}

/// The period that a prefix of a Wayback timestamp covers, in microseconds.
fn period(digits: &str) -> Result<RangeInclusive<i64>, &'static str> {
    const EXPECTED: &str = "expected YYYYMMDDhhmmss or a prefix of it";
    if !(1..=14).contains(&digits.len()) || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(EXPECTED);
    }
    let fields = |filler: &str| {
        let padded = digits.to_owned() + &filler.repeat(14 - digits.len());
        [0..4, 4..6, 6..8, 8..10, 10..12, 12..14]
            .map(|range| padded[range].parse::<i16>().unwrap_or(0))
    };
    let [year, month, day, hour, minute, second] = fields("0");
    let first = DateTime::new(
        year,
        month.max(1) as i8,
        day.max(1) as i8,
        hour as i8,
        minute as i8,
        second as i8,
        0,
    );
    let [year, month, day, hour, minute, second] = fields("9");
    let last = jiff::civil::Date::new(year.min(9998), month.min(12) as i8, 1).and_then(|date| {
        let date = date.checked_add((day.min(date.days_in_month().into()) - 1).days())?;
        Ok(date.at(hour.min(23) as i8, minute.min(59) as i8, second.min(59) as i8, 999_999_000))
    });
    let micros = |time: Result<DateTime, jiff::Error>| {
        Some(Offset::UTC.to_timestamp(time.ok()?).ok()?.as_microsecond())
    };
    micros(first)
        .zip(micros(last))
        .map(|(first, last)| first..=last)
        .filter(|period| !period.is_empty())
        .ok_or(EXPECTED)
}
