//! A document's fields, each with its glyph codes.

use super::{
    fields::{Fence, Field, Format},
    glyphs::{Escapes, Source},
};
use crate::{Charset, Kind, encoding::faces};

pub(super) struct Document<'a> {
    pub text: &'a str,
    pub kind: Kind,
    pub fields: Vec<Field>,
    escapes: Escapes,
    /// The stored body and its own fields, which match `fields` one for one.
    stored: Option<(&'a [u8], Vec<Field>)>,
}

/// Whether a body's bytes are better glyph codes than the text that `charset` made of them.
pub(super) fn is_legacy(charset: Charset) -> bool {
    !matches!(charset, Charset::UTF_8 | Charset::US_ASCII | Charset::WINDOWS_1252)
        && !charset.is_wide()
        && !charset.is_ebcdic()
}

impl<'a> Document<'a> {
    pub fn new(text: &'a str, body: Option<&'a [u8]>, charset: Charset, kind: Kind) -> Self {
        let (bytes, format) = (text.as_bytes(), Format::of(text.as_bytes(), kind));
        let escapes = format.escapes(bytes);
        let names_font = matches!(kind, Kind::Html | Kind::Xml) && faces::find(bytes).is_some();
        let body = body
            .filter(|body| is_legacy(charset) && (!body.is_ascii() || charset.is_font_scoped()))
            .map(|body| charset.without_bom(body));
        // Decoding by a legacy encoding can lose bytes, and with them a string's or cell's end. It
        // keeps tags and white space.
        let in_format = |format: Format| {
            let fields = format.fields(bytes, escapes, names_font);
            let stored = (body.map(|body| (body, format.fields(body, escapes, false))))
                .filter(|stored| stored.1.len() == fields.len());
            Self { text, kind, fields, escapes, stored }
        };
        match in_format(format) {
            Self { stored: None, .. } if body.is_some() && kind == Kind::Text => {
                in_format(Format::Whole)
            }
            document => document,
        }
    }

    pub fn source(&self, field: usize) -> Source<'a> {
        match &self.stored {
            Some((body, fields)) => Source::Bytes(&body[fields[field].range.clone()]),
            None => Source::Text(&self.text[self.fields[field].range.clone()]),
        }
    }

    pub fn escapes(&self, field: usize) -> Escapes {
        Escapes { doubled_quotes: self.fields[field].fence == Fence::QuotedCell, ..self.escapes }
    }
}
