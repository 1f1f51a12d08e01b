//! The tables in model.bin, read in place. scripts/model/packing.py writes them.

use super::{Cost, LANGUAGES, NAT};
use std::sync::LazyLock;

#[repr(align(64))]
struct Aligned<T: ?Sized>(T);

static MODEL: &Aligned<[u8]> = &Aligned(*include_bytes!("../../data/model.bin"));
static ANY_LANGUAGE: LazyLock<Ngrams> = LazyLock::new(|| Ngrams::section(LANGUAGES.len()));
static ASCII_TRIGRAMS: LazyLock<&[[u8; ASCII_LANES]]> =
    LazyLock::new(|| section(LANGUAGES.len() + 1).as_chunks().0);

pub(crate) const ASCII_LANES: usize = 64;
/// A letter that a language never uses costs this, and its cost in any language.
const FOREIGN_LETTER: Cost = 7 * NAT;
const UNKNOWN_LETTER: Cost = 13 * NAT;

fn section(index: usize) -> &'static [u8] {
    let number = |at: usize| u32::from_le_bytes(MODEL.0.as_chunks().0[at]) as usize;
    &MODEL.0[number(2 * index)..][..number(2 * index + 1)]
}

fn mix(key: u64) -> u64 {
    let product = u128::from(key) * 0x9E37_79B9_7F4A_7C15;
    (product ^ product >> 64) as u64
}

fn key(context: u64, next: char) -> u64 {
    context << 21 | u64::from(next)
}

/// The cost of an ASCII trigram in each Latin-script language.
pub(crate) fn ascii_costs(trigram: [u8; 3]) -> &'static [u8; ASCII_LANES] {
    let hash = mix(trigram.iter().fold(0, |context, &byte| key(context, byte.into())));
    &ASCII_TRIGRAMS[(hash >> 32) as usize % ASCII_TRIGRAMS.len()]
}

pub(super) fn any_letter_cost(letter: char) -> Cost {
    ANY_LANGUAGE.get(letter.into()).map_or(UNKNOWN_LETTER, |entry| entry.cost.min(UNKNOWN_LETTER))
}

#[derive(Clone, Copy)]
struct Entry {
    cost: Cost,
    backoff: Cost,
}

/// One language's hash table.
#[derive(Clone, Copy)]
pub(super) struct Ngrams(&'static [[u8; 16]]);

impl Ngrams {
    pub fn section(index: usize) -> Self {
        Self(section(index).as_chunks().0)
    }

    #[inline]
    fn get(self, key: u64) -> Option<Entry> {
        let hash = mix(key);
        let bucket = &self.0[(((hash >> 32) * self.0.len() as u64) >> 32) as usize];
        let slots = bucket.as_chunks().0.iter().map(|slot| u32::from_le_bytes(*slot));
        let slot = slots
            .fold(0, |found, slot| found | if slot as u16 == hash as u16 | 1 { slot } else { 0 });
        (slot != 0)
            .then_some(Entry { cost: (slot >> 16 & 0xFF) as Cost, backoff: (slot >> 24) as Cost })
    }

    pub fn letter_cost(self, letter: char) -> Cost {
        self.get(letter.into())
            .map_or_else(|| FOREIGN_LETTER + any_letter_cost(letter), |entry| entry.cost)
    }

    /// The cost of `letters` after a word's start. A space ends a word.
    pub fn cost_of(self, letters: &[char]) -> Cost {
        let (mut total, mut previous) = (0, ' ');
        // The last two letters and their backoff, if the table has that bigram.
        let mut context: Option<(u64, Cost)> = None;
        for &letter in letters {
            let pair = key(previous.into(), letter);
            let bigram = self.get(pair);
            total += match context.and_then(|(context, _)| self.get(key(context, letter))) {
                Some(trigram) => trigram.cost,
                None => {
                    let unigram = || {
                        self.get(previous.into()).map_or(0, |entry| entry.backoff)
                            + self.letter_cost(letter)
                    };
                    context.map_or(0, |context| context.1)
                        + bigram.map_or_else(unigram, |bigram| bigram.cost)
                }
            };
            context = bigram.filter(|_| letter != ' ').map(|bigram| (pair, bigram.backoff));
            previous = letter;
        }
        total
    }
}
