//! The text around what a search finds.

use crate::{
    Kind,
    bytes::{reused::Reused, surveyed::Surveyed, vector::finder},
    repair::{mojibake::proposal::is_separator, surrogates, unescaped::Escapes},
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
pub(super) fn unescaped(text: &Surveyed, kind: Kind) -> Option<Reused<String>> {
    let whole = text.whole;
    // One of Latin-1's, or a surrogate.
    let may_tell = |&at: &usize| {
        whole[at + 1] != b'#' || matches!(whole.get(at + 2), Some(b'1' | b'2' | b'5' | b'x' | b'X'))
    };
    match kind {
        Kind::Json => around_escapes(whole, Escapes::Json, finds(whole, find_escape)),
        _ => {
            let references = text.references().filter(may_tell).take(MOST_FINDS);
            around_escapes(whole, Escapes::References, references)
        }
    }
}

fn around_escapes(
    whole: &[u8],
    escapes: Escapes,
    places: impl Iterator<Item = usize>,
) -> Option<Reused<String>> {
    let (mut excerpts, mut seen, mut done) = (Reused::<String>::default(), [0u8; 256], 0);
    for at in places {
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
                escapes.unescape(text, &mut excerpts);
                excerpts.push('\n');
            }
            _ => {}
        }
    }
    Some(excerpts)
}
