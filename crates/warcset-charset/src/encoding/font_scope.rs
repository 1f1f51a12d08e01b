//! Which font each stretch of a page's text is in. Font encodings that reuse ASCII letters need it,
//! as they must leave markup and other fonts' text alone.

mod cascade;
mod declarations;
mod element;
mod media;
mod names;
mod page;
mod sheet;
#[cfg(test)]
mod tests;

use super::{Charset, Output};
use crate::markup::{self, Tags};
use std::ops::Range;

/// Elements that can stand inside a word.
const INLINE: [&str; 17] = [
    "span", "font", "b", "i", "a", "u", "em", "strong", "big", "small", "s", "sub", "sup", "tt",
    "o:p", "wbr", "nobr",
];

/// The text between two tags.
#[derive(Clone)]
pub(crate) struct TextNode {
    pub range: Range<usize>,
    /// The encoding of its font, if that implies one. White space has that of the text before it.
    pub font: Option<Charset>,
    /// Whether only inline tags part it from the node before.
    pub is_joined: bool,
    pub is_title: bool,
}

/// A page's text nodes, in order. Without `seeks_fonts` none has a font, which is much faster.
pub(crate) fn text_nodes(bytes: &[u8], seeks_fonts: bool) -> Vec<TextNode> {
    let (mut nodes, mut is_joined) = (Vec::new(), false);
    let mut fonts = if seeks_fonts { cascade::fonts(bytes) } else { Vec::new() }.into_iter();
    let (mut tags, mut font) = (Tags::new(bytes), None);
    loop {
        let tag = tags.next();
        if !tags.text.is_empty() {
            let range = tags.text.clone();
            let is_blank = || bytes[range.clone()].trim_ascii_start().is_empty();
            font = fonts.next().filter(|_| !is_blank()).unwrap_or(font);
            nodes.push(TextNode { range, font, is_joined, is_title: false });
            is_joined = true;
        }
        let Some(tag) = tag else { return nodes };
        is_joined = is_joined && INLINE.iter().any(|name| tag.is(name));
        if tag.is("title") && !tag.content.is_empty() {
            let range = tag.range.end..tag.range.end + tag.content.len();
            nodes.push(TextNode { range, font: None, is_joined, is_title: true });
        }
    }
}

/// The encoding of everything outside the font, if `charset` is such an encoding.
pub(super) fn surrounding(charset: Charset) -> Option<Charset> {
    match charset {
        Charset::GEORGIAN_NUSX | Charset::TAM => Some(Charset::WINDOWS_1252),
        Charset::TCVN3_CAPS => Some(Charset::TCVN3),
        _ => None,
    }
}

/// The stretches of text that are set in a font of this encoding. If the page does not say which
/// they are, they are all of its text.
pub(crate) fn spans(charset: Charset, bytes: &[u8]) -> Vec<Range<usize>> {
    let mut nodes = text_nodes(bytes, true);
    nodes.retain(|node| !node.is_title && !bytes[node.range.clone()].trim_ascii().is_empty());
    if nodes.iter().any(|node| node.font == Some(charset)) {
        nodes.retain(|node| node.font == Some(charset));
    }
    nodes.into_iter().map(|node| node.range).collect()
}

pub(super) fn decode(charset: Charset, outside: Charset, bytes: &[u8], output: &mut Output) {
    let mut done = 0;
    for span in spans(charset, bytes) {
        let mut start = span.start;
        // Character references are markup too.
        let references = memchr::memchr_iter(b'&', &bytes[span.clone()]).filter_map(|at| {
            let at = span.start + at;
            Some(at..at + markup::reference(&bytes[at..span.end])?.1)
        });
        for reference in references.chain(std::iter::once(span.end..span.end)) {
            outside.decode_into(&bytes[done..start], output);
            charset.decode_into(&bytes[start..reference.start], output);
            (done, start) = (reference.start, reference.end);
        }
    }
    outside.decode_into(&bytes[done..], output);
}
