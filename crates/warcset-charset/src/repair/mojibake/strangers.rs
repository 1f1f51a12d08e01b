//! Letters and signs in the words of a language that does not write them: `¶` in Polish, or `è` in
//! Croatian. Such words may read well enough in another language, so only their document tells.

use super::{
    chain::Chain,
    characters::{Character, LanguageSet, languages},
    code_pages::{CODE_PAGES, CodePage, ISO_8859_1},
    proposal::non_ascii_words,
    scorer::Scorer,
    search,
    weights::Weight,
};
use crate::model::{Cost, Language, NAT};

const MOST_CHARACTERS: usize = 48;
const WORDS_EACH: usize = 3;
const LONGEST_WORD: usize = 40;
const MOST_CHAINS: usize = 3;

/// The non-ASCII characters of the words that have ASCII letters, each with its first few words.
#[derive(Default)]
pub(super) struct Strangers(Vec<(char, Vec<String>)>);

impl Strangers {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether one of `context` writes them all.
    pub fn are_at_home_in(&self, context: LanguageSet) -> bool {
        let is_known = |c: char, language| c.is_alphabetic() && is_own(c, language);
        languages(context)
            .any(|(_, language)| self.0.iter().all(|entry| is_known(entry.0, language)))
    }

    pub fn add(&mut self, line: &str) {
        let is_spelt = |word: &&str| {
            word.len() <= LONGEST_WORD && word.bytes().any(|byte| byte.is_ascii_alphabetic())
        };
        for word in non_ascii_words(line).map(|word| &line[word]).filter(is_spelt) {
            // Punctuation is at home at a word's ends, and some of it anywhere.
            let inside = word.trim_matches(|c| matches!(c, '«' | '»' | '‘'..='„'));
            let is_usual = |c: char| c.is_ascii() || matches!(c, '\u{A0}' | '’' | '–' | '—' | '…');
            for character in inside.chars().filter(|&c| !is_usual(c)) {
                match self.0.iter().position(|known| known.0 == character) {
                    Some(at) => {
                        let words = &mut self.0[at].1;
                        if words.len() < WORDS_EACH && !words.iter().any(|known| known == word) {
                            words.push(word.into());
                        }
                    }
                    None if self.0.len() < MOST_CHARACTERS
                        && Character::of(character).roles.present != 0 =>
                    {
                        self.0.push((character, vec![word.into()]));
                    }
                    None => {}
                }
            }
        }
    }

    /// The chains that make them letters of one of `context`, with what the words gain, and the
    /// characters that each accounts for.
    pub fn chains(
        &self,
        context: LanguageSet,
        known: Option<&CodePage>,
        scorer: &mut Scorer,
    ) -> Vec<(Chain, Cost, Vec<char>)> {
        let mut found: Vec<(Chain, Cost, Vec<char>)> = Vec::new();
        for (bit, language) in languages(context) {
            let is_stranger = |c: char| {
                !c.is_alphabetic() || language.character_cost(c) >= Weight::Stranger.cost()
            };
            let strangers = Vec::from_iter(self.0.iter().filter(|entry| is_stranger(entry.0)));
            // What a character's words gain with another in its place.
            let mut gains: Vec<(char, char, Cost)> = Vec::new();
            for (chain, prior) in chains_of(language, known).filter(|_| !strangers.is_empty()) {
                let (mut total, mut characters) = (0, Vec::new());
                for (stranger, words) in &strangers {
                    let Some(own) = chain.undo(*stranger).filter(|&own| is_own(own, language))
                    else {
                        continue;
                    };
                    let cached = gains.iter().find(|gain| (gain.0, gain.1) == (*stranger, own));
                    let gain = cached.map(|gain| gain.2).unwrap_or_else(|| {
                        let gain_of = |word: &String| {
                            let result = word.replace(*stranger, own.encode_utf8(&mut [0; 4]));
                            scorer.cost(word, bit, 0) - scorer.cost(&result, bit, 0)
                        };
                        gains.push_mut((*stranger, own, words.iter().map(gain_of).sum())).2
                    });
                    total += gain.max(0);
                    characters.extend((gain > 0).then_some(*stranger));
                }
                if total - prior >= Weight::NomineeGain.cost() {
                    found.retain(|other| other.0 != chain || other.1 > total - prior);
                    if found.iter().all(|other| other.0 != chain) {
                        found.push((chain, total - prior, characters));
                    }
                }
            }
        }
        found.sort_by_key(|chain| -chain.1);
        found.truncate(MOST_CHAINS);
        found
    }
}

/// The chains that end in one of a language's encodings, with their odds.
fn chains_of<'a>(
    language: &'a Language,
    known: Option<&'a CodePage>,
) -> impl Iterator<Item = (Chain, Cost)> + 'a {
    let pages = CODE_PAGES.iter().filter(move |page| match known {
        Some(known) => page.index == known.index,
        None => page.prior <= Weight::RarestWrongForStranger.cost() && page.index != ISO_8859_1,
    });
    pages.filter(|page| !page.is_double_byte()).flat_map(move |page| {
        let prior = if known.is_some() { 0 } else { page.prior };
        let tried = language.encodings.iter().filter(|pair| search::languages_of(pair.0) != 0);
        tried.map(move |&(right, cost)| (Chain { wrong: page.index, right }, prior + cost / 2))
    })
}

fn is_own(character: char, language: &Language) -> bool {
    language.character_cost(character) < Weight::Stranger.cost() + NAT
}
