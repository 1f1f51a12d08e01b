//! ARC header lines, read as a dialect of WARC.

use super::fields::Fields;
use crate::limits;
use std::ops::Range;

/// Version 2 puts status, checksum, location, offset and file name before the length.
const VERSION_2_EXTRAS: usize = 5;

pub(crate) fn has_scheme(bytes: &[u8]) -> bool {
    let in_scheme = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
    let length = bytes.iter().take(32).take_while(in_scheme).count();
    bytes.first().is_some_and(u8::is_ascii_alphabetic)
        && bytes.get(length) == Some(&b':')
        // An HTTP field has a space here.
        && bytes.get(length + 1).is_some_and(|next| !next.is_ascii_whitespace())
}

fn is_number(field: &[u8]) -> bool {
    !field.is_empty() && field.iter().all(u8::is_ascii_digit)
}

fn is_date(field: &[u8]) -> bool {
    field.get(..10).is_some_and(is_number) && matches!(&field[..2], b"19" | b"20")
}

fn is_address(field: &[u8]) -> bool {
    let is_ip = str::from_utf8(field).is_ok_and(|text| text.parse::<std::net::IpAddr>().is_ok());
    is_ip || field == b"None" || field == b"-"
}

pub(crate) struct Line<'a> {
    /// With its line feed.
    pub length: usize,
    url: &'a [u8],
    address: &'a [u8],
    date: &'a [u8],
    content_type: &'a [u8],
    block_length: &'a [u8],
}

impl<'a> Line<'a> {
    /// Reads the header line that `bytes` start with.
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        if !has_scheme(bytes) {
            return None;
        }
        let length = memchr::memchr(b'\n', &bytes[..bytes.len().min(limits::ARC_LINE)])? + 1;
        let line = bytes[..length].trim_ascii_end();
        let mut start = 0;
        let ends = memchr::memchr_iter(b' ', line).chain([line.len()]);
        let bounds: Vec<Range<usize>> =
            ends.map(|end| std::mem::replace(&mut start, end + 1)..end).collect();
        let field = |index: usize| &line[bounds[index].clone()];
        let last = bounds.len() - 1;
        let block_length = field(last);
        if last < 3 || !is_number(block_length.strip_prefix(b"-").unwrap_or(block_length)) {
            return None;
        }

        // URLs and types hold spaces, so the address and the date, in either order, are the anchor.
        let pair = |first: fn(&[u8]) -> bool, second: fn(&[u8]) -> bool| {
            (1..last - 1).rev().find(|&at| first(field(at)) && second(field(at + 1)))
        };
        let (address, date) = match (pair(is_address, is_date), pair(is_date, is_address)) {
            (Some(at), _) => (at, at + 1),
            (None, Some(at)) => (at + 1, at),
            (None, None) => {
                let at = pair(|_| true, is_date).unwrap_or(last.max(4) - 3);
                (at, at + 1)
            }
        };
        let mut types = address.max(date) + 1..last;
        if types.len() > VERSION_2_EXTRAS && is_number(field(last - 2)) {
            types.end -= VERSION_2_EXTRAS;
        }
        let content_type = match types.is_empty() {
            true => &[][..],
            false => &line[bounds[types.start].start..bounds[types.end - 1].end],
        };
        Some(Self {
            length,
            url: &line[..bounds[address.min(date) - 1].end],
            address: field(address),
            date: field(date),
            content_type,
            block_length,
        })
    }

    /// Whether the line would be believed in the middle of a payload.
    pub fn is_convincing(&self) -> bool {
        let is_ip = is_address(self.address) && self.address.len() > 1;
        self.is_file_description() || (is_address(self.address) && is_date(self.date)) || is_ip
    }

    fn is_file_description(&self) -> bool {
        self.url.starts_with(b"filedesc:")
    }

    /// The WARC header that says the same.
    pub fn write_fields(&self, fields: &mut Fields) {
        fields.clear();
        let kind: &[u8] = if self.is_file_description() { b"warcinfo" } else { b"response" };
        fields.push(b"WARC-Type", kind);
        fields.push(b"WARC-Target-URI", self.url);
        fields.push(b"WARC-IP-Address", self.address);
        fields.push(b"WARC-Date", self.date);
        fields.push(b"Content-Type", self.content_type);
        fields.push(b"Content-Length", self.block_length);
    }
}
