//! As much of the HTML tokenizer as finding tags in undecoded bytes takes. It never looks back, so
//! its time is linear.

mod attributes;
pub(crate) mod builder;
pub(crate) mod doctype;
mod raw_text;
pub(crate) mod reference;
pub(crate) mod tree;

pub(crate) use crate::bytes::search::until;
pub(crate) use attributes::{attribute, names};
pub(crate) use raw_text::{comment_length, raw_text_length};

use crate::markup::reference::Reference;
use attributes::{Attributes, ends_name};
use memchr::{memchr, memmem};
use raw_text::foreign_text_length;
use std::ops::Range;

/// Elements whose content is text, with scripting on.
const RAW_TEXT: [&str; 9] =
    ["script", "style", "title", "textarea", "noscript", "xmp", "iframe", "noembed", "noframes"];
/// The HTML elements that end SVG and MathML content wherever they start.
#[rustfmt::skip]
const BREAKOUT: [&str; 44] = [
    "b", "big", "blockquote", "body", "br", "center", "code", "dd", "div", "dl", "dt", "em", "embed",
    "h1", "h2", "h3", "h4", "h5", "h6", "head", "hr", "i", "img", "li", "listing", "menu", "meta",
    "nobr", "ol", "p", "pre", "ruby", "s", "small", "span", "strong", "strike", "sub", "sup", "table",
    "tt", "u", "ul", "var",
];
/// The elements of SVG whose content is HTML.
const INTEGRATION_POINTS: [&str; 3] = ["foreignObject", "desc", "title"];

pub(crate) struct Tag<'a> {
    pub name: &'a [u8],
    pub is_end: bool,
    /// From `<` through `>`.
    pub range: Range<usize>,
    /// What stands between its name and `>`.
    pub attributes: &'a [u8],
    /// It ends in `/>`, which counts only in SVG and MathML.
    pub closes_itself: bool,
    /// The text inside a script, style, title or the like.
    pub content: &'a [u8],
}

impl<'a> Tag<'a> {
    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name.as_bytes())
    }

    pub fn is_among(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.is(name))
    }

    /// Whether it is HTML wherever it stands, and so ends any open SVG or MathML.
    pub fn ends_foreign_content(&self) -> bool {
        let is_styled =
            || ["color", "face", "size"].iter().any(|name| self.attribute(name).is_some());
        match self.is_end {
            true => self.is_among(&["p", "br"]),
            false => self.is_among(&BREAKOUT) || (self.is("font") && is_styled()),
        }
    }

    pub fn attribute(&self, name: &str) -> Option<&'a [u8]> {
        attribute(self.attributes, name)
    }

    /// The same for several, in one walk.
    #[inline]
    pub fn attributes_named<const N: usize>(&self, names: [&str; N]) -> [Option<&'a [u8]>; N] {
        let mut values = [None; N];
        for (name, value) in Attributes(self.attributes) {
            if let Some(at) = names.iter().position(|it| name.eq_ignore_ascii_case(it.as_bytes())) {
                values[at].get_or_insert(value);
            }
        }
        values
    }
}

pub(crate) struct Tags<'a> {
    bytes: &'a [u8],
    position: usize,
    /// How many `svg` and `math` elements are open.
    foreign_depth: usize,
    /// Whether the innermost of them has an element open whose content is HTML.
    in_integration_point: bool,
    /// The text before the tag that was just returned, or before the end.
    pub text: Range<usize>,
}

impl<'a> Tags<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0, foreign_depth: 0, in_integration_point: false, text: 0..0 }
    }

    /// The next tag at a place that `find` picks. It must pick comments and raw text too.
    pub fn next_found(&mut self, find: fn(&[u8]) -> Option<usize>) -> Option<Tag<'a>> {
        self.position += find(&self.bytes[self.position..])?;
        self.next()
    }

    /// Enters the element that `tag` starts, and gives the length of its content if that is text.
    fn open(&mut self, tag: &Tag) -> usize {
        let rest = &self.bytes[tag.range.end..];
        let closes_itself = tag.closes_itself;
        if tag.is("svg") || tag.is("math") {
            self.foreign_depth += usize::from(!closes_itself);
            self.in_integration_point &= closes_itself;
            return 0;
        }
        let mut is_foreign = self.foreign_depth > 0 && !self.in_integration_point;
        if is_foreign && tag.ends_foreign_content() {
            (self.foreign_depth, is_foreign) = (0, false);
        } else if is_foreign && !closes_itself {
            self.in_integration_point = tag.is_among(&INTEGRATION_POINTS);
        }
        match RAW_TEXT.iter().find(|name| tag.is(name)) {
            Some(_) if is_foreign && closes_itself => 0,
            Some(_) if is_foreign => foreign_text_length(rest),
            Some(name) => raw_text_length(rest, name),
            None if !is_foreign && tag.is("plaintext") => rest.len(),
            None => 0,
        }
    }

    /// Follows an end tag inside SVG or MathML.
    fn close(&mut self, tag: &Tag) {
        if tag.is("svg") || tag.is("math") {
            (self.foreign_depth, self.in_integration_point) = (self.foreign_depth - 1, false);
        } else if tag.is_among(&INTEGRATION_POINTS) {
            self.in_integration_point = false;
        } else if !self.in_integration_point && tag.is_among(&BREAKOUT) {
            self.foreign_depth = 0;
        }
    }
}

impl<'a> Iterator for Tags<'a> {
    /// Comments, doctypes and processing instructions come as nameless end tags.
    type Item = Tag<'a>;

    fn next(&mut self) -> Option<Tag<'a>> {
        let mut tag = self.next_bare(self.foreign_depth > 0)?;
        if !tag.is_end {
            let length = self.open(&tag);
            tag.content = &self.bytes[self.pass_over(|_| length)];
        } else if self.foreign_depth > 0 {
            self.close(&tag);
        }
        Some(tag)
    }
}

/// For a caller that knows which elements are open, and so what is raw text.
impl<'a> Tags<'a> {
    /// Passes over as much as `length` says of the rest.
    pub fn pass_over(&mut self, length: impl FnOnce(&[u8]) -> usize) -> Range<usize> {
        let start = self.position;
        self.position += length(&self.bytes[start..]);
        start..self.position
    }

    /// The next tag, without its content. Only SVG and MathML have CDATA sections.
    #[inline]
    pub fn next_bare(&mut self, is_foreign: bool) -> Option<Tag<'a>> {
        let (bytes, from) = (self.bytes, self.position);
        let opens = |&at: &usize| {
            bytes.get(at + 1).is_some_and(|&b| b.is_ascii_alphabetic() || b"/!?".contains(&b))
        };
        // Most tags follow another at once.
        let start = Some(from)
            .filter(|at| bytes.get(from) == Some(&b'<') && opens(at))
            .or_else(|| memchr::memchr_iter(b'<', &bytes[from..]).map(|at| from + at).find(opens));
        self.text = from..start.unwrap_or(bytes.len());
        self.position = bytes.len();
        let start = start?;
        let rest = &bytes[start + 1..];
        let (is_end, named) = rest.strip_prefix(b"/").map_or((false, rest), |named| (true, named));
        if !named.first().is_some_and(u8::is_ascii_alphabetic) {
            let length = match rest {
                [b'!', b'-', b'-', ..] => comment_length(&bytes[start..])?,
                _ if is_foreign && rest.starts_with(b"![CDATA[") => memmem::find(rest, b"]]>")? + 4,
                _ => memchr(b'>', rest)? + 2,
            };
            self.position = start + length;
            return Some(Tag {
                name: b"",
                is_end: true,
                range: start..self.position,
                attributes: b"",
                closes_itself: false,
                content: b"",
            });
        }
        let (name, attributes) = until(named, ends_name);
        let mut walk = Attributes(attributes);
        // A slash that ends an unquoted value is part of it.
        let mut after_last = attributes;
        while walk.next().is_some() {
            after_last = walk.0;
        }
        self.position -= walk.0.strip_prefix(b">")?.len();
        let before_end = |rest: &'a [u8]| &rest[..rest.len() - walk.0.len()];
        Some(Tag {
            name,
            is_end,
            range: start..self.position,
            attributes: before_end(attributes),
            closes_itself: before_end(after_last).ends_with(b"/"),
            content: b"",
        })
    }
}

/// The character of the reference that `bytes` start with, and the reference's length. A name must
/// have its semicolon, as `&copy=1` in a URL is none.
pub(crate) fn reference(bytes: &[u8]) -> Option<(char, usize)> {
    let Reference { first, second, length } = Reference::terminated(bytes.strip_prefix(b"&")?)?;
    second.is_none().then_some((first, 1 + length))
}

/// An attribute's value with its character references resolved.
pub(crate) fn unescape(mut value: &str) -> String {
    let mut text = String::with_capacity(value.len());
    while let Some(at) = value.find('&') {
        let (character, length) = reference(&value.as_bytes()[at..]).unwrap_or(('&', 1));
        text.push_str(&value[..at]);
        text.push(character);
        value = &value[at + length..];
    }
    text + value
}
