//! Text that keeps the bytes which its decoder rejected, so that a repair can read them anew.
//!
//! Each such byte stands in the text as a private-use character.

use crate::{Charset, encoding::Output};
use encoding_rs::DecoderResult;

const FIRST: u32 = 0xF700;

pub(super) fn character(byte: u8) -> char {
    char::from_u32(FIRST + u32::from(byte)).unwrap_or_default()
}

pub(super) fn byte(character: char) -> Option<u8> {
    u32::from(character).wrapping_sub(FIRST).try_into().ok()
}

/// `None` if the decoder cannot tell which bytes it rejects.
pub(super) fn decode(body: &[u8], charset: Charset) -> Option<String> {
    let (mut rest, mut text) = (charset.without_bom(body), String::with_capacity(2 * body.len()));
    let keep = |byte: &u8| if byte.is_ascii() { char::from(*byte) } else { character(*byte) };
    if let Some(characters) = charset.single_bytes().filter(|_| !charset.is_font_scoped()) {
        text.extend(rest.iter().map(|byte| match characters[usize::from(*byte)] {
            char::REPLACEMENT_CHARACTER => character(*byte),
            known => known,
        }));
    } else if matches!(charset, Charset::US_ASCII | Charset::ISO_2022_JP | Charset::CP50221) {
        // A stretch of 8-bit text lies between two escape sequences.
        let mut output = Output::default();
        for line in rest.split_inclusive(|&byte| byte == b'\n') {
            let escapes = || memchr::memchr_iter(0x1B, line);
            let start = escapes().next().unwrap_or(line.len());
            let end = escapes().next_back().map_or(line.len(), |last| line.len().min(last + 3));
            if line.is_ascii() {
                charset.decode_into(line, &mut output);
                continue;
            }
            output.text.extend(line[..start].iter().map(keep));
            charset.decode_into(&line[start..end], &mut output);
            output.text.extend(line[end..].iter().map(keep));
        }
        return Some(output.text);
    } else {
        let encoding = charset.standard().filter(|encoding| encoding.is_ascii_compatible())?;
        loop {
            let mut decoder = encoding.new_decoder_without_bom_handling();
            text.reserve(decoder.max_utf8_buffer_length_without_replacement(rest.len())?);
            match decoder.decode_to_string_without_replacement(rest, &mut text, true) {
                (DecoderResult::Malformed(length, after), read) => {
                    let end = read.checked_sub(after.into())?;
                    let malformed = &rest[end.checked_sub(length.into())?..end];
                    text.extend(malformed.iter().copied().map(character));
                    rest = &rest[end..];
                }
                _ => break,
            }
        }
    }
    Some(text)
}

/// Gives the bytes that are still undecoded what the decoder makes of them.
pub(super) fn finish(text: &str, charset: Charset) -> String {
    let (mut output, mut rest) = (Output::default(), text);
    while let Some(start) = rest.find(|c| byte(c).is_some()) {
        let bytes: Vec<u8> = rest[start..].chars().map_while(byte).collect();
        output.text.push_str(&rest[..start]);
        charset.decode_into(&bytes, &mut output);
        rest = &rest[start + bytes.len() * character(0).len_utf8()..];
    }
    output.text + rest
}
