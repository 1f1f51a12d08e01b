//! A range of a document with its escapes resolved, and the way back to it.

use crate::markup;
use std::{borrow::Cow, ops::Range};

/// The step of an edit whose range held character references or JSON's escapes.
pub(crate) const UNESCAPE: &str = "unescape";

/// How a text writes the characters that it cannot hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Escapes {
    /// As in plain text, where an ampersand is only an ampersand.
    None,
    /// It is part of a script or sheet, whose punctuation must stay as it is.
    Code,
    References,
    Json,
    /// As in a quoted field of CSV.
    DoubledQuotes,
}

impl Escapes {
    /// The byte that each escape starts with.
    pub fn sign(self) -> Option<u8> {
        match self {
            Self::None | Self::Code => None,
            Self::References => Some(b'&'),
            Self::Json => Some(b'\\'),
            Self::DoubledQuotes => Some(b'"'),
        }
    }

    /// The character of the escape that `bytes` start with, and the escape's length.
    pub fn resolve(self, bytes: &[u8]) -> Option<(char, usize)> {
        match (self, bytes) {
            (Self::References, _) => markup::reference(bytes),
            (Self::DoubledQuotes, [b'"', b'"', ..]) => Some(('"', 2)),
            (Self::Json, [_, b'u', ..]) => {
                let unit = |at: usize| {
                    let digits = bytes.get(at..at + 6)?.strip_prefix(b"\\u")?;
                    u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
                };
                let units = [unit(0)?, unit(6).unwrap_or(0)];
                let character = char::decode_utf16(units).next()?.ok()?;
                Some((character, 6 * character.len_utf16()))
            }
            (Self::Json, [_, b'n' | b'r' | b't' | b'f' | b'b', ..]) => Some(('\t', 2)),
            (Self::Json, [_, byte @ (b'"' | b'\\' | b'/'), ..]) => Some((char::from(*byte), 2)),
            _ => None,
        }
    }

    /// Each escape of a text, and its character.
    fn all(self, text: &str) -> impl Iterator<Item = (Range<usize>, char)> {
        let (bytes, mut done) = (text.as_bytes(), 0);
        let signs = self.sign().map(|sign| memchr::memchr_iter(sign, bytes));
        signs.into_iter().flatten().filter_map(move |at| {
            let (character, length) = (at >= done).then(|| self.resolve(&bytes[at..]))??;
            done = at + length;
            Some((at..done, character))
        })
    }

    /// Appends `text` with its escapes resolved.
    pub fn unescape(self, text: &str, output: &mut String) {
        let mut done = 0;
        for (range, character) in self.all(text) {
            output.push_str(&text[std::mem::replace(&mut done, range.end)..range.start]);
            output.push(character);
        }
        output.push_str(&text[done..]);
    }
}

pub(super) struct Unescaped<'a> {
    pub text: Cow<'a, str>,
    pub escapes: Escapes,
    start: usize,
    /// Where each escape ends, in `text` and in the document.
    ends: Vec<(usize, usize)>,
}

impl<'a> Unescaped<'a> {
    pub fn new(document: &'a str, range: Range<usize>, escapes: Escapes) -> Self {
        let (start, source) = (range.start, &document[range]);
        let (mut text, mut ends, mut done) = (String::new(), Vec::new(), 0);
        for (range, character) in escapes.all(source) {
            text.push_str(&source[std::mem::replace(&mut done, range.end)..range.start]);
            text.push(character);
            ends.push((text.len(), start + done));
        }
        let text = if done == 0 { source.into() } else { (text + &source[done..]).into() };
        Self { text, escapes, start, ends }
    }

    /// Where a range of `text` stands in the document.
    pub fn in_document(&self, range: Range<usize>) -> Range<usize> {
        let position = |at: usize| {
            let last = self.ends[..self.ends.partition_point(|end| end.0 <= at)].last();
            last.map_or(self.start + at, |&(in_text, in_document)| in_document + at - in_text)
        };
        position(range.start)..position(range.end)
    }
}
