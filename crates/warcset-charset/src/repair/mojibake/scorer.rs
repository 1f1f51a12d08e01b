//! What words cost in the language model, when their language is not known.

use super::{
    characters::{Character, LanguageSet, NAMED, languages, likely_languages},
    weights::Weight,
};
use crate::model::{self, Cost, Known, NAT, UNLIMITED, Word};
use unicode_normalization::char::is_combining_mark;

/// This many bytes settle a text's language.
const SAMPLE: usize = 240;

/// Those of Latin letters, which typesetting leaves in sound words.
const LIGATURES: std::ops::RangeInclusive<char> = '\u{FB00}'..='\u{FB06}';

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

    /// The cost of `text` in the best of `home`, or of `foreign` at a price.
    pub fn cost(&mut self, text: &str, home: LanguageSet, foreign: LanguageSet) -> Cost {
        let (word, known) = self.read(text);
        let (mut least, away) = (UNLIMITED, if home == 0 { 0 } else { Weight::ForeignWord.cost() });
        for (bit, language) in languages(home).chain(languages(foreign & !home)) {
            let prior = if bit & home == 0 { away + language.prior / 2 } else { 0 };
            least = least.min(prior + language.cost_of(&word.letters, least - prior, known));
        }
        least + word.extra + correction(text)
    }

    /// The part of a word's cost that is the same in every language.
    pub fn case_and_symbols(&mut self, word: &str) -> Cost {
        self.word.read(word.chars(), false);
        self.word.extra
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
        // The pooled model is the likeliest to be in the processor's cache.
        let (first, pooled) = (first & candidates, candidates & !first & !*NAMED);
        let mut in_order =
            [first, pooled, candidates & !first & !pooled].into_iter().flat_map(languages);
        in_order.find(|pair| pair.1.cost_of(&word.letters, limit, known) < limit).map(|pair| pair.0)
    }

    /// Whether a word reads as no language. `language` is tried first, and becomes the one that fits.
    pub fn is_odd(&mut self, word: &str, language: &mut LanguageSet) -> bool {
        let candidates = likely_languages(word) | !*NAMED;
        let found = self.fits(word, *language, candidates, Weight::OddLetter.cost() * length(word));
        found.inspect(|&found| *language = found).is_none()
    }

    /// The best of `candidates` for the start of a text.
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

/// What the model gets wrong about rare characters.
fn correction(text: &str) -> Cost {
    let (mut correction, mut last_script, mut last_symbol) = (0, None, None);
    for character in text.chars().filter(|c| !c.is_ascii()) {
        let known = Character::of(character);
        let is_real =
            !known.is_known() && (character.is_alphabetic() || is_combining_mark(character));
        // Two rare Chinese characters say nothing for each other.
        let is_alphabet = !('\u{2E80}'..'\u{A000}').contains(&character);
        let script = (is_real && is_alphabet).then_some(character as u32 >> 8);
        correction -= match script {
            _ if LIGATURES.contains(&character) => Weight::SameScript.cost(),
            Some(_) if script == last_script => Weight::SameScript.cost(),
            Some(_) => Weight::RealLetter.cost(),
            None => 0,
        };
        let symbol = (!known.is_letter && known.cost > 10 * NAT).then_some(character);
        if symbol.zip(last_symbol).is_some_and(|(symbol, last)| symbol != last) {
            correction += Weight::OtherSymbol.cost();
        }
        (last_script, last_symbol) = (script, symbol);
    }
    correction
}

/// A word's letters, with a Chinese, Japanese or Korean one as two, and one more for its end.
pub(super) fn length(word: &str) -> Cost {
    1 + word.chars().map(|c| if c < '\u{2E80}' { 1 } else { 2 }).sum::<Cost>()
}
