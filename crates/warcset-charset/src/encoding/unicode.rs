//! Forms of Unicode that the Encoding Standard leaves out.

use super::{Charset, Output};
use data_encoding::BASE64_NOPAD;

pub(super) fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32, output: &mut Output) {
    let (units, rest) = bytes.as_chunks();
    for &bytes in units {
        match char::from_u32(unit(bytes)) {
            Some(character) => output.text.push(character),
            None => output.malformed(),
        }
    }
    if !rest.is_empty() {
        output.cut();
    }
}

/// The position and character of the first surrogate pair that is written as two UTF-8 sequences.
pub(crate) fn find_cesu8_pair(bytes: &[u8]) -> Option<(usize, char)> {
    memchr::memchr_iter(0xED, bytes).find_map(|at| match bytes[at..] {
        [_, a @ 0xA0..=0xAF, b @ 0x80..=0xBF, 0xED, c @ 0xB0..=0xBF, d @ 0x80..=0xBF, ..] => {
            let half = |high: u8, low: u8| u32::from(high & 0x0F) << 6 | u32::from(low & 0x3F);
            Some((at, char::from_u32(0x10000 + (half(a, b) << 10 | half(c, d)))?))
        }
        _ => None,
    })
}

pub(super) fn cesu8(mut bytes: &[u8], output: &mut Output) {
    while let Some((at, character)) = find_cesu8_pair(bytes) {
        for chunk in bytes[..at].utf8_chunks() {
            output.text.push_str(chunk.valid());
            if !chunk.invalid().is_empty() {
                output.malformed();
            }
        }
        output.text.push(character);
        bytes = &bytes[at + 6..];
    }
    Charset::UTF_8.decode_into(bytes, output);
}

/// RFC 2152.
pub(super) fn utf7(mut bytes: &[u8], output: &mut Output) {
    loop {
        let Some(plus) = memchr::memchr(b'+', bytes) else {
            return Charset::US_ASCII.decode_into(bytes, output);
        };
        Charset::US_ASCII.decode_into(&bytes[..plus], output);
        let (run, rest) = utf7_run(&bytes[plus + 1..]);
        if run.is_empty() && rest.starts_with(b"-") {
            output.text.push('+');
        } else if !decode_utf7_run(run, &mut output.text) {
            if rest.is_empty() { output.cut() } else { output.malformed() }
        }
        bytes = rest.strip_prefix(b"-").unwrap_or(rest);
    }
}

/// Splits off the Base64 that follows a plus sign.
pub(crate) fn utf7_run(bytes: &[u8]) -> (&[u8], &[u8]) {
    let in_run = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/');
    bytes.split_at(bytes.iter().take_while(in_run).count())
}

/// Appends the whole characters of `run`, and says whether it was well formed.
pub(crate) fn decode_utf7_run(run: &[u8], text: &mut String) -> bool {
    // Padded with zero bits to whole groups, so that leftover bits can be looked at.
    let mut padded = run.to_vec();
    padded.resize(run.len().next_multiple_of(4), b'A');
    let bytes = BASE64_NOPAD.decode(&padded).unwrap_or_default();
    let (whole, leftover) = bytes.split_at(run.len() * 6 / 16 * 2);
    for unit in char::decode_utf16(whole.as_chunks().0.iter().map(|&pair| u16::from_be_bytes(pair)))
    {
        let Ok(character) = unit else { return false };
        text.push(character);
    }
    !run.is_empty() && run.len() * 6 % 16 < 6 && leftover.iter().all(|&byte| byte == 0)
}
