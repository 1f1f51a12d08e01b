//! From chosen words to edits that leave a document's format as it was.

use super::{
    super::{Edit, Step, UNESCAPE},
    choice::{self, Weighed},
    document::Document,
    fields::Fence,
    layout::{Layout, Shift},
    words::{Part, Words},
};
use crate::{Charset, Kind};
use std::ops::Range;

pub(super) struct Edits<'a> {
    document: &'a Document<'a>,
    /// Each with its field.
    list: Vec<(usize, Edit)>,
}

impl<'a> Edits<'a> {
    pub fn new(document: &'a Document<'a>) -> Self {
        Self { document, list: Vec::new() }
    }

    /// Converts the words, and gives the number of bytes that this replaces.
    pub fn add(&mut self, words: &Words, chosen: &[Weighed], layout: &Layout) -> usize {
        let (first_edit, mut replaced) = (self.list.len(), 0);
        for Weighed { index, converted, .. } in chosen {
            let parts = words.list[*index].parts.clone();
            let convert = |parts: &Range<usize>, shift: &mut Shift| {
                let mut text = String::new();
                layout.convert(choice::glyphs(words, parts, layout), shift, &mut text);
                text
            };
            let (written, mut shift) = (words.written(&parts), converted.shift);
            let mut texts = vec![convert(&parts, &mut shift.clone())];
            // A sign that would be a mark with no letter was typed in another font.
            let is_sign = converted.faults > 0 && written.bytes().all(|b| b.is_ascii_punctuation());
            if is_sign || texts[0] == written || opens_tag(&texts[0], written) {
                continue;
            }
            // Where tags cut a syllable, the first part takes the whole word.
            if parts.len() > 1 {
                let each = parts.clone().map(|part| convert(&(part..part + 1), &mut shift));
                let each: Vec<String> = each.collect();
                if each.concat() == texts[0] {
                    texts = each;
                }
            }
            texts.resize(parts.len(), String::new());
            for (part, text) in words.parts[parts].iter().zip(texts) {
                replaced += part.range.len();
                self.push(part, &self.escaped(part, &text), layout, first_edit);
            }
        }
        replaced
    }

    /// `text` as its field must write it. Markup is escaped where edits are applied.
    fn escaped(&self, part: &Part, text: &str) -> String {
        let Document { text: document, kind, fields, .. } = self.document;
        let (old, fence) = (&document[part.range.clone()], fields[part.field].fence);
        let escapes = self.document.escapes(part.field);
        let mut escaped = String::with_capacity(text.len());
        for character in text.chars() {
            let was_backslashed = || escapes.backslashes && old.contains(&format!("\\{character}"));
            let has_references = escapes.references && !matches!(kind, Kind::Html | Kind::Xml);
            match character {
                '&' if has_references => escaped.push_str("&amp;"),
                '<' if has_references => escaped.push_str("&lt;"),
                '"' if fence == Fence::Attribute => escaped.push('”'),
                '"' if fence == Fence::QuotedCell => escaped.push_str("\"\""),
                '"' | '\'' | '\\'
                    if fence == Fence::String(character as u8) || was_backslashed() =>
                {
                    escaped.extend(['\\', character]);
                }
                '\0'..' ' if escapes.backslashes => {
                    escaped.push_str(&format!("\\u{:04x}", u32::from(character)));
                }
                _ => escaped.push(character),
            }
        }
        escaped
    }

    /// Joins the edit to the last one from `first_edit` on, if only white space parts them.
    fn push(&mut self, part: &Part, text: &str, layout: &Layout, first_edit: usize) {
        let (document, range) = (self.document.text, part.range.clone());
        let has_references =
            self.document.escapes(part.field).references && document[range.clone()].contains('&');
        let between = |edit: &Edit| &document[edit.range.end..range.start];
        match self.list[first_edit..].last_mut() {
            Some((field, edit))
                if *field == part.field && between(edit).trim_ascii().is_empty() =>
            {
                edit.text.extend([between(edit), text]);
                edit.range.end = range.end;
            }
            _ => {
                let verb = if layout.charset == Charset::WINDOWS_1252 { "decode" } else { "font" };
                let steps = vec![Step::from(format!("{verb}:{}", layout.charset))];
                self.list.push((part.field, Edit { range, text: text.into(), steps }));
            }
        }
        if let Some((_, edit)) = self.list.last_mut()
            && has_references
            && edit.steps.len() == 1
        {
            edit.steps.insert(0, UNESCAPE.into());
        }
    }

    /// The edits in order. A cell that has gained its table's delimiter gets quotes.
    pub fn finish(mut self) -> Vec<Edit> {
        self.list.sort_by_key(|(_, edit)| edit.range.start);
        let mut edits = Vec::with_capacity(self.list.len());
        for of_field in self.list.chunk_by(|one, other| one.0 == other.0) {
            let field = &self.document.fields[of_field[0].0];
            let own = of_field.iter().map(|(_, edit)| edit);
            let has = |sign: u8| own.clone().any(|edit| edit.text.as_bytes().contains(&sign));
            if !matches!(field.fence, Fence::BareCell(delimiter) if has(delimiter)) {
                edits.extend(own.cloned());
                continue;
            }
            let (mut cell, mut done) = (String::new(), field.range.start);
            for edit in own {
                cell.extend([&self.document.text[done..edit.range.start], &edit.text]);
                done = edit.range.end;
            }
            cell.push_str(&self.document.text[done..field.range.end]);
            let text = format!("\"{}\"", cell.replace('"', "\"\""));
            edits.push(Edit { range: field.range.clone(), text, ..of_field[0].1.clone() });
        }
        edits
    }
}

/// Whether a conversion, by dropping glyphs, made what HTML would read as the start of a tag.
fn opens_tag(converted: &str, written: &str) -> bool {
    let count = |text: &str| {
        let opens = |pair: &&[u8]| {
            pair[0] == b'<' && (pair[1].is_ascii_alphabetic() || b"/!?".contains(&pair[1]))
        };
        text.as_bytes().windows(2).filter(opens).count()
    };
    count(converted) > count(written)
}
