//! Text whose encoding, or whose terminal, has a use for the control bytes that mark data as binary.

use crate::{
    Charset,
    encoding::{iso2022, labels},
    model::{self, Fit, Language},
};

/// Fewer bytes can be anything.
const SHORTEST: usize = 8;
/// Fewer are no sign of a language.
const FEWEST_NON_ASCII: usize = 12;

/// Whether the start and the end of a body are text, for all their control bytes.
pub(super) fn explains_controls(start: &[u8], end: &[u8]) -> bool {
    if start.len() < SHORTEST {
        return false;
    }
    // Nearly all binary data has a NUL, and is spared the rest.
    let is_narrow = !start.contains(&0) && !end.contains(&0);
    (is_narrow
        && (is_shifted(start)
            || is_for_terminal(start)
            || is_vietnamese(start)
            || is_east_asian(start)))
        || is_utf32(start)
        || is_utf16(start)
}

/// White space and ESC aside.
fn is_control(character: char) -> bool {
    character.is_control() && !matches!(character, '\t'..='\r' | '\x1B')
}

fn non_ascii(bytes: &[u8]) -> usize {
    bytes.iter().filter(|byte| !byte.is_ascii()).count()
}

fn is_clean(text: &str) -> bool {
    !text.trim_end_matches(char::REPLACEMENT_CHARACTER).contains(|c| {
        is_control(c) || matches!(c, '\u{E000}'..='\u{F8FF}' | char::REPLACEMENT_CHARACTER)
    })
}

/// `None` unless all of `bytes` is valid in `charset`, and reads as language.
fn language(charset: Charset, bytes: &[u8]) -> Option<&'static Language> {
    let text = charset.decode(bytes).map(|decoded| decoded.text).filter(|text| is_clean(text))?;
    Fit::of(model::words(&text)).filter(Fit::is_plausible).map(|fit| fit.language)
}

/// These encodings put capitals on control bytes.
fn is_vietnamese(start: &[u8]) -> bool {
    let charsets = ["VISCII", "VPS", "TCVN5712"].into_iter().filter_map(labels::named);
    non_ascii(start) >= FEWEST_NON_ASCII
        && charsets.filter_map(|it| language(it, start)).any(|it| it.is_named_by("vi"))
}

/// Text from bulletin boards is strewn with bells, backspaces and the like. Data is seldom valid in
/// a double-byte encoding for long, so these can be passed over.
fn is_east_asian(start: &[u8]) -> bool {
    let text = Vec::from_iter(start.iter().copied().filter(|byte| !matches!(byte, 1..=8)));
    let charsets =
        ["Big5", "EUC-JP", "EUC-KR", "GBK", "Shift_JIS"].into_iter().filter_map(labels::named);
    non_ascii(&text) >= FEWEST_NON_ASCII.max(2 * (start.len() - text.len()))
        && charsets.filter_map(|it| language(it, &text)).any(|it| !it.is_latin)
}

fn is_shifted(start: &[u8]) -> bool {
    let decoded = iso2022::recognise(start).and_then(|charset| charset.decode(start));
    decoded.is_some_and(|decoded| is_clean(&decoded.text))
}

/// Colours or cursor moves, and no controls but those of a terminal: bell, backspace and shifts.
fn is_for_terminal(start: &[u8]) -> bool {
    let is_sequence = |at: usize| {
        let mut parameters = start[at + 2..].iter();
        parameters.find(|byte| !matches!(byte, b'0'..=b'?')).is_some_and(u8::is_ascii_alphabetic)
    };
    !start.iter().any(|byte| matches!(byte, 0..=6 | 0x10..=0x19 | 0x1C..=0x1F))
        && start.contains(&b'\n')
        && memchr::memmem::find_iter(start, b"\x1B[").any(is_sequence)
}

/// A table of small numbers is valid UTF-32 too, so it takes a BOM or language.
fn is_utf32(start: &[u8]) -> bool {
    let form = |charset: Charset, read: fn([u8; 4]) -> u32| {
        let mut units = start.as_chunks().0.iter().map(|&bytes| char::from_u32(read(bytes)));
        units.all(|unit| unit.is_some_and(|c| !is_control(c)))
            && (charset.without_bom(start) != start || language(charset, start).is_some())
    };
    form(Charset::UTF_32LE, u32::from_le_bytes) || form(Charset::UTF_32BE, u32::from_be_bytes)
}

/// In a script other than Latin, with no BOM.
fn is_utf16(start: &[u8]) -> bool {
    let form = |charset, read: fn([u8; 2]) -> u16| {
        let units = start.as_chunks().0.iter().map(|&bytes| read(bytes));
        char::decode_utf16(units).take(start.len() / 4).all(|c| c.is_ok_and(|c| !is_control(c)))
            && language(charset, start).is_some()
    };
    form(Charset::UTF_16LE, u16::from_le_bytes) || form(Charset::UTF_16BE, u16::from_be_bytes)
}
