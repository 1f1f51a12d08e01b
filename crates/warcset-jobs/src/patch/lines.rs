//! The lines of an index, and what ties one to a row.

use super::ledger::hash;
use flate2::bufread::MultiGzDecoder;
use percent_encoding::percent_decode_str;
use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek},
};
use warcset_archive::cdx::{Line, Parser};
use warcset_store::{Error, Result};
use warcset_tables::RecordRow;

/// A line holds a URL twice, and pywb's may hold a request's body too.
const LONGEST_LINE: u64 = 16 << 20;

/// A file of CDX or CDXJ, gzipped or not.
pub(super) struct Index {
    pub file: File,
    pub name: String,
}

impl Index {
    /// Gives each line with its end, and its fields if it is a capture's. Blank ones are left out.
    pub fn each(&self, mut visit: impl FnMut(&[u8], Option<Line>) -> Result<()>) -> Result<()> {
        let unread = |error: io::Error| Error::Usage(format!("{}: {error}", self.name));
        let mut file = BufReader::with_capacity(1 << 16, &self.file);
        file.rewind().map_err(unread)?;
        let mut text: Box<dyn BufRead> = match file.fill_buf().map_err(unread)? {
            [0x1F, 0x8B, ..] => Box::new(BufReader::new(MultiGzDecoder::new(file))),
            _ => Box::new(file),
        };
        let (mut parser, mut bytes) = (Parser::default(), Vec::new());
        for number in 1_u64.. {
            let fault = |cause| Error::Usage(format!("{}: line {number}: {cause}", self.name));
            bytes.clear();
            match text.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes).map_err(unread)?
                as u64
            {
                0 => break,
                LONGEST_LINE => return Err(fault("the line is over 16 MiB")),
                _ => bytes.extend((!bytes.ends_with(b"\n")).then_some(b'\n')),
            }
            let line = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&bytes);
            if !line.trim_ascii().is_empty() {
                visit(line, parser.line(line).map_err(fault)?)?;
            }
        }
        Ok(())
    }
}

/// An index may name a file by another path than the tables do.
pub(super) fn base_name(file: &str) -> &str {
    file.rsplit(['/', '\\']).next().unwrap_or(file)
}

fn time(row: &RecordRow) -> Option<String> {
    let time = jiff::Timestamp::from_microsecond(row.fetch_time?.0).ok()?;
    Some(time.strftime("%Y%m%d%H%M%S").to_string())
}

/// A hash of where a record is. The time tells two files of one name apart.
pub(super) fn place_of_row(row: &RecordRow) -> Option<u64> {
    let offset = row.warc_record_offset?.cast_unsigned();
    Some(hash((base_name(&row.warc_filename), offset, time(row)?)))
}

pub(super) fn place_of_line(line: &Line) -> Option<u64> {
    Some(hash((base_name(&line.file()?), line.offset()?, line.time()?)))
}

/// A hash of a capture's URL, however it is escaped, and its second.
pub(super) fn moment_of_row(row: &RecordRow) -> Option<u64> {
    Some(moment(row.url.as_deref()?, &time(row)?))
}

pub(super) fn moment_of_line(line: &Line) -> Option<u64> {
    Some(moment(&line.url()?, &line.time()?))
}

fn moment(url: &str, time: &str) -> u64 {
    hash((percent_decode_str(url).decode_utf8_lossy(), time))
}
