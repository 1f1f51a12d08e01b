//! From a document back to the glyph codes that its font was given.
//!
//! A glyph code is held as the character with that number, U+0000 to U+00FF. A character that no
//! code page of the time had stays as it is.

use crate::{
    Charset, Kind,
    encoding::{
        faces,
        font_scope::{TextNode, text_nodes},
    },
    markup,
};

/// The character that windows-1252 shows for a glyph code.
pub(super) fn shown(glyph: char) -> char {
    match glyph {
        '\u{80}'..='\u{9F}' => {
            Charset::WINDOWS_1252.single_bytes().map_or(glyph, |map| map[glyph as usize])
        }
        _ => glyph,
    }
}

/// The glyph code that was shown as this character.
#[inline]
pub(super) fn code_of(character: char) -> char {
    match character {
        // NFKC, and PDF readers, make these of the micro sign and the middle dot.
        'μ' => 'µ',
        '∙' => '·',
        'Œ' | 'œ' | 'Š' | 'š' | 'Ÿ' | 'Ž' | 'ž' | 'ƒ' | 'ˆ' | '˜' | '–'..='›' | '€' | '™' =>
        {
            let map = Charset::WINDOWS_1252.single_bytes();
            let at = map.and_then(|map| map[0x80..0xA0].iter().position(|&own| own == character));
            at.map_or(character, |at| char::from(0x80 + at as u8))
        }
        // Word's codes for a symbol font, and x-user-defined.
        '\u{F021}'..='\u{F0FF}' | '\u{F780}'..='\u{F7FF}' => char::from(character as u8),
        _ => character,
    }
}

/// A piece of a document that holds glyph codes.
#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    /// As it was stored, before some encoding was chosen for it.
    Bytes(&'a [u8]),
    Text(&'a str),
}

impl<'a> Source<'a> {
    pub fn bytes(self) -> &'a [u8] {
        match self {
            Self::Bytes(bytes) => bytes,
            Self::Text(text) => text.as_bytes(),
        }
    }

    /// The range must start and end beside ASCII.
    pub fn slice(self, range: std::ops::Range<usize>) -> Self {
        match self {
            Self::Bytes(bytes) => Self::Bytes(&bytes[range]),
            Self::Text(text) => Self::Text(&text[range]),
        }
    }

    /// Gives each character, or each byte as a character, with references resolved.
    #[inline]
    pub fn for_each(self, has_references: bool, mut take: impl FnMut(char)) {
        let (bytes, mut at) = (self.bytes(), 0);
        while let Some(&byte) = bytes.get(at) {
            let (character, length) = match self {
                _ if byte == b'&' && has_references => {
                    markup::reference(&bytes[at..]).unwrap_or(('&', 1))
                }
                Self::Text(text) if !byte.is_ascii() => {
                    let character = text[at..].chars().next().unwrap_or_default();
                    (character, character.len_utf8())
                }
                _ => (byte.into(), 1),
            };
            take(character);
            at += length;
        }
    }
}

/// A document's text nodes, each with its glyph codes.
pub(super) struct Document<'a> {
    pub text: &'a str,
    pub is_markup: bool,
    pub nodes: Vec<TextNode>,
    /// The stored body and its own nodes, which match `nodes` one for one.
    stored: Option<(&'a [u8], Vec<TextNode>)>,
}

impl<'a> Document<'a> {
    pub fn new(text: &'a str, body: Option<&'a [u8]>, charset: Charset, kind: Kind) -> Self {
        let is_markup = kind != Kind::Text;
        let nodes_of = |bytes: &[u8], seeks_fonts: bool| match is_markup {
            true => text_nodes(bytes, seeks_fonts),
            false => vec![TextNode {
                range: 0..bytes.len(),
                font: None,
                is_joined: false,
                is_title: false,
            }],
        };
        let names_font = is_markup && faces::find(text.as_bytes()).is_some();
        let nodes = nodes_of(text.as_bytes(), names_font);
        // Decoding by a legacy encoding can lose bytes, but it keeps tags and white space.
        let is_legacy =
            !matches!(charset, Charset::UTF_8 | Charset::US_ASCII | Charset::WINDOWS_1252)
                && !charset.is_wide()
                && !charset.is_ebcdic();
        let stored = body
            .filter(|body| is_legacy && (!body.is_ascii() || charset.is_font_scoped()))
            .map(|body| charset.without_bom(body))
            .map(|body| (body, nodes_of(body, false)))
            .filter(|stored| stored.1.len() == nodes.len());
        Self { text, is_markup, nodes, stored }
    }

    pub fn source(&self, node: usize) -> Source<'a> {
        match &self.stored {
            Some((body, nodes)) => Source::Bytes(&body[nodes[node].range.clone()]),
            None => Source::Text(&self.text[self.nodes[node].range.clone()]),
        }
    }
}
