//! A document's words, each as it is written and as glyph codes.

use super::{
    document::Document,
    glyphs::{Source, code_of},
};
use crate::Charset;
use std::ops::Range;

/// Words are judged this many at a time, which bounds the memory.
const BATCH: usize = 8192;

/// What comes before a word. Text seldom changes its font without a break.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gap {
    Space,
    Line,
    /// The start of a field, or an empty line.
    Break,
}

/// As much of a word as one field holds.
pub(super) struct Part {
    pub field: usize,
    /// In the document.
    pub range: Range<usize>,
    glyphs: Range<usize>,
    written: Range<usize>,
}

pub(super) struct Word {
    pub parts: Range<usize>,
    pub font: Option<Charset>,
    pub slot: u64,
    pub gap: Gap,
    /// Whether no other word stands before it in its paragraph or cell.
    pub starts_block: bool,
    /// Whether it has a letter that is no glyph code.
    pub is_unicode: bool,
}

#[derive(Default)]
pub(super) struct Words {
    pub list: Vec<Word>,
    pub parts: Vec<Part>,
    glyphs: String,
    written: String,
}

impl Words {
    /// Calls `take` with one batch of words after another.
    pub fn in_batches(document: &Document, mut take: impl FnMut(&Self)) {
        let mut words = Self::default();
        // Whether the last field ended inside a word.
        let (mut is_open, mut starts_block) = (false, true);
        for (index, field) in document.fields.iter().enumerate() {
            let text = &document.text[field.range.clone()];
            let split = |bytes| split(bytes, document.escapes(index).backslashes);
            let mut source = document.source(index);
            if matches!(source, Source::Bytes(bytes) if split(bytes).count() != split(text.as_bytes()).count())
            {
                source = Source::Text(text);
            }
            let mut end = 0;
            starts_block |= !field.is_joined;
            for (range, in_source) in split(text.as_bytes()).zip(split(source.bytes())) {
                let goes_on = range.start == 0
                    && is_open
                    && field.is_joined
                    && words.list.last().is_some_and(|word| word.font == field.font);
                if !goes_on {
                    if words.list.len() == BATCH {
                        take(&std::mem::take(&mut words));
                    }
                    let gap = match text[end..range.start].matches(['\n', '\\']).count() {
                        _ if end == 0 => Gap::Break,
                        0 => Gap::Space,
                        1 => Gap::Line,
                        _ => Gap::Break,
                    };
                    let (parts, font, slot) =
                        (words.parts.len()..words.parts.len(), field.font, field.slot);
                    words.list.push(Word {
                        parts,
                        font,
                        slot,
                        gap,
                        starts_block,
                        is_unicode: false,
                    });
                }
                end = range.end;
                let range = field.range.start + range.start..field.range.start + range.end;
                let start = words.written.len();
                words.add_part(document, index, range, source.slice(in_source));
                starts_block &= words.written[start..].trim().is_empty();
            }
            is_open = end > 0 && end == text.len();
        }
        take(&words);
    }

    fn add_part(&mut self, document: &Document, field: usize, range: Range<usize>, source: Source) {
        let (glyphs, written) = (self.glyphs.len(), self.written.len());
        let escapes = document.escapes(field);
        self.glyphs.extend(source.characters(escapes).map(code_of));
        self.written.extend(Source::Text(&document.text[range.clone()]).characters(escapes));
        if let Some(word) = self.list.last_mut() {
            word.parts.end += 1;
            word.is_unicode |= self.glyphs[glyphs..].contains(|c: char| {
                c > '\u{FF}' && (c.is_alphanumeric() || ('\u{300}'..'\u{2000}').contains(&c))
                    || c == char::REPLACEMENT_CHARACTER && escapes.backslashes
            });
        }
        let (glyphs, written) = (glyphs..self.glyphs.len(), written..self.written.len());
        self.parts.push(Part { field, range, glyphs, written });
    }

    /// The glyph codes of some consecutive parts.
    pub fn glyphs(&self, parts: &Range<usize>) -> &str {
        &self.glyphs[self.parts[parts.start].glyphs.start..self.parts[parts.end - 1].glyphs.end]
    }

    /// Their text, with references resolved.
    pub fn written(&self, parts: &Range<usize>) -> &str {
        &self.written[self.parts[parts.start].written.start..self.parts[parts.end - 1].written.end]
    }
}

/// The ranges between ASCII white space, which with `has_backslashes` may be escaped.
fn split(bytes: &[u8], has_backslashes: bool) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    // Whether white space stands at a place, and how far the next place is.
    let step = move |at: usize| match bytes[at..] {
        [b'\\', next, ..] if has_backslashes && next.is_ascii_graphic() => {
            Some((b"nrt".contains(&next), 2))
        }
        [byte, ..] => Some((byte.is_ascii_whitespace(), 1)),
        [] => None,
    };
    std::iter::from_fn(move || {
        while let (true, length) = step(at)? {
            at += length;
        }
        let start = at;
        while let Some((false, length)) = step(at) {
            at += length;
        }
        Some(start..at)
    })
}
