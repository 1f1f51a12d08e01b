//! A capture's text as a row of Parquet or a line of JSON.

use serde::Serialize;
use serde_json::{Serializer, ser::Formatter};
use std::{io, sync::Arc};
use warcset_tables::{RecordRow, Text, Timestamp, table};

table! {
    /// One text capture.
    #[derive(Serialize)]
    pub(super) struct ExportedRow as "texts" {
        /// As in `records`.
        warc_filename: Arc<str>,
        /// As in `records`.
        warc_record_index: i64,
        /// As in `records`.
        warc_record_offset: Option<i64>,
        /// As in `records`.
        url: Option<Text>,
        /// As in `records`.
        #[serde(serialize_with = "as_rfc_3339")]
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
        /// As in `records`.
        role: Option<Text>,
        /// As in `records`.
        text_language: Option<Text>,
        /// As in `records`.
        repair: Option<Vec<Text>>,
        /// As in `records`. Below `--min-confidence`, `text` is not repaired.
        repair_confidence: Option<f32>,
    }
}

impl ExportedRow {
    pub fn new(row: RecordRow, text: String) -> Self {
        Self {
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
            role: row.role,
            text_language: row.text_language,
            repair: row.repair,
            repair_confidence: row.repair_confidence,
        }
    }

    pub fn json_line(&self) -> io::Result<Vec<u8>> {
        let mut line = Vec::with_capacity(self.text.len());
        self.serialize(&mut Serializer::with_formatter(&mut line, Inert))?;
        line.push(b'\n');
        Ok(line)
    }
}

fn as_rfc_3339<S: serde::Serializer>(time: &Option<Timestamp>, to: S) -> Result<S::Ok, S::Error> {
    let time = time.and_then(|time| jiff::Timestamp::from_microsecond(time.0).ok());
    time.map(|time| time.to_string()).serialize(to)
}

/// Also escapes what JSON lets stand but a terminal would obey, or a reader take for a line's end.
struct Inert;

impl Formatter for Inert {
    fn write_string_fragment<W: ?Sized + io::Write>(
        &mut self,
        writer: &mut W,
        text: &str,
    ) -> io::Result<()> {
        let is_active = |c| matches!(c, '\u{7F}'..='\u{9F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
        let mut done = 0;
        for (at, character) in text.char_indices().filter(|it| is_active(it.1)) {
            write!(writer, "{}\\u{:04x}", &text[done..at], character as u32)?;
            done = at + character.len_utf8();
        }
        writer.write_all(&text.as_bytes()[done..])
    }
}
