//! Which legacy chains could have made a line's odd words.

use super::{
    chain::Chain,
    characters::{Character, LanguageSet, NAMED, languages},
    code_pages::{CODE_PAGES, CodePage, ISO_8859_1},
    gain::signs_cost,
    legacy::{self, decode, encode},
    scorer::{Scorer, length},
    soundness::ODD_SAMPLE,
    weights::Weight,
};
use crate::{
    Charset,
    model::{Cost, NAT},
};
use std::sync::LazyLock;

/// So many chains with the commonest letters go on to the trigrams, and so many to a trial.
const SHORTLIST: usize = 8;
const FINALISTS: usize = 3;

/// An encoding that an author may have used.
struct Original {
    charset: Charset,
    languages: LanguageSet,
    prior: Cost,
}

/// The encodings of fonts are left to `fonts`, which knows where they apply.
static ORIGINALS: LazyLock<Vec<Original>> = LazyLock::new(|| {
    let mut originals: Vec<Original> = Vec::new();
    for (bit, language) in languages(*NAMED) {
        let is_of_fonts = matches!(language.tag(), Some("ta" | "hy" | "ka" | "vi"));
        for &(charset, cost) in &language.encodings {
            let has_decoder =
                charset.is_standard() || (charset.single_bytes().is_some() && !is_of_fonts);
            if cost > Weight::RarestRight.cost() || !has_decoder {
                continue;
            }
            let prior = (language.prior + cost) / 2;
            match originals.iter_mut().find(|original| original.charset == charset) {
                Some(known) => {
                    (known.languages, known.prior) = (known.languages | bit, known.prior.min(prior))
                }
                None => originals.push(Original { charset, languages: bit, prior }),
            }
        }
    }
    originals.sort_by_key(|original| original.prior);
    originals
});

/// The languages that are written in an encoding.
pub(super) fn languages_of(charset: Charset) -> LanguageSet {
    ORIGINALS.iter().find(|original| original.charset == charset).map_or(0, |found| found.languages)
}

/// The chains under which the odd words read best, with what they gain. `known` is the wrong code
/// page, if that is known.
pub(super) fn chains(
    odd: &[&str],
    known: Option<&CodePage>,
    scorer: &mut Scorer,
) -> Vec<(Chain, Cost)> {
    let is_cut = odd.last().is_some_and(|word| word.len() >= ODD_SAMPLE / 4);
    let (mut shortlist, mut tried) = (Vec::new(), Vec::new());
    let (mut bytes, mut text) = (Vec::new(), String::new());
    let is_tried = |page: &&CodePage| match known {
        Some(known) => page.index == known.index,
        None => page.prior <= Weight::RarestWrong.cost() && page.index != ISO_8859_1,
    };
    for page in CODE_PAGES.iter().filter(is_tried) {
        let mut source = String::new();
        bytes.clear();
        for word in odd {
            let start = bytes.len();
            match encode(word, page, &mut bytes) {
                Some(()) => {
                    bytes.push(b' ');
                    source.extend([word, " "]);
                }
                None => bytes.truncate(start),
            }
        }
        if 2 * source.len() <= odd.iter().map(|word| word.len()).sum() || tried.contains(&bytes) {
            continue;
        }
        tried.push(bytes.clone());
        let before: Cost = source.split(' ').map(|word| 7 * NAT * (length(word) - 1)).sum();
        for original in ORIGINALS.iter() {
            if let Some(characters) = original.charset.single_bytes()
                && letters(bytes.iter().map(|&byte| characters[usize::from(byte)]), original)
                    .is_none()
            {
                continue;
            }
            text.clear();
            // The last word may have been cut in mid-character.
            let mut attempt = |bytes| decode(bytes, original.charset, &mut text).is_some();
            if (attempt(&bytes) || (is_cut && attempt(&bytes[..bytes.len().saturating_sub(2)])))
                && text != source
                && let Some((cost, languages)) = letters(text.chars(), original)
            {
                let mixed =
                    if legacy::mixes_scripts(&text) { Weight::MixedScripts.cost() } else { 0 };
                let prior = if known.is_some() { 0 } else { page.prior } + original.prior;
                let chain = Chain { wrong: page.index, right: original.charset };
                shortlist.push((
                    cost + mixed + prior - before,
                    prior,
                    chain,
                    languages,
                    source.clone(),
                    text.clone(),
                ));
            }
        }
    }
    shortlist.sort_by_key(|entry| entry.0);
    let mut finalists: Vec<(Cost, Chain, &str)> = Vec::new();
    let mut costs: Vec<(&str, Cost)> = Vec::new();
    for (_, prior, chain, languages, source, text) in &shortlist {
        if finalists.len() == SHORTLIST {
            break;
        } else if finalists.iter().any(|finalist| finalist.2 == text) {
            continue;
        }
        let before =
            costs.iter().find(|known| known.0 == source).map(|known| known.1).unwrap_or_else(
                || {
                    let as_it_stands = |word| {
                        let cost = scorer.cost(word, 0, Scorer::rivals(word, ""));
                        cost.min(signs_cost(word, 0, scorer))
                    };
                    let cost = source.split_terminator(' ').map(as_it_stands).sum();
                    costs.push((source, cost));
                    cost
                },
            );
        finalists.push((before - scorer.cost(text, *languages, 0) - prior, *chain, text));
    }
    finalists.sort_by_key(|finalist| -finalist.0);
    let finalists = finalists
        .into_iter()
        .take(FINALISTS)
        .filter(|finalist| finalist.0 >= Weight::NomineeGain.cost());
    finalists.map(|finalist| (finalist.1, finalist.0)).collect()
}

/// What characters cost out of context, and the encoding's languages that write nearly all of them.
fn letters(text: impl Iterator<Item = char>, original: &Original) -> Option<(Cost, LanguageSet)> {
    let (mut cost, mut languages, mut strangers) = (0, original.languages, 0);
    for (count, character) in text.enumerate() {
        if character.is_ascii() {
            cost += if character == ' ' { 0 } else { 3 * NAT };
            continue;
        }
        let known = Character::of(character);
        cost += known.cost;
        if languages & known.languages != 0 && known.cost < 14 * NAT {
            languages &= known.languages;
        } else {
            strangers += 1;
            if strangers > count / 12 {
                return None;
            }
        }
    }
    Some((cost, languages))
}
