//! Finds the font encodings that unnamed text could be in, in one fast pass.
//!
//! Each glyph code is weighed as Latin text, given the code before it, and as a glyph of each
//! encoding. Where the running lead of an encoding grows large, a few words are converted.

use super::{
    document::Document,
    glyphs::code_of,
    lanes::{LANES, NOT_A_GLYPH, TABLES, in_units},
    layout::{Found, LAYOUTS, Layout, Shift},
    lexicon::Stem,
    syllable::ZERO_WIDTH_SPACE,
    weights::Weight,
    zawgyi,
};
use crate::bytes::vector::vectorised;

/// The codes that are converted, before and after the place of a lead.
const SAMPLE: [usize; 2] = [48, 112];
/// So many glyphs of a word are sure to give its stem.
const STEM_GLYPHS: usize = 20;
/// How many samples a glance converts in all, and at one place.
const GLANCE: (usize, usize) = (8, 2);
/// The words of each sample that it converts.
const GLANCE_WORDS: usize = 10;
/// An encoding that fails is not tried for this many codes, then twice as many, up to a limit.
const PAUSES: [usize; 2] = [64, 4096];

/// A character's glyph code, with one code for all white space and one for all that is no glyph.
#[inline]
pub(super) fn code(character: char) -> u8 {
    match character {
        '!'..='\u{9F}' => character as u8,
        '\0'..=' ' | '\u{A0}' => b' ',
        _ => u8::try_from(code_of(character)).unwrap_or(NOT_A_GLYPH),
    }
}

/// The layouts that some of the text has real words in.
pub(super) fn candidates(document: &Document) -> Vec<&'static Layout> {
    let mut codes = Vec::with_capacity(document.text.len() + 1);
    let (mut is_zawgyi, mut last, mut previous) = (false, b' ', ' ');
    // The values of one column or key go together, as they share their font.
    let mut fields = Vec::from_iter(document.fields.iter().enumerate());
    fields.sort_by_key(|(_, field)| field.slot);
    for (index, field) in fields {
        let characters = document.source(index).characters(document.escapes(index));
        for character in (!field.is_joined).then_some(' ').into_iter().chain(characters) {
            let code = code(character);
            if (code == NOT_A_GLYPH || last == NOT_A_GLYPH) && character != ZERO_WIDTH_SPACE {
                is_zawgyi |= (zawgyi::is_myanmar(character) || zawgyi::is_myanmar(previous))
                    && zawgyi::is_telltale(previous, character);
                previous = character;
            }
            if code > b' ' || code != last {
                codes.push(code);
            }
            last = code;
        }
    }
    let mut found = leaders(&codes, Effort::Thorough);
    let is_sibling = |layout: &Layout| {
        layout.found == Found::Unnamed
            && found.iter().any(|other| Some(other.charset) == layout.sibling_of)
    };
    let others =
        LAYOUTS.iter().filter(|layout| is_sibling(layout) || is_zawgyi && layout.is_zawgyi());
    found.extend(Vec::from_iter(others));
    found
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effort {
    Thorough,
    /// Only the foremost layouts are tried, a few times in all, and the first that passes is enough.
    Glance,
}

/// The layouts that have real words among `codes`.
pub(super) fn leaders(codes: &[u8], effort: Effort) -> Vec<&'static Layout> {
    const BLOCK: usize = 8;
    let (weights, mut found) = (&*TABLES, Vec::new());
    let (mut tries, at_once) = if effort == Effort::Glance { GLANCE } else { (usize::MAX, LANES) };
    let lead = if effort == Effort::Glance { Weight::GlanceLead } else { Weight::ScreenLead };
    let enough = in_units(lead.cost());
    let (mut leads, mut previous, mut at) = ([0u8; LANES], b' ', 0);
    let (mut paused_until, mut pauses) = ([0; LANES], [PAUSES[0]; LANES]);
    while at < codes.len() && tries > 0 {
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
                    if own.iter().fold(georgian >= enough, |any, &lead| any | (lead >= enough)) {
                        break;
                    }
                }
                (leads, previous, at) = (own, before, done);
                leads[weights.georgian] = georgian;
            },
        );
        // The greatest lead is tried first.
        let last_try = tries.saturating_sub(at_once);
        while let Some(lane) = (0..weights.layouts.len())
            .filter(|&lane| leads[lane] >= enough)
            .max_by_key(|&lane| leads[lane])
        {
            leads[lane] = 0;
            if at < paused_until[lane] || tries == last_try {
                continue;
            }
            tries -= 1;
            if has_real_words(codes, at, weights.layouts[lane], effort) {
                found.push(weights.layouts[lane]);
                paused_until[lane] = usize::MAX;
                if effort == Effort::Glance {
                    return found;
                }
            } else {
                paused_until[lane] = at + pauses[lane];
                pauses[lane] = PAUSES[1].min(2 * pauses[lane]);
            }
        }
    }
    found
}

/// Whether the words around `at` are real ones in this layout. Those from `at` on come first, as the
/// earlier ones may be from before the font began.
fn has_real_words(codes: &[u8], at: usize, layout: &Layout, effort: Effort) -> bool {
    let is_space = |code: &u8| *code <= b' ';
    let start = at.saturating_sub(SAMPLE[0]);
    let middle = codes[start..at].iter().rposition(is_space).map_or(start, |space| start + space);
    let later = codes[middle..codes.len().min(at + SAMPLE[1])].split(is_space);
    let earlier = codes[start..middle].rsplit(is_space);
    let (mut evidence, mut seen) = (0, Vec::new());
    let (mut glyphs, mut text) = (String::new(), String::new());
    let most = if effort == Effort::Glance { GLANCE_WORDS } else { usize::MAX };
    for word in later.chain(earlier).filter(|word| word.len() > 2).take(most) {
        glyphs.clear();
        text.clear();
        glyphs.extend(word.iter().take(STEM_GLYPHS).copied().map(char::from));
        let faults = layout.convert(&glyphs, &mut Shift::default(), &mut text);
        // The cut may have parted a vowel from its consonant.
        let stem = Stem::of(&text, faults.saturating_sub((word.len() > STEM_GLYPHS).into()));
        if text != glyphs && !seen.contains(&stem.hash) {
            seen.push(stem.hash);
            evidence += stem.evidence;
        }
        if evidence >= Weight::ScreenProof.cost() {
            return true;
        } else if effort == Effort::Thorough {
            evidence = evidence.max(0);
        } else if evidence <= -Weight::ScreenRefusal.cost() {
            break;
        }
    }
    false
}
