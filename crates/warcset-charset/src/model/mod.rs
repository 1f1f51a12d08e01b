//! How much a text looks like language: character trigrams over decoded Unicode.

mod language;
mod ngrams;
mod token;

pub(crate) use language::{Known, LANGUAGES, Language};
pub(crate) use ngrams::{ASCII_LANES, ascii_costs};
pub(crate) use token::Word;

/// The negative logarithm of a probability, in tenths of a nat.
pub(crate) type Cost = i32;
pub(crate) const NAT: Cost = 10;
/// More than any text costs, with room for sums.
pub(crate) const UNLIMITED: Cost = Cost::MAX / 2;

/// This many characters settle a language.
const SAMPLE: usize = 200;
/// Nats for each letter, with a Chinese, Japanese or Korean one counting as two. Prose stays
/// under 3.5 and random characters are over 6.
const PLAUSIBLE: f32 = 4.6;

pub(crate) fn cost(nats: &str) -> Cost {
    (nats.parse::<f32>().expect("a number in data/") * NAT as f32).round() as Cost
}

/// The language that some words fit best.
pub(crate) struct Fit {
    pub language: &'static Language,
    pub nats_per_letter: f32,
}

impl Fit {
    pub fn of<'a>(words: impl Iterator<Item = &'a str>) -> Option<Self> {
        let (mut sample, mut letters) = (Vec::new(), 0);
        for text in words {
            let text = &text[..text.floor_char_boundary(SAMPLE)];
            let mut word = Word::default();
            word.read(text.chars(), false);
            sample.push((word, Known::default()));
            letters += 1 + text.chars().map(|c| if c < '\u{2E80}' { 1 } else { 2 }).sum::<usize>();
            if letters >= SAMPLE {
                break;
            }
        }
        let extra: Cost = sample.iter().map(|(word, _)| word.extra).sum();
        let (mut best, mut least) = (None, UNLIMITED);
        for language in LANGUAGES.iter() {
            let total = sample.iter_mut().fold(language.prior, |total, (word, known)| {
                total + language.cost_of(&word.letters, least - total, known)
            });
            if total < least {
                (best, least) = (Some(language), total);
            }
        }
        let language = best.filter(|_| letters > 0)?;
        let total = least - language.prior + extra;
        Some(Self { language, nats_per_letter: total as f32 / (letters as Cost * NAT) as f32 })
    }

    /// The fit of the words that hold a non-ASCII character.
    pub fn of_non_ascii(text: &str) -> Option<Self> {
        Self::of(words(text).filter(|word| !word.is_ascii()))
    }

    pub fn is_plausible(&self) -> bool {
        self.nats_per_letter <= PLAUSIBLE
    }
}

pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_ascii() && !c.is_ascii_alphabetic() && c != '\'')
        .filter(|word| !word.is_empty())
}

/// Whether some language uses this letter more than rarely.
pub(crate) fn is_common(character: char) -> bool {
    character.to_lowercase().next().is_some_and(|letter| ngrams::any_letter_cost(letter) < 13 * NAT)
}
