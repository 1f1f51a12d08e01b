//! What a document's other words say of one. A chain that explains a word while its like, with the
//! same characters, stay as they are is chance. One whose like are all broken is broken too.

use super::{
    characters::{Character, LanguageSet},
    weights::Weight,
};
use crate::model::{Cost, NAT};
use std::collections::{BTreeSet, HashMap};

const WORD_BYTES: usize = 24;

#[derive(Default)]
pub(super) struct Witnesses {
    /// Whether each distinct word that takes a side is clearly broken.
    words: HashMap<String, bool>,
    /// In how many of the sound ones, and of the broken ones, each character stands.
    counts: HashMap<char, [u32; 2]>,
    totals: [u32; 2],
    /// The languages that write some letter of the words that stay.
    pub languages: LanguageSet,
}

fn non_ascii(word: &str) -> BTreeSet<char> {
    word.chars().filter(|c| !c.is_ascii()).collect()
}

fn log_odds(broken: u32, sound: u32) -> Cost {
    (((broken + 1) as f32 / (sound + 1) as f32).ln() * NAT as f32) as Cost
}

impl Witnesses {
    /// `gain` is `None` if the chain cannot have made the word.
    pub fn add(&mut self, word: &str, gain: Option<Cost>) {
        let is_broken = match gain {
            Some(gain) if gain >= Weight::ClearGain.cost() => true,
            Some(gain) if 2 * gain > -Weight::ClearGain.cost() => return,
            _ => false,
        };
        if self.words.insert(word.into(), is_broken).is_none() {
            // In Chinese or Japanese, all of a sentence is one word.
            self.totals[usize::from(is_broken)] += word.len().div_ceil(WORD_BYTES) as u32;
            for character in non_ascii(word) {
                self.counts.entry(character).or_default()[usize::from(is_broken)] += 1;
            }
        }
        if !is_broken {
            self.add_kept(word);
        }
    }

    /// Notes a word that stays.
    pub fn add_kept(&mut self, word: &str) {
        let known = word.chars().filter(|c| !c.is_ascii()).map(Character::of);
        let letters = known.filter(|known| known.is_letter && known.languages != LanguageSet::MAX);
        self.languages = letters.fold(self.languages, |all, known| all | known.languages);
    }

    /// The odds that a word is broken, by the other words that have the characters which the chain
    /// takes from it. They count only if all those characters point the same way.
    pub fn odds_of(&self, before: &str, after: &str) -> Cost {
        let (own, kept) = (self.words.get(before), non_ascii(after));
        let odds = |character: &char| {
            let mut counts = self.counts.get(character).copied().unwrap_or_default();
            if let Some(&is_broken) = own {
                counts[usize::from(is_broken)] -= 1;
            }
            log_odds(counts[1], counts[0])
        };
        let all: Vec<Cost> = non_ascii(before).difference(&kept).map(odds).collect();
        let (least, most) = (all.iter().copied().min(), all.iter().copied().max());
        least.unwrap_or(0).max(0) + most.unwrap_or(0).min(0)
    }

    /// The odds that any word is broken.
    pub fn odds(&self) -> Cost {
        // The sample was chosen for its suspects, but a proven chain is seldom alone.
        log_odds(8 * self.totals[1], self.totals[0])
            .clamp(-Weight::MostOddsAgainst.cost(), Weight::MostOddsFor.cost())
    }

    /// Whether at most one word in so many is sound.
    pub fn are_broken_but_one_in(&self, words: u32) -> bool {
        self.totals[0] * words <= self.totals[1]
    }
}
