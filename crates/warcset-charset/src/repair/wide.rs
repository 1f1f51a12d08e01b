//! UTF-16 that was handled as if it were bytes: appended to an 8-bit file, or put through a
//! conversion of line ends.

use crate::{Charset, encoding::Output};
use memchr::{memchr, memchr_iter};

/// A shorter line of one kind does not show that a body has both.
const SHORTEST_LINE: usize = 8;

/// The text of UTF-16 in which each byte 0A got a 0D before it, or each 0D was dropped. Either
/// puts the first line's end at an odd place, where it is no character.
pub(super) fn with_line_ends_restored(body: &[u8]) -> Option<(String, Charset)> {
    let first = memchr(b'\n', body)?;
    let (before, next) = (&body[..first], body.get(first + 1));
    let (charset, is_added) = match (first % 2, before, next) {
        (1, [.., 0, b'\r'], Some(0)) => (Charset::UTF_16LE, true),
        (0, [.., 0, b'\r'], _) if before.len() > 2 => (Charset::UTF_16BE, true),
        (1, [.., _, 0], Some(0)) if is_wide(&before[..first - 1], Charset::UTF_16LE) => {
            (Charset::UTF_16LE, false)
        }
        _ => return None,
    };
    let (mut bytes, mut done) = (Vec::with_capacity(body.len()), 0);
    for at in memchr_iter(b'\n', body) {
        if is_added {
            bytes.extend(body[done..at].strip_suffix(b"\r")?);
        } else if (bytes.len() + at - done) % 2 == 1 && body.get(at + 1) == Some(&0) {
            bytes.extend([body[done..at].strip_suffix(b"\0")?, b"\r\0"].concat());
        } else {
            bytes.extend(&body[done..at]);
        }
        done = at;
    }
    bytes.extend(&body[done..]);
    is_wide(&bytes, charset).then(|| Some((charset.decode(&bytes)?.text.into(), charset)))?
}

/// Whether `bytes` are whole UTF-16 with no control or noncharacter, and have some ASCII.
fn is_wide(bytes: &[u8], charset: Charset) -> bool {
    let is_text =
        |c: char| (!c.is_control() || c.is_whitespace()) && c < '\u{FFFE}' || c > '\u{FFFF}';
    charset.decode(bytes).is_some_and(|decoded| {
        decoded.errors == 0
            && decoded.text.chars().all(is_text)
            && decoded.text.contains(|c: char| c.is_ascii())
    })
}

/// The line of UTF-16 that `bytes` start with, and its byte order.
fn wide_line(bytes: &[u8]) -> Option<(&[u8], Charset)> {
    // An 8-bit line has no NUL, nor has it one right after its end.
    let narrow = &bytes[..memchr(b'\n', bytes).map_or(bytes.len(), |end| bytes.len().min(end + 2))];
    let starts_as_ascii = narrow.iter().take(SHORTEST_LINE).all(|byte| matches!(byte, b' '..0x7F));
    let ends_narrow = memchr(b'\n', narrow).is_some_and(|end| memchr(0, &narrow[..end]).is_none());
    if (ends_narrow && (starts_as_ascii || narrow.last() != Some(&0))) && !has_bom(bytes) {
        return None;
    }
    let line = |(charset, end): (Charset, [u8; 2])| {
        let units = bytes.as_chunks::<2>().0;
        let length = units.iter().position(|unit| *unit == end).map_or(units.len(), |at| at + 1);
        Some((&bytes[..2 * length], charset)).filter(|line| is_wide(line.0, charset))
    };
    let is_big_endian = bytes.starts_with(b"\xFE\xFF") || bytes.first() == Some(&0);
    line(if is_big_endian { (Charset::UTF_16BE, *b"\0\n") } else { (Charset::UTF_16LE, *b"\n\0") })
}

fn has_bom(bytes: &[u8]) -> bool {
    matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..])
}

/// The text of a body that has lines of UTF-16 and 8-bit lines. Those are in UTF-8, or else in `legacy`.
pub(super) fn split(body: &[u8], legacy: Charset) -> Option<String> {
    let (mut lines, mut rest) = (Vec::new(), body);
    while !rest.is_empty() {
        let (line, charset) = match wide_line(rest) {
            Some((line, charset)) => (line, Some(charset)),
            None => (&rest[..memchr(b'\n', rest).map_or(rest.len(), |end| end + 1)], None),
        };
        if charset.is_none() && memchr(0, line).is_some() {
            return None;
        }
        lines.push((line, charset));
        rest = &rest[line.len()..];
    }
    let is_long = |line: &[u8]| {
        line.iter().filter(|byte| matches!(byte, b' '..0x7F)).count() >= SHORTEST_LINE
    };
    let has_wide = lines.iter().any(|line| line.1.is_some() && line.0.len() >= 2 * SHORTEST_LINE);
    // Chinese in UTF-16 has the byte 0A inside its characters, but few spaces among its bytes.
    let is_narrow = |line: &[u8]| is_long(line) && line.contains(&b' ') && line.ends_with(b"\n");
    if !has_wide || !lines.iter().any(|line| line.1.is_none() && is_narrow(line.0)) {
        return None;
    }
    let is_utf8 = lines.iter().all(|line| line.1.is_some() || str::from_utf8(line.0).is_ok());
    let (narrow, mut output) = (if is_utf8 { Charset::UTF_8 } else { legacy }, Output::default());
    for (line, charset) in lines {
        let charset = charset.unwrap_or(narrow);
        charset.decode_into(charset.without_bom(line), &mut output);
    }
    Some(output.text)
}
