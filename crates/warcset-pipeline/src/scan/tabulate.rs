//! Scans one input into its four files.

use crate::{
    Error, Found, Input, Outcome, Output, Result, Settings, Status, Summary, VERSION, decide,
};
use std::{
    collections::HashMap,
    io,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    time::Instant,
};
use tempfile::NamedTempFile;
use warcset_archive::DamageKind;
use warcset_tables::{
    InputRow, ProblemRow, RecordRow, SCHEMA_VERSION, StatsRow, Timestamp, Writer,
};

/// Counts add up, so beyond this many keys they are written out and begun again.
const MOST_KEYS: usize = 50_000;
const NOT_AN_ARCHIVE: &str = "not_an_archive";
const UNREADABLE: &str = "unreadable";

/// Each value of `problems.kind`, with its meaning.
pub fn problem_kinds() -> impl Iterator<Item = (&'static str, &'static str)> {
    DamageKind::ALL.iter().map(|kind| (kind.name(), kind.description())).chain([
        (NOT_AN_ARCHIVE, "The file is empty or holds no record. The input is `failed`."),
        (UNREADABLE, "The file could not be opened or read to its end. The input is `failed`."),
    ])
}

struct Tables<'a> {
    output: &'a Output,
    records: Writer<RecordRow, NamedTempFile>,
    stats: Writer<StatsRow, NamedTempFile>,
    problems: Writer<ProblemRow, NamedTempFile>,
    /// Keys, with their three sums.
    groups: HashMap<StatsRow, [i64; 3], ahash::RandomState>,
    counts: Summary,
    outcome: Outcome,
}

impl<'a> Tables<'a> {
    fn new(output: &'a Output, name: &str) -> Result<Self> {
        let stem = Output::stem(name);
        Ok(Self {
            output,
            records: output.writer(&stem)?,
            stats: output.writer(&stem)?,
            problems: output.writer(&stem)?,
            groups: HashMap::default(),
            counts: Summary::default(),
            outcome: Outcome {
                warc_filename: name.to_owned(),
                status: Status::Complete,
                problems: 0,
                message: None,
            },
        })
    }

    fn capture(&mut self, row: RecordRow) -> io::Result<()> {
        let mut key = StatsRow::default();
        key.warc_filename = row.warc_filename.clone();
        key.url_host_tld = row.url_host_tld.clone();
        key.content_kind = row.content_kind.clone();
        key.verdict = row.verdict.clone();
        key.charset = row.charset.clone();
        key.charset_source = row.charset_source.clone();
        key.browser_charset = row.browser_charset.clone();
        key.browser_source = row.browser_source.clone();
        key.detected_charset = row.detected_charset.clone();
        let time = row.fetch_time.and_then(|time| jiff::Timestamp::from_microsecond(time.0).ok());
        key.fetch_year = time.map(|time| jiff::tz::Offset::UTC.to_datetime(time).year());
        let sums = self.groups.entry(key).or_default();
        sums[0] += 1;
        sums[1] += row.payload_bytes.unwrap_or(0);
        sums[2] += i64::from(row.decode_errors > Some(0));
        if self.groups.len() >= MOST_KEYS {
            self.write_stats()?;
        }
        self.records.push(row)
    }

    fn write_stats(&mut self) -> io::Result<()> {
        let mut groups: Vec<_> = self.groups.drain().collect();
        groups.sort_unstable();
        groups.into_iter().try_for_each(|(mut row, sums)| {
            [row.captures, row.payload_bytes, row.captures_with_errors] = sums;
            self.counts.count(&row);
            self.stats.push(row)
        })
    }

    fn problem(
        &mut self,
        name: Arc<str>,
        kind: &'static str,
        message: String,
        stretch: (u64, u64),
    ) -> io::Result<()> {
        self.outcome.status = Status::Damaged;
        self.outcome.problems += 1;
        self.outcome.message.get_or_insert_with(|| message.clone());
        let mut row = ProblemRow::default();
        (row.warc_filename, row.kind, row.message) = (name, kind.into(), message.into());
        (row.start_offset, row.skipped_bytes) = (stretch.0 as i64, stretch.1 as i64);
        self.problems.push(row)
    }

    fn commit(mut self, mut mark: InputRow, started: Instant) -> Result<(Outcome, Summary)> {
        let output = self.output;
        self.write_stats().map_err(output.error())?;
        let files = vec![
            output.finish(self.records)?,
            output.finish(self.stats)?,
            output.finish(self.problems)?,
        ];
        mark.status = self.outcome.status.name().into();
        (mark.records, mark.captures) = (self.counts.records as i64, self.counts.captures as i64);
        mark.finished_at = Timestamp(jiff::Timestamp::now().as_microsecond());
        mark.seconds = started.elapsed().as_secs_f64();
        output.commit(files, mark)?;
        Ok((self.outcome, self.counts))
    }
}

/// Only a fault of the output is an error. One of the input is written down.
pub(crate) fn tabulate(
    input: &Input,
    output: &Output,
    settings: &Settings,
    progress: &mut (dyn FnMut(u64) + Send),
) -> Result<(Outcome, Summary)> {
    let started = Instant::now();
    let mut mark = InputRow::default();
    mark.warc_filename = input.name.clone();
    mark.location = Some(input.location.absolute().into());
    mark.settings = serde_json::to_string(settings).unwrap_or_default().into();
    (mark.tool_version, mark.schema_version) = (VERSION.into(), SCHEMA_VERSION);

    let mut tables = Tables::new(output, &input.name)?;
    let read = AssertUnwindSafe(|| read(input, settings, &mut tables, &mut mark, progress));
    let bug =
        |_| Err(Error::read(&input.name)(io::Error::other("an internal error; please report it")));
    match catch_unwind(read).unwrap_or_else(bug) {
        Ok(()) => tables.commit(mark, started),
        // A disk that is away for a night must not cost the tables that were made from it.
        Err(Error::Read(_, error)) if mark.fingerprint.is_none() && was_done(input, output) => {
            let message = Some(format!("{error}; its earlier tables are kept"));
            let outcome =
                Outcome { status: Status::Failed, problems: 0, message, ..tables.outcome };
            Ok((outcome, Summary::default()))
        }
        Err(Error::Read(_, error)) => {
            // The rows so far would pass for the whole input's, so they go.
            tables = Tables::new(output, &input.name)?;
            let kind = if error.kind() == io::ErrorKind::InvalidData {
                NOT_AN_ARCHIVE
            } else {
                UNREADABLE
            };
            let whole = (0, mark.size_bytes.unwrap_or(0) as u64);
            tables
                .problem(input.name.clone(), kind, error.to_string(), whole)
                .map_err(output.error())?;
            tables.outcome.status = Status::Failed;
            tables.commit(mark, started)
        }
        Err(error) => Err(error),
    }
}

fn was_done(input: &Input, output: &Output) -> bool {
    output.mark(&Output::stem(&input.name)).is_some_and(|mark| mark.status != Status::Failed.name())
}

fn read(
    input: &Input,
    settings: &Settings,
    tables: &mut Tables,
    mark: &mut InputRow,
    progress: &mut (dyn FnMut(u64) + Send),
) -> Result<()> {
    // Taken first, so that a file which grows meanwhile is done again by the next run.
    let (size, fingerprint) = input.location.stat().map_err(Error::read(&input.name))?;
    (mark.size_bytes, mark.fingerprint) = (Some(size as i64), Some(fingerprint.into()));
    let archive = input.open(settings).map_err(Error::read(&input.name))?;
    mark.format = Some(archive.format().into());
    let output = tables.output;
    let sink = |found| {
        let written = match found {
            Found::Capture(capture) => tables.capture(capture.row),
            Found::Damage(name, damage) => tables.problem(
                name,
                damage.kind.name(),
                damage.message,
                (damage.offset, damage.length),
            ),
            Found::Progress(bytes) => {
                progress(bytes);
                Ok(())
            }
        };
        written.map_err(output.error())
    };
    tables.counts.records = decide(&archive, &input.name, settings, |_| false, |_| (), sink)?;
    tables.counts.bytes = size;
    Ok(())
}
