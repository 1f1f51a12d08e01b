//! A sample of a document's visible text, drawn without tokenizing it.
//!
//! One vector pass marks the bytes between `>` and `<` in each 64, and weighs how much like prose
//! they are. Only the few passages that are then drawn are read character by character.

use super::{element::Element, reference::Reference};
use crate::{
    Kind,
    markup::{comment_length, raw_text_length, until},
};
use fearless_simd::{Level, Simd, dispatch, prelude::*, u8x64};

const WIDTH: usize = 64;
/// The tests look this many bytes past a position.
const LOOKAHEAD: usize = 3;
/// Text is sought this far into a document. Pages open with up to a megabyte of styles and scripts.
const MOST_BYTES: usize = 2 << 20;
/// The pass ends at this weight, which some 16 KB of prose have.
const ENOUGH_WEIGHT: u32 = 1 << 20;
const MOST_PASSAGES: usize = 4096;
/// The passages drawn, at most.
const DRAWS: u32 = 64;

/// Up to 64 bytes of a document that hold some text.
#[derive(Clone, Copy)]
pub(super) struct Passage {
    start: u32,
    /// Its weight, and that of all before it.
    weight_so_far: u32,
    /// A bit for each byte that is text.
    text: u64,
}

pub(super) struct Passages<'a> {
    document: &'a str,
    is_markup: bool,
    all: Vec<Passage>,
}

impl<'a> Passages<'a> {
    pub fn of(document: &'a str, kind: Kind) -> Self {
        let document = &document[..document.floor_char_boundary(MOST_BYTES)];
        let all = dispatch!(Level::new(), simd => find(simd, document.as_bytes(), kind));
        Self { document, is_markup: matches!(kind, Kind::Html | Kind::Xml), all }
    }

    /// Distinct passages, each as likely as it is heavy. However few are taken, they are spread over
    /// the document: the middle comes first, then the quarters, and so on.
    pub fn sample(&self) -> impl Iterator<Item = Passage> {
        let total = self.all.last().map_or(0, |last| u64::from(last.weight_so_far));
        let mut drawn = [0u64; MOST_PASSAGES / 64];
        let draws = if total == 0 { 0 } else { DRAWS };
        (1..=draws).filter_map(move |draw| {
            let point = ((total * u64::from(draw.reverse_bits())) >> 32) as u32;
            let index = self.all.partition_point(|passage| passage.weight_so_far <= point);
            let (word, bit) = (&mut drawn[index / 64], 1 << (index % 64));
            (std::mem::replace(word, *word | bit) & bit == 0).then(|| self.all[index])
        })
    }

    /// Gives the characters of the words that start in a passage, with a space after each.
    #[inline]
    pub fn read(&self, passage: Passage, mut visit: impl FnMut(char)) {
        let mut text = passage.text;
        while text != 0 {
            let first = text.trailing_zeros();
            let length = (text >> first).trailing_ones();
            text &= text.wrapping_add(1 << first);
            let at = |bit: u32| (passage.start + bit) as usize;
            let start = if first == 0 { self.word_boundary(at(0)) } else { at(first) };
            let end = at(first + length);
            let end = if end == at(WIDTH as u32) { self.word_boundary(end) } else { end };
            let words = self.document.get(start..end).unwrap_or("").split_ascii_whitespace();
            for word in words.filter(|word| !is_address(word.as_bytes())) {
                self.read_word(word, &mut visit);
                visit(' ');
            }
        }
    }

    #[inline]
    fn read_word(&self, word: &str, visit: &mut impl FnMut(char)) {
        let mut characters = word.chars();
        while let Some(mut character) = characters.next() {
            // A feed escapes its references again.
            while character == '&'
                && self.is_markup
                && let Some(reference) = Reference::after_ampersand(characters.as_str().as_bytes())
            {
                character = reference.first;
                characters = characters.as_str()[reference.length..].chars();
            }
            visit(character);
        }
    }

    /// Where the word that goes through `at` ends, or a character of it if it runs on.
    fn word_boundary(&self, at: usize) -> usize {
        let (before, after) = self.document.as_bytes().split_at(at);
        let parts = |byte: u8| byte.is_ascii_whitespace() || matches!(byte, b'<' | b'>');
        if before.last().is_none_or(|&byte| parts(byte)) {
            return at;
        }
        let near = &after[..after.len().min(WIDTH)];
        match until(near, parts).0.len() {
            WIDTH => at + until(near, |byte| byte == b'&' || byte >= 0xC0).0.len(),
            length => at + length,
        }
    }
}

/// Whether a word is a URL, a file's name or an identifier, which belong to no language.
fn is_address(word: &[u8]) -> bool {
    let joins = |pair: &[u8]| {
        matches!(pair[0], b'.' | b'/' | b'@' | b'_' | b'=' | b'\\') && pair[1].is_ascii_lowercase()
    };
    word.is_ascii() && word.windows(2).any(joins)
}

#[inline(always)]
fn find<S: Simd>(simd: S, bytes: &[u8], kind: Kind) -> Vec<Passage> {
    let mut passages = Vec::with_capacity((bytes.len() / WIDTH + 1).min(MOST_PASSAGES));
    let (mut start, mut weight_so_far, mut is_in_text) = (0, 0, true);
    while start < bytes.len() && weight_so_far < ENOUGH_WEIGHT && passages.len() < MOST_PASSAGES {
        let rest = &bytes[start..];
        let mut padded;
        let window: &[u8; WIDTH + LOOKAHEAD] = match rest.first_chunk() {
            Some(window) => window,
            None => {
                padded = [0; _];
                padded[..rest.len()].copy_from_slice(rest);
                &padded
            }
        };
        let bits = Bits::of(simd, window, kind);
        let (mut length, mut hidden, mut openings) = (rest.len().min(WIDTH), 0, bits.openings);
        while openings != 0 && hidden == 0 {
            let at = openings.trailing_zeros() as usize;
            hidden = hidden_length(&rest[at..]);
            length = if hidden > 0 { at } else { length };
            openings &= openings - 1;
        }
        // An addition carries each start of text along, up to the next tag.
        let starts = (bits.text_starts | u64::from(is_in_text)) & bits.not_tags;
        let text = ((starts.wrapping_add(bits.not_tags) ^ bits.not_tags) | starts) & bits.not_tags;
        is_in_text = hidden > 0 || text >> (WIDTH - 1) != 0;
        let text = text & !u64::MAX.unbounded_shl(length as u32);
        if let weight @ 1.. = bits.weight(text) {
            weight_so_far += weight;
            passages.push(Passage { start: start as u32, weight_so_far, text });
        }
        start += length + hidden;
    }
    passages
}

/// A bit for each of 64 bytes.
struct Bits {
    /// Clear where a tag starts.
    not_tags: u64,
    text_starts: u64,
    /// Tags that may start a comment, or an element whose text is not shown.
    openings: u64,
    letters: u64,
    non_ascii: u64,
    /// Letters before a space, and numeric references, which hold a letter each.
    word_ends: u64,
}

impl Bits {
    #[inline(always)]
    fn of<S: Simd>(simd: S, window: &[u8; WIDTH + LOOKAHEAD], kind: Kind) -> Self {
        macro_rules! lanes {
            ($($at:expr),*) => { [$(u8x64::from_slice(simd, &window[$at..$at + WIDTH])),*] };
        }
        let [a, b, c, d] = lanes![0, 1, 2, 3];
        let letters = ((a | 0x20) - b'a').simd_lt(26) | a.simd_ge(0x80);
        let word_ends = (letters & b.simd_eq(b' ')) | (a.simd_eq(b'&') & b.simd_eq(b'#'));
        let (mut tags, mut text_starts) = (a.simd_eq(b'<'), a.simd_eq(b'>'));
        // <!-, <script, <style, <noscript, <noframes, <iframe and <template, and few others.
        let (second, third) = (c | 0x20, d | 0x20);
        let openings = tags
            & (c.simd_eq(b'-')
                | third.simd_eq(b'r')
                | third.simd_eq(b'y')
                | third.simd_eq(b'm')
                | ((b | 0x20).simd_eq(b'n') & second.simd_eq(b'o')));
        if kind == Kind::Xml {
            // Feeds carry HTML, escaped or in CDATA sections.
            let escaped = a.simd_eq(b'&') & c.simd_eq(b't') & d.simd_eq(b';');
            tags |= escaped & b.simd_eq(b'l');
            text_starts |= (escaped & b.simd_eq(b'g')) | a.simd_eq(b'[');
        }
        let markup = if matches!(kind, Kind::Html | Kind::Xml) { u64::MAX } else { 0 };
        Self {
            not_tags: !(tags.to_bitmask() & markup),
            text_starts: text_starts.to_bitmask(),
            openings: openings.to_bitmask() & markup,
            letters: letters.to_bitmask(),
            non_ascii: a.simd_ge(0x80).to_bitmask(),
            word_ends: word_ends.to_bitmask(),
        }
    }

    /// The factors make 64 bytes of prose score about 60 in any script, and the square makes them
    /// outweigh some 80 menu entries of two words.
    #[inline(always)]
    fn weight(&self, text: u64) -> u32 {
        let count = |bits: u64| (bits & text).count_ones();
        let score = 6 * count(self.word_ends) + 3 * count(self.non_ascii) / 4;
        score * score + count(self.letters)
    }
}

/// The length of the comment or unrendered element that `bytes` start with, or 0.
fn hidden_length(bytes: &[u8]) -> usize {
    if bytes.starts_with(b"<!--") {
        return comment_length(bytes).unwrap_or(bytes.len());
    }
    let name = until(&bytes[1..], |byte| !byte.is_ascii_alphanumeric() && byte != b'-').0;
    if !matches!(Element::named(name), Element::Unrendered | Element::Template) {
        return 0;
    }
    match (memchr::memchr(b'>', bytes), str::from_utf8(name)) {
        (Some(end), _) if bytes[end - 1] == b'/' => end + 1,
        (Some(end), Ok(name)) => {
            let name = if name.eq_ignore_ascii_case("script") { "script" } else { name };
            end + raw_text_length(&bytes[end..], name)
        }
        _ => bytes.len(),
    }
}
