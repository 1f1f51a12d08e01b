//! Font encodings: glyph codes to Unicode in logical order. docs/fonts.md gives the method.

mod choice;
mod glyphs;
mod iscii;
mod layout;
mod score;
mod screen;
mod scripts;
mod syllable;
mod table;
#[cfg(test)]
mod tests;
mod weights;
mod words;
mod zawgyi;

use super::{Edit, Step, UNESCAPE};
use crate::{Charset, Decoded, Font, Kind};
use choice::choose;
use glyphs::Document;
use layout::{Layout, Shift};
use std::ops::Range;
use words::Words;

/// Whether a default scan should call [`propose`]: the page names a font that can be converted, or
/// looks like Zawgyi.
pub(crate) fn is_suspect(text: &str, font: Option<&Font>, kind: Kind) -> bool {
    has_prose(kind)
        && (font.is_some_and(|font| Layout::of(font.encoding).is_some())
            || zawgyi::is_suspect(text))
}

fn has_prose(kind: Kind) -> bool {
    matches!(kind, Kind::Html | Kind::Xml | Kind::Text)
}

/// The edits that convert a document's font-encoded text, and the encoding of most of that text.
/// `body` is what `charset` decoded to `text`, if it is at hand.
pub(crate) fn propose(
    text: &str,
    body: Option<&[u8]>,
    charset: Charset,
    kind: Kind,
) -> (Vec<Edit>, Option<Charset>) {
    if !has_prose(kind) {
        return (Vec::new(), None);
    }
    let document = Document::new(text, body, charset, kind);
    // The decoder has read a font's own encoding, but for references and ISCII's other scripts.
    let is_left = |layout: &&Layout| {
        layout.charset != charset || layout.is_iscii() || has_glyph_references(&document)
    };
    let mut named: Vec<Charset> = document.nodes.iter().filter_map(|node| node.font).collect();
    named.sort_unstable();
    named.dedup();
    let named: Vec<&Layout> = named.into_iter().filter_map(Layout::of).filter(is_left).collect();
    let mut unnamed = screen::candidates(&document);
    unnamed.retain(is_left);
    // Where no font is named, a decoder of ASCII letters has taken the English for its own too.
    if charset.is_font_scoped() && document.nodes.iter().all(|node| node.font != Some(charset)) {
        unnamed.extend(Layout::of(Charset::WINDOWS_1252));
    }
    if named.is_empty() && unnamed.is_empty() {
        return (Vec::new(), None);
    }

    let decoded = (charset != Charset::WINDOWS_1252).then(|| Layout::of(charset)).flatten();
    let mut proposal =
        Proposal { document: &document, decoded, edits: Vec::new(), counts: Vec::new() };
    Words::in_batches(&document, |words| proposal.add_batch(words, &named, &unnamed));
    let commonest = proposal.counts.iter().max_by_key(|count| count.1).map(|count| count.0);
    (
        proposal.edits,
        commonest.map(|found| if found == Charset::WINDOWS_1252 { charset } else { found }),
    )
}

/// Whether most of a body's non-ASCII bytes are glyph codes. Those can be valid UTF-8 by chance.
pub(crate) fn is_glyph_codes(body: &[u8], kind: Kind) -> bool {
    let Some(Decoded { text, .. }) = Charset::WINDOWS_1252.decode(body) else { return false };
    let non_ascii = |text: &str| text.chars().filter(|character| !character.is_ascii()).count();
    let edits = propose(&text, None, Charset::WINDOWS_1252, kind).0;
    2 * edits.into_iter().map(|edit| non_ascii(&text[edit.range])).sum::<usize>() > non_ascii(&text)
}

fn has_glyph_references(document: &Document) -> bool {
    let bytes = document.text.as_bytes();
    let mut references =
        memchr::memchr_iter(b'&', bytes).filter_map(|at| crate::markup::reference(&bytes[at..]));
    document.is_markup
        && references.any(|(character, _)| ('\u{A1}'..='\u{FF}').contains(&character))
}

struct Proposal<'a> {
    document: &'a Document<'a>,
    decoded: Option<&'a Layout>,
    edits: Vec<Edit>,
    /// The bytes that each encoding's edits replace.
    counts: Vec<(Charset, usize)>,
}

impl Proposal<'_> {
    fn add_batch(&mut self, words: &Words, named: &[&Layout], unnamed: &[&Layout]) {
        let mut is_taken = vec![false; words.list.len()];
        for layout in named {
            let is_in_font = |&index: &usize| words.list[index].font == Some(layout.charset);
            let in_font = Vec::from_iter((0..words.list.len()).filter(is_in_font));
            let chosen = choose(words, &in_font, layout, true, self.decoded).words;
            self.add_words(words, &chosen, layout);
            chosen.into_iter().for_each(|index| is_taken[index] = true);
        }
        // The best encoding takes its words, and the others try again on the rest.
        let mut rivals = unnamed.to_vec();
        loop {
            let rest = Vec::from_iter((0..words.list.len()).filter(|&index| !is_taken[index]));
            let mut choices: Vec<_> = (rivals.iter())
                .map(|&layout| (layout, choose(words, &rest, layout, false, self.decoded)))
                .filter(|(_, choice)| !choice.words.is_empty())
                .collect();
            choices.sort_by_key(|(_, choice)| -choice.gain);
            let Some(((layout, best), others)) = choices.split_first() else { return };
            self.add_words(words, &best.words, layout);
            best.words.iter().for_each(|&index| is_taken[index] = true);
            rivals = others.iter().map(|other| other.0).collect();
        }
    }

    fn add_words(&mut self, words: &Words, chosen: &[usize], layout: &Layout) {
        let (mut shift, first_edit) = (Shift::default(), self.edits.len());
        for &index in chosen {
            let parts = words.list[index].parts.clone();
            let convert = |parts: &Range<usize>, shift: &mut Shift| {
                let mut text = String::new();
                layout.convert(choice::glyphs(words, parts, layout), shift, &mut text);
                text
            };
            let mut shift_of_parts = shift;
            let mut texts = vec![convert(&parts, &mut shift)];
            if texts[0] == words.written(&parts) || opens_tag(&texts[0], words.written(&parts)) {
                continue;
            }
            // Where tags cut a syllable, the first part takes the whole word.
            if parts.len() > 1 {
                let each =
                    parts.clone().map(|part| convert(&(part..part + 1), &mut shift_of_parts));
                let each: Vec<String> = each.collect();
                if each.concat() == texts[0] {
                    texts = each;
                }
            }
            texts.resize(parts.len(), String::new());
            for (part, text) in words.parts[parts].iter().zip(texts) {
                self.add_edit(part.range.clone(), text, layout, first_edit);
            }
        }
    }

    /// Joins the edit to the last one from `first_edit` on, if only white space parts them.
    fn add_edit(&mut self, range: Range<usize>, text: String, layout: &Layout, first_edit: usize) {
        match self.counts.iter_mut().find(|count| count.0 == layout.charset) {
            Some(count) => count.1 += range.len(),
            None => self.counts.push((layout.charset, range.len())),
        }
        let Document { text: document, is_markup, .. } = *self.document;
        let has_references = is_markup && document[range.clone()].contains('&');
        let between = |edit: &Edit| &document[edit.range.end..range.start];
        let is_next =
            |edit: &&mut Edit| between(edit).bytes().all(|byte| byte.is_ascii_whitespace());
        match self.edits[first_edit..].last_mut().filter(is_next) {
            Some(edit) => {
                edit.text.extend([between(edit), &text]);
                edit.range.end = range.end;
            }
            None => {
                let verb = if layout.charset == Charset::WINDOWS_1252 { "decode" } else { "font" };
                let steps = vec![Step::from(format!("{verb}:{}", layout.charset))];
                self.edits.push(Edit { range, text, steps });
            }
        }
        if let Some(edit) =
            self.edits.last_mut().filter(|edit| has_references && edit.steps.len() == 1)
        {
            edit.steps.insert(0, UNESCAPE.into());
        }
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
