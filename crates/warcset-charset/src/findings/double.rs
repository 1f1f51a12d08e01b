//! UTF-8 that was read as a single-byte encoding and encoded again.

use crate::{Charset, model, search::non_ascii_run, vector::finder};
use std::sync::LazyLock;

/// The encodings that UTF-8 is mistaken for, each as a sorted map from character to byte.
static MISREADINGS: LazyLock<Vec<Vec<(char, u8)>>> = LazyLock::new(|| {
    let labels =
        ["windows-1252", "windows-1251", "windows-1250", "windows-1254", "ISO-8859-2", "macintosh"];
    let reverse = |characters: &[char; 256]| {
        // Many programs pass the bytes that a code page lacks through as C1 controls.
        let controls = (0x80..0xA0).map(|byte| (char::from(byte), byte));
        let mut map: Vec<_> = (0x80..=0xFF)
            .map(|byte| (characters[usize::from(byte)], byte))
            .chain(controls)
            .collect();
        map.sort_unstable();
        map
    };
    labels
        .into_iter()
        .filter_map(|label| Charset::for_label(label)?.single_bytes())
        .map(reverse)
        .collect()
});

finder!(
    /// A letter that stands for a lead byte, before a sign that stands for a trail byte.
    fn find_suspect, if |a| a.within(0xC3, 0xE2), |[a, b, c, d]| (a.is(0xC3) & (c.is(0xC2) | c.is(0xCB) | c.is(0xE2) | (c.within(0xC4, 0xC6) & b.within(0, 0x85))))
        | (a.is(0xC4) & (b.is(0x82) | b.is(0xB9)) & c.within(0xC2, 0xFF))
        | (a.is(0xD0) & b.within(0xA0, 0xA1) & (c.is(0xC2) | c.is(0xE2) | (c.is(0xD1) & d.within(0x92, 0xFF))))
        | (a.is(0xD0) & b.is(0xB2) & c.is(0xD0) & d.is(0x82))
        | (a.is(0xE2) & ((b.is(0x88) & c.is(0x9A)) | (b.is(0x80) & c.is(0x9A) & d.is(0xC3))))
);

/// Each run of non-ASCII characters that is surely double-encoded: its misreading, and what it was.
fn stretches(text: &str) -> impl Iterator<Item = (usize, String)> {
    let suspect_from = |from: usize| {
        Some(non_ascii_run(text.as_bytes(), from + find_suspect(&text.as_bytes()[from..])?))
    };
    std::iter::successors(suspect_from(0), move |run| suspect_from(run.end)).filter_map(|run| {
        let (before, after) =
            (text[..run.start].chars().next_back(), text[run.end..].chars().next());
        let mut originals = MISREADINGS
            .iter()
            .enumerate()
            .filter_map(|(at, map)| Some((at, undo(&text[run.clone()], map)?)));
        originals.find(|(_, original)| is_convincing(&text[run.clone()], original, before, after))
    })
}

pub(super) fn is_double_encoded(text: &str) -> bool {
    stretches(text).next().is_some()
}

fn undo(run: &str, map: &[(char, u8)]) -> Option<String> {
    let byte =
        |character| map.binary_search_by_key(&character, |pair| pair.0).ok().map(|at| map[at].1);
    String::from_utf8(run.chars().map(byte).collect::<Option<_>>()?).ok()
}

/// Sound text such as `é »`, `groß“` or `IRMÃ”` is valid UTF-8 by chance.
fn is_convincing(misread: &str, original: &str, before: Option<char>, after: Option<char>) -> bool {
    let is =
        |neighbour: Option<char>, test: fn(&char) -> bool| neighbour.as_ref().is_some_and(test);
    let mut characters = original.chars();
    let (Some(only), None) = (characters.next(), characters.next()) else {
        return original.chars().filter(|c| c.is_alphabetic() && !model::is_common(*c)).count() * 2
            < original.chars().count();
    };
    let ends_capitals = is(before, char::is_ascii_uppercase)
        && !is(after, char::is_ascii_alphabetic)
        && misread.ends_with(['”', '“', '’', '»', '…', '—', '–', '\u{A0}', '®', '™']);
    let in_word = is(before, char::is_ascii_lowercase) || is(after, char::is_ascii_lowercase);
    match only {
        // `CÂŞLEGI` and `PÄŤ` are words: there every character is a capital.
        _ if !in_word
            && is(before, char::is_ascii_uppercase)
            && misread.chars().all(char::is_uppercase) =>
        {
            false
        }
        '\u{A0}'..='\u{FF}' => {
            misread.starts_with(['Â', 'Ã', 'Ă', '√']) && (!ends_capitals || only < 'À')
        }
        '\u{100}'..='\u{17F}' => {
            in_word
                && model::is_common(only)
                && (is(before, char::is_ascii_lowercase)
                    || !misread.chars().all(char::is_alphabetic))
        }
        '\u{1EA0}'..='\u{1EF9}' | '\u{2010}'..='\u{2122}' | '\u{FEFF}' | '\u{1F300}'.. => true,
        _ => false,
    }
}
