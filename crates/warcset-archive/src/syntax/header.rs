//! WARC record headers.

use super::fields::{Fields, is_blank, lines, starts_with_ignoring_case};
use memchr::memmem;
use std::sync::LazyLock;

/// Whether `bytes` start with a version line, such as `WARC/1.0`.
pub(crate) fn has_version(bytes: &[u8]) -> bool {
    matches!(bytes.first_chunk(), Some(b"WARC/1.0\r\n" | b"WARC/1.1\r\n"))
        || starts_with_ignoring_case(bytes, "WARC/")
            && lines(&bytes[5..bytes.len().min(16)]).next().is_some_and(|line| {
                matches!(line.trim_ascii_end(), [b'0'..=b'9', b'.', minor @ ..]
                if !minor.is_empty() && minor.iter().all(u8::is_ascii_digit))
            })
}

/// Whether a WARC field follows the version line. Payloads can mention a version too.
pub(crate) fn is_convincing(bytes: &[u8]) -> bool {
    let mut fields = lines(bytes).skip(1).take_while(|line| !is_blank(line));
    has_version(bytes) && fields.any(|line| starts_with_ignoring_case(line, "WARC-"))
}

/// Reads the header that `bytes` start with, and gives its length. `None` if it has not ended.
pub(crate) fn parse(bytes: &[u8], fields: &mut Fields) -> Option<usize> {
    let (length, blank) = fields.read(bytes, is_blank);
    Some(length + blank?.len())
}

/// Where the last version line in `bytes` starts.
pub(crate) fn last_version(bytes: &[u8]) -> Option<usize> {
    memmem::rfind_iter(bytes, b"WARC/").find(|&at| has_version(&bytes[at..]))
}

/// Whether `header` was cut short, and so runs into the header of the next record.
pub(crate) fn holds_another(header: &[u8]) -> bool {
    // Every field's name starts as a version line does, so only its end is quick to seek.
    static VERSION_END: LazyLock<memmem::Finder> = LazyLock::new(|| memmem::Finder::new(b"C/"));
    if VERSION_END.find(header.get("WARC".len()..).unwrap_or_default()).is_none() {
        return false;
    }
    // A URL can end as a version line does, but then after a slash.
    last_version(header).is_some_and(|at| {
        at > 0 && {
            let (before, after) = (Fields::parse(&header[..at]), Fields::parse(&header[at..]));
            after.get("WARC-Type").is_some()
                && after.get("Content-Length").is_some()
                && (header[at - 1] != b'/' || before.get("WARC-Type").is_some())
        }
    })
}
