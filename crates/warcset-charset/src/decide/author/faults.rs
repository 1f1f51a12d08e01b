//! What the whole body says against an encoding, beyond the sampled words.

use super::{
    Bytes,
    weights::{Confidence, Search},
};
use crate::{Charset, bytes::search::next_non_ascii, encoding::Output, model::Cost};

/// These bound the work: the faulty words that are counted, and the non-ASCII bytes that are read.
const MOST_FAULTS: usize = 100;
const MOST_BYTES: usize = 256 << 10;

fn is_control(character: char) -> bool {
    matches!(character, '\u{80}'..='\u{9F}')
}

/// Whether a single-byte encoding reads some byte as a C1 control, or as nothing. `None` for others.
pub(super) fn by_bytes(charset: Charset, bytes: &Bytes) -> Option<bool> {
    let map = charset.single_bytes()?;
    let mut characters = bytes.present.iter().map(|&byte| map[usize::from(byte)]);
    Some(characters.any(|c| is_control(c) || c == char::REPLACEMENT_CHARACTER))
}

/// The distinct words that an encoding finds malformed or reads with a C1 control.
#[derive(Default)]
pub(super) struct Faults {
    faulty: usize,
    /// All the words that were read for them.
    words: usize,
}

impl Faults {
    pub fn of(charset: Charset, body: &[u8], bytes: &Bytes) -> Self {
        if by_bytes(charset, bytes) == Some(false) {
            return Self::default();
        }
        let (mut faulty, mut count, mut output) = (Vec::new(), 0, Output::default());
        // A word in UTF-8 says nothing of which legacy encoding the rest is in.
        for word in
            words(body).filter(|word| charset == Charset::UTF_8 || str::from_utf8(word).is_err())
        {
            output.text.clear();
            output.errors = 0;
            charset.decode_into(word, &mut output);
            count += 1;
            if (output.errors > 0 || output.text.contains(is_control)) && !faulty.contains(&word) {
                faulty.push(word);
                if faulty.len() == MOST_FAULTS {
                    break;
                }
            }
        }
        Self { faulty: faulty.len(), words: count }
    }

    /// One is free, as any page may have a stray byte. More have one cause, so the cost grows slowly.
    pub fn cost(&self) -> Cost {
        (Search::Fault.cost() as f32 * (self.faulty.max(1) as f32).ln()) as Cost
    }

    /// However far an encoding leads its rivals, it is no surer than the share of words that it reads.
    pub fn ceiling(&self) -> f32 {
        let faulty = self.faulty.saturating_sub(Confidence::StrayFaults.count());
        1.0 - faulty as f32 / self.words.max(1) as f32
    }
}

/// Each from its first non-ASCII byte through the next byte below 30, which no character goes past.
fn words(body: &[u8]) -> impl Iterator<Item = &[u8]> {
    let (mut from, mut read) = (0, 0);
    std::iter::from_fn(move || {
        let start = next_non_ascii(body, from).filter(|_| read < MOST_BYTES)?;
        let rest = &body[start..body.len().min(start + MOST_BYTES)];
        let word = rest.split_inclusive(|&byte| byte < 0x30).next()?;
        (from, read) = (start + word.len(), read + word.len());
        Some(word)
    })
}
