//! Chooses the words that are in a font encoding.
//!
//! Each word gains or loses by conversion, and each change between converted and kept words has a
//! cost. The best path gives stretches, and each stretch must then stand up as language.

use super::{
    layout::{Layout, Shift},
    score::{Converted, LATIN, Scorer},
    weights::Weight,
    words::{Gap, Word, Words},
    zawgyi,
};
use crate::model::{self, Cost, Fit};

/// Longer words are not language, and their costs could overflow. A line of Khmer is far shorter.
const LONGEST_WORD: usize = 1 << 14;

/// A word in both its readings. One that cannot be converted has no length.
#[derive(Clone, Copy, Default)]
pub(super) struct Weighed {
    pub index: usize,
    pub written: Cost,
    pub converted: Converted,
}

/// The words to convert, and what they gain.
#[derive(Default)]
pub(super) struct Choice {
    pub words: Vec<Weighed>,
    pub gain: i64,
}

/// What is known of some words' font before they are read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Prior {
    Named,
    /// Most of their like have been shown to be in it.
    Shown,
    Doubted,
}

/// The glyph codes of a word or its parts.
pub(super) fn glyphs<'a>(
    words: &'a Words,
    parts: &std::ops::Range<usize>,
    layout: &Layout,
) -> &'a str {
    if layout.is_zawgyi() { words.written(parts) } else { words.glyphs(parts) }
}

/// `decoded` is the layout whose decoder gave the document's text, if there is one.
pub(super) fn weigh(
    words: &Words,
    indices: impl Iterator<Item = usize>,
    layout: &Layout,
    decoded: Option<&Layout>,
) -> Vec<Weighed> {
    let (mut scorer, mut shift) = (Scorer::default(), Shift::default());
    // Zawgyi is Myanmar text as written, and VNI or TCVN3 can be Vietnamese.
    let own = layout.languages.iter().filter(|language| language.is_latin || layout.is_zawgyi());
    let of_decoder = decoded.iter().flat_map(|decoded| &decoded.languages);
    let with_own = Vec::from_iter(LATIN.iter().chain(own).chain(of_decoder).copied());
    let weigh = |index: usize| {
        let word = &words.list[index];
        let (written, glyphs) = (words.written(&word.parts), glyphs(words, &word.parts, layout));
        if !can_convert(word, glyphs, layout) {
            return Weighed { index, ..Weighed::default() };
        }
        let languages = if written.is_ascii() { &LATIN[..] } else { &with_own };
        let converted = scorer.converted(glyphs, layout, &mut shift);
        Weighed { index, written: scorer.as_written(written, languages), converted }
    };
    indices.map(weigh).collect()
}

fn can_convert(word: &Word, glyphs: &str, layout: &Layout) -> bool {
    let is_other_script = |c: char| c > '\u{FF}' && c.is_alphabetic() && !zawgyi::is_myanmar(c);
    glyphs.len() <= LONGEST_WORD
        && match layout.is_zawgyi() {
            true => !glyphs.contains(|c| is_other_script(c) || c == char::REPLACEMENT_CHARACTER),
            false => !word.is_unicode,
        }
}

pub(super) fn choose(words: &Words, weighed: &[Weighed], prior: Prior) -> Choice {
    let bonus = |word: &Weighed| match (prior, words.list[word.index].gap) {
        _ if word.converted.length == 0 => -Weight::UnicodeWord.cost(),
        (Prior::Doubted, _) => -Weight::DoubtedWord.cost(),
        (Prior::Named, Gap::Break) => Weight::NamedNode.cost(),
        _ => 0,
    };
    let path = best_path(words, weighed, prior, bonus);
    let is_trusted = prior == Prior::Shown
        || (prior == Prior::Named && 2 * path.iter().filter(|&&is| is).count() > path.len());
    let limit = match prior {
        Prior::Doubted => [Weight::DearestDoubtedCharacter, Weight::DoubtedAllowance],
        _ => [Weight::DearestCharacter, Weight::Allowance],
    }
    .map(|weight| i64::from(weight.cost()));

    let (mut choice, mut scorer, mut at) = (Choice::default(), Scorer::default(), 0);
    for run in path.chunk_by(bool::eq) {
        let stretch = &weighed[at..at + run.len()];
        at += run.len();
        let sum = |of: &dyn Fn(&Weighed) -> Cost| -> i64 {
            stretch.iter().map(|word| i64::from(of(word))).sum()
        };
        let (cost, length) = (sum(&|w| w.converted.cost), sum(&|w| w.converted.length));
        if !run[0] || cost > limit[0] * length + limit[1] {
            continue;
        }
        let least = match is_trusted {
            true => -sum(&|word| bonus(word).max(0)),
            false => Weight::StretchGain.cost().into(),
        };
        let gain = in_best_language(words, stretch, &mut scorer) - cost;
        if gain > least {
            choice.gain += gain;
            choice.words.extend(stretch.iter().filter(|word| word.converted.length > 0));
        }
    }
    choice
}

/// Whether each word is converted, on the path that gains most (Viterbi).
fn best_path(
    words: &Words,
    weighed: &[Weighed],
    prior: Prior,
    bonus: impl Fn(&Weighed) -> Cost,
) -> Vec<bool> {
    let changes = [Weight::ChangeAfterSpace, Weight::ChangeAfterLine, Weight::ChangeAfterBreak]
        .map(Weight::cost);
    let change = |word: &Weighed| changes[words.list[word.index].gap as usize];
    // How much better it is to have converted each word than to have kept it.
    let mut leads = Vec::with_capacity(weighed.len());
    let mut lead = if prior == Prior::Doubted { -changes[0] } else { 0 };
    for word in weighed {
        lead = lead.clamp(-change(word), change(word)) + word.written - word.converted.cost
            + bonus(word);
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
pub(super) fn in_best_language(words: &Words, stretch: &[Weighed], scorer: &mut Scorer) -> i64 {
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
