//! Chooses the words that are in a font encoding.
//!
//! Each word gains or loses by conversion, and each change between converted and kept words has a
//! cost. The best path gives stretches, and each stretch must then stand up as language.

use super::{
    layout::{Layout, Shift},
    score::{Converted, LATIN, Scorer},
    words::{Gap, Word, Words},
    zawgyi,
};
use crate::{
    Charset,
    model::{self, Cost, Fit, NAT},
};
use std::collections::BTreeSet;

// These were chosen on made pages of the model's held-out text, and on sound text.
/// A change between converted and kept words, after a space, a line's end and a break.
const CHANGES: [Cost; 3] = [12 * NAT, 7 * NAT, 3 * NAT];
/// What a word loses that is in Unicode already.
const UNICODE_WORD: Cost = 15 * NAT;
/// What a font's name adds to each text node in it, and what a word without one loses.
const NAMED_NODE: Cost = 6 * NAT;
const UNNAMED_WORD: Cost = NAT;
/// The most that a stretch may cost, for each character and on top of that.
const NAMED_LIMIT: [Cost; 2] = [46, 25 * NAT];
const UNNAMED_LIMIT: [Cost; 2] = [36, 5 * NAT];
/// The least that a stretch must gain where its font is unnamed, or mostly sets other text.
const STRETCH_GAIN: Cost = 10 * NAT;
/// The least that one stretch must gain, in all and for each character, to show an unnamed font.
const PROOF: [Cost; 2] = [60 * NAT, 6];
/// Zawgyi needs less, as its text is in no doubt Myanmar and breaks the rules of Unicode.
const ZAWGYI_PROOF: [Cost; 2] = [20 * NAT, 3];
/// A proof has words of so many distinct glyphs, and so many in all of those.
const VARIED: [usize; 2] = [4, 8];

/// Longer words are not language, and their costs could overflow. A line of Khmer is far shorter.
const LONGEST_WORD: usize = 1 << 14;

/// The words to convert, and what they gain.
#[derive(Default)]
pub(super) struct Choice {
    pub words: Vec<usize>,
    pub gain: i64,
}

struct Weighed {
    index: usize,
    written: Cost,
    converted: Converted,
    prior: Cost,
}

/// The glyph codes of a word or its parts.
pub(super) fn glyphs<'a>(
    words: &'a Words,
    parts: &std::ops::Range<usize>,
    layout: &Layout,
) -> &'a str {
    if layout.is_zawgyi() { words.written(parts) } else { words.glyphs(parts) }
}

/// Chooses among the words at `indices`, which are all in the layout's font if it `is_named`.
/// `decoded` is the layout whose decoder gave the document's text, if there is one.
pub(super) fn choose(
    words: &Words,
    indices: &[usize],
    layout: &Layout,
    is_named: bool,
    decoded: Option<&Layout>,
) -> Choice {
    let (mut scorer, mut shift) = (Scorer::default(), Shift::default());
    // Zawgyi is Myanmar text as written, and VNI or TCVN3 can be Vietnamese.
    let own = layout.languages.iter().filter(|language| language.is_latin || layout.is_zawgyi());
    let with_own: Vec<_> = LATIN
        .iter()
        .chain(own)
        .chain(decoded.iter().flat_map(|decoded| &decoded.languages))
        .copied()
        .collect();
    let mut weigh = |&index: &usize| {
        let word = &words.list[index];
        let (written, glyphs) = (words.written(&word.parts), glyphs(words, &word.parts, layout));
        if !can_convert(word, glyphs, layout) {
            return Weighed {
                index,
                written: 0,
                converted: Converted::default(),
                prior: -UNICODE_WORD,
            };
        }
        let languages = if written.is_ascii() { &LATIN[..] } else { &with_own };
        let prior = match word.gap {
            _ if !is_named => -UNNAMED_WORD,
            Gap::Break => NAMED_NODE,
            _ => 0,
        };
        let converted = scorer.converted(glyphs, layout, &mut shift);
        Weighed { index, written: scorer.as_written(written, languages), converted, prior }
    };
    let weighed: Vec<Weighed> = indices.iter().map(&mut weigh).collect();
    let path = best_path(words, &weighed, is_named);
    let is_trusted = is_named && 2 * path.iter().filter(|&&converts| converts).count() > path.len();
    let proof = if layout.is_zawgyi() { ZAWGYI_PROOF } else { PROOF }.map(i64::from);
    let limit = if is_named { NAMED_LIMIT } else { UNNAMED_LIMIT }.map(i64::from);

    let mut is_proven = is_named
        || decoded.is_some_and(|decoded| decoded.charset == layout.charset)
        || layout.charset == Charset::WINDOWS_1252;
    let (mut choice, mut at) = (Choice::default(), 0);
    for run in path.chunk_by(bool::eq) {
        let stretch = &weighed[at..at + run.len()];
        at += run.len();
        let sum = |of: fn(&Weighed) -> Cost| stretch.iter().map(|w| i64::from(of(w))).sum::<i64>();
        let (cost, length) = (sum(|w| w.converted.cost), sum(|w| w.converted.length));

        if !run[0] || cost > limit[0] * length + limit[1] {
            continue;
        }
        let gain = in_best_language(words, stretch, &mut scorer) - cost;
        let least = if is_trusted { -sum(|w| w.prior.max(0)) } else { STRETCH_GAIN.into() };
        if gain > least {
            is_proven |=
                gain >= proof[0].max(proof[1] * length) && has_varied_words(words, stretch);
            choice.gain += gain;
            choice.words.extend(stretch.iter().filter(|w| w.converted.length > 0).map(|w| w.index));
        }
    }
    if is_proven { choice } else { Choice::default() }
}

/// False for rules of `=` and for indexes such as `ba bb bc`, which are dear as Latin text too.
fn has_varied_words(words: &Words, stretch: &[Weighed]) -> bool {
    let distinct = |word: &Weighed| {
        let written = words.written(&words.list[word.index].parts);
        BTreeSet::from_iter(written.chars().take(4 * VARIED[1])).len()
    };
    let mut varied = stretch.iter().map(distinct).filter(|&count| count >= VARIED[0]);
    varied.try_fold(0, |sum, count| Some(sum + count).filter(|&sum| sum < VARIED[1])).is_none()
}

fn can_convert(word: &Word, glyphs: &str, layout: &Layout) -> bool {
    let is_other_script = |c: char| c > '\u{FF}' && c.is_alphabetic() && !zawgyi::is_myanmar(c);
    glyphs.len() <= LONGEST_WORD
        && if layout.is_zawgyi() { !glyphs.contains(is_other_script) } else { !word.is_unicode }
}

/// Whether each word is converted, on the path that gains most (Viterbi).
fn best_path(words: &Words, weighed: &[Weighed], is_named: bool) -> Vec<bool> {
    let change = |word: &Weighed| CHANGES[words.list[word.index].gap as usize];
    // How much better it is to have converted each word than to have kept it.
    let mut leads = Vec::with_capacity(weighed.len());
    let mut lead = if is_named { 0 } else { -CHANGES[0] };
    for word in weighed {
        lead = lead.clamp(-change(word), change(word)) + word.written - word.converted.cost
            + word.prior;
        leads.push(lead);
    }
    let (mut path, mut next) = (vec![false; weighed.len()], None);
    for (at, word) in weighed.iter().enumerate().rev() {
        path[at] = match next {
            Some((converts, cost)) if leads[at].abs() <= cost => converts,
            _ => leads[at] > 0,
        };
        next = Some((path[at], change(word)));
    }
    path
}

/// What a stretch costs as written, if it is read in whichever language fits it best.
fn in_best_language(words: &Words, stretch: &[Weighed], scorer: &mut Scorer) -> i64 {
    let scored = || stretch.iter().filter(|word| word.converted.length > 0);
    let text = |word: &Weighed| words.written(&words.list[word.index].parts);
    let language =
        Fit::of(scored().flat_map(|word| model::words(text(word)))).map(|fit| fit.language);
    let total = |cost: &mut dyn FnMut(&Weighed) -> Cost| {
        scored().map(|word| i64::from(cost(word))).sum::<i64>()
    };
    let in_latin = total(&mut |word| word.written);
    language.map_or(in_latin, |language| {
        in_latin.min(total(&mut |word| scorer.as_written(text(word), &[language])))
    })
}
