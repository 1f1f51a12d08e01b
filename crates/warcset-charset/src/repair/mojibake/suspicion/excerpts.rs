//! The text around what a search finds.

use crate::{
    Kind,
    bytes::vector::finder,
    repair::{
        mojibake::proposal::is_separator,
        surrogates,
        unescaped::{Escapes, Unescaped},
    },
};
use std::ops::Range;

/// A search passes over no more finds than this.
pub(super) const MOST_FINDS: usize = 2048;
/// An excerpt goes at most so many bytes to either side.
pub(super) const REACH: usize = 48;
/// So many of each escape are looked at, up to so many bytes of excerpts in all.
const EACH_ESCAPE: u8 = 2;
const MOST_BYTES: usize = 2048;

finder!(
    /// A reference that may be one of Latin-1's, or a surrogate.
    fn find_reference, if |a| a.is(b'&'), |[a, b, c, d]| a.is(b'&')
        & ((b.is(b'#') & (c.within(b'1', b'2') | c.is(b'5') | c.is_letter(b'x')))
            | (b.within(b'A', b'z')
                & !((b.is(b'a') & c.is(b'm')) | (b.is(b'n') & c.is(b'b')) | (b.is(b'q') & c.is(b'u')))
                & !(c.is(b't') & d.is(b';'))))
);

finder!(
    /// JSON's escape for one of Latin-1's characters.
    fn find_escape, |[a, b, c, d]| a.is(b'\\') & b.is(b'u') & c.is(b'0') & d.is(b'0')
);

pub(super) fn finds(text: &[u8], find: fn(&[u8]) -> Option<usize>) -> impl Iterator<Item = usize> {
    let from = move |from: usize| Some(from + find(text.get(from..)?)?);
    std::iter::successors(from(0), move |at| from(at + 1)).take(MOST_FINDS)
}

/// The whole characters around `at` that `is_end` does not stop at.
pub(super) fn around(text: &[u8], at: usize, is_end: impl Fn(u8) -> bool) -> Range<usize> {
    let is_start = |at: &usize| text.get(*at).is_none_or(|byte| !(0x80..0xC0).contains(byte));
    let first = (at.saturating_sub(REACH)..=at).find(is_start).unwrap_or(at);
    let last = (at..=text.len().min(at + REACH)).rfind(is_start).unwrap_or(at);
    let start = text[first..at].iter().rposition(|&byte| is_end(byte));
    let end = text[at..last].iter().position(|&byte| is_end(byte));
    start.map_or(first, |before| first + before + 1)..end.map_or(last, |length| at + length)
}

pub(super) fn word(text: &[u8], at: usize) -> &str {
    str::from_utf8(&text[around(text, at, is_separator)]).unwrap_or_default()
}

/// The text around `at`, within its line and between its tags.
pub(super) fn phrase(text: &[u8], at: usize) -> (&str, usize) {
    let range = around(text, at, |byte| matches!(byte, b'<' | b'>' | b'\n' | b'"'));
    (str::from_utf8(&text[range.clone()]).unwrap_or_default(), range.end)
}

/// The text around the first few of each escape of Latin-1, unescaped. `None` at a pair of surrogates.
pub(super) fn unescaped(whole: &[u8], kind: Kind) -> Option<String> {
    let (escapes, find): (_, fn(&[u8]) -> _) = match kind {
        Kind::Json => (Escapes::Json, find_escape),
        _ => (Escapes::References, find_reference),
    };
    let (mut excerpts, mut seen, mut done) = (String::new(), [0u8; 256], 0);
    for at in finds(whole, find) {
        // A hash of its start is enough to tell one that has been seen.
        let start = whole[at..].iter().take(6).take_while(|&&byte| byte != b';');
        let count = &mut seen[usize::from(start.fold(0u8, |hash, b| hash.wrapping_mul(31) ^ b))];
        if at < done || *count == EACH_ESCAPE {
            continue;
        }
        *count += 1;
        match escapes.resolve(&whole[at..]).map(|resolved| resolved.0) {
            Some('\u{FFFD}') if surrogates::pair(phrase(&whole[at..], 0).0).is_some() => {
                return None;
            }
            Some('\u{A1}'..='\u{FF}' | '€' | '‚' | 'ƒ') if excerpts.len() < MOST_BYTES => {
                let text;
                (text, done) = phrase(whole, at);
                excerpts.extend([&*Unescaped::new(text, 0..text.len(), escapes).text, "\n"]);
            }
            _ => {}
        }
    }
    Some(excerpts)
}
