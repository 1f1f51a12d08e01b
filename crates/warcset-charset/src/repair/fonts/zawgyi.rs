//! Telling Zawgyi from Unicode, whose Myanmar block it uses in its own way.

use super::syllable::ZERO_WIDTH_SPACE;

pub(super) fn is_myanmar(character: char) -> bool {
    ('\u{1000}'..='\u{109F}').contains(&character)
}

/// Whether Zawgyi writes `next` after `previous`, and Unicode does not in any language.
pub(super) fn is_telltale(previous: char, next: char) -> bool {
    let is_vowel_or_tone = matches!(previous, '\u{102B}'..='\u{1032}' | '\u{1036}'..='\u{1038}');
    match next {
        // The vowel e and the medial ra, which Zawgyi puts before their consonant.
        '\u{1031}' | '\u{103B}' if !is_myanmar(previous) => true,
        '\u{103B}' => is_vowel_or_tone || previous == '\u{1039}',
        '\u{1031}' => matches!(previous, '\u{102B}'..='\u{1030}' | '\u{1036}'..='\u{1039}'),
        // Zawgyi's medial ya is Unicode's asat, which ends a syllable.
        '\u{102C}' | '\u{102D}' if previous == '\u{103A}' => true,
        // Zawgyi's asat is Unicode's virama, which must stack a consonant.
        _ => {
            previous == '\u{1039}'
                && !matches!(next, '\u{1000}'..='\u{102A}' | '\u{1050}'..='\u{105D}')
        }
    }
}

pub(super) fn telltales(text: &str) -> impl Iterator<Item = (char, char)> {
    // Keyboards for both put zero-width spaces inside syllables.
    let seen = text.chars().filter(|&character| character != ZERO_WIDTH_SPACE);
    let pairs = std::iter::once(' ').chain(seen.clone()).zip(seen.chain([' ']));
    pairs.filter(|&(previous, next)| is_telltale(previous, next))
}

/// Whether any word of a document has a telltale pair. Other scripts are skipped at speed.
pub(super) fn is_suspect(text: &str) -> bool {
    let mut rest = text;
    // Each Myanmar letter starts with this byte.
    while let Some(start) = memchr::memchr(0xE1, rest.as_bytes()) {
        let word;
        (word, rest) = rest[start..]
            .split_at(rest[start..].find(|c: char| c.is_ascii()).unwrap_or(rest.len() - start));
        if telltales(word).next().is_some() {
            return true;
        }
    }
    false
}
