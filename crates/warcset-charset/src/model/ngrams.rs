//! Each language's n-grams, and the table of ASCII trigrams.

use super::{
    Cost,
    file::{Section, key, mix},
    weights::Weight,
};
use std::hint::select_unpredictable;

static ANY_LANGUAGE: Ngrams = Ngrams::of(Section::AnyLanguage);
static ASCII_TRIGRAMS: &[[u8; ASCII_LANES]; ASCII_ROWS] =
    Section::AsciiTrigrams.bytes().as_chunks().0.first_chunk().expect("a whole table");

pub(crate) const ASCII_LANES: usize = 64;
const ASCII_ROWS: usize = 8192;

/// The cost of an ASCII trigram in each Latin-script language.
#[inline]
pub(crate) fn ascii_costs(trigram: [u8; 3]) -> &'static [u8; ASCII_LANES] {
    let hash = mix(trigram.iter().fold(0, |context, &byte| key(context, byte.into())));
    &ASCII_TRIGRAMS[(hash >> 32) as usize % ASCII_ROWS]
}

pub(super) fn any_letter_cost(letter: char) -> Cost {
    let entry = ANY_LANGUAGE.get(letter.into());
    if entry.is_found() {
        entry.cost().min(Weight::UnknownLetter.cost())
    } else {
        Weight::UnknownLetter.cost()
    }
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
    pub const fn of(section: Section) -> Self {
        Self(section.bytes().as_chunks().0)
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
        if entry.is_found() {
            entry.cost()
        } else {
            Weight::ForeignLetter.cost() + any_letter_cost(letter)
        }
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
