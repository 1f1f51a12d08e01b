//! A sampled word as one encoding reads it, in the form that the models take.

use super::{non_prose, sample::Piece, weights::Search};
use crate::{
    Charset,
    encoding::Output,
    model::{Cost, Word},
};
use unicode_normalization::char::compose;

/// The full-width forms of U+FF61 to U+FF9D.
const FULL_WIDTH: &str = "。「」、・ヲァィゥェォャュョッーアイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワン";

/// Buffers that are reused from word to word.
#[derive(Default)]
pub(super) struct Speller {
    pub word: Word,
    output: Output,
    widened: Vec<char>,
}

impl Speller {
    /// Fills `word`. With `as_non_prose`, also gives the piece's cost as text that is not prose.
    pub fn read(&mut self, charset: Charset, piece: &Piece, as_non_prose: bool) -> Cost {
        let word = &mut self.word;
        if let Some(characters) = charset.single_bytes() {
            let text = piece.bytes.iter().map(|&byte| characters[usize::from(byte)]);
            let oddity = |(character, &byte): (char, &u8)| match (character, byte) {
                ('\0'..='\x7F', 0x80..) | ('\u{A0}', 0xFF) => Search::HighAscii.cost(),
                _ => trailing_sign(character),
            };
            let oddities = text.clone().zip(piece.bytes).map(oddity).sum::<Cost>();
            word.read(text.clone(), piece.is_cut);
            word.extra += oddities;
            word.beside_digit(
                text.clone().find(|c| !c.is_ascii()).filter(|_| piece.is_beside_number),
            );
            return if as_non_prose { oddities + non_prose::cost(text) } else { 0 };
        }
        let output = &mut self.output;
        output.text.clear();
        output.errors = 0;
        charset.decode_into(piece.bytes, output);
        let is_half = piece.is_cut && output.errors == 0;
        let (text, oddities) = match output.text.strip_suffix(char::REPLACEMENT_CHARACTER) {
            Some(whole) if is_half => {
                (whole, Search::HalfCharacter.cost() * (1 + Cost::from(whole.is_ascii())))
            }
            _ => (&*output.text, 0),
        };
        let oddities = oddities + text.chars().map(trailing_sign).sum::<Cost>();
        if output.errors == 0 && widen(text, &mut self.widened) {
            word.read(self.widened.iter().copied(), piece.is_cut);
            word.extra += Search::HalfWidthWord.cost();
        } else {
            word.read(text.chars(), piece.is_cut);
        }
        word.extra += oddities;
        word.beside_digit(text.chars().next().filter(|_| piece.is_beside_number));
        if as_non_prose { oddities + non_prose::cost(text.chars()) } else { 0 }
    }
}

/// The models take ASCII's signs for spaces, at no cost. A piece holds one only after a non-ASCII byte.
#[inline]
fn trailing_sign(character: char) -> Cost {
    match character {
        '@' => Search::AtSign.cost(),
        '['..='`' | '{'..='~' => Search::TrailingSign.cost(),
        _ => 0,
    }
}

/// Writes half-width katakana in full width, which the model knows. False if there is none, or if
/// a voicing mark follows a letter that takes none.
fn widen(text: &str, widened: &mut Vec<char>) -> bool {
    let is_katakana = |c| ('\u{FF66}'..='\u{FF9D}').contains(&c);
    widened.clear();
    text.contains(is_katakana)
        && text.chars().try_for_each(|character| {
            let full = match character {
                '\u{FF61}'..='\u{FF9D}' => {
                    FULL_WIDTH[3 * (character as usize - 0xFF61)..].chars().next()?
                }
                'ﾞ' => compose(widened.pop()?, '\u{3099}')?,
                'ﾟ' => compose(widened.pop()?, '\u{309A}')?,
                other => other,
            };
            widened.push(full);
            Some(())
        }) == Some(())
}
