//! UTF-8 that was read in another encoding.

use super::{
    characters::{Character, LanguageSet},
    code_pages::{CodePage, trail_count},
    lost::{self, Gap, Losses, REPLACED},
    proposal::{Piece, Proposal, is_separator, non_ascii_words},
    scorer::Scorer,
    weights::Weight,
};
use crate::encoding::unicode::find_cesu8_pair;

/// Stands for a character that the code page lacks. It is no part of any UTF-8.
const ABSENT: u8 = 0xFF;

/// The bytes that a line was read from.
struct Encoded {
    bytes: Vec<u8>,
    /// For each, and for the end, where its character starts in the line.
    offsets: Vec<u32>,
}

impl Encoded {
    fn of(line: &str, page: &CodePage) -> Self {
        let mut bytes = Vec::with_capacity(line.len());
        let mut offsets = Vec::with_capacity(line.len() + 1);
        for (at, character) in line.char_indices() {
            if character == char::REPLACEMENT_CHARACTER && !page.is_utf8() {
                bytes.push(REPLACED);
            } else if page.encode(character, Character::of(character).roles, &mut bytes).is_none() {
                bytes.push(ABSENT);
            } else if bytes.len() == offsets.len() + 1 && bytes[offsets.len()] == REPLACED {
                bytes[offsets.len()] = ABSENT;
            }
            offsets.resize(bytes.len(), at as u32);
        }
        offsets.push(line.len() as u32);
        Self { bytes, offsets }
    }
}

/// The line if every word of it is whole UTF-8 in `page`. This is [`propose`] for the usual case.
pub(super) fn propose_whole(line: &str, page: &CodePage) -> Option<Proposal> {
    let (mut bytes, mut pieces) = (Vec::with_capacity(line.len()), Vec::with_capacity(16));
    for source in non_ascii_words(line) {
        let start = bytes.len();
        super::legacy::encode(&line[source.clone()], page, &mut bytes)?;
        let result = Some(start..bytes.len());
        // A sequence must not run on from the word before.
        bytes.get(start).filter(|byte| !(0x80..0xC0).contains(*byte))?;
        pieces.push(Piece { source, result, penalty: 0, has_lost_bytes: false });
    }
    let text = simdutf8::basic::from_utf8(&bytes).ok()?.into();
    Some(Proposal { text, pieces })
}

/// Decodes each sequence that can be told. Lost bytes are guessed with `language` in favour.
pub(super) fn propose(
    line: &str,
    page: &CodePage,
    keeps_spaces: bool,
    language: LanguageSet,
    scorer: &mut Scorer,
) -> Proposal {
    let Encoded { bytes, offsets } = Encoded::of(line, page);
    let losses = Losses::of(&bytes, page, keeps_spaces);
    let mut proposal = Proposal::new(line);
    let (mut at, mut word, mut gaps) = (0, String::new(), Vec::new());
    while at < bytes.len() {
        let start = at;
        // Whether the last non-ASCII character was decoded, and how often that changed.
        let (mut last_was_decoded, mut switches) = (None, 0);
        word.clear();
        while let Some(&byte) = bytes.get(at).filter(|&&byte| !is_separator(byte)) {
            if byte.is_ascii() {
                word.push(byte.into());
                at += 1;
                continue;
            }
            let follows_one = last_was_decoded == Some(true) && !bytes[at - 1].is_ascii();
            let mut is_decoded = true;
            if let Some((character, length)) = sequence(&bytes[at..]) {
                word.push(character);
                at += length;
            } else if last_was_decoded != Some(false)
                && switches == 0
                && let Some(gap) = Gap::at(&bytes[at..], &losses, follows_one)
            {
                at += gap.length;
                gaps.push((word.len(), gap));
            } else {
                word.extend(line[offsets[at] as usize..].chars().next());
                (at, is_decoded) = (at + 1, false);
            }
            switches += i32::from(last_was_decoded.replace(is_decoded) == Some(!is_decoded));
        }
        let source = offsets[start] as usize..offsets[at] as usize;
        let (has_lost_bytes, mut penalty) = (!gaps.is_empty(), switches * Weight::MixedWord.cost());
        // Half of a double-byte character cannot be kept.
        let is_possible = match switches {
            0 => last_was_decoded == Some(true),
            1 | 2 => !page.is_double_byte(),
            _ => !page.is_double_byte() && !has_lost_bytes,
        };
        let from = proposal.text.len();
        if is_possible {
            penalty += lost::fill(
                &word,
                &gaps,
                bytes.get(at) == Some(&b'\''),
                language,
                scorer,
                &mut proposal.text,
            );
        }
        if last_was_decoded.is_some() && proposal.text[from..] != line[source.clone()] {
            let result = is_possible.then_some(from..proposal.text.len());
            proposal.pieces.push(Piece { source, result, penalty, has_lost_bytes });
        } else {
            proposal.text.truncate(from);
        }
        gaps.clear();
        at += 1;
    }
    proposal
}

/// The character that `bytes` start with, in UTF-8 or CESU-8, and its length.
fn sequence(bytes: &[u8]) -> Option<(char, usize)> {
    let length = 1 + trail_count(bytes[0])?;
    match str::from_utf8(bytes.get(..length)?) {
        Ok(text) => Some((text.chars().next()?, length)),
        Err(_) => find_cesu8_pair(bytes.get(..6)?).map(|(_, character)| (character, 6)),
    }
}
