//! The prose of HTML and XML.

use super::{Escapes, Reach, Visit};
use crate::markup::{Tag, Tags};
use memchr::{memchr, memmem};
use std::ops::Range;

/// The attributes whose values are shown or read out.
const ATTRIBUTES: [&str; 8] =
    ["alt", "title", "placeholder", "label", "aria-label", "summary", "content", "value"];
/// The inputs whose value is a code for the server.
const UNSEEN_INPUTS: [&str; 3] = ["hidden", "checkbox", "radio"];
/// XML keeps its data in attributes of any name, but these point somewhere.
const POINTERS: [&str; 9] = ["href", "src", "url", "uri", "id", "ref", "class", "style", "xmlns"];
/// Elements whose content is markup, though the tokenizer passes over it.
const FALLBACKS: [&str; 4] = ["noscript", "iframe", "noembed", "noframes"];
/// Markup in a comment, a fallback or a CDATA section is followed this deep.
const DEEPEST: u8 = 2;

pub(super) struct Walk<'a, 'b> {
    pub document: &'a str,
    pub reach: Reach,
    pub visit: &'a mut Visit<'b>,
}

impl Walk<'_, '_> {
    pub fn html(&mut self, range: Range<usize>, depth: u8) {
        let part = if depth <= DEEPEST { &self.document.as_bytes()[range] } else { return };
        let mut tags = Tags::new(part);
        loop {
            let tag = tags.next();
            self.text(&part[tags.text.clone()], Escapes::References);
            let Some(tag) = tag else { return };
            let source = &part[tag.range.clone()];
            if let Some(inside) = source.strip_prefix(b"<!--").or(source.strip_prefix(b"<![CDATA["))
            {
                let ends = [&b"-->"[..], b"]]>", b">"];
                let inside = ends.iter().find_map(|end| inside.strip_suffix(*end));
                self.html(self.range_of(inside.unwrap_or(&source[..0])), depth + 1);
            } else if !source.is_ascii() || memchr(b'&', source).is_some() {
                self.attributes(source, |name| is_shown(&tag, name));
            }
            if FALLBACKS.iter().any(|name| tag.is(name)) && !tag.content.is_empty() {
                self.html(self.range_of(tag.content), depth + 1);
            } else if tag.is("title") || tag.is("textarea") {
                self.text(tag.content, Escapes::References);
            } else if self.reach == Reach::Everything || !(tag.is("script") || tag.is("style")) {
                self.text(tag.content, Escapes::Code);
            }
        }
    }

    /// XML has no raw text, and its CDATA sections end only at `]]>`.
    pub fn xml(&mut self) {
        let (mut rest, mut is_code) = (self.document.as_bytes(), false);
        loop {
            let (text, markup) = rest.split_at(memchr(b'<', rest).unwrap_or(rest.len()));
            let is_read = !is_code || self.reach == Reach::Everything;
            if is_read {
                self.text(text, Escapes::References);
            }
            let sections = [("<![CDATA[", "]]>"), ("<!--", "-->")];
            let section = sections.iter().find(|ends| markup.starts_with(ends.0.as_bytes()));
            if let Some((start, end)) = section {
                let inside = &markup[start.len()..];
                let length = memmem::find(inside, end.as_bytes()).unwrap_or(inside.len());
                // A feed keeps its HTML there.
                if is_read {
                    self.html(self.range_of(&inside[..length]), 1);
                }
                rest = inside.get(length + end.len()..).unwrap_or(&inside[..0]);
                continue;
            }
            let Some(length) = tag_length(markup) else { return };
            let tag;
            (tag, rest) = markup.split_at(length);
            is_code = ["script", "style"].iter().any(|name| crate::markup::names(&tag[1..], name))
                && !tag.ends_with(b"/>");
            if !tag.is_ascii() || memchr(b'&', tag).is_some() {
                self.attributes(tag, |name| !is_pointer(name));
            }
        }
    }

    fn attributes(&mut self, tag: &[u8], is_prose: impl Fn(&[u8]) -> bool) {
        let mut rest = tag;
        while let Some(equals) = memchr(b'=', rest) {
            let name = rest[..equals].trim_ascii_end();
            let name = name.rsplit(|byte| byte.is_ascii_whitespace() || b"\"'".contains(byte));
            let is_read = self.reach == Reach::Everything || name.take(1).any(&is_prose);
            let (value, ends): (_, &[u8]) = match rest[equals + 1..].trim_ascii_start() {
                [b'"', value @ ..] => (value, b"\""),
                [b'\'', value @ ..] => (value, b"'"),
                value => (value, b" \t\r\n\x0C>"),
            };
            let length = value.iter().position(|byte| ends.contains(byte)).unwrap_or(value.len());
            if is_read {
                self.text(&value[..length], Escapes::References);
            }
            rest = &value[length..];
        }
    }

    fn text(&mut self, text: &[u8], escapes: Escapes) {
        if !text.is_empty() {
            let range = self.range_of(text);
            (self.visit)(range, escapes);
        }
    }

    fn range_of(&self, slice: &[u8]) -> Range<usize> {
        let start = slice.as_ptr().addr() - self.document.as_ptr().addr();
        start..start + slice.len()
    }
}

fn is_among(name: &[u8], names: &[&str]) -> bool {
    names.iter().any(|known| name.eq_ignore_ascii_case(known.as_bytes()))
}

fn is_shown(tag: &Tag, name: &[u8]) -> bool {
    if name.eq_ignore_ascii_case(b"content") {
        tag.attribute("http-equiv").is_none_or(|key| is_among(key, &["keywords", "description"]))
    } else if name.eq_ignore_ascii_case(b"value") {
        tag.is("input") && !tag.attribute("type").is_some_and(|kind| is_among(kind, &UNSEEN_INPUTS))
    } else {
        is_among(name, &ATTRIBUTES)
    }
}

fn is_pointer(name: &[u8]) -> bool {
    name.split(|&byte| byte == b':').any(|part| is_among(part, &POINTERS))
}

/// How far the XML tag goes that `markup` starts with. Only a value in quotes can hold a `>`.
fn tag_length(markup: &[u8]) -> Option<usize> {
    let mut quote = None;
    let ends = |&byte: &u8| {
        match (quote, byte) {
            (None, b'"' | b'\'') => quote = Some(byte),
            // No value holds a `<`, so a stray quote does not swallow the document.
            (Some(open), _) if byte == open || byte == b'<' => quote = None,
            _ => {}
        }
        quote.is_none() && byte == b'>'
    };
    markup.iter().position(ends).map(|at| at + 1)
}
