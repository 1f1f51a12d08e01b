//! Finds the font encodings that unnamed text could be in, in one fast pass.
//!
//! Each glyph code is weighed as Latin text, given the code before it, and as a glyph of each
//! encoding. Where the running lead of an encoding grows large, a few words are converted.

use super::{
    glyphs::{Document, code_of, shown},
    layout::{LAYOUTS, Layout, Shift},
    score::{LATIN, Scorer, sign_cost},
    zawgyi,
};
use crate::{
    model::{Cost, Known, NAT, UNLIMITED},
    vector::vectorised,
};
use std::sync::LazyLock;

const LANES: usize = 32;
/// Costs here are bytes, in these parts of a nat.
const UNIT: Cost = 4;
/// Stands for any character that is no glyph code.
const NOT_A_GLYPH: u8 = 0;

// These were chosen on made pages of the model's held-out text, and on sound text.
/// The lead at which words are converted.
const LEAD: u8 = 24 * UNIT as u8;
/// No code counts for more than this against Latin text, or base64 would lead everywhere.
const DEAREST_LATIN: Cost = 7 * NAT;
/// But for a capital after a small letter, which is the best sign of Georgian.
const INNER_CAPITAL: Cost = 9 * NAT;
/// The cost of a glyph that an encoding has, at most, and of one that it lacks.
const RAREST_GLYPH: Cost = 8 * NAT;
const UNKNOWN_GLYPH: Cost = 12 * NAT;
/// The codes that are converted, before and after the place of a lead.
const SAMPLE: [usize; 2] = [48, 64];
/// What some words of the sample must gain together, and may cost for each character.
const SAMPLE_GAIN: Cost = 20 * NAT;
const SAMPLE_COST: Cost = 42;
/// An encoding that fails is not tried for this many codes, then twice as many, up to a limit.
const PAUSES: [usize; 2] = [96, 4096];

struct Weights {
    layouts: Vec<&'static Layout>,
    /// By the code before and the code.
    latin: Vec<[u8; 256]>,
    /// By the code, with a lane for each layout.
    glyphs: [[u8; LANES]; 256],
}

static WEIGHTS: LazyLock<Weights> = LazyLock::new(|| {
    let layouts: Vec<_> = LAYOUTS.iter().filter(|layout| layout.is_screened).collect();
    let mut glyphs = [[u8::MAX; LANES]; 256];
    for (lane, layout) in layouts.iter().enumerate() {
        for (code, cost) in glyph_costs(layout).into_iter().enumerate().skip(1) {
            glyphs[code][lane] = in_units(cost);
        }
    }
    Weights { layouts, latin: latin_costs(), glyphs }
});

fn in_units(cost: Cost) -> u8 {
    ((cost * UNIT + NAT / 2) / NAT).clamp(0, u8::MAX.into()) as u8
}

/// What each glyph code costs out of context, from the odds of the letters that it draws.
fn glyph_costs(layout: &Layout) -> [Cost; 256] {
    // A space, and a glyph that draws no letter of its own.
    const SPACE: Cost = 2 * NAT;
    const PART: Cost = 3 * NAT;
    let language = layout.languages[0];
    let mut odds = [0f32; 256];
    layout.for_each_entry(|glyphs, text| {
        let costs = text.chars().map(|character| match character {
            _ if character.is_numeric() => 2 * sign_cost('0'),
            'a'..='z' | 'A'..='Z' => language.character_cost(character),
            '\0'..='\x7F' => sign_cost(character) + NAT,
            '\u{E000}'.. | '\u{200D}' => PART,
            _ => language.character_cost(character),
        });
        // The letters of one glyph go together, so all but the rarest count for little.
        let (rarest, sum) = costs.fold((0, 0), |(most, sum), cost| (cost.max(most), sum + cost));
        let cost = if text.is_empty() { PART } else { rarest + (sum - rarest) / 4 };
        for glyph in glyphs.chars() {
            odds[glyph as usize % 256] += (-cost as f32 / NAT as f32).exp();
        }
    });
    odds[usize::from(b' ')] = 0.0;
    let total: f32 = odds.iter().sum();
    std::array::from_fn(|code| match code as u8 {
        b' ' => SPACE,
        byte @ (b'a'..=b'z' | b'A'..=b'Z' | 0x80..) if odds[usize::from(byte)] < 1e-5 => {
            UNKNOWN_GLYPH
        }
        byte if odds[code] == 0.0 => sign_cost(byte.into()) + 2 * NAT,
        _ => (((total / odds[code]).ln() * NAT as f32) as Cost).min(RAREST_GLYPH),
    })
}

/// What each code costs after each other in Latin-script text, by the pooled model.
fn latin_costs() -> Vec<[u8; 256]> {
    // What a capital adds at the start of a word, and a letter after a sign.
    const CAPITAL: Cost = NAT;
    const AFTER_SIGN: Cost = 2 * NAT;
    let (pooled, mut known) = (LATIN[1], Known::default());
    let characters: Vec<char> = ('\0'..='\u{FF}').map(shown).collect();
    let folded =
        |c: char| if c.is_alphabetic() { c.to_lowercase().next().unwrap_or(c) } else { ' ' };
    let mut letters: Vec<char> = characters.iter().map(|&c| folded(c)).collect();
    letters.sort_unstable();
    letters.dedup();
    let mut cost = |letters: &[char]| {
        known.clear();
        pooled.cost_of(letters, UNLIMITED, &mut known)
    };
    // The control character hides the start of the word, so that only the pair counts.
    let pairs: Vec<Vec<Cost>> = (letters.iter())
        .map(|&first| {
            let before = cost(&['\u{1}', first]);
            letters.iter().map(|&second| cost(&['\u{1}', first, second]) - before).collect()
        })
        .collect();
    let traits: Vec<_> = (characters.iter())
        .map(|&c| (letters.binary_search(&folded(c)).unwrap_or(0), c.is_uppercase(), c))
        .collect();
    let row = |&(first, first_is_upper, previous): &(usize, bool, char)| {
        std::array::from_fn(|code| {
            let (second, is_upper, character) = traits[code];
            let pair = if first == 0 && second == 0 { 0 } else { pairs[first][second] };
            let added = match character {
                ' ' | '\0' => 0,
                '\u{1}'..='\x7F' if second == 0 => sign_cost(character),
                _ if second == 0 => DEAREST_LATIN - NAT,
                _ if first == 0 && previous != ' ' => AFTER_SIGN,
                _ if is_upper && first == 0 => CAPITAL,
                _ if is_upper && !first_is_upper => return in_units(INNER_CAPITAL),
                _ => 0,
            };
            in_units((pair + added).min(DEAREST_LATIN))
        })
    };
    traits.iter().map(row).collect()
}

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
                let mut own = leads;
                for block in codes[at..].chunks(BLOCK) {
                    for &code in block {
                        let latin = weights.latin[usize::from(previous)][usize::from(code)];
                        let costs = &weights.glyphs[usize::from(code)];
                        own = std::array::from_fn(|lane| {
                            own[lane].saturating_add(latin).saturating_sub(costs[lane])
                        });
                        previous = code;
                    }
                    at += block.len();
                    if own.iter().fold(false, |any, &lead| any | (lead >= LEAD)) {
                        break;
                    }
                }
                leads = own;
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
