//! Writes every text capture as UTF-8: as WARC conversion records, or as a Parquet table.

mod conversion;

use crate::{
    Trouble,
    declarations::declare_utf8,
    file::{AtomicFile, Content, Guard},
    inputs::read,
};
use conversion::has;
use serde::Serialize;
use std::{
    borrow::Cow,
    io::{self, Write},
    path::Path,
    sync::Arc,
};
use warcset_archive::Oddity;
use warcset_charset::repair;
use warcset_pipeline::{Decided, Error, Input, Observer, Result, Settings};
use warcset_tables::{RecordRow, Text, Timestamp, Writer, table};

/// How much text may wait to be encoded as Parquet.
const MOST_HELD_BYTES: usize = 4 << 20;

table! {
    /// One text capture.
    struct TextRow as "texts" {
        /// As in `records`.
        warc_filename: Arc<str>,
        /// As in `records`.
        warc_record_index: i64,
        /// As in `records`.
        warc_record_offset: Option<i64>,
        /// As in `records`.
        url: Option<Text>,
        /// As in `records`.
        fetch_time: Option<Timestamp>,
        /// As in `records`.
        fetch_status: Option<i16>,
        /// As in `records`.
        content_kind: Option<Text>,
        /// As in `records`.
        charset: Option<Text>,
        /// As in `records`.
        confidence: Option<f32>,
        /// As in `records`.
        language: Option<Text>,
        /// As in `records`.
        flags: Vec<Text>,
        /// What `cat` prints.
        text: Text,
    }
}

/// An export to carry out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export<'a> {
    /// A file whose name ends in `.warc.gz` or `.parquet`.
    pub output: &'a Path,
    /// Whether double and mixed encoding are undone.
    pub repair: bool,
}

/// What an export did.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The text captures that were written.
    pub exported: u64,
    /// Those of them that are cut at the payload limit.
    pub over_limit: u64,
    /// The text captures that were left out, as their encoding has no decoder.
    pub undecodable: u64,
    /// The damaged and failed inputs.
    pub troubled: Vec<Trouble>,
}

impl<'a> Export<'a> {
    /// An export without repair.
    pub fn to(output: &'a Path) -> Self {
        Self { output, repair: false }
    }

    /// Reads the inputs on the current rayon pool. The file appears only once it is whole.
    pub fn run(
        &self,
        inputs: &[Input],
        settings: &Settings,
        observer: &dyn Observer,
    ) -> Result<Summary> {
        let name = self.output.display();
        let job = Job { export: self, inputs, settings, observer };
        match name.to_string().to_ascii_lowercase() {
            lower if lower.ends_with(".warc.gz") => job.warc(),
            lower if lower.ends_with(".parquet") => job.parquet(),
            _ => Err(Error::Usage(format!(
                "{name}: expected a name that ends in .warc.gz or .parquet"
            ))),
        }
    }
}

struct Job<'a> {
    export: &'a Export<'a>,
    inputs: &'a [Input],
    settings: &'a Settings,
    observer: &'a dyn Observer,
}

impl Job<'_> {
    fn warc(&self) -> Result<Summary> {
        let mut file = self.create(Content::Warc)?;
        let summary = self.each(
            |text, decided| decided.analysis.map(|it| declare_utf8(text, it).into_owned()),
            |row, text| file.write_all(&conversion::record(&row, &text)?),
        )?;
        file.commit().map_err(self.error())?;
        Ok(summary)
    }

    fn parquet(&self) -> Result<Summary> {
        let mut writer = Writer::new(self.create(Content::Parquet)?).map_err(self.error())?;
        let mut held = 0;
        let write = |row: RecordRow, text: String| {
            held += text.len();
            writer.push(TextRow {
                warc_filename: row.warc_filename,
                warc_record_index: row.warc_record_index,
                warc_record_offset: row.warc_record_offset,
                url: row.url,
                fetch_time: row.fetch_time,
                fetch_status: row.fetch_status,
                content_kind: row.content_kind,
                charset: row.charset,
                confidence: row.confidence,
                language: row.language,
                flags: row.flags,
                text: text.into(),
            })?;
            if held > MOST_HELD_BYTES {
                held = 0;
                writer.encode()?;
            }
            Ok(())
        };
        let summary = self.each(|text, _| Some(text.into_owned()), write)?;
        writer.finish().and_then(AtomicFile::commit).map_err(self.error())?;
        Ok(summary)
    }

    /// `prepare` runs on any thread, and `write` in an order that does not depend on their number.
    fn each<T: Send>(
        &self,
        prepare: impl Fn(Cow<str>, &Decided) -> Option<T> + Sync,
        mut write: impl FnMut(RecordRow, T) -> io::Result<()> + Send,
    ) -> Result<Summary> {
        let derive = |decided: &Decided| {
            let text = match self.export.repair {
                true => repair(decided.resource, decided.text()?)?,
                false => decided.text()?.decision.charset.decode(decided.resource.body)?.text,
            };
            prepare(text, decided)
        };
        let mut summary = Summary::default();
        let sink = |row: RecordRow, value: Option<T>| {
            let Some(value) = value else {
                summary.undecodable += 1;
                return Ok(());
            };
            summary.exported += 1;
            summary.over_limit += u64::from(has(&row, Oddity::PayloadOverLimit));
            write(row, value).map_err(self.error())
        };
        let is_text = |row: &RecordRow| row.charset.is_some();
        summary.troubled = read(self.inputs, self.settings, self.observer, is_text, derive, sink)?;
        Ok(summary)
    }

    fn create(&self, content: Content) -> Result<AtomicFile> {
        let inputs = self.inputs.iter().filter_map(|input| input.location.path());
        AtomicFile::create(self.export.output, &Guard::new(content, inputs))
    }

    fn error(&self) -> impl FnOnce(io::Error) -> Error {
        Error::output(self.export.output.display())
    }
}
