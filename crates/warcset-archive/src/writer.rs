//! Writes WARC 1.1 records, each as a gzip member of its own.

use crate::record::Record;
use data_encoding::{BASE32, HEXLOWER};
use flate2::{Compression, write::GzEncoder};
use percent_encoding::{AsciiSet, CONTROLS, percent_encode_byte, utf8_percent_encode};
use sha1::{Digest, Sha1};
use std::io::{self, Write};
use uuid::Uuid;

/// A record made from a capture has this field, with the capture's `warc_filename`.
pub const SOURCE_FILENAME: &str = "Warcset-Source-Filename";
/// Any other record, such as a warcinfo, has this one.
pub const VERSION: &str = "Warcset-Version";
/// A record of a patch that stands in for a capture has this one too.
pub const FIX: &str = "Warcset-Fix";

/// Whether warcset wrote the record.
pub fn is_own(record: &Record) -> bool {
    [SOURCE_FILENAME, VERSION].iter().any(|name| record.fields().get(name).is_some())
}

/// A compressed record. Fields without a value are left out, and `Content-Length` is added.
pub fn member<'a>(
    fields: impl IntoIterator<Item = (&'a str, Option<String>)>,
    block: &[u8],
) -> io::Result<Vec<u8>> {
    let lines = fields.into_iter().filter_map(|(name, value)| Some(field(name, &value?)));
    let lines: String = lines.collect();
    let header = format!("WARC/1.1\r\n{lines}Content-Length: {}\r\n\r\n", block.len());
    gzip(&[header.as_bytes(), block, b"\r\n\r\n"])
}

/// One gzip member that holds all the pieces.
pub fn gzip(pieces: &[&[u8]]) -> io::Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    pieces.iter().try_for_each(|piece| encoder.write_all(piece))?;
    encoder.finish()
}

/// One line of a header. A control character in the value could start another.
fn field(name: &str, value: &str) -> String {
    let mut line = format!("{name}: ");
    for character in value.chars() {
        match character.is_ascii_control() {
            true => line += percent_encode_byte(character as u8),
            false => line.push(character),
        }
    }
    line + "\r\n"
}

/// `sha1:` and base 32.
pub fn digest(bytes: &[u8]) -> String {
    format!("sha1:{}", BASE32.encode(&Sha1::digest(bytes)))
}

/// `sha256:` and base 16, as a WACZ has it of a record or a block of its index.
pub fn record_digest(member: &[u8]) -> String {
    format!("sha256:{}", HEXLOWER.encode(&sha2::Sha256::digest(member)))
}

/// A `WARC-Record-ID` that depends on `name` alone: a version 5 UUID.
pub fn record_id(name: &str) -> String {
    format!("<{}>", Uuid::new_v5(&Uuid::NAMESPACE_URL, name.as_bytes()).urn())
}

/// A `WARC-Date`, of microseconds since 1970 UTC. The field is mandatory, so an unknown time is 1970.
pub fn date(time: Option<i64>) -> String {
    let time = time.and_then(|time| jiff::Timestamp::from_microsecond(time).ok());
    time.unwrap_or(jiff::Timestamp::UNIX_EPOCH).to_string()
}

/// A URL that keeps its key in any index: only spaces, controls and what is not ASCII are escaped.
pub fn uri_as_crawled(url: &str) -> String {
    const BLANKS: &AsciiSet = &CONTROLS.add(b' ');
    utf8_percent_encode(url, BLANKS).to_string()
}

/// A URL with what RFC 3986 forbids percent-encoded. Its escapes, and all else, stay as written.
pub fn target_uri(url: &str) -> String {
    let authority = url.split_once("://").filter(|(scheme, _)| !scheme.contains(['/', '?', '#']));
    let authority_end = authority.map_or(0, |(_, rest)| {
        url.len() - rest.len() + rest.find(['/', '?', '#']).unwrap_or(rest.len())
    });
    let fragment = url.find('#');
    let mut uri = String::with_capacity(url.len());
    for (at, character) in url.char_indices() {
        let is_allowed = match character {
            '%' => (url.as_bytes().get(at + 1..at + 3))
                .is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit)),
            // Only around an IP literal.
            '[' | ']' => at < authority_end,
            '#' => fragment == Some(at),
            _ => character.is_ascii_alphanumeric() || "-._~:/?@!$&'()*+,;=".contains(character),
        };
        match (is_allowed, character.is_ascii()) {
            (true, _) => uri.push(character),
            (_, true) => uri += percent_encode_byte(character as u8),
            _ => uri.extend(utf8_percent_encode(character.encode_utf8(&mut [0; 4]), CONTROLS)),
        }
    }
    uri
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_uri_has_only_what_rfc_3986_allows() {
        for (url, uri) in [
            ("http://a.ru/a b?c d", "http://a.ru/a%20b?c%20d"),
            ("http://a.ru/a%20b%e9", "http://a.ru/a%20b%e9"),
            ("http://a.ru/100%?%2", "http://a.ru/100%25?%252"),
            ("http://a.ru/я|<\"{^`\\}>", "http://a.ru/%D1%8F%7C%3C%22%7B%5E%60%5C%7D%3E"),
            ("http://u@[::1]:80/a[0]#b#c", "http://u@[::1]:80/a%5B0%5D#b%23c"),
            ("urn:x?http://[a]\r\n", "urn:x?http://%5Ba%5D%0D%0A"),
        ] {
            assert_eq!(target_uri(url), uri);
            assert_eq!(target_uri(uri), uri);
        }
    }
}
