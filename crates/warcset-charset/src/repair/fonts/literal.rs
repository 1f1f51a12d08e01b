//! Fonts of Greek and of signs, such as Symbol. They set one letter as often as a word, so their
//! name is believed unless the text under it is plainly prose in Latin letters.

use super::{
    choice::{Weighed, in_best_language},
    layout::{Layout, Shift},
    score::Scorer,
    weights::Weight,
    words::{Gap, Words},
};

/// Shorter words, and fewer letters than this in all, cannot show that a run is prose.
const SHORTEST_WORD: i32 = 4;
const LEAST_PROSE: i64 = 16;

/// The words to convert among those in the layout's font. A list's bullets alone are no text to
/// repair: Word sets them in these fonts on countless sound pages.
pub(super) fn choose(words: &Words, weighed: &[Weighed], layout: &Layout) -> Vec<Weighed> {
    let word = |weighed: &Weighed| &words.list[weighed.index];
    let runs = weighed.chunk_by(|_, next| word(next).gap != Gap::Break);
    let chosen = runs.filter(|run| !is_prose(words, run)).flatten().filter(|weighed| {
        // These stand for glyph codes elsewhere, but here they are what was meant.
        weighed.converted.length > 0 && !words.written(&word(weighed).parts).contains(['μ', '∙'])
    });
    let chosen = Vec::from_iter(chosen.copied());
    let is_text = |weighed: &Weighed| {
        let (word, mut text) = (word(weighed), String::new());
        layout.convert(words.glyphs(&word.parts), &mut Shift::default(), &mut text);
        let is_bullet = word.starts_block
            && text.trim().chars().count() == 1
            && !text.contains(char::is_alphabetic);
        !is_bullet && text != words.written(&word.parts)
    };
    if chosen.iter().any(is_text) { chosen } else { Vec::new() }
}

fn is_prose(words: &Words, run: &[Weighed]) -> bool {
    let is_long = |word: &&Weighed| word.converted.length >= SHORTEST_WORD;
    let long = Vec::from_iter(run.iter().filter(is_long).copied());
    let length: i64 = long.iter().map(|word| i64::from(word.converted.length)).sum();
    if length < LEAST_PROSE {
        return false;
    }
    let converted: i64 = long.iter().map(|word| i64::from(word.converted.cost)).sum();
    let written = in_best_language(words, &long, &mut Scorer::default());
    written < length * i64::from(Weight::ProseCharacter.cost())
        && converted - written > length * i64::from(Weight::ProseLead.cost())
}
