//! One legacy encoding that was read as another. Nearly any bytes are valid in one, so only the
//! model can tell.

use super::{
    chain::Chain,
    characters::Character,
    code_pages::CodePage,
    proposal::{Piece, Proposal, non_ascii_words},
    survey::non_ascii_runs,
    weights::Weight,
};
use crate::{Charset, model::Cost, repair::undecoded};

/// Appends the bytes of `text` in `page`. `None` if it lacks a character.
#[inline]
pub(super) fn encode(text: &str, page: &CodePage, bytes: &mut Vec<u8>) -> Option<()> {
    text.chars().try_for_each(|c| page.encode(c, Character::of(c).roles, bytes))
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
    let (mut proposal, mut bytes) = (Proposal::new(line), Vec::new());
    for source in non_ascii_words(line) {
        let (word, text) = (&line[source.clone()], &mut proposal.text);
        let start = text.len();
        let flaws = match chain.right.single_bytes() {
            Some(_) if !chain.page().is_double_byte() => by_runs(word, chain, &mut bytes, text),
            _ => as_a_whole(word, chain, &mut bytes, text),
        };
        let is_same = flaws.is_some() && text[start..] == *word;
        if is_same || flaws.is_none() {
            text.truncate(start);
        }
        if !is_same {
            let result = flaws.map(|_| start..text.len());
            let penalty = flaws.unwrap_or(0) * Weight::MixedWord.cost();
            proposal.pieces.push(Piece { source, result, penalty, has_lost_bytes: false });
        }
    }
    proposal
}

/// Appends a word's result, and gives 1 if its last character was cut.
fn as_a_whole(word: &str, chain: Chain, bytes: &mut Vec<u8>, text: &mut String) -> Option<Cost> {
    let start = text.len();
    bytes.clear();
    encode(word, chain.page(), bytes)?;
    if decode(bytes, chain.right, text).is_some() {
        return Some(0);
    }
    text.truncate(start);
    let (_, whole) = bytes.split_last().filter(|(last, whole)| **last > 0x80 && whole.len() > 3)?;
    decode(whole, chain.right, text)?;
    text.push(char::REPLACEMENT_CHARACTER);
    Some(1)
}

/// Between single-byte encodings a word may keep signs that were added later, as references are.
/// Appends its result, and gives how many it kept.
fn by_runs(word: &str, chain: Chain, bytes: &mut Vec<u8>, text: &mut String) -> Option<Cost> {
    let (page, mut done, mut kept) = (chain.page(), 0, 0);
    // A no-break space was likelier typed as one, unless it stands for a letter.
    let is_space_a_letter = chain.undo('\u{A0}').is_some_and(char::is_alphabetic);
    for range in non_ascii_runs(word) {
        text.push_str(&word[done..range.start]);
        done = range.end;
        let run = &word[range];
        // In UTF-8, a few of a legacy word's bytes are valid by chance.
        let rejected = run.chars().filter_map(undecoded::byte).count();
        let is_legacy = !chain.right.is_latin() && 2 * rejected > run.chars().count();
        for character in run.chars() {
            let known = Character::of(character);
            let stays = match character {
                _ if page.is_utf8() => !is_legacy && undecoded::byte(character).is_none(),
                '\u{A0}' => !is_space_a_letter,
                _ => false,
            };
            bytes.clear();
            if stays {
                text.push(character);
            } else if page.encode(character, known.roles, bytes).is_some() {
                decode(bytes, chain.right, text)?;
            } else if known.is_letter {
                return None;
            } else {
                text.push(character);
                kept += 1;
            }
        }
    }
    text.push_str(&word[done..]);
    Some(kept)
}

/// Whether a letter of another script touches an ASCII one, as in no word.
pub(super) fn mixes_scripts(text: &str) -> bool {
    let is_other = |c: char| ('\u{370}'..'\u{1E00}').contains(&c);
    text.chars().zip(text.chars().skip(1)).any(|(first, second)| {
        (first.is_ascii_alphabetic() && is_other(second))
            || (is_other(first) && second.is_ascii_alphabetic())
    })
}
