//! How much of a word is news, after the words before it. The model weighs each word as if it stood
//! alone, but a document that does a thing once does it again.

use super::{
    chain::Chain,
    gain::{Scales, without_repeats},
    weights::Weight,
};
use crate::{
    bytes::search::starts_with_ignoring_case,
    model::{Cost, NAT, UNLIMITED},
};
use std::{collections::HashSet, ops::Range};

/// A text's subject is sought so many bytes from a word.
const NEAR: usize = 240;
const FEWEST_SIGNS: usize = 4;

#[derive(Default)]
pub(super) struct Seen {
    words: HashSet<String>,
    /// Those that the chain takes from the words.
    characters: HashSet<char>,
    /// The last word's, if it stood alone.
    last: Option<char>,
}

impl Seen {
    /// Whether the next word is one character that goes on from the last, as in a table of them.
    pub fn continues_list(&mut self, word: &str) -> bool {
        let character = word.chars().find(|c| !c.is_ascii()).filter(|_| is_lone(word));
        let pair = std::mem::replace(&mut self.last, character).zip(character);
        pair.is_some_and(|(last, next)| (1..=2).contains(&u32::from(next).abs_diff(last.into())))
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
            true => is_lone(&word) || is_ornament(&word) || takes_small_letter(&word, &result),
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

/// Whether a word is a few signs alone, as a frame's corner is.
fn is_ornament(word: &str) -> bool {
    word.chars().count() < FEWEST_SIGNS && !word.contains(char::is_alphabetic)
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
    let is_mark = |c: char| " '\"?-\u{A0}«»‘’“”„…–—™®،؛؟".contains(c);
    // An accented letter alone is no word before a quote, but a table has it before a space.
    let may_stand_alone = !word.contains(|c: char| is_mark(c) && !c.is_ascii());
    let is_spelt = |part: &str| {
        let mut pairs = part.chars().zip(part.chars().skip(1));
        part.chars().all(char::is_alphabetic)
            && !pairs.any(|(a, b)| a.is_lowercase() && b.is_uppercase())
            && (may_stand_alone
                || part.is_empty()
                || part.contains(|c| !('\u{80}'..'\u{370}').contains(&c)))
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

/// Whether the text around a word names an encoding other than in a declaration. Mojibake there is
/// likely to be shown on purpose.
pub(super) fn is_about_encodings(document: &str, word: Range<usize>) -> bool {
    let bytes = document.as_bytes();
    let near = &bytes[word.start.saturating_sub(NEAR)..bytes.len().min(word.end + NEAR)];
    (0..near.len()).any(|at| {
        let names = ["utf-8", "utf8", "latin-1", "latin1", "iso-8859"];
        names.iter().any(|name| starts_with_ignoring_case(&near[at..], name))
            && !matches!(near[..at], [] | [_] | [.., b'='] | [.., b'=', b'"' | b'\''])
    })
}
