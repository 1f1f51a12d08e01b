//! The visible text of XML: its character data, with a line for each element that HTML does not know
//! as inline. XHTML is laid out as HTML is, and so is the HTML that a feed carries as text.

use super::{
    element::{self, Category, Layout},
    html,
    lines::{Gap, Lines, References},
};
use crate::markup::{attribute, until};
use memchr::{memchr, memchr_iter, memchr3, memmem};

enum Token<'a> {
    Text(&'a str, References),
    Tag(Tag<'a>),
    /// A comment, a declaration or a processing instruction.
    Other,
}

struct Tag<'a> {
    name: &'a [u8],
    attributes: &'a [u8],
    is_end: bool,
    is_empty: bool,
}

/// The first token of a text that is not empty, and its length. One that never ends takes the rest.
fn token(xml: &str) -> (Token<'_>, usize) {
    let bytes = xml.as_bytes();
    let find = |end: &str, from: usize| {
        let mut closers = memchr_iter(b'>', bytes).map(|at| at + 1);
        closers.find(|&at| at >= from + end.len() && bytes[..at].ends_with(end.as_bytes()))
    };
    let (token, length) = match bytes {
        _ if let Some(data) = xml.strip_prefix("<![CDATA[") => {
            let length = memmem::find(data.as_bytes(), b"]]>");
            let text = &data[..length.unwrap_or(data.len())];
            (Token::Text(text, References::None), length.map(|n| n + "<![CDATA[]]>".len()))
        }
        [b'<', b'!', b'-', b'-', ..] => (Token::Other, find("-->", 4)),
        [b'<', b'!', ..] => (Token::Other, declaration_length(bytes)),
        [b'<', b'?', ..] => (Token::Other, find("?>", 2)),
        [b'<', b'/' | b'_' | b':' | b'A'..=b'Z' | b'a'..=b'z' | 0x80.., ..] => {
            let Some(length) = tag_length(bytes) else { return (Token::Other, bytes.len()) };
            let is_end = bytes[1] == b'/';
            let inside = &bytes[1 + usize::from(is_end)..length - 1];
            let (name, attributes) = until(inside, |b| b.is_ascii_whitespace() || b == b'/');
            let is_empty = inside.ends_with(b"/");
            (Token::Tag(Tag { name, attributes, is_end, is_empty }), Some(length))
        }
        _ => {
            let length = memchr(b'<', &bytes[1..]).map_or(bytes.len(), |at| at + 1);
            (Token::Text(&xml[..length], References::Xml), Some(length))
        }
    };
    (token, length.unwrap_or(bytes.len()))
}

/// A quoted value may hold `>`.
fn tag_length(bytes: &[u8]) -> Option<usize> {
    let mut at = 0;
    loop {
        at += memchr3(b'>', b'"', b'\'', &bytes[at..])?;
        match bytes[at] {
            b'>' => return Some(at + 1),
            quote if bytes[..at].trim_ascii_end().ends_with(b"=") => {
                at += memchr(quote, &bytes[at + 1..])? + 2;
            }
            _ => at += 1,
        }
    }
}

/// A document type may hold declarations of its own, in square brackets.
fn declaration_length(bytes: &[u8]) -> Option<usize> {
    let first = memchr(b'>', bytes)?;
    let has_subset = bytes.starts_with(b"<!DOCTYPE") && bytes[..first].contains(&b'[');
    let ends = |&at: &usize| !has_subset || bytes[..at].trim_ascii_end().ends_with(b"]");
    memchr_iter(b'>', bytes).find(ends).map(|at| at + 1)
}

#[derive(Clone, Copy, PartialEq)]
enum Vocabulary {
    Xhtml,
    Svg,
    Feed,
    Other,
}

impl Vocabulary {
    fn of(root: &Tag) -> Self {
        match root.name {
            b"html" | b"HTML" => Self::Xhtml,
            b"svg" => Self::Svg,
            b"rss" | b"feed" | b"rdf:RDF" => Self::Feed,
            _ => Self::Other,
        }
    }

    /// Whether an element's text is HTML: always in RSS, and where its type says so in Atom.
    fn carries_html(self, tag: &Tag) -> bool {
        self == Self::Feed
            && (matches!(tag.name, b"description" | b"content:encoded")
                || matches!(attribute(tag.attributes, "type"), Some(b"html" | b"text/html")))
    }

    /// Other vocabularies use these names for text that is meant to be read.
    fn hides(self, name: &[u8], layout: Layout) -> bool {
        match (self, layout) {
            (Self::Other, _) => false,
            (_, Layout::Unrendered | Layout::Hidden) => true,
            (Self::Xhtml, Layout::Replaced) | (Self::Xhtml | Self::Svg, Layout::SvgMetadata) => {
                true
            }
            _ => self == Self::Xhtml && matches!(name, b"annotation" | b"annotation-xml"),
        }
    }
}

/// The depth of a kind of element after one of its tags.
fn nest(depth: &mut usize, is_end: bool) {
    *depth = if is_end { depth.saturating_sub(1) } else { *depth + 1 };
}

pub(super) fn write(mut xml: &str, lines: &mut Lines) {
    let (mut vocabulary, mut hidden, mut preformatted) = (None, 0, 0);
    // The text of an element that carries HTML, up to the next tag.
    let (mut carried, mut is_carrying) = (String::new(), false);
    while !xml.is_empty() {
        let (token, length) = token(xml);
        xml = &xml[length..];
        let tag = match token {
            Token::Tag(tag) => tag,
            Token::Text(text, references) if hidden == 0 => {
                match is_carrying {
                    true => unescape(text, references, &mut carried),
                    false => lines.push(text, references, preformatted > 0),
                }
                continue;
            }
            _ => continue,
        };
        if !carried.is_empty() {
            html::write(&carried, lines);
            carried.clear();
        }
        let vocabulary = *vocabulary.get_or_insert_with(|| Vocabulary::of(&tag));
        is_carrying = !tag.is_end && !tag.is_empty && vocabulary.carries_html(&tag);
        let (layout, category) = element::in_html(tag.name);
        let was_hidden = hidden > 0;
        if vocabulary.hides(tag.name, layout) && !tag.is_empty {
            nest(&mut hidden, tag.is_end);
        } else if (layout, category) == (Layout::Preformatted, Category::Container) && !tag.is_empty
        {
            nest(&mut preformatted, tag.is_end);
        }
        let gaps = match layout {
            _ if was_hidden && hidden > 0 => continue,
            Layout::Inline | Layout::Row | Layout::Cell => layout.gaps(),
            Layout::Widget if !matches!(tag.name, b"svg" | b"image") => layout.gaps(),
            _ if vocabulary == Vocabulary::Xhtml && tag.name != b"text" => layout.gaps(),
            _ => [Gap::Line; 2],
        };
        lines.separate(gaps[usize::from(tag.is_end)]);
        if tag.is_empty {
            lines.separate(gaps[1]);
        }
    }
    html::write(&carried, lines);
}

fn unescape(mut text: &str, references: References, to: &mut String) {
    while let Some(at) = memchr(b'&', text.as_bytes()) {
        to.push_str(&text[..at]);
        text = &text[at + 1..];
        match references.after_ampersand(text.as_bytes()) {
            Some(reference) => {
                to.push(reference.first);
                to.extend(reference.second);
                text = &text[reference.length..];
            }
            None => to.push('&'),
        }
    }
    to.push_str(text);
}
