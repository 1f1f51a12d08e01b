//! The parts of a document that people read, as against its markup, addresses and scripts.

use crate::{Kind, markup::Tags};
use std::ops::{ControlFlow, Range};

/// The attributes whose values are shown or read out.
const ATTRIBUTES: [&str; 7] =
    ["alt", "title", "placeholder", "label", "aria-label", "summary", "content"];
/// Elements whose content is markup, though the tokenizer passes over it.
const FALLBACKS: [&str; 4] = ["noscript", "iframe", "noembed", "noframes"];
/// A longer line is cut at its next space, so that one language holds for each part.
const LONG_LINE: usize = 1 << 10;
/// A line without spaces is cut here, which bounds the work and the costs of one span.
const LONGEST_LINE: usize = 1 << 15;

type Visit<'a> = dyn FnMut(Range<usize>, bool) -> ControlFlow<()> + 'a;

/// Calls `visit` with each range of prose in turn, and whether character references count in it.
pub(super) fn walk(document: &str, kind: Kind, visit: &mut Visit) -> ControlFlow<()> {
    match kind {
        Kind::Html | Kind::Xml => walk_markup(document, document.as_bytes(), true, visit),
        _ => visit(0..document.len(), false),
    }
}

fn walk_markup(document: &str, part: &[u8], is_outer: bool, visit: &mut Visit) -> ControlFlow<()> {
    let range_of = |slice: &[u8]| {
        let start = slice.as_ptr().addr() - document.as_ptr().addr();
        start..start + slice.len()
    };
    let mut tags = Tags::new(part);
    loop {
        let tag = tags.next();
        visit(range_of(&part[tags.text.clone()]), true)?;
        let Some(tag) = tag else { return ControlFlow::Continue(()) };
        let source = &part[tag.range.clone()];
        if let Some(inside) = source.strip_prefix(b"<!--").or(source.strip_prefix(b"<![CDATA[")) {
            // As far as the first tag in it, since the rest may be markup.
            let length = memchr::memchr2(b'<', b'>', inside).unwrap_or(inside.len());
            visit(range_of(&inside[..length]), source[2] == b'[')?;
        } else if !source.is_ascii() || memchr::memchr(b'&', source).is_some() {
            let is_shown =
                |name: &&str| *name != "content" || tag.attribute("http-equiv").is_none();
            let names = ATTRIBUTES.into_iter().filter(is_shown);
            let values = names.filter_map(|name| tag.attribute(name)).filter(|v| !v.is_empty());
            let mut ranges: Vec<_> = values.map(range_of).collect();
            ranges.retain(|range| matches!(document.as_bytes()[range.start - 1], b'"' | b'\''));
            ranges.sort_by_key(|range| range.start);
            ranges.into_iter().try_for_each(|range| visit(range, true))?;
        }
        if tag.content.is_empty() || tag.is("script") || tag.is("style") {
            continue;
        }
        match FALLBACKS.iter().any(|name| tag.is(name)) {
            true if is_outer => walk_markup(document, tag.content, false, visit)?,
            true => {}
            false => visit(range_of(tag.content), tag.is("title") || tag.is("textarea"))?,
        }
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
