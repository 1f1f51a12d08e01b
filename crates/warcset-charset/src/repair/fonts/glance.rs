//! A glance at a few hundred characters of a document, which every scan can afford.

use super::{
    document::is_legacy,
    glyphs::{Escapes, Source, backslashed},
    lanes::NOT_A_GLYPH,
    screen::{self, Effort},
    zawgyi,
};
use crate::{
    Charset, Kind,
    bytes::{reused::Reused, vector::finder},
    markup,
};
use std::ops::Range;

/// A text is looked at in this many places, and in one more for each so many bytes.
const PLACES: [usize; 2] = [4, 16];
const BYTES_PER_PLACE: usize = 1 << 14;
/// At each, text is sought this far and in this many runs, and this many characters are taken.
const REACH: usize = 2048;
const RUNS: usize = 5;
const CODES: usize = 64;
/// No character takes more bytes, but for a rare reference.
const LONGEST_CODE: usize = 6;
/// A document of no more bytes has too few words to build a great lead, and is soon searched.
const SHORT: usize = 256;
/// Fewer codes of a word that was cut may not give its stem.
const CUT_WORD: usize = 12;

finder!(
    /// The end of a tag that text follows, as against another tag or indentation.
    fn find_text, |[a, b, c, _]| {
        a.is(b'>') & !(b.is(b'<') | c.is(b'<') | (b.within(0, b' ') & c.within(0, b' ')))
    }
);

finder!(
    /// A space between words, which programs and data have few of outside their strings.
    fn find_space, |[a, b, c, d]| {
        c.is(b' ') & !(a.within(0, b' ') | b.within(0, b' ') | b.is(b':') | d.within(0, b' '))
    }
);

/// Whether a document is worth searching for a font that it does not name. `whole` is `body` as
/// `charset` decodes it.
pub(super) fn has_glyphs(body: &[u8], whole: &[u8], charset: Charset, kind: Kind) -> bool {
    let is_utf8 = charset != Charset::WINDOWS_1252 && !is_legacy(charset);
    let bytes = if is_utf8 { whole } else { body };
    let places = PLACES[1].min(PLACES[0] + bytes.len() / BYTES_PER_PLACE);
    let (is_short, mut at) = (bytes.len() <= SHORT, 0);
    let mut codes = Reused::<Vec<u8>>::default();
    for place in 0..places {
        // A page starts with its head and its menus.
        let halves = 2 * place + usize::from(kind == Kind::Html && !is_short);
        at = at.max(bytes.len() / (2 * places) * halves);
        let limit = bytes.len().min(at + REACH);
        let mut window = Window { codes: [b' '; CODES + 1], length: 0 };
        for number in 0..RUNS {
            let Some(run) = next_run(bytes, at..limit, kind, number == 0) else {
                at = limit;
                break;
            };
            let Some(taken) = window.take(&bytes[run.clone()], is_utf8, kind) else {
                if is_escaped_zawgyi(&bytes[run]) {
                    return true;
                }
                break;
            };
            at = run.start + taken;
            if window.length >= CODES - CUT_WORD || at >= limit {
                break;
            }
        }
        codes.extend_from_slice(&window.codes[..window.length]);
    }
    !screen::leaders(&codes, if is_short { Effort::Thorough } else { Effort::Glance }).is_empty()
}

/// The next stretch of text that starts within `range`. With `may_be_inside`, so may the range.
fn next_run(
    bytes: &[u8],
    range: Range<usize>,
    kind: Kind,
    may_be_inside: bool,
) -> Option<Range<usize>> {
    let near = &bytes[range.clone()];
    let is_inside = || match memchr::memchr2(b'<', b'>', near).map(|at| &near[at..]) {
        Some([b'>', ..] | [b'<', b'/', b's', b'c', ..] | [b'<', b'/', b's', b't', b'y', ..]) => {
            false
        }
        Some(rest) => near.len() - rest.len() >= CUT_WORD,
        None => true,
    };
    let start = match kind {
        Kind::Html if !(may_be_inside && is_inside()) => after_tag(near)?,
        _ => {
            let space = find_space(near)?;
            let is_before_word = |byte: &u8| *byte <= b' ' || b"\">".contains(byte);
            near[..space].iter().rposition(is_before_word).map_or(space + 2, |at| at + 1)
        }
    } + range.start;
    let rest = &bytes[start..bytes.len().min(start + CODES * LONGEST_CODE)];
    let end = memchr::memchr(if kind == Kind::Html { b'<' } else { b'\n' }, rest);
    Some(start..start + end.unwrap_or(rest.len()))
}

/// Where text first follows a tag, scripts and styles aside.
fn after_tag(bytes: &[u8]) -> Option<usize> {
    let mut start = 0;
    loop {
        start += find_text(&bytes[start..])? + 1;
        let tag = memchr::memrchr(b'<', &bytes[..start]).map_or(&[][..], |at| &bytes[at + 1..]);
        match ["script", "style"].into_iter().find(|name| markup::names(tag, name)) {
            Some(name) => start += markup::raw_text_length(&bytes[start..], name),
            None => return Some(start),
        }
    }
}

/// Zawgyi as references or escapes, which the scan's counts do not show.
fn is_escaped_zawgyi(run: &[u8]) -> bool {
    let escapes = Escapes { references: true, backslashes: true, doubled_quotes: false };
    let text = || String::from_iter(Source::Bytes(run).characters(escapes));
    // The run's end is no end of a word.
    run.is_ascii() && zawgyi::telltales(&text()).any(|(_, next)| zawgyi::is_myanmar(next))
}

/// The codes of one place, with single spaces between words and one at the end.
struct Window {
    codes: [u8; CODES + 1],
    length: usize,
}

impl Window {
    /// Takes as much of a run as there is room for, and gives that many bytes. `None` at a character
    /// that is no glyph code.
    fn take(&mut self, run: &[u8], is_utf8: bool, kind: Kind) -> Option<usize> {
        let (mut at, mut length, mut last) = (0, self.length, b' ');
        while length < CODES
            && let Some(&byte) = run.get(at)
        {
            let (code, size) = match byte {
                b'&' | b'\\' | 0x80.. => special_code(&run[at..], is_utf8, kind)?,
                _ => (byte.max(b' '), 1),
            };
            // Always stored and only sometimes counted, as a branch would be mispredicted.
            self.codes[length] = code;
            length += usize::from((code != b' ') | (last != b' '));
            (at, last) = (at + size, code);
        }
        if at < run.len() {
            let last_codes = self.codes[self.length..length].iter().rev().take(CUT_WORD);
            let cut = last_codes.copied().position(|code| code == b' ').unwrap_or(0);
            (length, at) = (length - cut, at - cut);
        }
        self.codes[length] = b' ';
        self.length = length + 1;
        Some(at)
    }
}

/// The code of the escape or non-ASCII character that `bytes` start with, and its length.
#[cold]
fn special_code(bytes: &[u8], is_utf8: bool, kind: Kind) -> Option<(u8, usize)> {
    let (character, length) = match (bytes[0], kind) {
        (b'&', Kind::Html | Kind::Xml) => markup::reference(bytes),
        (b'\\', Kind::Json | Kind::Js) => backslashed(bytes),
        (0x80.., _) if is_utf8 => {
            let first = bytes[..bytes.len().min(4)].utf8_chunks().next()?.valid().chars().next();
            // The run may start or end inside a character.
            Some(first.map_or((' ', 1), |character| (character, character.len_utf8())))
        }
        _ => None,
    }
    .unwrap_or((bytes[0].into(), 1));
    Some((screen::code(character), length)).filter(|&(code, _)| code != NOT_A_GLYPH)
}
