//! Carries an export out: to stdout, to one file, or to one file for each input.

use super::{
    conversion, earlier,
    format::{Encoded, Format, FormatWriter},
    request::{Export, Summary},
    source::Source,
    staged::Staged,
};
use crate::inputs::{Input, Observer, Outcome, is_within};
use std::{
    io::{self, BufWriter, Write},
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};
use warcset_archive::Oddity;
use warcset_captures::{Settings, read::Capture};
use warcset_store::{Error, Location, Result, file::Guard};
use warcset_tables::RecordRow;

pub(super) struct Exporter<'a> {
    pub export: &'a Export<'a>,
    pub format: Format,
    pub guard: Guard,
    pub inputs: &'a [Input],
    pub settings: Settings,
    pub observer: &'a dyn Observer,
}

/// What becomes of a capture.
enum Fate {
    NotText,
    FilteredOut,
    Undecodable,
    Exported { encoded: io::Result<Encoded>, is_cut: bool, is_unsure: bool },
}

impl Exporter<'_> {
    pub fn to_stdout(&self, sources: &[Source]) -> Result<Summary> {
        const NAME: &str = "stdout";
        let stdout = BufWriter::new(io::stdout());
        let mut writer = self.start(stdout).map_err(Error::output(NAME))?;
        let mut summary = Summary::default();
        for source in sources {
            summary.add(self.copy(source, &mut writer, NAME)?.0);
        }
        writer.finish().and_then(|mut stdout| stdout.flush()).map_err(Error::output(NAME))?;
        Ok(summary)
    }

    pub fn to_file(&self, sources: &[Source], file: &Location) -> Result<Summary> {
        let (mut writer, name) = (self.stage(file)?, file.to_string());
        let (mut summary, mut unread) = (Summary::default(), Vec::new());
        for source in sources {
            let (one, _) = self.copy(source, &mut writer, &name)?;
            let is_unread = |trouble: &Outcome| trouble.is_failure() || one.exported == 0;
            unread.extend(one.troubled.iter().any(is_unread).then_some(source.name()));
            summary.add(one);
        }
        let is_empty = summary.exported == 0;
        let would_be_lost =
            |source: &str| is_empty || unread.iter().any(|input| is_within(source, input));
        if (is_empty || !unread.is_empty()) && self.holds(file, would_be_lost)? {
            return Ok(Summary { kept: vec![name], ..summary.unwritten() });
        } else if is_empty && !unread.is_empty() {
            return Ok(summary);
        }
        writer.finish().and_then(|it| it.commit(file, None)).map_err(Error::output(file))?;
        Ok(Summary { files: 1, ..summary })
    }

    pub fn stage(&self, file: &Location) -> Result<FormatWriter<Staged>> {
        let staged = Staged::create(file, &self.guard, self.inputs)?;
        self.start(staged).map_err(Error::output(file))
    }

    /// Readers of WET expect a warcinfo first.
    fn start<W: Write + Send>(&self, output: W) -> io::Result<FormatWriter<W>> {
        let mut writer = FormatWriter::new(self.format, output)?;
        if self.format == Format::Wet {
            writer.push(Encoded::Bytes(conversion::warcinfo("wet")?))?;
        }
        Ok(writer)
    }

    pub fn holds(&self, file: &Location, test: impl Fn(&str) -> bool + Sync) -> Result<bool> {
        earlier::holds(file, self.format, test).map_err(Error::output(file))
    }

    /// Writes one input's text, and counts its whole captures.
    pub fn copy<W: Write + Send>(
        &self,
        source: &Source,
        writer: &mut FormatWriter<W>,
        output: &str,
    ) -> Result<(Summary, u64)> {
        let mut summary = Summary::default();
        let take = |outcome| {
            match outcome {
                Fate::NotText => {}
                Fate::FilteredOut => summary.filtered_out += 1,
                Fate::Undecodable => summary.undecodable += 1,
                Fate::Exported { encoded, is_cut, is_unsure } => {
                    encoded.and_then(|it| writer.push(it)).map_err(Error::output(output))?;
                    summary.exported += 1;
                    summary.over_limit += u64::from(is_cut);
                    summary.unsure_repairs += u64::from(is_unsure);
                }
            }
            Ok(())
        };
        let captures = AtomicU64::new(0);
        let outcome = |capture: &Capture, row| {
            captures.fetch_add(u64::from(!capture.has(Oddity::RecordDamaged)), Relaxed);
            self.fate(capture, row)
        };
        let trouble = source.read(&self.settings, self.observer, outcome, take)?;
        summary.troubled.extend(trouble);
        Ok((summary, captures.into_inner()))
    }

    fn fate(&self, capture: &Capture, row: Option<RecordRow>) -> Fate {
        let Some((text, row)) = capture.text().zip(row) else { return Fate::NotText };
        if !self.export.filter.accepts(&row, self.format == Format::Wet) {
            return Fate::FilteredOut;
        }
        let is_cut = capture.has(Oddity::PayloadOverLimit);
        // The analysis has looked at the text already, and says whether a repair would change it.
        let is_due = self.export.repair && !text.repair.is_empty();
        let least = self.export.min_repair_confidence;
        let is_unsure = is_due && text.repair_confidence.is_some_and(|own| own < least);
        let encoded = self.format.encode(capture, row, is_due && !is_unsure);
        encoded.map_or(Fate::Undecodable, |encoded| Fate::Exported { encoded, is_cut, is_unsure })
    }
}
