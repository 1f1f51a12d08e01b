//! Signs of one legacy encoding that was read as another, and of UTF-8 in the rarer code pages.

use super::{
    excerpts::{self, MOST_FINDS, REACH, finds},
    utf8,
};
use crate::{
    Charset,
    bytes::{reused::Reused, search::next_non_ascii, vector::finder},
    repair::mojibake::{
        chain::Chain,
        characters::{Character, LanguageSet},
        code_pages::WINDOWS_1252,
        context::Context,
        proposal::is_separator,
        scorer::{Scorer, length},
        search,
        soundness::Soundness,
        strangers::Strangers,
        survey::Survey,
        weights::Weight,
    },
};
use smallvec::SmallVec;
use std::sync::LazyLock;

/// So many finds are followed up.
const MOST_WORDS: usize = 16;
/// So many places of a text are looked at for no reason, in case all of it is garbled.
const PROBES: usize = 3;
/// No language has so many accented letters in a row.
const LONG_RUN: usize = 4;
/// So many of the characters that may be strangers are looked up, each at so many places.
const MOST_STRANGERS: usize = 4;
const PLACES: usize = 3;
/// From so many distinct letters on, one may be a name's.
const MANY_LETTERS: u32 = 5;

finder!(
    /// Two of Latin-1's characters in a row, a Cyrillic capital after a small letter, half-width
    /// kana, or a character of another script after a small ASCII letter.
    fn find_oddity, if |[_, b, ..]| b.is_high(), |[a, b, c, d]| (a.within(0xC2, 0xC3) & !b.is(0xA0) & c.is(0xC3))
        | (((a.is(0xD0) & b.within(0xB0, 0xBF)) | (a.is(0xD1) & b.within(0x80, 0x8F))) & c.is(0xD0) & d.within(0x90, 0xAF))
        | (a.is(0xEF) & ((b.is(0xBD) & c.within(0xA1, 0xBF)) | b.is(0xBE)))
        | (a.within(b'a', b'z') & ((b.within(0xCE, 0xD9) & d.within(b'a', b'z')) | b.within(0xE4, 0xED) | (b.is(0xE2) & c.within(0x94, 0x95))))
);

finder!(
    /// One of Latin-1's signs between two ASCII letters, or a low quote or a dagger after one. C2
    /// and E2 differ as a letter's cases do.
    fn find_sign_in_word, if |[_, b, ..]| b.is_letter(0xE2), |[a, b, c, d]| a.within(b'A', b'z')
        & ((b.is(0xC2) & d.within(b'A', b'z') & c.within(0xA1, 0xBF) & !(c.is(0xAD) | c.is(0xB4) | c.is(0xB7) | c.is(0xAE) | c.is(0xBB)))
            | (b.is(0xE2) & c.is(0x80) & (d.is(0x9A) | d.is(0x9E) | d.is(0xA1))))
);

/// Whether a find is more than sound text often has.
fn is_odd_enough(bytes: &[u8], at: usize) -> bool {
    match bytes[at..] {
        [0xC2 | 0xC3 | 0xD0 | 0xD1, ..] => {
            excerpts::around(bytes, at, |byte| byte.is_ascii()).len() >= 2 * LONG_RUN
        }
        [_, 0xE4..=0xED, ..] => bytes.get(at + 4).is_some_and(u8::is_ascii_lowercase),
        _ => true,
    }
}

/// Whether a word's characters alone say that it is no language.
fn looks_garbled(word: &str, survey: &Survey) -> bool {
    let pairs = || word.chars().zip(word.chars().skip(1));
    survey.count >= 3
        && (survey.languages == 0
            || survey.cost > Weight::UsualCharacter.cost() * (length(word) - 1)
            || pairs().any(|(a, b)| a.is_lowercase() && b.is_uppercase() && !b.is_ascii())
            || (survey.longest_run as usize >= LONG_RUN
                && word.contains(|c| ('À'..='ÿ').contains(&c))))
}

/// Whether some words that read as no language read as one after a chain.
pub(super) fn has_odd_words(text: &str, is_language: bool) -> bool {
    let (bytes, mut done) = (text.as_bytes(), 0);
    let found = finds(bytes, find_oddity).filter(|&at| {
        let is_new = at >= done && is_odd_enough(bytes, at);
        done = if is_new { at + excerpts::word(&bytes[at..], 0).len() } else { done };
        is_new
    });
    let probes = (0..if is_language { 0 } else { PROBES })
        .filter_map(|n| next_non_ascii(bytes, n * bytes.len() / PROBES));
    let (mut line, mut long, mut last) = (Reused::<String>::default(), None, 0..0);
    for at in found.take(MOST_WORDS).chain(probes) {
        let range = excerpts::around(bytes, at, is_separator);
        // In a short text, all probes find one word.
        if std::mem::replace(&mut last, range.clone()) == range {
            continue;
        }
        let word = text.get(range).unwrap_or_default();
        let survey = Survey::of(word);
        if utf8::is_likely(word, survey.utf8_in) {
            return true;
        }
        let is_in_other_script =
            matches!(bytes[at..], [b'a'..=b'z', 0xCE..=0xE2, ..] | [0xEF, 0xBD | 0xBE, ..]);
        if is_in_other_script || looks_garbled(word, &survey) {
            // A long word may be cut in mid-character, and would spoil those after it.
            match word.len() + 3 >= REACH {
                true => _ = long.get_or_insert(word),
                false => line.extend([word, " "]),
            }
        }
    }
    let has_chain = |line: &str| {
        let mut scorer = Scorer::default();
        let odd = Soundness::default().odd_words(line, &Survey::of(line), &mut scorer);
        !odd.is_empty() && !search::chains(&odd, None, &mut scorer).is_empty()
    };
    (!line.is_empty() && has_chain(&line)) || long.is_some_and(has_chain)
}

/// For each encoding that is often read as windows-1252 and leaves most letters as they are, and
/// each of the letters from `À` on: whether it changes, and the languages that write the result.
static LOOK_ALIKES: LazyLock<Vec<[(bool, LanguageSet); 64]>> = LazyLock::new(|| {
    let letters = |right: Charset| {
        std::array::from_fn(|at| {
            let letter = char::from(0xC0 + at as u8);
            let result = Chain { wrong: WINDOWS_1252, right }.undo(letter);
            let languages = Character::of(result.unwrap_or(letter)).languages;
            (result.is_some(), languages & search::languages_of(right))
        })
    };
    let names = ["windows-1250", "windows-1254", "windows-1257"];
    names.into_iter().filter_map(Charset::for_label).map(letters).collect()
});

/// Whether the words around some letters and signs are of a language that writes others there.
pub(super) fn has_strangers(whole: &[u8], non_ascii: &str) -> bool {
    let bytes = non_ascii.as_bytes();
    let letters = memchr::memchr_iter(0xC3, bytes).take(MOST_FINDS);
    let letters = letters.fold(0u64, |set, at| set | 1 << (bytes[at + 1] & 0x3F));
    let each = || (0..64).filter(move |at| letters >> at & 1 != 0);
    let signs = finds(bytes, find_sign_in_word).take(MOST_WORDS);
    let mut suspects: SmallVec<[char; 32]> =
        signs.filter_map(|at| non_ascii[at + 1..].chars().next()).collect();
    let has_signs = !suspects.is_empty();
    for table in LOOK_ALIKES.iter().filter(|_| letters != 0) {
        // After the chain all the letters are one language's, or all but one of many.
        let (all, most) = each().fold((!0, !0), |(all, most): (LanguageSet, _), at| {
            (all & table[at].1, all | most & table[at].1)
        });
        let fitting = if letters.count_ones() >= MANY_LETTERS { most } else { all };
        let changed = each().filter(|&at| table[at].0 && table[at].1 & fitting != 0);
        suspects.extend(changed.map(|at| char::from(0xC0 + at as u8)));
    }
    if suspects.is_empty() {
        return false;
    }
    // The rarest first.
    suspects.sort_unstable_by_key(|&suspect| {
        (suspect.is_alphabetic(), -Character::of(suspect).cost, suspect)
    });
    suspects.dedup();
    let (mut context, mut strangers) = (Context::default(), Strangers::default());
    for suspect in suspects.into_iter().take(MOST_STRANGERS) {
        let mut buffer = [0; 4];
        for at in memchr::memmem::find_iter(whole, suspect.encode_utf8(&mut buffer)).take(PLACES) {
            context.add(excerpts::phrase(whole, at).0);
            strangers.add(excerpts::word(whole, at));
        }
    }
    if strangers.is_empty() {
        return false;
    }
    // With too few words around it to tell the language, a sign inside a word is reason enough.
    let languages = context.languages();
    (has_signs && context.is_thin())
        || (!strangers.are_at_home_in(languages)
            && !strangers.chains(languages, None, &mut Scorer::default()).is_empty())
}
