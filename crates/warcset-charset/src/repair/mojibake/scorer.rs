//! What words cost in the language model, when their language is not known.

use super::characters::{Character, LanguageSet, NAMED, languages, likely_languages};
use crate::model::{self, Cost, Known, NAT, UNLIMITED, Word};
use unicode_normalization::char::is_combining_mark;

/// This many bytes settle a line's language.
const SAMPLE: usize = 240;
/// The model charges 20 nats for a letter that it has never seen, as it does for an unassigned
/// code point. A real letter gets this much back, and the next one of the same script more.
const REAL_LETTER: Cost = 6 * NAT;
const SAME_SCRIPT: Cost = 15 * NAT;

#[derive(Default)]
pub(super) struct Scorer {
    word: Word,
    known: Option<Known>,
}

impl Scorer {
    fn read(&mut self, text: &str) -> (&Word, &mut Known) {
        self.word.read(text.chars(), false);
        let known = self.known.get_or_insert_default();
        known.clear();
        (&self.word, known)
    }

    /// The cost of `text` in the best of `home`, or of `foreign` with half its prior.
    pub fn cost(&mut self, text: &str, home: LanguageSet, foreign: LanguageSet) -> Cost {
        let (word, known) = self.read(text);
        let mut least = UNLIMITED;
        for (bit, language) in languages(home).chain(languages(foreign & !home)) {
            let prior = if bit & home == 0 { language.prior / 2 } else { 0 };
            least = least.min(prior + language.cost_of(&word.letters, least - prior, known));
        }
        least + word.extra - unknown_letters_discount(text)
    }

    /// The languages in which to weigh two forms of a word against each other.
    pub fn rivals(first: &str, second: &str) -> LanguageSet {
        // English, which is the first, and the pooled model stand for all that write ASCII.
        likely_languages(first) | likely_languages(second) | 1 | !*NAMED
    }

    /// The first of `candidates`, from `first` on, in which `text` costs under `limit`.
    pub fn fits(
        &mut self,
        text: &str,
        first: LanguageSet,
        candidates: LanguageSet,
        limit: Cost,
    ) -> Option<LanguageSet> {
        let (word, known) = self.read(text);
        let limit = limit - word.extra;
        let mut in_order = languages(first & candidates).chain(languages(candidates & !first));
        in_order.find(|pair| pair.1.cost_of(&word.letters, limit, known) < limit).map(|pair| pair.0)
    }

    /// The best of `candidates` for the start of a line.
    pub fn language(text: &str, candidates: LanguageSet) -> LanguageSet {
        let read = |text: &str| {
            let mut word = Word::default();
            word.read(text.chars(), false);
            (word, Known::default())
        };
        let sample = &text[..text.floor_char_boundary(SAMPLE)];
        let mut words: Vec<_> = model::words(sample).map(read).collect();
        let (mut best, mut least) = (0, UNLIMITED);
        let likely = likely_languages(sample) & candidates;
        for (bit, language) in languages(likely).chain(languages(candidates & !likely)) {
            let total = words.iter_mut().fold(language.prior, |total, (word, known)| {
                total
                    + if total < least {
                        language.cost_of(&word.letters, least - total, known)
                    } else {
                        0
                    }
            });
            if total < least {
                (best, least) = (bit, total);
            }
        }
        best
    }
}

fn unknown_letters_discount(text: &str) -> Cost {
    let (mut discount, mut last_script) = (0, None);
    for character in text.chars().filter(|c| !c.is_ascii()) {
        let is_real = !Character::of(character).is_known()
            && (character.is_alphabetic() || is_combining_mark(character));
        // Two rare Chinese characters say nothing for each other.
        let is_alphabet = !('\u{2E80}'..'\u{A000}').contains(&character);
        let script = (is_real && is_alphabet).then_some(character as u32 >> 8);
        discount += match script {
            Some(_) if script == last_script => SAME_SCRIPT,
            Some(_) => REAL_LETTER,
            None => 0,
        };
        last_script = script;
    }
    discount
}

/// A word's letters, with a Chinese, Japanese or Korean one as two, and one more for its end.
pub(super) fn length(word: &str) -> Cost {
    1 + word.chars().map(|c| if c < '\u{2E80}' { 1 } else { 2 }).sum::<Cost>()
}
