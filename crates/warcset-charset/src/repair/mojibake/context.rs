//! The languages of a text's ASCII letters, which no misreading changes.

use super::{
    characters::{LATIN, LanguageSet, NAMED, languages},
    weights::Weight,
};
use crate::{
    bytes::vector::vectorised,
    model::{self, ASCII_LANES, Cost},
};

/// So many trigrams settle it, and fewer than the least say nothing.
const MOST_TRIGRAMS: usize = 400;
const FEWEST_TRIGRAMS: usize = 6;
const MOST_LANGUAGES: usize = 3;

pub(super) struct Context {
    costs: [Cost; ASCII_LANES],
    trigrams: usize,
}

impl Default for Context {
    fn default() -> Self {
        Self { costs: [0; ASCII_LANES], trigrams: 0 }
    }
}

impl Context {
    pub fn is_full(&self) -> bool {
        self.trigrams >= MOST_TRIGRAMS
    }

    pub fn is_thin(&self) -> bool {
        self.trigrams < MOST_TRIGRAMS / 8
    }

    pub fn add(&mut self, text: &str) {
        let fold = |byte: u8| match byte {
            _ if byte.is_ascii_alphabetic() => byte.to_ascii_lowercase(),
            0x80.. => 0,
            _ => b' ',
        };
        vectorised(
            #[inline(always)]
            || {
                let mut trigram = [b' '; 3];
                for byte in text.bytes().map(fold).chain([b' ']) {
                    trigram = [trigram[1], trigram[2], byte];
                    if self.trigrams >= MOST_TRIGRAMS {
                        break;
                    } else if trigram[1] != b' ' && !trigram.contains(&0) {
                        self.trigrams += 1;
                        for (lane, &cost) in self.costs.iter_mut().zip(model::ascii_costs(trigram))
                        {
                            *lane += Cost::from(cost);
                        }
                    }
                }
            },
        );
    }

    /// The likeliest few.
    pub fn languages(&self) -> LanguageSet {
        let all = languages(if self.trigrams < FEWEST_TRIGRAMS { 0 } else { *LATIN & *NAMED });
        let mut costs: Vec<_> =
            all.map(|(bit, language)| (self.costs[language.lane] + language.prior, bit)).collect();
        costs.sort_unstable();
        let most = costs.first().map_or(0, |best| best.0 + Weight::ContextMargin.cost());
        let near = costs.iter().take(MOST_LANGUAGES).filter(|cost| cost.0 <= most);
        near.fold(0, |set, cost| set | cost.1)
    }
}
