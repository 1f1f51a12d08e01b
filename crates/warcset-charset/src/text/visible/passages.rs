//! A sample of a document's visible text, drawn without tokenizing it.
//!
//! Blocks of 64 bytes from all over the document are weighed by how much prose they hold, until
//! there is enough. Only the few that are then drawn are read character by character.

use super::blocks::{WIDTH, shown_ranges, weigh};
use crate::{Kind, bytes::search::until, markup::reference::Reference};
use fearless_simd::{Level, Simd, dispatch};
use std::ops::Range;

// These bound the work. They were set by judgement, and checked on real pages.
/// Text is sought this far into a document. Pages open with up to a megabyte of styles and scripts.
const MOST_BYTES: usize = 2 << 20;
/// So much markup, besides comments and scripts, is tried first. It will do if it has some prose.
const FIRST_MARKUP: usize = 64 << 10;
/// Each round weighs at most this many evenly spaced blocks, and the next those between them.
const BLOCKS_PER_ROUND: usize = 32;
const MOST_ROUNDS: usize = 64;
const MOST_PASSAGES: usize = BLOCKS_PER_ROUND * MOST_ROUNDS;
/// The first round is the last if it finds this weight, which about eight lines of prose have. Half
/// of it ends the second round, and so on, as a page of menus has no more to give.
const ENOUGH_WEIGHT: u32 = 28_000;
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
        let (bytes, is_markup) = (document.as_bytes(), matches!(kind, Kind::Html | Kind::Xml));
        let within = |most| {
            let whole = || Vec::from_iter(Some(0..bytes.len()));
            let ranges = if is_markup { shown_ranges(bytes, most) } else { whole() };
            let is_whole = ranges.last().is_none_or(|last| last.end == bytes.len());
            (dispatch!(Level::new(), simd => find(simd, bytes, &ranges, kind)), is_whole)
        };
        let all = match within(FIRST_MARKUP) {
            (all, is_whole) if is_whole || total_weight(&all) >= ENOUGH_WEIGHT / 4 => all,
            _ => within(MOST_BYTES).0,
        };
        Self { document, is_markup, all }
    }

    /// Distinct passages, each as likely as it is heavy. However few are taken, they are spread over
    /// the document: the middle comes first, then the quarters, and so on.
    pub fn sample(&self) -> impl Iterator<Item = Passage> {
        let total = u64::from(total_weight(&self.all));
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
            let run = self.document.get(start..end).unwrap_or("").trim_ascii();
            if !has_address(run) {
                self.read_words(run, &mut visit);
                continue;
            }
            for word in run.split_ascii_whitespace() {
                if !(word.is_ascii() && has_address(word)) {
                    self.read_words(word, &mut visit);
                }
            }
        }
    }

    #[inline]
    fn read_words(&self, words: &str, visit: &mut impl FnMut(char)) {
        let mut characters = words.chars();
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
        visit(' ');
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

fn total_weight(passages: &[Passage]) -> u32 {
    passages.last().map_or(0, |last| last.weight_so_far)
}

/// Whether text holds a URL, a file's name or an identifier, which belong to no language.
fn has_address(text: &str) -> bool {
    let joins = |byte: u8| (byte == b'.') | (byte == b'/') | (byte == b'_') | (byte == b'=');
    // Without an early exit, the compiler uses vectors.
    let pairs = text.as_bytes().iter().zip(text.as_bytes().get(1..).unwrap_or_default());
    pairs.fold(0, |any, (&byte, next)| any | u8::from(joins(byte) & next.is_ascii_lowercase())) != 0
}

#[inline(always)]
fn find<S: Simd>(simd: S, bytes: &[u8], ranges: &[Range<usize>], kind: Kind) -> Vec<Passage> {
    let blocks = |range: &Range<usize>| range.len().div_ceil(WIDTH);
    let stride =
        ranges.iter().map(blocks).sum::<usize>().div_ceil(BLOCKS_PER_ROUND).next_power_of_two();
    let (mut passages, mut weight_so_far) = (Vec::with_capacity(2 * BLOCKS_PER_ROUND), 0);
    for round in 0..stride.min(MOST_ROUNDS) {
        let mut block = round.reverse_bits().unbounded_shr(usize::BITS - stride.ilog2());
        for range in ranges {
            while block < blocks(range) {
                let (text, weight) = weigh(simd, &bytes[range.clone()], block * WIDTH, kind);
                if weight > 0 {
                    weight_so_far += weight;
                    let start = (range.start + block * WIDTH) as u32;
                    passages.push(Passage { start, weight_so_far, text });
                }
                block += stride;
            }
            block -= blocks(range);
        }
        if weight_so_far >= ENOUGH_WEIGHT / (round as u32 + 1) {
            break;
        }
    }
    passages
}
