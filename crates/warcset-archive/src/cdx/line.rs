//! A capture's line of an index, which can be made to point to another record.

use super::{Parser, fields};
use crate::record::digest::Digest;
use serde::{Deserialize, Serialize, de::IgnoredAny};
use serde_json::Deserializer;
use std::{borrow::Cow, ops::Range};

/// The fields that are read or changed: each one's letter in CDX, and its key in CDXJ. No legend
/// has a letter for the last.
const KEYS: [(u8, &str); 7] = [
    (b'a', "url"),
    (b'm', "mime"),
    (b'k', "digest"),
    (b'S', "length"),
    (b'V', "offset"),
    (b'g', "filename"),
    (RECORD_DIGEST, "recordDigest"),
];
const RECORD_DIGEST: u8 = 0;

/// What a line says of the record that it points to, and not of the capture.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pointer {
    /// The archive file.
    pub file: String,
    /// Where the record starts in it.
    pub offset: u64,
    /// How many bytes it takes there.
    pub length: u64,
    /// Its media type, or `warc/revisit`.
    pub mime: String,
    /// Its payload's digest, with the algorithm. Without one, a line keeps its own.
    pub digest: Option<String>,
    /// The hash of those bytes, as a WACZ's index has it.
    pub record_digest: Option<String>,
}

/// The bytes of one line, and where its values are. URLs come in any encoding.
pub struct Line<'a> {
    bytes: &'a [u8],
    is_json: bool,
    /// By letter, in the line's order.
    values: Vec<(u8, Range<usize>)>,
}

impl Parser {
    /// `None` for a line that is no capture's.
    pub fn line<'a>(&mut self, bytes: &'a [u8]) -> Result<Option<Line<'a>>, &'static str> {
        let masked =
            || bytes.iter().map(|&it| if it.is_ascii() { it as char } else { '?' }).collect();
        let text: Cow<str> = str::from_utf8(bytes).map_or_else(|_| Cow::Owned(masked()), Cow::from);
        let text = text.trim_end();
        if self.passes_over(text) {
            return Ok(None);
        }
        let json = super::start_of_json(text);
        let values = match json {
            Some(start) => json_values(text, start).ok_or(super::MALFORMED)?,
            None => fields(text, self.legend.as_ref())?,
        };
        Ok(Some(Line { bytes, is_json: json.is_some(), values }))
    }
}

/// serde gives no positions, and a line that it wrote anew would not be spelt as its neighbours are.
fn json_values(line: &str, start: usize) -> Option<Vec<(u8, Range<usize>)>> {
    fn next<'a, T: Deserialize<'a>>(line: &'a str, after: usize) -> Option<(T, Range<usize>)> {
        let rest = line.get(after..)?.trim_start().get(1..)?.trim_start();
        let mut values = Deserializer::from_str(rest).into_iter();
        let (value, start) = (values.next()?.ok()?, line.len() - rest.len());
        Some((value, start..start + values.byte_offset()))
    }
    let time_end = line[..start].trim_end().len();
    let mut values = Vec::from_iter(line[..time_end].rfind(' ').map(|at| (b'b', at + 1..time_end)));
    let mut done = start;
    while line[done..].trim_start() != "}" {
        let (_, key) = next::<IgnoredAny>(line, done)?;
        let (_, value) = next::<IgnoredAny>(line, key.end)?;
        done = value.end;
        let known = KEYS.iter().find(|it| it.1 == line[key.clone()].trim_matches('"'));
        values.extend(known.map(|it| (it.0, value)));
    }
    Some(values)
}

impl Line<'_> {
    fn get(&self, letter: u8) -> Option<Cow<'_, str>> {
        let range = self.values.iter().find(|it| it.0 == letter)?.1.clone();
        let written = String::from_utf8_lossy(&self.bytes[range]);
        match self.is_json && written.starts_with('"') {
            true => serde_json::from_str::<String>(&written).ok().map(Cow::Owned),
            false => Some(written),
        }
    }

    /// The capture's URL.
    pub fn url(&self) -> Option<Cow<'_, str>> {
        self.get(b'a')
    }

    /// Its time to the second, in fourteen digits.
    pub fn time(&self) -> Option<String> {
        let time = self.get(b'b')?;
        Some(time.chars().filter(char::is_ascii_digit).chain(['0'; 14]).take(14).collect())
    }

    /// The archive file.
    pub fn file(&self) -> Option<Cow<'_, str>> {
        self.get(b'g')
    }

    /// Where the record starts in it.
    pub fn offset(&self) -> Option<u64> {
        self.get(b'V')?.parse().ok()
    }

    /// The line with the fields that it has, spelt as they are, but for another record.
    pub fn pointing_to(&self, record: &Pointer) -> Vec<u8> {
        let (mut line, mut done) = (Vec::new(), 0);
        for (letter, range) in &self.values {
            let old = self.get(*letter).unwrap_or_default();
            let new = match *letter {
                b'g' => record.file.clone(),
                b'V' => record.offset.to_string(),
                b'S' => record.length.to_string(),
                b'm' if !old.eq_ignore_ascii_case(&record.mime) => record.mime.clone(),
                b'k' => record.digest.as_deref().map_or(&*old, |new| spelt_as(&old, new)).into(),
                RECORD_DIGEST => record.record_digest.clone().unwrap_or_default(),
                _ => continue,
            };
            let is_number = self.bytes.get(range.start).is_some_and(u8::is_ascii_digit);
            line.extend(&self.bytes[done..range.start]);
            match self.is_json && !is_number {
                true => line.extend(serde_json::Value::from(new).to_string().bytes()),
                false => line.extend(new.bytes()),
            }
            done = range.end;
        }
        [&line, &self.bytes[done..]].concat()
    }
}

/// pywb finds a revisit's payload by the digest's spelling.
fn spelt_as<'a>(old: &'a str, new: &'a str) -> &'a str {
    let (_, value) = new.split_once(':').unwrap_or(("", new));
    match old.contains(':') {
        _ if old == value || Digest::parse(old) == Digest::parse(new) => old,
        true => new,
        false => new.strip_prefix("sha1:").unwrap_or(new),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn pointer() -> Pointer {
        let (file, mime, digest) =
            ("f.warc.gz".into(), "text/html".into(), Some("sha1:NEW".into()));
        Pointer { file, offset: 7, length: 8, mime, digest, record_digest: Some("sha256:0".into()) }
    }

    #[test]
    fn only_what_describes_the_record_changes() {
        for (old, new) in [
            (
                &br#"k 20040506070809123 {"url":"a\"}", "x": {"offset": 1},"digest":"sha1:OLD","offset":12 ,"length": "3", "filename": "d/a.warc", "recordDigest": "r"}"#[..],
                &br#"k 20040506070809123 {"url":"a\"}", "x": {"offset": 1},"digest":"sha1:NEW","offset":7 ,"length": "8", "filename": "f.warc.gz", "recordDigest": "sha256:0"}"#[..],
            ),
            (
                b"k 20040506070809 http://a/\xE9 b warc/revisit 200 OLD - - 3 12 d/a.warc\r\n",
                b"k 20040506070809 http://a/\xE9 b text/html 200 NEW - - 8 7 f.warc.gz\r\n",
            ),
            (
                b"k 20040506070809 a TEXT/HTML 200 OLD - 12 d/a.warc",
                b"k 20040506070809 a TEXT/HTML 200 NEW - 7 f.warc.gz",
            ),
        ] {
            let mut parser = Parser::default();
            // Only a legend tells a space in a URL from another field.
            if old.contains(&0xE9) {
                assert!(parser.line(b" CDX N b a m s k r M S V g\n").unwrap().is_none());
            }
            let line = parser.line(old).unwrap().unwrap();
            assert_eq!(line.time().unwrap(), "20040506070809");
            assert_eq!((&*line.file().unwrap(), line.offset()), ("d/a.warc", Some(12)));
            assert_eq!(line.pointing_to(&pointer()).escape_ascii().to_string(), new.escape_ascii().to_string());
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn no_line_causes_a_panic(text in r#"(k |1 |- |é| CDX a g V|\{"|"offset":|"digest"|"url":"é"|[,:"} 1]){0,24}"#) {
            if let Ok(Some(line)) = Parser::default().line(text.as_bytes()) {
                let _ = (line.url(), line.time(), line.pointing_to(&pointer()));
            }
        }
    }
}
