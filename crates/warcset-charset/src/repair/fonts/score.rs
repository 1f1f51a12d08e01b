//! What a word costs as language, so that its two readings can be compared.

use super::{
    layout::{Layout, Shift, language},
    lexicon::Stem,
    weights::Weight,
    zawgyi,
};
use crate::model::{Cost, Known, Language, UNLIMITED, Word};
use std::sync::LazyLock;

/// What Latin letters are first read as. Other languages are tried before any text is changed.
pub(super) static LATIN: LazyLock<[&Language; 2]> = LazyLock::new(|| ["en", "und"].map(language));

/// A word in a font encoding's reading.
#[derive(Clone, Copy, Default)]
pub(super) struct Converted {
    pub cost: Cost,
    /// Its characters, and one for its end.
    pub length: Cost,
    pub faults: u32,
    pub stem: Stem,
    /// What it was converted with.
    pub shift: Shift,
}

#[derive(Default)]
pub(super) struct Scorer {
    word: Word,
    known: Known,
    text: String,
    /// How much better the words so far were for the second readings of their glyphs.
    habit: Option<Cost>,
}

impl Scorer {
    pub fn as_written(&mut self, text: &str, languages: &[&Language]) -> Cost {
        let has_myanmar = text.contains(zawgyi::is_myanmar);
        let faults = if has_myanmar { zawgyi::telltales(text).count() } else { 0 };
        cost(&mut self.word, &mut self.known, text, languages)
            + faults as Cost * Weight::Fault.cost()
    }

    /// Where glyphs have two readings the word decides, with the habit of the words before it.
    pub fn converted(&mut self, glyphs: &str, layout: &Layout, shift: &mut Shift) -> Converted {
        let mut swapped = *shift;
        let first = self.in_one_reading(glyphs, layout, shift);
        if !layout.has_two_readings(glyphs) {
            return first;
        }
        swapped.is_swapped = true;
        let second = self.in_one_reading(glyphs, layout, &mut swapped);
        let [own, other] = [first, second].map(|word| word.cost - word.stem.evidence);
        let most = Weight::Habit.cost();
        let lead = self.habit.unwrap_or(-most) + own - other;
        self.habit = Some(lead.clamp(-most, most));
        if lead > 0 { second } else { first }
    }

    fn in_one_reading(&mut self, glyphs: &str, layout: &Layout, shift: &mut Shift) -> Converted {
        self.text.clear();
        let before = *shift;
        let faults = layout.convert(glyphs, shift, &mut self.text);
        let cost = cost(&mut self.word, &mut self.known, &self.text, &layout.languages);
        Converted {
            cost: cost + faults as Cost * Weight::Fault.cost(),
            length: 1 + self.text.chars().count() as Cost,
            faults,
            stem: Stem::of(&self.text, faults),
            shift: before,
        }
    }
}

/// The scripts' own digits and stops cost what ASCII's do.
fn plain(character: char) -> char {
    // `is_numeric` searches, which would take a fifth of the time of a conversion.
    static IS_NUMERIC: LazyLock<Vec<bool>> =
        LazyLock::new(|| ('\u{900}'..'\u{1800}').map(char::is_numeric).collect());
    match character {
        '।' | '॥' | '။' | '។' | '։' => '.',
        '၊' => ',',
        '\u{900}'..'\u{1800}' if IS_NUMERIC[character as usize - 0x900] => '0',
        _ => character,
    }
}

/// What an ASCII character costs that is no letter.
pub(super) fn sign_cost(sign: char) -> Cost {
    match sign {
        '0'..='9' => Weight::Digit.cost(),
        '.' | ',' | '-' | '(' | ')' | '"' | ':' | ';' | '?' | '!' | '/' => {
            Weight::CommonSign.cost()
        }
        _ => Weight::RareSign.cost(),
    }
}

fn cost(word: &mut Word, known: &mut Known, text: &str, languages: &[&Language]) -> Cost {
    let characters = text.chars().map(plain);
    let (mut signs, mut last_sign) = (0, None);
    for (at, character) in characters.clone().enumerate() {
        if character.is_ascii() && !character.is_ascii_alphabetic() && character != '\'' {
            signs += sign_cost(character);
            let may_lead = character == '-' || (at == 0 && matches!(character, '(' | '[' | '"'));
            last_sign = Some(character).filter(|_| !may_lead);
        } else if last_sign.take().is_some() {
            signs += Weight::BeforeLetter.cost();
        }
    }
    word.read(characters, false);
    known.clear();
    let in_best = |least: Cost, language: &&Language| {
        least.min(language.cost_of(&word.letters, least, known))
    };
    signs + word.extra + languages.iter().fold(UNLIMITED, in_best)
}
