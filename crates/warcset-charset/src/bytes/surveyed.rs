//! A body's text, with what the one pass over it has found.

use super::survey::{Marks, Survey};

pub(crate) struct Surveyed<'a> {
    /// As UTF-8, without its BOM.
    pub whole: &'a [u8],
    /// At least every run of non-ASCII characters, with its two neighbours.
    pub non_ascii: &'a str,
    /// XXH3-64 of `whole`.
    pub hash: Option<u64>,
    references: &'a Marks,
    /// The bytes before `whole` that the marks count.
    skipped: usize,
}

impl<'a> Surveyed<'a> {
    /// `whole` is the end of the `length` bytes that `survey` is of.
    pub fn new(whole: &'a [u8], non_ascii: &'a str, survey: &'a Survey, length: usize) -> Self {
        let Survey { hash, references, .. } = survey;
        Self { whole, non_ascii, hash: *hash, references, skipped: length - whole.len() }
    }

    /// Where `whole` may have a character reference, the commonest needed ones aside.
    pub fn references(&self) -> impl Iterator<Item = usize> {
        self.references.iter().map(|at| at - self.skipped)
    }
}
