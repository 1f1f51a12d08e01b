//! How much better a word reads after a chain than as it stands.
//!
//! Sound text is not all language. Formulas, faces and tables of characters cost as much in the
//! model as mojibake does, so a word as it stands may also be taken for such signs, if that is
//! cheaper. A repair then has to give something likelier than signs.

use super::{
    chain::Chain,
    characters::{Character, LanguageSet},
    legacy,
    scorer::Scorer,
    utf8,
    weights::Weight,
};
use crate::{Charset, model::Cost};
use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
};
use unicode_normalization::UnicodeNormalization;

/// A unit of at most so many characters that stands this often in a row is an ornament.
const LONGEST_UNIT: usize = 6;
const FEWEST_REPEATS: usize = 3;
/// The memory of weighed words starts afresh at this size.
const MOST_REMEMBERED: usize = 1 << 16;

/// Weighs the words of one document for one chain.
pub(super) struct Scales {
    pub scorer: Scorer,
    pub chain: Chain,
    /// The document's languages as it stands, and those that a result may be in.
    pub home: LanguageSet,
    pub new_home: LanguageSet,
    pub remembered: HashMap<String, Cost>,
}

impl Scales {
    pub fn gain(&mut self, before: &str, after: &str) -> Cost {
        if let Some(&gain) = self.remembered.get(before) {
            return gain;
        } else if self.remembered.len() == MOST_REMEMBERED {
            self.remembered.clear();
        }
        let (old, new) = (without_repeats(before), without_repeats(after));
        let in_language =
            self.scorer.cost(&in_small_letters(&old), self.home, Scorer::rivals(&old, ""));
        let as_it_stands = in_language.min(signs_cost(&old, self.home, &mut self.scorer));
        let is_name = self.chain.is_legacy() && before.contains('_');
        let gain =
            as_it_stands - self.result_cost(&new) - Cost::from(is_name) * Weight::Identifier.cost();
        self.remembered.insert(before.into(), gain);
        gain
    }

    /// Any bytes are text in a legacy encoding, so its result must be language. UTF-8 is seldom
    /// valid by chance, and may hold any sign, or another layer of mojibake.
    pub fn result_cost(&mut self, word: &str) -> Cost {
        if self.chain.right != Charset::UTF_8 {
            return self.scorer.cost(word, self.new_home, 0);
        }
        let in_language = self.scorer.cost(word, self.new_home, Scorer::rivals(word, ""));
        let rest = frame_cost(word, self.new_home, &mut self.scorer);
        let sign = Weight::Sign.cost();
        let known = || word.chars().filter(|c| !c.is_ascii()).map(Character::of);
        let mut cost =
            in_language.min(rest + known().map(|known| known.cost.max(sign)).sum::<Cost>());
        if known().all(|known| known.roles.present != 0) {
            cost = cost.min(rest + known().count() as Cost * Weight::InnerSign.cost());
        }
        if let Some(inner) = innermost(word, self.chain) {
            let inner = self.scorer.cost(&inner, 0, Scorer::rivals(&inner, ""));
            cost = cost.min(Weight::InnerLayer.cost() + inner);
        }
        cost
    }

    /// The gain if the document's author is known to spell so: with a sign for a letter, or with an
    /// accent or a sign that the model's languages do not put there.
    pub fn gain_over_habit(&mut self, before: &str, after: &str) -> Cost {
        let kept = HashSet::<char>::from_iter(after.chars());
        let is_taken = |c: &char| !c.is_ascii() && !kept.contains(c);
        let letter = after.chars().find(|c| c.is_lowercase() && before.contains(*c)).unwrap_or('x');
        let as_letter = |c: char| if is_taken(&c) { letter } else { c };
        let unknown = self.unknown_language_cost(&String::from_iter(before.chars().map(as_letter)));
        let base = |c: char| match is_taken(&c) {
            true => c.nfd().next().filter(|base| base.is_alphabetic()),
            false => Some(c),
        };
        let plain = String::from_iter(before.chars().filter_map(base));
        let marks = before.chars().filter(is_taken).count() as Cost * Weight::HabitualMark.cost();
        let marked = self.scorer.cost(&plain, self.home | self.new_home, 0) + marks;
        unknown.min(marked) - self.result_cost(after)
    }

    /// What a word costs in a language that the model lacks.
    pub fn unknown_language_cost(&mut self, word: &str) -> Cost {
        let (letter, unnatural) = (Weight::UnknownLetter.cost(), Weight::UnnaturalLetter.cost());
        let (mut cost, mut accented) =
            (self.scorer.case_and_symbols(&in_small_letters(word)) + letter, 0);
        for character in word.chars() {
            accented = if ('\u{80}'..'\u{250}').contains(&character) { accented + 1 } else { 0 };
            cost += match character {
                _ if !character.is_ascii() && !Character::of(character).is_letter => 0,
                // The model has the languages of these scripts.
                '\u{2E80}'.. => 4 * letter,
                _ if accented > 2 => letter + unnatural,
                _ => letter,
            };
        }
        cost + Cost::from(legacy::mixes_scripts(word)) * 2 * unnatural
    }
}

/// What a word costs as signs: a formula, a face, a row of a table of characters or a frame's edge.
pub(super) fn signs_cost(word: &str, home: LanguageSet, scorer: &mut Scorer) -> Cost {
    let is_ruled = |rule, other| matches!((rule, other), ('─' | '═', '\u{2500}'..='\u{257F}'));
    let (mut cost, mut last) = (frame_cost(word, home, scorer), '\0');
    for next in word.chars() {
        let weight = match next {
            '\0'..='\x7F' => None,
            ..='\u{9F}' | '\u{E000}'..='\u{F8FF}' | '\u{FFFD}' => Some(Weight::NoSign),
            _ if (last as u32).abs_diff(next as u32) <= 1 => Some(Weight::NextSign),
            // A sorted list of them has gaps.
            '\u{3400}'..='\u{D7FF}' if (next as u32).wrapping_sub(last as u32) < 64 => {
                Some(Weight::NextSign)
            }
            _ if is_ruled(last, next) || is_ruled(next, last) => Some(Weight::NextSign),
            '\u{3400}'..='\u{D7FF}' | '\u{F900}'..'\u{FB00}' => Some(Weight::Ideograph),
            'À'..='Ö' => Some(Weight::CapitalAsSign),
            _ => Some(Weight::Sign),
        };
        (cost, last) = (cost + weight.map_or(0, Weight::cost), next);
    }
    cost
}

/// A text that has one word in capitals has many, so they are no evidence.
fn in_small_letters(word: &str) -> Cow<'_, str> {
    if word.chars().all(char::is_uppercase) { word.to_lowercase().into() } else { word.into() }
}

/// What a word of signs costs without them: its ASCII letters, and that it is such a word.
fn frame_cost(word: &str, home: LanguageSet, scorer: &mut Scorer) -> Cost {
    if !word.bytes().any(|byte| byte.is_ascii_alphabetic()) {
        return Weight::SignsStart.cost();
    }
    let ascii: String = word.chars().map(|c| if c.is_ascii() { c } else { ' ' }).collect();
    let is_word = word.bytes().filter(u8::is_ascii_lowercase).count() >= 2;
    let touch = if is_word { Weight::SignsInWord } else { Weight::SignsAtLetter };
    Weight::SignsStart.cost() + touch.cost() + scorer.cost(&ascii, home, Scorer::rivals("", ""))
}

/// A word with each run of one unit cut to that unit. A rule is no more evidence for being long.
pub(super) fn without_repeats(word: &str) -> Cow<'_, str> {
    let characters: Vec<char> = word.chars().collect();
    let (mut text, mut at) = (String::new(), 0);
    while at < characters.len() {
        let rest = &characters[at..];
        let run = (1..=LONGEST_UNIT.min(rest.len() / FEWEST_REPEATS)).find_map(|unit| {
            let repeats = rest.chunks_exact(unit).take_while(|next| **next == rest[..unit]).count();
            (repeats >= FEWEST_REPEATS).then_some((unit, repeats))
        });
        let (unit, repeats) = run.unwrap_or((1, 1));
        text.extend(&rest[..unit]);
        at += unit * repeats;
    }
    if text.len() == word.len() { word.into() } else { text.into() }
}

/// A word without the further layers that this chain or the commonest would undo, if it has any.
fn innermost(word: &str, chain: Chain) -> Option<String> {
    let undo = |word: &str| {
        let pages = [chain, Chain::WESTERN_UTF8].map(Chain::page).into_iter();
        let mut pages = pages.filter(|page| !page.is_utf8() && !word.is_ascii());
        pages.find_map(|page| utf8::propose_whole(word, page)).map(|inner| inner.line(word))
    };
    std::iter::successors(undo(word), |word| undo(word)).take(3).last()
}
