//! One legacy encoding that was read as another. Nearly any bytes are valid in one, so only the
//! model can tell.

use super::{
    characters::{Character, LATIN, LanguageSet, likely_languages},
    code_pages::CodePage,
    proposal::{Chain, Piece, Proposal, non_ascii_words},
    scorer::{Scorer, length},
};
use crate::{
    Charset,
    model::{self, Cost, NAT},
};

/// Repaired words cost at most this for each letter. Prose stays under 3.5 nats, and random letters
/// are over 6.
const PLAUSIBLE: Cost = 42;
/// A word in another language than its line's costs this more.
const FOREIGN_WORD: Cost = 2 * NAT;
/// What the characters of a table or an alphabet cost: the first, one near the last, any other.
const LISTED_FIRST: Cost = 10 * NAT;
const LISTED_NEAR: Cost = 2 * NAT;
const LISTED_FAR: Cost = 7 * NAT;

/// Appends the bytes of `text` in `page`. `None` if it lacks a character.
#[inline]
pub(super) fn encode(text: &str, page: &CodePage, bytes: &mut Vec<u8>) -> Option<()> {
    for character in text.chars() {
        if character.is_ascii() {
            bytes.push(character as u8);
            continue;
        }
        match page.code(character, Character::of(character).roles).to_be_bytes() {
            [0, 0] => return None,
            [0, byte] => bytes.push(byte),
            both => bytes.extend(both),
        }
    }
    Some(())
}

/// Appends the text of `bytes`. `None` if they are malformed or hold a control.
pub(super) fn decode(bytes: &[u8], charset: Charset, text: &mut String) -> Option<()> {
    let start = text.len();
    match charset.single_bytes() {
        Some(characters) => text.extend(bytes.iter().map(|&byte| characters[usize::from(byte)])),
        None => text.push_str(
            &charset.standard()?.decode_without_bom_handling_and_without_replacement(bytes)?,
        ),
    }
    let is_wrong = |c| matches!(c, '\u{80}'..'\u{A0}' | char::REPLACEMENT_CHARACTER);
    (!text[start..].contains(is_wrong)).then_some(())
}

pub(super) fn propose(line: &str, chain: Chain) -> Proposal {
    let (mut proposal, mut bytes) = (Proposal::new(chain, line), Vec::new());
    for source in non_ascii_words(line) {
        let (word, text) = (&line[source.clone()], &mut proposal.text);
        let start = text.len();
        bytes.clear();
        let is_possible = if chain == Chain::CONTROLS {
            text.extend(word.chars().map(without_control));
            true
        } else {
            encode(word, chain.page(), &mut bytes)
                .and_then(|()| decode(&bytes, chain.right, text))
                .is_some()
        };
        let is_same = is_possible && text[start..] == *word;
        if is_same || !is_possible {
            text.truncate(start);
        }
        if !is_same {
            let result = is_possible.then_some(start..text.len());
            proposal.pieces.push(Piece { source, result, penalty: 0, has_lost_bytes: false });
        }
    }
    proposal
}

fn without_control(character: char) -> char {
    match (character, Charset::WINDOWS_1252.single_bytes()) {
        ('\u{80}'..'\u{A0}', Some(characters)) => characters[character as usize],
        _ => character,
    }
}

/// Weighs a line in its best language as it is, against the best of `languages` as proposed.
/// Gives whether the result reads as that language.
pub(super) fn weigh(
    proposal: &mut Proposal,
    line: &str,
    languages: LanguageSet,
    scorer: &mut Scorer,
) -> bool {
    let new_language = match likely_languages(&proposal.text) & languages {
        0 => Scorer::language(&proposal.line(line), languages),
        likely => Scorer::language(&proposal.line(line), likely),
    };
    let language = Scorer::language(line, *LATIN | likely_languages(line));
    proposal.weigh(line, |before, after| {
        let foreign = FOREIGN_WORD + scorer.cost(before, 0, Scorer::rivals(before, ""));
        let cost = scorer.cost(before, language, 0).min(foreign).min(listing_cost(before));
        cost - scorer.cost(after, new_language, 0)
    });
    if new_language != language && new_language & *LATIN != 0 {
        // The words that stay have a say in which language this is.
        let is_kept = |word: &&str| word.is_ascii();
        let mut lead = |word| scorer.cost(word, language, 0) - scorer.cost(word, new_language, 0);
        proposal.gain +=
            model::words(line).filter(is_kept).take(32).map(&mut lead).sum::<Cost>().min(0);
    }
    let priors = super::characters::languages(new_language).map(|(_, language)| {
        let encodings = language.encodings.iter().filter(|pair| pair.0 == proposal.chain.right);
        language.prior + encodings.map(|pair| pair.1).sum::<Cost>()
    });
    proposal.gain -= priors.sum::<Cost>() / 2;
    let excess = |(_, word)| scorer.cost(word, new_language, 0) - PLAUSIBLE * length(word);
    proposal.changes().map(excess).sum::<Cost>() <= 0
}

/// The cost of a word as a row of a table of characters, which is no language and yet is sound.
pub(super) fn listing_cost(word: &str) -> Cost {
    let steps = word.chars().zip(word.chars().skip(1)).map(|(last, next)| {
        if (last as u32).abs_diff(next as u32) <= 1 {
            LISTED_NEAR
        } else {
            LISTED_FAR * (length(next.encode_utf8(&mut [0; 4])) - 1)
        }
    });
    LISTED_FIRST + steps.sum::<Cost>()
}

/// Whether a letter of another script touches an ASCII one, as in no word.
pub(super) fn mixes_scripts(text: &str) -> bool {
    let is_other = |c: char| ('\u{370}'..'\u{1E00}').contains(&c);
    text.chars().zip(text.chars().skip(1)).any(|(first, second)| {
        (first.is_ascii_alphabetic() && is_other(second))
            || (is_other(first) && second.is_ascii_alphabetic())
    })
}
