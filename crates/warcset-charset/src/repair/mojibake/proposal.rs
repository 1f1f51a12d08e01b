//! A line as one chain of steps would have it.

use crate::model::Cost;
use std::ops::Range;

/// A word with a non-ASCII character.
#[derive(Clone, PartialEq)]
pub(super) struct Piece {
    /// In the line.
    pub source: Range<usize>,
    /// In the proposal's text. `None` if the chain cannot have made this word.
    pub result: Option<Range<usize>>,
    /// The cost of what else must have happened: lost bytes, or sound characters in the word.
    pub penalty: Cost,
    pub has_lost_bytes: bool,
}

#[derive(Clone)]
pub(super) struct Proposal {
    /// The new words, end to end.
    pub text: String,
    /// Words that the chain leaves as they are have no piece.
    pub pieces: Vec<Piece>,
}

impl Proposal {
    pub fn new(line: &str) -> Self {
        let pieces = Vec::with_capacity(line.len().min(256) / 8);
        Self { text: String::with_capacity(line.len()), pieces }
    }

    /// Whether the chain alone accounts for every word.
    pub fn is_whole(&self) -> bool {
        self.pieces.iter().all(|piece| piece.result.is_some() && piece.penalty == 0)
    }

    pub fn changes(&self) -> impl Iterator<Item = (&Piece, &str)> {
        self.pieces.iter().filter_map(|piece| Some((piece, &self.text[piece.result.clone()?])))
    }

    /// The whole line with its changes.
    pub fn line(&self, line: &str) -> String {
        let (mut text, mut done) = (String::with_capacity(line.len()), 0);
        for (piece, word) in self.changes() {
            text.extend([&line[done..piece.source.start], word]);
            done = piece.source.end;
        }
        text + &line[done..]
    }
}

/// Whether a byte stands between words. The others can be half of a double-byte character.
pub(super) fn is_separator(byte: u8) -> bool {
    byte < b'@' || byte == 0x7F
}

/// The words of a line that hold a non-ASCII character.
pub(super) fn non_ascii_words(line: &str) -> impl Iterator<Item = Range<usize>> + Clone {
    let (bytes, mut end) = (line.as_bytes(), 0);
    std::iter::from_fn(move || {
        let at = end + encoding_rs::Encoding::ascii_valid_up_to(&bytes[end..]);
        bytes.get(at)?;
        let start = bytes[..at].iter().rposition(|&b| is_separator(b)).map_or(0, |at| at + 1);
        end = bytes[at..].iter().position(|&b| is_separator(b)).map_or(bytes.len(), |n| at + n);
        Some(start..end)
    })
}
