//! What the start of a record looks like.

use super::{arc, header};
use memchr::memmem;

/// Enough to tell a WARC header from a mention of one: its first few fields.
pub(crate) const WARC_LOOKAHEAD: usize = 2 << 10;

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Dialect {
    Warc,
    Arc,
}

pub(crate) fn is_newline(byte: u8) -> bool {
    byte == b'\r' || byte == b'\n'
}

/// Whether `bytes` start with a header that is convincing wherever it stands.
pub(crate) fn starts_record(bytes: &[u8], dialect: Dialect) -> bool {
    match dialect {
        Dialect::Warc => header::is_convincing(&bytes[..bytes.len().min(WARC_LOOKAHEAD)]),
        Dialect::Arc => arc::Line::parse(bytes).is_some_and(|line| line.is_convincing()),
    }
}

/// The first convincing header that starts in `bytes[..within]`.
pub(crate) fn first_record(bytes: &[u8], within: usize, dialect: Dialect) -> Option<usize> {
    let starts = |&at: &usize| at < within && starts_record(&bytes[at..], dialect);
    let searched = &bytes[..bytes.len().min(within + 4)];
    match dialect {
        // A cut record leaves the next one in the middle of a line.
        Dialect::Warc => memmem::find_iter(searched, b"WARC/").find(starts),
        Dialect::Arc => {
            let lines = memchr::memchr_iter(b'\n', searched).map(|at| at + 1);
            lines.filter(|&at| arc::has_scheme(&bytes[at..])).find(starts)
        }
    }
}
