//! A document's words, each as it is written and as glyph codes.

use super::glyphs::{Document, Source, code_of};
use crate::Charset;
use std::ops::Range;

/// Words are judged this many at a time, which bounds the memory.
const BATCH: usize = 8192;

/// What comes before a word. Text seldom changes its font without a break.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gap {
    Space,
    Line,
    /// A tag, or an empty line.
    Break,
}

/// As much of a word as one text node holds.
pub(super) struct Part {
    /// In the document.
    pub range: Range<usize>,
    glyphs: Range<usize>,
    written: Range<usize>,
}

pub(super) struct Word {
    pub parts: Range<usize>,
    pub font: Option<Charset>,
    pub gap: Gap,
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
        // Whether the last node ended inside a word.
        let mut is_open = false;
        for (index, node) in document.nodes.iter().enumerate() {
            let text = &document.text[node.range.clone()];
            let mut source = document.source(index);
            if matches!(source, Source::Bytes(bytes) if split(bytes).count() != split(text.as_bytes()).count())
            {
                source = Source::Text(text);
            }
            let mut end = 0;
            for (range, in_source) in split(text.as_bytes()).zip(split(source.bytes())) {
                let goes_on = range.start == 0
                    && is_open
                    && node.is_joined
                    && words.list.last().is_some_and(|word| word.font == node.font);
                if !goes_on {
                    if words.list.len() == BATCH {
                        take(&std::mem::take(&mut words));
                    }
                    let gap = match text[end..range.start].matches('\n').count() {
                        _ if end == 0 => Gap::Break,
                        0 => Gap::Space,
                        1 => Gap::Line,
                        _ => Gap::Break,
                    };
                    let parts = words.parts.len()..words.parts.len();
                    words.list.push(Word { parts, font: node.font, gap, is_unicode: false });
                }
                end = range.end;
                let range = node.range.start + range.start..node.range.start + range.end;
                words.add_part(document, range, source.slice(in_source));
            }
            is_open = end > 0 && end == text.len();
        }
        take(&words);
    }

    fn add_part(&mut self, document: &Document, range: Range<usize>, source: Source) {
        let (glyphs, written) = (self.glyphs.len(), self.written.len());
        source.for_each(document.is_markup, |character| self.glyphs.push(code_of(character)));
        let text = Source::Text(&document.text[range.clone()]);
        text.for_each(document.is_markup, |character| self.written.push(character));
        if let Some(word) = self.list.last_mut() {
            word.parts.end += 1;
            word.is_unicode |= self.glyphs[glyphs..].contains(|c: char| {
                c > '\u{FF}' && (c.is_alphanumeric() || ('\u{300}'..'\u{2000}').contains(&c))
            });
        }
        let (glyphs, written) = (glyphs..self.glyphs.len(), written..self.written.len());
        self.parts.push(Part { range, glyphs, written });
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

/// The ranges between ASCII white space.
fn split(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(|byte| !byte.is_ascii_whitespace())?;
        let length = bytes[start..].iter().position(u8::is_ascii_whitespace);
        at = length.map_or(bytes.len(), |length| start + length);
        Some(start..at)
    })
}
