//! The tables in model.bin, read in place. scripts/model/packing.py writes them.

use super::{Cost, LANGUAGES, NAT};
use std::{hint::select_unpredictable, sync::LazyLock};

#[repr(align(64))]
struct Aligned<T: ?Sized>(T);

static MODEL: &Aligned<[u8]> = &Aligned(*include_bytes!("../../data/model.bin"));
static ANY_LANGUAGE: LazyLock<Ngrams> = LazyLock::new(|| Ngrams::section(LANGUAGES.len()));
static ASCII_TRIGRAMS: LazyLock<&[[u8; ASCII_LANES]; ASCII_ROWS]> = LazyLock::new(|| {
    section(LANGUAGES.len() + 1).as_chunks().0.try_into().expect("a whole table in model.bin")
});

pub(crate) const ASCII_LANES: usize = 64;
const ASCII_ROWS: usize = 8192;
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
#[inline]
pub(crate) fn ascii_costs(trigram: [u8; 3]) -> &'static [u8; ASCII_LANES] {
    let hash = mix(trigram.iter().fold(0, |context, &byte| key(context, byte.into())));
    &ASCII_TRIGRAMS[(hash >> 32) as usize % ASCII_ROWS]
}

pub(super) fn any_letter_cost(letter: char) -> Cost {
    let entry = ANY_LANGUAGE.get(letter.into());
    if entry.is_found() { entry.cost().min(UNKNOWN_LETTER) } else { UNKNOWN_LETTER }
}

/// A fingerprint of 16 bits, a cost and a backoff, or 0 for an n-gram that the table lacks.
#[derive(Clone, Copy)]
struct Entry(u32);

impl Entry {
    fn is_found(self) -> bool {
        self.0 != 0
    }

    fn cost(self) -> Cost {
        (self.0 >> 16 & 0xFF) as Cost
    }

    fn backoff(self) -> Cost {
        (self.0 >> 24) as Cost
    }
}

/// One language's hash table.
#[derive(Clone, Copy)]
pub(super) struct Ngrams(&'static [[u8; 16]]);

impl Ngrams {
    pub fn section(index: usize) -> Self {
        Self(section(index).as_chunks().0)
    }

    #[inline]
    fn get(self, key: u64) -> Entry {
        let hash = mix(key);
        let bucket = &self.0[(((hash >> 32) * self.0.len() as u64) >> 32) as usize];
        let slots = bucket.as_chunks().0.iter().map(|slot| u32::from_le_bytes(*slot));
        let is_it = |slot: u32| slot & 0xFFFF == hash as u32 & 0xFFFF | 1;
        Entry(slots.fold(0, |found, slot| found | select_unpredictable(is_it(slot), slot, 0)))
    }

    pub fn letter_cost(self, letter: char) -> Cost {
        let entry = self.get(letter.into());
        if entry.is_found() { entry.cost() } else { FOREIGN_LETTER + any_letter_cost(letter) }
    }

    /// The cost of `letters` after a word's start, counted until it reaches `limit`. A space ends
    /// a word.
    pub fn cost_of(self, letters: &[char], limit: Cost) -> Cost {
        let (mut total, mut previous) = (0, ' ');
        // The last two letters, and their entry.
        let (mut context, mut before) = (0, Entry(0));
        for &letter in letters {
            if total >= limit {
                break;
            }

            // Both are looked up even if one would do, so that their cache misses overlap.
            let pair = key(previous.into(), letter);
            let (bigram, trigram) = (self.get(pair), self.get(key(context, letter)));
            let has_trigram = before.is_found() & trigram.is_found();
            total +=
                select_unpredictable(has_trigram, trigram.cost(), before.backoff() + bigram.cost());
            if !(has_trigram | bigram.is_found()) {
                total += self.get(previous.into()).backoff() + self.letter_cost(letter);
            }
            (context, before) = (pair, if letter == ' ' { Entry(0) } else { bigram });
            previous = letter;
        }
        total
    }
}
