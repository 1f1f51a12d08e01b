//! The parts of a document that people read, as against its syntax, addresses and scripts.

mod data;
mod markup;

use super::{csv, unescaped::Escapes};
use crate::Kind;
use std::ops::Range;

/// A longer line is cut at its next space, so that one language holds for each part.
const LONG_LINE: usize = 1 << 10;
/// A line without spaces is cut here, which bounds the work and the costs of one span.
const LONGEST_LINE: usize = 1 << 15;

/// What a repair must keep the structure of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Format {
    Html,
    Xml,
    Css,
    Script,
    Json,
    /// With its delimiter.
    Csv(u8),
    Text,
}

impl Format {
    /// Data is often served as plain text, so that is told by its shape.
    pub fn of(document: &str, kind: Kind) -> Self {
        match kind {
            Kind::Html => Self::Html,
            Kind::Xml => Self::Xml,
            Kind::Css => Self::Css,
            Kind::Json => Self::Json,
            _ if data::starts_as_json(document) => Self::Json,
            Kind::Js => Self::Script,
            _ => csv::delimiter(document.as_bytes()).map_or(Self::Text, Self::Csv),
        }
    }

    pub fn is_markup(self) -> bool {
        matches!(self, Self::Html | Self::Xml)
    }
}

/// How much of a document counts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    Prose,
    /// Scripts and all attributes too. A stretch of bytes in another encoding takes them in.
    Everything,
}

/// A range of text, and how it writes the characters that it cannot hold.
#[derive(Clone)]
pub(super) struct Span {
    pub range: Range<usize>,
    pub escapes: Escapes,
}

type Visit<'a> = dyn FnMut(Range<usize>, Escapes) + 'a;

/// Calls `visit` with each range of prose in turn.
pub(super) fn walk(document: &str, format: Format, reach: Reach, visit: &mut Visit) {
    match format {
        Format::Html => markup::Walk { document, reach, visit }.html(0..document.len(), 0),
        Format::Xml => markup::Walk { document, reach, visit }.xml(),
        Format::Css if reach == Reach::Prose => data::walk_css(document, visit),
        Format::Json => data::walk_json(document, visit),
        Format::Csv(delimiter) => csv::cells(document.as_bytes(), delimiter).for_each(|cell| {
            visit(cell.range, if cell.is_quoted { Escapes::DoubledQuotes } else { Escapes::None });
        }),
        _ => visit(0..document.len(), Escapes::None),
    }
}

/// The lines of a range, the long ones in parts.
pub(super) fn lines(document: &str, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut start = range.start;
    std::iter::from_fn(move || {
        let rest = document.get(start..range.end).filter(|rest| !rest.is_empty())?;
        let bytes = &rest.as_bytes()[..rest.floor_char_boundary(LONGEST_LINE)];
        let (head, tail) = bytes.split_at(bytes.len().min(LONG_LINE));
        // A space after a non-ASCII character may stand for one of its bytes.
        let is_gap = |&at: &usize| bytes[at] == b'\n' || bytes[at - 1].is_ascii();
        let last = memchr::memchr(b'\n', head)
            .or_else(|| {
                memchr::memchr2_iter(b' ', b'\n', tail).map(|at| head.len() + at).find(is_gap)
            })
            .or_else(|| {
                memchr::memrchr(b' ', tail)
                    .filter(|_| bytes.len() < rest.len())
                    .map(|at| head.len() + at)
            });
        let line = start..start + last.map_or(bytes.len(), |last| last + 1);
        start = line.end;
        Some(line)
    })
}

/// The ranges of a line that are URLs or e-mail addresses.
pub(super) fn addresses(line: &str) -> Vec<Range<usize>> {
    if memchr::memchr3(b'/', b'@', b'w', line.as_bytes()).is_none()
        || !["://", "www.", "mailto:"].iter().any(|sign| line.contains(sign))
    {
        return Vec::new();
    }
    let mut start = 0;
    let tokens = line.split([' ', '\t', '\n', '"', '<', '>']).filter_map(|token| {
        let range = start..start + token.len();
        start = range.end + 1;
        let at = ["://", "www.", "mailto:"].iter().filter_map(|sign| token.find(sign)).min()?;
        Some(range.start + at..range.end)
    });
    tokens.collect()
}
