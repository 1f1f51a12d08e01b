//! One input's files while they are written.

use super::summary::Summary;
use crate::inputs::{Outcome, Status};
use std::{io, sync::Arc};
use tempfile::NamedTempFile;
use warcset_captures::{Settings, context::Rows, read::SettledRows};
use warcset_store::{Output, Result, identity::Digest, output::Staged};
use warcset_tables::{Layout, ProblemRow, RecordRow, Stats, StatsRow, TextRow, Writer};

pub(super) struct Tables {
    records: Writer<RecordRow, NamedTempFile>,
    stats: Writer<StatsRow, NamedTempFile>,
    problems: Writer<ProblemRow, NamedTempFile>,
    text: Option<Writer<TextRow, NamedTempFile>>,
    groups: Stats,
    pub digest: Digest,
    pub counts: Summary,
    pub outcome: Outcome,
}

impl Tables {
    pub fn new(output: &Output, name: &str, settings: &Settings) -> Result<Self> {
        Ok(Self {
            records: output.writer(Layout::Scan)?,
            stats: output.writer(Layout::Scan)?,
            problems: output.writer(Layout::Scan)?,
            text: settings.text.map(|_| output.writer(Layout::Scan)).transpose()?,
            groups: Stats::default(),
            digest: Digest::default(),
            counts: Summary::default(),
            outcome: Outcome {
                warc_filename: name.to_owned(),
                status: Status::Complete,
                problems: 0,
                message: None,
            },
        })
    }

    pub fn capture(&mut self, row: &RecordRow, text: Option<&TextRow>) -> io::Result<()> {
        self.groups.add(row);
        self.digest.add(row);
        if self.groups.is_full() {
            self.write_stats()?;
        }
        if let (Some(writer), Some(text)) = (&mut self.text, text) {
            writer.append(text)?;
        }
        self.records.append(row)
    }

    pub fn rows(&mut self, rows: Rows) -> io::Result<()> {
        let SettledRows { batch, counts, digest } = match rows {
            Rows::Settled(rows) => *rows,
            Rows::One(row) => return self.capture(&row, None),
        };
        self.digest.merge(digest);
        for count in &counts {
            self.groups.add_count(count);
            if self.groups.is_full() {
                self.write_stats()?;
            }
        }
        self.records.extend(&batch)
    }

    fn write_stats(&mut self) -> io::Result<()> {
        self.groups.drain().iter().try_for_each(|row| {
            self.counts.count(row);
            self.stats.append(row)
        })
    }

    pub fn problem(
        &mut self,
        name: Arc<str>,
        kind: &'static str,
        message: String,
        (start, length): (u64, u64),
    ) -> io::Result<()> {
        self.outcome.status = Status::Damaged;
        self.outcome.problems += 1;
        self.outcome.message.get_or_insert_with(|| message.clone());
        let mut row = ProblemRow::default();
        (row.warc_filename, row.kind, row.message) = (name, kind.into(), message.into());
        (row.start_offset, row.skipped_bytes) = (start as i64, length as i64);
        self.problems.push(row)
    }

    pub fn finish(mut self, output: &Output) -> Result<(Vec<Staged>, Outcome, Summary)> {
        self.write_stats().map_err(output.error())?;
        let mut files = vec![
            output.finish(self.records)?,
            output.finish(self.stats)?,
            output.finish(self.problems)?,
        ];
        files.extend(self.text.map(|text| output.finish(text)).transpose()?);
        Ok((files, self.outcome, self.counts))
    }
}
