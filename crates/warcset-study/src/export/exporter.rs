//! Carries an export out: to stdout, to one file, or to one file for each input.

use super::{
    conversion, earlier,
    format::{Encoded, Format, FormatWriter},
    request::{Export, Summary},
    staged::{self, Staged},
};
use crate::{
    Trouble,
    file::Guard,
    inputs::{is_within, read},
};
use std::io::{self, BufWriter, Write};
use warcset_archive::Oddity;
use warcset_pipeline::{
    Error, Input, Location, Observer, Output, Result, Settings,
    read::{Capture, Keep},
};

pub(super) struct Exporter<'a> {
    pub export: &'a Export<'a>,
    pub format: Format,
    pub guard: Guard,
    pub inputs: &'a [Input],
    pub settings: Settings,
    pub observer: &'a dyn Observer,
}

/// What becomes of a capture.
enum Outcome {
    NotText,
    FilteredOut,
    Undecodable,
    Exported { encoded: io::Result<Encoded>, is_cut: bool },
}

impl Exporter<'_> {
    pub fn to_stdout(&self) -> Result<Summary> {
        const NAME: &str = "stdout";
        let stdout = BufWriter::new(io::stdout());
        let mut writer = FormatWriter::new(self.format, stdout).map_err(Error::output(NAME))?;
        let mut summary = Summary::default();
        for input in self.inputs {
            summary.add(self.copy(input, &mut writer, NAME)?);
        }
        writer.finish().and_then(|mut stdout| stdout.flush()).map_err(Error::output(NAME))?;
        Ok(summary)
    }

    pub fn to_file(&self, file: &Location) -> Result<Summary> {
        let (mut writer, name) = (self.stage(file)?, file.to_string());
        let (mut summary, mut unread) = (Summary::default(), Vec::new());
        for input in self.inputs {
            let one = self.copy(input, &mut writer, &name)?;
            let is_unread = |trouble: &Trouble| trouble.is_failure() || one.exported == 0;
            unread.extend(one.troubled.iter().any(is_unread).then_some(&*input.name));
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

    pub fn to_folder(&self, folder: &Location) -> Result<Summary> {
        let name = |input: &Input| {
            folder.join(&format!("{}.{}", Output::stem(&input.name), self.format.extension()))
        };
        let files: Vec<Location> = self.inputs.iter().map(name).collect::<Result<_>>()?;
        // A folder inside the crawl's would have its own files exported by the next run.
        for path in files.iter().filter_map(Location::path).filter(|it| self.guard.is_input(it)) {
            self.guard.check(path)?;
        }
        let settings = serde_json::to_string(&self.settings).unwrap_or_default();
        let options =
            format!("{settings}\n{}\n{}", self.export.repair, self.export.filter.describe());
        let mut summary = Summary::default();
        for (input, file) in self.inputs.iter().zip(&files) {
            // An input that cannot be looked at fails when it is read, with its cause.
            let (size, fingerprint) = input.location.stat().unwrap_or_default();
            let label = staged::label(&format!("{fingerprint}\n{options}"));
            if !self.export.force && staged::has_label(file, &label)? {
                self.observer.advance(size);
                summary.skipped_inputs += 1;
            } else {
                summary.add(self.to_own_file(input, file, &label)?);
            }
        }
        Ok(summary)
    }

    fn to_own_file(&self, input: &Input, file: &Location, label: &str) -> Result<Summary> {
        let (mut writer, name) = (self.stage(file)?, file.to_string());
        let summary = self.copy(input, &mut writer, &name)?;
        let has_failed = summary.troubled.iter().any(Trouble::is_failure);
        // A new filter may rightly leave nothing of a whole input.
        let is_filtered = summary.filtered_out > 0 && summary.troubled.is_empty();
        if (has_failed || (summary.exported == 0 && !is_filtered)) && self.holds(file, |_| true)? {
            return Ok(Summary { kept: vec![name], ..summary.unwritten() });
        } else if has_failed {
            return Ok(summary.unwritten());
        }
        let commit = || {
            if summary.exported == 0 && self.format == Format::Warc {
                writer.push(Encoded::Bytes(conversion::warcinfo(&input.name)?))?;
            }
            writer.finish()?.commit(file, Some(label))
        };
        commit().map_err(Error::output(file))?;
        Ok(Summary { files: 1, ..summary })
    }

    fn stage(&self, file: &Location) -> Result<FormatWriter<Staged>> {
        let staged = Staged::create(file, &self.guard, self.inputs)?;
        FormatWriter::new(self.format, staged).map_err(Error::output(file))
    }

    fn holds(&self, file: &Location, test: impl Fn(&str) -> bool + Sync) -> Result<bool> {
        earlier::holds(file, self.format, test).map_err(Error::output(file))
    }

    /// Writes one input's text.
    fn copy<W: Write + Send>(
        &self,
        input: &Input,
        writer: &mut FormatWriter<W>,
        output: &str,
    ) -> Result<Summary> {
        let mut summary = Summary::default();
        let take = |outcome| {
            match outcome {
                Outcome::NotText => {}
                Outcome::FilteredOut => summary.filtered_out += 1,
                Outcome::Undecodable => summary.undecodable += 1,
                Outcome::Exported { encoded, is_cut } => {
                    encoded.and_then(|it| writer.push(it)).map_err(Error::output(output))?;
                    summary.exported += 1;
                    summary.over_limit += u64::from(is_cut);
                }
            }
            Ok(())
        };
        let outcome = |capture: Capture| self.outcome(&capture);
        let trouble = read(input, &self.settings, Keep::Texts, self.observer, outcome, take)?;
        summary.troubled.extend(trouble);
        Ok(summary)
    }

    fn outcome(&self, capture: &Capture) -> Outcome {
        if capture.text().is_none() {
            return Outcome::NotText;
        } else if !self.export.filter.accepts(capture) {
            return Outcome::FilteredOut;
        }
        let is_cut = capture.has(Oddity::PayloadOverLimit);
        let encoded = self.format.encode(capture, self.export.repair);
        encoded.map_or(Outcome::Undecodable, |encoded| Outcome::Exported { encoded, is_cut })
    }
}
