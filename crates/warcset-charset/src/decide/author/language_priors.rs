//! What is believed of each language before the sampled words are read.

use super::{
    sample::Context,
    weights::{self, Search, Term, Weight},
};
use crate::{
    Evidence, Settings,
    bytes::vector::vectorised,
    model::{self, ASCII_LANES, Cost, LANGUAGES, Language, NAT},
};
use std::{collections::HashMap, sync::LazyLock};

/// The ASCII words that are looked at.
const MOST_WORDS: usize = 60;

/// A bit for each of `LANGUAGES`.
#[derive(Clone, Copy, Default)]
struct Languages(u128);

impl Languages {
    fn of(test: impl Fn(&Language) -> bool) -> Self {
        Self(LANGUAGES.iter().rev().fold(0, |set, language| set << 1 | u128::from(test(language))))
    }

    fn named_by(tag: Option<&str>) -> Self {
        tag.map_or(Self(0), |tag| Self::of(|language| language.is_named_by(tag)))
    }

    fn has(self, language: &Language) -> bool {
        self.0 >> language.index & 1 == 1
    }
}

/// Each TLD's own languages.
static HOMES: LazyLock<HashMap<&str, Languages>> = LazyLock::new(|| {
    let tlds = LANGUAGES.iter().flat_map(|language| language.tlds.iter().copied());
    tlds.map(|tld| (tld, Languages::of(|language| language.tlds.contains(&tld)))).collect()
});

pub(super) struct LanguagePriors {
    at_home: Languages,
    declared: Languages,
    locale: Languages,
    /// The rarity of the commonest of the TLD's own languages, if it has any.
    least_at_home: Option<Cost>,
    /// What the ASCII words around the sample cost in each Latin-script language, over the best.
    lanes: [Cost; ASCII_LANES],
    /// Foreign words stand in English text far more often than in any other.
    latin_context: Weight,
    /// How much of the text around the sample is ASCII words, from 0 to 1.
    ascii_share: f32,
    has_own_word: bool,
}

impl LanguagePriors {
    pub fn new(evidence: &Evidence, settings: &Settings, context: &Context) -> Self {
        let home = evidence.tld.as_deref().and_then(|tld| HOMES.get(tld));
        let at_home = home.copied().unwrap_or_default();
        let own = LANGUAGES.iter().filter(|language| at_home.has(language));
        let words = &context.words[..context.words.len().min(MOST_WORDS)];
        let letters: usize = words.iter().map(|word| word.len()).sum();
        let whole = letters
            + Search::LettersPerByte.count() * context.non_ascii
            + Search::FewLetters.count();
        let lanes = trigram_costs(words);
        let is_english = LANGUAGES.iter().any(|language| {
            language.tag() == Some("en") && lanes[language.lane] < Search::NearLead.cost()
        });
        Self {
            at_home,
            declared: Languages::named_by(evidence.language.as_deref()),
            locale: Languages::named_by(settings.locale.as_deref()),
            least_at_home: own.map(|language| language.prior).min(),
            lanes,
            latin_context: if is_english {
                Weight::EnglishContext
            } else {
                Weight::OtherLatinContext
            },
            ascii_share: letters as f32 / whole as f32,
            has_own_word: context.non_ascii > 0,
        }
    }

    /// The part of a language's rarity that counts in full, and the evidence for and against it.
    #[inline]
    pub fn terms(&self, language: &Language) -> (Cost, [Term; 6]) {
        let once = |weight, applies: bool| (weight, f32::from(applies));
        let is_english = language.tag() == Some("en");
        let (rarity, by_tld, by_rarity) = match self.least_at_home {
            Some(least) if self.at_home.has(language) => {
                (0, (Weight::AtHome, 1.0), (language.prior - least) as f32 / NAT as f32)
            }
            least => (language.prior, once(Weight::Abroad, least.is_some() && !is_english), 0.0),
        };
        let declared = if is_english { Weight::DeclaredEnglish } else { Weight::DeclaredLanguage };
        let by_context = if language.is_latin {
            let behind = self.lanes[language.lane].min(Search::ClearLead.cost());
            (self.latin_context, behind as f32 / Search::ClearLead.cost() as f32)
        } else {
            (Weight::OtherScriptContext, self.ascii_share)
        };
        let terms = [
            by_tld,
            (Weight::RarityAtHome, by_rarity),
            once(declared, self.declared.has(language)),
            once(Weight::Locale, self.locale.has(language)),
            by_context,
            once(Weight::NoOwnWord, !language.is_latin && !self.has_own_word),
        ];
        (rarity, terms)
    }

    /// The cost of each of `LANGUAGES`.
    pub fn costs(&self) -> Vec<Cost> {
        let terms = LANGUAGES.iter().map(|language| self.terms(language));
        terms.map(|(rarity, terms)| rarity + weights::cost(terms)).collect()
    }
}

fn trigram_costs(words: &[&[u8]]) -> [Cost; ASCII_LANES] {
    let mut lanes = [0 as Cost; ASCII_LANES];
    vectorised(
        #[inline(always)]
        || {
            for word in words {
                let mut trigram = [b' ', b' ', word[0].to_ascii_lowercase()];
                for byte in word[1..].iter().map(u8::to_ascii_lowercase).chain([b' ']) {
                    trigram = [trigram[1], trigram[2], byte];
                    for (lane, &cost) in lanes.iter_mut().zip(model::ascii_costs(trigram)) {
                        *lane += Cost::from(cost);
                    }
                }
            }
        },
    );
    let best = lanes.iter().copied().min().unwrap_or(0);
    lanes.map(|lane| lane - best)
}
