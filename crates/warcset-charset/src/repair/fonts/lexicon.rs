//! Tells real words from letters that only go well together, by how they start.

use super::weights::Weight;
use crate::model::Cost;
use unicode_normalization::char::is_combining_mark;

/// A Bloom filter, which scripts/model/stems.py writes. A stem is a word's first five letters, so
/// that endings do not hide it, or all of a shorter word.
static STEMS: &[u8; (1 << BITS) / 8] = include_bytes!("../../../data/glyphs/stems.bin");
const BITS: u32 = 21;
const PROBES: u32 = 3;
const LONGEST: usize = 5;

/// What a converted word shows.
#[derive(Clone, Copy, Default)]
pub(super) struct Stem {
    /// Words with one stem are one witness.
    pub hash: u64,
    /// For the conversion, or if negative against it. 0 for a word too short to tell.
    pub evidence: Cost,
}

impl Stem {
    pub fn of(word: &str, faults: u32) -> Self {
        let seen = word.chars().filter(|character| !matches!(character, '\u{200B}'..='\u{200D}'));
        let mut rest = seen.skip_while(|character| !is_letter(character)).peekable();
        let (mut hash, mut length, mut is_ascii) = (0u64, 0, true);
        // The last letter, and the hash before it.
        let mut last = None;
        while length < LONGEST
            && let Some(letter) = rest.next_if(is_letter)
        {
            last = Some((hash, letter));
            let folded = match letter {
                '\u{900}'..'\u{1E00}' => letter,
                _ => letter.to_lowercase().next().unwrap_or(letter),
            };
            hash = (hash ^ u64::from(folded)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            hash ^= hash >> 32;
            (length, is_ascii) = (length + 1, is_ascii && letter.is_ascii());
        }
        // Letters after a sign are no part of a word, unless the sign is a hyphen.
        let is_cut = length < LONGEST
            && rest.next().is_some_and(|sign| sign != '-')
            && rest.any(|character| is_letter(&character));
        let evidence = match length {
            _ if faults > 0 => -Weight::FaultyWord.cost(),
            _ if is_cut => -Weight::UnknownWord.cost(),
            _ if length < 3 || is_ascii => 0,
            // Old and regional spellings differ most in a last vowel sign.
            _ if !is_known(hash) => match last.filter(|last| is_combining_mark(last.1)) {
                Some(_) if length == 3 => 0,
                Some((bare, _)) if is_known(bare) => Weight::StemOfThree.cost(),
                _ => -Weight::UnknownWord.cost(),
            },
            3 => Weight::StemOfThree.cost(),
            4 => Weight::StemOfFour.cost(),
            _ => Weight::StemOfFive.cost(),
        };
        Self { hash, evidence }
    }
}

/// A letter or mark of the scripts that have fonts. `char::is_alphabetic` would take ten times as long
/// as all the rest.
fn is_letter(character: &char) -> bool {
    match *character {
        // The scripts' own stops and digits.
        '\u{900}'..'\u{E00}' => !matches!(*character as u32 % 0x80, 0x64..=0x6F),
        '×' | '÷' | '\u{559}'..='\u{55F}' | '։' | '֊' | '၀'..='။' | '។'..='៩' => false,
        'A'..='Z' | 'a'..='z' | 'À'..'\u{2B0}' | '\u{300}'..'\u{2000}' => true,
        _ => false,
    }
}

fn is_known(hash: u64) -> bool {
    (0..PROBES).all(|probe| {
        let place = (hash >> (BITS * probe)) as usize % (1 << BITS);
        STEMS[place / 8] >> (place % 8) & 1 == 1
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn real_words_count_for_a_conversion_and_their_reverses_against() {
        for word in ["सरकार", "(भारत),", "বাংলাদেশের", "பக்கத்தில்", "Người", "საქართველო"]
        {
            assert!(Stem::of(word, 0).evidence > 0, "{word}");
            assert!(Stem::of(word, 1).evidence < 0, "{word}");
            let reverse = String::from_iter(word.chars().rev());
            assert!(Stem::of(&reverse, 0).evidence < 0, "{reverse}");
        }
        assert!(["है", "2004", "text"].iter().all(|word| Stem::of(word, 0).evidence == 0));
    }
}
