//! The arguments that name one record.

use super::inputs::RemoteArgs;
use clap::{ArgGroup, Args};
use jiff::{ToSpan, civil::DateTime, tz::Offset};
use std::{ffi::OsString, ops::RangeInclusive};
use warcset_pipeline::{Error, Location, Lookup, Selector, Settings, lookup};

/// One record of one archive.
#[derive(Args)]
#[command(group(ArgGroup::new("record").args(["index", "offset", "url"])))]
pub struct RecordArgs {
    /// An archive, or any warc_filename
    pub archive: OsString,
    /// The record's warc_record_index
    #[arg(long, value_name = "N")]
    pub index: Option<u64>,
    /// The record's warc_record_offset, which needs no search
    #[arg(long, value_name = "N")]
    pub offset: Option<u64>,
    /// The latest capture of this URL
    #[arg(long)]
    pub url: Option<String>,
    /// With --url, the capture nearest to YYYYMMDDhhmmss or a prefix of it
    #[arg(long, value_name = "TIMESTAMP", requires = "url", conflicts_with_all = ["index", "offset"], value_parser = period)]
    at: Option<RangeInclusive<i64>>,
    /// The prefix that a scan left out of the name
    #[arg(long, value_name = "PREFIX")]
    base: Option<OsString>,
    /// Never read the rest of the archive for a referrer or the site's other pages
    #[arg(long)]
    alone: bool,
    #[command(flatten)]
    remote: RemoteArgs,
}

impl RecordArgs {
    /// With `needs_answer` false, the rest of the archive is not read.
    pub fn find(&self, settings: &Settings, needs_answer: bool) -> Result<Lookup, Error> {
        self.remote.apply();
        let by_url = self.url.clone().map(|url| Selector::Url(url, self.at.clone()));
        let selector =
            self.index.map(Selector::Index).or(self.offset.map(Selector::Offset)).or(by_url);
        let selector = selector
            .ok_or_else(|| Error::Usage("name a record with --index, --offset or --url".into()))?;
        let base = self.base.as_ref().map(Location::new).transpose()?;
        lookup(&self.archive, base.as_ref(), &selector, settings, self.alone || !needs_answer)
    }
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
