//! A sampled word as one encoding reads it, in the form that the models take.

use super::{non_prose, sample::Piece};
use crate::{
    Charset,
    encoding::Output,
    model::{Cost, NAT, Word},
};
use unicode_normalization::char::compose;

// These were set by judgement.
/// Half a character at a cut is no error, but it is a byte that others had to explain.
const HALF_CHARACTER: Cost = 6 * NAT;
/// Some encodings repeat ASCII's signs above 7F, where they must not come free.
const HIGH_ASCII: Cost = 5 * NAT;
/// Japanese is seldom written in half-width katakana, which much other text reads as.
const HALF_WIDTH_WORD: Cost = 4 * NAT;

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
            let is_hidden = |(c, byte): &(char, &u8)| c.is_ascii() && !byte.is_ascii();
            let oddities =
                text.clone().zip(piece.bytes).filter(is_hidden).count() as Cost * HIGH_ASCII;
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
            Some(whole) if is_half => (whole, HALF_CHARACTER * (1 + Cost::from(whole.is_ascii()))),
            _ => (&*output.text, 0),
        };
        if output.errors == 0 && widen(text, &mut self.widened) {
            word.read(self.widened.iter().copied(), piece.is_cut);
            word.extra += HALF_WIDTH_WORD;
        } else {
            word.read(text.chars(), piece.is_cut);
        }
        word.extra += oddities;
        word.beside_digit(text.chars().next().filter(|_| piece.is_beside_number));
        if as_non_prose { oddities + non_prose::cost(text.chars()) } else { 0 }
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
