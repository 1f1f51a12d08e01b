//! Whole bodies in encodings whose every byte is a character.

use super::Output;
use unicode_normalization::{IsNormalized, char::canonical_combining_class, is_nfc_quick};

const STRIDE: usize = 16;
const PIECE: usize = 1024;

pub(super) struct SingleBytes {
    /// U+FFFD marks an unmapped byte.
    pub characters: [char; 256],
    /// Up to three bytes of UTF-8, and then their number.
    utf8: [[u8; 4]; 256],
    keeps_ascii: bool,
    pub is_always_nfc: bool,
}

impl SingleBytes {
    /// From the text of the bytes 00 to FF.
    pub fn new(text: &str) -> Option<Self> {
        let in_bmp = text.chars().filter(|character| character.len_utf8() < 4);
        let characters: [char; 256] = Vec::from_iter(in_bmp).try_into().ok()?;
        let utf8 = characters.map(|character| {
            let mut bytes = [0; 4];
            bytes[3] = character.encode_utf8(&mut bytes).len() as u8;
            bytes
        });
        let keeps_ascii = characters.into_iter().take(0x80).eq('\0'..'\u{80}');
        let is_always_nfc = is_nfc_quick(text.chars()) == IsNormalized::Yes
            && text.chars().all(|character| canonical_combining_class(character) == 0);
        Some(Self { characters, utf8, keeps_ascii, is_always_nfc })
    }

    /// There is no branch for each byte, as text mixes ASCII with other bytes unpredictably.
    pub fn decode(&self, bytes: &[u8], output: &mut Output) {
        let mut buffer = [0; 3 * PIECE + 4 * STRIDE];
        for piece in bytes.chunks(PIECE) {
            let mut length = 0;
            let (strides, tail) = piece.as_chunks::<STRIDE>();
            for stride in strides {
                if self.keeps_ascii && stride.is_ascii() {
                    buffer[length..][..STRIDE].copy_from_slice(stride);
                    length += STRIDE;
                } else {
                    length += self.write(stride, &mut buffer[length..]);
                }
            }
            length += self.write(tail, &mut buffer[length..]);
            let text = simdutf8::basic::from_utf8(&buffer[..length]).unwrap_or_default();
            let marks = memchr::memchr_iter(0xEF, text.as_bytes());
            let is_error = |&at: &usize| text[at..].starts_with(char::REPLACEMENT_CHARACTER);
            output.errors += marks.filter(is_error).count() as u64;
            output.text.push_str(text);
        }
    }

    #[inline(always)]
    fn write(&self, stride: &[u8], room: &mut [u8]) -> usize {
        let room = &mut room[..4 * STRIDE];
        stride.iter().fold(0, |length, &byte| {
            let utf8 = self.utf8[usize::from(byte)];
            room[length..][..4].copy_from_slice(&utf8);
            length + usize::from(utf8[3] & 3)
        })
    }
}
