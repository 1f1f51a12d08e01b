//! A line as one chain of steps would have it, and which of its words are better so.

use super::chain::Chain;
use crate::model::{Cost, NAT, UNLIMITED};
use std::{collections::HashMap, ops::Range};

/// What it costs that a line turns from sound to broken, or back.
pub(super) const SWITCH: Cost = 3 * NAT;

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
    pub chain: Chain,
    /// The new words, end to end.
    pub text: String,
    /// Words that the chain leaves as they are have no piece.
    pub pieces: Vec<Piece>,
    /// How much less the line costs with the pieces that have a result.
    pub gain: Cost,
}

impl Proposal {
    pub fn new(chain: Chain, line: &str) -> Self {
        let pieces = Vec::with_capacity(line.len().min(256) / 8);
        Self { chain, text: String::with_capacity(line.len()), pieces, gain: 0 }
    }

    /// Whether the chain alone accounts for every word.
    pub fn is_whole(&self) -> bool {
        self.pieces.iter().all(|piece| piece.result.is_some() && piece.penalty == 0)
    }

    pub fn has_same_words(&self, other: &Self) -> bool {
        self.text == other.text && self.pieces == other.pieces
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

    /// Keeps the results of the words that are likeliest broken, at least one, and sets the gain.
    /// `gain_of` gives how much less a word costs after than before.
    pub fn weigh(&mut self, line: &str, mut gain_of: impl FnMut(&str, &str) -> Cost) {
        const NEVER: Cost = -UNLIMITED / 2;
        let mut seen = HashMap::new();
        // Viterbi's algorithm. The best gains that end in a broken word, and in a sound one after
        // some broken one; and for each word, whether those came from a broken word.
        let (mut broken, mut sound) = (NEVER, NEVER);
        let mut trace = Vec::with_capacity(self.pieces.len());
        for (at, piece) in self.pieces.iter().enumerate() {
            let gain = piece.result.clone().map(|result| {
                let (before, after) = (&line[piece.source.clone()], &self.text[result]);
                // A word that comes again is little more evidence.
                let again = seen.get(before).map(|&gain: &Cost| gain.min(gain / 8));
                again.unwrap_or_else(|| {
                    *seen.entry(before).or_insert(gain_of(before, after) - piece.penalty)
                })
            });
            let first = if at == 0 { 0 } else { -SWITCH };
            let entered = first.max(sound - SWITCH);
            trace.push((broken >= entered, first >= sound - SWITCH, broken - SWITCH > sound));
            (broken, sound) =
                (gain.map_or(NEVER, |gain| broken.max(entered) + gain), sound.max(broken - SWITCH));
        }
        self.gain = broken.max(sound);
        let (mut is_broken, mut is_before_all) = (broken >= sound, false);
        for (piece, (stayed, is_first, left)) in self.pieces.iter_mut().zip(trace).rev() {
            if !is_broken || is_before_all {
                piece.result = None;
            }
            is_before_all |= is_broken && !stayed && is_first;
            is_broken = if is_broken { stayed } else { left };
        }
    }
}

/// Whether a byte stands between words. The others can be half of a double-byte character.
pub(super) fn is_separator(byte: u8) -> bool {
    byte < b'@' || byte == 0x7F
}

/// The words of a line that hold a non-ASCII character.
pub(super) fn non_ascii_words(line: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut end) = (line.as_bytes(), 0);
    std::iter::from_fn(move || {
        let at = end + encoding_rs::Encoding::ascii_valid_up_to(&bytes[end..]);
        bytes.get(at)?;
        let start = bytes[..at].iter().rposition(|&b| is_separator(b)).map_or(0, |at| at + 1);
        end = bytes[at..].iter().position(|&b| is_separator(b)).map_or(bytes.len(), |n| at + n);
        Some(start..end)
    })
}
