//! How much of a word is news, after the words before it. The model weighs each word as if it stood
//! alone, but a document that does a thing once does it again.

use super::{
    chain::Chain,
    gain::{Scales, without_repeats},
    weights::Weight,
};
use crate::model::{Cost, NAT, UNLIMITED};
use std::collections::HashSet;

#[derive(Default)]
pub(super) struct Seen {
    words: HashSet<String>,
    /// Those that the chain takes from the words.
    characters: HashSet<char>,
    last: char,
}

impl Seen {
    /// Whether the next word is one character that goes on from the last, as in a table of them.
    pub fn continues_list(&mut self, word: &str) -> bool {
        let mut non_ascii = word.chars().filter(|c| !c.is_ascii());
        let first = non_ascii.next().unwrap_or_default();
        let last = std::mem::replace(&mut self.last, non_ascii.next_back().unwrap_or(first));
        (1..=2).contains(&u32::from(first).abs_diff(last.into())) && is_lone(word)
    }

    /// The most that the next word can say for the chain. `ends` are the characters around it.
    pub fn most_evidence(
        &mut self,
        [before, after]: [&str; 2],
        ends: [char; 2],
        scales: &mut Scales,
    ) -> Cost {
        let (word, result) = (without_repeats(before), without_repeats(after));
        let is_legacy = scales.chain.is_legacy();
        let is_chance = match is_legacy {
            true => is_lone(&word) || takes_small_letter(&word, &result),
            false => is_punctuated(&word) || is_quoted(before, after, ends),
        };
        if !self.words.insert(word.to_string()) || is_chance || leaves_no_word(&word, &result) {
            return 0;
        }
        let known = self.characters.len();
        let kept = HashSet::<char>::from_iter(result.chars());
        self.characters.extend(word.chars().filter(|c| !c.is_ascii() && !kept.contains(c)));
        let is_new = self.characters.len() > known;
        let is_respelt = word.chars().any(|c| c.is_alphabetic() && kept.contains(&c));
        if is_new && is_respelt && is_legacy && word.chars().all(char::is_alphabetic) {
            // Phonetics and transliterations put a letter of any script in a word.
            scales.gain_over_habit(&word, &result) + Weight::NewHabit.cost()
        } else if is_new || scales.chain == Chain::CONTROLS {
            UNLIMITED
        } else if is_respelt {
            scales.gain_over_habit(&word, &result)
        } else {
            // It may be any string of the characters that the document has shown.
            let each = (((known + 1) as f32).ln() * NAT as f32) as Cost;
            ((word.chars().count() as Cost + 1) * each - scales.result_cost(&result)).max(0)
        }
    }
}

/// Whether a word of letters becomes signs, or one letter. Those cost less than any word does.
fn leaves_no_word(word: &str, result: &str) -> bool {
    word.chars().all(char::is_alphabetic)
        && result.chars().filter(|c| c.is_alphabetic()).nth(1).is_none()
}

/// Whether a small letter becomes a sign that is no quote. The two halves of its word cost less too.
fn takes_small_letter(word: &str, result: &str) -> bool {
    let is_taken =
        |(old, new): (char, char)| old.is_lowercase() && !new.is_alphabetic() && !is_quote(new);
    word.chars().count() == result.chars().count() && word.chars().zip(result.chars()).any(is_taken)
}

fn is_quote(character: char) -> bool {
    "'\"`«»‘’“”„「」".contains(character)
}

/// Whether each new character stands between quotes of its own, as where a text is about mojibake.
fn is_quoted(before: &str, after: &str, [first, last]: [char; 2]) -> bool {
    let text = Vec::from_iter([first].into_iter().chain(after.chars()).chain([last]));
    let old = HashSet::<char>::from_iter(before.chars());
    let mut new = text.windows(3).filter(|three| !old.contains(&three[1])).peekable();
    new.peek().is_some() && new.all(|three| is_quote(three[0]) && is_quote(three[2]))
}

/// Whether a word is spelt as any is, and ends in punctuation or a space. Its last letter is then
/// valid UTF-8 with that in any language, as in `IRMÃ”`.
fn is_punctuated(word: &str) -> bool {
    let is_mark = |c: char| " '\"?-\u{A0}«»‘’“”„…–—™®".contains(c);
    let is_spelt = |part: &str| {
        let mut pairs = part.chars().zip(part.chars().skip(1));
        part.chars().all(char::is_alphabetic)
            && !pairs.any(|(a, b)| a.is_lowercase() && b.is_uppercase())
            && part.contains(|c: char| c.is_ascii()) != part.is_empty()
    };
    word.contains(is_mark) && word.split(is_mark).all(is_spelt)
}

/// Whether no non-ASCII character of a word touches a letter or a different one of its kind. Any character
/// is some other one in another code page, and alone nothing tells which.
fn is_lone(word: &str) -> bool {
    let counts = |c: char| c.is_ascii_alphabetic() || (!c.is_ascii() && c != '\u{A0}');
    let mut pairs = word.chars().zip(word.chars().skip(1));
    !pairs.any(|(a, b)| {
        counts(a)
            && counts(b)
            && !(a.is_ascii() && b.is_ascii())
            && !a.to_lowercase().eq(b.to_lowercase())
    })
}
