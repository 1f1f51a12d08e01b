//! One legacy encoding that was read as another. Nearly any bytes are valid in one, so only the
//! model can tell.

use super::{
    chain::Chain,
    characters::Character,
    code_pages::CodePage,
    proposal::{Piece, Proposal, non_ascii_words},
};
use crate::Charset;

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

/// Whether a letter of another script touches an ASCII one, as in no word.
pub(super) fn mixes_scripts(text: &str) -> bool {
    let is_other = |c: char| ('\u{370}'..'\u{1E00}').contains(&c);
    text.chars().zip(text.chars().skip(1)).any(|(first, second)| {
        (first.is_ascii_alphabetic() && is_other(second))
            || (is_other(first) && second.is_ascii_alphabetic())
    })
}
