//! Where a document's text is, as far as vector tests of single blocks can tell.

use super::element::{self, Category, Layout};
use crate::{
    Kind,
    bytes::vector::finder,
    markup::{attribute, comment_length, raw_text_length, until},
};
use fearless_simd::{Simd, prelude::*, u8x64};
use memchr::{memchr, memrchr_iter, memrchr2};
use std::ops::Range;

pub(super) const WIDTH: usize = 64;
/// The tests look this many bytes past a position.
const LOOKAHEAD: usize = 3;
/// A block is taken for text if no tag starts or ends in so many bytes before it,
const LOOKBEHIND: usize = 4096;
/// or no escaped tag among so many references.
const REFERENCES_BEHIND: usize = 8;
/// Of the markup between comments and scripts, later pieces are not sampled.
const MOST_RANGES: usize = 4096;
const LONGEST_TAG: usize = 256;

finder!(
    /// `<!--`, `<script`, `<style`, `<no`, `<iframe` and `<template`, with the fewest tests that pass
    /// few common tags.
    fn find_opening, |[a, b, c, d]| a.is(b'<')
        & (d.is(b'-') | d.is_letter(b'y') | d.is_letter(b'm') | b.is_letter(b'n')
            | (d.is_letter(b'r') & !c.is_letter(b't')))
);

/// The stretches of markup between comments and elements that are not rendered, up to `most` bytes.
pub(super) fn shown_ranges(bytes: &[u8], most: usize) -> Vec<Range<usize>> {
    let (mut ranges, mut start, mut from) = (Vec::with_capacity(32), 0, 0);
    let mut end = bytes.len().min(most);
    while ranges.len() < MOST_RANGES {
        let Some(at) = find_opening(&bytes[from..end]).map(|at| from + at) else {
            ranges.push(start..end);
            break;
        };
        from = at + 1;
        if let Some(length) = hidden_length(&bytes[at..]) {
            ranges.push(start..at);
            (start, from) = (at + length, at + length);
            end = bytes.len().min(end + length);
        }
    }
    ranges
}

/// The length of the comment or unrendered element that `bytes` start with.
fn hidden_length(bytes: &[u8]) -> Option<usize> {
    if bytes.starts_with(b"<!--") {
        return Some(comment_length(bytes).unwrap_or(bytes.len()));
    }
    let name = until(&bytes[1..], |byte| !byte.is_ascii_alphanumeric() && byte != b'-').0;
    let is_shadow_root = || {
        let near = &bytes[..bytes.len().min(LONGEST_TAG)];
        attribute(&near["<template".len()..], "shadowrootmode").is_some()
    };
    match element::in_html(name) {
        (Layout::Unrendered, _) => (),
        (_, Category::Template) if !is_shadow_root() => (),
        _ => return None,
    }
    let name = str::from_utf8(name).ok()?;
    Some(match memchr(b'>', bytes) {
        Some(end) if bytes[end - 1] == b'/' => end + 1,
        Some(end) => end + raw_text_length(&bytes[end..], name),
        None => bytes.len(),
    })
}

/// Whether text comes after these bytes, and not more of a tag.
fn ends_in_text(bytes: &[u8], kind: Kind) -> bool {
    let near = &bytes[bytes.len().saturating_sub(LOOKBEHIND)..];
    let tail = &near[memrchr2(b'<', b'>', near).unwrap_or(0)..];
    if kind != Kind::Xml {
        return !tail.starts_with(b"<");
    }
    let mut references = memrchr_iter(b'&', tail).take(REFERENCES_BEHIND).map(|at| &tail[at..]);
    match references.find(|rest| matches!(rest, [_, b'l' | b'g', b't', b';', ..])) {
        Some(escaped) => escaped[1] == b'g',
        None => !tail.starts_with(b"<") || tail.starts_with(b"<!["),
    }
}

/// For the block at `start`: a bit for each byte that is text, and how much prose that is.
#[inline(always)]
pub(super) fn weigh<S: Simd>(simd: S, bytes: &[u8], start: usize, kind: Kind) -> (u64, u32) {
    let (before, rest) = bytes.split_at(start);
    let mut padded;
    let window: &[u8; WIDTH + LOOKAHEAD] = match rest.first_chunk() {
        Some(window) => window,
        None => {
            padded = [0; _];
            padded[..rest.len()].copy_from_slice(rest);
            &padded
        }
    };
    let mut text = !u64::MAX.unbounded_shl(rest.len().min(WIDTH) as u32);
    let is_markup = matches!(kind, Kind::Html | Kind::Xml);
    let starts_in_text = !is_markup || ends_in_text(before, kind);
    macro_rules! lanes {
        ($($at:expr),*) => { [$(u8x64::from_slice(simd, &window[$at..$at + WIDTH])),*] };
    }
    let [a, b, c, d] = lanes![0, 1, 2, 3];
    if is_markup {
        let (mut tags, mut starts) = (a.simd_eq(b'<'), a.simd_eq(b'>'));
        if kind == Kind::Xml {
            // Feeds carry HTML, escaped or in CDATA sections.
            let escaped = a.simd_eq(b'&') & c.simd_eq(b't') & d.simd_eq(b';');
            tags |= escaped & b.simd_eq(b'l');
            starts |= (escaped & b.simd_eq(b'g')) | a.simd_eq(b'[');
        }
        // An addition carries each start of text along, up to the next tag.
        let others = !tags.to_bitmask();
        let starts = (starts.to_bitmask() | u64::from(starts_in_text)) & others;
        text &= ((starts.wrapping_add(others) ^ others) | starts) & others;
    }
    let non_ascii = a.simd_ge(0x80);
    let letters = ((a | 0x20) - b'a').simd_lt(26) | non_ascii;
    // A numeric reference is a letter, but is as long as a word.
    let word_ends = (letters & b.simd_eq(b' ')) | (a.simd_eq(b'&') & b.simd_eq(b'#'));
    let count = |bits: u64| (bits & text).count_ones();
    // The factors make a block of prose score about 60 in any script, and the square makes it
    // outweigh some 80 menu entries of two words.
    let score = 6 * count(word_ends.to_bitmask()) + 3 * count(non_ascii.to_bitmask()) / 4;
    (text, score * score + count(letters.to_bitmask()))
}
