//! From a document back to the glyph codes that its font was given.
//!
//! A glyph code is held as the character with that number, U+0000 to U+00FF. A character that no
//! code page of the time had stays as it is.

use crate::{Charset, markup};

/// The character that windows-1252 shows for a glyph code.
pub(super) fn shown(glyph: char) -> char {
    match glyph {
        '\u{80}'..='\u{9F}' => {
            Charset::WINDOWS_1252.single_bytes().map_or(glyph, |map| map[glyph as usize])
        }
        _ => glyph,
    }
}

/// The glyph code that was shown as this character.
#[inline]
pub(super) fn code_of(character: char) -> char {
    match character {
        // NFKC, and PDF readers, make these of the micro sign and the middle dot.
        'μ' => 'µ',
        '∙' => '·',
        'Œ' | 'œ' | 'Š' | 'š' | 'Ÿ' | 'Ž' | 'ž' | 'ƒ' | 'ˆ' | '˜' | '–'..='›' | '€' | '™' =>
        {
            let map = Charset::WINDOWS_1252.single_bytes();
            let at = map.and_then(|map| map[0x80..0xA0].iter().position(|&own| own == character));
            at.map_or(character, |at| char::from(0x80 + at as u8))
        }
        // Word's codes for a symbol font, and x-user-defined.
        '\u{F021}'..='\u{F0FF}' | '\u{F780}'..='\u{F7FF}' => char::from(character as u8),
        _ => character,
    }
}

/// A piece of a document that holds glyph codes.
#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    /// As it was stored, before some encoding was chosen for it.
    Bytes(&'a [u8]),
    Text(&'a str),
}

impl<'a> Source<'a> {
    pub fn bytes(self) -> &'a [u8] {
        match self {
            Self::Bytes(bytes) => bytes,
            Self::Text(text) => text.as_bytes(),
        }
    }

    /// The range must start and end beside ASCII.
    pub fn slice(self, range: std::ops::Range<usize>) -> Self {
        match self {
            Self::Bytes(bytes) => Self::Bytes(&bytes[range]),
            Self::Text(text) => Self::Text(&text[range]),
        }
    }

    /// Each character, or each byte as a character, with escapes resolved.
    #[inline]
    pub fn characters(self, escapes: Escapes) -> impl Iterator<Item = char> {
        let (bytes, mut at) = (self.bytes(), 0);
        std::iter::from_fn(move || {
            let byte = *bytes.get(at)?;
            let escaped = match self {
                _ if byte == b'&' && escapes.references => markup::reference(&bytes[at..]),
                _ if byte == b'\\' && escapes.backslashes => backslashed(&bytes[at..]),
                _ if escapes.doubled_quotes && bytes[at..].starts_with(b"\"\"") => Some(('"', 2)),
                Self::Text(text) if !byte.is_ascii() => {
                    text[at..].chars().next().map(|character| (character, character.len_utf8()))
                }
                _ => None,
            };
            let (character, length) = escaped.unwrap_or((byte.into(), 1));
            at += length;
            Some(character)
        })
    }
}

/// The ways in which a field writes one character as several.
#[derive(Clone, Copy, Default)]
pub(super) struct Escapes {
    pub references: bool,
    pub backslashes: bool,
    pub doubled_quotes: bool,
}

/// The character of the escape that `bytes` start with, as in JSON, and the escape's length.
pub(super) fn backslashed(bytes: &[u8]) -> Option<(char, usize)> {
    match *bytes.strip_prefix(b"\\")?.first()? {
        b'n' | b'r' | b't' => Some(('\n', 2)),
        sign @ (b'\\' | b'"' | b'\'' | b'/') => Some((sign.into(), 2)),
        b'u' => {
            let digit = |sum, &byte: &u8| Some(16 * sum + char::from(byte).to_digit(16)?);
            let code = bytes.get(2..6)?.iter().try_fold(0, digit)?;
            // Half of a surrogate pair is no glyph, whatever the other half is.
            Some((char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER), 6))
        }
        _ => None,
    }
}
