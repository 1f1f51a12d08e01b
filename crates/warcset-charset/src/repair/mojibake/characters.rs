//! What is known of a character out of context, worked out once.

use super::code_pages::Roles;
use super::weights::Weight;
use crate::model::{Cost, LANGUAGES, Language, NAT, Word};
use std::sync::{LazyLock, OnceLock};

/// A bit for each of the model's languages.
pub(super) type LanguageSet = u128;

const BLOCK: usize = 64;

pub(super) struct Character {
    /// Those that write it. All of them for a symbol.
    pub languages: LanguageSet,
    pub roles: &'static Roles,
    /// In the language where it is commonest.
    pub cost: Cost,
    pub is_letter: bool,
}

impl Character {
    #[inline]
    pub fn of(character: char) -> &'static Self {
        static BLOCKS: [OnceLock<Box<[OnceLock<Character>; BLOCK]>>; 0x20040 / BLOCK] =
            [const { OnceLock::new() }; _];
        // The higher planes are all alike.
        let code = (character as usize).min(0x20000);
        let block = BLOCKS[code / BLOCK].get_or_init(|| Box::new([const { OnceLock::new() }; _]));
        block[code % BLOCK].get_or_init(|| Self::new(character.min('\u{20000}')))
    }

    #[cold]
    fn new(character: char) -> Self {
        let (mut word, roles) = (Word::default(), Roles::of(character));
        word.read([character].into_iter(), true);
        let Some(&letter) = word.letters.first().filter(|&&letter| letter != '\'') else {
            let cost = word.extra.max(4 * NAT);
            return Self { languages: LanguageSet::MAX, roles, cost, is_letter: false };
        };
        // The others are not asked, as there are thousands of ideographs.
        let asked = match letter {
            ..'\u{370}' | '\u{1E00}'..'\u{1F00}' => *NAMED & *LATIN,
            ..'\u{2E80}' => *NAMED & !*LATIN,
            _ => *EAST_ASIAN,
        };
        let costs: Vec<Cost> =
            languages(asked).map(|(_, language)| language.character_cost(letter)).collect();
        let least = costs.iter().copied().min().unwrap_or(Weight::UnseenLetter.cost());
        let own =
            languages(asked).zip(costs).filter(|own| own.1 <= least + Weight::OwnLetter.cost());
        Self {
            languages: own
                .filter(|_| least < Weight::UnseenLetter.cost())
                .fold(0, |set, ((bit, _), _)| set | bit),
            roles,
            cost: least + word.extra,
            is_letter: true,
        }
    }

    pub fn is_known(&self) -> bool {
        self.languages != 0
    }
}

pub(super) fn languages_where(test: impl Fn(&Language) -> bool) -> LanguageSet {
    languages(LanguageSet::MAX).filter(|pair| test(pair.1)).fold(0, |set, (bit, _)| set | bit)
}

/// All but the pooled model.
pub(super) static NAMED: LazyLock<LanguageSet> =
    LazyLock::new(|| languages_where(|language| language.tag().is_some()));
pub(super) static LATIN: LazyLock<LanguageSet> =
    LazyLock::new(|| languages_where(|language| language.is_latin));

/// Those whose prior is at most 4 nats: about a dozen.
pub(super) static COMMON_LATIN: LazyLock<LanguageSet> =
    LazyLock::new(|| languages_where(|language| language.is_latin && language.prior <= 4 * NAT));
static EAST_ASIAN: LazyLock<LanguageSet> = LazyLock::new(|| {
    languages_where(|language| ["ja", "ko", "zh"].iter().any(|tag| language.is_named_by(tag)))
});

/// Each with its bit.
pub(super) fn languages(
    mut set: LanguageSet,
) -> impl Iterator<Item = (LanguageSet, &'static Language)> {
    let all = &*LANGUAGES;
    std::iter::from_fn(move || {
        let (language, bit) = (all.get(set.trailing_zeros() as usize)?, set & set.wrapping_neg());
        set ^= bit;
        Some((bit, language))
    })
}

/// The languages that write most of a text's non-ASCII letters, or none if it has no known one.
pub(super) fn likely_languages(text: &str) -> LanguageSet {
    let sets = text.chars().filter(|c| !c.is_ascii()).map(|c| Character::of(c).languages);
    let narrowed =
        sets.fold(LanguageSet::MAX, |all, set| if all & set == 0 { all } else { all & set });
    if narrowed == LanguageSet::MAX { 0 } else { narrowed }
}

#[test]
fn every_language_has_a_bit() {
    assert!(LANGUAGES.len() < LanguageSet::BITS as usize);
}
