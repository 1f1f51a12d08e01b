//! Signs of UTF-8 where it should not be.

use super::excerpts::{REACH, around, finds};
use crate::{
    Charset,
    bytes::{
        reused::Reused,
        search::{non_ascii_run, non_ascii_runs},
        vector::finder,
    },
    model,
    repair::mojibake::{
        code_pages::{CodePageSet, members},
        legacy::encode,
        survey::{self, Survey, WESTERN},
    },
};

/// This many runs stand for a page. Glyph codes are never all valid UTF-8 for so long.
const RUNS_OF_A_PAGE: usize = 16;
/// A shorter text needs this many non-ASCII characters, as one sequence can be valid by chance.
const FEWEST_CHARACTERS: usize = 4;
/// So many finds are followed up.
const MOST_RUNS: usize = 256;

finder!(
    /// How UTF-8 starts when it is read as windows-1252, -1250, -1251 or macintosh: a letter that
    /// stands for a lead byte, before a sign that stands for a trail byte or for its loss. Or a C1
    /// control, or the `€` that every misread dash and quote has in any of Windows's code pages.
    fn find_misread, if |[a, b, c, _]| a.within(0xC2, 0xC4) | a.is(0xE2) | b.is(0xE2) | (a.is(0xD0) & (b.within(0xA0, 0xA1) | (b.is(0xB2) & c.is(0xD0)))), |[a, b, c, d]| (a.is(0xC3) & (c.is(0xC2) | c.is(0xCB) | c.is(0xE2) | (c.within(0xC4, 0xC6) & b.within(0, 0x85))))
        | (a.is(0xC3) & ((b.within(0x82, 0x83) & c.within(0x20, 0x3F)) | (b.is(0xA2) & c.is(b'"'))))
        | (a.is(0xC4) & (b.is(0x82) | b.is(0xB9)) & c.within(0xC2, 0xFF))
        | (a.is(0xD0) & b.within(0xA0, 0xA1) & (c.is(0xC2) | c.is(0xE2) | (c.is(0xD1) & d.within(0x92, 0xFF))))
        | (a.is(0xD0) & b.is(0xB2) & c.is(0xD0) & d.is(0x82))
        | (a.is(0xE2) & ((b.is(0x88) & c.is(0x9A)) | (b.is(0x80) & c.is(0x9A) & d.is(0xC3))))
        | (a.is(0xC2) & b.within(0x80, 0x9F))
        | (a.within(0x80, 0x9F) & b.is(0xE2) & c.is(0x82) & d.is(0xAC))
);

finder!(
    /// An ASCII byte, and then what looks like a UTF-8 sequence.
    fn find_sequence, if |[_, b, c, _]| b.within(0xC2, 0xF0) & c.within(0x80, 0xBF), |[a, b, c, d]| a.within(0, 0x7F)
        & b.within(0xC2, 0xF0)
        & c.within(0x80, 0xBF)
        & !(d.within(0x80, 0xBF) ^ b.within(0xE0, 0xFF))
);

/// Whether some of a text looks like UTF-8 in one of the usual code pages, or has a C1 control.
pub(super) fn is_misread(text: &str) -> bool {
    let bytes = text.as_bytes();
    finds(bytes, find_misread).take(MOST_RUNS).any(|at| {
        let run = around(bytes, at, |byte| byte.is_ascii());
        // What follows may stand for a lost byte.
        let survey =
            Survey::of(text.get(run.start..text.ceil_char_boundary(run.end + 3)).unwrap_or(""));
        let is_euro_sign = bytes[at] < 0xC0;
        is_euro_sign
            || survey.has_control
            || (survey.utf8_in != 0 && !is_lone_letter(&text[at..run.end]))
    })
}

/// Whether a run could at most be one letter of Armenian, Hebrew, Arabic or the like, whose words
/// have more. German's `ß` before a soft hyphen or a quotation mark is such a run.
fn is_lone_letter(run: &str) -> bool {
    let most = if run.starts_with('ß') { 3 } else { 2 };
    run.starts_with(|lead| ('Ò'..='ß').contains(&lead))
        && run.chars().take_while(|c| !c.is_ascii()).nth(most).is_none()
}

/// Whether a word that is partly UTF-8 in `pages` is so by more than chance. Among fifty code pages,
/// many a pair of sound characters is one stray letter in some.
pub(super) fn is_likely(word: &str, pages: CodePageSet) -> bool {
    let mut bytes = Reused::<Vec<u8>>::default();
    let mut reads_in = |page, run: &str| {
        bytes.clear();
        let is_whole = encode(run, page, &mut bytes).is_some();
        let text = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        // The rest may have been lost.
        !text.is_empty() && (!is_whole || !is_stray_letter(text))
    };
    pages != 0
        && !is_lone_letter(word.trim_start_matches(|c: char| c.is_ascii()))
        && (pages & WESTERN != 0
            || survey::non_ascii_runs(word)
                .any(|run| members(pages).any(|page| reads_in(page, &word[run.clone()]))))
}

/// Whether a text is one letter of phonetics, or of an alphabet other than Latin. Those come in words.
fn is_stray_letter(text: &str) -> bool {
    text.len() == 2 && text.starts_with(|c| matches!(c, '\u{250}'..'\u{2B0}' | '\u{370}'..))
}

/// Whether a body in a legacy encoding has a run of non-ASCII bytes that may be UTF-8.
pub(in crate::repair) fn has_utf8_stretch(body: &[u8], legacy: Charset) -> bool {
    let is_known =
        |c: char| model::is_common(c) || matches!(c, '\u{A0}'..='\u{BF}' | '\u{2010}'..='\u{2122}');
    let is_utf8 = |at: usize| {
        let run = non_ascii_run(body, at);
        let is_letter = |at: usize| body.get(at).is_some_and(u8::is_ascii_lowercase);
        // After a lead byte, a letter is the second half of a character.
        let is_trail = legacy.single_bytes().is_none()
            && body.get(run.start.wrapping_sub(2)).is_some_and(|byte| !byte.is_ascii());
        let touches_letter =
            (is_letter(run.start.wrapping_sub(1)) && !is_trail) || is_letter(run.end);
        let is_in_word = [run.start.wrapping_sub(1), run.end]
            .iter()
            .any(|&at| body.get(at).is_some_and(u8::is_ascii_alphabetic));
        // An encoding whose own letters are all non-ASCII has many chances to look valid.
        str::from_utf8(&body[run]).is_ok_and(|text| {
            let is_chance = is_in_word && is_stray_letter(text);
            !text.is_empty()
                && !is_chance
                && text.chars().take(REACH).all(is_known)
                && (legacy.is_latin() || touches_letter || text.len() >= 6 || text >= "\u{2010}")
        })
    };
    let starts = finds(body, find_sequence).map(|at| at + 1);
    !body.is_empty() && std::iter::once(0).chain(starts).any(is_utf8)
}

/// Whether a text starts as if all of it were UTF-8 that was read in one single-byte code page.
pub(in crate::repair) fn is_all_double_encoded(text: &str) -> bool {
    let (mut pages, mut characters) = (CodePageSet::MAX, 0);
    non_ascii_runs(text.as_bytes()).take(RUNS_OF_A_PAGE).all(|run| {
        pages = survey::whole_in(&text[run.clone()], pages);
        characters += text[run].chars().take(FEWEST_CHARACTERS).count();
        pages != 0
    }) && characters >= FEWEST_CHARACTERS
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_stray_letter_is_no_sign_of_utf8() {
        for (word, is_sign) in [("L’été", false), ("ﾊｯ", false), ("caf├⌐", true), ("cafÃ©", true)]
        {
            let pages = Survey::of(word).utf8_in;
            assert_ne!(pages, 0, "{word}");
            assert_eq!(is_likely(word, pages), is_sign, "{word}");
        }
        let has_stretch =
            |body: &[u8], label| has_utf8_stretch(body, Charset::for_label(label).unwrap());
        assert!(!has_stretch(b"R\xD3\xAFNE", "ISO-8859-2"));
        assert!(has_stretch(b"r\xC3\xB3wne", "ISO-8859-2"));
        // The letter before it is half of a character.
        assert!(!has_stretch(b"\xA6n\xC5\xA5 ", "Big5"));
        assert!(has_stretch(b" n\xC5\xA5 ", "Big5"));
    }
}
