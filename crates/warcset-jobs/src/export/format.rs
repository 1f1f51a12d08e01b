//! The forms of an export, and how each is written.

use super::{conversion, row::ExportedRow};
use std::io::{self, Write};
use warcset_archive::writer as warc;
use warcset_captures::{declarations::declare_utf8, read::Capture};
use warcset_charset::visible_text;
use warcset_store::file::Content;
use warcset_tables::{RecordRow, Writer};

/// The form of an export.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// WARC conversion records, each in a gzip member.
    Warc,
    /// A table.
    Parquet,
    /// That table's rows, each as a line of JSON.
    Jsonl,
    /// The same, each in a gzip member.
    JsonlGzip,
    /// Conversion records of what a reader sees of each page, as in Common Crawl.
    Wet,
}

/// One capture, as far as any thread can get it ready.
pub(super) enum Encoded {
    Bytes(Vec<u8>),
    Row(Box<ExportedRow>),
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Warc, Self::Parquet, Self::Jsonl, Self::JsonlGzip, Self::Wet];

    /// How its files' names end, after a dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Warc => "warc.gz",
            Self::Parquet => "parquet",
            Self::Jsonl => "jsonl",
            Self::JsonlGzip => "jsonl.gz",
            Self::Wet => "wet.gz",
        }
    }

    pub(super) fn of_name(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        Self::ALL.iter().copied().find(|format| name.ends_with(&format!(".{}", format.extension())))
    }

    pub(super) fn content(self) -> Content {
        match self {
            Self::Warc | Self::Wet => Content::Warc,
            Self::Parquet => Content::Parquet,
            Self::Jsonl | Self::JsonlGzip => Content::Text,
        }
    }

    /// `None` if the capture's encoding has no decoder.
    pub(super) fn encode(
        self,
        capture: &Capture,
        row: RecordRow,
        repair: bool,
    ) -> Option<io::Result<Encoded>> {
        let text = capture.decode(repair)?;
        if self == Self::Warc {
            let text = declare_utf8(text, capture.analysis()?);
            return Some(conversion::record(&row, &text).map(Encoded::Bytes));
        } else if self == Self::Wet {
            let text = visible_text(&text, capture.analysis()?.kind);
            return Some(conversion::extract(&row, &text).map(Encoded::Bytes));
        }
        let row = ExportedRow::new(row, text.into_owned());
        Some(match self {
            Self::Parquet => Ok(Encoded::Row(row.into())),
            Self::JsonlGzip => {
                row.json_line().and_then(|it| warc::gzip(&[&it])).map(Encoded::Bytes)
            }
            _ => row.json_line().map(Encoded::Bytes),
        })
    }
}

/// Takes what one [`Format`] has encoded.
pub(super) enum FormatWriter<W: Write + Send> {
    Bytes(W),
    Parquet(Box<Writer<ExportedRow, W>>),
}

impl<W: Write + Send> FormatWriter<W> {
    pub fn new(format: Format, output: W) -> io::Result<Self> {
        Ok(match format {
            Format::Parquet => Self::Parquet(Writer::new(output)?.into()),
            _ => Self::Bytes(output),
        })
    }

    pub fn push(&mut self, encoded: Encoded) -> io::Result<()> {
        match (self, encoded) {
            (Self::Bytes(output), Encoded::Bytes(bytes)) => output.write_all(&bytes),
            (Self::Parquet(writer), Encoded::Row(row)) => writer.push(*row),
            _ => Err(io::Error::other("a capture was encoded for another format")),
        }
    }

    pub fn finish(self) -> io::Result<W> {
        match self {
            Self::Bytes(output) => Ok(output),
            Self::Parquet(writer) => writer.finish(),
        }
    }
}
