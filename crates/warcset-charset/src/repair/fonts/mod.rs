//! Font encodings: glyph codes to Unicode in logical order. docs/fonts.md gives the method.

mod choice;
mod document;
mod edits;
mod fields;
mod glance;
mod glyphs;
mod iscii;
mod lanes;
mod layout;
mod lexicon;
mod literal;
mod proof;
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

use super::Edit;
use crate::{Charset, Decoded, Font, Kind, model::NAT};
use choice::{Choice, Prior, Weighed};
use document::Document;
use edits::Edits;
use layout::{Found, Layout};
use proof::Proof;
use weights::Weight;
use words::Words;

/// What converts a document's font-encoded text.
#[derive(Default)]
pub(crate) struct Conversion {
    pub edits: Vec<Edit>,
    /// The encoding of most of that text.
    pub encoding: Option<Charset>,
    /// The probability that the edits make the text better.
    pub confidence: f32,
}

/// Whether a default scan should call [`propose`]: the page names a font that can be converted, or
/// looks like Zawgyi.
pub(crate) fn is_suspect(text: &str, font: Option<&Font>, kind: Kind) -> bool {
    has_prose(kind)
        && (font.is_some_and(|font| Layout::of(font.encoding).is_some())
            || zawgyi::is_suspect(text))
}

/// Whether a default scan should call [`propose`] though no font is named: a bounded sample has real
/// words in some encoding. `whole` is `body` as `charset` decodes it.
pub(crate) fn may_be_unnamed(body: &[u8], whole: &[u8], charset: Charset, kind: Kind) -> bool {
    has_prose(kind) && glance::has_glyphs(body, whole, charset, kind)
}

fn has_prose(kind: Kind) -> bool {
    !matches!(kind, Kind::Css | Kind::Binary)
}

/// `body` is what `charset` decoded to `text`, if it is at hand.
pub(crate) fn propose(text: &str, body: Option<&[u8]>, charset: Charset, kind: Kind) -> Conversion {
    if !has_prose(kind) {
        return Conversion::default();
    }
    let document = Document::new(text, body, charset, kind);
    // The decoder has read a font's own encoding, but for references and ISCII's other scripts.
    let is_left = |layout: &&Layout| {
        layout.charset != charset || layout.is_iscii() || has_glyph_references(&document)
    };
    let mut named: Vec<Charset> = document.fields.iter().filter_map(|field| field.font).collect();
    named.sort_unstable();
    named.dedup();
    let named: Vec<&Layout> = named.into_iter().filter_map(Layout::of).filter(is_left).collect();
    let mut unnamed = screen::candidates(&document);
    unnamed.retain(is_left);
    // Where no font is named, a decoder of ASCII letters has taken the English for its own too.
    if charset.is_font_scoped() && document.fields.iter().all(|field| field.font != Some(charset)) {
        unnamed.extend(Layout::of(Charset::WINDOWS_1252));
    }
    if named.is_empty() && unnamed.is_empty() {
        return Conversion::default();
    }

    let mut proposal = Proposal {
        decoded: (charset != Charset::WINDOWS_1252).then(|| Layout::of(charset)).flatten(),
        edits: Edits::new(&document),
        unnamed: unnamed.into_iter().map(|layout| (layout, Proof::default())).collect(),
        shares: Vec::new(),
    };
    Words::in_batches(&document, |words| proposal.add_batch(words, &named));
    let Proposal { edits, shares, .. } = proposal;
    let commonest = shares.iter().max_by_key(|share| share.bytes).map(|share| share.encoding);
    let chance = |odds: f32| 1.0 / (1.0 + (-odds.min(Weight::SurestOdds.value())).exp());
    let right: f32 = shares.iter().map(|share| share.bytes as f32 * chance(share.odds)).sum();
    Conversion {
        edits: edits.finish(),
        encoding: commonest
            .map(|found| if found == Charset::WINDOWS_1252 { charset } else { found }),
        confidence: right / shares.iter().map(|share| share.bytes).sum::<usize>().max(1) as f32,
    }
}

/// Whether most of a body's non-ASCII bytes are glyph codes. Those can be valid UTF-8 by chance.
pub(crate) fn is_glyph_codes(body: &[u8], kind: Kind) -> bool {
    let Some(Decoded { text, .. }) = Charset::WINDOWS_1252.decode(body) else { return false };
    let non_ascii = |text: &str| text.chars().filter(|character| !character.is_ascii()).count();
    let edits = propose(&text, None, Charset::WINDOWS_1252, kind).edits;
    2 * edits.into_iter().map(|edit| non_ascii(&text[edit.range])).sum::<usize>() > non_ascii(&text)
}

fn has_glyph_references(document: &Document) -> bool {
    let bytes = document.text.as_bytes();
    let mut references =
        memchr::memchr_iter(b'&', bytes).filter_map(|at| crate::markup::reference(&bytes[at..]));
    matches!(document.kind, Kind::Html | Kind::Xml)
        && references.any(|(character, _)| ('\u{A1}'..='\u{FF}').contains(&character))
}

struct Proposal<'a> {
    /// The layout whose decoder gave the document's text.
    decoded: Option<&'static Layout>,
    edits: Edits<'a>,
    unnamed: Vec<(&'static Layout, Proof)>,
    shares: Vec<Share>,
}

/// The bytes that one encoding's edits replace, and the log odds that they are right.
struct Share {
    encoding: Charset,
    bytes: usize,
    odds: f32,
}

impl Proposal<'_> {
    fn add_batch(&mut self, words: &Words, named: &[&Layout]) {
        let mut is_taken = vec![false; words.list.len()];
        for layout in named {
            let is_in_font = |&index: &usize| words.list[index].font == Some(layout.charset);
            let in_font = (0..words.list.len()).filter(is_in_font);
            let weighed = choice::weigh(words, in_font, layout, self.decoded);
            let (chosen, odds) = if layout.found == Found::Literal {
                (literal::choose(words, &weighed, layout), Weight::OddsOfSigns.value())
            } else {
                let choice = choice::choose(words, &weighed, Prior::Named);
                let odds = odds_under_name(&choice);
                (choice.words, odds)
            };
            self.take(words, &chosen, layout, odds, &mut is_taken);
        }
        // The best encoding takes its words, and the others try again on the rest.
        let mut rivals = Vec::from_iter(0..self.unnamed.len());
        while !rivals.is_empty() {
            let mut tried = Vec::from_iter(rivals.drain(..).map(|rival| {
                let (layout, mut proof) = self.unnamed[rival].clone();
                let rest = (0..words.list.len()).filter(|&index| !is_taken[index]);
                let weighed = choice::weigh(words, rest, layout, self.decoded);
                let choice = proof.choose(words, weighed, layout);
                let is_decoded = layout.charset == Charset::WINDOWS_1252
                    || self.decoded.is_some_and(|decoded| decoded.charset == layout.charset);
                let odds =
                    if is_decoded { Some(odds_under_name(&choice)) } else { proof.odds(layout) };
                (rival, proof, odds.filter(|_| !choice.words.is_empty()), choice)
            }));
            tried.sort_by_key(|(_, _, odds, choice)| (odds.is_none(), -choice.gain));
            for (place, (rival, proof, odds, choice)) in tried.into_iter().enumerate() {
                match odds {
                    Some(_) if place > 0 => rivals.push(rival),
                    Some(odds) => {
                        self.unnamed[rival].1 = proof;
                        self.take(words, &choice.words, self.unnamed[rival].0, odds, &mut is_taken);
                    }
                    None => self.unnamed[rival].1 = proof,
                }
            }
        }
    }

    fn take(
        &mut self,
        words: &Words,
        chosen: &[Weighed],
        layout: &Layout,
        odds: f32,
        is_taken: &mut [bool],
    ) {
        chosen.iter().for_each(|word| is_taken[word.index] = true);
        let (encoding, bytes) = (layout.charset, self.edits.add(words, chosen, layout));
        match self.shares.iter_mut().find(|share| share.encoding == encoding) {
            Some(share) => (share.bytes, share.odds) = (share.bytes + bytes, share.odds.max(odds)),
            None if bytes > 0 => self.shares.push(Share { encoding, bytes, odds }),
            None => {}
        }
    }
}

fn odds_under_name(choice: &Choice) -> f32 {
    Weight::OddsOfName.value() + Weight::OddsPerNatOfGain.value() * choice.gain as f32 / NAT as f32
}
