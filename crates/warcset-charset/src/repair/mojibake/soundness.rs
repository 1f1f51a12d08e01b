//! Which words of a line read as no language. Most lines have none, and that must be quick to see.

use super::{
    characters::{COMMON_LATIN, LATIN, LanguageSet, NAMED},
    proposal::non_ascii_words,
    scorer::{Scorer, length},
    survey::Survey,
    weights::Weight,
};
use crate::model::Cost;

/// This many bytes of a line's non-ASCII words show whether it is sound.
const LINE_SAMPLE: usize = 30;
/// This many bytes of odd words are enough to choose the chains.
pub(super) const ODD_SAMPLE: usize = 72;
/// After this many sound lines in one language, the next need only have its letters, at no more
/// than this many tenths of their cost so far.
const SETTLED: u32 = 2;
const USUAL_TENTHS: i32 = 12;

/// The last lines that were sound.
#[derive(Default)]
pub(super) struct Soundness {
    language: LanguageSet,
    lines: u32,
    /// The mean cost of the last one's characters.
    character_cost: Cost,
}

impl Soundness {
    /// The first few.
    pub fn odd_words<'a>(
        &mut self,
        line: &'a str,
        survey: &Survey,
        scorer: &mut Scorer,
    ) -> Vec<&'a str> {
        if !survey.has_rare_symbol && self.is_sound(line, survey, scorer) {
            return Vec::new();
        }
        let (mut odd, mut room, mut language) = (Vec::new(), ODD_SAMPLE, self.language);
        let mut words = non_ascii_words(line).map(|word| &line[word]);
        while let Some(word) = words.next().filter(|_| room >= 4) {
            let (word, own) = (&word[..word.floor_char_boundary(room)], Survey::of(word));
            // Where the line as a whole was not tried, the words that spoiled it are.
            let is_suspect = own.has_rare_symbol
                || (own.has_legacy_letter
                    && (!survey.has_rare_symbol || own.languages & language == 0));
            if is_suspect && !odd.contains(&word) && scorer.is_odd(word, &mut language) {
                odd.push(word);
                room -= word.len();
            }
        }
        odd
    }

    fn is_sound(&mut self, line: &str, survey: &Survey, scorer: &mut Scorer) -> bool {
        let character_cost = survey.cost / survey.count.max(1);
        let is_sparse = survey.longest_run <= 2;
        let is_like_the_last = self.lines >= SETTLED
            && survey.languages & self.language != 0
            && match self.language & *LATIN {
                0 => 10 * character_cost <= USUAL_TENTHS * self.character_cost,
                _ => survey.longest_run <= 4,
            };
        if !survey.has_legacy_letter
            || is_like_the_last
            || (is_sparse && survey.languages & *COMMON_LATIN != 0)
        {
            return true;
        } else if survey.languages == 0 {
            return false;
        }
        let mut sample = String::with_capacity(LINE_SAMPLE + 1);
        for word in non_ascii_words(line).map(|word| &line[word]) {
            if sample.len() >= LINE_SAMPLE * 2 / 3 {
                break;
            }
            sample.extend([&word[..word.floor_char_boundary(LINE_SAMPLE)], " "]);
        }
        let limit = Weight::SoundLetter.cost() * length(sample.trim_end());
        let Some(language) = scorer.fits(&sample, self.language, survey.languages & *NAMED, limit)
        else {
            return false;
        };
        self.lines = if language == self.language { self.lines + 1 } else { 1 };
        (self.language, self.character_cost) = (language, character_cost);
        true
    }
}
