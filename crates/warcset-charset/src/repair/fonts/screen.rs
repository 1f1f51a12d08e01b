//! Finds the font encodings that unnamed text could be in, in one fast pass.
//!
//! Each glyph code is weighed as Latin text, given the code before it, and as a glyph of each
//! encoding. Where the running lead of an encoding grows large, a few words are converted.

use super::{
    glyphs::{Document, code_of, shown},
    layout::{LAYOUTS, Layout, Shift},
    score::{LATIN, Scorer},
    weights::{LANES, NOT_A_GLYPH, UNIT, WEIGHTS},
    zawgyi,
};
use crate::{
    model::{Cost, NAT},
    vector::vectorised,
};

// These were chosen on made pages of the model's held-out text, and on sound text.
/// The lead at which words are converted.
const LEAD: u8 = 24 * UNIT as u8;
/// The codes that are converted, before and after the place of a lead.
const SAMPLE: [usize; 2] = [48, 64];
/// What some words of the sample must gain together, and may cost for each character.
const SAMPLE_GAIN: Cost = 20 * NAT;
const SAMPLE_COST: Cost = 42;
/// An encoding that fails is not tried for this many codes, then twice as many, up to a limit.
const PAUSES: [usize; 2] = [96, 4096];

/// The layouts that some of the text reads well in.
pub(super) fn candidates(document: &Document) -> Vec<&'static Layout> {
    let mut codes = Vec::with_capacity(document.text.len() + 1);
    let (mut is_zawgyi, mut last, mut previous) = (false, b' ', ' ');
    for node in 0..document.nodes.len() {
        let mut take = |character: char| {
            let code = match character {
                '!'..='\u{9F}' => character as u8,
                '\0'..=' ' | '\u{A0}' => b' ',
                _ => u8::try_from(code_of(character)).unwrap_or(NOT_A_GLYPH),
            };
            if code == NOT_A_GLYPH || last == NOT_A_GLYPH {
                is_zawgyi |= (zawgyi::is_myanmar(character) || zawgyi::is_myanmar(previous))
                    && zawgyi::is_telltale(previous, character);
                previous = character;
            }
            if code > b' ' || code != last {
                codes.push(code);
            }
            last = code;
        };
        if !document.nodes[node].is_joined {
            take(' ');
        }
        document.source(node).for_each(document.is_markup, take);
    }
    let mut found = leaders(&codes);
    found.extend(LAYOUTS.iter().filter(|layout| is_zawgyi && layout.is_zawgyi()));
    found
}

fn leaders(codes: &[u8]) -> Vec<&'static Layout> {
    const BLOCK: usize = 8;
    let (weights, mut found, mut scorer) = (&*WEIGHTS, Vec::new(), None);
    let (mut leads, mut previous, mut at) = ([0u8; LANES], b' ', 0);
    let (mut paused_until, mut pauses) = ([0; LANES], [PAUSES[0]; LANES]);
    while at < codes.len() {
        vectorised(
            #[inline(always)]
            || {
                let (mut own, mut georgian) = (leads, leads[weights.georgian]);
                let (mut before, mut done) = (previous, at);
                for block in codes[at..].chunks(BLOCK) {
                    for &code in block {
                        let [latin, in_georgian] =
                            weights.pairs[usize::from(before)][usize::from(code)];
                        let [masks, costs] = &weights.glyphs[usize::from(code)];
                        for lane in 0..LANES {
                            own[lane] = own[lane]
                                .saturating_add(latin & masks[lane])
                                .saturating_sub(costs[lane]);
                        }
                        georgian = georgian.saturating_add(latin).saturating_sub(in_georgian);
                        before = code;
                    }
                    done += block.len();
                    if own.iter().fold(georgian >= LEAD, |any, &lead| any | (lead >= LEAD)) {
                        break;
                    }
                }
                (leads, previous, at) = (own, before, done);
                leads[weights.georgian] = georgian;
            },
        );
        for (lane, layout) in weights.layouts.iter().enumerate() {
            if leads[lane] < LEAD {
                continue;
            }
            leads[lane] = 0;
            if at < paused_until[lane] {
                continue;
            }

            if reads_well(codes, at, layout, scorer.get_or_insert_default()) {
                found.push(*layout);
                paused_until[lane] = usize::MAX;
            } else {
                paused_until[lane] = at + pauses[lane];
                pauses[lane] = PAUSES[1].min(2 * pauses[lane]);
            }
        }
    }
    found
}

/// Whether some consecutive words near `at` are language in this layout, and not as Latin text.
fn reads_well(codes: &[u8], at: usize, layout: &Layout, scorer: &mut Scorer) -> bool {
    let sample = &codes[at.saturating_sub(SAMPLE[0])..codes.len().min(at + SAMPLE[1])];
    let (mut gain, mut glyphs) = (0, String::new());
    for word in sample.split(|&code| code <= b' ').filter(|word| !word.is_empty()) {
        glyphs.clear();
        glyphs.extend(word.iter().copied().map(char::from));
        let converted = scorer.converted(&glyphs, layout, &mut Shift::default());
        let allowed = SAMPLE_COST * converted.length;
        // A word gains no more than it would if it cost the most that language does as written.
        let written = match converted.cost < allowed {
            true => scorer.as_written(&String::from_iter(glyphs.chars().map(shown)), &*LATIN),
            false => allowed,
        };
        gain = 0.max(gain + written.min(allowed) - converted.cost);
        if gain >= SAMPLE_GAIN {
            return true;
        }
    }
    false
}
