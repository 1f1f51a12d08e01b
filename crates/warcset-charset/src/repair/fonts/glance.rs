//! A glance at a few hundred characters of a document, which every scan can afford.

use super::{
    document::is_legacy,
    glyphs::{Escapes, Source},
    lanes::NOT_A_GLYPH,
    screen::{self, Effort},
    zawgyi,
};
use crate::{Charset, Kind, vector::finder};
use std::ops::Range;

/// A text is looked at in this many places, and in one more for each so many bytes.
const PLACES: [usize; 2] = [4, 16];
const BYTES_PER_PLACE: usize = 1 << 14;
/// At each, text is sought this far and in this many runs, and this many characters are taken.
const REACH: usize = 2048;
const RUNS: usize = 6;
const CODES: usize = 64;
/// No character takes more bytes, but for a rare reference.
const LONGEST_CODE: usize = 6;
/// A document of no more bytes has too few words to build a great lead, and is soon searched.
const SHORT: usize = 256;
/// Fewer codes of a word that was cut may not give its stem.
const CUT_WORD: usize = 12;

finder!(
    /// The end of a tag that text follows, as against another tag or indentation.
    fn find_text, if |a| a.is(b'>'), |[a, b, c, _]| {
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
    let is_stored = charset == Charset::WINDOWS_1252 || is_legacy(charset);
    let bytes = if is_stored { body } else { whole };
    let places = PLACES[1].min(PLACES[0] + bytes.len() / BYTES_PER_PLACE);
    let mut codes = Vec::with_capacity(places * (CODES + RUNS));
    let mut at = 0;
    for place in 0..places {
        at = at.max(bytes.len() / places * place);
        let (limit, wanted) = (bytes.len().min(at + REACH), codes.len() + CODES);
        for _ in 0..RUNS {
            let Some(run) = next_run(bytes, at..limit, kind) else { break };
            let (start, length) = (run.start, run.len());
            let source = match is_stored {
                true => Source::Bytes(&bytes[run]),
                false => Source::Text(bytes[run].utf8_chunks().next().map_or("", |c| c.valid())),
            };
            let before = codes.len();
            let is_glyphs = take(source, kind, wanted, &mut codes);
            // Zawgyi as references, which the scan's counts do not show.
            if !is_glyphs && source.bytes().is_ascii() && is_zawgyi(source) {
                return true;
            }
            at = start
                + if codes.len() < wanted { length } else { length.min(codes.len() - before) };
            if codes.len() >= wanted {
                let cut = codes.iter().rev().take(CUT_WORD).position(|&code| code == b' ');
                codes.truncate(codes.len() - cut.unwrap_or(0));
                at -= cut.unwrap_or(0).min(at - start);
                break;
            } else if !is_glyphs || at >= limit {
                break;
            }
        }
    }
    let effort = if bytes.len() <= SHORT { Effort::Thorough } else { Effort::Glance };
    !screen::leaders(&codes, effort).is_empty()
}

/// The next stretch of text that starts within `range`.
fn next_run(bytes: &[u8], range: Range<usize>, kind: Kind) -> Option<Range<usize>> {
    let near = &bytes[range.clone()];
    let start = match kind {
        // A long paragraph has no tag within reach.
        Kind::Html if memchr::memchr(b'>', near).is_some() => find_text(near)? + 1,
        _ => {
            let space = find_space(near)?;
            let is_before_word = |byte: &u8| *byte <= b' ' || *byte == b'"';
            near[..space].iter().rposition(is_before_word).map_or(space + 2, |at| at + 1)
        }
    } + range.start;
    let rest = &bytes[start..bytes.len().min(start + CODES * LONGEST_CODE)];
    let end = memchr::memchr(if kind == Kind::Html { b'<' } else { b'\n' }, rest);
    Some(start..start + end.unwrap_or(rest.len()))
}

fn is_zawgyi(source: Source) -> bool {
    let escapes = Escapes { references: true, backslashes: true, doubled_quotes: false };
    let text = String::from_iter(source.characters(escapes));
    // The sample's end is no end of a word.
    zawgyi::telltales(&text).any(|(_, next)| zawgyi::is_myanmar(next))
}

/// Appends codes until there are as many as are `wanted`. False at a letter that is no glyph code.
fn take(source: Source, kind: Kind, wanted: usize, codes: &mut Vec<u8>) -> bool {
    let escapes = Escapes {
        references: matches!(kind, Kind::Html | Kind::Xml),
        backslashes: matches!(kind, Kind::Json | Kind::Js),
        doubled_quotes: false,
    };
    let mut last = b' ';
    codes.push(last);
    for code in source.characters(escapes).map(screen::code) {
        if code == NOT_A_GLYPH || codes.len() >= wanted {
            return code != NOT_A_GLYPH;
        }
        if code != b' ' || last != b' ' {
            codes.push(code);
        }
        last = code;
    }
    true
}
