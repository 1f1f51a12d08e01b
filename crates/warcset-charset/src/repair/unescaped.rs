//! A range of a document with its character references resolved, and the way back to it.

use crate::markup;
use std::{borrow::Cow, ops::Range};

/// The step of an edit whose range held character references.
pub(crate) const UNESCAPE: &str = "unescape";

pub(crate) struct Unescaped<'a> {
    pub text: Cow<'a, str>,
    start: usize,
    /// Where each reference ends, in `text` and in the document.
    ends: Vec<(usize, usize)>,
}

impl<'a> Unescaped<'a> {
    /// Without `has_references`, as in plain text, an ampersand is only an ampersand.
    pub fn new(document: &'a str, range: Range<usize>, has_references: bool) -> Self {
        let (start, source) = (range.start, &document[range]);
        let (mut text, mut ends, mut done) = (String::new(), Vec::new(), 0);
        for at in memchr::memchr_iter(b'&', if has_references { source.as_bytes() } else { b"" }) {
            let Some((character, length)) = markup::reference(&source.as_bytes()[at..]) else {
                continue;
            };
            text.push_str(&source[done..at]);
            text.push(character);
            done = at + length;
            ends.push((text.len(), start + done));
        }
        let text = if done == 0 { source.into() } else { (text + &source[done..]).into() };
        Self { text, start, ends }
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
